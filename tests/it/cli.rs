//! The real `oncepress` binary.

use crate::fakes::blog::{self, NOTE};
use crate::fakes::door::{Door, Fault};
use crate::fakes::{github, model, telegram};
use crate::watch::{WatchedDoor, assert_no_panic_in};
use crate::world::{assert_has, assert_lacks};
use serde_json::{Value, json};
use std::path::Path;
use std::process::Stdio;
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, Command};

pub struct Shell {
    folder: tempfile::TempDir,
    environment: Vec<(String, String)>,
    /// Of every process that `serve` started.
    log: tempfile::NamedTempFile,
}

impl Drop for Shell {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_no_panic_in(&std::fs::read_to_string(self.log.path()).unwrap());
        }
    }
}

impl Shell {
    pub fn new(environment: Vec<(String, String)>) -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
            environment,
            log: tempfile::NamedTempFile::new().unwrap(),
        }
    }

    fn with(mut self, name: &str, value: &str) -> Self {
        self.environment.push((name.into(), value.into()));
        self
    }

    fn path(&self) -> &Path {
        self.folder.path()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_oncepress"));
        command
            .args(arguments.split(' '))
            .current_dir(self.path())
            .env_clear()
            .env("PATH", std::env::var("PATH").unwrap());
        command
            .envs(self.environment.clone())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true);
        command
    }

    fn serve(&self) -> Child {
        let log = self.log.as_file().try_clone().unwrap();
        self.command("serve").stderr(log).spawn().unwrap()
    }

    /// The exit status, and everything that was printed.
    pub async fn run(&self, arguments: &str, input: &str) -> (i32, String) {
        let mut child = self.command(arguments).spawn().unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_bytes())
            .await
            .ok();
        let output = child.wait_with_output().await.unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_no_panic_in(&printed);
        (output.status.code().unwrap(), printed)
    }

    fn git(&self, arguments: &str) -> String {
        let output = std::process::Command::new("git")
            .args(arguments.split(' '))
            .current_dir(self.path().join("demo/blog"))
            .output()
            .unwrap();
        String::from_utf8(output.stdout).unwrap()
    }
}

fn send(door: &Door, text: &str) {
    let telegram = &mut door.services().telegram;
    let update = telegram.message(jiff::Timestamp::now().as_second(), json!({ "text": text }));
    telegram.pending.push(update);
}

#[tokio::test]
async fn try_makes_a_first_commit_with_no_account_and_remembers_between_runs() {
    let shell = Shell::new(Vec::new());
    shell
        .run("try", "Fixed the deploy.\\\nIt was a stale lock.\n")
        .await;
    let (status, printed) = shell.run("try", "/post My first post\n").await;

    assert_eq!(status, 0);
    assert_has(
        printed,
        &[
            "✅ My first post",
            "Translations are owed: ko, ja",
            "MODEL_API_KEY",
            "[2] 🗑 Delete",
        ],
    );
    assert_has(
        shell.git("show HEAD"),
        &[
            "Publish: My first post",
            "+Fixed the deploy.\n+It was a stale lock.",
            "+| [My first post](./my-first-post.md) |",
        ],
    );
    assert_eq!(shell.git("status --porcelain"), "");

    shell.run("try", "/delete\n1\n1\n").await;
    assert_eq!(shell.git("diff HEAD~2"), "");
}

#[tokio::test]
async fn try_works_on_a_copy_of_a_clone_in_the_systems_language() {
    let shell = Shell::new(Vec::new()).with("LANG", "ko_KR.UTF-8");
    assert_has(shell.run("try", "").await.1, &["예제 블로그"]);
    let before = shell.git("rev-parse HEAD");

    let (status, printed) = shell.run("try demo/blog", "메모다.\n/post 첫 글\n").await;
    assert_eq!(status, 0);
    assert_has(
        printed,
        &["사본", "✅ 첫 글", "ko: http://localhost:5173/blog/첫-글"],
    );
    assert_eq!(shell.git("rev-parse HEAD"), before);
    assert_eq!(shell.git("status --porcelain --ignored"), "");
}

#[tokio::test]
async fn a_key_in_an_extra_header_is_one_of_the_bots_secrets() {
    let shell =
        Shell::new(Vec::new()).with("MODEL_EXTRA_HEADERS", r#"{"x-api-key":"quietwordsabc"}"#);
    let (_, printed) = shell
        .run("try", "I set quietwordsabc there.\n/post First\n")
        .await;
    assert_lacks(printed, &["✅", "quietwordsabc"]);
}

#[tokio::test]
async fn try_on_a_clone_announces_no_page_that_is_not_served() {
    let shell = Shell::new(Vec::new()).with("BLOG_URL", "http://127.0.0.1:9");
    shell.run("try", "").await;
    std::fs::write(
        shell.path().join("demo/blog/oncepress.toml"),
        "channel = '@news'",
    )
    .unwrap();
    shell.git("add oncepress.toml");
    shell.git("-c user.name=Owner -c user.email=owner@example.com commit -m Announce");

    let (_, printed) = shell.run("try", "A note.\n/post First\n").await;
    assert_eq!(printed.matches("/blog/first").count(), 1, "{printed}");
}

#[tokio::test]
async fn try_leaves_a_clone_alone_that_only_happens_to_be_called_blog() {
    let shell = Shell::new(Vec::new());
    shell.run("try", "").await;
    std::fs::remove_file(shell.path().join("demo/oncepress.sqlite")).unwrap();
    let before = shell.git("rev-parse HEAD");

    let (_, printed) = shell.run("try demo", "A note.\n/post First\n").await;
    assert_has(printed, &["✅ First"]);
    assert_eq!(shell.git("rev-parse HEAD"), before);
}

#[tokio::test]
async fn try_with_a_model_writes_and_translates() {
    let door = WatchedDoor::open(Default::default()).await;
    let shell = Shell::new(door.settings());
    shell.run("try", &format!("{NOTE}\n/techpost\n6\n")).await;

    assert_has(
        shell.git("show --stat --format=%s HEAD~1"),
        &["Publish: 가끔 멈추는 배포", "6 files changed"],
    );
    assert_eq!(shell.git("diff HEAD~2"), "");
}

#[tokio::test]
async fn a_local_clone_keeps_its_uncommitted_edits() {
    let shell = Shell::new(Vec::new()).with("BLOG_LANGUAGES", "ko,en,ja");
    shell.run("try", "").await;
    let (home, index) = (
        shell.path().join("demo/blog/index.md"),
        shell.path().join("demo/blog/en/blog/index.md"),
    );
    for file in [&home, &index] {
        std::fs::write(file, "mine").unwrap();
    }
    shell.git("add index.md");

    assert_has(
        shell
            .run("try", "/write # A post\\\n\\\nSome text.\n")
            .await
            .1,
        &["uncommitted edits"],
    );
    assert_eq!(std::fs::read_to_string(&index).unwrap(), "mine");
    shell.git("checkout en/blog/index.md");
    assert_has(shell.run("try", "/jobs\n1\n").await.1, &["✅ A post"]);
    assert_eq!(shell.git("status --porcelain"), "M  index.md\n");
}

#[tokio::test]
async fn several_serves_on_one_file_publish_once() {
    let door = WatchedDoor::open(blog::vitepress()).await;
    let shell = Shell::new(door.settings());
    for text in [NOTE, "/post"] {
        send(&door, text);
    }
    // Every process is given every update, as if none had been confirmed.
    door.services().telegram.repeats_updates = true;
    let _processes = [(); 3].map(|()| shell.serve());
    door.until(60, |services| services.telegram.tap("Delete").is_some())
        .await;

    let jobs: Value = serde_json::from_str(&shell.run("jobs --json", "").await.1).unwrap();
    assert_eq!(
        jobs.as_array()
            .unwrap()
            .iter()
            .filter(|job| job["label"] == "/post")
            .count(),
        1
    );
    let services = door.services();
    assert_eq!(
        (
            services.github.git.bot_commits().len(),
            services.model.asked("writer").len(),
            services.model.asked("chat").len()
        ),
        (1, 1, 1)
    );
}

#[tokio::test]
async fn serve_finishes_after_kill_9_without_a_second_commit() {
    let door = WatchedDoor::open(blog::vitepress()).await;
    let shell = Shell::new(door.settings()).with("LEASE_SECONDS", "2");
    door.services()
        .faults
        .stage(|call, _| call.contains("PATCH").then_some(Fault::DieAfter));
    for text in [NOTE, "/post"] {
        send(&door, text);
    }
    let mut first = shell.serve();
    door.until(60, |services| !services.github.git.bot_commits().is_empty())
        .await;
    first.kill().await.unwrap();
    assert_has(shell.run("jobs", "").await.1, &["/post      running"]);

    let _second = shell.serve();
    door.until(60, |services| services.telegram.tap("Delete").is_some())
        .await;
    assert_eq!(door.services().github.git.bot_commits().len(), 1);
}

#[tokio::test]
async fn jobs_retries_a_failed_job_for_the_running_bot() {
    let door = WatchedDoor::open(blog::vitepress()).await;
    let shell = Shell::new(door.settings()).with("LEASE_SECONDS", "2");
    door.services().github.is_protected = true;
    send(&door, "/write # 글\n\n본문이다.");
    let _serving = shell.serve();
    door.until(60, |services| services.telegram.tap("Retry").is_some())
        .await;
    door.services().github.is_protected = false;

    assert_eq!(shell.run("jobs retry 7", "").await.0, 1);
    assert_eq!(shell.run("jobs retry 0000001001", "").await.0, 0);
    door.until(60, |services| services.telegram.tap("Delete").is_some())
        .await;
}

#[tokio::test]
async fn a_missing_or_malformed_setting_is_named_with_how_to_get_it() {
    let (status, printed) = Shell::new(Vec::new()).run("serve", "").await;
    assert_eq!(status, 2);
    assert_has(printed, &["TELEGRAM_BOT_TOKEN is not set", "@BotFather"]);

    let door = WatchedDoor::open(Default::default()).await;
    for (name, value) in [
        ("TELEGRAM_OWNER_IDS", "@me"),
        ("BLOG_REPO", "blog"),
        ("BLOG_LANGUAGES", "korean"),
        ("GITHUB_TOKEN", "two words"),
    ] {
        let (_, printed) = Shell::new(door.settings())
            .with(name, value)
            .run("serve", "")
            .await;
        assert_has(&printed, &[&format!("{name} is not valid")]);
        assert_lacks(&printed, &["two words"]);
    }
}

#[tokio::test]
async fn webhook_set_registers_a_derived_secret_and_the_menu_and_stops_serve() {
    let door =
        WatchedDoor::open([("oncepress.toml".into(), "[sections.travel]".into())].into()).await;
    let shell = Shell::new(door.settings());
    assert_eq!(
        shell
            .run("webhook set https://bot.example.com/", "")
            .await
            .0,
        0
    );

    let (webhook, menus) = {
        let telegram = &door.services().telegram;
        (telegram.webhook.clone(), telegram.menus.clone())
    };
    assert_eq!(webhook["secret_token"].as_str().unwrap().len(), 64);
    assert_eq!(
        webhook["allowed_updates"],
        json!(["message", "edited_message", "callback_query"])
    );
    assert_eq!(
        menus["ko"][0],
        json!({ "command": "post", "description": "대화를 글로 발행 (제목 지정 가능)" })
    );
    assert_eq!(menus["ko"][2]["command"], "travel");
    assert_has(
        shell.run("serve", "").await.1,
        &["oncepress webhook delete"],
    );
}

#[tokio::test]
async fn init_checks_each_answer_and_writes_private_ignored_files_that_doctor_accepts() {
    let door = WatchedDoor::open(blog::vitepress()).await;
    let shell = Shell::new(Vec::new())
        .with("TELEGRAM_API_URL", &door.url)
        .with("GITHUB_API_URL", &door.url);
    send(&door, "hello");
    let model_url = format!("{}/model/v1", door.url);
    let answers = [
        "1:wrong",
        telegram::TOKEN,
        "",
        "",
        "Mars",
        "Asia/Seoul",
        "",
        "owner/blog",
        "wrong",
        "owner/blog",
        github::TOKEN,
        &model_url,
        "writer",
        model::KEY,
    ];
    let (status, printed) = shell.run("init", &(answers.join("\n") + "\n")).await;

    assert_eq!(status, 0, "{printed}");
    assert_has(
        printed,
        &[
            "Telegram refused the token",
            "whose id is 77",
            "IANA",
            "GitHub refused the token",
            "VitePress with 3 posts",
        ],
    );
    let read = |name| std::fs::read_to_string(shell.path().join(name)).unwrap();
    assert_has(read("samconfig.toml"), &["TelegramOwnerIds=\"77\""]);
    assert_has(read(".gitignore"), &[".env\n", "samconfig.toml\n"]);
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&shell.path().join(".env").metadata().unwrap())
            & 0o777,
        0o600
    );
    assert_eq!(shell.run("doctor", "").await.0, 0);
}

#[tokio::test]
async fn doctor_gives_the_cure_for_each_failure() {
    let door = WatchedDoor::open(blog::files([("README.md", "")])).await;
    door.services().github.is_protected = true;
    let (status, printed) = Shell::new(door.settings())
        .with("MODEL_API_KEY", "a-wrong-model-key")
        .run("doctor --json", "")
        .await;

    let checks: Vec<Value> = serde_json::from_str(printed.split("error:").next().unwrap()).unwrap();
    let said = |name| {
        checks
            .iter()
            .find(|check| check["name"] == name)
            .map(|check| format!("{} {}", check["verdict"], check["detail"]))
            .unwrap()
    };
    assert_has(said("branch rules"), &["warn", "bypass"]);
    assert_has(said("layout"), &["fail", "oncepress.toml"]);
    assert_has(said("translator"), &["fail", "MODEL_API_KEY"]);
    assert_eq!(status, 1);
}
