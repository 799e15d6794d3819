//! Calls to the model's server, within the budget and with secrets kept out.

use super::looping::LoopWatch;
use super::meter::Meter;
use super::prompt::{Prompt, Role};
use super::reply::{Listener, Reply};
use super::request::{self, Images};
use super::settings::ModelSettings;
use super::transport::Transport;
use super::{errors, lenient, stream};
use crate::failure::{Cause, Failure, Service};
use crate::secrets::Secrets;
use reqwest::{RequestBuilder, Response};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::sync::Arc;
use std::time::Duration;

/// A server that is up accepts a connection well within this.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// A model may think for minutes before its first token.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(180);
/// Under Lambda's fifteen minutes, so that a job that starts afresh can always finish a call.
const CALL_TIMEOUT: Duration = Duration::from_secs(720);

/// Half of Ollama's smallest context, of 2048 tokens.
const SHORTEST_CUT: usize = 1000;
/// A context is a multiple of one of these, and so is half of it.
const CONTEXT_STEPS: [usize; 2] = [1024, 1000];
/// A prompt that was cut is within a few tokens of the whole context, or of half of it.
const CONTEXT_SLACK: usize = 16;
/// Our estimate may be this share of the server's count with nothing cut.
const ESTIMATE_TOLERANCE_PERCENT: usize = 150;

pub struct Model {
    pub(super) http: reqwest::Client,
    pub(super) settings: ModelSettings,
    transport: Arc<dyn Transport>,
    /// Kept out of every prompt and every reply.
    secrets: Secrets,
}

#[derive(Default, Deserialize)]
struct Listing {
    data: Vec<ListedModel>,
}

#[derive(Deserialize)]
struct ListedModel {
    #[serde(default, deserialize_with = "lenient::field")]
    id: Option<String>,
}

impl Model {
    pub fn new(settings: ModelSettings, secrets: Secrets) -> Self {
        let http = reqwest::Client::builder()
            .connect_timeout(CONNECT_TIMEOUT)
            .read_timeout(SILENCE_TIMEOUT)
            .timeout(CALL_TIMEOUT)
            .default_headers(settings.extra_headers.clone())
            .redirect(reqwest::redirect::Policy::none())
            .build()
            .expect("built-in TLS roots");
        Self {
            transport: Arc::new(http.clone()),
            http,
            settings,
            secrets,
        }
    }

    pub fn through(self, transport: Arc<dyn Transport>) -> Self {
        Self { transport, ..self }
    }

    pub fn name(&self, role: Role) -> &str {
        match role {
            Role::Writer => &self.settings.writer,
            Role::Translator => &self.settings.translator,
            Role::Chat => &self.settings.chat,
        }
    }

    pub async fn complete(
        &self,
        prompt: &Prompt,
        meter: &Meter,
        listener: Listener<'_>,
    ) -> Result<Reply, Failure> {
        let mut role = prompt.role;
        if role == Role::Writer && meter.spares_the_writer() {
            role = Role::Translator;
        }
        let reply = self
            .complete_by(self.name(role), prompt, meter, listener)
            .await;
        if role == Role::Writer && reply.is_err() {
            meter.note_writer_failure();
        }
        reply
    }

    async fn complete_by(
        &self,
        model: &str,
        prompt: &Prompt,
        meter: &Meter,
        listener: Listener<'_>,
    ) -> Result<Reply, Failure> {
        let estimated = prompt.text_tokens();
        let mut charge = meter.reserve(model, estimated, prompt.expected_tokens)?;
        let response = self.start_completion(model, prompt).await?;
        let mut reply =
            stream::read(response, &mut charge, LoopWatch::new(prompt), listener).await?;
        let counted = charge.input();
        if was_prompt_cut(estimated, counted) {
            let detail = format!("the server read only {counted} of about {estimated} tokens");
            return Err(Service::Model.failed(Cause::TooLarge, detail));
        }
        reply.text = self.secrets.redact(&reply.text);
        Ok(reply)
    }

    /// The names that the server offers. Costs no quota.
    pub async fn available(&self) -> Result<Vec<String>, Failure> {
        let request = self.authorised(self.http.get(self.url("models")));
        let listing: Listing = self.fetch_json(request).await?;
        let mut names = Vec::new();
        for model in listing.data {
            if let Some(id) = model.id {
                names.push(id.trim_start_matches("models/").to_owned());
            }
        }
        Ok(names)
    }

    pub(super) fn post(&self, route: &str) -> RequestBuilder {
        self.authorised(self.http.post(self.url(route)))
    }

    pub(super) async fn fetch_json<T: DeserializeOwned + Default>(
        &self,
        request: RequestBuilder,
    ) -> Result<T, Failure> {
        let response = self.send(request).await?;
        let json = response
            .json()
            .await
            .map_err(|error| Service::Model.unreachable(error))?;
        Ok(lenient::read(&json))
    }

    async fn start_completion(&self, model: &str, prompt: &Prompt) -> Result<Response, Failure> {
        match self
            .send(self.completion(model, prompt, Images::Attached))
            .await
        {
            // A model that cannot see still has the captions.
            Err(failure) if prompt.has_images() && errors::is_about_images(&failure) => {
                self.send(self.completion(model, prompt, Images::LeftOut))
                    .await
            }
            response => response,
        }
    }

    fn completion(&self, model: &str, prompt: &Prompt, images: Images) -> RequestBuilder {
        let mut body = request::body(model, prompt, images, &self.secrets);
        for (key, value) in &self.settings.extra_body {
            body[key] = value.clone();
        }
        self.post("chat/completions").json(&body)
    }

    fn url(&self, route: &str) -> String {
        let base = self.settings.api.as_str().trim_end_matches('/');
        format!("{base}/{route}")
    }

    fn authorised(&self, request: RequestBuilder) -> RequestBuilder {
        match &self.settings.key {
            Some(key) => request.bearer_auth(key),
            None => request,
        }
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response, Failure> {
        let request = request
            .build()
            .map_err(|error| Service::Model.unreachable(error))?;
        let response = self.transport.execute(request).await?;
        if !response.status().is_success() {
            return Err(errors::from_response(response).await);
        }
        Ok(response)
    }
}

/// Ollama drops the start of a prompt that overflows its context, and only its count gives that away.
fn was_prompt_cut(estimated: usize, counted: usize) -> bool {
    if counted < SHORTEST_CUT {
        return false;
    }
    let is_near_a_multiple =
        |step: usize| (counted % step).min(step - counted % step) < CONTEXT_SLACK;
    let fills_a_context = CONTEXT_STEPS.into_iter().any(is_near_a_multiple);
    fills_a_context && estimated > counted.saturating_mul(ESTIMATE_TOLERANCE_PERCENT) / 100
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prompt_was_cut_if_far_less_was_read_and_that_fills_a_context() {
        let cases = [
            (9000, 4096, true),
            (9000, 4081, true),
            (9000, 4080, false),
            (6145, 4096, true),
            (6144, 4096, false),
            (9000, 2050, true),
            (9000, 1026, true),
            (30_000, 10_002, true),
            (9000, 512, false),
        ];
        for (estimated, counted, expected) in cases {
            assert_eq!(
                was_prompt_cut(estimated, counted),
                expected,
                "{counted} of {estimated}"
            );
        }
    }
}
