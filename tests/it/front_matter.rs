//! A new post's front matter: like its neighbours', nothing that is theirs alone, and within the site's schema.

use crate::blogs::{TEA, left_to_the_site, publish_tea_with_a_photo};
use crate::fakes::blog::{self, files};
use crate::fakes::model::{Answer, translate};
use crate::small_blogs::{astro, hugo, jekyll, post};
use crate::world::{World, assert_has, assert_lacks};

const NEIGHBOURS: [&str; 3] = [
    "content/posts/a.md",
    "content/posts/b.md",
    "content/posts/c.md",
];
const IN_ASTRO: &str = "src/content/blog/tea.md";

fn astro_with(fields: &str, keys: &str) -> blog::Files {
    astro("", fields, [("src/content/blog/a.md", post(keys))])
}

#[tokio::test]
async fn only_what_describes_the_blog_is_copied() {
    let of_the_blog = "author: 주인; ShowToc: true; license: CC0";
    let of_one_post = "expiryDate: 2099-01-01; hiddenFromHomePage: true; math: true; weight: 1; image: cover.jpg; series: [겨울]; update: typo";
    let world = left_to_the_site(hugo(
        "",
        NEIGHBOURS.map(|path| (path, post(&format!("{of_the_blog}; {of_one_post}")))),
    ))
    .await;
    world.say(TEA).await;

    let page = world.file("content/posts/tea.md");
    assert_has(
        &page,
        &["author: \"주인\"", "ShowToc: true", "license: \"CC0\""],
    );
    assert_lacks(
        &page,
        &[
            "expiry", "hidden", "math", "weight", "image", "series", "update",
        ],
    );
}

#[tokio::test]
async fn a_byline_that_differs_is_nobodys() {
    let authors = ["가", "가", "나"].map(|name| post(&format!("author: {name}")));
    let world = left_to_the_site(hugo("", NEIGHBOURS.into_iter().zip(authors))).await;
    world.say(TEA).await;

    assert_lacks(world.file("content/posts/tea.md"), &["author"]);
}

#[tokio::test]
async fn a_date_follows_the_neighbours_unless_that_would_hide_or_break_the_post() {
    // It is noon in Seoul, and three in the morning for the builder.
    let in_hugo = |keys| {
        (
            hugo("", [(NEIGHBOURS[0], post(keys))]),
            "content/posts/tea.md",
        )
    };
    let in_astro = |fields, keys| (astro_with(fields, keys), IN_ASTRO);
    let cases = [
        (in_hugo("date: 2024-01-02"), "date: 2027-03-10\n"),
        (
            in_hugo("date: 2024-01-02 10:00:00"),
            "date: 2027-03-10T12:00:",
        ),
        (
            in_hugo("publishDate: '2024-01-02T10:00:00Z'"),
            "publishDate: \"2027-03-10T03:00:",
        ),
        (
            in_astro("published: z.date()", "published: 2024-01-02"),
            "published: 2027-03-10\n",
        ),
        (
            in_astro("pubDate: z.coerce.date()", "pubDate: '2 Jan 2024'"),
            "pubDate: \"10 Mar 2027\"",
        ),
        (
            in_astro("date: z.string().datetime()", ""),
            "date: \"2027-03-10T03:00:",
        ),
    ];
    for ((site, path), date) in cases {
        let world = left_to_the_site(site).await;
        world.say(TEA).await;
        assert_has(world.file(path), &[date]);
    }

    let (site, path) = in_hugo("date: 2024-01-02");
    let world = left_to_the_site(site).await;
    world.wait(crate::world::MINUTE * 60 * 14).await;
    world.say(TEA).await;
    assert_has(world.file(path), &["date: 2027-03-11T02:00:", "+09:00"]);
}

#[tokio::test]
async fn categories_are_chosen_for_the_post_from_those_in_use() {
    let posts = [
        ("_posts/2024-01-01-a.md", post("categories: Food Home")),
        ("_posts/2024-01-02-b.md", post("categories: Travel")),
    ];
    let world = left_to_the_site(jekyll("", posts)).await;
    for (title, proposed, expected) in [
        ("a1", "food, Drinks", Some("categories: \"Food\"")),
        ("a2", "Drinks", None),
    ] {
        world.model_writes(&format!(
            "---\ntitle: {title}\ncategories: [{proposed}]\n---\n보리차를 끓였다."
        ));
        world.say(title).await;
        world.say("/post").await;

        let page = world.file(&format!("_posts/2027-03-10-{title}.md"));
        assert_eq!(
            page.lines().find(|line| line.starts_with("categories")),
            expected
        );
    }
    assert_has(
        world.asked("writer")[1].body.to_string(),
        &["Food | Home | Travel"],
    );
}

#[tokio::test]
async fn jekylls_tags_are_separated_by_spaces() {
    let world = left_to_the_site(jekyll(
        "",
        [("_posts/2024-01-01-a.md", post("tags: food winter"))],
    ))
    .await;
    world.open("김장").await;
    world.revise("winter", "autumn").await;
    world.tap("Apply").await;

    assert_has(
        world.file("_posts/2024-01-01-a.md"),
        &["tags: [\"food\", \"autumn\"]"],
    );
}

#[tokio::test]
async fn a_translation_has_its_sources_values_with_its_own_language_identity_and_paths() {
    let keys = "slug: kimchi; lang: ko; canonicalURL: https://example.org/a; cover: ./jar.jpg; series: 겨울";
    let mut site = astro_with("", keys);
    site.extend(files([("src/content/blog/jar.jpg", "")]));
    let world = World::with(site, &[("BLOG_LANGUAGES", "ko,en")]).await;
    world.say("/translate").await;
    assert_has(world.tap("Translate").await, &["/read/en/kimchi/"]);

    let page = world.file("src/content/blog/en/a.md");
    assert_has(
        &page,
        &[
            "slug: \"en/kimchi\"",
            "lang: \"en\"",
            "cover: \"../jar.jpg\"",
            "series: 겨울",
        ],
    );
    assert_lacks(&page, &["canonical"]);
}

#[tokio::test]
async fn the_model_fits_its_own_title_to_a_limit_in_every_language() {
    let world = World::with(
        astro_with("title: z.string().max(5)", ""),
        &[("BLOG_LANGUAGES", "ko,en")],
    )
    .await;
    world.model_does(|ask, honest| {
        if !ask
            .body
            .to_string()
            .contains("at most 5 characters, counting")
        {
            return Answer::whole(
                honest.replace(&translate("멈추는배포", "en"), "Deploys that stall"),
            );
        }
        Answer::whole(if ask.role == "writer" {
            "멈추는배포"
        } else {
            "Stall"
        })
    });
    world.say(blog::NOTE).await;
    assert_has(world.say("/post").await, &["✅ 멈추는배포"]);

    assert_has(
        world.file("src/content/blog/en/멈추는배포.md"),
        &["title: \"Stall\""],
    );
}

#[tokio::test]
async fn the_owners_own_title_is_never_shortened_unasked() {
    let world = left_to_the_site(astro_with("title: z.string().max(2)", "")).await;
    assert_has(
        world.say(TEA).await,
        &["1–2 characters in title, and this has 3"],
    );
    assert_eq!(world.commits(), 0);

    assert_has(world.reply("Title: 차").await, &["📝 차"]);
    world.tap("Publish").await;
    assert_has(world.file(IN_ASTRO), &["title: \"차\""]);

    assert_has(
        world.revise("title: \"차\"", "title: \"긴 제목\"").await,
        &["1–2 characters"],
    );
    assert_eq!(world.commits(), 1);
}

#[tokio::test]
async fn a_required_choice_is_asked_for_with_buttons_before_it_is_scheduled() {
    let world = left_to_the_site(astro_with("mood: z.enum(['calm', 'busy'])", "mood: calm")).await;
    world.say(&TEA.replace("slug:", "draft: true\nslug:")).await;
    assert_has(
        world.say("/schedule 18:00").await,
        &["mood to be one of: calm, busy"],
    );

    world.tap("busy").await;
    world.tap("Publish").await;
    assert_has(world.file(IN_ASTRO), &["mood: \"busy\""]);
}

#[tokio::test]
async fn a_required_cover_is_the_posts_own_photo_and_a_tag_outside_the_schema_is_named() {
    let fields = "cover: z.object({ src: image(), alt: z.string() }), tags: z.array(z.enum(['Tea'])).optional()";
    let mut site = astro_with(fields, "cover:;   src: ../../art/jar.jpg;   alt: 항아리");
    site.extend(files([("src/art/jar.jpg", "")]));
    let world = left_to_the_site(site).await;
    publish_tea_with_a_photo(&world).await;
    assert_has(
        world.file(IN_ASTRO),
        &["{\"src\":\"../../art/2025-03-04-", "\"alt\":\"보리차\"}"],
    );

    let asked = world
        .say("/write ---\ntitle: more\ntags: [tea, cups]\n---\n또 끓였다.")
        .await;
    assert_has(asked, &["requires cover"]);
    world
        .reply("cover: {src: ../../art/jar.jpg, alt: 잔}")
        .await;
    assert_has(world.tap("Publish").await, &["left out: cups"]);
    assert_has(world.file("src/content/blog/more.md"), &["tags: [\"Tea\"]"]);
}
