//! What an earlier release stored and sent must keep working. A sample is never edited: a new format adds another.

use crate::fakes::blog;
use crate::fakes::blog::TITLE;
use crate::fakes::model::translate;
use crate::world::{Backend, DAY, MINUTE, World, assert_has, assert_lacks};
use jiff::Timestamp;
use oncepress::store::{Key, Record};
use serde::Deserialize;
use serde_json::{Value, json};

type Row = (String, String, Option<Timestamp>, String);

/// A line of a sample: something in the store, in the blog or in the chat.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Line {
    Record(Row),
    File(String, String),
    Message(Value),
}

const FORMAT_1_CHAT: &str = include_str!("formats/1-chat.jsonl");

async fn store(world: &World, (partition, sort, due, body): Row) {
    let record = Record {
        key: Key::new(partition, sort),
        revision: "1".into(),
        body,
        due,
        expires: None,
    };
    world.bot.core.store.insert(record).await.unwrap();
}

/// Of the sample's messages, the chat has only those that hold `shown`.
async fn upgraded_from(sample: &str, shown: &str) -> World {
    upgraded_on(Backend::Sqlite, sample, shown).await
}

async fn upgraded_on(backend: Backend, sample: &str, shown: &str) -> World {
    let world = World::on(backend, blog::vitepress(), &[]).await;
    world.wait(MINUTE).await;
    world.services().telegram.last_id = 900;
    for line in sample.lines() {
        match serde_json::from_str(line).unwrap() {
            Line::Record(row) => store(&world, row).await,
            Line::File(path, text) => world.push(&path, &text),
            Line::Message(message) if message["text"].as_str().unwrap().contains(shown) => {
                world.services().telegram.messages.push(message);
            }
            Line::Message(_) => {}
        }
    }
    // The owner read these before the upgrade.
    world.skip_replies();
    world
}

#[tokio::test]
async fn a_store_in_format_1_opens_whole_on_either_backend() {
    open_format_1(Backend::Sqlite).await;
    open_format_1(Backend::DynamoDb).await;
}

async fn open_format_1(backend: Backend) {
    let world = World::on(backend, blog::vitepress(), &[]).await;
    world.services().telegram.last_id = 900;
    for line in include_str!("formats/1-store.jsonl").lines() {
        store(&world, serde_json::from_str(line).unwrap()).await;
    }
    assert_has(world.say("/drafts").await, &["Drafts: 2"]);
    assert_has(world.say("/usage").await, &["writer: calls 2"]);

    assert_has(
        world.say("/jobs").await,
        &[
            "/write: failed",
            "scheduled post: waiting",
            "message: queued",
            "unknown",
        ],
    );

    world.tap("Retry").await;
    assert_has(world.say("/mask").await, &["비밀"]);
    world.wait(DAY).await;
    assert_has(
        world.asked("chat")[0].body.to_string(),
        &["열린 이야기", "아직 답하지 않은 말"],
    );
    assert_has(
        world.chat().join("\n"),
        &["✅ 손으로 쓴 글", &format!("✅ {TITLE}")],
    );
    assert_eq!(world.commits(), 2);
    assert!(world.asked("writer").is_empty());
}

#[tokio::test]
async fn a_draft_in_format_1_is_published_once_by_its_button_or_by_post() {
    let world = upgraded_from(FORMAT_1_CHAT, "기다리는 초안").await;
    assert_has(world.tap("Publish").await, &["✅ 기다리는 초안"]);
    world.say("/post").await;
    assert_eq!(world.commits(), 1);

    let world = upgraded_from(FORMAT_1_CHAT, "기다리는 초안").await;
    assert_has(world.say("/post").await, &["✅ 기다리는 초안"]);
    world.tap("Publish").await;
    assert_eq!(world.commits(), 1);
    assert!(world.asked("writer").is_empty());
}

#[tokio::test]
async fn buttons_from_format_1_work_on_dynamodb_too() {
    for (shown, button, expected) in [
        ("기다리는 초안", "Publish", "✅"),
        ("✅ 올린 글", "Delete", "Deleted"),
    ] {
        let world = upgraded_on(Backend::DynamoDb, FORMAT_1_CHAT, shown).await;
        assert_has(world.tap(button).await, &[expected]);
        assert_eq!(world.commits(), 1);
    }
}

#[tokio::test]
async fn a_hold_in_format_1_lets_through_only_what_it_showed() {
    let world = upgraded_from(FORMAT_1_CHAT, "kim@").await;
    assert_has(world.tap("as it is").await, &["✅ 주소가 든 글"]);

    let world = upgraded_from(FORMAT_1_CHAT, "lee@").await;
    assert_has(world.tap("as it is").await, &["🔒", "a password"]);
    assert_has(world.tap("Mask").await, &["✅ 비번이 든 글"]);
    assert_lacks(world.at_github(), &["Haneul", "lee@"]);
}

#[tokio::test]
async fn a_revision_in_format_1_shows_every_file_before_it_is_applied() {
    let world = upgraded_from(FORMAT_1_CHAT, "Changes to").await;
    assert_has(
        world.tap("Apply").await,
        &["en/blog/올린-글.md", "ja/blog/올린-글.md"],
    );
    assert_eq!(world.commits(), 0);
    world.tap("Apply").await;
    assert_has(
        world.file("en/blog/올린-글.md"),
        &[&translate("서른 번", "en")],
    );
}

#[tokio::test]
async fn a_post_from_format_1_keeps_its_buttons_and_its_stamps() {
    let world = upgraded_from(FORMAT_1_CHAT, "✅ 올린 글").await;
    world.edit_by_hand("blog/올린-글.md", "첫 문단", "고친 문단");
    world.say("/translate").await;
    world.tap("Translate").await;
    assert_has(
        world.file("ja/blog/올린-글.md"),
        &[&translate("고친 문단", "ja")],
    );

    assert_has(world.tap("Delete").await, &["Deleted"]);
    assert!(!world.files().keys().any(|path| path.contains("올린-글")));
}

#[tokio::test]
async fn a_store_and_chat_in_format_2_open_whole() {
    let sample = include_str!("formats/2-chat.jsonl");
    let world = upgraded_from(sample, "").await;
    assert_has(world.say("/drafts").await, &["Drafts: 3"]);
    assert_has(world.say("/mask").await, &["한빛몰 → A사"]);
    assert_has(world.tap("Bring").await, &["brought back: 1"]);
    assert_has(world.tap("Apply").await, &["Revised"]);
    assert_has(world.tap("Mask").await, &["✅ A사의 장애"]);
    assert_has(world.wait(DAY).await, &["✅ 기다리는 초안"]);
    assert_eq!(world.commits(), 3);
    assert_has(world.say("/translate").await, &["up to date"]);
}

#[tokio::test]
async fn a_watched_post_a_reminder_and_a_supergroup_in_format_2_go_on() {
    for backend in [Backend::Sqlite, Backend::DynamoDb] {
        let world = upgraded_on(backend, include_str!("formats/2-watch.jsonl"), "").await;
        world.services().host.follows_the_branch = true;
        assert_has(world.wait(MINUTE * 5).await, &["is live"]);

        world.services().github.token_expiry = Some("2027-03-30 03:00:00 UTC");
        assert_has(world.wait(DAY * 14).await, &["expires on 2027-03-30"]);

        world
            .send(json!({ "text": "/drafts", "chat": { "id": -1005 } }))
            .await;
        assert_has(world.buttons().join("|"), &["모임의 초안"]);
    }
}
