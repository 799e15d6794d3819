//! Each check that the harness makes on its own can fail.

use crate::fakes::blog::{self, NOTE};
use crate::fakes::door::Fault;
use crate::fakes::table;
use crate::world::{Backend, MINUTE, World, assert_has};
use oncepress::failure::Failure;
use oncepress::model::Transport;
use serde_json::json;
use std::sync::Arc;

struct PanickingTransport;

#[async_trait::async_trait]
impl Transport for PanickingTransport {
    async fn execute(&self, _: reqwest::Request) -> Result<reqwest::Response, Failure> {
        panic!("staged")
    }
}

/// The bot has answered a message, and no verb has returned the answer.
async fn with_an_unread_reply() -> World {
    let world = World::new().await;
    let wake = world.claim(&world.update(json!({ "text": NOTE }))).await;
    world.work(wake.unwrap()).await;
    world
}

#[tokio::test]
#[should_panic(expected = "a panic was swallowed")]
async fn a_panic_that_the_bot_catches_fails_the_test() {
    let mut world = World::new().await;
    let model = world.bot.model.take().unwrap();
    world.bot.model = Some(model.through(Arc::new(PanickingTransport)));

    assert_has(world.say(NOTE).await, &["internal error"]);
}

#[tokio::test]
#[should_panic(expected = "a panic was swallowed")]
async fn a_panic_on_a_task_fails_the_test() {
    let _world = World::new().await;
    tokio::spawn(async { panic!("staged") }).await.ok();
}

#[tokio::test]
#[should_panic(expected = "a panic was swallowed")]
async fn a_panic_on_a_blocking_thread_fails_the_test() {
    let _world = World::new().await;
    tokio::task::spawn_blocking(|| panic!("staged")).await.ok();
}

#[tokio::test]
#[should_panic(expected = "the worker failed, and no staged fault explains it")]
async fn a_workers_error_fails_the_test() {
    let world = World::on(Backend::DynamoDb, blog::vitepress(), &[]).await;
    let wake = world.claim(&world.update(json!({ "text": NOTE }))).await;
    let request = json!({ "TableName": table::NAME }).to_string();
    table::forward(
        &world.door.url,
        "DynamoDB_20120810.DeleteTable",
        request.into(),
    )
    .await;

    world.work(wake.unwrap()).await;
}

#[tokio::test]
#[should_panic(expected = "a reply was never read")]
async fn a_reply_that_is_unread_at_the_end_fails_the_test() {
    with_an_unread_reply().await;
}

#[tokio::test]
#[should_panic(expected = "a reply was never read")]
async fn talking_past_an_unread_reply_fails_the_test() {
    let world = with_an_unread_reply().await;
    world.say("/new").await;
}

#[tokio::test]
async fn a_reply_is_returned_once_or_skipped_on_purpose() {
    let world = with_an_unread_reply().await;
    world.skip_replies();

    assert_has(world.say("/new").await, &["new conversation"]);
    assert_eq!(world.wait(MINUTE).await, "");
}

#[tokio::test]
#[should_panic(expected = "a fault never fired")]
async fn a_fault_that_never_fires_fails_the_test() {
    let world = World::new().await;
    world.sabotage("github PATCH", 1, Fault::Refuse);
    world.say(NOTE).await;
}

#[tokio::test]
#[should_panic(expected = "a fault never fired")]
async fn a_saboteur_that_is_replaced_before_it_fires_fails_the_test() {
    let world = World::new().await;
    world.services().faults.stage(|_, _| None);
    world.sabotage("telegram sendmessage", 1, Fault::LoseReply);
    world.say("/new").await;
}
