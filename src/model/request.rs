//! The body of a chat completion request.

use super::prompt::{Prompt, Turn};
use crate::secrets::Secrets;
use crate::site::content::photos::Image;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq)]
pub enum Images {
    Attached,
    LeftOut,
}

/// No sampling options and no output cap: each provider rejects some of them.
pub fn body(model: &str, prompt: &Prompt, images: Images, secrets: &Secrets) -> Value {
    let mut messages = vec![json!({ "role": "system", "content": secrets.redact(&prompt.system) })];
    for turn in &prompt.turns {
        messages.push(message(turn, images, secrets));
    }
    let mut body = json!({
        "model": model,
        "stream": true,
        "stream_options": { "include_usage": true },
    });
    // Moved in, since `json!` would copy every photo.
    body["messages"] = messages.into();
    body
}

fn message(turn: &Turn, images: Images, secrets: &Secrets) -> Value {
    let role = if turn.is_model { "assistant" } else { "user" };
    let text = secrets.redact(&turn.text);
    if images == Images::LeftOut || turn.images.is_empty() {
        return json!({ "role": role, "content": text });
    }
    let mut parts = vec![json!({ "type": "text", "text": text })];
    for image in &turn.images {
        parts.push(json!({ "type": "image_url", "image_url": { "url": data_url(image) } }));
    }
    json!({ "role": role, "content": parts })
}

fn data_url(image: &Image) -> String {
    let subtype = match image.extension {
        "jpg" => "jpeg",
        other => other,
    };
    let data = BASE64_STANDARD.encode(&*image.bytes);
    format!("data:image/{subtype};base64,{data}")
}
