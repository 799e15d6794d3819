//! One client for every OpenAI-compatible server.

mod errors;
mod meter;
mod stream;
mod voice;

pub use meter::{Meter, Tally, Usage, estimate_tokens};

use crate::failure::{Cause, Failure, Service};
use crate::secrets::Secrets;
use crate::site::photos::Image;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};
use std::sync::Arc;
use std::time::Duration;
use url::Url;

/// Under Lambda's fifteen minutes, so that a job that starts afresh can always finish a call.
const TIMEOUT: Duration = Duration::from_secs(720);
const SILENCE: Duration = Duration::from_secs(180);

#[derive(Clone)]
pub struct ModelSettings {
    pub api: Url,
    pub key: Option<String>,
    pub writer: String,
    pub translator: String,
    pub chat: String,
    pub voice: String,
    pub extra_body: Map<String, Value>,
    pub extra_headers: http::HeaderMap,
}

/// Carries a request to the model's server. The simulation has one that needs no socket and no real clock.
#[async_trait::async_trait]
pub trait Transport: Send + Sync {
    async fn execute(&self, request: reqwest::Request) -> Result<reqwest::Response, Failure>;
}

#[async_trait::async_trait]
impl Transport for reqwest::Client {
    async fn execute(&self, request: reqwest::Request) -> Result<reqwest::Response, Failure> {
        Self::execute(self, request)
            .await
            .map_err(|error| Service::Model.unreachable(error))
    }
}

pub struct Model {
    http: reqwest::Client,
    transport: Arc<dyn Transport>,
    settings: ModelSettings,
    /// Kept out of every prompt and every reply.
    secrets: Secrets,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Writer,
    Translator,
    Chat,
}

pub struct Prompt {
    pub role: Role,
    pub system: String,
    pub turns: Vec<Turn>,
    /// Set aside from the budget before the call.
    pub expected_tokens: usize,
}

#[derive(Default)]
pub struct Turn {
    pub is_model: bool,
    pub text: String,
    pub images: Vec<Image>,
}

pub struct Reply {
    pub text: String,
    pub ending: Ending,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Complete,
    /// At the model's token limit.
    CutOff,
    Filtered,
}

/// Hears the whole text so far, each time it grows.
pub type Listener<'a> = &'a mut (dyn FnMut(&str) + Send);

impl Model {
    pub fn new(settings: ModelSettings, secrets: Secrets) -> Self {
        let client = reqwest::Client::builder()
            .connect_timeout(Duration::from_secs(10))
            .read_timeout(SILENCE)
            .timeout(TIMEOUT);
        let client = client
            .default_headers(settings.extra_headers.clone())
            .redirect(reqwest::redirect::Policy::none());
        let http = client.build().expect("built-in TLS roots");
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
        let prompt_tokens = estimate_tokens(&prompt.system)
            + prompt
                .turns
                .iter()
                .map(|turn| estimate_tokens(&turn.text))
                .sum::<usize>();
        let mut charge = meter.reserve(
            self.name(prompt.role),
            prompt_tokens,
            prompt.expected_tokens,
        )?;
        let has_images = prompt.turns.iter().any(|turn| !turn.images.is_empty());
        let response = match self
            .send(self.post("chat/completions").json(&self.body(prompt, true)))
            .await
        {
            // A model that cannot see still has the captions.
            Err(failure) if has_images && errors::is_about_images(&failure) => {
                self.send(
                    self.post("chat/completions")
                        .json(&self.body(prompt, false)),
                )
                .await
            }
            response => response,
        }?;
        let reply = stream::read(response, &mut charge, listener).await?;
        // Ollama drops the start of a prompt that overflows its context, and only its count gives that away.
        let counted = charge.input();
        if counted >= 2000
            && counted.next_power_of_two() - counted < 16
            && prompt_tokens > counted * 3 / 2
        {
            return Err(Service::Model.failed(
                Cause::TooLarge,
                format!("the server read only {counted} of about {prompt_tokens} tokens"),
            ));
        }
        Ok(Reply {
            text: self.secrets.redact(&reply.text),
            ..reply
        })
    }

    /// The names that the server offers. Costs no quota.
    pub async fn available(&self) -> Result<Vec<String>, Failure> {
        let listing = self
            .json(self.authorised(self.http.get(self.url("models"))))
            .await?;
        let names = listing["data"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|model| model["id"].as_str());
        Ok(names
            .map(|name| name.trim_start_matches("models/").to_owned())
            .collect())
    }

    /// No sampling options and no output cap: each provider rejects some of them.
    fn body(&self, prompt: &Prompt, with_images: bool) -> Value {
        let message = |turn: &Turn| {
            let image = |image: &Image| {
                let kind = if image.extension == "jpg" {
                    "jpeg"
                } else {
                    image.extension
                };
                json!({ "type": "image_url", "image_url": { "url": format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(&*image.bytes)) } })
            };
            let text = self.secrets.redact(&turn.text);
            let content = if with_images && !turn.images.is_empty() {
                [json!({ "type": "text", "text": text })]
                    .into_iter()
                    .chain(turn.images.iter().map(image))
                    .collect()
            } else {
                json!(text)
            };
            json!({ "role": if turn.is_model { "assistant" } else { "user" }, "content": content })
        };
        let messages: Vec<_> =
            [json!({ "role": "system", "content": self.secrets.redact(&prompt.system) })]
                .into_iter()
                .chain(prompt.turns.iter().map(message))
                .collect();
        let mut body = json!({ "model": self.name(prompt.role), "stream": true, "stream_options": { "include_usage": true } });
        body["messages"] = messages.into();
        for (key, value) in &self.settings.extra_body {
            body[key] = value.clone();
        }
        body
    }

    fn url(&self, route: &str) -> String {
        format!(
            "{}/{route}",
            self.settings.api.as_str().trim_end_matches('/')
        )
    }

    fn post(&self, route: &str) -> reqwest::RequestBuilder {
        self.authorised(self.http.post(self.url(route)))
    }

    fn authorised(&self, request: reqwest::RequestBuilder) -> reqwest::RequestBuilder {
        match &self.settings.key {
            Some(key) => request.bearer_auth(key),
            None => request,
        }
    }

    async fn send(&self, request: reqwest::RequestBuilder) -> Result<reqwest::Response, Failure> {
        let request = request
            .build()
            .map_err(|error| Service::Model.unreachable(error))?;
        let response = self.transport.execute(request).await?;
        if response.status().is_success() {
            Ok(response)
        } else {
            Err(errors::from_response(response).await)
        }
    }

    async fn json(&self, request: reqwest::RequestBuilder) -> Result<Value, Failure> {
        self.send(request)
            .await?
            .json()
            .await
            .map_err(|error| Service::Model.unreachable(error))
    }
}

impl ModelSettings {
    /// Gemini's own API, when this is its OpenAI-compatible layer.
    pub fn gemini_api(api: &Url) -> Option<&str> {
        api.as_str()
            .trim_end_matches('/')
            .strip_suffix("/openai")
            .filter(|native| native.ends_with("/v1beta"))
    }
}

impl Reply {
    /// The text, if it is whole.
    pub fn whole(self) -> Result<String, Failure> {
        match self.ending {
            Ending::Complete if self.text.trim().is_empty() => {
                Err(Service::Model.failed(Cause::Unavailable, "an empty reply"))
            }
            Ending::Complete => Ok(self.text),
            Ending::CutOff => Err(Service::Model.failed(Cause::CutOff, "")),
            Ending::Filtered => Err(Service::Model.failed(Cause::Filtered, "")),
        }
    }
}
