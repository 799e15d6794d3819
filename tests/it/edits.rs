//! Edited messages.

use crate::world::{World, assert_has, assert_lacks};
use serde_json::{Value, json};

const TEA: &str = "/write # 차\n\n녹차는 식힌 물에 우른다.\n\n홍차는 끓는 물이다.";

async fn sent(world: &World, text: &str) -> Value {
    let update = world.update(json!({ "text": text }));
    world.deliver(&update).await;
    update
}

#[tokio::test]
async fn an_edit_corrects_the_conversation_and_runs_nothing() {
    let world = World::new().await;
    let (note, taken_down, command) = (
        sent(&world, "화요일이었다").await,
        sent(&world, "/notes 비가 왔다").await,
        sent(&world, "/help").await,
    );
    world.edit(&note, "수요일이었다").await;
    world.edit(&taken_down, "/notes 눈이 왔다").await;
    assert_has(world.edit(&command, "/post").await, &["has no effect"]);
    assert_eq!(world.commits(), 0);
    world.say("/post").await;

    assert_has(
        &world.asked("writer")[0].last,
        &["Owner:\n수요일이었다", "Owner:\n눈이 왔다"],
    );
}

#[tokio::test]
async fn an_edit_that_comes_too_late_is_answered() {
    let world = World::new().await;
    let note = sent(&world, "화요일이었다").await;
    world.say("/draft").await;

    assert_eq!(world.edit(&note, "화요일이었다").await, "");
    assert_has(
        world.edit(&note, "수요일이었다").await,
        &["changes no draft or post"],
    );
}

#[tokio::test]
async fn editing_a_write_message_proposes_that_change_and_undoes_no_other() {
    let world = World::new().await;
    let message = sent(&world, TEA).await;
    world.revise("끓는 물", "펄펄 끓는 물").await;
    world.tap("Apply").await;

    let preview = world.edit(&message, &TEA.replace("우른다", "우린다")).await;
    assert_has(&preview, &["+ 녹차는 식힌 물에 우린다."]);
    assert_lacks(preview, &["홍차"]);
    world.tap("Apply").await;
    assert_has(
        world.file("blog/차.md"),
        &["우린다.\n\n홍차는 펄펄 끓는 물이다."],
    );
    assert_eq!(world.new_files().len(), 3);
}

#[tokio::test]
async fn editing_a_held_write_message_revises_its_draft() {
    let world = World::new().await;
    let message = sent(&world, &format!("{TEA} 문의: kim@customer.co.kr")).await;
    world.edit(&message, TEA).await;
    world.tap("Apply").await;

    assert_has(world.tap("Publish").await, &["✅"]);
    assert_lacks(world.at_github(), &["kim@"]);
}

#[tokio::test]
async fn an_edit_of_a_write_message_that_cannot_apply_says_why() {
    let world = World::new().await;
    let message = sent(&world, TEA).await;
    world.edit_by_hand("blog/차.md", "우른다", "담근다");
    assert_has(
        world.edit(&message, &TEA.replace("우른다", "우린다")).await,
        &["have been changed since"],
    );

    world.tap("Delete").await;
    assert_has(
        world.edit(&message, &TEA.replace("홍차", "보이차")).await,
        &["deleted or discarded"],
    );
}

#[tokio::test]
async fn each_edit_follows_the_last_one_that_was_applied() {
    let world = World::new().await;
    let text = |wait: &str| format!("/write # 대기\n\n{wait} 기다렸다.");
    let sent = world.update(json!({ "text": text("3초") }));
    world.deliver(&sent).await;
    for wait in ["5초", "7초", "3초"] {
        world.edit(&sent, &text(wait)).await;
        assert_has(world.tap("Apply").await, &["Revised"]);
        assert_has(world.file("blog/대기.md"), &[wait]);
    }
    world.edit(&sent, &text("9초")).await;
    assert_has(world.edit(&sent, &text("8초")).await, &["- 3초", "+ 8초"]);
}
