//! From the command to the commit with realistic delays, beside the straightforward design.

use crate::deployment::{Deployment, Interface};
use crate::fakes::door::Door;
use crate::fakes::{blog, github, model, telegram};
use crate::text::{self, USUAL_TOKENS};
use oncepress::model::estimate_tokens;
use serde_json::{Value, json};
use std::time::{Duration, Instant};

/// The writer takes 25 s for a usual post and the translator 20 s.
fn pace(role: &str) -> (Duration, Duration) {
    let (first, rest) = if role == "writer" {
        (4.0, 21.0)
    } else {
        (1.5, 18.5)
    };
    (
        Duration::from_secs_f64(first),
        Duration::from_secs_f64(rest / USUAL_TOKENS as f64),
    )
}

pub fn slow_down(door: &Door, article: &str) {
    let mut services = door.services();
    services.delays = [
        ("github", 350),
        ("telegram", 150),
        ("lambda", 25),
        ("dynamodb", 6),
    ]
    .map(|(service, ms)| (service, Duration::from_millis(ms)))
    .into();
    services.model.pace = pace;
    services.model.article = article.into();
    services.model.asked.clear();
}

pub fn own_time(role: &str, article: &str) -> f64 {
    let (first, each) = pace(role);
    (first + each * estimate_tokens(article) as u32).as_secs_f64()
}

pub async fn run() {
    let measure = async |(seed, percent): (usize, usize)| {
        let article = text::article(USUAL_TOKENS * percent / 100, seed as u64);
        let ((post, calls), (write, _), plain) = tokio::join!(
            ours(&article, false),
            ours(&article, true),
            straightforward(&article)
        );
        let writer = own_time("writer", &article);
        let translator = own_time("translator", &article);
        format!(
            "| {percent}% | {writer:.1} | {post:.1} | {:.2} | {:.2} | {calls} | {write:.1} | {:.1} |",
            post / writer,
            plain / post,
            translator / write
        )
    };
    let rows = futures::future::join_all(
        [30, 70, 100, 130, 200, 400]
            .into_iter()
            .enumerate()
            .map(measure),
    )
    .await;
    println!(
        "\n| Length | Writer s | /techpost s | × writer | × faster than plain | Translator calls | /write s | × faster than one call |"
    );
    println!("|--:|--:|--:|--:|--:|--:|--:|--:|\n{}", rows.join("\n"));
}

/// Seconds to the commit, and translator calls.
async fn ours(article: &str, is_finished_text: bool) -> (f64, usize) {
    let bot = Deployment::start(Interface::Lambda, blog::vitepress(), &[]).await;
    bot.say(blog::NOTE, "났나요?").await;
    slow_down(&bot.door, article);
    let update = if is_finished_text {
        bot.file("post.md", article, "/write")
    } else {
        bot.message(json!({ "text": "/techpost" }))
    };
    let started = Instant::now();
    bot.deliver(update).await;
    bot.door
        .until(600, |services| {
            !services.github.git.bot_commits().is_empty()
        })
        .await;
    let took = started.elapsed().as_secs_f64();
    let services = bot.door.services();
    assert_eq!(
        services.github.git.listing().len(),
        blog::vitepress().len() + 3
    );
    (took, services.model.asked("translator").len())
}

/// Write, then translate the whole text into each language at once, then read and commit. Its indexes are left out.
async fn straightforward(article: &str) -> f64 {
    let door = Door::open(blog::vitepress()).await;
    let http = reqwest::Client::new();
    slow_down(&door, article);
    let call = async |method, route: &str, token: &str, body: Value| {
        let request = http
            .request(method, format!("{}{route}", door.url))
            .bearer_auth(token)
            .json(&body);
        request
            .send()
            .await
            .unwrap()
            .error_for_status()
            .unwrap()
            .text()
            .await
            .unwrap()
    };
    let status = async |text| {
        call(
            http::Method::POST,
            &format!("/bot{}/sendMessage", telegram::TOKEN),
            "",
            json!({ "chat_id": 1, "text": text }),
        )
        .await
    };
    let ask = async |role| {
        let request =
            json!({ "model": role, "messages": [{ "content": "" }, { "content": article }] });
        call(
            http::Method::POST,
            "/model/v1/chat/completions",
            model::KEY,
            request,
        )
        .await
    };
    let github = async |method, route: &str, body| {
        serde_json::from_str::<Value>(
            &call(
                method,
                &format!("/repos/owner/blog{route}"),
                github::TOKEN,
                body,
            )
            .await,
        )
        .unwrap()
    };
    let started = Instant::now();
    status("1/3").await;
    ask("writer").await;
    status("2/3").await;
    tokio::join!(ask("translator"), ask("translator"));
    status("3/3").await;
    let head =
        github(http::Method::POST, "/graphql", json!({ "query": "" })).await["data"]["repository"]
            ["branch"]["target"]
            .take();
    let entries = blog::PREFIXES
        .map(|prefix| json!({ "path": format!("{prefix}tech/new.md"), "content": article }));
    let tree = github(
        http::Method::POST,
        "/git/trees",
        json!({ "base_tree": head["tree"]["oid"], "tree": entries }),
    )
    .await;
    let commit = github(
        http::Method::POST,
        "/git/commits",
        json!({ "tree": tree["sha"], "parents": [head["oid"]], "message": "Publish" }),
    )
    .await;
    github(
        http::Method::PATCH,
        "/git/refs/heads/main",
        json!({ "sha": commit["sha"], "force": false }),
    )
    .await;
    started.elapsed().as_secs_f64()
}
