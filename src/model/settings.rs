//! Which server to ask, and which of its models.

use serde_json::{Map, Value};
use url::Url;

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

impl ModelSettings {
    /// Gemini's own API, when this is its OpenAI-compatible layer.
    pub fn gemini_api(api: &Url) -> Option<&str> {
        let native = api.as_str().trim_end_matches('/').strip_suffix("/openai")?;
        if !native.ends_with("/v1beta") {
            return None;
        }
        Some(native)
    }
}
