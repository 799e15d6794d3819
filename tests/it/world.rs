//! The real bot and its real clients, in this process, against the stand-ins. Its verbs are what an owner does.
//!
//! Besides its own assertions, a test fails on a panic anywhere, on a worker's error that no staged fault explains,
//! on a reply that it was never given, and on a staged fault that never fired.

use crate::fakes::blog::{self, Files};
use crate::fakes::door::{Fault, Services};
use crate::fakes::host::LocalVisitor;
use crate::fakes::model::{Answer, Ask};
use crate::fakes::{model, table, telegram};
use crate::watch::WatchedDoor;
use jiff::Timestamp;
use oncepress::bot::{Bot, Wake};
use oncepress::clock::Clock;
use oncepress::failure::{Failure, Service};
use oncepress::runtime::{self, settings::Settings};
use oncepress::store::{Sqlite, Store};
use oncepress::web::Web;
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

pub const MINUTE: Duration = Duration::from_secs(60);
pub const DRAFT_BUTTONS: [&str; 5] = ["Publish", "Discard", "📖 en", "📖 ja", "Get as .md"];
pub const DAY: Duration = Duration::from_secs(24 * 3600);

/// Telegram sends an update again until it is accepted. No test refuses one this often.
const DELIVERIES: usize = 5;

pub struct World {
    pub door: WatchedDoor,
    pub bot: Bot,
    pub initial: Files,
    settings: Settings,
    skipped: Arc<Mutex<Duration>>,
    /// The messages as they stood when the test last read them.
    read: RefCell<Vec<Value>>,
    running_workers: Cell<usize>,
}

#[derive(Debug, Clone, Copy)]
pub enum Backend {
    Sqlite,
    DynamoDb,
}

impl World {
    pub async fn new() -> Self {
        Self::with(blog::vitepress(), &[]).await
    }

    /// After one message and its answer.
    pub async fn chatted() -> Self {
        let world = Self::new().await;
        world.say(blog::NOTE).await;
        world
    }

    pub async fn configured(toml: &str) -> Self {
        let mut files = blog::vitepress();
        files.insert("oncepress.toml".into(), toml.into());
        Self::with(files, &[]).await
    }

    pub async fn with(files: Files, settings: &[(&str, &str)]) -> Self {
        Self::on(Backend::Sqlite, files, settings).await
    }

    pub async fn on(backend: Backend, files: Files, more_settings: &[(&str, &str)]) -> Self {
        let door = WatchedDoor::open(files.clone()).await;
        let mut settings = Settings::from_iter(door.settings());
        settings.set("BLOG_URL", "https://blog.example.com");
        for (name, value) in more_settings {
            settings.set(name, &value.replace("DOOR", &door.url));
        }
        let store: Arc<dyn Store> = match backend {
            Backend::Sqlite => memory_store(),
            Backend::DynamoDb => Arc::new(table::client(&door.url)),
        };
        let skipped = Arc::new(Mutex::new(Duration::ZERO));
        Self {
            bot: assemble(&settings, store, &skipped),
            door,
            initial: files,
            settings,
            skipped,
            read: RefCell::default(),
            running_workers: Cell::new(0),
        }
    }

    /// A new process with an empty store.
    pub fn lose_the_store(&mut self) {
        self.bot = assemble(&self.settings, memory_store(), &self.skipped);
    }

    /// A new process that remembers nothing but the store.
    pub fn restart(&mut self) {
        self.bot = assemble(&self.settings, self.bot.core.store.clone(), &self.skipped);
    }

    pub fn services(&self) -> MutexGuard<'_, Services> {
        self.door.services()
    }

    // What the owner does. Each returns the replies that are new, as `read_replies` does.

    pub async fn say(&self, text: &str) -> String {
        self.send(json!({ "text": text })).await
    }

    pub async fn send(&self, fields: Value) -> String {
        self.deliver(&self.update(fields)).await
    }

    pub async fn send_file(
        &self,
        name: &str,
        content: impl Into<Vec<u8>>,
        caption: &str,
    ) -> String {
        let mut document = self.services().telegram.upload(content);
        document["file_name"] = name.into();
        self.send(json!({ "document": document, "caption": caption }))
            .await
    }

    pub async fn reply(&self, text: &str) -> String {
        self.send(json!({ "text": text, "reply_to_message": self.last_message() }))
            .await
    }

    /// Replies with a request, which the model meets with this one change.
    pub async fn revise(&self, find: &str, replacement: &str) -> String {
        let usual = self.services().model.article.clone();
        self.model_writes(&model::change(find, replacement));
        let shown = self.reply("고쳐 줘").await;
        self.model_writes(&usual);
        shown
    }

    /// Changes the text of a message that `sent` delivered.
    pub async fn edit(&self, sent: &Value, text: &str) -> String {
        let mut edited = sent["message"].clone();
        edited["text"] = text.into();
        edited["edit_date"] = self.bot.core.clock.now().as_second().into();
        let update_id = self.update(json!({}))["update_id"].take();
        let update = json!({ "update_id": update_id, "edited_message": edited });
        self.deliver(&update).await
    }

    /// Finds a post in the list and opens it.
    pub async fn open(&self, title: &str) -> String {
        self.say(&format!("/posts {title}")).await;
        self.tap(title).await
    }

    pub async fn tap(&self, label: &str) -> String {
        self.deliver(&self.tap_update(label)).await
    }

    pub fn push(&self, path: &str, text: &str) {
        self.services().github.git.push(path, Some(text));
    }

    pub fn edit_by_hand(&self, path: &str, old: &str, new: &str) {
        let text = self.file(path);
        assert!(text.contains(old), "{path} lacks {old:?}");
        self.push(path, &text.replace(old, new));
    }

    // What Telegram and Lambda do.

    pub fn update(&self, fields: Value) -> Value {
        let date = self.bot.core.clock.now().as_second();
        self.services().telegram.message(date, fields)
    }

    pub fn tap_update(&self, label: &str) -> Value {
        let tap = self.services().telegram.tap(label);
        tap.unwrap_or_else(|| panic!("no button {label:?}; the chat ends with {:?}", self.last()))
    }

    /// Delivers until the update is accepted, and runs its worker.
    pub async fn deliver(&self, update: &Value) -> String {
        self.assert_all_read();
        if let Some(wake) = self.claim(update).await {
            self.work(wake).await;
        }
        self.read_replies()
    }

    pub async fn claim(&self, update: &Value) -> Option<Wake> {
        let update = update.to_string();
        for _ in 0..DELIVERIES {
            let webhook = self.bot.core.accept_update(&update);
            if let Some(accepted) = self.run_process("webhook", webhook).await {
                return accepted.wake;
            }
        }
        panic!("the update was never accepted");
    }

    /// Leaves the replies unread.
    pub async fn work(&self, wake: Wake) {
        self.running_workers.update(|count| count + 1);
        self.run_process("worker", self.bot.work_through(wake, None))
            .await;
        self.running_workers.update(|count| count - 1);
    }

    /// Lets time pass, and then ticks once.
    pub async fn wait(&self, time: Duration) -> String {
        self.assert_all_read();
        *self.skipped.lock().unwrap() += time;
        let due = self.bot.core.due().await.unwrap();
        for wake in self.bot.tick(due).await {
            self.work(wake).await;
        }
        self.read_replies()
    }

    // What goes wrong.

    /// Strikes the nth call, counted from now and from one, whose name starts with `call`.
    pub fn sabotage(&self, call: &str, nth: usize, fault: Fault) {
        self.services().faults.stage_nth(call, nth, fault);
    }

    /// The process dies as its commit lands, and the tick takes over.
    pub async fn crash_during(&self, step: impl Future<Output = String>) -> String {
        let before = self.commits();
        self.sabotage("github PATCH", 1, Fault::DieAfter);
        step.await;
        assert_eq!(self.commits(), before + 1, "the step did not commit");
        let shown = self.wait(MINUTE).await;
        assert_eq!(self.commits(), before + 1, "the retry committed again");
        shown
    }

    pub fn model_does(&self, script: impl FnMut(&Ask, String) -> Answer + Send + 'static) {
        self.services().model.script = Box::new(script);
    }

    pub fn model_writes(&self, article: &str) {
        self.services().model.article = article.into();
    }

    // What can be seen.

    /// The messages that were sent or edited since the last read, as they stand now. Empty if there are none.
    pub fn read_replies(&self) -> String {
        let unread = self.unread();
        self.skip_replies();
        unread.join("\n\n")
    }

    /// For replies that are beside the point of the test.
    pub fn skip_replies(&self) {
        self.read.replace(self.services().telegram.messages.clone());
    }

    pub fn last_message(&self) -> Value {
        self.services()
            .telegram
            .messages
            .last()
            .cloned()
            .unwrap_or_default()
    }

    /// The text at the end of the chat, however old, to explain a failure.
    fn last(&self) -> String {
        text_of(&self.last_message())
    }

    pub fn buttons(&self) -> Vec<String> {
        telegram::buttons(&self.last_message())
            .map(|button| button["text"].as_str().unwrap().to_owned())
            .collect()
    }

    /// Reads the whole chat, as it stands now.
    pub fn chat(&self) -> Vec<String> {
        self.skip_replies();
        self.read.borrow().iter().map(text_of).collect()
    }

    pub fn commits(&self) -> usize {
        self.services().github.git.bot_commits().len()
    }

    pub fn files(&self) -> Files {
        self.services().github.git.files()
    }

    pub fn file(&self, path: &str) -> String {
        let text = self.services().github.git.text(path);
        text.unwrap_or_else(|| {
            panic!(
                "no {path}; new files: {:?}; the chat ends with {:?}",
                self.new_files(),
                self.last()
            )
        })
    }

    pub fn new_files(&self) -> Vec<String> {
        self.files()
            .into_keys()
            .filter(|path| !self.initial.contains_key(path))
            .collect()
    }

    /// All that GitHub has ever been sent, on the branch or not.
    pub fn at_github(&self) -> String {
        let git = &self.services().github.git;
        let mut sent = String::new();
        for blob in git.blobs.values() {
            sent.push_str(&String::from_utf8_lossy(blob));
        }
        for tree in git.trees.values() {
            sent.extend(tree.keys().cloned());
        }
        for commit in git.commits.values() {
            sent.push_str(&commit.message);
        }
        sent
    }

    pub fn asked(&self, role: &str) -> Vec<Ask> {
        self.services().model.asked(role)
    }

    /// The calls to `service` since this was last asked.
    pub fn take_calls(&self, service: &str) -> Vec<String> {
        std::mem::take(&mut self.services().calls)
            .into_iter()
            .filter(|call| call.starts_with(service))
            .collect()
    }

    fn unread(&self) -> Vec<String> {
        let read = self.read.borrow();
        let mut unread = Vec::new();
        for message in &self.services().telegram.messages {
            if !read.contains(message) {
                unread.push(text_of(message));
            }
        }
        unread
    }

    fn assert_all_read(&self) {
        // A worker that is still running has not finished its reply.
        if self.running_workers.get() > 0 {
            return;
        }
        let unread = self.unread();
        assert!(unread.is_empty(), "a reply was never read: {unread:#?}");
    }

    /// `None` if a staged fault killed the process or made it fail.
    async fn run_process<T>(
        &self,
        name: &str,
        process: impl Future<Output = Result<T, Failure>>,
    ) -> Option<T> {
        let earlier_faults = self.services().faults.struck.len();
        let result = tokio::select! {
            biased;
            () = self.door.death.notified() => return None,
            result = Box::pin(process) => result,
        };
        if let Err(failure) = &result {
            let struck = self.services().faults.struck[earlier_faults..].to_vec();
            assert!(
                struck.iter().any(|call| is_call_to(failure.service, call)),
                "the {name} failed, and no staged fault explains it: {failure}"
            );
        }
        result.ok()
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.running_workers.set(0);
            self.assert_all_read();
        }
    }
}

fn is_call_to(service: Service, call: &str) -> bool {
    match service {
        Service::Store => call.starts_with("dynamodb"),
        other => call.starts_with(&other.to_string().to_lowercase()),
    }
}

fn text_of(message: &Value) -> String {
    message["text"].as_str().unwrap_or_default().to_owned()
}

pub fn memory_store() -> Arc<dyn Store> {
    Arc::new(Sqlite::open(":memory:".as_ref()).unwrap())
}

/// The bot's clock starts at noon in Seoul on 10 March 2027.
fn assemble(settings: &Settings, store: Arc<dyn Store>, skipped: &Arc<Mutex<Duration>>) -> Bot {
    let skipped = skipped.clone();
    let started = std::time::Instant::now();
    *skipped.lock().unwrap() += MINUTE;
    let noon: Timestamp = "2027-03-10T02:59:00Z".parse().unwrap();
    let clock = Clock::new(move || noon + started.elapsed() + *skipped.lock().unwrap());
    let mut core = runtime::core(settings, store).unwrap();
    core.clock = clock;
    let mut bot = runtime::bot(settings, core).unwrap();
    bot.web = Web::new(|address| address.is_loopback());
    let door = settings.get("AWS_ENDPOINT_URL").unwrap();
    bot.visitor = Arc::new(LocalVisitor(door.to_owned()));
    bot
}

#[track_caller]
pub fn assert_has(text: impl AsRef<str>, parts: &[&str]) {
    for part in parts {
        assert!(
            text.as_ref().contains(part),
            "{part:?} is not in:\n{}",
            text.as_ref()
        );
    }
}

#[track_caller]
pub fn assert_lacks(text: impl AsRef<str>, parts: &[&str]) {
    assert!(!text.as_ref().is_empty(), "an empty text lacks everything");
    for part in parts {
        assert!(
            !text.as_ref().contains(part),
            "{part:?} is in:\n{}",
            text.as_ref()
        );
    }
}
