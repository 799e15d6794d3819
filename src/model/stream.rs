//! Reading a reply as it arrives.

use super::looping::LoopWatch;
use super::meter::Charge;
use super::reply::{Ending, Listener, Reply};
use super::{errors, lenient};
use crate::failure::{Cause, Failure, Service};
use eventsource_stream::Eventsource;
use futures::StreamExt;
use serde::Deserialize;
use serde_json::Value;

const THINKING_START: &str = "<think>";
const THINKING_END: &str = "</think>";

/// One event of a stream, or the whole reply of a server that does not stream.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Chunk {
    #[serde(deserialize_with = "lenient::field")]
    choices: Vec<Choice>,
    #[serde(deserialize_with = "lenient::field")]
    usage: Option<TokenCounts>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Choice {
    #[serde(deserialize_with = "lenient::field")]
    delta: Option<Message>,
    #[serde(deserialize_with = "lenient::field")]
    message: Option<Message>,
    #[serde(deserialize_with = "lenient::field")]
    finish_reason: String,
}

#[derive(Deserialize)]
struct Message {
    content: String,
}

#[derive(Deserialize)]
struct TokenCounts {
    prompt_tokens: u64,
    completion_tokens: u64,
    #[serde(default, deserialize_with = "lenient::field")]
    total_tokens: u64,
}

#[derive(Default)]
struct PartialReply {
    text: String,
    ending: Option<Ending>,
    /// Where the answer starts, once any thinking before it has ended.
    answer_start: Option<usize>,
    /// For the end of thinking that was never opened.
    searched_to: usize,
}

pub async fn read(
    response: reqwest::Response,
    charge: &mut Charge<'_>,
    loop_watch: LoopWatch,
    listener: Listener<'_>,
) -> Result<Reply, Failure> {
    charge.accepted();
    let mut partial = PartialReply::default();
    if is_json(&response) {
        let whole = response
            .json()
            .await
            .map_err(|error| Service::Model.unreachable(error))?;
        partial.add(&whole, charge)?;
    } else {
        partial
            .add_events(response, charge, loop_watch, listener)
            .await?;
    }
    let Some(ending) = partial.ending else {
        return Err(Service::Model.failed(Cause::NoAnswer, "the reply broke off"));
    };
    Ok(Reply {
        text: partial.answer().to_owned(),
        ending,
    })
}

impl PartialReply {
    async fn add_events(
        &mut self,
        response: reqwest::Response,
        charge: &mut Charge<'_>,
        mut loop_watch: LoopWatch,
        listener: Listener<'_>,
    ) -> Result<(), Failure> {
        let mut events = response
            .bytes_stream()
            .map(|bytes| bytes.map_err(reqwest::Error::without_url))
            .eventsource();
        while let Some(event) = events.next().await {
            let event = match event {
                Ok(event) => event,
                // The text is whole, and only the token counts can be missing.
                Err(_) if self.ending.is_some() => break,
                Err(error) => return Err(Service::Model.failed(Cause::NoAnswer, error)),
            };
            if event.data == "[DONE]" {
                break;
            }
            let json = serde_json::from_str(&event.data).unwrap_or_default();
            self.add(&json, charge)?;
            if loop_watch.is_looping(&self.text) {
                self.ending = Some(Ending::CutOff);
                break;
            }
            listener(self.answer());
        }
        Ok(())
    }

    fn add(&mut self, json: &Value, charge: &mut Charge) -> Result<(), Failure> {
        if let Some(failure) = errors::in_chunk(json) {
            return Err(failure);
        }
        let chunk: Chunk = lenient::read(json);
        let choice = chunk.choices.into_iter().next().unwrap_or_default();
        if let Some(message) = choice.delta.or(choice.message) {
            self.text.push_str(&message.content);
            charge.received(&message.content);
        }
        // Some providers repeat a running total in every chunk, so the last one stands.
        if let Some(counts) = chunk.usage {
            charge.reported(counts.prompt_tokens, counts.output_with_thinking());
        }
        if let Some(ending) = ending_for(&choice.finish_reason) {
            self.ending = Some(ending);
        }
        Ok(())
    }

    fn answer(&mut self) -> &str {
        if self.answer_start.is_none() {
            self.answer_start = find_answer(&self.text);
        }
        if self.answer_start == Some(0) {
            self.answer_start = self.end_of_unopened_thinking().or(Some(0));
        }
        match self.answer_start {
            Some(start) => self.text[start..].trim_start(),
            None => "",
        }
    }

    /// Where a chat template opens the tag itself, only the closing one comes.
    fn end_of_unopened_thinking(&mut self) -> Option<usize> {
        let from = self
            .text
            .floor_char_boundary(self.searched_to.saturating_sub(THINKING_END.len() + 1));
        self.searched_to = self.text.len();
        let at = from + self.text[from..].find(THINKING_END)?;
        let before = &self.text[..at];
        let is_quoted = before.contains(THINKING_START) || before.matches('`').count() % 2 == 1;
        let end = at + THINKING_END.len();
        let ends_a_line = before.ends_with('\n') || self.text[end..].starts_with('\n');
        if ends_a_line && !is_quoted {
            Some(end)
        } else {
            None
        }
    }
}

impl TokenCounts {
    /// Some providers count thinking only in the total.
    fn output_with_thinking(&self) -> u64 {
        let beyond_the_prompt = self.total_tokens.saturating_sub(self.prompt_tokens);
        self.completion_tokens.max(beyond_the_prompt)
    }
}

fn is_json(response: &reqwest::Response) -> bool {
    let content_type = response.headers().get(http::header::CONTENT_TYPE);
    content_type.is_some_and(|kind| kind.as_bytes().starts_with(b"application/json"))
}

fn ending_for(finish_reason: &str) -> Option<Ending> {
    match finish_reason.to_lowercase().as_str() {
        "" => None,
        "stop" | "eos" | "eos_token" | "end_turn" | "stop_sequence" => Some(Ending::Complete),
        "refusal" => Some(Ending::Filtered),
        reason if reason.starts_with("content_filter") => Some(Ending::Filtered),
        _ => Some(Ending::CutOff),
    }
}

/// Some local models leave their thinking in the text. `None` while the text may still be thinking.
fn find_answer(text: &str) -> Option<usize> {
    let opening = text.trim_start();
    if THINKING_START.starts_with(opening) {
        return None;
    }
    if !opening.starts_with(THINKING_START) {
        return Some(0);
    }
    Some(text.rfind(THINKING_END)? + THINKING_END.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::meter::Meter;
    use serde_json::json;

    #[test]
    fn an_unknown_finish_reason_is_never_taken_for_complete() {
        let cases = [
            ("", None),
            ("STOP", Some(Ending::Complete)),
            ("eos", Some(Ending::Complete)),
            ("length", Some(Ending::CutOff)),
            ("tool_calls", Some(Ending::CutOff)),
            ("refusal", Some(Ending::Filtered)),
            ("content_filter: OTHER", Some(Ending::Filtered)),
        ];
        for (reason, expected) in cases {
            assert_eq!(ending_for(reason), expected, "{reason}");
        }
    }

    #[test]
    fn the_answer_starts_after_any_thinking() {
        let cases = [
            (" <th", None),
            ("<think>hm", None),
            ("<think>hm</think>a", Some("a")),
            ("<b>a", Some("<b>a")),
            ("a <think>", Some("a <think>")),
        ];
        for (text, expected) in cases {
            assert_eq!(find_answer(text).map(|start| &text[start..]), expected);
        }
    }

    #[test]
    fn an_odd_field_does_not_cost_the_text() {
        let cases = [
            json!({ "choices": [{ "delta": { "content": "a" }, "finish_reason": null }] }),
            json!({ "choices": [{ "delta": { "content": "a" } }], "usage": { "prompt_tokens": "3" } }),
            json!({ "choices": [{ "delta": { "content": null }, "message": { "content": "a" } }] }),
        ];
        for chunk in cases {
            let meter = Meter::default();
            let mut charge = meter.reserve("model", 0, 0).unwrap();
            let mut partial = PartialReply::default();
            partial.add(&chunk, &mut charge).unwrap();
            assert_eq!(partial.answer(), "a", "{chunk}");
        }
    }
}
