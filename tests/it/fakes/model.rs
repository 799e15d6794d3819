//! An OpenAI-compatible server. Its "translation" writes each Hangul syllable in the target's script.

use super::blog::ARTICLE;
use super::wire::{Reply, Request};
use oncepress::model::estimate_tokens;
use regex::regex;
use serde_json::{Value, json};
use std::time::Duration;

pub const KEY: &str = "fake-model-key-for-the-tests";
pub const ANSWER: &str = "어떤 **오류**가 났나요?";
pub const TRANSCRIPT: &str = "목소리로 남긴 메모";
/// A reply streams in events of this many letters, or more where it would take too many events.
const EVENT_LETTERS: usize = 20;
const MOST_EVENTS: usize = 1000;

#[derive(Clone)]
pub struct Ask {
    /// The model's name: `writer`, `translator` or `chat`.
    pub role: String,
    pub language: String,
    pub last: String,
    /// The whole request.
    pub body: Value,
}

pub enum Answer {
    /// The text and the finish reason. With no reason, the stream breaks off.
    Stream(String, Option<&'static str>),
    Exactly(Reply),
}

type Script = Box<dyn FnMut(&Ask, String) -> Answer + Send>;

pub struct Model {
    pub article: String,
    pub asked: Vec<Ask>,
    /// Gets the honest text, and decides what is really sent.
    pub script: Script,
    /// By role: the wait for the first token, and for each one after it.
    pub pace: fn(&str) -> (Duration, Duration),
}

impl Default for Model {
    fn default() -> Self {
        Self {
            article: ARTICLE.into(),
            asked: Vec::new(),
            script: Box::new(|_, text| Answer::whole(text)),
            pace: |_| Default::default(),
        }
    }
}

impl Answer {
    pub fn whole(text: impl Into<String>) -> Self {
        Self::Stream(text.into(), Some("stop"))
    }
}

impl Model {
    pub fn asked(&self, role: &str) -> Vec<Ask> {
        self.asked
            .iter()
            .filter(|ask| ask.role == role)
            .cloned()
            .collect()
    }

    pub fn answer(&mut self, request: &Request) -> Reply {
        let has_key = request.header("authorization").ends_with(KEY)
            || request.header("x-goog-api-key") == KEY;
        if !has_key {
            return Reply::json(401, json!({ "error": { "message": "Incorrect API key" } }));
        }
        let body = request.json();
        let route = request.path.rsplit('/').next().unwrap();
        match route {
            "completions" => self.complete(Ask::read(body)),
            "models" => {
                Reply::ok(json!({ "data": [{ "id": "writer" }, { "id": "models/translator" }] }))
            }
            "transcriptions" if body["file"].is_string() => {
                Reply::ok(json!({ "text": TRANSCRIPT }))
            }
            _ if route.ends_with(":generateContent") && body.to_string().contains("audio/ogg") => {
                gemini_transcript()
            }
            _ => Reply::json(404, json!({ "error": "no such route" })),
        }
    }

    fn complete(&mut self, ask: Ask) -> Reply {
        let honest = match ask.role.as_str() {
            "writer" if ask.last.contains("The original has changed") => repeat_change(&ask.last),
            "writer" => self.article.clone(),
            "translator" => translate(&ask.last, &ask.language),
            _ => ANSWER.into(),
        };
        self.asked.push(ask.clone());
        // Time follows the source's length, whatever script the reply is in.
        let tokens = if ask.role == "translator" {
            estimate_tokens(&ask.last)
        } else {
            estimate_tokens(&honest)
        };
        match (self.script)(&ask, honest) {
            Answer::Exactly(reply) => reply,
            Answer::Stream(text, finish) => stream(&text, finish, tokens, (self.pace)(&ask.role)),
        }
    }
}

impl Ask {
    pub fn system(&self) -> &str {
        text_of(&self.body["messages"][0])
    }

    fn read(body: Value) -> Self {
        let messages = body["messages"].as_array().unwrap();
        let system = text_of(&messages[0]);
        let language = match regex!(r"(?m)^Target language: .*\((.*)\)$").captures(system) {
            Some(found) => found[1].to_owned(),
            None => String::new(),
        };
        Self {
            role: body["model"].as_str().unwrap().to_owned(),
            language,
            last: text_of(messages.last().unwrap()).to_owned(),
            body,
        }
    }
}

fn text_of(message: &Value) -> &str {
    match &message["content"] {
        Value::String(text) => text,
        parts => parts[0]["text"].as_str().unwrap(),
    }
}

fn gemini_transcript() -> Reply {
    let parts = json!([{ "text": "thinking", "thought": true }, { "text": TRANSCRIPT }]);
    Reply::ok(json!({ "candidates": [{ "content": { "parts": parts }, "finishReason": "STOP" }] }))
}

fn stream(
    text: &str,
    finish: Option<&str>,
    tokens: usize,
    (first, each): (Duration, Duration),
) -> Reply {
    let letters: Vec<_> = text.chars().collect();
    let pieces = letters.chunks(EVENT_LETTERS.max(letters.len() / MOST_EVENTS));
    let count = pieces.len() as u32;
    let writing_time = each * tokens as u32;
    let mut events = Vec::new();
    for (number, piece) in (1..).zip(pieces) {
        let delta = json!({ "choices": [{ "delta": { "content": String::from_iter(piece) } }] });
        events.push((
            first + writing_time * number / count,
            format!("data: {delta}\n\n"),
        ));
    }
    if let Some(reason) = finish {
        let last = json!({ "choices": [{ "delta": {}, "finish_reason": reason }] });
        let usage = json!({ "choices": [], "usage": { "prompt_tokens": 100, "completion_tokens": tokens } });
        let ending = format!("data: {last}\n\ndata: {usage}\n\ndata: [DONE]\n\n");
        events.push((first + writing_time, ending));
    }
    Reply::events(events)
}

/// Makes in a translation the change that its source's first changed line shows, if its words are there once.
fn repeat_change(request: &str) -> String {
    let asked = regex!(
        r"(?s)(.*)The owner's request.*?\((\w+)\) version.*<quoted>\n- ([^\n]*)\n\+ ([^\n]*)\n</quoted>"
    );
    let cannot = "⟦answer⟧\nI cannot find the place.\n⟦end⟧".to_owned();
    let Some(found) = asked.captures(request) else {
        return cannot;
    };
    let (_, [article, language, old, new]) = found.extract();
    let mut same_start = 0;
    for (old_word, new_word) in old.split_inclusive(' ').zip(new.split_inclusive(' ')) {
        if old_word != new_word {
            break;
        }
        same_start += old_word.len();
    }
    let old = translate(&old[same_start..], language);
    let new = translate(&new[same_start..], language);
    if article.matches(&old).count() != 1 {
        return cannot;
    }
    change(&old, &new)
}

/// One change, as a reviser gives it.
pub fn change(find: &str, replacement: &str) -> String {
    format!("⟦find⟧\n{find}\n⟦replace⟧\n{replacement}\n⟦end⟧\n")
}

/// Leaves code and link targets alone.
pub fn translate(text: &str, language: &str) -> String {
    let kept_or_syllable = regex!(r"`[^`\n]*`|\]\((<[^>]*>|([^()\n]|\([^()]*\))*)\)|[가-힣]");
    let translate_syllable = |found: &regex::Captures| match found[0].parse::<char>() {
        Ok(syllable) => respell(syllable, language),
        Err(_) => found[0].to_owned(),
    };
    kept_or_syllable
        .replace_all(text, translate_syllable)
        .into_owned()
}

/// Two letters each, which makes the text about as long as a real translation.
fn respell(syllable: char, language: &str) -> String {
    let mut alphabet = if language == "ja" {
        'ぁ'..='ん'
    } else {
        'a'..='z'
    };
    let position = syllable as usize % alphabet.clone().count();
    let ending = if language == "ja" { 'の' } else { 'o' };
    String::from_iter([alphabet.nth(position).unwrap(), ending])
}
