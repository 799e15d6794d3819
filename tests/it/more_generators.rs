//! Hexo, Eleventy, Docusaurus and MDX: where a post goes, and what its file holds.

use crate::fakes::blog::{self, Files, files};
use crate::world::{World, assert_has, assert_lacks};

const OLD: &str = "---\ntitle: 옛 글\ndate: 2024-06-01 12:00:00\n---\n오래전에 쓴 글이다.\n";
const TEA: &str = "/write ---\ntitle: 차\ndate: 2027-03-01 12:00\n---\n차는 뜨겁다.";

async fn blog_of(files: Files) -> World {
    World::with(files, &[("BLOG_LANGUAGES", "ko,en")]).await
}

fn hexo(config: &str) -> Files {
    files([
        ("package.json", r#"{"hexo":{"version":"8.0.0"}}"#),
        ("_config.yml", config),
        ("source/_posts/old.md", OLD),
    ])
}

fn eleventy(config: &str, data: &str) -> Files {
    files([
        ("eleventy.config.js", config),
        ("posts/posts.json", data),
        ("posts/old.md", &OLD.replace("title", "tags: post\ntitle")),
    ])
}

fn docusaurus() -> Files {
    let config =
        "export default { baseUrl: '/log/', i18n: { defaultLocale: 'ko', locales: ['ko', 'en'] } }";
    let mdx = "---\ntitle: 옛 글\n---\nimport Box from './_box.js';\n\n<Box size={2}>\n\n오래전에 쓴 글이다.\n\n</Box>\n";
    files([
        ("docusaurus.config.ts", config),
        ("blog/_box.js", ""),
        ("blog/2024-06-01-old.mdx", mdx),
    ])
}

#[tokio::test]
async fn hexo_gives_each_language_an_address_of_its_own() {
    let cases = [
        ("", "/2027/03/01/차/", "/2027/03/01/en/차/"),
        ("permalink: p/:name.html", "/p/차.html", "/en/p/차.html"),
        (
            "permalink: :lang/:title/\nnew_post_name: :lang/:title.md",
            "/ko/차/",
            "/en/차/",
        ),
        (
            "permalink: archives/:id/",
            "/2027/03/01/차/",
            "/2027/03/01/en/차/",
        ),
    ];
    for (config, korean, english) in cases {
        let world = blog_of(hexo(config)).await;
        assert_has(
            world.say(TEA).await,
            &[&format!("com{korean}\n"), &format!("com{english}\n")],
        );
        assert_eq!(
            world.new_files(),
            ["source/_posts/en/차.md", "source/_posts/차.md"]
        );
    }
}

#[tokio::test]
async fn on_hexo_an_address_that_the_build_would_choose_is_stated() {
    let world = blog_of(hexo("timezone: Asia/Seoul")).await;
    world.say(&TEA.replace("12:00", "01:00")).await;
    assert_has(
        world.file("source/_posts/차.md"),
        &["permalink: \"2027/03/01/차/\""],
    );

    let world = blog_of(hexo("permalink: p/:abbrlink/")).await;
    let result = world.say(TEA).await;
    let name_in = |path| world.file(path).split("abbrlink: \"").nth(1).unwrap()[..8].to_owned();
    let names = ["source/_posts/차.md", "source/_posts/en/차.md"].map(name_in);
    assert_ne!(names[0], names[1]);
    assert_has(
        result,
        &[&format!("/p/{}/", names[0]), &format!("/p/{}/", names[1])],
    );
}

#[tokio::test]
async fn on_eleventy_a_post_keeps_its_listing_tag_and_a_title_cannot_cost_it_its_address() {
    let world = blog_of(eleventy(
        "",
        r#"{"permalink": "/p/{{ title | slugify }}/"}"#,
    ))
    .await;
    assert_has(world.say(TEA).await, &["com/p/차/\n", "com/en/p/차/\n"]);
    assert_has(
        world.file("posts/차.md"),
        &["permalink: \"/p/차/\"", "\"post\""],
    );
}

#[tokio::test]
async fn on_eleventy_code_is_escaped_only_where_a_template_engine_runs() {
    let cases = [
        ("", r#"`{{ "{{" }} a }}`"#),
        (
            "export const config = { markdownTemplateEngine: false }",
            "`{{ a }}`",
        ),
    ];
    for (config, expected) in cases {
        let world = blog_of(eleventy(config, "{}")).await;
        world.say(&format!("{TEA} `{{{{ a }}}}`")).await;
        assert_has(world.file("posts/차.md"), &[expected]);
    }
}

#[tokio::test]
async fn on_eleventy_a_photo_goes_where_the_build_copies_it_or_is_refused() {
    let cases = [
        ("c.addPassthroughCopy('img')", "](/img/2027"),
        (
            "c.addPassthroughCopy({ './public/': '/' })",
            "](/images/2027",
        ),
        ("", "no folder that the site copies"),
    ];
    for (call, expected) in cases {
        let world = blog_of(eleventy(
            &format!("export default (c) => {{ {call} }}"),
            "{}",
        ))
        .await;
        let mut said = world.send_file("a.jpg", blog::photo(8, 8, 1), TEA).await;
        if world.commits() > 0 {
            said = world.file("posts/차.md");
        }
        assert_has(said, &[expected]);
    }
}

#[tokio::test]
async fn on_docusaurus_a_new_post_is_mdx_and_its_links_suit_every_locale() {
    let world = blog_of(docusaurus()).await;
    let links = "[하나](/log/blog/2024/06/01/old.html) 와 [둘](/nowhere) 과 {값}";
    let result = world.say(&format!("{TEA} {links}")).await;

    assert_has(
        result,
        &["/log/blog/2027/03/01/차\n", "/log/en/blog/2027/03/01/차\n"],
    );
    assert_has(
        world.file("blog/2027-03-01-차.mdx"),
        &["[하나](/blog/2024/06/01/old) 와 둘 과 &#123;값}"],
    );
    let english = world.file("i18n/en/docusaurus-plugin-content-blog/2027-03-01-차.mdx");
    assert_has(english, &["](/blog/2024/06/01/old)"]);
}

#[tokio::test]
async fn an_mdx_post_is_translated_and_revised_with_its_imports_and_components_intact() {
    let world = blog_of(docusaurus()).await;
    world.say("/translate").await;
    world.tap("Translate").await;
    world.open("옛 글").await;
    world.revise("오래전에", "{그때} <Box> 없이").await;
    world.crash_during(world.tap("Apply")).await;

    let source = world.file("blog/2024-06-01-old.mdx");
    assert_has(
        source,
        &["from './_box.js';\n\n<Box size={2}>\n\n&#123;그때} &lt;Box> 없이"],
    );
    let english = world.file("i18n/en/docusaurus-plugin-content-blog/2024-06-01-old.mdx");
    assert_has(
        &english,
        &[
            "from '../../../blog/_box.js';",
            "<Box size={2}>",
            "&lt;Box>",
            "</Box>",
        ],
    );
    assert_lacks(&english, &["글이다"]);
}

fn hexo_with(config: &str, pages: &[(&str, &str)]) -> Files {
    let mut blog = hexo(config);
    for (name, text) in pages {
        blog.insert(format!("source/_posts/{name}"), text.as_bytes().to_vec());
    }
    blog
}

const LINKS_BY_TAG: &str = "---\ntitle: 잇는 글\ndate: 2024-07-01 12:00:00\n---\n\
    {% post_link old '지난 글' %} 과 {% post_link \"옛 글\" %} 과 [이것]({% post_path old %}) 이다.\n";

#[tokio::test]
async fn on_hexo_a_name_is_read_from_the_path_as_new_post_name_describes_it() {
    let cases = [
        (":year-:month-:day-:title.md", "2024-05-01-tea.md", "tea"),
        (":year/:month/:title.md", "2024/05/tea.md", "tea"),
        (":year/:title.md", "drinks/green_tea.md", "drinks-green-tea"),
        (":title.md", "drinks/green_tea.md", "drinks/green_tea"),
    ];
    for (pattern, file, name) in cases {
        let config = format!("permalink: p/:title/\nnew_post_name: '{pattern}'");
        let world = blog_of(hexo_with(
            &config,
            &[(file, "---\ntitle: 녹차\n---\n차다.")],
        ))
        .await;
        assert_has(world.open("녹차").await, &[&format!("com/p/{name}/\n")]);
    }
}

#[tokio::test]
async fn a_post_whose_address_only_the_build_knows_is_given_no_link() {
    let undated = [("tea.md", "---\ntitle: 옛 차\n---\n차다.")];
    let at_dawn = [(
        "tea.md",
        "---\ntitle: 옛 차\ndate: 2024-01-01 01:00:00\n---\n차다.",
    )];
    let mut computed = eleventy("", r#"{"permalink": "/p/{{ page.date | day }}/"}"#);
    computed.extend(files([("posts/tea.md", undated[0].1)]));
    let blogs = [
        hexo_with("", &undated),
        hexo_with("timezone: Asia/Seoul", &at_dawn),
        hexo_with("permalink: p/:abbrlink/", &undated),
        hexo_with("permalink: p/:urlname/", &undated),
        computed,
    ];
    for blog in blogs {
        let world = blog_of(blog).await;
        let opened = world.open("옛 차").await;
        assert_has(&opened, &["ko: only the site's build knows its address"]);
        assert_lacks(opened, &["https://"]);

        let result = world.say(&format!("{TEA} [전에](./tea.md) 썼다.")).await;
        assert_has(result, &["ko: https://", "./tea.md"]);
        assert_has(world.file(&world.new_files()[1]), &[" 전에 썼다."]);
    }
}

#[tokio::test]
async fn a_post_that_is_dated_ahead_is_held_back_only_where_the_site_would_hide_it() {
    let ahead = [(
        "tea.md",
        "---\ntitle: 올 차\ndate: 2099-01-01 12:00:00\n---\n차다.",
    )];
    let world = blog_of(hexo_with("future: false", &ahead)).await;
    assert_has(
        world.open("올 차").await,
        &["not on the site before 2099-01-01"],
    );
    assert_has(
        world.say(&TEA.replace("2027", "2098")).await,
        &["would hide"],
    );

    let world = blog_of(hexo_with("", &ahead)).await;
    assert_has(world.open("올 차").await, &["com/2099/01/01/tea/"]);
}

#[tokio::test]
async fn on_hexo_a_tag_that_names_a_deleted_post_becomes_its_words() {
    let world = blog_of(hexo_with("", &[("link.md", LINKS_BY_TAG)])).await;
    world.say("/delete 옛 글").await;
    assert_has(world.tap("옛 글").await, &["source/_posts/link.md"]);
    world.tap("Delete").await;
    assert_has(
        world.file("source/_posts/link.md"),
        &["\n지난 글 과 옛 글 과 이것 이다.\n"],
    );
}

#[tokio::test]
async fn on_hexo_tags_follow_a_new_title_and_assets_a_new_name() {
    let pages = [("link.md", LINKS_BY_TAG), ("old/cup.png", "cup")];
    let world = blog_of(hexo_with("post_asset_folder: true", &pages)).await;
    world.open("옛 글").await;
    assert_has(
        world.revise("옛 글", "새 글").await,
        &["source/_posts/link.md"],
    );
    world.tap("Apply").await;
    assert_has(
        world.file("source/_posts/link.md"),
        &["과 {% post_link \"old\" %} 과"],
    );

    world.revise("old", "new").await;
    world.tap("Apply").await;
    assert_has(
        world.file("source/_posts/link.md"),
        &[
            "{% post_link \"new\" '지난 글' %} 과 {% post_link \"new\" %} 과 [이것]({% post_path \"new\" %})",
        ],
    );
    assert_eq!(world.file("source/_posts/new/cup.png"), "cup");
    assert!(!world.files().contains_key("source/_posts/old/cup.png"));
}

#[tokio::test]
async fn on_docusaurus_a_link_by_file_name_survives_its_targets_translation() {
    let english = "i18n/en/docusaurus-plugin-content-blog/2024-07-01-link.md";
    let mut blog = docusaurus();
    blog.extend(files([
        ("blog/2024-07-01-link.md", "---\ntitle: 잇는 글\n---\n[전에](./2024-06-01-old.mdx) 썼다.\n"),
        (english, "---\ntitle: Link\n---\n[Before](@site/blog/2024-06-01-old.mdx#top), [here](2024-06-01-old.mdx).\n"),
    ]));
    let world = blog_of(blog).await;
    assert_has(
        world.say("/translate").await,
        &["Links by file name", english],
    );
    assert_has(
        world.tap("Translate").await,
        &["became addresses in", english],
    );
    assert_has(
        world.file(english),
        &["[Before](/blog/2024/06/01/old#top), [here](2024-06-01-old.mdx)."],
    );
    assert_has(
        world.file("blog/2024-07-01-link.md"),
        &["(./2024-06-01-old.mdx)"],
    );
}

#[tokio::test]
async fn on_docusaurus_a_link_to_what_is_no_post_is_kept_on_evidence() {
    let links = "[하나](/blog/tags/tea) [둘](/docs/guide) [셋](/project)";
    let post = format!("---\ntitle: 잇는 글\n---\n{links} 이다.\n");
    let mut blog = docusaurus();
    blog.extend(files([
        ("blog/2024-07-01-link.md", post.as_str()),
        ("src/pages/friends/index.tsx", ""),
    ]));
    let world = blog_of(blog).await;
    world
        .say(&format!(
            "{TEA} [넷](/friends) [다섯](/docs/guide) [여섯](/docs/nothing)"
        ))
        .await;
    assert_has(
        world.file(&world.new_files()[0]),
        &["[넷](/friends) [다섯](/docs/guide) 여섯"],
    );

    world.open("잇는 글").await;
    world.tap("Unpublish").await;
    world.tap("Unpublish").await;
    world.tap("Publish again").await;
    assert_eq!(world.file("blog/2024-07-01-link.md"), post);

    world.say("/translate").await;
    world.tap("Translate").await;
    assert_has(
        world.file("i18n/en/docusaurus-plugin-content-blog/2024-07-01-link.md"),
        &["](/blog/tags/tea)", "](/docs/guide)", "](/project)"],
    );
}

#[tokio::test]
async fn on_hexo_a_new_slug_takes_the_place_of_an_abbrlink() {
    let tea = "---\ntitle: 옛 차\ndate: 2024-01-01 12:00:00\nabbrlink: 5e1f\n---\n차다.";
    let world = blog_of(hexo_with("permalink: p/:abbrlink/", &[("tea.md", tea)])).await;
    world.open("옛 차").await;
    world.revise("slug: \"5e1f\"", "slug: green").await;
    assert_has(world.tap("Apply").await, &["com/p/green/"]);
    assert_has(
        world.file("source/_posts/green.md"),
        &["abbrlink: \"green\""],
    );
}

#[tokio::test]
async fn on_eleventy_a_post_is_unpublished_by_a_flag_only_where_that_stops_its_page() {
    let plug_in =
        "export default (c) => c.addPreprocessor('d', '*', (data) => !data.draft && null)";
    let data_file = "module.exports = { eleventyComputed: { permalink: (data) => !data.draft } }";
    let list = "export default (all) => all.filter((post) => !post.data.draft)";
    let cases = [
        ("_config/drafts.js", plug_in, "posts/old.md"),
        ("posts/posts.11tydata.js", data_file, "posts/old.md"),
        ("_config/drafts.js", list, "posts/old.md.draft"),
    ];
    for (script, code, unpublished) in cases {
        let mut blog = eleventy("import all from './_config/all.js'", "{}");
        blog.extend(files([
            ("_config/all.js", "export * from './drafts.js'"),
            (script, code),
            (
                "posts/wip.md",
                "---\ntitle: 쓰던 글\ndraft: true\n---\n아직이다.",
            ),
        ]));
        let world = blog_of(blog).await;
        world.open("옛 글").await;
        world.tap("Unpublish").await;
        world.tap("Unpublish").await;
        let is_flagged = world.file(unpublished).contains("draft: true");
        assert_eq!(is_flagged, unpublished == "posts/old.md", "{code}");
        assert_has(world.say("/translate").await, &["up to date"]);
    }
}

#[tokio::test]
async fn on_eleventy_punctuation_in_a_title_is_spelled_only_for_the_filter_that_is_built_in() {
    let own_filter = "export default (c) => c.addFilter('slugify', mine)";
    let unknown = "only the site's build knows";
    let cases = [
        ("", "slugify", "Tea 4.0", "com/p/tea-4-0/"),
        ("", "slug", "Tea 4.0", unknown),
        (own_filter, "slugify", "Tea 4.0", unknown),
        (own_filter, "slugify", "Tea, again", "com/p/tea-again/"),
    ];
    for (config, filter, title, expected) in cases {
        let data = format!(r#"{{"permalink": "/p/{{{{ title | {filter} }}}}/"}}"#);
        let mut blog = eleventy(config, &data);
        blog.extend(files([(
            "posts/tea.md",
            OLD.replace("옛 글", title).as_str(),
        )]));
        assert_has(blog_of(blog).await.open(title).await, &[expected]);
    }
}

#[tokio::test]
async fn on_eleventy_another_folders_draft_flag_does_not_unpublish_a_post() {
    let code = "module.exports = { eleventyComputed: { permalink: (data) => !data.draft } }";
    let mut blog = eleventy("", "{}");
    blog.extend(files([("notes/notes.11tydata.js", code)]));
    let world = blog_of(blog).await;
    world.open("옛 글").await;
    world.tap("Unpublish").await;
    world.tap("Unpublish").await;
    assert_eq!(world.new_files(), ["posts/old.md.draft"]);
}

#[tokio::test]
async fn on_eleventy_a_new_title_that_only_the_build_could_spell_keeps_the_address() {
    let link = "---\ntitle: Link\n---\n[tea](/p/tea/), [café](/p/cafe/)\n";
    let mut blog = eleventy("", r#"{"permalink": "/p/{{ title | slugify }}/"}"#);
    blog.extend(files([
        ("posts/a.md", OLD.replace("옛 글", "Tea").as_str()),
        ("posts/b.md", OLD.replace("옛 글", "Café").as_str()),
        ("posts/link.md", link),
    ]));
    let world = blog_of(blog).await;
    world.open("Tea").await;
    world.revise("Tea", "Tea & cake").await;
    assert_has(world.tap("Apply").await, &["com/p/tea/"]);
    assert_eq!(world.file("posts/link.md"), link);

    world.open("Café").await;
    assert_has(world.revise("Café", "Coffee").await, &["posts/b.md"]);
    world.tap("Apply").await;
    assert_has(world.file("posts/link.md"), &["[café](/p/coffee/)"]);
}

#[tokio::test]
async fn on_hexo_links_and_images_follow_a_post_from_or_to_an_hour_with_two_days() {
    let cases = [
        (
            "12:00:00",
            "2024-03-05 12:00:00",
            "2024-03-07",
            "/2024/03/07/tea/",
        ),
        (
            "07:00:00",
            "slug: \"tea\"",
            "slug: green",
            "/2024/03/05/green/",
        ),
    ];
    for (time, find, replacement, address) in cases {
        let tea = format!(
            "---\ntitle: 옛 차\ndate: 2024-03-05 {time}\n---\n![잔](/2024/03/05/tea/cup.png)\n"
        );
        let link = OLD.replace("오래전에", "[그것](/2024/03/05/tea/)");
        let pages = [
            ("tea.md", &*tea),
            ("tea/cup.png", "cup"),
            ("old.md", &*link),
        ];
        let config = "timezone: Asia/Seoul\npost_asset_folder: true";
        let world = blog_of(hexo_with(config, &pages)).await;
        world.open("옛 차").await;
        world.revise(find, replacement).await;
        assert_has(world.tap("Apply").await, &[address]);
        assert_has(world.file("source/_posts/old.md"), &[address]);
        assert_has(world.at_github(), &[&format!("![잔]({address}cup.png)")]);
    }
}

#[tokio::test]
async fn on_hexo_a_tag_in_code_is_no_link() {
    let sample = "---\ntitle: 보기\n---\n`{% post_link old %}`\n\n```\n{% post_link old %}\n```\n";
    let world = blog_of(hexo_with("", &[("sample.md", sample)])).await;
    world.open("옛 글").await;
    world.tap("Delete").await;
    assert_has(world.tap("Delete").await, &["Deleted"]);
    assert_eq!(world.file("source/_posts/sample.md"), sample);
}

#[tokio::test]
async fn settings_in_common_js_are_read_like_any_others() {
    let docusaurus = "module.exports = { baseUrl: '/log/', presets: [['classic', { blog: { routeBasePath: 'p' } }]] }";
    let data = "module.exports = { permalink: '/p/{{ page.fileSlug }}/' }";
    let blogs = [
        (
            files([("docusaurus.config.js", docusaurus), ("blog/old.md", OLD)]),
            "com/log/p/old",
        ),
        (
            files([
                (
                    ".eleventy.js",
                    "module.exports.config = { pathPrefix: '/log/' }",
                ),
                ("posts/posts.11tydata.js", data),
                ("posts/old.md", OLD),
            ]),
            "com/log/p/old/",
        ),
    ];
    for (blog, address) in blogs {
        assert_has(blog_of(blog).await.open("옛 글").await, &[address]);
    }
}

#[tokio::test]
async fn on_eleventy_a_computed_permalink_is_not_stated_against_and_no_translation_clashes() {
    let unknown = "only the site's build knows";
    let both: &[&str] = &["posts/en/차.md", "posts/차.md"];
    let cases = [
        (
            "(data) => !data.draft && data.permalink",
            "com/posts/차/",
            both,
        ),
        ("'/p{{ page.filePathStem }}/'", "com/p/posts/en/차/", both),
        ("'/p/{{ page.fileSlug }}/'", "Not written in en", &both[1..]),
        ("({ page }) => `/p${page.filePathStem}/`", unknown, both),
        ("(data) => `/p/${slug(data.title)}/`", unknown, &both[1..]),
    ];
    for (permalink, expected, written) in cases {
        let data = format!(
            "export default {{ layout: 'post', eleventyComputed: {{ permalink: {permalink} }} }}"
        );
        let mut blog = eleventy("", "{}");
        blog.extend(files([("posts/posts.11tydata.js", data.as_str())]));
        let world = blog_of(blog).await;
        assert_has(world.say(TEA).await, &[expected]);
        assert_eq!(world.new_files(), written, "{permalink}");
        let is_stated = world.file("posts/차.md").contains("permalink");
        assert_eq!(is_stated, permalink.contains("data.permalink"));
    }
}
