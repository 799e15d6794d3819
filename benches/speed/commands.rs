//! The bot's own time for each command: every stand-in answers at once.

use crate::deployment::{Deployment, Interface};
use crate::fakes::blog;
use crate::text::{self, USUAL_TOKENS};
use serde_json::json;
use std::time::{Duration, Instant};

const INTERFACES: [Interface; 2] = [Interface::Lambda, Interface::Serve];
const THREE: &str = "ko,en,ja";
const TEN: &str = "ko,en,ja,fr,de,es,pt,it,nl,vi";
const SHORT: usize = 60;
const CHATS: i64 = 50;
/// Those that read nothing but the store or the head, each with a word of its answer.
pub const SIMPLE: [(&str, &str); 10] = [
    ("/help", "/usage"),
    ("/jobs", "Nothing is under way"),
    ("/usage", "Today"),
    ("/drafts", "no draft"),
    ("/mask 비밀", "비밀"),
    ("/unmask 비밀", "No private"),
    ("/notes", "collect"),
    ("/new", "begun"),
    ("/feeds", "No feeds"),
    ("/cancel", "Nothing is waiting"),
];

pub async fn run() {
    let cases = [
        ("Short note", SHORT, THREE, 10),
        ("10× post", USUAL_TOKENS * 10, THREE, 10),
        ("10× post, 10 languages", USUAL_TOKENS * 10, TEN, 10),
        ("1,500 posts", SHORT, THREE, 1_500),
        ("15,000 posts", SHORT, THREE, 15_000),
    ];
    let mut columns = Vec::new();
    for (_, tokens, languages, posts) in cases {
        columns.push((
            session(Interface::Lambda, tokens, languages, posts).await,
            session(Interface::Serve, tokens, languages, posts).await,
        ));
    }
    println!(
        "\n| ms, Lambda / serve | {} |\n|---|{}",
        cases.map(|case| case.0).join(" | "),
        "--:|".repeat(cases.len())
    );
    for (row, (name, _)) in columns[0].0.iter().enumerate() {
        let cells: Vec<_> = columns
            .iter()
            .map(|(lambda, serve)| format!("{:.0} / {:.0}", lambda[row].1, serve[row].1))
            .collect();
        println!("| {name} | {} |", cells.join(" | "));
    }
}

async fn session(
    interface: Interface,
    tokens: usize,
    languages: &str,
    posts: usize,
) -> Vec<(&'static str, f64)> {
    let bot = Deployment::start(
        interface,
        blog::with_posts(posts),
        &[("BLOG_LANGUAGES", languages)],
    )
    .await;
    let writes = |article: String| bot.door.services().model.article = article;
    let github_calls = || {
        std::mem::take(&mut bot.door.services().calls)
            .iter()
            .filter(|call| call.starts_with("github"))
            .count() as f64
    };
    let mut rows = Vec::new();
    let mut counts = Vec::new();
    let mut row = |name, took: Duration| rows.push((name, took.as_secs_f64() * 1000.0));

    row("A message", bot.say(blog::NOTE, "났나요?").await);
    writes(text::article(tokens, 1));
    row("/techpost", bot.say("/techpost", "✅").await);
    github_calls();
    row("/posts, first sight", bot.say("/posts", "Posts:").await);
    counts.push(("GitHub calls: first sight", github_calls()));
    row(
        "/delete, a search",
        bot.say("/delete 인증서", "found").await,
    );
    counts.push(("GitHub calls: search", github_calls()));
    row(
        "Its confirmation",
        bot.tap("인증서", "Delete this post").await,
    );
    row("Delete", bot.tap("Delete", "Deleted").await);
    counts.push(("GitHub calls: delete", github_calls()));
    row("Undo", bot.tap("Undo", "Undone").await);
    row(
        "/write",
        bot.time(
            bot.file("post.md", text::article(tokens, 2), "/write"),
            "✅",
        )
        .await,
    );
    writes(text::article(tokens, 2) + "\n덧붙인 문단이다.\n");
    let result = bot.door.services().telegram.messages.last().cloned();
    row(
        "A revision's preview",
        bot.time(
            bot.message(json!({ "text": "덧붙여 줘", "reply_to_message": result })),
            "Nothing has changed yet",
        )
        .await,
    );
    row("Apply", bot.tap("Apply", "Revised").await);
    bot.say("/unpublish 봄비", "found").await;
    bot.tap("봄비", "off the site?").await;
    row("Unpublish", bot.tap("Unpublish", "Unpublished").await);
    row("Publish again", bot.tap("Publish again", "✅").await);
    bot.say(blog::NOTE, "났나요?").await;
    writes(text::article(tokens, 3));
    row("/draft", bot.say("/draft", "This draft is private").await);
    row(
        "/schedule",
        bot.say("/schedule in 2h", "will be published").await,
    );
    row("Publish a draft", bot.tap("Publish", "✅").await);
    bot.door
        .services()
        .github
        .git
        .push("ja/blog/log-1.md", None);
    row("/translate", bot.say("/translate", "missing").await);
    row("Translate", bot.tap("Translate", "Pages translated").await);
    let mut slowest = Duration::ZERO;
    for (command, expected) in SIMPLE {
        slowest = slowest.max(bot.say(command, expected).await);
    }
    row("Slowest of the other commands", slowest);
    rows.into_iter()
        .chain(counts)
        .chain([("Peak MB", bot.peak_megabytes())])
        .collect()
}

pub async fn under_load() {
    println!(
        "\n| Load | {CHATS} chats answered, s | {CHATS} posts on one branch, s | Ten 12 MP photos: /post s | Peak MB |\n|---|--:|--:|--:|--:|"
    );
    for interface in INTERFACES {
        let bot = Deployment::start(interface, blog::vitepress(), &[]).await;
        let answered = all_chats(&bot, blog::NOTE, "났나요?").await;
        let posted = all_chats(&bot, "/post", "✅").await;
        assert_eq!(
            bot.door.services().github.git.bot_commits().len(),
            CHATS as usize
        );
        drop(bot);
        let (photos, memory) = ten_photos(interface).await;
        println!("| {interface:?} | {answered:.1} | {posted:.1} | {photos:.1} | {memory:.0} |");
    }
}

async fn all_chats(bot: &Deployment, text: &str, expected: &str) -> f64 {
    let started = Instant::now();
    futures::future::join_all(
        (1..=CHATS)
            .map(|chat| bot.deliver(bot.message(json!({ "text": text, "chat": { "id": -chat } })))),
    )
    .await;
    let shown = || {
        bot.door
            .services()
            .telegram
            .messages
            .iter()
            .filter(|message| message["text"].as_str().unwrap().contains(expected))
            .count()
    };
    while shown() < CHATS as usize {
        assert!(
            started.elapsed().as_secs() < 600,
            "only {} chats were served",
            shown()
        );
        tokio::time::sleep(Duration::from_millis(100)).await;
        bot.tick().await;
    }
    started.elapsed().as_secs_f64()
}

async fn ten_photos(interface: Interface) -> (f64, f64) {
    let bot = Deployment::start(interface, blog::vitepress(), &[]).await;
    bot.say("/notes", "collect").await;
    for number in 0..10 {
        let picture = image::RgbImage::from_fn(4032, 3024, |x, y| {
            image::Rgb([
                (x / 16 + number) as u8,
                (y / 12) as u8,
                fastrand::u8(100..140),
            ])
        });
        let mut file = Vec::new();
        picture
            .write_with_encoder(image::codecs::jpeg::JpegEncoder::new_with_quality(
                &mut file, 90,
            ))
            .unwrap();
        bot.time(bot.file("photo.jpg", file, ""), "Noted").await;
    }
    (
        bot.say("/post", "✅").await.as_secs_f64(),
        bot.peak_megabytes(),
    )
}
