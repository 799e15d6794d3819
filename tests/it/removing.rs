//! Listing, deleting, unpublishing and undoing.

use crate::fakes::blog::{self, NEW_POST, OLD_POST, PREFIXES};
use crate::fakes::model::Answer;
use crate::world::{World, assert_has, assert_lacks};

async fn delete_old_post(world: &World) -> String {
    world.say("/delete 인증서").await;
    world.tap("인증서 갱신").await;
    world.tap("Delete").await
}

#[tokio::test]
async fn a_post_just_made_goes_in_one_tap_and_can_be_asked_for_again() {
    let world = World::chatted().await;
    world.say("/techpost").await;
    assert_has(
        world.tap("Delete").await,
        &["Deleted", "/post writes it again"],
    );
    assert_eq!(world.files(), world.initial);

    world.say("/techpost").await;
    assert_eq!((world.commits(), world.new_files().len()), (3, 3));
}

#[tokio::test]
async fn a_button_works_from_the_repository_alone() {
    let mut world = World::chatted().await;
    world.say("/techpost").await;
    world.lose_the_store();

    assert_has(
        world.tap("Delete").await,
        &["Delete this post (ko, en, ja)?"],
    );
    world.tap("Delete").await;
    assert_eq!(world.files(), world.initial);
}

#[tokio::test]
async fn deleting_does_what_the_confirmation_said() {
    let world = World::new().await;
    world.push(
        ".vitepress/config.mts",
        "export default { themeConfig: { nav: [{ link: '/tech/인증서 갱신 (자동), 첫 시도' }] } }",
    );
    world.say("/delete").await;
    assert_eq!(
        world.buttons(),
        [
            "2026-05-03 봄비",
            "2026-04-02 느린 쿼리",
            "2026-03-01 인증서 갱신"
        ]
    );
    assert_has(
        world.tap("인증서").await,
        &[
            "tech/index.md",
            "tech/slow-query.md",
            "only.svg",
            ".vitepress/config.mts",
        ],
    );
    world.tap("Delete").await;

    let gone: Vec<_> = world
        .initial
        .keys()
        .filter(|path| !world.files().contains_key(*path))
        .cloned()
        .collect();
    assert_eq!(
        gone,
        [
            format!("en/{OLD_POST}"),
            format!("ja/{OLD_POST}"),
            "public/images/only.svg".into(),
            OLD_POST.into()
        ]
    );
    assert_has(
        world.file("ja/tech/slow-query.md"),
        &["\n지난 글에 이어서 쓴다."],
    );
    assert_has(
        world.file("tech/index.md"),
        &["|---|---|---|\n\n## Debugging"],
    );
    assert_eq!(world.commits(), 1);
}

#[tokio::test]
async fn every_spelling_of_a_link_is_found() {
    let world = World::new().await;
    let links = "[a](/blog/봄비) [b](../blog/%EB%B4%84%EB%B9%84.html#x) [c][r] <a href=\"/blog/봄비.md\">d</a> [e](https://blog.example.com/blog/봄비)\n\n\
        `[f](/blog/봄비)` [g](/en/blog/봄비)x\n\n[r]: <../blog/봄비.md>\n";
    world.push("tech/links.md", links);
    world.push(
        "blog/index.md",
        "# Blog\n\n- 2026-05-03 [봄비](봄비.md) 비 온 날\n- 이 목록은 [봄비](봄비) 뒤에 만들었다\n",
    );
    world.say("/delete 봄비").await;
    world.tap("봄비").await;
    world.tap("Delete").await;

    assert_eq!(
        world.file("tech/links.md"),
        "a b c d e\n\n`[f](/blog/봄비)` gx\n\n"
    );
    assert_eq!(
        world.file("blog/index.md"),
        "# Blog\n\n- 이 목록은 봄비 뒤에 만들었다\n"
    );
}

#[tokio::test]
async fn a_link_added_after_the_confirmation_brings_a_new_one() {
    let world = World::new().await;
    world.say("/delete 봄비").await;
    world.tap("봄비").await;
    world.push("about.md", "[비](/blog/봄비)");

    assert_has(world.tap("Delete").await, &["Delete this post", "about.md"]);
    assert_eq!(world.commits(), 0);
}

#[tokio::test]
async fn a_double_tap_deletes_once_and_leaves_the_result() {
    let world = World::chatted().await;
    world.say("/post").await;
    let taps = [world.tap_update("Delete"), world.tap_update("Delete")];
    world.deliver(&taps[0]).await;

    assert_has(
        world.deliver(&taps[1]).await,
        &["no longer in the repository"],
    );
    assert_has(&world.chat()[1], &["Deleted"]);
    assert_eq!(world.commits(), 2);
}

#[tokio::test]
async fn an_ambiguous_token_deletes_nothing() {
    let world = World::new().await;
    // The paths of these two share the first ten hex digits of their MD5.
    for name in COLLIDING {
        world.push(
            &format!("blog/{name}.md"),
            &blog::post("쌍둥이", "2026-01-01", "본문"),
        );
    }
    world.say("/delete 쌍둥이").await;

    assert_has(world.tap("쌍둥이").await, &["more than one post"]);
    assert_eq!(world.commits(), 0);
}

const COLLIDING: [&str; 2] = ["n2251943", "n2292450"];

#[tokio::test]
async fn unpublishing_hides_every_language_and_the_list_brings_it_back() {
    let world = World::new().await;
    world.say("/unpublish").await;
    world.tap("인증서").await;
    assert_has(
        world.crash_during(world.tap("Unpublish")).await,
        &["Unpublished"],
    );
    assert!(PREFIXES.iter().all(|prefix| {
        world
            .files()
            .contains_key(&format!("{prefix}{OLD_POST}.draft"))
    }));
    assert_lacks(
        world.file("en/tech/index.md") + &world.file("en/tech/slow-query.md"),
        &["%20갱신"],
    );

    world.say("/posts").await;
    world.tap("🙈 2026-03-01").await;
    world.crash_during(world.tap("Publish again")).await;
    assert_eq!(world.files(), world.initial);
}

#[tokio::test]
async fn publishing_again_without_the_store_adds_a_row_and_drops_dead_links() {
    let mut world = World::new().await;
    world.say("/unpublish 쿼리").await;
    world.tap("쿼리").await;
    world.tap("Unpublish").await;
    delete_old_post(&world).await;
    world.lose_the_store();
    world.say("/posts 쿼리").await;
    world.tap("쿼리").await;
    world.tap("Publish again").await;

    assert_has(world.file("tech/slow-query.md"), &["\n지난 글에 이어서"]);
    assert_has(
        world.file("ja/tech/index.md"),
        &["[느린 쿼리](./slow-query.md)"],
    );
}

#[tokio::test]
async fn undoing_a_delete_keeps_later_edits() {
    let world = World::new().await;
    delete_old_post(&world).await;
    world.edit_by_hand("tech/index.md", "Notes from work.", "Notes.");
    world.edit_by_hand("tech/slow-query.md", "![그림]", "![도표]");
    assert_has(world.crash_during(world.tap("Undo")).await, &["Undone"]);

    let mut expected = world.initial.clone();
    for (path, old, new) in [
        ("tech/index.md", "Notes from work.", "Notes."),
        ("tech/slow-query.md", "![그림]", "![도표]"),
    ] {
        expected.insert(
            path.into(),
            String::from_utf8_lossy(&expected[path])
                .replace(old, new)
                .into(),
        );
    }
    assert_eq!(world.files(), expected);
}

#[tokio::test]
async fn undoing_a_post_leaves_its_neighbours_row_and_mends_later_links() {
    let world = World::chatted().await;
    world.say("/techpost").await;
    let undo = world.tap_update("Undo");
    world.say("/write ---\ntitle: 다음 글\nsection: tech\ntags: Debugging\n---\n[앞 글](./가끔-멈추는-배포.md)에서 이어진다.").await;
    world.deliver(&undo).await;

    assert_lacks(world.file("tech/index.md"), &["가끔"]);
    assert_has(world.file("tech/index.md"), &["[다음 글]"]);
    assert_has(world.file("tech/다음-글.md"), &["\n앞 글에서 이어진다."]);
}

#[tokio::test]
async fn an_undo_that_would_lose_an_edit_changes_nothing() {
    let world = World::chatted().await;
    world.say("/techpost").await;
    world.edit_by_hand(NEW_POST, "스무 번", "서른 번");

    assert_has(world.tap("Undo").await, &["clashes", NEW_POST]);
    assert_eq!(world.commits(), 1);
}

#[tokio::test]
async fn a_restored_post_is_not_published_a_second_time() {
    let world = World::chatted().await;
    world.say("/post").await;
    world.tap("Delete").await;
    world.tap("Undo").await;
    world.say("/post").await;

    assert_eq!((world.commits(), world.new_files().len()), (3, 3));
}

#[tokio::test]
async fn a_large_blog_costs_few_calls_and_pages_through() {
    let mut world = World::with(blog::with_posts(400), &[]).await;
    assert_has(world.say("/posts").await, &["403 (1/51)"]);
    assert!(world.take_calls("github").len() <= 9);
    assert_has(world.tap("▶").await, &["(2/51)"]);
    world.restart();
    world.take_calls("github");

    world.say("/delete 기록 399호").await;
    assert_eq!(world.take_calls("github").len(), 2);
    world.tap("399").await;
    world.tap("Delete").await;
    assert!(world.take_calls("github").len() <= 9);
    assert!(!world.files().contains_key("ja/blog/log-399.md"));
}

#[tokio::test]
async fn a_truncated_listing_misses_no_post() {
    let world = World::with(blog::with_posts(10), &[]).await;
    world.services().github.listing_limit = Some(15);

    assert_has(world.say("/posts").await, &["Posts: 13"]);
}

#[tokio::test]
async fn undoing_a_post_does_not_strand_a_later_translation() {
    let world = World::new().await;
    world.model_does(|ask, text| {
        Answer::whole(if ask.language == "ja" {
            String::new()
        } else {
            text
        })
    });
    world.say("/write # 글\n\n본문이다.").await;
    world.push("ja/blog/글.md", "# 記事\n");

    assert_has(world.tap("Undo").await, &["clashes", "ja/blog/글.md"]);
}
