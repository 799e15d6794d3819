//! Failures, cancelling, the outbox and access.

use crate::fakes::blog::{self, NOTE, TITLE};
use crate::fakes::door::{Fault, Reply};
use crate::fakes::github::GitHub;
use crate::fakes::model::Answer;
use crate::world::{DAY, MINUTE, World, assert_has, assert_lacks};
use oncepress::store::{Scope, starting_with};
use serde_json::json;

/// Runs `meanwhile` while the first call named `call` of a `/post` is held.
async fn during_a_post(world: &World, call: &str, meanwhile: impl Future<Output = ()>) {
    world.sabotage(call, 1, Fault::Stall);
    let interleaved = async {
        world.door.stalled.notified().await;
        world
            .door
            .until(5, |services| {
                services
                    .telegram
                    .shown
                    .iter()
                    .any(|text| text.contains("/3"))
            })
            .await;
        meanwhile.await;
        world.door.release.notify_one();
    };
    tokio::join!(world.say("/post"), interleaved);
}

fn rate_limited(role: &'static str) -> impl FnMut(&crate::fakes::model::Ask, String) -> Answer {
    move |ask, text| {
        if ask.role == role {
            Answer::Exactly(Reply::json(429, json!({})).header("retry-after", "600"))
        } else {
            Answer::whole(text)
        }
    }
}

#[tokio::test]
async fn a_lasting_failure_names_its_cure_keeps_the_text_and_blocks_nothing() {
    type SetBroken = fn(&mut GitHub, bool);
    let breakages: [(SetBroken, &str); 3] = [
        (
            |github, broken| github.is_revoked = broken,
            "set GITHUB_TOKEN",
        ),
        (
            |github, broken| github.is_protected = broken,
            "branch is protected",
        ),
        (|github, broken| github.is_empty = broken, "Push your site"),
    ];
    for (set_broken, cure) in breakages {
        let world = World::chatted().await;
        set_broken(&mut world.services().github, true);
        assert_has(world.say("/post").await, &[cure]);
        assert_has(world.say("나중 이야기").await, &["오류"]);
        set_broken(&mut world.services().github, false);

        assert_has(world.tap("Retry").await, &["✅"]);
        assert_eq!((world.commits(), world.asked("writer").len()), (1, 1));
        assert_lacks(&world.asked("writer")[0].last, &["나중"]);
    }
}

#[tokio::test]
async fn a_stated_delay_is_waited_out_by_the_tick() {
    let world = World::chatted().await;
    world.model_does(rate_limited("translator"));
    assert_has(world.say("/post").await, &["600 s", "try again by myself"]);
    world.model_does(|_, text| Answer::whole(text));
    world.wait(MINUTE * 9).await;
    assert_eq!(world.commits(), 0);

    assert_has(world.wait(MINUTE * 2).await, &["✅"]);
    assert_eq!((world.asked("writer").len(), world.chat().len()), (1, 2));
}

#[tokio::test]
async fn retries_end_at_a_limit() {
    let world = World::chatted().await;
    world.model_does(rate_limited("writer"));
    world.say("/post").await;
    for _ in 0..12 {
        world.wait(MINUTE * 11).await;
    }

    assert_eq!(world.asked("writer").len(), 9);
    assert_has(world.say("/jobs").await, &["/post: failed"]);
}

#[tokio::test]
async fn a_waiting_post_does_not_bring_back_what_was_discarded() {
    let world = World::chatted().await;
    world.model_does(rate_limited("translator"));
    world.say("/post").await;
    world.say("/drafts").await;
    world.tap(TITLE).await;
    world.tap("Discard").await;
    world.model_does(|_, text| Answer::whole(text));

    assert_has(world.wait(DAY).await, &["deleted or discarded"]);
    assert_eq!(world.commits(), 0);
}

#[tokio::test]
async fn retrying_an_answer_does_not_reopen_a_published_turn() {
    let world = World::new().await;
    world.model_does(|ask, text| {
        Answer::Stream(
            text,
            Some(if ask.role == "chat" {
                "content_filter"
            } else {
                "stop"
            }),
        )
    });
    world.say(NOTE).await;
    world.say("/post").await;

    assert_has(world.tap("Retry").await, &["has ended"]);
    assert_has(world.say("/post").await, &["already published"]);
}

#[tokio::test]
async fn a_head_that_lags_is_not_taken_for_a_delete_by_hand() {
    let world = World::new().await;
    let before = world.services().github.git.head.clone();
    world.say("/write # 글\n\n본문이다.").await;
    let after = std::mem::replace(&mut world.services().github.git.head, before);
    assert_has(
        world.say("/write # 글\n\n본문이다.").await,
        &["already published"],
    );

    world.services().github.git.head = after;
    for prefix in blog::PREFIXES {
        world
            .services()
            .github
            .git
            .push(&format!("{prefix}blog/글.md"), None);
    }
    world.say("/write # 글\n\n본문이다.").await;
    assert_eq!((world.commits(), world.new_files().len()), (2, 3));
}

#[tokio::test]
async fn a_push_by_hand_just_before_the_commit_is_kept() {
    let world = World::chatted().await;
    world.services().faults.stage(|call, github| {
        let index = github
            .git
            .text("tech/index.md")
            .filter(|index| call.contains("PATCH") && !index.contains("By hand"))?;
        github
            .git
            .push("tech/index.md", Some(&(index + "\nBy hand\n")));
        Some(Fault::Race)
    });
    world.say("/techpost").await;

    assert_has(world.file("tech/index.md"), &["By hand", TITLE]);
}

#[tokio::test]
async fn an_earlier_commit_is_found_under_many_later_ones() {
    let world = World::chatted().await;
    (0..120).for_each(|number| world.push("log.txt", &number.to_string()));
    world.sabotage("github PATCH", 1, Fault::DieAfter);
    world.say("/post").await;
    (0..120).for_each(|number| world.push("log.txt", &number.to_string()));

    assert_has(world.wait(MINUTE).await, &["✅"]);
    assert_eq!(world.commits(), 1);
}

#[tokio::test]
async fn help_does_not_wait_behind_a_post_and_a_command_is_told_that_it_does() {
    let world = World::chatted().await;
    during_a_post(&world, "model writer", async {
        assert_has(world.say("/jobs").await, &["/post: running"]);
        assert_has(world.say("/post").await, &["A post is under way"]);
        world.say("/write # 다른 글\n\n본문이다.").await;
    })
    .await;

    assert_eq!((world.commits(), world.asked("writer").len()), (2, 1));
}

#[tokio::test]
async fn cancel_stops_a_post_until_its_commit_is_under_way() {
    for (call, commits, said) in [
        ("model writer", 0, "Cancelled"),
        ("github POST trees", 1, "too late"),
    ] {
        let world = World::chatted().await;
        during_a_post(&world, call, async { drop(world.say("/cancel").await) }).await;

        assert_has(world.chat().join("\n"), &[said]);
        assert_eq!(world.commits(), commits);
    }
}

/// The commit landed, but the token was refused before the job could find that out.
async fn after_an_unconfirmed_commit() -> World {
    let world = World::chatted().await;
    world.services().faults.stage(|call, github| {
        github.is_revoked = !github.git.bot_commits().is_empty();
        call.contains("PATCH").then_some(Fault::LoseReply)
    });
    assert_has(world.say("/post").await, &["GITHUB_TOKEN"]);
    world.services().faults.stop();
    world.services().github.is_revoked = false;
    world
}

#[tokio::test]
async fn cancelling_a_job_whose_commit_landed_reports_the_post() {
    let world = after_an_unconfirmed_commit().await;

    assert_has(world.tap("Cancel").await, &["✅"]);
}

#[tokio::test]
async fn a_post_that_finds_an_earlier_commit_keeps_what_was_said_since() {
    let world = after_an_unconfirmed_commit().await;
    world.say("그 뒤에 한 말").await;

    assert_has(world.say("/post").await, &["before your latest messages"]);
    assert_eq!(world.commits(), 1);

    assert_has(world.say("/post").await, &["✅"]);
    assert_eq!(world.commits(), 2);
    assert_has(&world.asked("writer")[1].last, &["그 뒤에 한 말"]);
    assert_lacks(&world.asked("writer")[1].last, &[blog::NOTE]);
}

#[tokio::test]
async fn the_same_id_with_other_content_is_a_conflict() {
    let world = World::new().await;
    let mut update = world.update(json!({ "text": "처음" }));
    world.deliver(&update).await;
    update["message"]["text"] = "나중".into();

    assert_has(world.deliver(&update).await, &["Conflict"]);
    assert_eq!(world.deliver(&update).await, "");
    assert_eq!((world.chat().len(), world.asked("chat").len()), (2, 1));
}

#[tokio::test]
async fn a_command_sees_earlier_messages_whatever_their_update_ids() {
    let world = World::new().await;
    let (mut note, command) = (
        world.update(json!({ "text": NOTE })),
        world.update(json!({ "text": "/post" })),
    );
    note["update_id"] = 999_999_999.into();
    world.claim(&note).await;
    world.deliver(&command).await;

    assert_has(&world.asked("writer")[0].last, &[NOTE]);
}

#[tokio::test]
async fn an_unanswered_send_is_shown_as_unknown_and_resent_only_on_request() {
    let world = World::new().await;
    world.sabotage("telegram sendmessage", 1, Fault::LoseReply);
    world.say("/new").await;
    world.wait(DAY).await;
    assert_eq!(world.chat().len(), 1);

    assert_has(
        world.say("/jobs").await,
        &["/new: done", "did not confirm it (unknown), attempts: 1"],
    );
    assert_has(world.tap("Resend").await, &["delivered, attempts: 2"]);
    assert_eq!(
        world
            .chat()
            .iter()
            .filter(|text| text.contains("new conversation"))
            .count(),
        2
    );
}

#[tokio::test]
async fn resending_an_announcement_never_repeats_the_commit() {
    let world = World::configured("channel = -100123").await;
    world
        .services()
        .telegram
        .blocked_chats
        .push("-100123".parse::<i64>().unwrap().into());
    world.services().host.follows_the_branch = true;
    world.say("/write # 글\n\n본문이다.").await;
    world.wait(MINUTE * 5).await;
    assert_has(world.say("/jobs").await, &["-100123: failed"]);
    world.services().telegram.blocked_chats.clear();
    world.tap("Resend").await;

    assert_eq!(
        world
            .services()
            .telegram
            .messages
            .iter()
            .filter(|message| message["chat_id"] == -100123)
            .count(),
        1
    );
    assert_has(world.tap("Mark as seen").await, &["Nothing is waiting"]);
    assert_eq!(world.commits(), 1);
}

#[tokio::test]
async fn only_finished_work_expires_and_not_within_a_day() {
    let world = World::chatted().await;
    world.services().github.is_protected = true;
    world.say("/post").await;
    let jobs = world
        .bot
        .core
        .store
        .list("5550001#77", starting_with("job#"), Scope::All)
        .await
        .unwrap();

    assert!(jobs[0].expires.unwrap() > world.bot.core.clock.after(DAY));
    assert_eq!(jobs[1].expires, None);
}

#[tokio::test]
async fn a_stranger_learns_only_their_id_and_can_press_nothing() {
    let world = World::chatted().await;
    world.say("/post").await;
    let mut tap = world.tap_update("Delete");
    tap["callback_query"]["from"]["id"] = 5.into();
    let start = world.update(json!({ "text": "/start", "from": { "id": 5 }, "chat": { "id": 5 } }));
    let accept = async |update: serde_json::Value| {
        world
            .bot
            .core
            .accept_update(&update.to_string())
            .await
            .unwrap()
    };

    assert_eq!(accept(tap).await.wake, None);
    assert_eq!(
        accept(start).await.reply.unwrap()["text"],
        "Your Telegram id is 5."
    );
    assert_eq!(world.bot.core.store.scan("job#").await.unwrap().len(), 3);
}
