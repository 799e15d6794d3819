//! Working on the blog that the owner already has, with no configuration.

use crate::fakes::blog::{self, Files, files};
use crate::small_blogs::{self, astro, hugo, jekyll, post};
use crate::world::{World, assert_has, assert_lacks};
use regex::regex;
use serde_json::json;

pub const TEA: &str = "/write ---\ntitle: 보리차\nslug: tea\n---\n보리차를 끓였다.";

/// With `BLOG_LANGUAGES` unset.
pub async fn left_to_the_site(site: Files) -> World {
    World::with(site, &[("BLOG_LANGUAGES", "")]).await
}

pub async fn publish_tea_with_a_photo(world: &World) -> String {
    let photo = world.services().telegram.upload(blog::photo(8, 8, 200));
    let caption = TEA.replace("slug:", "date: 2025-03-04 12:00\nslug:");
    world
        .send(json!({ "photo": [photo], "caption": caption }))
        .await
}

pub fn addresses_in(message: &str) -> Vec<String> {
    let address = regex!(r"https://blog\.example\.com(\S+)");
    address
        .captures_iter(message)
        .map(|found| found[1].to_owned())
        .collect()
}

#[tokio::test]
async fn each_blog_is_listed_written_and_translated_in_its_own_way() {
    for blog in small_blogs::all() {
        let name = blog.name;
        let world = left_to_the_site(blog.files).await;
        assert_eq!(
            addresses_in(&world.open("김장").await),
            blog.old_addresses,
            "{name}"
        );

        let result = publish_tea_with_a_photo(&world).await;
        assert_eq!(
            addresses_in(&result),
            blog.new_addresses,
            "{name}: {result}"
        );
        let photo = regex!(r"2025-03-04-\w{12}\.\w+$");
        let new_files: Vec<_> = world
            .new_files()
            .iter()
            .map(|path| photo.replace(path, "*").into_owned())
            .collect();
        assert_eq!(new_files, blog.new_files, "{name}");
        for page in world
            .new_files()
            .iter()
            .filter(|path| path.ends_with(".md"))
        {
            assert_has(world.file(page), &[&format!("]({}", blog.photo_link)]);
        }

        let mut answer = world.say("/translate").await;
        if !blog.translations.is_empty() {
            answer = world.tap("Translate").await;
        }
        assert_eq!(addresses_in(&answer), blog.translations, "{name}: {answer}");
    }
}

#[tokio::test]
async fn languages_that_are_not_written_are_still_translations() {
    let others = [
        "fr", "de", "es", "it", "nl", "pl", "ru", "tr", "uk", "vi", "zh-Hans",
    ];
    let declared: String = others
        .iter()
        .map(|name| format!("[languages.{name}]\n"))
        .collect();
    let config =
        format!("defaultContentLanguage = 'ko'\n[languages.ko]\n[languages.en]\n{declared}");
    let mut site = hugo(
        &config,
        [
            ("content/posts/old.md", post("")),
            ("content/posts/only.fr.md", post("")),
        ],
    );
    site.extend(files(
        others.map(|name| (format!("content/posts/old.{name}.md"), post(""))),
    ));
    let world = World::with(site, &[("BLOG_LANGUAGES", "ko,en")]).await;

    world.say("/translate").await;
    world.tap("Translate").await;
    assert_eq!(world.new_files(), ["content/posts/old.en.md"]);

    world.say("/delete").await;
    assert_eq!(world.buttons().len(), 1);
    world.tap("김장").await;
    world.tap("Delete").await;
    let left: Vec<_> = world
        .files()
        .into_keys()
        .filter(|path| path.ends_with(".md"))
        .collect();
    assert_eq!(left, ["content/posts/only.fr.md"]);
}

#[tokio::test]
async fn a_translation_under_another_name_is_known_by_its_key() {
    let config = "plugins: [jekyll-polyglot]\nlanguages: [ko, en]\ndefault_lang: ko";
    let english = post("lang: en; permalink: /kimchi/").replace("김장", "Kimchi");
    let posts = [
        ("_posts/2024-01-02-gimjang.md", post("permalink: /kimchi/")),
        ("_posts/2024-01-03-kimchi.md", english),
    ];
    let world = left_to_the_site(jekyll(config, posts)).await;

    assert_eq!(
        addresses_in(&world.open("김장").await),
        ["/kimchi/", "/en/kimchi/"]
    );
    world.tap("Delete").await;
    world.tap("Delete").await;
    assert!(world.files().keys().all(|path| !path.starts_with("_posts")));
}

#[tokio::test]
async fn a_wanted_language_takes_the_sites_spelling_and_one_that_is_not_built_is_named() {
    let config = "defaultContentLanguage = 'ko'\n[languages.ko]\n[languages.en-us]";
    let world = World::with(
        hugo(config, [("content/posts/old.md", post(""))]),
        &[("BLOG_LANGUAGES", "ko,en,ja")],
    )
    .await;

    assert_has(
        world.say(TEA).await,
        &["/en-us/posts/tea/", "Not written in ja"],
    );
    assert_eq!(
        world.new_files(),
        ["content/posts/tea.en-us.md", "content/posts/tea.md"]
    );
}

#[tokio::test]
async fn the_writer_writes_in_the_language_of_the_posts() {
    let french = "---\ntitle: Le thé\n---\nNous avons préparé du thé pendant que la pluie tombait sur les toits de la ville.";
    let world = left_to_the_site(jekyll("", [("_posts/2024-01-02-the.md", french)])).await;
    world.say("une idée").await;
    world.say("/post").await;

    assert_has(
        world.asked("writer")[0].body.to_string(),
        &["Write it in French (fr)"],
    );
    assert_eq!(world.new_files().len(), 1);
}

#[tokio::test]
async fn where_two_readings_remain_the_owner_is_asked_once() {
    let dated = || post("date: 2024-01-02");
    let two_folders = hugo(
        "",
        [
            ("content/cooking/a.md", dated()),
            ("content/travel/b.md", dated()),
        ],
    );
    let mut two_sites = files([
        ("a/hugo.toml", String::new()),
        ("a/content/posts/a.md", dated()),
    ]);
    two_sites.extend(files([
        ("b/_config.yml", String::new()),
        ("b/_posts/2024-01-02-b.md", dated()),
    ]));
    let starters_language = hugo("languageCode = 'en-us'", [("content/posts/a.md", dated())]);
    let no_route = files([
        ("astro.config.mjs", String::new()),
        ("src/content/blog/a.md", dated()),
    ]);
    let cases = [
        (
            two_folders,
            "Where should /post write",
            "content/travel/",
            "content/travel/tea.md",
        ),
        (
            two_sites,
            "more than one site",
            "Jekyll (b/)",
            "b/_posts/2027-03-10-tea.md",
        ),
        (
            starters_language,
            "Which language",
            "Korean (ko)",
            "content/posts/tea.md",
        ),
        (
            no_route,
            "cannot tell where",
            "src/content/blog/NAME.md → /blog/NAME",
            "src/content/blog/tea.md",
        ),
    ];
    for (site, question, answer, path) in cases {
        let mut world = left_to_the_site(site).await;
        assert_has(world.say(TEA).await, &[question]);
        assert_eq!(world.commits(), 0);

        assert_has(world.tap(answer).await, &["✅"]);
        assert_eq!(world.new_files(), [path]);
        world.restart();
        assert_has(world.say("/write # 둘째\n\n또 쓴다.").await, &["✅"]);
    }
}

#[tokio::test]
async fn techpost_starts_a_section_only_where_the_site_would_list_one() {
    let loader = "export default createContentLoader('posts/*.md')";
    let cases = [
        (
            astro("", "", [("src/content/blog/a.md", post(""))]),
            "src/content/blog/",
        ),
        (
            hugo("", [("content/posts/a.md", post(""))]),
            "content/posts/",
        ),
        (
            hugo(
                "",
                [
                    ("content/posts/a.md", post("")),
                    ("content/tech/b.md", post("")),
                ],
            ),
            "content/tech/",
        ),
        (
            jekyll("", [("_posts/2024-01-02-a.md", post(""))]),
            "tech/_posts/",
        ),
        (
            files([
                (".vitepress/config.ts", ""),
                ("posts.data.ts", loader),
                ("posts/a.md", &post("")),
            ]),
            "posts/",
        ),
    ];
    for (site, folder) in cases {
        let world = left_to_the_site(site).await;
        world.say(blog::NOTE).await;
        world.say("/techpost").await;

        assert!(
            world.new_files()[0].starts_with(folder),
            "{:?}",
            world.new_files()
        );
    }
}

#[tokio::test]
async fn a_draft_flag_is_used_only_where_it_keeps_the_page_off_the_site() {
    let old = [("src/content/blog/a.md", post(""))];
    let filter = "export default createContentLoader('posts/*.md', { transform: (all) => all.filter((p) => !p.frontmatter.draft) })";
    let cases = [
        (
            astro("", "draft: z.boolean().optional()", old.clone()),
            None,
        ),
        // The schema drops the key before the route sees it.
        (astro("", "", old), Some("src/content/blog/a.md.draft")),
        (
            hugo("buildDrafts = true", [("content/posts/a.md", post(""))]),
            Some("content/posts/a.md.draft"),
        ),
        (
            files([
                (".vitepress/config.ts", ""),
                ("posts.data.ts", filter),
                ("posts/a.md", &post("")),
            ]),
            Some("posts/a.md.draft"),
        ),
    ];
    for (site, renamed) in cases {
        let world = left_to_the_site(site).await;
        world.open("김장").await;
        world.tap("Unpublish").await;
        world.tap("Unpublish").await;

        assert_eq!(world.commits(), 1);
        assert_eq!(world.new_files(), Vec::from_iter(renamed));
    }
}

#[tokio::test]
async fn the_sites_own_draft_is_not_translated_and_can_be_published() {
    let filter = "export default createContentLoader('posts/*.md', { transform: (all) => all.filter((p) => !p.frontmatter.draft) })";
    let draft = post("draft: true");
    let cases = [
        (
            astro(
                "",
                "draft: z.boolean()",
                [("src/content/blog/a.md", draft.clone())],
            ),
            "src/content/blog/a.md",
            "draft: false",
        ),
        (
            hugo(
                "defaultContentLanguage = 'ko'\n[languages.ko]\n[languages.en]",
                [("content/posts/a.md", post("expiryDate: 2027-03-09"))],
            ),
            "content/posts/a.md",
            "",
        ),
        (
            files([
                (".vitepress/config.ts", ""),
                ("posts.data.ts", filter),
                ("posts/a.md", &draft),
            ]),
            "posts/a.md",
            "",
        ),
    ];
    for (site, path, keys) in cases {
        let world = World::with(site, &[("BLOG_LANGUAGES", "ko,en")]).await;
        world.say("/translate").await;
        assert_eq!(world.buttons(), Vec::<String>::new());

        assert_lacks(world.open("김장").await, &["https://"]);
        world.tap("Publish").await;
        assert_eq!(world.file(path), post(keys));
    }
}

#[tokio::test]
async fn a_post_that_hugo_never_renders_gets_no_link() {
    let world = left_to_the_site(hugo(
        "",
        [("content/posts/a.md", post("build: {render: link}"))],
    ))
    .await;
    assert_lacks(world.open("김장").await, &["https://"]);
}

#[tokio::test]
async fn a_photo_is_addressed_so_that_the_theme_finds_it() {
    let shown = format!("{}\n![항아리](/assets/pics/jar.jpg)\n", post(""));
    let cases = [
        ("baseurl: /log", post(""), "](/log/images/"),
        ("baseurl: /log", shown, "](/assets/pics/"),
        (
            "cdn: https://cdn.example.net",
            post(""),
            "](https://blog.example.com/images/",
        ),
    ];
    for (config, old, link) in cases {
        let site = jekyll(
            config,
            [
                ("_posts/2024-01-02-a.md", old),
                ("assets/pics/jar.jpg", String::new()),
            ],
        );
        let world = left_to_the_site(site).await;
        publish_tea_with_a_photo(&world).await;

        assert_has(world.file("_posts/2025-03-04-tea.md"), &[link]);
    }
}

#[tokio::test]
async fn the_sites_address_may_come_from_its_cname() {
    let site = files([
        (".vitepress/config.ts", ""),
        ("public/CNAME", "tea.example.org\r\n"),
        ("posts/a.md", &post("")),
    ]);
    let world = World::with(site, &[("BLOG_LANGUAGES", ""), ("BLOG_URL", "")]).await;

    assert_has(
        world.say(TEA).await,
        &["https://tea.example.org/posts/tea.html"],
    );
}

#[tokio::test]
async fn a_layout_that_was_read_once_costs_no_more_calls() {
    let mut world = left_to_the_site(small_blogs::all().swap_remove(0).files).await;
    world.say("/posts").await;
    world.restart();
    world.take_calls("github");

    world.say("/posts").await;
    assert_eq!(world.take_calls("github").len(), 2);
}

#[tokio::test]
async fn a_folder_is_not_taken_for_a_language_or_a_section_by_its_name_alone() {
    let dated = || post("date: 2024-01-02");
    let topics = jekyll(
        "",
        [
            "_posts/cs/2024-01-02-intro.md",
            "_posts/os/2024-01-02-intro.md",
        ]
        .map(|path| (path, dated())),
    );
    let no_posts_yet = jekyll(
        "lang: ko\ncollections: { tabs: { output: true } }",
        [("_posts/.keep", String::new()), ("_tabs/about.md", dated())],
    );
    let at_the_root = hugo(
        "",
        [("content/old.md", dated()), ("content/about.md", dated())],
    );
    let second_section = hugo(
        "",
        [
            ("content/posts/a.md", dated()),
            ("content/rust/b.md", dated()),
            ("content/projects/c.md", dated()),
        ],
    );
    let cases = [
        (topics, 2, "_posts/2027-03-10-tea.md"),
        (no_posts_yet, 0, "_posts/2027-03-10-tea.md"),
        (at_the_root, 1, "content/tea.md"),
        (second_section, 2, "content/posts/tea.md"),
    ];
    for (site, listed, path) in cases {
        let world = left_to_the_site(site).await;
        world.say("/posts").await;
        assert_eq!(world.buttons().len(), listed, "{path}");

        world.say(TEA).await;
        assert_eq!(world.new_files(), [path]);
    }
}

#[tokio::test]
async fn a_hand_written_translation_is_found_however_it_is_filed() {
    let english = post("lang: en; ref: kimchi").replace("김장", "Kimchi");
    let by_extension = jekyll(
        "",
        [
            ("_posts/2024-01-02-a.markdown", post("")),
            ("en/_posts/2024-01-02-a.md", english.clone()),
        ],
    );
    let by_key = jekyll(
        "lang: ko",
        [
            ("_posts/2024-01-02-a.md", post("lang: ko; ref: kimchi")),
            ("_posts/2024-01-03-b.md", english.clone()),
        ],
    );
    let mut by_collection = astro(
        "",
        "",
        [
            ("src/content/blog/a.md", post("")),
            ("src/content/blog-en/a.md", english),
        ],
    );
    let route = "---\nexport const getStaticPaths = async () => (await getCollection('blog-en')).map((e) => ({ params: { id: e.id } }))\n---";
    by_collection.extend(files([("src/pages/en/read/[id].astro", route)]));
    let cases = [
        (
            by_extension,
            ["/2024/01/02/a.html", "/en/2024/01/02/a.html"],
        ),
        (by_key, ["/2024/01/02/a.html", "/2024/01/03/b.html"]),
        (by_collection, ["/read/a/", "/en/read/a/"]),
    ];
    for (site, addresses) in cases {
        let world = left_to_the_site(site).await;
        assert_eq!(addresses_in(&world.open("김장").await), addresses);
        assert_has(world.say("/translate").await, &["up to date"]);
    }
}
