//! Processes whose every call may be slow, be refused, lose its reply, stall the process or kill it.

use super::author::Author;
use crate::fakes::blog::Files;
use crate::fakes::git::Git;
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
use oncepress::site::ids::{BlobId, CommitId, TreeId};
use oncepress::site::tree::{Change, File, Tree};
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
    has_struck: AtomicBool,
    /// The errors of processes that no fault had struck.
    unexplained: Mutex<Vec<String>>,
}

struct Process {
    world: Arc<Simulation>,
    frozen_until: Mutex<Instant>,
    death: tokio::sync::Notify,
    /// The services whose calls were made to fail.
    failed_services: Mutex<Vec<Service>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    Freeze,
    Refuse,
    DieBefore,
    DieAfter,
    LoseReply,
}

const FAULTS: [Fault; 5] = [
    Fault::Freeze,
    Fault::Refuse,
    Fault::DieBefore,
    Fault::DieAfter,
    Fault::LoseReply,
];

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
            has_struck: false.into(),
            unexplained: Mutex::default(),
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

    /// Fails if no fault fired, or if a process failed without one.
    pub fn check_faults(&self) -> Result<(), String> {
        if !self.has_struck.load(Ordering::Relaxed) {
            return Err("no fault fired".into());
        }
        match self.unexplained.lock().unwrap().first() {
            Some(failure) => Err(format!("no fault explains this error: {failure}")),
            None => Ok(()),
        }
    }

    /// Ends with whether the update was acknowledged.
    pub fn webhook(self: &Arc<Self>, update: String) -> JoinHandle<bool> {
        self.spawn(|world, process| async move {
            let accepted = process.core().accept_update(&update).await?;
            world.invoke(accepted.wake);
            Ok(())
        })
    }

    pub fn tick(self: &Arc<Self>) {
        self.spawn(|world, process| async move {
            let due = process.core().due().await?;
            if !due.is_empty() && world.removed != Some(Fence::Tick) {
                world.invoke(process.bot().tick(due).await);
            }
            Ok(())
        });
    }

    /// As Lambda does: usually once, but sometimes twice or never.
    fn invoke(self: &Arc<Self>, wakes: impl IntoIterator<Item = Wake>) {
        for wake in wakes {
            let fewest = usize::from(self.is_calm.load(Ordering::Relaxed));
            let deliveries = fastrand::choice([fewest, 1, 1, 1, 1, 1, 2, 2]).unwrap();
            for wake in vec![wake; deliveries] {
                self.spawn(
                    |_, process| async move { process.bot().work_through(wake, None).await },
                );
            }
        }
    }

    fn spawn<F: Future<Output = Result<(), Failure>> + Send + 'static>(
        self: &Arc<Self>,
        main: impl FnOnce(Arc<Self>, Arc<Process>) -> F,
    ) -> JoinHandle<bool> {
        let process = Arc::new(Process {
            world: self.clone(),
            frozen_until: Instant::now().into(),
            death: Default::default(),
            failed_services: Mutex::default(),
        });
        let running = Box::pin(main(self.clone(), process.clone()));
        tokio::spawn(async move {
            tokio::select! {
                biased;
                () = process.death.notified() => false,
                result = running => process.ended(result),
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
            visitor: Arc::new(oncepress::visitor::WebVisitor::new(None, |_| false)),
            blog: settings.blog().unwrap(),
            allowance: settings.allowance().unwrap(),
            known_facts: Default::default(),
        }
    }

    /// Returns whether the process succeeded.
    fn ended(&self, result: Result<(), Failure>) -> bool {
        let Err(failure) = result else {
            return true;
        };
        if !self
            .failed_services
            .lock()
            .unwrap()
            .contains(&failure.service)
        {
            self.world
                .unexplained
                .lock()
                .unwrap()
                .push(failure.to_string());
        }
        false
    }

    fn draw_fault(&self, service: Service) -> Option<Fault> {
        // Most calls go to the store, which would otherwise draw nearly every fault.
        let odds = if service == Service::Store {
            FAULT_ODDS * 2
        } else {
            FAULT_ODDS / 2
        };
        if self.world.is_calm.load(Ordering::Relaxed) || fastrand::u32(..odds) != 0 {
            return None;
        }
        self.world.has_struck.store(true, Ordering::Relaxed);
        let position = fastrand::u8(..FAULTS.len() as u8);
        Some(FAULTS[usize::from(position)])
    }

    async fn call<T, F: Future<Output = Result<T, Failure>>>(
        &self,
        service: Service,
        effect: impl FnOnce() -> F,
    ) -> Result<T, Failure> {
        let fault = self.draw_fault(service);
        if fault == Some(Fault::Freeze) {
            *self.frozen_until.lock().unwrap() = Instant::now() + LEASE * fastrand::u32(1..4);
        }
        let slowest_millis = if service == Service::Store { 20 } else { 300 };
        sleep(Duration::from_millis(fastrand::u64(1..slowest_millis))).await;
        let thaw = *self.frozen_until.lock().unwrap();
        sleep_until(thaw).await;
        match fault {
            None | Some(Fault::Freeze) => effect().await,
            Some(Fault::Refuse) => Err(self.fail(service, Cause::Unavailable)),
            Some(Fault::DieBefore) => self.die().await,
            Some(Fault::DieAfter) => {
                effect().await.ok();
                self.die().await
            }
            Some(Fault::LoseReply) => {
                effect().await.ok();
                Err(self.fail(service, Cause::NoAnswer))
            }
        }
    }

    fn fail(&self, service: Service, cause: Cause) -> Failure {
        self.failed_services.lock().unwrap().push(service);
        service.failed(cause, "")
    }

    async fn die<T>(&self) -> T {
        self.death.notify_one();
        std::future::pending().await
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
        let mut keyboard: Vec<Vec<_>> = Vec::new();
        for row in &message.buttons {
            keyboard.push(row.iter().map(button_json).collect());
        }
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

fn button_json(button: &Button) -> Value {
    match button {
        Button::Tap { label, data } => json!({ "text": label, "callback_data": data }),
        _ => Value::Null,
    }
}

fn without_conditions(writes: Vec<Write>) -> Vec<Write> {
    let mut unconditional = Vec::new();
    for write in writes {
        match write {
            Write::Put(record, _) => unconditional.push(record.put()),
            Write::Delete(key, _) => unconditional.push(Write::Delete(key, Expect::Anything)),
            Write::Check(..) => {}
        }
    }
    unconditional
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

    async fn write(&self, mut writes: Vec<Write>) -> Result<bool, Failure> {
        if self.world.removed == Some(Fence::Conditions) {
            writes = without_conditions(writes);
        }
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
            let mut tip = &git.commits[&git.head];
            if lags && let Some(parent) = &tip.parent {
                tip = &git.commits[parent];
            }
            Head {
                branch: "main".into(),
                commit: CommitId::new(&tip.id),
                tree: TreeId::new(&tip.tree),
                texts: HashMap::new(),
            }
        })
        .await
    }

    async fn tree(&self, id: &TreeId) -> Result<Arc<Tree>, Failure> {
        self.git(|git| {
            let mut files = Vec::new();
            for (path, id) in &git.trees[id.as_str()] {
                let file = File {
                    id: BlobId::new(id),
                    size: 1,
                    is_executable: false,
                    is_link: false,
                };
                files.push((path.clone(), file));
            }
            Arc::new(Tree::from_iter(files))
        })
        .await
    }

    async fn texts(&self, ids: &[BlobId]) -> Result<HashMap<BlobId, String>, Failure> {
        self.git(|git| {
            ids.iter()
                .map(|id| {
                    (
                        id.clone(),
                        String::from_utf8_lossy(&git.blobs[id.as_str()]).into(),
                    )
                })
                .collect()
        })
        .await
    }

    async fn commit(&self, parent: &Head, new: &NewCommit) -> Result<Option<CommitId>, Failure> {
        self.git(|git| {
            let mut listing = git.trees[parent.tree.as_str()].clone();
            for (path, change) in &new.changes {
                match change {
                    Change::Text(text) => {
                        listing.insert(path.clone(), git.add_blob(text.as_str().into()))
                    }
                    _ => listing.remove(path),
                };
            }
            let tree = git.add_tree(listing);
            let commit = git.add_commit(&tree, Some(parent.commit.to_string()), &new.message);
            if self.world.removed == Some(Fence::FastForward) {
                git.head.clone_from(&commit);
            }
            git.fast_forward(&commit).then(|| CommitId::new(commit))
        })
        .await
    }

    async fn commits_between(
        &self,
        base: &CommitId,
        head: &CommitId,
    ) -> Result<Vec<Commit>, Failure> {
        let shows_messages = self.world.removed != Some(Fence::Trailer);
        let mut commits = Vec::new();
        for commit in self
            .git(|git| git.between(base.as_str(), head.as_str()))
            .await?
        {
            commits.push(Commit {
                id: CommitId::new(commit.id),
                tree: TreeId::new(commit.tree),
                parent: commit.parent.map(CommitId::new),
                message: if shows_messages {
                    commit.message
                } else {
                    String::new()
                },
            });
        }
        Ok(commits)
    }

    async fn find_commit(&self, _: &CommitId) -> Result<Option<Commit>, Failure> {
        unreachable!("no schedule undoes")
    }

    async fn build(&self, _: &CommitId) -> Result<Build, Failure> {
        Ok(Build::Unknowable)
    }

    fn commit_url(&self, _: &CommitId) -> Option<String> {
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
