//! Notes that leave the conversation, and what the bot says about a post that is asked for again.

use crate::fakes::blog::{NEW_POST, NOTE, PREFIXES};
use crate::fakes::door::Fault;
use crate::world::{DAY, World, assert_has, assert_lacks};

async fn after_a_delete() -> World {
    let world = World::chatted().await;
    world.say("/post").await;
    world.tap("Delete").await;
    world
}

#[tokio::test]
async fn a_deleted_posts_notes_stay_out_of_the_next_subject() {
    let world = after_a_delete().await;
    world.say("김치찌개 메모").await;
    world.say("/post").await;

    assert_lacks(&world.asked("writer")[1].last, &[NOTE]);
    assert_lacks(world.asked("chat")[1].body.to_string(), &[NOTE]);
}

#[tokio::test]
async fn after_anything_else_they_come_back_only_by_their_button() {
    let world = after_a_delete().await;
    world.say("/posts").await;
    assert_has(world.say("/post").await, &["nothing to publish"]);
    assert_has(
        world.tap("Bring the notes back").await,
        &["brought back: 1"],
    );
    world.say("/post").await;

    assert_has(&world.asked("writer")[1].last, &[NOTE]);
}

#[tokio::test]
async fn new_counts_the_notes_and_offers_them_back() {
    let world = World::chatted().await;
    world.say("둘째 메모").await;
    assert_has(world.say("/new").await, &["set aside: 2"]);
    world.say("셋째 메모").await;
    assert_has(
        world.tap("Bring the notes back").await,
        &["brought back: 2", "now has 3"],
    );
    assert_has(
        world.tap("Bring the notes back").await,
        &["no longer set aside"],
    );
    world.say("/post").await;

    assert_has(&world.asked("writer")[0].last, &[NOTE, "둘째", "셋째"]);
}

#[tokio::test]
async fn a_discarded_drafts_notes_can_be_had_back_whatever_is_open() {
    let (next, later) = (World::chatted().await, World::chatted().await);
    next.say("/draft").await;
    next.tap("Discard").await;
    next.say("/post").await;

    later.say("/draft").await;
    later.say("다른 이야기").await;
    assert_has(later.tap("Discard").await, &["set aside: 1"]);
    later.say("/post").await;
    later.tap("Bring the notes back").await;
    later.say("/post").await;

    assert_has(&next.asked("writer")[1].last, &[NOTE]);
    assert_lacks(&later.asked("writer")[1].last, &[NOTE]);
    assert_has(&later.asked("writer")[2].last, &[NOTE]);
}

#[tokio::test]
async fn notes_do_not_join_those_of_an_unfinished_post() {
    let world = World::chatted().await;
    world.say("/new").await;
    world.say("다음 이야기").await;
    world.sabotage("model writer", 1, Fault::Deny);
    world.say("/post").await;

    assert_has(world.tap("Bring the notes back").await, &["unfinished"]);
}

#[tokio::test]
async fn notes_that_were_set_aside_are_removed_in_the_end() {
    let world = World::chatted().await;
    world.say("/new").await;
    let bring_back = world.tap_update("Bring the notes back");
    world.wait(DAY * 31).await;
    world.say("새 메모").await;
    world.say("/new").await;

    assert_has(world.deliver(&bring_back).await, &["expired"]);
    assert_eq!(world.bot.core.store.scan("turn#").await.unwrap().len(), 1);
}

#[tokio::test]
async fn asking_again_is_answered_from_the_repository() {
    let world = World::chatted().await;
    world.say("/techpost").await;
    world.edit_by_hand(NEW_POST, "title: \"가끔", "title: \"자주");
    assert_has(
        world.say("/post").await,
        &["already published", "자주 멈추는"],
    );

    for prefix in PREFIXES {
        world
            .services()
            .github
            .git
            .push(&format!("{prefix}{NEW_POST}"), None);
    }
    assert_has(world.say("/post").await, &["no longer in the repository"]);
    assert_eq!(world.buttons(), ["Bring the notes back"]);
}

#[tokio::test]
async fn writing_an_unpublished_post_again_offers_to_publish_it_again() {
    let world = World::new().await;
    world.say("/write # 글\n\n본문이다.").await;
    world.tap("Unpublish").await;
    let answer = world.say("/write # 글\n\n본문이다.").await;

    assert_has(&answer, &["but unpublished"]);
    assert_lacks(answer, &["https://"]);
    assert_has(world.tap("Publish again").await, &["✅"]);
}
