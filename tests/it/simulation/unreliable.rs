//! Processes whose every call may be slow, be refused, lose its reply, stall the process or kill it.

use super::author::Author;
use crate::fakes::blog::Files;
use crate::fakes::git::{self, Git};
use crate::fakes::telegram::Telegram;
use crate::world::memory_store;
use jiff::Timestamp;
use oncepress::bot::{Bot, Core, Wake};
use oncepress::chat::{Button, Chat, Outgoing, Place, Recipient};
use oncepress::clock::Clock;
use oncepress::failure::{Cause, Failure, Service};
use oncepress::model::Transport;
use oncepress::repo::{Build, Commit, Head, NewCommit, Repo};
use oncepress::runtime::settings::Settings;
use oncepress::site::tree::{BlobId, Change, File, Tree};
use oncepress::store::{Expect, Key, Record, Scope, Store, Write};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::future::ready;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, sleep_until};

const LEASE: Duration = Duration::from_secs(30);
/// One call in this many goes wrong.
const FAULT_ODDS: u32 = 45;

/// A guarantee that can be taken out of the services, to show that the bot depends on it and the checks notice.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fence {
    /// The store's conditional writes, on which the claim and the lease rest.
    Conditions,
    Trailer,
    FastForward,
    Tick,
    /// The version in a button's data.
    Version,
}

pub struct Simulation {
    pub store: Arc<dyn Store>,
    pub clock: Clock,
    git: Mutex<Git>,
    telegram: Mutex<Telegram>,
    author: Mutex<Author>,
    pub removed: Option<Fence>,
    is_calm: AtomicBool,
}

struct Process {
    world: Arc<Simulation>,
    frozen_until: Mutex<Instant>,
    death: tokio::sync::Notify,
}

impl Simulation {
    pub fn new(files: Files, removed: Option<Fence>) -> Arc<Self> {
        let started = Instant::now();
        let clock = Clock::new(move || Timestamp::constant(1_800_000_000, 0) + started.elapsed());
        Arc::new(Self {
            store: memory_store(),
            clock,
            git: Git::new(files).into(),
            telegram: Mutex::default(),
            author: Mutex::default(),
            removed,
            is_calm: false.into(),
        })
    }

    pub fn git(&self) -> MutexGuard<'_, Git> {
        self.git.lock().unwrap()
    }

    pub fn telegram(&self) -> MutexGuard<'_, Telegram> {
        self.telegram.lock().unwrap()
    }

    pub fn author(&self) -> MutexGuard<'_, Author> {
        self.author.lock().unwrap()
    }

    pub fn calm_down(&self) {
        self.is_calm.store(true, Ordering::Relaxed);
    }

    /// Ends with whether the update was acknowledged.
    pub fn webhook(self: &Arc<Self>, update: String) -> JoinHandle<bool> {
        self.spawn(|world, process| async move {
            let accepted = process.core().accept_update(&update).await;
            accepted.map(|accepted| world.invoke(accepted.wake)).is_ok()
        })
    }

    pub fn tick(self: &Arc<Self>) {
        self.spawn(|world, process| async move {
            let due = process.core().due().await.unwrap_or_default();
            if !due.is_empty() && world.removed != Some(Fence::Tick) {
                world.invoke(process.bot().tick(due).await);
            }
            true
        });
    }

    /// As Lambda does: usually once, but sometimes twice or never.
    fn invoke(self: &Arc<Self>, wakes: impl IntoIterator<Item = Wake>) {
        for wake in wakes {
            let fewest = usize::from(self.is_calm.load(Ordering::Relaxed));
            let deliveries = fastrand::choice([fewest, 1, 1, 1, 1, 1, 2, 2]).unwrap();
            for wake in vec![wake; deliveries] {
                self.spawn(|_, process| async move {
                    process.bot().work_through(wake, None).await.is_ok()
                });
            }
        }
    }

    fn spawn<F: Future<Output = bool> + Send + 'static>(
        self: &Arc<Self>,
        main: impl FnOnce(Arc<Self>, Arc<Process>) -> F,
    ) -> JoinHandle<bool> {
        let process = Arc::new(Process {
            world: self.clone(),
            frozen_until: Instant::now().into(),
            death: Default::default(),
        });
        let running = Box::pin(main(self.clone(), process.clone()));
        tokio::spawn(async move {
            tokio::select! {
                biased;
                () = process.death.notified() => false,
                succeeded = running => succeeded,
            }
        })
    }
}

impl Process {
    fn core(self: &Arc<Self>) -> Core {
        Core {
            bot_id: "1".into(),
            owners: vec![77, 78],
            store: self.clone(),
            clock: self.world.clock.clone(),
            lease: LEASE,
            secrets: Default::default(),
        }
    }

    fn bot(self: &Arc<Self>) -> Bot {
        let names = [
            ("MODEL_API_URL", "http://127.0.0.1:1/v1"),
            ("MODEL_WRITER", "writer"),
            ("MODEL_TRANSLATOR", "translator"),
            ("MODEL_CHAT", "chat"),
            ("BLOG_LANGUAGES", "ko,en"),
        ];
        let settings =
            Settings::from_iter(names.map(|(name, value)| (name.to_owned(), value.to_owned())));
        let model = oncepress::runtime::model(&settings).unwrap().unwrap();
        Bot {
            core: self.core(),
            chat: self.clone(),
            repo: self.clone(),
            model: Some(model.through(self.clone())),
            web: oncepress::web::Web::new(|_| false),
            blog: settings.blog().unwrap(),
            allowance: settings.allowance().unwrap(),
            known_facts: Default::default(),
        }
    }

    async fn call<T, F: Future<Output = Result<T, Failure>>>(
        &self,
        service: Service,
        effect: impl FnOnce() -> F,
    ) -> Result<T, Failure> {
        let odds = if service == Service::Store {
            FAULT_ODDS * 2
        } else {
            FAULT_ODDS / 2
        };
        let fault = (!self.world.is_calm.load(Ordering::Relaxed) && fastrand::u32(..odds) == 0)
            .then(|| fastrand::u8(..5));
        if fault == Some(0) {
            *self.frozen_until.lock().unwrap() = Instant::now() + LEASE * fastrand::u32(1..4);
        }
        sleep(Duration::from_millis(fastrand::u64(
            1..if service == Service::Store { 20 } else { 300 },
        )))
        .await;
        let thaw = *self.frozen_until.lock().unwrap();
        sleep_until(thaw).await;
        let result = if matches!(fault, Some(1 | 2)) {
            Err(service.failed(Cause::Unavailable, ""))
        } else {
            effect().await
        };
        match fault {
            Some(2 | 3) => {
                self.death.notify_one();
                std::future::pending().await
            }
            Some(4) => Err(service.failed(Cause::NoAnswer, "")),
            _ => result,
        }
    }

    async fn git<T>(&self, effect: impl FnOnce(&mut Git) -> T) -> Result<T, Failure> {
        self.call(Service::GitHub, || ready(Ok(effect(&mut self.world.git()))))
            .await
    }

    async fn telegram(
        &self,
        method: &str,
        to: &Recipient,
        message_id: Option<i64>,
        message: &Outgoing,
    ) -> Result<Value, Failure> {
        let Recipient::Chat(place) = to else {
            unreachable!("there is no channel")
        };
        let button = |button: &Button| {
            if let Button::Tap { label, data } = button {
                json!({ "text": label, "callback_data": data })
            } else {
                Value::Null
            }
        };
        let keyboard: Vec<Vec<_>> = message
            .buttons
            .iter()
            .map(|row| row.iter().map(button).collect())
            .collect();
        let fields = json!({ "chat_id": place.chat, "message_id": message_id, "text": message.text.text, "reply_markup": { "inline_keyboard": keyboard } });
        self.call(Service::Telegram, || {
            ready(Ok(self
                .world
                .telegram()
                .call(method, fields)
                .unwrap_or_default()))
        })
        .await
    }
}

#[async_trait::async_trait]
impl Store for Process {
    async fn get(&self, key: &Key) -> Result<Option<Record>, Failure> {
        self.call(Service::Store, || self.world.store.get(key))
            .await
    }

    async fn list(
        &self,
        partition: &str,
        sorts: RangeInclusive<String>,
        scope: Scope,
    ) -> Result<Vec<Record>, Failure> {
        self.call(Service::Store, || {
            self.world.store.list(partition, sorts, scope)
        })
        .await
    }

    async fn insert(&self, record: Record) -> Result<Option<Record>, Failure> {
        match self.world.removed {
            Some(Fence::Conditions) => self.write(vec![record.put()]).await.map(|_| None),
            _ => {
                self.call(Service::Store, || self.world.store.insert(record))
                    .await
            }
        }
    }

    async fn write(&self, writes: Vec<Write>) -> Result<bool, Failure> {
        let unconditional = |write| match write {
            Write::Put(record, _) => Some(record.put()),
            Write::Delete(key, _) => Some(Write::Delete(key, Expect::Anything)),
            Write::Check(..) => None,
        };
        let writes = if self.world.removed == Some(Fence::Conditions) {
            writes.into_iter().filter_map(unconditional).collect()
        } else {
            writes
        };
        self.call(Service::Store, || self.world.store.write(writes))
            .await
    }

    async fn due(&self, now: Timestamp) -> Result<Vec<Key>, Failure> {
        self.call(Service::Store, || self.world.store.due(now))
            .await
    }

    async fn scan(&self, _: &str) -> Result<Vec<Record>, Failure> {
        unreachable!("the bot may not scan")
    }
}

#[async_trait::async_trait]
impl Repo for Process {
    /// Sometimes a commit behind, as GitHub's reads can be.
    async fn head(&self, _: &[String]) -> Result<Head, Failure> {
        let lags = !self.world.is_calm.load(Ordering::Relaxed) && fastrand::u8(..10) == 0;
        self.git(|git| {
            let tip = &git.commits[git.commits[&git.head]
                .parent
                .as_ref()
                .filter(|_| lags)
                .unwrap_or(&git.head)];
            Head {
                branch: "main".into(),
                commit: tip.id.clone(),
                tree: tip.tree.clone(),
                texts: HashMap::new(),
            }
        })
        .await
    }

    async fn tree(&self, id: &str) -> Result<Arc<Tree>, Failure> {
        self.git(|git| {
            Arc::new(
                git.trees[id]
                    .iter()
                    .map(|(path, id)| {
                        (
                            path.clone(),
                            File {
                                id: id.clone(),
                                size: 1,
                                is_executable: false,
                            },
                        )
                    })
                    .collect(),
            )
        })
        .await
    }

    async fn texts(&self, ids: &[BlobId]) -> Result<HashMap<BlobId, String>, Failure> {
        self.git(|git| {
            ids.iter()
                .map(|id| (id.clone(), String::from_utf8_lossy(&git.blobs[id]).into()))
                .collect()
        })
        .await
    }

    async fn commit(&self, parent: &Head, new: &NewCommit) -> Result<Option<String>, Failure> {
        self.git(|git| {
            let mut listing = git.trees[&parent.tree].clone();
            for (path, change) in &new.changes {
                match change {
                    Change::Text(text) => {
                        listing.insert(path.clone(), git.add_blob(text.as_str().into()))
                    }
                    _ => listing.remove(path),
                };
            }
            let tree = git.add_tree(listing);
            let commit = git.add_commit(&tree, Some(parent.commit.clone()), &new.message);
            if self.world.removed == Some(Fence::FastForward) {
                git.head.clone_from(&commit);
            }
            git.fast_forward(&commit).then_some(commit)
        })
        .await
    }

    async fn commits_between(&self, base: &str, head: &str) -> Result<Vec<Commit>, Failure> {
        let shows_messages = self.world.removed != Some(Fence::Trailer);
        let commit = |git::Commit {
                          id,
                          tree,
                          parent,
                          message,
                      }| Commit {
            id,
            tree,
            parent,
            message: if shows_messages {
                message
            } else {
                String::new()
            },
        };
        self.git(|git| git.between(base, head).into_iter().map(commit).collect())
            .await
    }

    async fn find_commit(&self, _: &str) -> Result<Option<Commit>, Failure> {
        unreachable!("no schedule undoes")
    }

    async fn build(&self, _: &str) -> Result<Build, Failure> {
        Ok(Build::Unknowable)
    }

    fn commit_url(&self, _: &str) -> Option<String> {
        None
    }
}

#[async_trait::async_trait]
impl Transport for Process {
    async fn execute(&self, request: reqwest::Request) -> Result<reqwest::Response, Failure> {
        let body: Value =
            serde_json::from_slice(request.body().unwrap().as_bytes().unwrap()).unwrap();
        sleep(Duration::from_millis(
            fastrand::choice([100, 2_000, 9_000]).unwrap(),
        ))
        .await;
        let text = self
            .call(Service::Model, || {
                ready(Ok(self.world.author().answer(&body)))
            })
            .await?;
        let reply =
            json!({ "choices": [{ "message": { "content": text }, "finish_reason": "stop" }] });
        Ok(http::Response::builder()
            .header("content-type", "application/json")
            .body(reply.to_string())
            .unwrap()
            .into())
    }
}

#[async_trait::async_trait]
impl Chat for Process {
    async fn send(&self, to: &Recipient, message: &Outgoing) -> Result<i64, Failure> {
        Ok(
            self.telegram("sendmessage", to, None, message).await?["message_id"]
                .as_i64()
                .unwrap(),
        )
    }

    async fn edit(
        &self,
        to: &Recipient,
        message_id: i64,
        message: &Outgoing,
    ) -> Result<(), Failure> {
        self.telegram("editmessagetext", to, Some(message_id), message)
            .await
            .map(drop)
    }

    async fn download(&self, _: &str) -> Result<Vec<u8>, Failure> {
        unreachable!("no schedule sends a file")
    }

    async fn username(&self) -> Result<String, Failure> {
        unreachable!("no schedule names the bot")
    }

    fn edit_interval(&self, _: &Place) -> Option<Duration> {
        Some(Duration::from_secs(1))
    }
}
