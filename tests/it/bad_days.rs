//! The services on a bad day, an owner who is away, and a store that has been in use for long.

use crate::cli::Shell;
use crate::fakes::blog::{self, ARTICLE, NOTE, OLD_POST, TITLE};
use crate::fakes::door::{Fault, Reply};
use crate::fakes::model::{Answer, Ask};
use crate::watch::WatchedDoor;
use crate::world::{MINUTE, World, assert_has, assert_lacks};
use oncepress::store::{Scope, starting_with};
use serde_json::json;

fn refusing(
    status: u16,
    error: &'static str,
    strikes: fn(&Ask) -> bool,
) -> impl FnMut(&Ask, String) -> Answer {
    move |ask, text| {
        if strikes(ask) {
            return Answer::Exactly(Reply::json(
                status,
                json!({ "error": { "message": error } }),
            ));
        }
        Answer::whole(text)
    }
}

fn recovers(world: &World) {
    world.model_does(|_, text| Answer::whole(text));
}

async fn waiting_for_japanese() -> World {
    let world = World::chatted().await;
    world.model_does(refusing(429, "Retry in 120s", |ask| ask.language == "ja"));
    assert_has(world.say("/post").await, &["try again by myself"]);
    assert_eq!(world.commits(), 0);
    world
}

#[tokio::test]
async fn a_busy_spell_costs_no_language() {
    let world = waiting_for_japanese().await;
    recovers(&world);
    world.wait(MINUTE * 3).await;
    assert_eq!((world.commits(), world.new_files().len()), (1, 3));
}

#[tokio::test]
async fn the_owner_may_publish_what_is_ready() {
    let world = waiting_for_japanese().await;
    world.crash_during(world.tap("Publish what is ready")).await;
    assert_eq!(world.new_files().len(), 2);
    assert_has(world.buttons().join("|"), &["Retry"]);
}

#[tokio::test]
async fn a_busy_writer_is_asked_five_times_and_then_the_other_model_is_offered() {
    let world = World::chatted().await;
    world.model_does(refusing(503, "High demand", |ask| ask.role == "writer"));
    world.say("/post").await;
    for _ in 0..6 {
        world.wait(MINUTE * 6).await;
    }
    assert_eq!(world.asked("writer").len(), 5);
    assert_has(world.chat().join("\n\n"), &["Stopped.\n\n⚠️"]);

    world.model_does(|ask, text| {
        Answer::whole(if ask.language.is_empty() {
            ARTICLE.into()
        } else {
            text
        })
    });
    assert_has(world.tap("Write with translator").await, &[TITLE]);
    assert_eq!((world.commits(), world.asked("writer").len()), (1, 5));
}

#[tokio::test]
async fn chat_and_translation_share_one_models_calls() {
    let world = World::with(blog::vitepress(), &[("MODEL_CHAT", "translator")]).await;
    world.model_does(|ask, text| {
        Answer::whole(if ask.language.is_empty() {
            "네.".into()
        } else {
            text
        })
    });
    for _ in 0..8 {
        world.say(NOTE).await;
    }
    let paragraphs: Vec<_> = (0..40)
        .map(|number| format!("{number}번째 문단이다. {NOTE}"))
        .collect();
    world
        .say(&format!("/write # 긴 글\n\n{}", paragraphs.join("\n\n")))
        .await;

    assert_eq!(world.new_files().len(), 3);
    assert_eq!(world.asked("translator").len(), 14);
}

#[tokio::test]
async fn a_writer_in_a_loop_is_stopped_early() {
    let world = World::chatted().await;
    let looped: String = (0..4000).map(|number| format!("\n\n{number}번째로 다시 말하지만, 배포는 가끔 멈추고 그때마다 우리는 로그를 처음부터 읽었다.")).collect();
    world.model_writes(&format!("{ARTICLE}{looped}"));

    assert_has(world.say("/post").await, &["⚠️"]);
    assert_eq!(world.commits(), 0);
    assert!(world.asked("translator").len() <= 20);
}

#[tokio::test]
async fn a_stalled_answer_gives_way_to_a_post_and_its_message_is_kept() {
    let world = World::new().await;
    world.sabotage("model chat", 1, Fault::Stall);
    let meanwhile = async {
        world.door.stalled.notified().await;
        world.say("/post").await;
    };
    tokio::join!(world.say(NOTE), meanwhile);

    assert_has(world.chat().join("\n"), &["slow to answer", TITLE]);
    assert_has(world.asked("writer")[0].body.to_string(), &[NOTE]);
}

#[tokio::test]
async fn a_stalled_answer_can_be_cancelled() {
    let world = World::new().await;
    world.sabotage("model chat", 1, Fault::Stall);
    let meanwhile = async {
        world.door.stalled.notified().await;
        world.say("/cancel").await;
    };
    tokio::join!(world.say(NOTE), meanwhile);
    assert_has(world.chat().join("\n"), &["Cancelled"]);
}

#[tokio::test]
async fn a_post_that_the_provider_refuses_is_named_and_the_rest_are_translated() {
    let mut files = blog::vitepress();
    for (name, title) in [("a", "막힌 글"), ("b", "괜찮은 글")] {
        let text = blog::post(title, "2026-01-01", &format!("{title}의 본문이다."));
        files.insert(format!("blog/{name}.md"), text.into());
    }
    let world = World::with(files, &[]).await;
    world.model_does(refusing(400, "Stopped by the content filter", |ask| {
        ask.last.contains("막힌")
    }));
    world.say("/translate").await;

    assert_has(
        world.tap("Translate").await,
        &["would not take them: 막힌 글"],
    );
    assert_has(
        world.new_files().join(" "),
        &["en/blog/b.md", "ja/blog/b.md"],
    );
    assert_lacks(world.new_files().join(" "), &["a.md"]);
}

#[tokio::test]
async fn a_scheduled_post_outlasts_hours_of_outage() {
    let world = World::chatted().await;
    world.say("/draft").await;
    world.say("/schedule in 1 hour").await;
    world
        .services()
        .faults
        .stage(|call, _| call.starts_with("github").then_some(Fault::Refuse));
    for _ in 0..12 {
        world.wait(MINUTE * 61).await;
    }
    assert_eq!(world.commits(), 0);

    world.services().faults.stop();
    assert_has(world.wait(MINUTE * 11).await, &["✅"]);
}

#[tokio::test]
async fn a_group_that_becomes_a_supergroup_keeps_its_drafts_and_its_schedule() {
    let world = World::new().await;
    let (old, new) = (json!({ "id": -5 }), json!({ "id": -1005 }));
    world.send(json!({ "text": NOTE, "chat": old })).await;
    world.send(json!({ "text": "/draft", "chat": old })).await;
    world
        .send(json!({ "text": "/schedule in 1 hour", "chat": old }))
        .await;
    world.services().telegram.upgraded = Some((-5, -1005));
    world
        .send(json!({ "migrate_from_chat_id": -5, "chat": new }))
        .await;

    world.send(json!({ "text": "/drafts", "chat": new })).await;
    assert_has(world.buttons().join("|"), &[TITLE]);
    assert_has(world.wait(MINUTE * 61).await, &["✅"]);
    assert_eq!(world.last_message()["chat"], new);
}

#[tokio::test]
async fn an_anonymous_admin_is_told_why_nothing_happens() {
    let world = World::new().await;
    let update = world
        .update(json!({ "text": "/post", "chat": { "id": -5 }, "from": { "id": 1_087_968_824 } }));
    let accepted = world
        .bot
        .core
        .accept_update(&update.to_string())
        .await
        .unwrap();
    assert_has(accepted.reply.unwrap().to_string(), &["Remain anonymous"]);
    assert_eq!(accepted.wake, None);
}

#[tokio::test]
async fn finished_jobs_leave_the_way_and_a_late_repeat_still_runs_nothing() {
    let world = World::new().await;
    let first = world.update(json!({ "text": "/write # 글\n\n본문이다." }));
    world.deliver(&first).await;
    for _ in 0..100 {
        world.say("/usage").await;
    }
    let store = &world.bot.core.store;
    let read = store
        .list("5550001#77", starting_with("job#"), Scope::All)
        .await
        .unwrap();
    assert!(read.len() < 35, "{}", read.len());

    assert_eq!(world.deliver(&first).await, "");
    let mut other = first.clone();
    other["message"]["text"] = "/write # 딴 글\n\n딴 본문이다.".into();
    assert_lacks(world.deliver(&other).await, &["✅"]);
    assert_eq!(world.commits(), 1);
}

#[tokio::test]
async fn a_file_outlasts_an_outage_and_a_photo_that_breaks_off_is_refused() {
    let world = World::new().await;
    world.services().telegram.file_outages = 1;
    assert_has(world.send_file("a.md", ARTICLE, "/write").await, &["✅"]);

    let mut photo = blog::photo(400, 300, 90);
    photo.truncate(photo.len() - 200);
    assert_has(world.send_file("half.jpg", photo, "").await, &["half.jpg"]);
}

#[tokio::test]
async fn a_symbolic_link_is_never_replaced() {
    let world = World::new().await;
    world.services().github.symbolic_links.push(OLD_POST);
    world.open("인증서").await;
    world.revise("준비", "채비").await;
    assert_has(world.tap("Apply").await, &["symbolic link"]);
    assert_eq!(world.commits(), 0);
}

#[tokio::test]
async fn a_write_to_a_repository_that_has_moved_says_so() {
    let world = World::chatted().await;
    world.services().github.moved_to = Some("owner/journal");
    assert_has(world.say("/post").await, &["has moved"]);
}

#[tokio::test]
async fn doctor_refuses_a_token_that_cannot_write_and_a_repository_that_has_moved() {
    let door = WatchedDoor::open(blog::vitepress()).await;
    let shell = Shell::new(door.settings());
    door.services().github.is_token_read_only = true;
    assert_has(
        shell.run("doctor", "").await.1,
        &["fail  repository", "write access"],
    );

    door.services().github.moved_to = Some("owner/journal");
    assert_has(
        shell.run("doctor", "").await.1,
        &["has moved", "owner/journal"],
    );
}

#[test]
fn a_new_release_runs_the_stacks_checks_again() {
    let release = format!("Release: {}\n", env!("CARGO_PKG_VERSION"));
    assert_has(include_str!("../../template.yaml"), &[&release]);
}
