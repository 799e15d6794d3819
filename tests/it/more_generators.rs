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
