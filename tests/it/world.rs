//! The real bot and its real clients, in this process, against the stand-ins. Its verbs are what an owner does.

use crate::fakes::blog::{self, Files};
use crate::fakes::door::{Door, Fault, Services};
use crate::fakes::model::{Answer, Ask};
use crate::fakes::{model, table, telegram};
use jiff::Timestamp;
use oncepress::bot::{Bot, Core, Wake};
use oncepress::clock::Clock;
use oncepress::runtime::{self, settings::Settings};
use oncepress::store::{Sqlite, Store};
use oncepress::web::Web;
use serde_json::{Value, json};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

pub const MINUTE: Duration = Duration::from_secs(60);
pub const DAY: Duration = Duration::from_secs(24 * 3600);

pub struct World {
    pub door: Arc<Door>,
    pub bot: Bot,
    pub initial: Files,
    settings: Settings,
    skipped: Arc<Mutex<Duration>>,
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
        Self::with(
            blog::vitepress()
                .into_iter()
                .chain([("oncepress.toml".into(), toml.into())])
                .collect(),
            &[],
        )
        .await
    }

    pub async fn with(files: Files, settings: &[(&str, &str)]) -> Self {
        Self::on(Backend::Sqlite, files, settings).await
    }

    pub async fn on(backend: Backend, files: Files, more_settings: &[(&str, &str)]) -> Self {
        let door = Door::open(files.clone()).await;
        let mut settings = Settings::from_iter(door.settings());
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

    // What the owner does. Each returns the text that the bot showed last.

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
        let usual = std::mem::replace(
            &mut self.services().model.article,
            model::change(find, replacement),
        );
        let shown = self.reply("고쳐 줘").await;
        self.model_writes(&usual);
        shown
    }

    /// Changes the text of a message that `sent` delivered.
    pub async fn edit(&self, sent: &Value, text: &str) -> String {
        let mut edited = sent["message"].clone();
        edited["text"] = text.into();
        edited["edit_date"] = self.bot.core.clock.now().as_second().into();
        self.deliver(
            &json!({ "update_id": self.update(json!({}))["update_id"], "edited_message": edited }),
        )
        .await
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
        if let Some(wake) = self.claim(update).await {
            self.work(wake).await;
        }
        self.last()
    }

    pub async fn claim(&self, update: &Value) -> Option<Wake> {
        for _ in 0..5 {
            if let Some(Ok(accepted)) = self
                .mortal(self.bot.core.accept_update(&update.to_string()))
                .await
            {
                return accepted.wake;
            }
        }
        panic!("the update was never accepted");
    }

    pub async fn work(&self, wake: Wake) {
        self.mortal(self.bot.work_through(wake, None)).await;
    }

    /// Lets time pass, and then ticks once.
    pub async fn wait(&self, time: Duration) -> String {
        *self.skipped.lock().unwrap() += time;
        for wake in self.bot.tick(self.bot.core.due().await.unwrap()).await {
            self.work(wake).await;
        }
        self.last()
    }

    // What goes wrong.

    /// Strikes the nth call, counted from now and from one, whose name starts with `call`.
    pub fn sabotage(&self, call: &str, nth: usize, fault: Fault) {
        let (call, mut seen) = (call.to_owned(), 0);
        self.services().saboteur = Some(Box::new(move |name, _| {
            seen += usize::from(name.starts_with(&call));
            (name.starts_with(&call) && seen == nth).then_some(fault)
        }));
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

    pub fn last_message(&self) -> Value {
        self.services()
            .telegram
            .messages
            .last()
            .cloned()
            .unwrap_or_default()
    }

    pub fn last(&self) -> String {
        self.last_message()["text"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    }

    pub fn buttons(&self) -> Vec<String> {
        telegram::buttons(&self.last_message())
            .map(|button| button["text"].as_str().unwrap().to_owned())
            .collect()
    }

    /// The messages as they stand now.
    pub fn chat(&self) -> Vec<String> {
        self.services()
            .telegram
            .messages
            .iter()
            .map(|message| message["text"].as_str().unwrap().to_owned())
            .collect()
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
        let blobs = git
            .blobs
            .values()
            .map(|blob| String::from_utf8_lossy(blob).into_owned());
        let paths = git.trees.values().flat_map(|tree| tree.keys().cloned());
        blobs
            .chain(paths)
            .chain(git.commits.values().map(|commit| commit.message.clone()))
            .collect()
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

    /// `None` if the process was killed.
    async fn mortal<T>(&self, process: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            () = self.door.death.notified() => None,
            done = Box::pin(process) => Some(done),
        }
    }
}

pub fn memory_store() -> Arc<dyn Store> {
    Arc::new(Sqlite::open(":memory:".as_ref()).unwrap())
}

/// The bot's clock starts at noon in Seoul on 10 March 2027.
fn assemble(settings: &Settings, store: Arc<dyn Store>, skipped: &Arc<Mutex<Duration>>) -> Bot {
    let (skipped, started) = (skipped.clone(), std::time::Instant::now());
    *skipped.lock().unwrap() += MINUTE;
    let noon: Timestamp = "2027-03-10T02:59:00Z".parse().unwrap();
    let clock = Clock::new(move || noon + started.elapsed() + *skipped.lock().unwrap());
    let bot = runtime::bot(
        settings,
        Core {
            clock,
            ..runtime::core(settings, store).unwrap()
        },
    )
    .unwrap();
    Bot {
        web: Web::new(|address| address.is_loopback()),
        ..bot
    }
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
    for part in parts {
        assert!(
            !text.as_ref().contains(part),
            "{part:?} is in:\n{}",
            text.as_ref()
        );
    }
}
