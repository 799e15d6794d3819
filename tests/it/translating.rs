//! Every translation is checked before it is published.

use crate::fakes::blog::{self, ARTICLE, NEW_POST, NOTE};
use crate::fakes::door::Reply;
use crate::fakes::model::{Answer, Ask, translate};
use crate::world::{Backend, World, assert_has, assert_lacks};
use serde_json::json;
use std::time::Duration;

fn expected(language: &str) -> String {
    let body = ARTICLE.split("---\n\n").nth(1).unwrap();
    translate(body, language)
}

#[tokio::test]
async fn each_kind_of_slip_is_caught_and_retried() {
    let slips: [fn(&Ask, String) -> Answer; 10] = [
        |_, text| {
            Answer::whole(format!(
                "Here you are:\n```markdown\n{text}\n```\nAnything else?"
            ))
        },
        |_, text| Answer::Stream(text.chars().take(40).collect(), Some("length")),
        |_, text| Answer::Stream(text, None),
        |_, text| Answer::whole(text.replace("⟦end⟧", "")),
        |_, text| Answer::whole(text.replace("⟦2⟧", "")),
        |ask, _| Answer::whole(&ask.last),
        |ask, _| {
            Answer::whole(translate(
                &ask.last,
                if ask.language == "ja" { "en" } else { "ja" },
            ))
        },
        |_, text| {
            Answer::whole(
                text.replace("waiting for lock", "attente")
                    .replace("/locks", "/fr/locks"),
            )
        },
        |_, text| Answer::whole(text.replace("\n- ", " ").replace(" |\n|:", " | x |\n|:")),
        |_, _| Answer::Stream(String::new(), Some("content_filter: RECITATION")),
    ];
    let case = |(number, slip): (usize, fn(&Ask, String) -> Answer)| async move {
        let (world, mut seen) = (World::chatted().await, std::collections::HashSet::new());
        world.model_does(move |ask, text| {
            let blocks: Vec<_> = ask
                .last
                .split("\n\n")
                .filter_map(|block| block.lines().nth(1))
                .collect();
            let fresh = blocks
                .into_iter()
                .filter(|block| seen.insert(format!("{}{block}", ask.language)))
                .count();
            if ask.role == "translator" && fresh > 0 {
                slip(ask, text)
            } else {
                Answer::whole(text)
            }
        });
        world.say("/techpost").await;
        for language in ["en", "ja"] {
            let page = world.file(&format!("{language}/{NEW_POST}"));
            assert!(
                page.ends_with(&expected(language)),
                "slip {number}:\n{page}"
            );
        }
    };
    futures::future::join_all(slips.into_iter().enumerate().map(case)).await;
}

#[tokio::test]
async fn code_and_front_matter_are_never_sent_and_the_glossary_is() {
    let world = World::configured("[glossary]\n\"잠금\" = { en = \"mutex\" }").await;
    world.say("/write ---\ntitle: 제목이다\ntags: [꼬리표]\n---\n1. 잠금을 건다\n\n   ```sh\n   비밀 코드\n   ```\n2. 끝낸다").await;

    let requests: Vec<_> = world
        .asked("translator")
        .iter()
        .map(|ask| ask.body.to_string())
        .collect();
    assert_lacks(requests.concat(), &["비밀 코드", "title:", "꼬리표"]);
    assert_eq!(
        requests
            .iter()
            .filter(|request| request.contains("잠금 → mutex"))
            .count(),
        1
    );
    assert_has(
        world.file("en/blog/제목이다.md"),
        &[&format!(
            "1. {}\n\n   ```sh\n   비밀 코드",
            translate("잠금을 건다", "en")
        )],
    );
}

#[tokio::test]
async fn a_language_that_keeps_failing_is_left_out_and_can_be_retried() {
    let world = World::chatted().await;
    world.model_does(|ask, text| {
        Answer::whole(if ask.language == "ja" {
            ask.last.clone()
        } else {
            text
        })
    });
    assert_has(
        world.say("/techpost").await,
        &["translation into ja failed"],
    );
    assert_eq!(world.new_files().len(), 2);

    world.model_does(|_, text| Answer::whole(text));
    world.tap("Retry").await;
    assert!(
        world
            .file(&format!("ja/{NEW_POST}"))
            .ends_with(&expected("ja"))
    );
    assert_has(world.file("ja/tech/index.md"), &["| 2027.03.10 | ["]);
}

#[tokio::test]
async fn a_cut_off_or_filtered_article_is_never_published() {
    for (reason, said) in [("length", "cut off"), ("content_filter", "content filter")] {
        let world = World::chatted().await;
        world.model_does(move |ask, text| {
            Answer::Stream(
                text,
                Some(if ask.role == "writer" { reason } else { "stop" }),
            )
        });

        assert_has(world.say("/post").await, &[said]);
        assert_eq!(
            (world.commits(), world.buttons()),
            (0, vec!["Retry".into(), "Cancel".into()])
        );
    }
}

#[tokio::test]
async fn a_writers_preamble_and_fence_are_dropped() {
    let world = World::chatted().await;
    world.model_writes(&format!(
        "Sure, here is the post:\n\n```markdown\n{ARTICLE}```\n\nLet me know!"
    ));
    world.say("/techpost").await;

    assert!(world.file(NEW_POST).ends_with("멈추지 않았다.\n"));
    assert_lacks(world.file(NEW_POST), &["Sure", "```markdown"]);
}

#[tokio::test]
async fn links_to_headings_and_posts_resolve_within_each_language() {
    let world = World::new().await;
    world.edit_by_hand(
        &format!("en/{}", blog::OLD_POST),
        "## 준비",
        "## Getting ready",
    );
    world.say("/write # 링크\n\n[아래](#결론), [봄비](/blog/봄비), [준비](</tech/인증서 갱신 (자동), 첫 시도#준비>)\n\n## 결론\n\n끝이다.").await;

    let anchor = format!("](#{})", translate("결론", "en"));
    assert_has(
        world.file("en/blog/링크.md"),
        &[&anchor, "](./봄비.md)", "%20첫%20시도.md#getting-ready)"],
    );
}

#[tokio::test]
async fn an_ordinary_post_stays_within_the_quota_and_a_setting_lowers_it() {
    let article = format!(
        "{ARTICLE}{}",
        (0..30)
            .map(|number| format!(
                "\n{number}번째로 덧붙이는 문단이고 길이는 한 문장이 조금 넘는다.\n"
            ))
            .collect::<String>()
    );
    for (setting, most) in [("", 14), ("2", 2)] {
        let world = World::with(blog::vitepress(), &[("MODEL_TRANSLATOR_CALLS", setting)]).await;
        world.model_writes(&article);
        world.say(NOTE).await;
        world.say("/post").await;

        assert!((2..=most).contains(&world.asked("translator").len()));
        assert_eq!(world.new_files().len(), 3);
    }
}

#[tokio::test]
async fn a_piece_that_leaves_just_before_the_end_is_shared_among_the_spare_calls() {
    let paragraph = |number| {
        format!(
            "{number}번째 문단. {}\n\n",
            ["인증서를 다시 받았다."; 12].join(" ")
        )
    };
    let world = World::chatted().await;
    world.model_writes(&format!(
        "# 긴 글\n\n{}## 끝\n\n이제 끝이다.\n",
        (1..=5).map(paragraph).collect::<String>()
    ));
    world.door.services().model.pace = |role| match role {
        "writer" => (Duration::ZERO, Duration::from_millis(1)),
        _ => (Duration::from_secs(1), Duration::ZERO),
    };
    world.say("/post").await;

    let asked = world.asked("translator");
    assert!(
        asked.len() <= 14
            && asked
                .iter()
                .any(|ask| ask.last.contains("1번째") && !ask.last.contains("3번째"))
    );
    assert_eq!(
        world
            .file("en/blog/긴-글.md")
            .matches(&translate("인증서를 다시 받았다.", "en"))
            .count(),
        60
    );
}

#[tokio::test]
async fn a_rate_limit_merges_what_is_left() {
    let (world, mut calls) = (World::new().await, 0);
    let body: String = (0..20)
        .map(|number| {
            format!("{number}번째 문단이고 길이는 한 문장이 조금 넘을 정도로 적당히 길게 썼다.\n\n")
        })
        .collect();
    world.model_does(move |_, text| {
        calls += 1;
        if calls <= 14 {
            Answer::Exactly(Reply::json(429, json!({})).header("retry-after", "0.2"))
        } else {
            Answer::whole(text)
        }
    });
    world.say(&format!("/write # 제목이다\n\n{body}")).await;

    assert_eq!(
        (world.asked("translator").len(), world.new_files().len()),
        (16, 3)
    );
}

#[tokio::test]
async fn one_language_needs_no_translator_and_ten_all_arrive() {
    for (languages, pages) in [("ko", 1), ("ko,en,ja,fr,de,es,pt-BR,it,nl,vi", 10)] {
        let world = World::with(blog::vitepress(), &[("BLOG_LANGUAGES", languages)]).await;
        world.say(&format!("/write {ARTICLE}")).await;

        assert_eq!(world.new_files().len(), pages);
        assert_eq!(world.asked("translator").len(), pages - 1);
    }
}

#[tokio::test]
async fn a_200_kb_post_lands_in_five_languages_on_dynamodb() {
    let world = World::on(
        Backend::DynamoDb,
        blog::vitepress(),
        &[("BLOG_LANGUAGES", "ko,en,ja,fr,de")],
    )
    .await;
    let mut random = fastrand::Rng::with_seed(1);
    let body: String = (0..170)
        .map(|_| {
            (0..400)
                .map(|_| random.char('가'..='힣'))
                .collect::<String>()
                + "\n\n"
        })
        .collect();
    world
        .send_file("big.md", format!("# 큰 글\n\n{body}"), "/write")
        .await;

    assert!(body.len() > 200_000);
    assert!(
        world
            .file("de/blog/큰-글.md")
            .ends_with(&format!("{}\n", translate(body.trim(), "de")))
    );
    assert_eq!((world.commits(), world.new_files().len()), (1, 5));
}

#[tokio::test]
async fn a_quoted_error_may_stay_in_english() {
    let world = World::with(blog::vitepress(), &[("BLOG_LANGUAGES", "en,ko")]).await;
    world.model_does(|ask, _| {
        Answer::whole(
            ask.last
                .replace("Builds", "빌드")
                .replace("It broke again on us today.", "오늘 또 깨졌다."),
        )
    });
    world.say("/write # Builds\n\nIt broke again on us today.\n\n> error: could not compile the crate due to previous error").await;

    assert_has(
        world.file("blog/builds.md"),
        &["오늘 또 깨졌다.\n\n> error: could not compile"],
    );
}
