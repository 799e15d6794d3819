//! Revising by reply or by file, and catching up on translations.

use crate::fakes::blog::{self, ARTICLE, NEW_POST, TITLE};
use crate::fakes::door::Reply;
use crate::fakes::model::{Answer, translate};
use crate::world::{World, assert_has, assert_lacks};
use serde_json::json;

async fn published() -> World {
    let world = World::chatted().await;
    world.say("/techpost").await;
    world.services().model.asked.clear();
    world
}

#[tokio::test]
async fn only_the_changed_block_is_translated_and_hand_corrections_survive() {
    let world = published().await;
    let english = format!("en/{NEW_POST}");
    world.edit_by_hand(
        &english,
        &translate("지난주부터", "en"),
        "A translator's note.\n\nSince last week",
    );
    let before = world.file(&english);
    world.model_writes(&ARTICLE.replace("스무 번", "서른 번"));

    assert_has(
        world.reply("스무 번이 아니라 서른 번").await,
        &["- 그 뒤로 스무 번", "+ 그 뒤로 서른 번"],
    );
    assert_eq!(world.commits(), 1);
    assert_has(world.crash_during(world.tap("Apply")).await, &["Revised"]);

    let body = |page: &str| page.split_once("\n---\n").unwrap().1.to_owned();
    assert_eq!(
        body(&world.file(&english)),
        body(&before).replace(&translate("스무 번", "en"), &translate("서른 번", "en"))
    );
    assert!(
        world
            .asked("translator")
            .iter()
            .all(|ask| ask.last.matches('⟦').count() == 2)
    );
    assert_has(world.say("/translate").await, &["up to date"]);
}

#[tokio::test]
async fn a_new_title_reaches_every_language_and_row_at_the_same_paths() {
    let world = published().await;
    let paths = world.new_files();
    world.model_writes(&ARTICLE.replace(TITLE, "멈춘 배포"));
    world.reply("제목을 짧게").await;
    world.tap("Apply").await;

    assert_eq!(world.new_files(), paths);
    assert_has(
        world.file(&format!("ja/{NEW_POST}")),
        &[&format!("# {}\n", translate("멈춘 배포", "ja"))],
    );
    assert_has(
        world.file("en/tech/index.md"),
        &[&format!(
            "| 2027.03.10 | [{}](",
            translate("멈춘 배포", "en")
        )],
    );
}

#[tokio::test]
async fn the_reviser_sees_the_authors_text_and_not_the_escapes() {
    let world = World::new().await;
    world
        .say("/write # 타입\n\n이것은 Vec<String> 과 `{{ x }}` 이다.")
        .await;
    world.reply("고쳐 줘").await;

    assert_has(world.file("blog/타입.md"), &["Vec&lt;String>"]);
    assert_has(
        &world.asked("writer")[0].last,
        &["이것은 Vec<String> 과 `{{ x }}` 이다."],
    );
}

#[tokio::test]
async fn a_hand_written_post_is_fetched_edited_and_sent_back_with_its_components_live() {
    let world = World::new().await;
    world.edit_by_hand(
        "blog/봄비.md",
        "하루 종일 비가 왔다.\n",
        "::: tip\n하루 종일 비가 왔다.\n:::\n\n<Badge text=\"new\" />\n",
    );
    let before = world.file("blog/봄비.md");
    world.say("/posts 봄비").await;
    world.tap("봄비").await;
    world.tap("Get as .md").await;
    let file = world.last_message()["document"]
        .as_str()
        .unwrap()
        .replace("하루 종일", "밤새 <T>");
    world.send_file("봄비.md", file, "").await;
    world.tap("Apply").await;

    assert_eq!(
        world.file("blog/봄비.md"),
        before.replace("하루 종일", "밤새 &lt;T>")
    );
    assert!(
        world
            .asked("writer")
            .iter()
            .all(|ask| ask.last.contains("The original has changed"))
    );
}

#[tokio::test]
async fn a_revision_does_not_overwrite_an_edit_made_since_its_preview() {
    let world = published().await;
    world.model_writes(&ARTICLE.replace("스무 번", "서른 번"));
    world.reply("서른 번으로").await;
    world.edit_by_hand(NEW_POST, "지난주", "지난달");

    assert_has(world.tap("Apply").await, &["clashes"]);
    assert_eq!(world.commits(), 1);
}

#[tokio::test]
async fn a_draft_is_revised_before_it_is_published() {
    let world = World::chatted().await;
    world.say("/draft /techpost").await;
    world.model_writes(&ARTICLE.replace("스무 번", "서른 번"));
    world.reply("서른 번으로").await;
    assert_has(world.tap("Apply").await, &["📝", "서른 번"]);
    world.tap("Publish").await;

    assert_has(world.file(NEW_POST), &["서른 번"]);
    assert_eq!(world.commits(), 1);
}

#[tokio::test]
async fn a_source_edited_by_hand_makes_its_translations_stale() {
    let world = published().await;
    world.edit_by_hand(NEW_POST, "## 해결\n", "## 해결\n\n먼저 원인을 재현했다.\n");
    assert_has(
        world.say("/translate").await,
        &["missing: 0. Out of date: 2"],
    );
    assert_has(
        world.crash_during(world.tap("Translate")).await,
        &["Pages translated: 2"],
    );

    assert_has(
        world.file(&format!("ja/{NEW_POST}")),
        &[&translate(
            "## 해결\n\n먼저 원인을 재현했다.\n\n- 잠금에",
            "ja",
        )],
    );
    assert_lacks(&world.asked("translator")[0].last, &["지난주"]);
    assert_has(world.say("/translate").await, &["up to date"]);
}

#[tokio::test]
async fn a_new_language_arrives_in_one_commit_and_resumes_after_a_quota_stop() {
    let world = World::with(blog::vitepress(), &[("BLOG_LANGUAGES", "ko,en,ja,fr")]).await;
    let mut calls = 0;
    world.model_does(move |_, text| {
        calls += 1;
        if calls == 3 {
            Answer::Exactly(Reply::json(
                429,
                json!({ "error": { "code": "insufficient_quota" } }),
            ))
        } else {
            Answer::whole(text)
        }
    });
    assert_has(world.say("/translate").await, &["missing: 5"]);
    assert_has(world.tap("Translate").await, &["daily quota"]);
    world.tap("Retry").await;

    assert_eq!((world.commits(), world.new_files().len()), (1, 5));
    let mut sent: Vec<_> = world
        .asked("translator")
        .into_iter()
        .map(|ask| ask.last)
        .collect();
    sent.dedup();
    assert_eq!(sent.len(), 5, "a finished page was translated twice");
    assert_has(world.file("fr/tech/index.md"), &["](./slow-query)"]);
}

#[tokio::test]
async fn a_revision_after_an_edit_by_hand_brings_both_changes_into_each_translation_once() {
    let world = published().await;
    world.edit_by_hand(NEW_POST, "지난주", "지난달");
    world.model_writes(&format!(
        "{}\n맺는 말이다.\n",
        ARTICLE.replace("지난주", "지난달")
    ));
    world.reply("맺는 말을 붙여 줘").await;
    world.tap("Apply").await;

    let english = world.file(&format!("en/{NEW_POST}"));
    assert!(
        ["지난달부터", "맺는 말이다"]
            .iter()
            .all(|words| english.matches(&translate(words, "en")).count() == 1),
        "{english}"
    );
    assert_has(world.say("/translate").await, &["up to date"]);
}

#[tokio::test]
async fn a_translators_note_survives_although_the_blocks_are_as_many_as_before() {
    let world = World::new().await;
    let article = "# 글\n\n처음에는 `flock` 을 썼는데 잘 되지 않아서 한참을 헤맸다.\n\n그래서 30초를 기다리게 했다.\n\n끝이다.\n";
    world.say(&format!("/write {article}")).await;
    world.edit_by_hand(
        "en/blog/글.md",
        &translate("처음에는", "en"),
        "A note.\n\nAt first",
    );
    world.edit_by_hand("en/blog/글.md", &translate("\n\n끝이다.", "en"), "");
    world.model_writes(&article.replace("한참을", "이틀을"));
    world.reply("이틀이었다").await;
    world.tap("Apply").await;

    assert_has(
        world.file("en/blog/글.md"),
        &[
            "A note.\n\nAt first",
            &translate("이틀을 헤맸다.\n\n그래서", "en"),
        ],
    );
}
