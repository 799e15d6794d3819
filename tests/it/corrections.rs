//! Reading and correcting one language of a draft or a post.

use crate::fakes::blog::{self, ARTICLE, NEW_POST, NOTE, TITLE};
use crate::fakes::door::Fault;
use crate::fakes::model::{Answer, change, translate};
use crate::world::{DAY, World, assert_has, assert_lacks};
use serde_json::json;

const OWN_WORDS: &str = "Since last week";

fn english(text: &str) -> String {
    translate(text, "en")
}

fn english_post(world: &World) -> String {
    world.file(&format!("en/{NEW_POST}"))
}

async fn drafted() -> World {
    let world = World::chatted().await;
    world.say("/draft /techpost").await;
    world
}

async fn correct_the_english(world: &World) {
    assert_has(world.tap("📖 en").await, &[&english("지난주부터 배포가")]);
    let preview = world.revise(&english("지난주부터"), OWN_WORDS).await;
    assert_has(&preview, &[&format!("+ {OWN_WORDS}")]);
    assert_lacks(&preview, &["지난주", "ja"]);
}

async fn fetch(world: &World) -> String {
    world.tap("Get as .md").await;
    world.last_message()["document"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[tokio::test]
async fn a_draft_is_translated_after_it_is_shown_and_publish_asks_no_model() {
    let world = World::chatted().await;
    world.take_calls("");
    world.say("/draft /techpost").await;
    let calls = world.take_calls("");
    let last = |name: &str| calls.iter().rposition(|call| call.starts_with(name));
    let first_translation = calls.iter().position(|call| call == "model translator");
    assert!(last("telegram") < first_translation, "{calls:?}");

    world.crash_during(world.tap("Publish")).await;
    assert_eq!(world.take_calls("model"), Vec::<String>::new());
    assert_eq!(world.new_files().len(), 3);
}

#[tokio::test]
async fn a_failure_to_translate_ahead_is_left_to_publish() {
    let world = World::chatted().await;
    world.sabotage("model translator", 1, Fault::Deny);
    assert_lacks(world.say("/draft /techpost").await, &["⚠️"]);
    assert_has(world.say("/jobs").await, &["nothing has failed"]);
    world.tap("Publish").await;
    assert_eq!(world.new_files().len(), 3);
}

#[tokio::test]
async fn a_doubt_from_translating_ahead_is_in_the_result() {
    let world = World::chatted().await;
    world.model_does(|_, text| Answer::whole(text.replace(&english("## 단서"), "## 단서")));
    world.say("/draft /techpost").await;
    assert_has(
        world.tap("Publish").await,
        &["Left as in the original: “## 단서” (en)"],
    );
}

#[tokio::test]
async fn a_preview_shows_the_section_the_address_and_the_photos() {
    let world = World::with(blog::vitepress(), &[("BLOG_URL", "DOOR")]).await;
    for shade in [10, 200] {
        let photo = world.services().telegram.upload(blog::photo(8, 8, shade));
        world.send(json!({ "photo": [photo] })).await;
    }
    world.model_writes(&format!(
        "{ARTICLE}\n**\"잠금\"**이 문제였다.\n\n![그래프](photo-2)\n"
    ));
    let preview = world.say("/draft /techpost").await;

    let address = format!("{}/tech/가끔-멈추는-배포", world.door.url);
    assert_has(
        &preview,
        &[
            "Section: tech › Debugging",
            &address,
            "📷 2: 그래프",
            "\"잠금\"이 문제였다",
            "첫 번째 │ 실패",
        ],
    );
    assert_lacks(&preview, &["photo-2", "**"]);
    let sent = world.services().telegram.messages.clone();
    let photos: Vec<_> = sent
        .iter()
        .filter_map(|message| message["photo"].as_str())
        .collect();
    assert_eq!(photos, ["file1"]);
    assert_has(
        world.tap("Publish").await,
        &[&address, "Listed under “Debugging”"],
    );
}

#[tokio::test]
async fn a_correction_of_a_draft_survives_revisions_before_and_after_its_commit() {
    let world = drafted().await;
    let unread = world.tap_update("Publish");
    correct_the_english(&world).await;
    world.tap("Apply").await;
    assert_has(world.deliver(&unread).await, &["has changed"]);

    assert_has(
        world.revise("스무 번", "서른 번").await,
        &["@@ en", &english("서른 번")],
    );
    world.tap("Apply").await;
    world.crash_during(world.tap("Publish")).await;
    assert_has(english_post(&world), &[OWN_WORDS, &english("서른 번")]);
    assert_has(world.file(NEW_POST), &["지난주부터"]);
    assert_has(
        world.file(&format!("ja/{NEW_POST}")),
        &[&translate("지난주부터", "ja")],
    );

    world.revise("그냥 두었다", "모른 척했다").await;
    world.tap("Apply").await;
    assert_has(english_post(&world), &[OWN_WORDS, &english("모른 척했다")]);
}

#[tokio::test]
async fn a_change_to_a_corrected_paragraph_is_made_in_the_owners_words() {
    let world = drafted().await;
    correct_the_english(&world).await;
    world.tap("Apply").await;
    // A real translator words the whole paragraph anew.
    world.model_does(|ask, text| match ask.role.as_str() {
        "translator" => Answer::whole(text.replace(
            &translate("지난주부터", &ask.language),
            &translate("요즘 들어", &ask.language),
        )),
        _ => Answer::whole(text),
    });
    world.revise("그냥 두었다", "모른 척했다").await;
    world.tap("Apply").await;
    world.tap("Publish").await;
    assert_has(english_post(&world), &[OWN_WORDS, &english("모른 척했다")]);
}

#[tokio::test]
async fn a_correction_survives_a_new_title_and_a_schedule() {
    let world = drafted().await;
    correct_the_english(&world).await;
    world.tap("Apply").await;
    world.say("/draft /techpost 새 제목").await;
    world.say("/schedule 18:30").await;
    world.wait(DAY).await;
    assert_has(
        world.file("en/tech/새-제목.md"),
        &[OWN_WORDS, &english("새 제목")],
    );
}

#[tokio::test]
async fn a_secret_in_a_correction_is_held_and_masked() {
    let world = drafted().await;
    world.tap("📖 en").await;
    world
        .revise(&english("지난주부터"), "Write to kim@customer.co.kr.")
        .await;
    world.tap("Apply").await;
    assert_has(world.tap("Publish").await, &["🔒", "Write to"]);
    world.tap("Mask").await;
    assert_has(english_post(&world), &["Write to"]);
    assert_lacks(world.at_github(), &["kim@customer"]);
}

#[tokio::test]
async fn a_private_word_never_reaches_the_translator_ahead_of_a_ruling() {
    let world = World::new().await;
    world.say("/mask 지난주").await;
    world.say(NOTE).await;
    world.say("/draft").await;
    assert_lacks(world.tap("📖 en").await, &[&english("지난주")]);
    assert!(
        world
            .asked("translator")
            .iter()
            .all(|ask| !ask.body.to_string().contains("지난주"))
    );
}

#[tokio::test]
async fn one_language_of_a_post_is_corrected_alone_and_stays_so() {
    let world = World::chatted().await;
    world.say("/techpost").await;
    let before = world.files();
    correct_the_english(&world).await;
    assert_has(world.crash_during(world.tap("Apply")).await, &["Revised"]);
    let mut changed = world.files();
    changed.retain(|path, content| before[path] != *content);
    assert_eq!(
        Vec::from_iter(changed.into_keys()),
        [format!("en/{NEW_POST}")]
    );

    world.open(TITLE).await;
    world.revise("그냥 두었다", "모른 척했다").await;
    world.tap("Apply").await;
    assert_has(english_post(&world), &[OWN_WORDS, &english("모른 척했다")]);
}

#[tokio::test]
async fn each_language_of_a_draft_and_a_post_goes_out_and_back_as_a_file() {
    let world = drafted().await;
    let source = fetch(&world).await;
    assert_has(
        world.send_file("a.md", source.clone(), "").await,
        &["same text"],
    );
    world
        .send_file("a.md", source.replace("스무 번", "서른 번"), "")
        .await;
    world.tap("Apply").await;
    world.tap("📖 en").await;
    let file = fetch(&world)
        .await
        .replace(&english("지난주부터"), OWN_WORDS)
        .replace("Debugging", "Locks");
    world.send_file("a.en.md", file, "").await;
    world.tap("Apply").await;
    world.tap("Publish").await;
    assert_has(
        english_post(&world),
        &[OWN_WORDS, &english("서른 번"), "Locks"],
    );
    assert_lacks(world.file(NEW_POST), &["Locks", "oncepress"]);

    world.tap("📖 ja").await;
    let file = fetch(&world)
        .await
        .replace(&translate("지난주부터", "ja"), "先週から");
    assert_lacks(
        world.send_file("a.ja.md", file, "").await,
        &["(ko)", "(en)", "⚠️"],
    );
    world.crash_during(world.tap("Apply")).await;
    assert_has(world.file(&format!("ja/{NEW_POST}")), &["先週から"]);
}

#[tokio::test]
async fn a_reply_to_any_part_of_a_long_text_corrects_it() {
    let world = World::chatted().await;
    let filler: String = (0..150)
        .map(|number| format!("\n{number}번째로 덧붙인 문단이 여기에 있다.\n"))
        .collect();
    world.model_writes(&format!("{ARTICLE}{filler}"));
    world.say("/draft /techpost").await;
    world.tap("📖 en").await;
    let sent = world.services().telegram.messages.clone();
    let first_part = sent
        .iter()
        .find(|message| message["text"].as_str().unwrap().starts_with("📖 en"));
    assert_ne!(first_part, sent.last());

    world.model_writes(&change(&english("지난주부터"), OWN_WORDS));
    let preview = world
        .send(json!({ "text": "fix it", "reply_to_message": first_part }))
        .await;
    assert_has(preview, &["@@ en", OWN_WORDS]);
}

#[tokio::test]
async fn a_translation_that_comes_out_the_same_is_shown_as_such() {
    let world = World::chatted().await;
    world.say("/techpost").await;
    world.model_does(|_, text| Answer::whole(text.replace(&english("여태"), &english("그 뒤로"))));
    assert_has(
        world.revise("그 뒤로", "여태").await,
        &[&format!("= {}", english("그 뒤로 스무 번"))],
    );
}

#[tokio::test]
async fn what_a_revision_cannot_do_is_said_and_what_it_removes_is_removed() {
    let world = World::chatted().await;
    world.say("/techpost").await;
    let result = world.last_message();
    let said = world.revise("section:", "author: 손님\nsection:").await;
    assert_has(&said, &["cannot change these front-matter keys", "author"]);
    assert_lacks(&said, &["already"]);

    world.model_writes(&change("tags: [\"Deploy\", \"Debugging\"]", ""));
    world
        .send(json!({ "text": "태그를 빼 줘", "reply_to_message": result }))
        .await;
    world.tap("Apply").await;
    assert_has(world.file(NEW_POST), &["tags: []"]);
}

#[tokio::test]
async fn a_correction_beside_a_finding_survives_either_ruling() {
    for (ruling, address) in [
        ("Mask", "user1@example.com"),
        ("as it is", "mina@hanbit.co.kr"),
    ] {
        let world = World::chatted().await;
        world.say("/draft /techpost").await;
        let english_view = world.tap_update("📖 en");
        world
            .revise("지난주부터", "mina@hanbit.co.kr 에 따르면 지난주부터")
            .await;
        world.tap("Apply").await;
        world.deliver(&english_view).await;
        world.revise(&english("지난주부터"), OWN_WORDS).await;
        world.tap("Apply").await;
        world.say("/drafts").await;
        world.tap(TITLE).await;
        world.tap("Publish").await;
        world.tap(ruling).await;
        assert_has(english_post(&world), &[OWN_WORDS, address]);
    }
}
