//! Revising a post's slug, date, section, category and index table.

use crate::fakes::blog::{self, Files, NEW_POST, OLD_POST, PREFIXES, TITLE};
use crate::world::{World, assert_has, assert_lacks};

const OLD_SLUG: &str = "인증서 갱신 (자동), 첫 시도";

async fn published() -> World {
    let world = World::chatted().await;
    world.say("/techpost").await;
    world
}

async fn opened(files: Files, title: &str) -> World {
    let world = World::with(files, &[("BLOG_LANGUAGES", "en"), ("BLOG_URL", "")]).await;
    world.open(title).await;
    world
}

fn hugo() -> Files {
    blog::files([
        ("hugo.toml", "baseURL = 'https://blog.invalid/'\n"),
        (
            "content/posts/tea/index.md",
            "---\ntitle: Tea\ndate: 2026-04-01T09:00:00+09:00\ncategories: [Drinks]\n---\n![cup](cup.png)\n",
        ),
        ("content/posts/tea/cup.png", "cup"),
        (
            "content/posts/milk/index.md",
            "---\ntitle: Milk\ndate: 2026-04-02T09:00:00+09:00\ncategories: [Home Cooking]\n---\n[a]({{< ref \"tea\" >}}) [b](/posts/tea/#cup) [c](https://blog.invalid/posts/tea/) [d](../tea/) [e](/tags/tea/)\n",
        ),
    ])
}

fn jekyll(config: &str) -> Files {
    blog::files([
        ("_config.yml", config),
        (
            "_posts/2026-04-01-tea.md",
            "---\nlayout: post\ntitle: Tea\ncategory: drinks\n---\nHot.\n",
        ),
        (
            "_posts/2026-04-02-milk.md",
            "---\nlayout: post\ntitle: Milk\n---\n[a]({% post_url 2026-04-01-tea %}) [b](/drinks/2026/04/01/tea.html)\n",
        ),
    ])
}

#[tokio::test]
async fn a_new_slug_moves_every_language_with_its_links_and_leaves_a_way_there() {
    let world = World::new().await;
    world.open("인증서").await;
    let preview = world.revise(OLD_SLUG, "Cert Renewal").await;
    assert_has(
        &preview,
        &[
            &format!("@@ en/{OLD_POST} → en/tech/cert-renewal.md"),
            "It will be at",
            "/tech/cert-renewal\n",
            "+ [지난 글](./cert-renewal.md)",
        ],
    );
    assert_lacks(&preview, &["## 준비"]);
    assert_has(
        world.crash_during(world.tap("Apply")).await,
        &["/ja/tech/cert-renewal\n"],
    );

    for prefix in PREFIXES {
        let old = format!("{prefix}{OLD_POST}");
        assert_eq!(
            world
                .file(&format!("{prefix}tech/cert-renewal.md"))
                .as_bytes(),
            world.initial[&old]
        );
        assert!(!world.files().contains_key(&old));
        assert_has(
            world.file(&format!("{prefix}tech/index.md")),
            &["| [인증서 갱신](./cert-renewal.md) | 자동화 |"],
        );
        assert_has(
            world.file(&format!("public/{prefix}tech/{OLD_SLUG}.html")),
            &[&format!("url=/{prefix}tech/cert-renewal\"")],
        );
    }
    assert_has(world.crash_during(world.tap("Undo")).await, &["Undone"]);
    assert!(world.files() == world.initial);
}

#[tokio::test]
async fn old_buttons_follow_a_moved_post_and_a_repeated_post_is_not_doubled() {
    let world = published().await;
    let delete = world.tap_update("Delete");
    world.revise("가끔-멈추는-배포", "stuck").await;
    world.tap("Apply").await;
    assert_has(world.say("/translate").await, &["up to date"]);
    assert_has(
        world.say("/techpost").await,
        &["already published", "/tech/stuck"],
    );

    assert_has(world.deliver(&delete).await, &[TITLE, "Deleted"]);
    assert!(world.files() == world.initial, "{:?}", world.new_files());
}

#[tokio::test]
async fn every_old_address_leads_straight_to_the_post_until_it_moves_back() {
    let world = published().await;
    for (old, new) in [("가끔-멈추는-배포", "second"), ("second", "third")] {
        world.revise(old, new).await;
        world.tap("Apply").await;
    }
    assert_has(
        world.file("public/tech/가끔-멈추는-배포.html"),
        &["url=/tech/third"],
    );

    world.revise("third", "second").await;
    world.tap("Apply").await;
    assert!(!world.files().contains_key("public/tech/second.html"));
    assert_has(world.file("public/tech/third.html"), &["url=/tech/second"]);
    world
        .say("/write ---\ntitle: third\nsection: tech\n---\n다른 글이다.")
        .await;
    assert_has(world.file("tech/third-2.md"), &["다른 글"]);
}

#[tokio::test]
async fn a_new_section_takes_the_row_out_and_mends_the_posts_own_links() {
    let world = World::new().await;
    world.open("느린 쿼리").await;
    world.revise("section: \"tech\"", "section: Blog").await;
    world.crash_during(world.tap("Apply")).await;

    assert_has(
        world.file("en/blog/slow-query.md"),
        &["](../tech/인증서%20갱신"],
    );
    assert_lacks(world.file("en/tech/index.md"), &["slow-query"]);
}

#[tokio::test]
async fn a_row_moves_to_another_table_with_the_owners_words_and_a_new_date() {
    let world = World::new().await;
    world.open("인증서").await;
    world.revise("2026-03-01", "2026-02-14").await;
    world
        .revise("heading: \"Servers\"", "heading: debugging")
        .await;
    world.crash_during(world.tap("Apply")).await;

    for prefix in PREFIXES {
        let index = world.file(&format!("{prefix}tech/index.md"));
        let (servers, debugging) = index.split_once("## Debugging").unwrap();
        assert_lacks(servers, &["인증서"]);
        assert_has(
            debugging,
            &["| 2026.02.14 | [인증서 갱신](", ") | 자동화 |"],
        );
        assert_has(
            world.file(&format!("{prefix}{OLD_POST}")),
            &["date: 2026-02-14\n"],
        );
    }
    assert_eq!(world.new_files(), Vec::<String>::new());
}

#[tokio::test]
async fn a_date_and_a_word_change_together_and_no_translation_falls_behind() {
    let world = published().await;
    world.revise("스무 번", "서른 번").await;
    world.revise("2027-03-10", "2027-03-08").await;
    world.tap("Apply").await;
    assert_has(world.file(NEW_POST), &["date: 2027-03-08\n", "서른 번"]);
    assert_has(world.file("ja/tech/index.md"), &["| 2027.03.08 |"]);
    assert_has(world.say("/translate").await, &["up to date"]);
}

#[tokio::test]
async fn what_the_blog_cannot_take_is_refused_with_the_reason() {
    let cases = [
        (
            "가끔-멈추는-배포",
            "Slow Query",
            "taken by tech/slow-query.md",
        ),
        ("section: \"tech\"", "section: diary", "It has: blog, tech"),
        (
            "heading: \"Debugging\"",
            "heading: Cooking",
            "It has: Servers, Debugging",
        ),
        ("2027-03-10", "01/02/2027", "either number"),
    ];
    for (find, replacement, reason) in cases {
        let world = published().await;
        assert_has(world.revise(find, replacement).await, &[reason]);
        assert_has(world.say("/drafts").await, &["no draft"]);
    }
    let world = opened(hugo(), "Tea").await;
    assert_has(
        world.revise("2026-04-01", "2030-04-01").await,
        &["would hide the post"],
    );
}

#[tokio::test]
async fn a_slug_cannot_leave_its_folder_or_hold_a_private_word() {
    let world = published().await;
    assert_has(
        world.revise("가끔-멈추는-배포", "../../.github/x").await,
        &["→ tech/github-x.md"],
    );
    world.say("/mask hanbit").await;
    world.open(TITLE).await;
    world.revise("가끔-멈추는-배포", "hanbit-outage").await;
    assert_has(world.tap("Apply").await, &["🔒"]);
    world.tap("Mask").await;
    assert_lacks(world.at_github(), &["hanbit"]);
}

#[tokio::test]
async fn on_hugo_a_bundle_moves_whole_and_gains_an_alias() {
    let world = opened(hugo(), "Tea").await;
    world.revise("slug: \"tea\"", "slug: green-tea").await;
    world.revise("\"Drinks\"", "\"home cooking\"").await;
    world.crash_during(world.tap("Apply")).await;

    assert_eq!(
        world.new_files(),
        [
            "content/posts/green-tea/cup.png",
            "content/posts/green-tea/index.md"
        ]
    );
    assert_has(
        world.file("content/posts/green-tea/index.md"),
        &[
            "aliases: [\"/posts/tea/\"]",
            "categories: [\"Home Cooking\"]",
            "![cup](cup.png)",
        ],
    );
    assert_has(
        world.file("content/posts/milk/index.md"),
        &[
            "[a]({{< ref \"green-tea\" >}}) [b](/posts/green-tea/#cup) [c](https://blog.invalid/posts/green-tea/) [d](../green-tea/) [e](/tags/tea/)",
        ],
    );
    world.tap("Undo").await;
    assert!(world.files() == world.initial, "{:?}", world.new_files());
}

#[tokio::test]
async fn on_jekyll_a_date_renames_the_file_and_a_category_moves_the_address() {
    let world = opened(jekyll("title: Log\n"), "Tea").await;
    world.revise("2026-04-01", "2026-03-20").await;
    world.tap("Apply").await;
    assert_eq!(
        world.new_files(),
        ["_posts/2026-03-20-tea.md", "drinks/2026/04/01/tea.html"]
    );
    assert_has(
        world.file("_posts/2026-04-02-milk.md"),
        &["[a]({% post_url 2026-03-20-tea %}) [b](/drinks/2026/03/20/tea.html)"],
    );

    let world = opened(jekyll("plugins: [jekyll-redirect-from]\n"), "Tea").await;
    world.revise("\"drinks\"", "\"leaves\"").await;
    world.crash_during(world.tap("Apply")).await;
    assert_has(
        world.file("_posts/2026-04-01-tea.md"),
        &[
            "category: \"leaves\"",
            "redirect_from: [\"/drinks/2026/04/01/tea.html\"]",
        ],
    );
    assert_has(
        world.file("_posts/2026-04-02-milk.md"),
        &["{% post_url 2026-04-01-tea %}) [b](/leaves/2026/04/01/tea.html)"],
    );
}

#[tokio::test]
async fn a_draft_is_filed_anew_and_goes_where_its_preview_said() {
    let world = World::chatted().await;
    world.say("/draft").await;
    world
        .revise("section: \"blog\"", "section: tech\nheading: Servers")
        .await;
    world.revise("가끔-멈추는-배포", "stuck").await;
    let changes = world.revise("2027-03-10", "2027-03-01").await;
    assert_has(
        changes,
        &[
            "+ slug: \"stuck\"",
            "+ section: \"tech\"",
            "+ date: 2027-03-01",
        ],
    );
    assert_has(
        world.tap("Apply").await,
        &["Section: tech › Servers", "/tech/stuck\n"],
    );
    world.crash_during(world.tap("Publish")).await;

    assert_has(world.file("ja/tech/stuck.md"), &["date: 2027-03-01"]);
    let index = world.file("tech/index.md");
    assert_has(index.split_once("## Debugging").unwrap().0, &["./stuck"]);
}

#[tokio::test]
async fn a_tag_in_an_html_page_follows_a_move_and_a_delete() {
    let mut files = jekyll("title: Log\n");
    let about = "---\n---\n<a href=\"{% post_url 2026-04-01-tea %}\">Tea</a>\n";
    files.insert("about.html".into(), about.into());
    let world = opened(files, "Tea").await;
    world.revise("2026-04-01", "2026-03-20").await;
    world.tap("Apply").await;
    assert_has(world.file("about.html"), &["{% post_url 2026-03-20-tea %}"]);

    world.open("Tea").await;
    world.tap("Delete").await;
    world.tap("Delete").await;
    assert_lacks(world.file("about.html"), &["post_url"]);
}

#[tokio::test]
async fn a_refinement_that_is_refused_leaves_the_earlier_proposal() {
    let world = opened(jekyll("title: Log\n"), "Tea").await;
    world.revise("Hot.", "Very hot.").await;
    assert_has(world.revise("2026-04-01", "2099-04-01").await, &["2099"]);
    world.tap("Apply").await;
    assert_has(world.file("_posts/2026-04-01-tea.md"), &["Very hot."]);
}
