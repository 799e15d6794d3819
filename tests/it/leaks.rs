//! The leak guard. The credentials here are made up, and put together so that no scanner takes this file for a leak.

use crate::fakes::blog::{ARTICLE, NOTE};
use crate::fakes::model::{Answer, translate};
use crate::fakes::{github, telegram};
use crate::world::{World, assert_has, assert_lacks};
use serde_json::json;

const RANDOM: &str = "q7Lm2Zp9Vb4Rt6Yw1Kd8Hs3Jf5Gc0Na7Ue2X";

#[tokio::test]
async fn a_private_word_is_masked_before_translation_in_the_text_title_and_file_name() {
    let world = World::new().await;
    world.say("/mask 한빛 상사, Acme Corp").await;
    world.say(NOTE).await;
    world.model_writes(
        &ARTICLE
            .replace("title: 가끔", "title: 한빛상사의")
            .replace("지난주부터", "한빛 상사와 acme-corp 에서"),
    );

    assert_has(
        world.say("/post").await,
        &[
            "Nothing has been committed",
            "1. a private word ×2",
            "한빛 상사와 acme-corp 에서",
        ],
    );
    assert_eq!(
        world.buttons(),
        [
            "Mask and publish",
            "Publish as it is",
            "Keep 1",
            "Keep 2",
            "Discard"
        ]
    );
    assert_has(
        world.crash_during(world.tap("Mask and publish")).await,
        &["✅ X의 멈추는 배포"],
    );
    assert_lacks(
        world.at_github(),
        &["한빛", "acme", &translate("한빛", "ja")],
    );
    assert_lacks(
        world
            .asked("translator")
            .iter()
            .map(|ask| ask.body.to_string())
            .collect::<String>(),
        &["한빛"],
    );
    assert_has(world.file("blog/x의-멈추는-배포.md"), &["X와 Y 에서"]);
}

#[tokio::test]
async fn a_translation_that_spells_out_a_private_word_is_masked_too() {
    let world = World::new().await;
    world.say("/mask acme = the client").await;
    world.model_does(|ask, text| {
        Answer::whole(text.replace(&translate("애크미", &ask.language), "Acme"))
    });
    world
        .say("/write # 고객\n\n애크미 담당자가 kim@customer.co.kr 로 연락을 해 왔다.")
        .await;

    assert_has(world.tap("Publish as it is").await, &["masked in: en, ja"]);
    assert_lacks(world.at_github(), &["Acme"]);
    assert_has(
        world.file("en/blog/고객.md"),
        &["the client ", "kim@customer.co.kr"],
    );
}

#[tokio::test]
async fn a_value_that_only_its_translation_gives_away_is_held_too() {
    let world = World::new().await;
    world.model_does(|ask, text| {
        Answer::whole(text.replace(&translate("암구호는", &ask.language), "password is"))
    });

    assert_has(
        world
            .say("/write # 문\n\n현관의 암구호는 Haneul77 이라고 들었다고 한다.")
            .await,
        &["a password", "암구호는 Ha…"],
    );
    world.tap("Mask").await;
    assert_eq!(world.commits(), 1);
    assert_lacks(world.at_github(), &["Haneul77"]);
}

#[tokio::test]
async fn the_owner_keeps_some_findings_and_masks_the_others() {
    let world = World::new().await;
    let held = world.say("/write # 연락\n\n내 메일은 me@mysite.dev 이다. 고객 번호는 010-2947-5831 이고 다시 적으면 01029475831 이다.").await;
    assert_has(
        held,
        &[
            "1. an e-mail address\n내 메일은 me@mysite.dev 이다.\n",
            "2. a phone number ×2",
            "reply to this message",
        ],
    );
    world.tap("Keep 2").await;
    world.tap("✓ 2").await;
    assert_has(world.tap("Keep 1").await, &["e-mail address (stays)"]);
    assert_eq!(world.commits(), 0);
    world.tap("Mask").await;

    assert_has(
        world.file("blog/연락.md"),
        &[
            "me@mysite.dev",
            "000-0000-0001 이고 다시 적으면 000-0000-0001",
        ],
    );
}

#[tokio::test]
async fn as_it_is_covers_only_the_findings_that_were_shown() {
    let world = World::new().await;
    let addresses: Vec<_> = (1..=14)
        .map(|number| format!("user{number}@customer.co.kr"))
        .collect();
    assert_has(
        world
            .say(&format!(
                "/write # 명단\n\n한빛몰 명단이다.\n\n{}",
                addresses.join("\n\n")
            ))
            .await,
        &["And 2 more"],
    );
    world.say("/mask 한빛몰").await;

    assert_has(
        world.tap("as it is").await,
        &["1. a private word", "And 3 more"],
    );
    assert_has(world.tap("as it is").await, &["15. an e-mail address"]);
    assert_eq!(world.commits(), 0);
    assert_has(world.tap("as it is").await, &["✅"]);
}

#[tokio::test]
async fn a_ruling_does_not_carry_over_to_the_next_version() {
    let world = World::new().await;
    world
        .say("/write # 연락\n\n메일은 me@mysite.dev 이다.")
        .await;
    world.services().github.is_protected = true;
    world.tap("as it is").await;
    let retry = world.tap_update("Retry");
    world.services().github.is_protected = false;
    world.say("/drafts").await;
    world.tap("연락").await;
    world
        .revise("이다.", &format!("이고 키는 ghp_{RANDOM} 이다."))
        .await;
    world.tap("Apply").await;

    assert_has(world.deliver(&retry).await, &["has changed"]);
    assert_has(
        world.tap("Publish").await,
        &["an e-mail address", "a token"],
    );
    assert_lacks(world.at_github(), &[RANDOM]);
}

#[tokio::test]
async fn front_matter_is_scanned_and_masked_like_the_text() {
    let world = World::new().await;
    world
        .say("/write ---\ntitle: 잠근 글\npassword: 7y1bQeCvu0oEA7\npin: 482913\n---\n본문이다.")
        .await;
    world.tap("Mask").await;

    assert_eq!(world.commits(), 1);
    assert_lacks(world.at_github(), &["7y1bQe", "482913"]);
}

#[tokio::test]
async fn a_revision_is_held_for_what_it_adds_and_reuses_no_stand_in() {
    for (ruling, expected) in [
        ("Mask and apply", "user2@example.com"),
        ("Apply as it is", "lee@customer.co.kr"),
    ] {
        let world = World::new().await;
        world
            .say("/write # 연락\n\n첫째는 kim@customer.co.kr 이다.\n\n끝이다.")
            .await;
        world.tap("Mask").await;
        assert_has(
            world
                .revise("끝이다.", "둘째는 lee@customer.co.kr 이다.")
                .await,
            &["+ 둘째는 user2@example.com", "shown masked"],
        );
        assert_has(
            world.tap("Apply").await,
            &["Nothing has been committed", "lee@customer.co.kr"],
        );
        world.tap(ruling).await;

        for path in ["blog/연락.md", "ja/blog/연락.md"] {
            assert_has(world.file(path), &["user1@example.com", expected]);
        }
    }
}

#[tokio::test]
async fn a_stand_in_may_be_chosen_unless_it_is_private_itself() {
    let world = World::new().await;
    assert_has(
        world.say("/mask 한빛몰 = A사, Mark").await,
        &["mark, 한빛몰 → A사"],
    );
    assert_has(
        world.say("/mask 누리 = Mark's").await,
        &["holds a private word"],
    );
    world
        .say("/write # 한빛몰 장애\n\n한빛몰은 Markdown 을 쓴다.")
        .await;
    world.tap("Mask").await;

    assert_has(
        world.file("blog/a사-장애.md"),
        &["# A사 장애\n\nA사는 Markdown 을 쓴다."],
    );
}

#[tokio::test]
async fn the_owner_may_publish_as_it_is_or_discard() {
    let world = World::new().await;
    assert_lacks(
        world
            .say(&format!("/write # 키\n\n```sh\nexport T=ghp_{RANDOM}\n```"))
            .await,
        &[RANDOM],
    );
    world.tap("Discard").await;
    world
        .say("/write # 연락처\n\n메일은 me@mysite.dev 이다.")
        .await;
    world.tap("Publish as it is").await;

    assert_has(world.file("en/blog/연락처.md"), &["me@mysite.dev"]);
    assert_lacks(world.at_github(), &[RANDOM]);
}

#[tokio::test]
async fn the_bots_own_secrets_reach_nothing_and_are_never_publishable() {
    let world = World::new().await;
    world
        .say(&format!("토큰이 {} 인데 안 돼", telegram::TOKEN))
        .await;
    world
        .send_file(&format!("{}.txt", telegram::TOKEN), "로그", "")
        .await;
    world
        .send(json!({ "text": "전달", "forward_origin": { "sender_user_name": telegram::TOKEN } }))
        .await;
    world
        .send_file(
            "a.md",
            format!("# 설정\n\n`{}` 를 넣었다.", github::TOKEN),
            "/write",
        )
        .await;
    assert_eq!(world.buttons(), ["Mask and publish", "Discard"]);
    world.tap("Mask").await;

    let stored: String = world
        .bot
        .core
        .store
        .scan("")
        .await
        .unwrap()
        .into_iter()
        .map(|record| record.body)
        .collect();
    let asked: String = world
        .services()
        .model
        .asked
        .iter()
        .map(|ask| ask.body.to_string())
        .collect();
    assert_lacks(
        world.at_github() + &stored + &asked + &world.chat().concat(),
        &[telegram::TOKEN, github::TOKEN],
    );
    assert_eq!(world.commits(), 1);
}
