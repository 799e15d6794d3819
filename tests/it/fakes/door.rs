//! One loopback server in front of every stand-in. It records each call, and can make any of them go wrong.

pub use super::faults::Fault;
pub use super::wire::{Reply, Request};

use super::blog::Files;
use super::faults::Faults;
use super::git::Git;
use super::github::{self, GitHub};
use super::host::Host;
use super::model::{self, Model};
use super::table;
use super::telegram::{self, Telegram};
use axum::body::Body;
use axum::extract::{DefaultBodyLimit, State};
use axum::response::Response;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;
use tokio::sync::{Notify, mpsc};

const POLL: Duration = Duration::from_millis(2);
/// A long poll ends after this many looks, so that a server that is told to stop does so soon.
const LONG_POLL_LOOKS: usize = 100;
/// Larger requests hold photos or articles, which no test reads back.
const RECORDED_REQUEST_BYTES: usize = 5000;

#[derive(Default)]
pub struct Services {
    pub telegram: Telegram,
    pub github: GitHub,
    pub model: Model,
    pub host: Host,
    /// Served under `/web/`.
    pub pages: HashMap<String, Reply>,
    /// Such as `github PATCH refs` or `telegram sendmessage`.
    pub calls: Vec<String>,
    pub table_requests: Vec<(String, Value)>,
    pub faults: Faults,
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
        let door = Arc::new(Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            services: services.into(),
            table_url: Default::default(),
            death: Notify::new(),
            stalled: Notify::new(),
            release: Notify::new(),
        });
        let router = axum::Router::new()
            .fallback(handle)
            .layer(DefaultBodyLimit::disable())
            .with_state(door.clone());
        serve(listener, router);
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
            ("BLOG_URL", &self.url),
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
            tokio::time::sleep(POLL).await;
        }
    }

    async fn answer(&self, service: &str, request: &Request) -> Reply {
        if service == "dynamodb" {
            return self.ask_the_table(request).await;
        }
        if request.path.ends_with("GetUpdates") {
            self.wait_for_updates(request).await;
        }
        self.services().answer(service, request)
    }

    async fn ask_the_table(&self, request: &Request) -> Reply {
        let url = self.table_url.get_or_init(table::start).await;
        let target = request.header("x-amz-target");
        let (status, body) = table::forward(url, target, request.body.clone()).await;
        Reply::bytes(body, "application/x-amz-json-1.0").status(status)
    }

    async fn wait_for_updates(&self, request: &Request) {
        let offset = request.json()["offset"].as_i64();
        let is_new = |update: &Value| update["update_id"].as_i64() >= offset;
        for _ in 0..LONG_POLL_LOOKS {
            if self.services().telegram.pending.iter().any(is_new) {
                return;
            }
            tokio::time::sleep(POLL).await;
        }
    }

    /// The caller is killed, and so never gets a response.
    async fn kill_the_caller(&self) -> Response {
        self.death.notify_waiters();
        std::future::pending().await
    }
}

impl Services {
    /// Records the call, and returns the fault that strikes it.
    fn admit(&mut self, service: &str, call: &str, request: &Request) -> Option<Fault> {
        self.calls.push(call.to_owned());
        if service == "dynamodb" && request.body.len() < RECORDED_REQUEST_BYTES {
            self.table_requests.push((call.to_owned(), request.json()));
        }
        self.faults.strike(call, &mut self.github)
    }

    fn answer(&mut self, service: &str, request: &Request) -> Reply {
        match service {
            "telegram" => self.telegram.answer(request),
            "model" => self.model.answer(request),
            "web" => match self.pages.get(&request.path["/web/".len()..]) {
                Some(page) => page.clone(),
                None => Reply::json(404, Value::Null),
            },
            "site" => self.host.answer(&self.github, request),
            "lambda" => {
                assert_eq!(request.header("x-amz-invocation-type"), "Event");
                if let Some(queue) = &self.invocations {
                    queue.send(request.json()).ok();
                }
                Reply::json(202, Value::Null)
            }
            _ => self.github.answer(request),
        }
    }
}

pub fn serve(listener: tokio::net::TcpListener, router: axum::Router) {
    use axum::serve::ListenerExt;
    let listener = listener.tap_io(|stream| {
        // The peer may be gone already.
        stream.set_nodelay(true).ok();
    });
    tokio::spawn(axum::serve(listener, router).into_future());
}

async fn handle(State(door): State<Arc<Door>>, request: axum::extract::Request) -> Response {
    let request = Request::read(request).await;
    let (service, action) = service_and_action(&request);
    let call = format!("{service} {action}");
    let fault = door.services().admit(service, &call, &request);
    match fault {
        Some(Fault::Refuse) => return refusal(503).into_response(),
        Some(Fault::Deny) => {
            let denial = refusal(403).header("x-amzn-errortype", "AccessDeniedException");
            return denial.into_response();
        }
        Some(Fault::Stall) => {
            door.stalled.notify_one();
            door.release.notified().await;
        }
        _ => {}
    }
    let delay = door.services().delays.get(service).copied();
    if let Some(delay) = delay {
        tokio::time::sleep(delay).await;
    }
    if fault == Some(Fault::DieBefore) {
        return door.kill_the_caller().await;
    }
    let reply = door.answer(service, &request).await;
    match fault {
        Some(Fault::DieAfter) => door.kill_the_caller().await,
        Some(Fault::LoseReply) => broken_response(),
        _ => reply.into_response(),
    }
}

/// With the fields that each service's client looks for.
fn refusal(status: u16) -> Reply {
    let body = json!({ "ok": false, "description": "Unavailable", "message": "Unavailable" });
    Reply::json(status, body)
}

fn broken_response() -> Response {
    let lost: Result<Vec<u8>, _> = Err("lost");
    Response::new(Body::from_stream(futures::stream::iter([lost])))
}

fn service_and_action(request: &Request) -> (&'static str, String) {
    let names: Vec<_> = request.path.split('/').skip(1).collect();
    match names[..] {
        [""] => {
            let operation = request.header("x-amz-target").rsplit('.').next().unwrap();
            ("dynamodb", operation.to_owned())
        }
        ["2015-03-31", ..] => ("lambda", "invoke".into()),
        ["file", ..] => ("telegram", "download".into()),
        [bot, method] if bot.starts_with("bot") => ("telegram", method.to_lowercase()),
        ["model", ..] => {
            let body = request.json();
            ("model", body["model"].as_str().unwrap_or("other").into())
        }
        ["web", ..] => ("web", "get".into()),
        _ if request.header("user-agent").starts_with("oncepress/") => ("site", "get".into()),
        ["repos", _, _, "git", kind, ..] | ["repos", _, _, kind, ..] | [kind, ..] => {
            ("github", format!("{} {kind}", request.method))
        }
        [] => unreachable!("a path has at least one name"),
    }
}
