//! Lambda itself: runs a real binary against the Runtime API, with one process for each concurrent invocation.

use super::door::{self, Door};
use super::table;
use axum::extract::{Path, State};
use axum::routing::{get, post};
use serde_json::{Value, json};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

pub const SECRET: &str = "webhook-secret-for-the-tests";

pub struct Lambda {
    command: Vec<String>,
    environment: Vec<(String, String)>,
    pub timeout: Mutex<Duration>,
    idle: Mutex<Vec<Instance>>,
    running: AtomicUsize,
    log: tempfile::NamedTempFile,
}

struct Instance {
    process: tokio::process::Child,
    events: UnboundedSender<(Value, Duration)>,
    results: UnboundedReceiver<Result<Value, Value>>,
}

struct RuntimeApi {
    events: tokio::sync::Mutex<UnboundedReceiver<(Value, Duration)>>,
    results: UnboundedSender<Result<Value, Value>>,
}

impl Lambda {
    pub fn new(door: &Door, command: &[&str], more_settings: &[(&str, &str)]) -> Arc<Self> {
        let own = [
            ("AWS_LAMBDA_FUNCTION_NAME", "oncepress"),
            ("AWS_LAMBDA_FUNCTION_MEMORY_SIZE", "256"),
            ("AWS_LAMBDA_FUNCTION_VERSION", "1"),
            ("TABLE_NAME", table::NAME),
            ("TELEGRAM_WEBHOOK_SECRET", SECRET),
            ("PATH", &std::env::var("PATH").unwrap()),
        ];
        let own = own
            .iter()
            .chain(more_settings)
            .map(|(name, value)| (name.to_string(), value.to_string()));
        Arc::new(Self {
            command: command.iter().map(|word| word.to_string()).collect(),
            environment: door.settings().into_iter().chain(own).collect(),
            timeout: Duration::from_secs(900).into(),
            idle: Mutex::default(),
            running: AtomicUsize::new(0),
            log: tempfile::Builder::new().append(true).tempfile().unwrap(),
        })
    }

    /// Without this, `Event` invocations are accepted and dropped.
    pub fn run_invocations(self: Arc<Self>, door: &Door) -> Arc<Self> {
        let (queue, mut events) = mpsc::unbounded_channel();
        door.services().invocations = Some(queue);
        let weak = Arc::downgrade(&self);
        tokio::spawn(async move {
            while let Some((event, lambda)) = events.recv().await.zip(weak.upgrade()) {
                lambda.running.fetch_add(1, Ordering::SeqCst);
                tokio::spawn(async move {
                    lambda.invoke(event).await.ok();
                    lambda.running.fetch_sub(1, Ordering::SeqCst);
                });
            }
        });
        self
    }

    pub async fn invoke(&self, mut event: Value) -> Result<Value, Value> {
        // CloudFormation always sends these, and no test has a reason to choose them.
        if event.get("RequestType").is_some() {
            event["ResourceType"] = json!("Custom::TelegramWebhook");
            event["OldResourceProperties"] = json!({});
        }
        let warm = self.idle.lock().unwrap().pop();
        let mut instance = match warm {
            Some(instance) => instance,
            None => self.start().await,
        };
        instance
            .events
            .send((event, *self.timeout.lock().unwrap()))
            .unwrap();
        let result = tokio::select! {
            result = instance.results.recv() => result.unwrap(),
            status = instance.process.wait() => return Err(format!("{status:?}").into()),
        };
        self.idle.lock().unwrap().push(instance);
        result
    }

    pub async fn post(&self, body: &str, secret: &str) -> Value {
        self.invoke(url_event(body, secret)).await.unwrap()
    }

    /// Waits for the workers that have been invoked.
    pub async fn settle(&self) {
        loop {
            tokio::time::sleep(Duration::from_millis(5)).await;
            if self.running.load(Ordering::SeqCst) == 0 {
                return;
            }
        }
    }

    #[allow(dead_code, reason = "only the benchmark uses it")]
    pub fn recycle(&self) {
        self.idle.lock().unwrap().clear();
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log.path()).unwrap()
    }

    /// The process ids of the instances that are waiting for an event.
    #[allow(dead_code, reason = "only the benchmark reads memory use")]
    pub fn idle_processes(&self) -> Vec<u32> {
        self.idle
            .lock()
            .unwrap()
            .iter()
            .filter_map(|instance| instance.process.id())
            .collect()
    }

    async fn start(&self) -> Instance {
        let ((events, next), (done, results)) =
            (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut command = tokio::process::Command::new(&self.command[0]);
        command
            .args(&self.command[1..])
            .env_clear()
            .envs(self.environment.clone())
            .env(
                "AWS_LAMBDA_RUNTIME_API",
                listener.local_addr().unwrap().to_string(),
            );
        let log = || self.log.as_file().try_clone().unwrap();
        let process = command
            .stdout(log())
            .stderr(log())
            .kill_on_drop(true)
            .spawn()
            .unwrap();
        let routes =
            axum::Router::new().route("/2018-06-01/runtime/invocation/next", get(next_event));
        let routes = routes.route(
            "/2018-06-01/runtime/invocation/{id}/{outcome}",
            post(take_result),
        );
        door::serve(
            listener,
            routes.with_state(Arc::new(RuntimeApi {
                events: next.into(),
                results: done,
            })),
        );
        Instance {
            process,
            events,
            results,
        }
    }
}

pub fn url_event(body: &str, secret: &str) -> Value {
    let http = json!({ "method": "POST", "path": "/", "protocol": "HTTP/1.1", "sourceIp": "127.0.0.1", "userAgent": "" });
    json!({
        "version": "2.0", "routeKey": "$default", "rawPath": "/", "rawQueryString": "", "body": body, "isBase64Encoded": false,
        "headers": { "host": "bot.example.com", "content-type": "application/json", "x-telegram-bot-api-secret-token": secret },
        "requestContext": { "domainName": "bot.example.com", "http": http, "stage": "$default", "timeEpoch": 0 },
    })
}

async fn next_event(State(api): State<Arc<RuntimeApi>>) -> impl axum::response::IntoResponse {
    let Some((event, timeout)) = api.events.lock().await.recv().await else {
        return std::future::pending().await;
    };
    let deadline = (jiff::Timestamp::now() + timeout)
        .as_millisecond()
        .to_string();
    (
        [
            ("lambda-runtime-aws-request-id", "1".to_owned()),
            ("lambda-runtime-deadline-ms", deadline),
        ],
        event.to_string(),
    )
}

async fn take_result(
    State(api): State<Arc<RuntimeApi>>,
    Path((_, outcome)): Path<(String, String)>,
    body: String,
) -> http::StatusCode {
    let body = serde_json::from_str(&body).unwrap_or_default();
    api.results
        .send(if outcome == "response" {
            Ok(body)
        } else {
            Err(body)
        })
        .ok();
    http::StatusCode::ACCEPTED
}
