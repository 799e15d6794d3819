//! One loopback server in front of every stand-in. It records each call, and can make any of them go wrong.

use super::blog::Files;
use super::git::Git;
use super::github::{self, GitHub};
use super::model::{self, Model};
use super::table;
use super::telegram::{self, Telegram};
use axum::body::Body;
use axum::extract::{FromRequest, Multipart, State};
use futures::StreamExt;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;
use tokio::sync::{Notify, mpsc};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    DieBefore,
    DieAfter,
    Refuse,
    LoseReply,
    /// The call is held until [`Door::release`].
    Stall,
    Deny,
}

pub struct Request {
    pub method: String,
    pub path: String,
    pub query: String,
    headers: http::HeaderMap,
    body: Vec<u8>,
}

#[derive(Clone)]
pub struct Reply {
    status: u16,
    headers: Vec<(&'static str, String)>,
    /// Each piece, and how long after the start it is sent.
    pieces: Vec<(Duration, Vec<u8>)>,
}

type Saboteur = Box<dyn FnMut(&str, &mut GitHub) -> Option<Fault> + Send>;

#[derive(Default)]
pub struct Services {
    pub telegram: Telegram,
    pub github: GitHub,
    pub model: Model,
    /// Served under `/web/`.
    pub pages: HashMap<String, Reply>,
    /// Such as `github PATCH refs` or `telegram sendmessage`.
    pub calls: Vec<String>,
    pub table_requests: Vec<(String, Value)>,
    pub saboteur: Option<Saboteur>,
    /// The round trip to each service.
    pub delays: HashMap<&'static str, Duration>,
    /// Where `Event` invocations go.
    pub invocations: Option<mpsc::UnboundedSender<Value>>,
}

pub struct Door {
    pub url: String,
    services: Mutex<Services>,
    table_url: tokio::sync::OnceCell<String>,
    pub death: Notify,
    pub stalled: Notify,
    pub release: Notify,
}

impl Door {
    pub async fn open(files: Files) -> Arc<Self> {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let services = Services {
            github: GitHub {
                git: Git::new(files),
                can_read_actions: true,
                ..GitHub::default()
            },
            ..Services::default()
        };
        let (url, (table_url, death, stalled, release)) = (
            format!("http://{}", listener.local_addr().unwrap()),
            Default::default(),
        );
        let door = Arc::new(Self {
            url,
            services: services.into(),
            table_url,
            death,
            stalled,
            release,
        });
        serve(
            listener,
            axum::Router::new()
                .fallback(handle)
                .layer(axum::extract::DefaultBodyLimit::disable())
                .with_state(door.clone()),
        );
        door
    }

    pub fn services(&self) -> MutexGuard<'_, Services> {
        self.services.lock().unwrap()
    }

    /// Every setting, aimed at this door, with dummy AWS keys.
    pub fn settings(&self) -> Vec<(String, String)> {
        let model_url = format!("{}/model/v1", self.url);
        let settings = [
            ("TELEGRAM_BOT_TOKEN", telegram::TOKEN),
            ("TELEGRAM_OWNER_IDS", "77,78"),
            ("TELEGRAM_API_URL", &self.url),
            ("GITHUB_TOKEN", github::TOKEN),
            ("GITHUB_API_URL", &self.url),
            ("BLOG_REPO", "owner/blog"),
            ("BLOG_TIMEZONE", "Asia/Seoul"),
            ("BLOG_URL", "https://blog.example.com"),
            ("MODEL_API_URL", &model_url),
            ("MODEL_API_KEY", model::KEY),
            ("MODEL_WRITER", "writer"),
            ("MODEL_TRANSLATOR", "translator"),
            ("MODEL_CHAT", "chat"),
            ("AWS_ENDPOINT_URL", &self.url),
            ("AWS_EC2_METADATA_DISABLED", "true"),
            ("AWS_REGION", "us-east-1"),
            ("AWS_ACCESS_KEY_ID", "test"),
            ("AWS_SECRET_ACCESS_KEY", "test"),
        ];
        settings
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .into()
    }

    /// Polls until the services are as wanted, and fails the test if they never are.
    pub async fn until(&self, seconds: u64, is_done: impl Fn(&mut Services) -> bool) {
        let deadline = tokio::time::Instant::now() + Duration::from_secs(seconds);
        while !is_done(&mut self.services()) {
            assert!(
                tokio::time::Instant::now() < deadline,
                "still waiting; the chat shows {:#?}",
                self.services().telegram.shown
            );
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
    }

    async fn apply(&self, service: &str, request: &Request) -> Reply {
        if service == "dynamodb" {
            let (table, target) = (
                self.table_url.get_or_init(table::start).await,
                request.header("x-amz-target"),
            );
            let (status, body) = table::forward(table, target, request.body.clone()).await;
            return Reply {
                status,
                ..Reply::bytes(body, "application/x-amz-json-1.0")
            };
        }
        if request.path.ends_with("GetUpdates") {
            // A long poll returns as soon as there is something, and in any case soon.
            let offset = request.json()["offset"].as_i64();
            for _ in 0..100 {
                if self
                    .services()
                    .telegram
                    .pending
                    .iter()
                    .any(|update| update["update_id"].as_i64() >= offset)
                {
                    break;
                }
                tokio::time::sleep(Duration::from_millis(2)).await;
            }
        }
        let mut services = self.services();
        match service {
            "telegram" => services.telegram.answer(request),
            "model" => services.model.answer(request),
            "web" => services
                .pages
                .get(&request.path["/web/".len()..])
                .cloned()
                .unwrap_or(Reply::json(404, Value::Null)),
            "lambda" => {
                assert_eq!(request.header("x-amz-invocation-type"), "Event");
                if let Some(queue) = &services.invocations {
                    drop(queue.send(request.json()));
                }
                Reply::json(202, Value::Null)
            }
            _ => services.github.answer(request),
        }
    }
}

pub fn serve(listener: tokio::net::TcpListener, router: axum::Router) {
    use axum::serve::ListenerExt;
    tokio::spawn(
        axum::serve(
            listener.tap_io(|stream| stream.set_nodelay(true).unwrap()),
            router,
        )
        .into_future(),
    );
}

async fn handle(
    State(door): State<Arc<Door>>,
    request: axum::extract::Request,
) -> axum::response::Response {
    let request = Request::read(request).await;
    let (service, call) = request.call();
    let (fault, delay) = {
        let Services {
            calls,
            table_requests,
            saboteur,
            github,
            delays,
            ..
        } = &mut *door.services();
        calls.push(call.clone());
        table_requests.extend(
            (service == "dynamodb" && request.body.len() < 5000)
                .then(|| (call.clone(), request.json())),
        );
        (
            saboteur
                .as_mut()
                .and_then(|saboteur| saboteur(&call, github)),
            delays.get(service).copied(),
        )
    };
    let trouble = json!({ "ok": false, "description": "Unavailable", "message": "Unavailable" });
    match fault {
        Some(Fault::Refuse) => return Reply::json(503, trouble).into_response(),
        Some(Fault::Deny) => {
            return Reply::json(403, trouble)
                .header("x-amzn-errortype", "AccessDeniedException")
                .into_response();
        }
        Some(Fault::Stall) => {
            door.stalled.notify_one();
            door.release.notified().await;
        }
        _ => {}
    }
    if let Some(delay) = delay {
        tokio::time::sleep(delay).await;
    }
    let reply = if fault == Some(Fault::DieBefore) {
        Reply::ok(trouble)
    } else {
        door.apply(service, &request).await
    };
    match fault {
        Some(Fault::DieBefore | Fault::DieAfter) => {
            door.death.notify_waiters();
            std::future::pending().await
        }
        Some(Fault::LoseReply) => {
            axum::response::Response::new(Body::from_stream(futures::stream::iter([Err::<
                Vec<u8>,
                _,
            >(
                "lost"
            )])))
        }
        _ => reply.into_response(),
    }
}

impl Request {
    async fn read(request: axum::extract::Request) -> Self {
        let (method, uri, headers) = (
            request.method().to_string(),
            request.uri().clone(),
            request.headers().clone(),
        );
        let body = if headers
            .get("content-type")
            .is_some_and(|kind| kind.as_bytes().starts_with(b"multipart"))
        {
            let (mut form, mut fields) = (
                Multipart::from_request(request, &()).await.unwrap(),
                json!({}),
            );
            while let Some(field) = form.next_field().await.unwrap() {
                let (name, text) = (
                    field.name().unwrap().to_owned(),
                    field.text().await.unwrap(),
                );
                fields[name] = serde_json::from_str(&text).unwrap_or(text.into());
            }
            fields.to_string().into()
        } else {
            axum::body::to_bytes(request.into_body(), usize::MAX)
                .await
                .unwrap_or_default()
                .into()
        };
        Self {
            method,
            path: uri.path().into(),
            query: uri.query().unwrap_or_default().into(),
            headers,
            body,
        }
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers
            .get(name)
            .map_or("", |value| value.to_str().unwrap())
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    fn call(&self) -> (&'static str, String) {
        let names: Vec<_> = self.path.split('/').skip(1).collect();
        let (service, what) = match names[..] {
            [""] => (
                "dynamodb",
                self.header("x-amz-target")
                    .rsplit('.')
                    .next()
                    .unwrap()
                    .to_owned(),
            ),
            ["2015-03-31", ..] => ("lambda", "invoke".into()),
            ["file", ..] => ("telegram", "download".into()),
            [bot, method] if bot.starts_with("bot") => ("telegram", method.to_lowercase()),
            ["model", ..] => (
                "model",
                self.json()["model"].as_str().unwrap_or("other").into(),
            ),
            ["web", ..] => ("web", "get".into()),
            ["repos", _, _, "git", kind, ..] | ["repos", _, _, kind, ..] | [kind, ..] => {
                ("github", format!("{} {kind}", self.method))
            }
            [] => unreachable!("a path has at least one name"),
        };
        (service, format!("{service} {what}"))
    }
}

impl Reply {
    pub fn ok(body: Value) -> Self {
        Self::json(200, body)
    }

    pub fn json(status: u16, body: Value) -> Self {
        Self {
            status,
            ..Self::bytes(body.to_string().into(), "application/json")
        }
    }

    pub fn bytes(body: Vec<u8>, kind: &str) -> Self {
        Self {
            status: 200,
            headers: vec![("content-type", kind.into())],
            pieces: vec![(Duration::ZERO, body)],
        }
    }

    pub fn events(events: Vec<(Duration, String)>) -> Self {
        Self {
            pieces: events
                .into_iter()
                .map(|(at, event)| (at, event.into()))
                .collect(),
            ..Self::bytes(Vec::new(), "text/event-stream")
        }
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    fn into_response(mut self) -> axum::response::Response {
        let start = tokio::time::Instant::now();
        let timed = move |(at, piece): (Duration, Vec<u8>)| async move {
            if !at.is_zero() {
                tokio::time::sleep_until(start + at).await;
            }
            Ok::<_, std::convert::Infallible>(piece)
        };
        let body = match &mut self.pieces[..] {
            [(Duration::ZERO, whole)] => Body::from(std::mem::take(whole)),
            _ => Body::from_stream(futures::stream::iter(self.pieces).then(timed)),
        };
        let response = self.headers.iter().fold(
            http::Response::builder().status(self.status),
            |response, (name, value)| response.header(*name, value),
        );
        response.body(body).unwrap()
    }
}
