//! What the owner is told about the site, and when a post is announced.

use crate::fakes::blog::{self, NEW_POST, NOTE, TITLE};
use crate::world::{DAY, MINUTE, World, assert_has, assert_lacks};
use oncepress::failure::Cause;
use oncepress::visitor::{Visitor, WebVisitor};

async fn published_with_build(state: Option<&'static str>) -> World {
    let world = World::configured("channel = \"@news\"").await;
    world.say(NOTE).await;
    world.say("/post").await;
    set_build(&world, state);
    world
}

fn set_build(world: &World, state: Option<&'static str>) {
    let github = &mut world.services().github;
    github
        .builds
        .extend(state.map(|state| (github.git.head.clone(), state)));
}

fn announcements(world: &World) -> usize {
    world
        .services()
        .telegram
        .messages
        .iter()
        .filter(|message| message["chat_id"] == "@news")
        .count()
}

#[tokio::test]
async fn the_result_turns_live_and_only_then_is_announced_once() {
    let world = published_with_build(Some("running")).await;
    assert_eq!(world.wait(MINUTE * 10).await, "");
    assert_eq!(announcements(&world), 0);

    set_build(&world, Some("success"));
    world.wait(MINUTE).await;
    world.wait(MINUTE).await;
    assert_has(&world.chat()[1], &[TITLE, "live"]);
    assert_eq!((announcements(&world), world.chat().len()), (1, 3));
}

#[tokio::test]
async fn a_failed_build_is_reported_with_its_run_and_can_be_undone() {
    let world = published_with_build(Some("failure")).await;
    assert_has(
        world.wait(MINUTE).await,
        &["build failed", "/actions/runs/7"],
    );
    world.tap("Undo").await;

    assert_eq!(world.files(), world.initial);
    assert_eq!(announcements(&world), 0);
}

#[tokio::test]
async fn a_superseded_run_is_decided_by_the_later_one() {
    let world = published_with_build(Some("cancelled")).await;
    world.push("README.md", "later");
    set_build(&world, Some("failure"));
    assert_eq!(world.wait(MINUTE).await, "");

    assert_has(world.wait(MINUTE).await, &["A later commit took over"]);
}

#[tokio::test]
async fn a_page_that_answers_is_live_with_no_workflow_and_despite_a_linter() {
    let world = published_with_build(None).await;
    world.services().github.linter = Some("failure");
    assert_eq!(world.wait(MINUTE).await, "");

    world.services().host.follows_the_branch = true;
    assert_has(world.wait(MINUTE).await, &["is live"]);
    assert_eq!(announcements(&world), 1);
}

#[tokio::test]
async fn a_revision_is_live_only_once_the_page_shows_it() {
    let world = published_with_build(Some("success")).await;
    world.wait(MINUTE).await;
    world.open(TITLE).await;
    world.revise("지난주부터", "지난달부터").await;
    world.tap("Apply").await;
    assert_eq!(world.wait(MINUTE).await, "");

    set_build(&world, Some("success"));
    assert_has(world.wait(MINUTE).await, &["is live"]);
}

#[tokio::test]
async fn a_revision_that_another_overtakes_is_not_reported_missing() {
    let world = published_with_build(Some("success")).await;
    world.wait(MINUTE).await;
    for (old, new, build) in [
        ("지난주부터", "지난달부터", "cancelled"),
        ("지난달부터", "작년부터", "success"),
    ] {
        world.open(TITLE).await;
        world.revise(old, new).await;
        world.tap("Apply").await;
        set_build(&world, Some(build));
    }
    assert_has(world.wait(MINUTE).await, &["is live"]);
    assert_eq!(world.wait(MINUTE).await, "");
    assert_eq!(world.wait(MINUTE * 15).await, "");
}

#[tokio::test]
async fn a_deploy_without_the_page_is_told_with_the_address_that_was_tried() {
    let world = published_with_build(Some("success")).await;
    world.services().host.is_stale = true;
    assert_eq!(world.wait(MINUTE).await, "");

    let told = world.wait(MINUTE * 15).await;
    assert_has(told, &["was deployed, but https://blog.example.com/blog/"]);
    assert_eq!(world.wait(DAY).await, "");
    assert_eq!(announcements(&world), 0);
    assert!(world.bot.core.due().await.unwrap().is_empty());
}

#[tokio::test]
async fn the_sitemap_corrects_a_wrong_address() {
    let world = published_with_build(Some("success")).await;
    let name = NEW_POST.trim_start_matches("tech/").trim_end_matches(".md");
    let path = format!("/notes/2027/{name}/");
    let page = world.file(&format!("blog/{name}.md"));
    {
        let host = &mut world.services().host;
        host.is_stale = true;
        let sitemap =
            format!("<urlset><url><loc>https://blog.example.com{path}</loc></url></urlset>");
        host.other_pages = [("/sitemap.xml".into(), sitemap), (path.clone(), page)].into();
    }
    world.wait(MINUTE).await;

    assert_has(
        world.wait(MINUTE * 15).await,
        &[&path, "url = \"/notes/:year/:slug/\""],
    );
    assert_has(world.last_message()["text"].to_string(), &[&path]);
    assert_eq!(announcements(&world), 1);
}

#[tokio::test]
async fn a_post_whose_build_is_mended_is_announced_under_its_title_then() {
    let world = published_with_build(None).await;
    world.services().github.host_status = Some("failure");
    assert_has(
        world.wait(MINUTE).await,
        &["build failed", "vercel.example"],
    );
    assert_eq!(world.wait(MINUTE * 10).await, "");

    let path = NEW_POST.replace("tech/", "blog/");
    world.edit_by_hand(&path, TITLE, "고친 제목");
    set_build(&world, Some("success"));
    assert_has(world.wait(MINUTE * 10).await, &["is live"]);
    let announcement = world.last_message();
    assert_eq!(announcement["chat_id"], "@news");
    assert_has(announcement["text"].to_string(), &["고친 제목"]);
}

#[tokio::test]
async fn a_post_that_was_deleted_by_hand_is_not_announced() {
    let world = published_with_build(Some("success")).await;
    for path in world.new_files() {
        world.services().github.git.push(&path, None);
    }
    assert_eq!(world.wait(MINUTE).await, "");
    assert_eq!(announcements(&world), 0);
}

#[tokio::test]
async fn where_the_page_cannot_be_seen_only_the_deploy_is_claimed() {
    let world = published_with_build(Some("success")).await;
    world.services().host.wants_a_login = true;
    let told = world.wait(MINUTE).await;
    assert_has(&told, &["has been deployed"]);
    assert_lacks(&told, &["is live"]);

    let world = World::with(blog::vitepress(), &[("BLOG_URL", "")]).await;
    world.services().github.can_read_actions = false;
    world.say("/write # 글\n\n본문이다.").await;
    assert_eq!(world.wait(MINUTE * 5).await, "");
    assert!(world.bot.core.due().await.unwrap().is_empty());
}

#[tokio::test]
async fn only_the_owners_own_address_may_be_private() {
    let world = World::new().await;
    world
        .services()
        .host
        .other_pages
        .insert("/page".into(), "shown".into());
    let own = world.door.url.parse().unwrap();
    let page = format!("{}/page", world.door.url);
    let is_public = oncepress::addresses::is_public;

    let trusted = WebVisitor::new(Some(&own), is_public).page(&page).await;
    assert_eq!(trusted.unwrap(), "shown");
    let guarded = WebVisitor::new(None, is_public).page(&page).await;
    assert_eq!(guarded.unwrap_err().cause, Cause::NoAccess);
}

#[tokio::test]
async fn the_owner_is_warned_a_week_before_the_token_expires_unless_it_was_replaced() {
    for (by_then, is_warned) in [
        ("2027-03-30 12:00:00 +0900", true),
        ("2028-03-30 03:00:00 UTC", false),
    ] {
        let world = published_with_build(Some("success")).await;
        world.services().github.token_expiry = Some("2027-03-30 03:00:00 UTC");
        world.wait(MINUTE).await;
        assert_eq!(world.wait(DAY * 12).await, "");

        world.services().github.token_expiry = Some(by_then);
        let told = world.wait(DAY * 2).await;
        assert_eq!(
            told.contains("expires on 2027-03-30 12:00"),
            is_warned,
            "{told}"
        );
    }
}
