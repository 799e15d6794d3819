//! Whatever the owner sends arrives whole.

use crate::fakes::blog::{self, NOTE, photo};
use crate::fakes::model::Answer;
use crate::world::{Backend, DRAFT_BUTTONS, MINUTE, World, assert_has, assert_lacks};
use image::ImageDecoder;
use serde_json::{Value, json};

const CLEAN: &str = "---\ntitle: \"회고: 첫 달 #1\"\ndate: 2026-02-03\ntags: [일, 생각]\nseries: 기록\n---\n\n첫 문단이다.\n\n둘째 문단이다.\n";

async fn heard(fields: Value) -> String {
    let world = World::new().await;
    world.send(fields).await;
    world.asked("chat")[0].last.clone()
}

/// Claims every update before any worker starts, as a burst does.
async fn burst(world: &World, messages: Vec<Value>) {
    let mut wakes = Vec::new();
    for fields in messages {
        wakes.extend(world.claim(&world.update(fields)).await);
    }
    futures::future::join_all(wakes.into_iter().map(|wake| world.work(wake))).await;
}

#[tokio::test]
async fn entities_become_markdown_again() {
    let entity = |kind, offset, length| json!({ "type": kind, "offset": offset, "length": length, "url": "https://a.io/(x)", "language": "sh" });
    let entities = [
        entity("bold", 3, 7),
        entity("code", 6, 3),
        entity("text_link", 10, 2),
        entity("pre", 13, 5),
        entity("blockquote", 19, 3),
        entity("italic", 23, 4),
    ];

    let text =
        heard(json!({ "text": "😀 굵은 a`b 링크 ls -l\n인용문\ninit.py", "entities": entities }))
            .await;
    assert_eq!(
        text,
        "😀 **굵은 ``a`b``** [링크](https://a.io/%28x%29) \n```sh\nls -l\n```\n> 인용문\n\n__init__.py"
    );
}

#[tokio::test]
async fn a_rich_message_is_read_and_an_unknown_block_is_reported() {
    let world = World::new().await;
    let cells = json!([[{ "text": "a|b" }], [{ "text": { "type": "code", "text": "c" } }]]);
    let item = json!({ "label": "1.", "blocks": [{ "type": "paragraph", "text": [{ "type": "bold", "text": "굵게" }, " 끝"] }] });
    let blocks = json!([{ "type": "heading", "size": 2, "text": "제목" }, { "type": "list", "items": [item] }, { "type": "table", "cells": cells }, { "type": "map" }]);

    assert_has(
        world
            .send(json!({ "rich_message": { "blocks": blocks } }))
            .await,
        &["left out: map"],
    );
    assert_eq!(
        world.asked("chat")[0].last,
        "## 제목\n\n1. **굵게** 끝\n\n| a\\|b |\n| --- |\n| `c` |"
    );
}

#[tokio::test]
async fn a_paste_cut_inside_a_code_block_is_one_post() {
    let world = World::new().await;
    let code = "echo line\n".repeat(220);
    let pre = |offset, length| json!([{ "type": "pre", "offset": offset, "length": length, "language": "sh" }]);
    let first = json!({ "text": format!("/write # 긴 글\n{}", code.trim()), "entities": pre(13, code.len() - 1) });
    burst(
        &world,
        vec![
            first,
            json!({ "text": "echo last\n끝이다.", "entities": pre(0, 9) }),
        ],
    )
    .await;

    assert!(
        world
            .file("blog/긴-글.md")
            .ends_with(&format!("```sh\n{code}echo last\n```\n끝이다.\n"))
    );
    assert_eq!((world.commits(), world.chat().len()), (1, 1));
}

#[tokio::test]
async fn an_album_is_one_turn_and_its_photos_land_only_with_the_post() {
    let world = World::new().await;
    let item = |shade| json!({ "photo": [world.services().telegram.upload(photo(16, 8, shade))], "media_group_id": "g", "caption": if shade == 9 { "책상 사진" } else { "" } });
    burst(&world, vec![item(1), item(9), item(200)]).await;
    assert_eq!(world.chat().len(), 1);
    assert_lacks(world.take_calls("github").join("\n"), &["POST blobs"]);
    world.model_writes("# 책상\n\n![정리한 책상](photo-2)\n\n끝이다.\n\n![](photo-1) ![](photo-3)");
    world.say("/post").await;

    for role in ["chat", "writer"] {
        assert_eq!(
            world.asked(role)[0]
                .body
                .to_string()
                .matches("data:image/jpeg")
                .count(),
            3
        );
    }
    assert_has(
        world.file("blog/책상.md"),
        &[
            "![정리한 책상](/images/2027-03-10-",
            "끝이다.\n\n![책상](/images/",
        ],
    );
    assert_eq!(
        world.file("ja/blog/책상.md").matches("](/images/").count(),
        3
    );
    assert_eq!((world.commits(), world.new_files().len()), (1, 6));
}

#[tokio::test]
async fn a_photo_file_is_turned_upright_scaled_and_stripped() {
    let world = World::new().await;
    world.model_writes("# 사진\n\n![](photo-1)");
    world
        .send_file("IMG.JPG", photo(2000, 40, 128), "/post")
        .await;

    let published = world
        .files()
        .remove(
            world
                .new_files()
                .iter()
                .find(|path| path.ends_with(".jpg"))
                .unwrap(),
        )
        .unwrap();
    let mut decoder =
        image::codecs::jpeg::JpegDecoder::new(std::io::Cursor::new(&published)).unwrap();
    assert_eq!(
        (decoder.dimensions(), decoder.exif_metadata().unwrap()),
        ((32, 1600), None)
    );
}

#[tokio::test]
async fn a_late_part_of_a_paste_is_waited_for() {
    for (first_part_units, late) in [(2500, 3), (4090, 7)] {
        let world = World::new().await;
        let first = format!("/write # 긴 글\n\n{}", "가 ".repeat(first_part_units / 2));
        let second = async {
            tokio::time::sleep(std::time::Duration::from_secs(late)).await;
            world.say("마지막 문단이다.").await
        };
        tokio::join!(world.say(first.trim_end()), second);

        assert_has(world.file("blog/긴-글.md"), &["마지막 문단이다."]);
    }
}

#[tokio::test]
async fn a_paste_that_ends_on_a_full_part_waits_as_a_draft() {
    let world = World::new().await;
    let wake = world
        .claim(&world.update(json!({ "text": format!("/write # 긴 글\n\n{}", "가".repeat(4080)) })))
        .await;
    world.wait(MINUTE).await;
    world.work(wake.unwrap()).await;

    assert_has(world.chat().concat(), &["check that the text is whole"]);
    assert_eq!(
        (world.commits(), world.buttons()),
        (0, DRAFT_BUTTONS.map(String::from).to_vec())
    );
}

#[tokio::test]
async fn an_italic_word_is_a_python_name_only_in_code() {
    let italic = |offset| json!({ "type": "italic", "offset": offset, "length": 4 });
    let entities = [italic(4), italic(17), italic(26)];

    let text =
        heard(json!({ "text": "the main one, if name == \"main\"", "entities": entities })).await;
    assert_eq!(text, "the *main* one, if __name__ == \"__main__\"");
}

#[tokio::test]
async fn each_forum_topic_is_its_own_conversation() {
    let world = World::new().await;
    let in_topic = |topic, text| json!({ "text": text, "chat": { "id": -100 }, "message_thread_id": topic, "is_topic_message": true });
    world.send(in_topic(5, "다섯")).await;
    world.send(in_topic(6, "여섯")).await;
    world.send(in_topic(5, "/post@other_bot")).await;
    assert_eq!(world.commits(), 0);
    world.send(in_topic(5, "/post@test_bot")).await;

    assert_lacks(&world.asked("writer")[0].last, &["여섯"]);
    assert_eq!(
        (
            world.commits(),
            world.last_message()["message_thread_id"].as_i64()
        ),
        (1, Some(5))
    );
}

#[tokio::test]
async fn what_cannot_be_read_gets_one_line_and_blocks_nothing() {
    let world = World::chatted().await;
    assert_has(
        world.send(json!({ "sticker": {} })).await,
        &["left out: sticker"],
    );
    assert_has(
        world.send_file("a.pdf", "%PDF", "").await,
        &["left out: a.pdf"],
    );
    assert_has(
        world.send_file("a.png", "not a picture", "").await,
        &["could not read a.png"],
    );
    assert_has(
        world.send(json!({ "document": { "file_id": "x", "file_name": "a.md", "file_size": 9_000_000 } })).await,
        &["over the limit"],
    );
    assert_has(world.say(&"가".repeat(100_000)).await, &["over 256 KB"]);
    world.say("/post").await;

    assert_eq!(world.asked("writer")[0].last.matches("Owner:").count(), 1);
}

#[tokio::test]
async fn a_file_as_people_save_it_gives_the_clean_files_result() {
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let variants = [
        format!("\u{feff}\n{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace("title:", "Title :").replace("tags:", "TAGS:").replace("---\n", "--- \n"),
        CLEAN.replace('"', ""),
        CLEAN.replace("#1\"", "#1\" # 가제").replace(" [일, 생각]", "\n  - 일 # 첫째\n# - 뺀 것\n  - 생각"),
 CLEAN.replace('\n', "\r"),
        CLEAN.replace("[일, 생각]", "일, 생각"),
        CLEAN.replace("[일, 생각]", "#일 #생각"),
        CLEAN.replace(" [일, 생각]", "\n\t- 일\n\t- 생각"),
        CLEAN.replace("2026-02-03", "2026. 2. 3."),
        CLEAN.replace("2026-02-03", "2026년 2월 3일"),
        CLEAN.replace("2026-02-03", "February 3rd, 2026"),
        CLEAN.replace("2026-02-03", "'2026-02-02T15:00:00Z'"),
        CLEAN.replace("title: \"회고: 첫 달 #1\"\n", "").replace("\n첫 문단", "\n# 회고: 첫 달 #1\n첫 문단"),
        "+++\ntitle = \"회고: 첫 달 #1\"\ndate = 2026-02-03\ntags = [\"일\", \"생각\"]\nseries = \"기록\"\n+++\n첫 문단이다.\n\n둘째 문단이다.".into(),
        unicode_normalization::UnicodeNormalization::nfd(CLEAN).collect(),
    ];
    let publish = |file: Vec<u8>| async {
        let world = World::new().await;
        world.send_file("글.MD", file, "/write").await;
        world.file("blog/회고-첫-달-1.md")
    };
    let clean = publish(CLEAN.into()).await;
    assert_has(
        &clean,
        &[
            "title: \"회고: 첫 달 #1\"\ndate: 2026-02-03\ntags: [\"일\", \"생각\"]",
            "series: \"기록\"",
        ],
    );
    for file in variants.map(Vec::from).into_iter().chain([utf16]) {
        assert_eq!(
            publish(file.clone()).await,
            clean,
            "{}",
            String::from_utf8_lossy(&file)
        );
    }
}

#[tokio::test]
async fn an_unclear_file_gets_a_message_that_names_the_cause() {
    let world = World::new().await;
    let cases = [
        (
            CLEAN.replace("2026-02-03", "02/03/2026").into(),
            "either number could be the month",
        ),
        (
            CLEAN.replace("2026-02-03", "어제").into(),
            "cannot read “어제” as a date",
        ),
        (CLEAN.replace("기록\n---", "기록").into(), "never closed"),
        (CLEAN.replace("series", "title").into(), "gives title twice"),
        (
            encoding_rs::EUC_KR.encode(CLEAN).0.into_owned(),
            "not UTF-8",
        ),
        (Vec::from("# 제목뿐"), "no text"),
    ];
    for (file, cause) in cases {
        assert_has(world.send_file("a.md", file, "/write").await, &[cause]);
    }
    assert_eq!(world.commits(), 0);
}

#[tokio::test]
async fn the_owners_keys_stay_unless_they_would_run_code() {
    let world = World::new().await;
    let result = world.say("/write ---\ntitle: 키\nslug: My Keys\noutline: [2, 3]\nhead:\n  - [script, {}, 'alert(1)']\n---\n본문이다.").await;

    assert_has(world.file("en/blog/my-keys.md"), &["outline: [2, 3]"]);
    assert_lacks(world.file("blog/my-keys.md"), &["alert"]);
    assert_has(result, &["left out: head"]);
}

#[tokio::test]
async fn text_in_another_language_is_filed_under_it() {
    let world = World::new().await;
    world
        .say("/write # 雨の日\n\n今日は一日中 Docker と格闘していました。")
        .await;

    assert_has(world.file("ja/blog/雨の日.md"), &["今日は一日中"]);
    assert!(
        world
            .asked("translator")
            .iter()
            .all(|ask| ask.language != "ja")
    );
}

#[tokio::test]
async fn a_long_answer_arrives_whole_with_its_formatting() {
    let world = World::new().await;
    world.model_does(|_, _| {
        Answer::whole(
            (0..900)
                .map(|number| format!("**n{number}** <T> a_b 2*3*4"))
                .collect::<Vec<_>>()
                .join(" "),
        )
    });
    world.say(NOTE).await;

    assert_eq!(
        world.chat().concat(),
        (0..900)
            .map(|number| format!("n{number} <T> a_b 2*3*4"))
            .collect::<Vec<_>>()
            .join(" ")
    );
    let bold: usize = world
        .services()
        .telegram
        .messages
        .iter()
        .map(|message| message["entities"].as_array().unwrap().len())
        .sum();
    assert_eq!(bold, 900);
}

#[tokio::test]
async fn a_conversation_of_a_thousand_messages_reaches_the_writer_whole() {
    use oncepress::store::{Key, Record};
    let world = World::on(Backend::DynamoDb, blog::vitepress(), &[]).await;
    let mut random = fastrand::Rng::with_seed(2);
    let mut open = json!({});
    // Stored directly in format 1, which also shows that it stays readable. Together they span two query pages.
    for batch in 0..10 {
        let turn = |number: usize| {
            let (order, text) = (
                format!("00000000001-{number:010}"),
                format!(
                    "메모{number} {}",
                    (0..1200).map(|_| random.alphabetic()).collect::<String>()
                ),
            );
            open[&order] = json!([text.len(), 0]);
            Record::new(
                Key::new("5550001#77", format!("turn#{order}")),
                &json!({ "parts": [[number, text]] }),
            )
            .put()
        };
        assert!(
            world
                .bot
                .core
                .store
                .write((batch * 100..batch * 100 + 100).map(turn).collect())
                .await
                .unwrap()
        );
    }
    world
        .bot
        .core
        .store
        .insert(Record::new(
            Key::new("5550001#77", "conversation"),
            &json!({ "open": open }),
        ))
        .await
        .unwrap();
    world.say("마지막").await;
    world.say("/post").await;

    assert_eq!(
        world.asked("writer")[0].last.matches("Owner:").count(),
        1001
    );
    assert_eq!(world.commits(), 1);
}
