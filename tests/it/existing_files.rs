//! A change to a file that exists touches only what its preview showed.

use crate::fakes::blog::{self, OLD_POST, files};
use crate::fakes::model::{Answer, change, translate};
use crate::world::{Backend, World, assert_has, assert_lacks};
use serde_json::json;

const FRUIT: &str = "/write ---\ntitle: 과일\ntags: [Food, Summer]\n---\n첫째는 사과다.\n\n둘째는 자두에 관한 것이다.\n\n셋째는 포도다.";
const SOURCE: &str = "blog/과일.md";
const ENGLISH: &str = "en/blog/과일.md";
const HUGO_POST: &str = "content/posts/cup.md";
const BY_HAND: &str = "A note for readers abroad.\n\nThe second is about plums, which I like.";

async fn published(backend: Backend) -> World {
    let world = World::on(backend, blog::vitepress(), &[]).await;
    world.say(FRUIT).await;
    world
}

/// The English has a paragraph more, and shares no word with the second one that the bot wrote.
async fn with_free_english() -> World {
    let world = published(Backend::Sqlite).await;
    world.edit_by_hand(
        ENGLISH,
        &translate("둘째는 자두에 관한 것이다.", "en"),
        BY_HAND,
    );
    world
}

async fn on_hugo(post: &str) -> World {
    let world = World::with(
        files([("hugo.toml", ""), (HUGO_POST, post)]),
        &[("BLOG_LANGUAGES", "ko")],
    )
    .await;
    world.open("찻잔").await;
    world
}

#[tokio::test]
async fn the_preview_shows_every_file_and_apply_calls_no_model() {
    for backend in [Backend::Sqlite, Backend::DynamoDb] {
        let world = published(backend).await;
        let preview = world.revise("자두", "복숭아").await;
        for (path, language) in [(SOURCE, "ko"), (ENGLISH, "en"), ("ja/blog/과일.md", "ja")] {
            let line = if language == "ko" {
                "둘째는 복숭아에".into()
            } else {
                translate("둘째는 복숭아에", language)
            };
            assert_has(
                &preview,
                &[&format!("@@ {path} ({language})"), &format!("+ {line}")],
            );
        }
        world.take_calls("model");

        assert_has(world.tap("Apply").await, &["Revised"]);
        assert_eq!(world.take_calls("model"), [""; 0]);
    }
}

#[tokio::test]
async fn one_word_changes_one_word() {
    let posts = [
        "---\ntitle: 찻잔\n---\n\n삿다. [차](../../tags/tea/) 와 --force 와 4~5, 6~7.\n\n![로고](/images/theme.svg)\n",
        "\u{feff}---\r\ntitle: 찻잔 # 가제\r\n---\r\n## 잔\r\n삿다.\r\n\r\n\r\n끝이다.  \n\r\n",
        "# 찻잔\n삿다.\n\n\u{1112}\u{1161}\u{11ab} 잔",
        "+++\ntitle = '찻잔'\n+++\n\n- 하나\n- 삿다\n- [셋](/posts/gone/)\n",
    ];
    for post in posts {
        let world = on_hugo(post).await;
        world.revise("삿다", "샀다").await;
        world.tap("Apply").await;

        assert_eq!(world.file(HUGO_POST), post.replace("삿다", "샀다"));
    }
}

#[tokio::test]
async fn new_text_is_still_escaped_and_pruned() {
    let world = on_hugo("---\ntitle: 찻잔\n---\n\n--force 로 삿다.\n").await;
    world.revise("삿다", "--yes 로 [샀다](/posts/gone/)").await;
    world.tap("Apply").await;

    assert_eq!(
        world.file(HUGO_POST),
        "---\ntitle: 찻잔\n---\n\n--force 로 -&#45;yes 로 샀다.\n"
    );
}

#[tokio::test]
async fn front_matter_keeps_its_comments_and_is_not_edited_through_an_anchor() {
    let post =
        "---\ntitle: 찻잔 # 가제\ntags:\n  - tea # 첫째\n# - old\n  - cup\n---\n\n본문이다.\n";
    let world = on_hugo(post).await;
    world
        .revise(
            "\"찻잔\"\ntags: [\"tea\", \"cup\"]",
            "\"새 잔\"\ntags: [\"tea\", \"mug\"]",
        )
        .await;
    world.tap("Apply").await;
    assert_eq!(
        world.file(HUGO_POST),
        post.replace("찻잔", "\"새 잔\"").replace("cup", "\"mug\"")
    );

    let anchored =
        on_hugo("---\ntitle: 찻잔\ndescription: &d 설명\nsummary2: *d\n---\n\n본문이다.\n").await;
    assert_has(
        anchored.revise("설명", "요약").await,
        &["without changing its other keys"],
    );
}

#[tokio::test]
async fn a_translation_that_no_longer_matches_is_left_and_stays_outdated() {
    let world = with_free_english().await;
    let before = world.file(ENGLISH);
    assert_has(
        world.revise("자두", "복숭아").await,
        &["en no longer matches"],
    );
    assert_has(world.tap("Apply").await, &["Left outdated: en"]);

    assert_eq!(world.file(ENGLISH), before);
    assert_has(
        world.say("/translate").await,
        &["only after a review", ENGLISH],
    );
    assert_eq!(world.buttons(), ["Review: 과일"]);
    world.tap("Review").await;
    assert_has(
        world.tap("Translate en afresh").await,
        &["- A note for readers abroad."],
    );
    world.tap("Apply").await;
    assert_has(
        world.file(ENGLISH),
        &[&translate("사과다.\n\n둘째는 복숭아에", "en")],
    );
    assert_has(world.say("/translate").await, &["up to date"]);
}

#[tokio::test]
async fn the_model_makes_the_same_change_in_the_owners_own_words() {
    let world = with_free_english().await;
    world.model_does(|ask, text| {
        Answer::whole(if ask.last.contains("The original has changed") {
            change("plums", "peaches")
        } else {
            text
        })
    });
    assert_has(
        world.revise("자두", "복숭아").await,
        &["+ The second is about peaches, which I like."],
    );
    world.tap("Apply").await;

    assert_has(world.file(ENGLISH), &[&BY_HAND.replace("plums", "peaches")]);
    assert_has(world.say("/translate").await, &["up to date"]);
}

#[tokio::test]
async fn a_translation_that_changed_after_the_preview_is_shown_again() {
    let world = published(Backend::Sqlite).await;
    world.revise("자두", "복숭아").await;
    world.edit_by_hand(ENGLISH, &translate("관한 것이다", "en"), "is my favourite");

    assert_has(
        world.tap("Apply").await,
        &["Nothing was committed", "is my favourite"],
    );
    assert_eq!(world.commits(), 1);
    world.tap("Leave en").await;
    world.tap("Apply").await;
    assert_has(world.file(ENGLISH), &["is my favourite"]);
    assert_has(world.file(SOURCE), &["복숭아"]);
}

#[tokio::test]
async fn a_translation_without_a_stamp_gets_none_and_is_remembered_when_it_is_left() {
    let world = World::new().await;
    world.push(
        "en/blog/봄비.md",
        &blog::post("Spring rain", "2026-05-03", "It rained.\n\nAll day long."),
    );
    world.open("봄비").await;
    world.revise("하루 종일", "밤새").await;
    world.tap("Apply").await;

    assert_lacks(
        world.file("ja/blog/봄비.md") + &world.file("en/blog/봄비.md"),
        &["oncepress"],
    );
    assert_has(world.file("ja/blog/봄비.md"), &[&translate("밤새", "ja")]);
    assert_has(
        world.say("/translate").await,
        &["only after a review: en/blog/봄비.md"],
    );
    world.edit_by_hand("en/blog/봄비.md", "All day", "All night");
    assert_has(world.say("/translate").await, &["up to date"]);
}

#[tokio::test]
async fn a_translation_keeps_its_own_tags() {
    let world = published(Backend::Sqlite).await;
    world.edit_by_hand(ENGLISH, "\"Food\"", "Cooking, Korea");
    world.revise("Summer", "Autumn").await;
    world.tap("Apply").await;

    assert_has(world.file(ENGLISH), &["tags: [Cooking, Korea, \"Autumn\"]"]);
}

#[tokio::test]
async fn a_corrected_english_file_corrects_the_english() {
    let world = published(Backend::Sqlite).await;
    let (source, mut document) = (
        world.file(SOURCE),
        world
            .services()
            .telegram
            .upload("# Fruit\n\nApples come first.\n"),
    );
    document["file_name"] = "fruit.md".into();
    let preview = world
        .send(json!({ "document": document, "reply_to_message": world.last_message() }))
        .await;
    assert_lacks(preview, &["(ko)", "(ja)"]);
    world.tap("Apply").await;

    assert_has(world.file(ENGLISH), &["# Fruit\n\nApples come first.\n"]);
    assert_eq!(world.file(SOURCE), source);
}

#[tokio::test]
async fn translate_shows_the_hand_edited_words_that_it_would_replace() {
    let world = published(Backend::Sqlite).await;
    world.edit_by_hand(SOURCE, "자두", "복숭아");
    world.say("/translate").await;
    world.edit_by_hand(ENGLISH, &translate("관한 것이다", "en"), "is my favourite");
    assert_has(
        world.tap("Translate").await,
        &["translated: 1", "Left outdated: en"],
    );
    assert_has(world.file(ENGLISH), &["is my favourite"]);

    assert_has(world.say("/translate").await, &[ENGLISH, "is my favourite"]);
    world.tap("Translate").await;
    assert_has(world.file(ENGLISH), &[&translate("복숭아", "en")]);
}

#[tokio::test]
async fn a_question_is_answered_and_a_change_that_fits_nowhere_is_asked_for_again() {
    let world = published(Backend::Sqlite).await;
    let result = world.last_message();
    world.model_writes("⟦answer⟧\n셋입니다.\n⟦end⟧");
    assert_has(world.reply("과일이 몇 개지?").await, &["셋입니다."]);

    world.model_writes(&change("째는", "째로"));
    world.model_does(|ask, text| {
        Answer::whole(if ask.last.contains("more than once") {
            text.replace("째", "셋째")
        } else {
            text
        })
    });
    assert_has(
        world
            .send(json!({ "text": "고쳐 줘", "reply_to_message": result }))
            .await,
        &["+ 셋째로 포도다."],
    );
}

#[tokio::test]
async fn a_summary_that_the_owner_worded_survives_a_new_description() {
    let world = World::new().await;
    world.open("느린 쿼리").await;
    world
        .revise(
            "title: \"느린 쿼리\"",
            "title: \"빠른 쿼리\"\ndescription: \"새 설명\"",
        )
        .await;
    world.tap("Apply").await;

    assert_has(
        world.file("tech/index.md"),
        &["| 2026.04.02 | [빠른 쿼리](./slow-query) | 색인 |"],
    );
}

#[tokio::test]
async fn publishing_again_restores_the_row_from_any_chat_and_after_other_edits() {
    let world = World::new().await;
    world.open("인증서").await;
    world.tap("Unpublish").await;
    world.tap("Unpublish").await;
    world.edit_by_hand(&format!("{OLD_POST}.draft"), "## 준비", "## 준비물");
    world.edit_by_hand("tech/index.md", "Notes from work.", "Notes.");
    let mut tap = world.tap_update("Publish again");
    tap["callback_query"]["message"]["chat"]["id"] = 78.into();
    world.deliver(&tap).await;

    let initial = |path: &str| String::from_utf8(world.initial[path].clone()).unwrap();
    assert_eq!(
        world.file("tech/index.md"),
        initial("tech/index.md").replace("Notes from work.", "Notes.")
    );
    assert_eq!(
        world.file("tech/slow-query.md"),
        initial("tech/slow-query.md")
    );
    assert_has(world.file(OLD_POST), &["## 준비물"]);
}

#[tokio::test]
async fn hiding_and_showing_again_change_no_other_byte() {
    let post = "---\r\ntitle: 찻잔\r\ntags:\r\n# 없음\r\n  - tea\r\n---\r\n[차](../../tags/tea/) ![](/images/theme.svg)\r\n";
    let world = on_hugo(post).await;
    world.tap("Unpublish").await;
    world.tap("Unpublish").await;
    assert_eq!(
        world.file(HUGO_POST),
        post.replace("tea\r\n---", "tea\r\ndraft: true\r\n---")
    );

    world.tap("Publish again").await;
    assert_eq!(world.file(HUGO_POST), post);
}

#[tokio::test]
async fn an_old_undo_that_is_tapped_again_changes_nothing() {
    for later in ["row edited", "unpublished"] {
        let world = World::new().await;
        world.open("인증서").await;
        world.tap("Delete").await;
        world.tap("Delete").await;
        let taps = [world.tap_update("Undo"), world.tap_update("Undo")];
        world.deliver(&taps[0]).await;
        if later == "row edited" {
            world.edit_by_hand("tech/index.md", "자동화", "자동화 이야기");
        } else {
            world.open("인증서").await;
            world.tap("Unpublish").await;
            world.tap("Unpublish").await;
        }
        let before = world.files();

        assert_has(world.deliver(&taps[1]).await, &["nothing was committed"]);
        assert_eq!(world.files(), before, "{later}");
    }
}

#[tokio::test]
async fn a_file_keeps_its_mode_through_a_delete_and_its_undo() {
    let world = World::new().await;
    let executable = [OLD_POST.to_owned(), "tech/index.md".to_owned()];
    world
        .services()
        .github
        .git
        .executable_at_head()
        .extend(executable.clone());
    world.open("인증서").await;
    world.tap("Delete").await;
    world.tap("Delete").await;
    world.tap("Undo").await;

    assert_eq!(world.commits(), 2);
    assert_eq!(
        *world.services().github.git.executable_at_head(),
        executable.into()
    );
}
