//! Transcribing speech.

use super::client::Model;
use super::lenient;
use super::meter::{Charge, Meter};
use super::settings::ModelSettings;
use crate::failure::{Cause, Failure, Service};
use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::multipart::{Form, Part};
use serde::Deserialize;
use serde_json::json;

const INSTRUCTION: &str = "Transcribe this recording word for word, in the language spoken. Reply with the transcript alone.";
/// Telegram's voice notes take about 4 KB a second, and Gemini counts 32 tokens a second.
const BYTES_PER_TOKEN: usize = 125;
/// A second of speech is at most about eight tokens of text.
const AUDIO_TOKENS_PER_TEXT_TOKEN: usize = 4;
/// The type of Telegram's voice notes.
const DEFAULT_MEDIA_TYPE: &str = "audio/ogg";

struct Recording<'a> {
    audio: Vec<u8>,
    name: &'a str,
    media_type: &'a str,
}

#[derive(Default, Deserialize)]
struct Transcription {
    text: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct GeminiReply {
    #[serde(deserialize_with = "lenient::field")]
    candidates: Vec<Candidate>,
    #[serde(deserialize_with = "lenient::field")]
    usage_metadata: GeminiUsage,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct GeminiUsage {
    prompt_token_count: u64,
    total_token_count: u64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Candidate {
    #[serde(deserialize_with = "lenient::field")]
    content: Content,
    #[serde(deserialize_with = "lenient::field")]
    finish_reason: String,
}

#[derive(Default, Deserialize)]
struct Content {
    parts: Vec<ContentPart>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ContentPart {
    #[serde(deserialize_with = "lenient::field")]
    text: String,
    #[serde(deserialize_with = "lenient::field")]
    thought: bool,
}

impl Model {
    pub async fn transcribe(
        &self,
        audio: Vec<u8>,
        name: &str,
        media_type: &str,
        meter: &Meter,
    ) -> Result<String, Failure> {
        let audio_tokens = audio.len() / BYTES_PER_TOKEN;
        let text_tokens = audio_tokens / AUDIO_TOKENS_PER_TEXT_TOKEN;
        let mut charge = meter.reserve(&self.settings.voice, audio_tokens, text_tokens)?;
        let mut recording = Recording {
            audio,
            name,
            media_type,
        };
        if media_type.is_empty() {
            recording.media_type = DEFAULT_MEDIA_TYPE;
        }
        match ModelSettings::gemini_api(&self.settings.api) {
            // Gemini's OpenAI-compatible layer refuses OGG, which its own API accepts.
            Some(api) => self.transcribe_on_gemini(api, recording, &mut charge).await,
            None => self.transcribe_on_openai(recording, &mut charge).await,
        }
    }

    async fn transcribe_on_openai(
        &self,
        recording: Recording<'_>,
        charge: &mut Charge<'_>,
    ) -> Result<String, Failure> {
        let file = Part::bytes(recording.audio)
            .file_name(recording.name.to_owned())
            .mime_str(recording.media_type)
            .map_err(|error| Service::Model.failed(Cause::Rejected, error))?;
        let form = Form::new()
            .text("model", self.settings.voice.clone())
            .part("file", file);
        let request = self.post("audio/transcriptions").multipart(form);
        let reply: Transcription = self.fetch_json(request).await?;
        let text = reply.text.trim();
        charge.accepted();
        charge.received(text);
        Ok(text.to_owned())
    }

    async fn transcribe_on_gemini(
        &self,
        api: &str,
        recording: Recording<'_>,
        charge: &mut Charge<'_>,
    ) -> Result<String, Failure> {
        let data = BASE64_STANDARD.encode(recording.audio);
        let audio = json!({ "inlineData": { "mimeType": recording.media_type, "data": data } });
        let turn = json!({ "role": "user", "parts": [{ "text": INSTRUCTION }, audio] });
        let url = format!("{api}/models/{}:generateContent", self.settings.voice);
        let key = self.settings.key.as_deref().unwrap_or_default();
        let request = self
            .http
            .post(url)
            .header("x-goog-api-key", key)
            .json(&json!({ "contents": [turn] }));
        let reply: GeminiReply = self.fetch_json(request).await?;

        let input = reply.usage_metadata.prompt_token_count;
        let output = reply.usage_metadata.total_token_count.saturating_sub(input);
        charge.accepted();
        charge.reported(input, output);
        let candidate = reply.candidates.into_iter().next().unwrap_or_default();
        candidate.transcript()
    }
}

impl Candidate {
    fn transcript(self) -> Result<String, Failure> {
        match self.finish_reason.as_str() {
            "STOP" => {}
            "MAX_TOKENS" => return Err(Service::Model.failed(Cause::CutOff, "")),
            _ => return Err(Service::Model.failed(Cause::Filtered, "")),
        }
        let mut text = String::new();
        for part in self.content.parts {
            if !part.thought {
                text.push_str(&part.text);
            }
        }
        Ok(text.trim().to_owned())
    }
}
