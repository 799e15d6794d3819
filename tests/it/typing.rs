//! Commands and times as people really type them.

use crate::fakes::blog::NEW_POST;
use crate::world::{MINUTE, World, assert_has};
use serde_json::json;

#[tokio::test]
async fn a_sentence_that_starts_with_a_path_joins_the_conversation() {
    let world = World::new().await;
    let sentences = [
        "/home 파티션이 가득 찼다",
        "/var is full",
        "/host 를 잘못 마운트했다.",
    ];
    for sentence in sentences {
        assert_has(world.say(sentence).await, &["났나요?"]);
    }
    world.say("/post").await;
    assert_has(&world.asked("writer")[0].last, &sentences);

    world.reply("/etc 경로를 고쳐 줘").await;
    assert_has(&world.asked("writer")[1].last, &["request:\n\n/etc 경로를"]);
}

#[tokio::test]
async fn a_mistyped_command_gets_a_suggestion_and_stays_out_of_the_notes() {
    let world = World::configured("[sections.diary]").await;
    let cases = [
        ("/pots", "/post?"),
        ("/shedule 9:00", "/schedule?"),
        ("/dairy 제목", "/diary?"),
        ("/ㅔㅐㄴㅅ", "/post?"),
        ("/xyzzy", "/help"),
    ];
    for (typed, suggestion) in cases {
        assert_has(world.say(typed).await, &[suggestion]);
    }
    assert_has(world.say("/post").await, &["nothing to publish"]);
}

#[tokio::test]
async fn a_spoken_time_in_another_zone_is_kept_and_an_unclear_one_is_asked_about() {
    let world = World::chatted().await;
    world.say("/draft /techpost").await;
    assert_has(world.say("/schedule 내일 3시").await, &["3:00 or 15:00"]);
    assert_has(
        world.say("/schedule 明日の午後3時半").await,
        &["2027-03-11 15:30"],
    );
    assert_has(world.say("/schedule 6am UTC").await, &["2027-03-10 15:00"]);

    world.wait(MINUTE * 170).await;
    assert_eq!(world.commits(), 0);
    world.crash_during(world.wait(MINUTE * 20)).await;
    assert_has(world.file(NEW_POST), &["date: 2027-03-10"]);
}

#[tokio::test]
async fn a_private_address_in_a_log_is_not_offered_as_a_link_to_read() {
    let world = World::new().await;
    for address in [
        "http://10.0.3.7:8080/health",
        "http://db.internal/x",
        "http://localhost:3000",
    ] {
        world.say(&format!("GET {address} 가 실패했다")).await;
        assert_eq!(world.buttons(), Vec::<String>::new());
    }
}

#[tokio::test]
async fn jobs_lists_only_what_needs_the_owner_and_in_their_language() {
    let world = World::chatted().await;
    world.say("/draft").await;
    world.say("/schedule 18:30").await;
    let listed = world
        .send(json!({ "text": "/jobs", "from": { "id": 77, "language_code": "ko" } }))
        .await;
    assert_eq!(listed, "1. 03-10 18:30 예약 발행: 예정 시각을 기다리는 중");
}
