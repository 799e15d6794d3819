//! Reading a reply as it arrives. Every field is optional, since each provider leaves out different ones.

use super::meter::Charge;
use super::{Ending, Listener, Reply, errors};
use crate::failure::{Cause, Failure, Service};
use crate::limits;
use eventsource_stream::Eventsource;
use futures::StreamExt;
use serde_json::Value;

/// Stops a model that has fallen into a loop.
const REPLY_BYTES: usize = 4 * limits::POST_BYTES;

#[derive(Default)]
struct Progress {
    text: String,
    ending: Option<Ending>,
    /// Where the answer starts, once any thinking before it has ended.
    answer_at: Option<usize>,
}

pub async fn read(
    response: reqwest::Response,
    charge: &mut Charge<'_>,
    listener: Listener<'_>,
) -> Result<Reply, Failure> {
    let mut progress = Progress::default();
    charge.accepted();
    let content_type = response.headers().get(http::header::CONTENT_TYPE);
    if content_type.is_some_and(|kind| kind.as_bytes().starts_with(b"application/json")) {
        progress.take(
            &response
                .json()
                .await
                .map_err(|error| Service::Model.unreachable(error))?,
            charge,
        )?;
    } else {
        let mut events = response
            .bytes_stream()
            .map(|bytes| bytes.map_err(reqwest::Error::without_url))
            .eventsource();
        while let Some(event) = events.next().await {
            match event {
                Ok(event) if event.data == "[DONE]" => break,
                Ok(event) => progress.take(
                    &serde_json::from_str(&event.data).unwrap_or_default(),
                    charge,
                )?,
                Err(_) if progress.ending.is_some() => break,
                Err(error) => return Err(Service::Model.failed(Cause::NoAnswer, error)),
            }
            if progress.text.len() > REPLY_BYTES {
                progress.ending = Some(Ending::CutOff);
                break;
            }
            listener(progress.answer());
        }
    }
    let ending = progress
        .ending
        .ok_or_else(|| Service::Model.failed(Cause::NoAnswer, "the reply broke off"))?;
    Ok(Reply {
        text: progress.answer().to_owned(),
        ending,
    })
}

impl Progress {
    fn take(&mut self, chunk: &Value, charge: &mut Charge) -> Result<(), Failure> {
        if let Some(error) = errors::within(chunk) {
            return Err(errors::from_error(None, error, None));
        }
        let choice = &chunk["choices"][0];
        let piece = choice["delta"]["content"]
            .as_str()
            .or(choice["message"]["content"].as_str())
            .unwrap_or_default();
        self.text.push_str(piece);
        charge.received(piece);
        // Some providers repeat a running total in every chunk, so the last one stands.
        if let (Some(input), Some(output)) = (
            chunk["usage"]["prompt_tokens"].as_u64(),
            chunk["usage"]["completion_tokens"].as_u64(),
        ) {
            let with_thinking = chunk["usage"]["total_tokens"]
                .as_u64()
                .unwrap_or_default()
                .saturating_sub(input);
            charge.reported(input, output.max(with_thinking));
        }
        self.ending = match choice["finish_reason"]
            .as_str()
            .map(str::to_lowercase)
            .as_deref()
        {
            None | Some("") => self.ending,
            Some("stop") => Some(Ending::Complete),
            Some(reason) if reason.starts_with("content_filter") || reason == "refusal" => {
                Some(Ending::Filtered)
            }
            Some(_) => Some(Ending::CutOff),
        };
        Ok(())
    }

    /// Some local models leave their thinking in the text.
    fn answer(&mut self) -> &str {
        let text = self.text.trim_start();
        if self.answer_at.is_none() && !"<think>".starts_with(text) {
            self.answer_at = if text.starts_with("<think>") {
                self.text.rfind("</think>").map(|at| at + "</think>".len())
            } else {
                Some(0)
            };
        }
        self.answer_at.map_or("", |at| self.text[at..].trim_start())
    }
}
