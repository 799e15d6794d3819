//! A conversation becomes one commit, and the owner hears how it went.

use crate::fakes::blog::{self, ARTICLE, NEW_POST, NOTE, PREFIXES, TITLE};
use crate::fakes::model::translate;
use crate::world::{World, assert_has, assert_lacks};
use serde_json::json;

#[tokio::test]
async fn a_conversation_becomes_one_commit_in_three_languages() {
    let world = World::chatted().await;
    let result = world.say("/techpost").await;

    assert_has(
        &result,
        &[
            TITLE,
            "ko: https://blog.example.com/tech/가끔-멈추는-배포\n",
            "en: https://blog.example.com/en/tech/",
            "Commit ",
        ],
    );
    assert_eq!(
        world.buttons(),
        [
            "📖 ko",
            "📖 en",
            "📖 ja",
            "🗑 Delete",
            "🙈 Unpublish",
            "↩️ Undo"
        ]
    );
    assert_eq!(world.commits(), 1);
    let head = format!(
        "---\ntitle: \"{TITLE}\"\ndescription: \"열 번에 한 번 멈추던 배포의 원인과 해결\"\ndate: 2027-03-10\n"
    );
    assert_has(
        world.file(NEW_POST),
        &[
            &head,
            "\ntags: [\"Deploy\", \"Debugging\"]\nauthor: \"주인\"\n---\n\n# 가끔 멈추는 배포\n\n",
        ],
    );
    assert!(
        world
            .file(NEW_POST)
            .ends_with(ARTICLE.split("---\n\n").nth(1).unwrap())
    );
    assert_has(
        world.file(&format!("ja/{NEW_POST}")),
        &[
            &translate("한 번도 멈추지 않았다", "ja"),
            &translate("./deploy.sh # 잠금", "ja"),
        ],
    );
    assert_has(&world.asked("writer")[0].last, &[NOTE]);
}

#[tokio::test]
async fn progress_is_one_message_edited_in_place() {
    let world = World::chatted().await;
    let result = world.say("/post").await;

    assert!(world.services().telegram.shown.ends_with(&[
        "1/3 Writing…".into(),
        "2/3 Translating…".into(),
        "3/3 Committing…".into(),
        result
    ]));
    assert_eq!(world.chat().len(), 2);
}

#[tokio::test]
async fn the_row_goes_into_the_table_that_fits_a_tag_in_that_tables_columns() {
    let world = World::chatted().await;
    world.say("/techpost").await;

    let row = format!(
        "| 2027.03.10 | [{TITLE}](./가끔-멈추는-배포.md) | 열 번에 한 번 멈추던 배포의 원인과 해결 |\n"
    );
    let before = String::from_utf8(world.initial["tech/index.md"].clone()).unwrap();
    assert_eq!(
        world.file("tech/index.md"),
        before.replace("| 2026.04.02", &format!("{row}| 2026.04.02"))
    );
    assert_has(
        world.file("en/tech/index.md"),
        &[&format!(
            "| 2027.03.10 | [{}](./가끔",
            translate(TITLE, "en")
        )],
    );
}

#[tokio::test]
async fn the_writer_may_name_the_heading_but_not_invent_one() {
    for (heading, neighbour) in [("Servers", "| [인증서 갱신]"), ("Tools", "| 2026.04.02")] {
        let world = World::chatted().await;
        world.model_writes(
            &ARTICLE.replace("tags:", &format!("heading: {heading}\nhead: evil\ntags:")),
        );
        world.say("/techpost").await;

        assert_has(
            world.asked("writer")[0].body.to_string(),
            &["Servers | Debugging"],
        );
        assert!(
            world
                .file("ja/tech/index.md")
                .lines()
                .skip_while(|line| !line.contains("가끔"))
                .nth(1)
                .unwrap()
                .starts_with(neighbour)
        );
        assert_lacks(world.file(NEW_POST), &["heading:", "head:"]);
    }
}

#[tokio::test]
async fn asking_again_gives_the_recorded_result() {
    let world = World::chatted().await;
    let command = world.update(json!({ "text": "/post" }));
    futures::future::join_all((0..5).map(|_| world.deliver(&command))).await;

    assert_has(world.say("/post").await, &["already published", TITLE]);
    assert_eq!((world.commits(), world.asked("writer").len()), (1, 1));
}

#[tokio::test]
async fn the_next_post_covers_only_what_was_said_since() {
    let world = World::chatted().await;
    world.say("/post").await;
    world.say("버릴 이야기").await;
    world.say("/reset").await;
    assert_has(world.say("/post").await, &["nothing to publish"]);
    world.say("새 이야기").await;
    world.say("/post 봄비").await;

    assert_lacks(&world.asked("writer")[1].last, &[NOTE, "버릴"]);
    assert_has(world.file("blog/봄비-2.md"), &["title: \"봄비\""]);
    assert_eq!(world.files()["blog/봄비.md"], world.initial["blog/봄비.md"]);
}

#[tokio::test]
async fn notes_cost_no_model_call_until_the_post() {
    let world = World::new().await;
    world.say("/notes").await;
    assert_eq!(world.say("첫째").await, "Noted (1).");
    assert_eq!(world.say("둘째").await, "Noted (2).");
    world.say("/post").await;

    assert!(world.asked("chat").is_empty());
    assert_eq!(
        world.asked("writer")[0].last,
        "Owner:\n첫째\n\nOwner:\n둘째"
    );
}

#[tokio::test]
async fn a_section_brings_its_command_folder_style_and_tags() {
    let world = World::configured(
        "[sections.til]\nfolder = \"notes/til\"\nstyle = \"Three sentences.\"\ntags = [\"TIL\"]",
    )
    .await;
    world.say(NOTE).await;
    assert_has(
        world.say("/help").await,
        &["/til – publish the conversation in til", "/usage"],
    );
    assert_has(world.say("/tlil").await, &["There is no /tlil"]);
    world.say("/til").await;

    assert_has(
        world.file("en/notes/til/가끔-멈추는-배포.md"),
        &["tags: [\"TIL\", \"Deploy\""],
    );
    assert_has(
        world.asked("writer")[0].body.to_string(),
        &["Three sentences."],
    );
}

#[tokio::test]
async fn a_title_stays_text_in_the_path_and_the_commit_message() {
    let world = World::chatted().await;
    world.say("/post ../../Index? [skip ci] fixes #3").await;

    assert_eq!(
        world.new_files(),
        PREFIXES.map(|prefix| format!("{prefix}blog/index-skip-ci-fixes-3.md"))
    );
    assert_lacks(
        &world.services().github.git.bot_commits()[0].message,
        &["[skip ci]", "#3"],
    );
}

#[tokio::test]
async fn dead_links_become_text_and_the_owner_is_told() {
    let world = World::new().await;
    let result = world.say("/write # 링크\n\n[없는 글](./gone.md), [있는 글](/tech/Slow-Query/), ![없는 그림](a.png), [밖](www.example.com)").await;

    assert_has(
        world.file("blog/링크.md"),
        &["없는 글, [있는 글](../tech/slow-query.md), 없는 그림, [밖](https://www.example.com)"],
    );
    assert_has(result, &["./gone.md, a.png"]);
}

#[tokio::test]
async fn the_bot_speaks_the_owners_language() {
    let world = World::new().await;
    for (language, expected) in [
        ("ko", "아직 발행할 내용이 없습니다"),
        ("ja-JP", "まだ公開する内容がありません"),
        ("de", "nothing to publish"),
    ] {
        assert_has(
            world
                .send(json!({ "text": "/post", "from": { "id": 77, "language_code": language } }))
                .await,
            &[expected],
        );
    }
}

#[tokio::test]
async fn usage_shows_calls_tokens_and_cost() {
    let world = World::with(blog::vitepress(), &[("MODEL_PRICES", "chat=1000/0")]).await;
    world.say(NOTE).await;
    world.wait(crate::world::DAY).await;
    world.say(NOTE).await;

    let usage = world.say("/usage").await;
    assert_has(
        usage,
        &[
            "Today\nchat: calls 1, tokens in 100, out 8, $0.1000",
            "This month\nchat: calls 2, tokens in 200",
        ],
    );
}

#[tokio::test]
async fn the_budget_stops_a_call_before_it_is_made() {
    let world = World::with(blog::vitepress(), &[("MODEL_MONTHLY_TOKENS", "3000")]).await;
    world.say(NOTE).await;

    assert_has(world.say("/post").await, &["monthly token budget"]);
    assert!(world.asked("writer").is_empty());
}
