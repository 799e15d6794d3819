//! An OpenAI-compatible server. Its "translation" writes each Hangul syllable in the target's script.

use super::blog::ARTICLE;
use super::door::{Reply, Request};
use oncepress::model::estimate_tokens;
use regex::Regex;
use serde_json::{Value, json};
use std::sync::LazyLock;
use std::time::Duration;

pub const KEY: &str = "fake-model-key-for-the-tests";
pub const ANSWER: &str = "어떤 **오류**가 났나요?";
pub const TRANSCRIPT: &str = "목소리로 남긴 메모";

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
        if !request.header("authorization").ends_with(KEY)
            && request.header("x-goog-api-key") != KEY
        {
            return Reply::json(401, json!({ "error": { "message": "Incorrect API key" } }));
        }
        let body = request.json();
        match request.path.rsplit('/').next().unwrap() {
            "models" => {
                return Reply::ok(
                    json!({ "data": [{ "id": "writer" }, { "id": "models/translator" }] }),
                );
            }
            "transcriptions" if body["file"].is_string() => {
                return Reply::ok(json!({ "text": TRANSCRIPT }));
            }
            native
                if native.ends_with(":generateContent")
                    && body.to_string().contains("audio/ogg") =>
            {
                let parts =
                    json!([{ "text": "thinking", "thought": true }, { "text": TRANSCRIPT }]);
                return Reply::ok(
                    json!({ "candidates": [{ "content": { "parts": parts }, "finishReason": "STOP" }] }),
                );
            }
            "completions" => {}
            _ => return Reply::json(404, json!({ "error": "no such route" })),
        }
        let messages = body["messages"].as_array().unwrap();
        let text = |message: &Value| {
            message["content"]
                .as_str()
                .or(message["content"][0]["text"].as_str())
                .unwrap()
                .to_owned()
        };
        let system = text(&messages[0]);
        let language = system.lines().find_map(|line| {
            line.strip_prefix("Target language: ")?
                .rsplit_once('(')?
                .1
                .strip_suffix(')')
        });
        let (role, last) = (
            body["model"].as_str().unwrap().to_owned(),
            text(messages.last().unwrap()),
        );
        let ask = Ask {
            role,
            language: language.unwrap_or_default().into(),
            last,
            body,
        };
        let honest = match ask.role.as_str() {
            "writer" if ask.last.contains("The original has changed") => repeat_change(&ask.last),
            "writer" => self.article.clone(),
            "translator" => translate(&ask.last, &ask.language),
            _ => ANSWER.into(),
        };
        self.asked.push(ask.clone());
        // Time follows the source's length, whatever script the reply is in.
        let tokens = estimate_tokens(if ask.role == "translator" {
            &ask.last
        } else {
            &honest
        });
        match (self.script)(&ask, honest) {
            Answer::Exactly(reply) => reply,
            Answer::Stream(text, finish) => stream(&text, finish, tokens, (self.pace)(&ask.role)),
        }
    }
}

fn stream(
    text: &str,
    finish: Option<&str>,
    tokens: usize,
    (first, each): (Duration, Duration),
) -> Reply {
    let letters: Vec<_> = text.chars().collect();
    let pieces = letters.chunks(20.max(letters.len() / 1000));
    let (count, whole) = (pieces.len() as u32, each * tokens as u32);
    let event = |data: Value| format!("data: {data}\n\n");
    let delta = |(position, piece): (usize, &[char])| {
        (
            first + whole * (position as u32 + 1) / count,
            event(json!({ "choices": [{ "delta": { "content": String::from_iter(piece) } }] })),
        )
    };
    let ending = finish.map(|reason| {
        let usage = json!({ "choices": [], "usage": { "prompt_tokens": 100, "completion_tokens": tokens } });
        (
            first + whole,
            event(json!({ "choices": [{ "delta": {}, "finish_reason": reason }] }))
                + &event(usage)
                + "data: [DONE]\n\n",
        )
    });
    Reply::events(pieces.enumerate().map(delta).chain(ending).collect())
}

/// Makes in a translation the change that its source's first changed line shows, if its words are there once.
fn repeat_change(request: &str) -> String {
    static ASKED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)(.*)The owner's request.*?\((\w+)\) version.*<quoted>\n- ([^\n]*)\n\+ ([^\n]*)\n</quoted>")
            .unwrap()
    });
    let cannot = "⟦answer⟧\nI cannot find the place.\n⟦end⟧".to_owned();
    let Some((_, [article, language, old, new])) =
        ASKED.captures(request).map(|found| found.extract())
    else {
        return cannot;
    };
    let same_start: usize = old
        .split_inclusive(' ')
        .zip(new.split_inclusive(' '))
        .take_while(|(a, b)| a == b)
        .map(|(a, _)| a.len())
        .sum();
    let [old, new] = [old, new].map(|line| translate(&line[same_start..], language));
    if article.matches(&old).count() == 1 {
        change(&old, &new)
    } else {
        cannot
    }
}

/// One change, as a reviser gives it.
pub fn change(find: &str, replacement: &str) -> String {
    format!("⟦find⟧\n{find}\n⟦replace⟧\n{replacement}\n⟦end⟧\n")
}

/// Leaves code and link targets alone.
pub fn translate(text: &str, language: &str) -> String {
    static KEPT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"`[^`\n]*`|\]\((<[^>]*>|([^()\n]|\([^()]*\))*)\)|[가-힣]").unwrap()
    });
    let (first, count) = if language == "ja" {
        ('ぁ', 83)
    } else {
        ('a', 26)
    };
    let respell = |found: &regex::Captures| match found[0].parse::<char>() {
        Ok(syllable) => char::from_u32(first as u32 + syllable as u32 % count)
            .unwrap()
            .to_string(),
        Err(_) => found[0].to_owned(),
    };
    KEPT.replace_all(text, respell).into_owned()
}
