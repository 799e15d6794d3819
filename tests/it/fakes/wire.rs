//! A request and a reply, as the stand-ins see them.

use axum::body::Body;
use axum::extract::{FromRequest, Multipart};
use futures::StreamExt;
use serde_json::{Value, json};
use std::convert::Infallible;
use std::time::Duration;
use tokio::time::Instant;

pub struct Request {
    pub method: String,
    pub path: String,
    pub query: String,
    pub body: Vec<u8>,
    headers: http::HeaderMap,
}

#[derive(Clone)]
pub struct Reply {
    status: u16,
    headers: Vec<(&'static str, String)>,
    /// Each piece, and how long after the start it is sent.
    pieces: Vec<(Duration, Vec<u8>)>,
}

impl Request {
    pub async fn read(incoming: axum::extract::Request) -> Self {
        let mut request = Self {
            method: incoming.method().to_string(),
            path: incoming.uri().path().into(),
            query: incoming.uri().query().unwrap_or_default().into(),
            body: Vec::new(),
            headers: incoming.headers().clone(),
        };
        if request.header("content-type").starts_with("multipart") {
            request.body = form_as_json(incoming).await.to_string().into();
        } else if let Ok(body) = axum::body::to_bytes(incoming.into_body(), usize::MAX).await {
            request.body = body.into();
        }
        request
    }

    pub fn header(&self, name: &str) -> &str {
        match self.headers.get(name) {
            Some(value) => value.to_str().unwrap(),
            None => "",
        }
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }
}

/// A process that is killed may leave its form unfinished.
async fn form_as_json(request: axum::extract::Request) -> Value {
    let mut form = Multipart::from_request(request, &()).await.unwrap();
    let mut fields = json!({});
    while let Ok(Some(field)) = form.next_field().await {
        let name = field.name().unwrap().to_owned();
        let Ok(text) = field.text().await else {
            break;
        };
        fields[name] = serde_json::from_str(&text).unwrap_or(text.into());
    }
    fields
}

impl Reply {
    pub fn ok(body: Value) -> Self {
        Self::json(200, body)
    }

    pub fn json(status: u16, body: Value) -> Self {
        Self::bytes(body.to_string().into(), "application/json").status(status)
    }

    pub fn bytes(body: Vec<u8>, kind: &str) -> Self {
        Self {
            status: 200,
            headers: vec![("content-type", kind.into())],
            pieces: vec![(Duration::ZERO, body)],
        }
    }

    pub fn events(events: Vec<(Duration, String)>) -> Self {
        let mut reply = Self::bytes(Vec::new(), "text/event-stream");
        reply.pieces.clear();
        for (at, event) in events {
            reply.pieces.push((at, event.into()));
        }
        reply
    }

    pub fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub fn into_response(mut self) -> axum::response::Response {
        let mut response = http::Response::builder().status(self.status);
        for (name, value) in &self.headers {
            response = response.header(*name, value);
        }
        let body = match &mut self.pieces[..] {
            [(Duration::ZERO, whole)] => Body::from(std::mem::take(whole)),
            _ => timed_body(self.pieces),
        };
        response.body(body).unwrap()
    }
}

fn timed_body(pieces: Vec<(Duration, Vec<u8>)>) -> Body {
    let start = Instant::now();
    let timed = futures::stream::iter(pieces).then(move |(at, piece)| async move {
        if !at.is_zero() {
            tokio::time::sleep_until(start + at).await;
        }
        Ok::<_, Infallible>(piece)
    });
    Body::from_stream(timed)
}
