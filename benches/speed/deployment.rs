//! A running bot, on Lambda or under `serve`, and a stopwatch for what it shows.

use crate::fakes::blog::Files;
use crate::fakes::door::Door;
use crate::fakes::lambda::{Lambda, SECRET};
use serde_json::{Value, json};
use std::process::Stdio;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub const LAMBDA_BINARY: &str = env!("CARGO_BIN_EXE_oncepress-lambda");

#[derive(Debug, Clone, Copy)]
pub enum Interface {
    Lambda,
    Serve,
}

pub struct Deployment {
    pub door: Arc<Door>,
    host: Host,
}

enum Host {
    Lambda(Arc<Lambda>),
    Serve {
        process: Box<tokio::process::Child>,
        _store: tempfile::TempDir,
    },
}

impl Deployment {
    pub async fn start(interface: Interface, files: Files, settings: &[(&str, &str)]) -> Self {
        let door = Door::open(files).await;
        let host = match interface {
            Interface::Lambda => {
                Host::Lambda(Lambda::new(&door, &[LAMBDA_BINARY], settings).run_invocations(&door))
            }
            Interface::Serve => {
                let store = tempfile::tempdir().unwrap();
                let mut command = tokio::process::Command::new(env!("CARGO_BIN_EXE_oncepress"));
                command
                    .arg("serve")
                    .current_dir(&store)
                    .env_clear()
                    .envs(door.settings())
                    .envs(settings.iter().copied());
                Host::Serve {
                    process: command
                        .stderr(Stdio::null())
                        .kill_on_drop(true)
                        .spawn()
                        .unwrap()
                        .into(),
                    _store: store,
                }
            }
        };
        let deployment = Self { door, host };
        deployment.say("/new", "new conversation").await;
        deployment
    }

    pub fn message(&self, fields: Value) -> Value {
        self.door
            .services()
            .telegram
            .message(jiff::Timestamp::now().as_second(), fields)
    }

    pub fn file(&self, name: &str, content: impl Into<Vec<u8>>, caption: &str) -> Value {
        let mut document = self.door.services().telegram.upload(content);
        document["file_name"] = name.into();
        self.message(json!({ "document": document, "caption": caption }))
    }

    pub async fn deliver(&self, update: Value) {
        match &self.host {
            Host::Lambda(lambda) => assert_eq!(
                lambda.post(&update.to_string(), SECRET).await["statusCode"],
                200
            ),
            Host::Serve { .. } => self.door.services().telegram.pending.push(update),
        }
    }

    /// From sending the update until the chat shows `expected`.
    pub async fn time(&self, update: Value, expected: &str) -> Duration {
        self.door.services().telegram.shown.clear();
        let started = Instant::now();
        self.deliver(update).await;
        self.door
            .until(600, |services| {
                services
                    .telegram
                    .shown
                    .iter()
                    .any(|text| text.contains(expected))
            })
            .await;
        let took = started.elapsed();
        self.settle().await;
        took
    }

    pub async fn say(&self, text: &str, expected: &str) -> Duration {
        self.time(self.message(json!({ "text": text })), expected)
            .await
    }

    pub async fn tap(&self, label: &str, expected: &str) -> Duration {
        let tap = self
            .door
            .services()
            .telegram
            .tap(label)
            .unwrap_or_else(|| panic!("no button {label}"));
        self.time(tap, expected).await
    }

    pub async fn tick(&self) {
        if let Host::Lambda(lambda) = &self.host {
            lambda.invoke(json!({ "task": "tick" })).await.ok();
        }
    }

    pub async fn settle(&self) {
        match &self.host {
            Host::Lambda(lambda) => lambda.settle().await,
            Host::Serve { .. } => tokio::time::sleep(Duration::from_millis(30)).await,
        }
    }

    /// Ends Lambda's processes, as it does after some idle minutes.
    pub fn recycle(&self) {
        if let Host::Lambda(lambda) = &self.host {
            lambda.recycle();
        }
    }

    /// Of the largest process.
    pub fn peak_megabytes(&self) -> f64 {
        let processes = match &self.host {
            Host::Lambda(lambda) => lambda.idle_processes(),
            Host::Serve { process, .. } => process.id().into_iter().collect(),
        };
        processes
            .into_iter()
            .map(peak_megabytes)
            .fold(0.0, f64::max)
    }
}

/// Not a number where there is no `/proc`.
pub fn peak_megabytes(process: u32) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let kilobytes = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?
            .split_whitespace()
            .next()?
            .parse::<f64>()
            .ok()
    });
    kilobytes.map_or(f64::NAN, |kilobytes| kilobytes / 1024.0)
}
