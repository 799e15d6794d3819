//! Only the photos that the approved text shows are in the repository.

use crate::fakes::blog::{self, files, photo};
use crate::fakes::model::change;
use crate::world::{World, assert_has, assert_lacks};
use serde_json::json;

const BOTH: &str = "# 정원\n\n꽃이 피었다.\n\n![장미](photo-1)\n\n![담장](photo-2)\n\n끝이다.";

async fn with_two_photos(article: &str) -> World {
    let world = World::new().await;
    world.send_file("a.jpg", photo(16, 8, 10), "장미다").await;
    world
        .send_file("b.jpg", photo(16, 8, 200), "이건 넣지 마")
        .await;
    world.model_writes(article);
    world
}

fn uploaded(world: &World) -> usize {
    world
        .services()
        .github
        .git
        .blobs
        .values()
        .filter(|blob| blob.starts_with(b"\xff\xd8"))
        .count()
}

fn served(world: &World) -> usize {
    world
        .files()
        .keys()
        .filter(|path| path.ends_with(".jpg"))
        .count()
}

async fn delete(world: &World, title: &str) {
    world.open(title).await;
    world.tap("Delete").await;
    assert_has(world.tap("Delete").await, &["Deleted"]);
}

#[tokio::test]
async fn one_that_the_writer_left_out_stays_private_until_it_is_added() {
    let world = with_two_photos(&BOTH.replace("![담장](photo-2)\n\n", "")).await;
    assert_has(
        world.say("/post").await,
        &["✅", "left out, which stay private: 2"],
    );
    assert_eq!(uploaded(&world), 1);

    assert_has(
        world.tap("Add photo 2").await,
        &["+ ![정원](/images/2027-03-10-", "@@ public/images/"],
    );
    assert_eq!(uploaded(&world), 1);
    world.tap("Apply").await;
    assert_eq!(served(&world), 2);
    assert_eq!(
        world.file("ja/blog/정원.md").matches("](/images/").count(),
        2
    );
    assert_lacks(world.at_github(), &["넣지 마"]);
}

#[tokio::test]
async fn one_that_is_revised_out_of_a_draft_is_never_uploaded() {
    let world = with_two_photos(BOTH).await;
    world.say("/draft").await;
    world.revise("![담장](photo-2)", "").await;
    assert_has(world.tap("Apply").await, &["stay private: 2"]);
    world.tap("Publish").await;

    assert_eq!((world.commits(), uploaded(&world)), (1, 1));
}

#[tokio::test]
async fn one_that_is_revised_out_of_a_post_leaves_unless_something_else_shows_it() {
    for is_shared in [false, true] {
        let world = with_two_photos(BOTH).await;
        world.say("/post").await;
        let image = world
            .file("blog/정원.md")
            .lines()
            .find(|line| line.contains("담장"))
            .unwrap()
            .to_owned();
        if is_shared {
            world.push("about.md", &image);
        }
        assert_eq!(
            world.revise(&image, "").await.contains("- public/images/"),
            !is_shared
        );
        world.tap("Apply").await;

        assert_eq!(served(&world), if is_shared { 2 } else { 1 });
    }
}

#[tokio::test]
async fn one_that_comes_with_a_reply_is_added_where_the_model_puts_it() {
    let world = with_two_photos(BOTH).await;
    world.say("/draft").await;
    world.model_writes(&change("끝이다.", "![나비](photo-3)\n\n끝이다."));
    let file = world.services().telegram.upload(photo(16, 8, 99));
    world.send(json!({ "photo": [file], "caption": "끝에 넣어 줘", "reply_to_message": world.last_message() })).await;
    world.tap("Apply").await;
    world.tap("Publish").await;

    assert_has(
        &world.asked("writer")[1].last,
        &["끝에 넣어 줘\n\n![](photo-3)"],
    );
    assert_eq!(served(&world), 3);
}

#[tokio::test]
async fn a_delete_keeps_an_image_that_anything_might_use() {
    let users = [
        ("themes/t/layouts/head.html", "<img src='/images/only.svg'>"),
        ("src/Card.svelte", "<img src='/images/only.svg'>"),
        ("_includes/top.liquid", "<img src='/images/only.svg'>"),
        ("styles/blocks.sass", "background: url(/images/only.svg)"),
        (
            "public/site.webmanifest",
            r#"{"icons":[{"src":"/images/only.svg"}]}"#,
        ),
        (
            ".vitepress/theme/Gallery.vue",
            "<img :src='`/images/${name}.svg`'>",
        ),
    ];
    for (path, text) in users {
        let world = World::new().await;
        world.push(path, text);
        delete(&world, "인증서").await;

        assert!(
            world.files().contains_key("public/images/only.svg"),
            "{path}"
        );
    }
}

#[tokio::test]
async fn a_bundle_goes_with_its_cover_and_a_logo_stays() {
    let post =
        |title| format!("---\ntitle: {title}\ncover: cover.png\n---\n\n![](/images/logo.png)\n");
    let mut site = files([
        ("hugo.toml", String::new()),
        ("content/posts/a/index.md", post("하나")),
    ]);
    site.insert(
        "content/posts/b/index.md".into(),
        post("둘").replace("![](/images/logo.png)", "글").into(),
    );
    site.extend(files(
        [
            "content/posts/a/cover.png",
            "content/posts/b/cover.png",
            "static/images/logo.png",
        ]
        .map(|path| (path, path)),
    ));
    let world = World::with(site, &[("BLOG_LANGUAGES", "ko")]).await;
    delete(&world, "하나").await;

    let left: Vec<_> = world.files().into_keys().collect();
    assert_eq!(
        left,
        [
            "content/posts/b/cover.png",
            "content/posts/b/index.md",
            "hugo.toml",
            "static/images/logo.png"
        ]
    );
}

#[tokio::test]
async fn a_fresh_post_asks_before_it_takes_an_image_of_the_owners_along() {
    let mut site = blog::vitepress();
    site.insert("public/images/map.png".into(), "map".into());
    let world = World::with(site, &[]).await;
    world.say("/write # 지도\n\n![지도](/images/map.png)").await;

    assert_has(world.tap("Delete").await, &["Delete this post", "map.png"]);
}

#[tokio::test]
async fn one_that_the_reviser_left_out_is_offered_and_a_log_in_a_reply_is_only_material() {
    let world = World::chatted().await;
    world.say("/post").await;
    let result = world.last_message();
    world.model_writes(&change("스무 번", "서른 번"));
    for (name, content) in [
        ("error.log", b"lock timed out".to_vec()),
        ("a.jpg", photo(16, 8, 10)),
    ] {
        let mut document = world.services().telegram.upload(content);
        document["file_name"] = name.into();
        let reply = json!({ "document": document, "caption": "이것도 넣어 줘", "reply_to_message": result });
        assert_has(world.send(reply).await, &["+ 그 뒤로 서른 번"]);
    }
    assert_has(
        world.tap("Add photo 1").await,
        &["+ 그 뒤로 서른 번", "@@ public/images/"],
    );
}
