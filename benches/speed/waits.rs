//! What the owner waits for: each command at realistic delays, on small and large blogs and posts.

use crate::deployment::{Deployment, Interface};
use crate::fakes::blog::{self, Files, PREFIXES};
use crate::fakes::model::change;
use crate::ratios;
use crate::text::{self, USUAL_TOKENS};
use serde_json::json;
use std::time::Duration;

/// The name of each column, its posts in each language, and the length of its new post.
const CASES: [(&str, usize, usize); 4] = [
    ("10 posts", 10, USUAL_TOKENS),
    ("10 posts, 4× post", 10, 4 * USUAL_TOKENS),
    ("1,500 posts", 1_500, USUAL_TOKENS),
    ("15,000 posts", 15_000, USUAL_TOKENS),
];
const WORDS_IN_A_POST: usize = 300;
const VOCABULARY: usize = 50_000;
const SYLLABLES_IN_USE: u32 = 1_200;
const RARE_WORD: &str = "greylisting";

type Rows = Vec<(&'static str, f64)>;

pub async fn run() {
    let mut columns = Vec::new();
    for (_, posts, tokens) in CASES {
        let files = lived_in(posts);
        columns.push((
            session(Interface::Lambda, files.clone(), tokens).await,
            session(Interface::Serve, files, tokens).await,
        ));
    }
    let names = CASES.map(|case| case.0).join(" | ");
    println!(
        "\n| s, Lambda / serve | {names} |\n|---|{}",
        "--:|".repeat(CASES.len())
    );
    for (row, (name, _)) in columns[0].0.iter().enumerate() {
        let mut cells = Vec::new();
        for (lambda, serve) in &columns {
            cells.push(format!("{:.1} / {:.1}", lambda[row].1, serve[row].1));
        }
        println!("| {name} | {} |", cells.join(" | "));
    }
}

/// Word frequencies fall off as in real prose, which is what decides an index's size.
fn lived_in(posts: usize) -> Files {
    let mut random = fastrand::Rng::with_seed(posts as u64);
    let mut vocabulary = Vec::new();
    for _ in 0..VOCABULARY {
        let mut word = String::new();
        for _ in 0..random.usize(2..5) {
            word.extend(char::from_u32(
                '가' as u32 + 9 * random.u32(..SYLLABLES_IN_USE),
            ));
        }
        vocabulary.push(word);
    }
    let mut files = blog::vitepress();
    for number in 0..posts {
        for prefix in PREFIXES {
            let mut body = if number == 1 {
                format!("{RARE_WORD} ")
            } else {
                String::new()
            };
            for _ in 0..WORDS_IN_A_POST {
                let rank = (VOCABULARY as f64).powf(random.f64()) as usize;
                body.push_str(&vocabulary[rank - 1]);
                body.push_str(if random.u8(..40) == 0 { ".\n\n" } else { " " });
            }
            let text = blog::post(&format!("기록 {number}호"), "2025-06-01", &body);
            files.insert(format!("{prefix}blog/log-{number}.md"), text.into());
        }
    }
    files
}

struct Session {
    bot: Deployment,
    rows: Rows,
    peak_megabytes: f64,
}

impl Session {
    /// On Lambda every command meets a new process, which is the worst case.
    fn record(&mut self, name: &'static str, took: Duration) {
        self.rows.push((name, took.as_secs_f64()));
        self.peak_megabytes = self.peak_megabytes.max(self.bot.peak_megabytes());
        self.bot.recycle();
    }

    async fn say(&mut self, name: &'static str, text: &str, expected: &str) {
        let took = self.bot.say(text, expected).await;
        self.record(name, took);
    }

    async fn tap(&mut self, name: &'static str, label: &str, expected: &str) {
        let took = self.bot.tap(label, expected).await;
        self.record(name, took);
    }

    async fn revise(&mut self, name: &'static str, find: &str, replacement: &str) {
        self.bot.door.services().model.article = change(find, replacement);
        let last = self.bot.door.services().telegram.messages.last().cloned();
        let reply = self
            .bot
            .message(json!({ "text": "고쳐 줘", "reply_to_message": last }));
        let took = self.bot.time(reply, "Nothing has changed yet").await;
        self.record(name, took);
    }
}

async fn session(interface: Interface, files: Files, tokens: usize) -> Rows {
    let bot = Deployment::start(interface, files, &[]).await;
    let article = text::article(tokens, 7) + "\n마지막 문단이다.\n";
    ratios::slow_down(&bot.door, &article);
    let mut session = Session {
        bot,
        rows: Vec::new(),
        peak_megabytes: 0.0,
    };
    session.say("/posts, first sight", "/posts", "Posts:").await;
    session
        .say(
            "/posts, a word in the text",
            &format!("/posts {RARE_WORD}"),
            "Posts: 1",
        )
        .await;
    session.tap("Opening a post", "기록 1호", "Reply to").await;
    session
        .tap("Reading one language", "📖 en", "correct the en")
        .await;
    session
        .tap("Get as .md", "Get as .md", "send the file back")
        .await;
    session.bot.say(blog::NOTE, "났나요?").await;
    // Under `serve` that returns with the answer's last edit still to come, which would pass for the next answer.
    tokio::time::sleep(Duration::from_secs(3)).await;
    let notes: String = article.chars().take(1000).collect();
    session
        .say("A message, with the model's 1.5 s", &notes, "났나요?")
        .await;
    writing_and_revising(&mut session).await;
    removing(&mut session).await;
    session.say("/translate", "/translate", "up to date").await;
    let mut slowest = Duration::ZERO;
    for (command, expected) in crate::commands::SIMPLE {
        slowest = slowest.max(session.bot.say(command, expected).await);
    }
    session.record("Slowest of the other commands", slowest);
    session.rows.push(("Peak MB", session.peak_megabytes));
    session.rows
}

async fn writing_and_revising(session: &mut Session) {
    let writer = ratios::own_time("writer", &session.bot.door.services().model.article);
    let took = session
        .bot
        .say("/draft /techpost", "This draft is private")
        .await;
    session.record(
        "/draft, beyond the writer's time",
        took.saturating_sub(Duration::from_secs_f64(writer)),
    );
    // These wait until the draft is translated, as it is while the owner reads it.
    session.bot.tap("📖 en", "correct the en").await;
    session.bot.tap("📖 ja", "correct the ja").await;
    session
        .tap("Showing a draft", "Show the draft", "This draft is private")
        .await;
    session
        .say("/schedule", "/schedule tomorrow 9am", "will be published")
        .await;
    session.tap("Publish on a draft", "Publish", "✅").await;
    session
        .revise("A one-word revision, proposed", "마지막 문단", "끝 문단")
        .await;
    session.tap("Apply", "Apply", "Revised").await;
    session
        .revise("A new slug, proposed", "slug: \"측정", "slug: \"moved")
        .await;
    session.tap("Applying it", "Apply", "Revised").await;
}

async fn removing(session: &mut Session) {
    session
        .say("/delete, a title", "/delete 인증서", "found")
        .await;
    session
        .tap("Its confirmation", "인증서", "Delete this post")
        .await;
    session.tap("Delete", "Delete", "Deleted").await;
    session.tap("Undo", "Undo", "Undone").await;
    session.bot.say("/unpublish 봄비", "found").await;
    session.bot.tap("봄비", "off the site?").await;
    session.tap("Unpublish", "Unpublish", "Unpublished").await;
    session.tap("Publish again", "Publish again", "✅").await;
}
