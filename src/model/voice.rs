//! Transcribing speech.

use super::{Ending, Meter, Model, ModelSettings, Reply};
use crate::failure::{Cause, Failure, Service};
use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::multipart::{Form, Part};
use serde_json::json;

const INSTRUCTION: &str = "Transcribe this recording word for word, in the language spoken. Reply with the transcript alone.";
/// Telegram's voice notes take about 4 KB a second, and Gemini counts 32 tokens a second.
const BYTES_PER_TOKEN: usize = 125;

impl Model {
    pub async fn transcribe(
        &self,
        audio: Vec<u8>,
        name: &str,
        media_type: &str,
        meter: &Meter,
    ) -> Result<String, Failure> {
        let model = &self.settings.voice;
        let mut charge = meter.reserve(
            model,
            audio.len() / BYTES_PER_TOKEN,
            audio.len() / BYTES_PER_TOKEN / 4,
        )?;
        let media_type = if media_type.is_empty() {
            "audio/ogg"
        } else {
            media_type
        };
        // Gemini's OpenAI-compatible layer refuses OGG, which its own API accepts.
        let Some(gemini) = ModelSettings::gemini_api(&self.settings.api) else {
            let file = Part::bytes(audio)
                .file_name(name.to_owned())
                .mime_str(media_type)
                .map_err(|error| Service::Model.failed(Cause::Rejected, error))?;
            let reply = self
                .json(
                    self.post("audio/transcriptions")
                        .multipart(Form::new().text("model", model.clone()).part("file", file)),
                )
                .await?;
            let text = reply["text"].as_str().unwrap_or_default().trim();
            charge.accepted();
            charge.received(text);
            return Ok(text.to_owned());
        };
        let recording = json!({ "inlineData": { "mimeType": media_type, "data": BASE64_STANDARD.encode(audio) } });
        let request = self
            .http
            .post(format!("{gemini}/models/{model}:generateContent"))
            .header(
                "x-goog-api-key",
                self.settings.key.as_deref().unwrap_or_default(),
            );
        let reply = self
            .json(
                request
                    .json(&json!({ "contents": [{ "role": "user", "parts": [{ "text": INSTRUCTION }, recording] }] })),
            )
            .await?;
        let count = |name: &str| reply["usageMetadata"][name].as_u64().unwrap_or_default();
        charge.accepted();
        charge.reported(
            count("promptTokenCount"),
            count("totalTokenCount").saturating_sub(count("promptTokenCount")),
        );
        let candidate = &reply["candidates"][0];
        let spoken = candidate["content"]["parts"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|part| part["thought"] != true);
        let text: String = spoken.filter_map(|part| part["text"].as_str()).collect();
        match candidate["finishReason"].as_str() {
            Some("STOP") => Ok(text.trim().to_owned()),
            Some("MAX_TOKENS") => Reply {
                text,
                ending: Ending::CutOff,
            }
            .whole(),
            _ => Reply {
                text,
                ending: Ending::Filtered,
            }
            .whole(),
        }
    }
}
