//! The hazards on Hexo, Eleventy and Docusaurus, and in Astro's MDX.

use super::{ELEVENTY, HEXO, addresses, astro_site, hand_written, node, prove};
use crate::fakes::blog::files;
use crate::world::World;

#[tokio::test]
#[ignore = "needs the generators: run .ci/sites"]
async fn hexo() {
    let packages = r#"{"hexo":{"version":"8.0.0"},"dependencies":{"hexo":"*","hexo-renderer-marked":"*","hexo-renderer-ejs":"*"}}"#;
    let files = files([
        ("package.json", packages),
        (
            "_config.yml",
            "url: https://blog.example.com\ntimezone: Asia/Seoul\ntheme: plain\npost_asset_folder: true\nhighlight: { line_number: false }\n",
        ),
        (
            "themes/plain/layout/post.ejs",
            "<main><h1><%= page.title %></h1><%- page.content %></main>",
        ),
        (
            "source/_posts/first.md",
            "---\ntitle: 첫 글\ndate: 2020-01-01 12:00:00\n---\n첫 글이다.\n",
        ),
    ]);
    prove(
        node("more-generators", HEXO, "public", files),
        hand_written::HEXO,
    )
    .await;
}

#[tokio::test]
#[ignore = "needs the generators: run .ci/sites"]
async fn eleventy_with_either_engine() {
    for engine in ["liquid", "njk"] {
        let config = format!(
            "import {{ IdAttributePlugin }} from '@11ty/eleventy'\n\
             export default (config) => {{\n  config.addPassthroughCopy('src/img')\n\
             config.addPlugin(IdAttributePlugin, {{ checkDuplicates: false, slugify: (text) => text.toLowerCase().replaceAll(' ', '-') }})\n\
             config.addPairedShortcode('box', (inner) => `<aside>${{inner}}</aside>`)\n\
             return {{ markdownTemplateEngine: '{engine}', dir: {{ input: 'src' }} }}\n}}\n"
        );
        let files = files([
            ("package.json", r#"{"type":"module"}"#),
            ("eleventy.config.js", &config),
            (
                "src/_includes/post.njk",
                "<main><h1>{{ title }}</h1>{{ content | safe }}</main>",
            ),
            ("src/blog/blog.json", r#"{"layout":"post.njk"}"#),
            (
                "src/blog/first.md",
                "---\ntitle: 첫 글\ndate: 2020-01-01\n---\n첫 글이다.\n",
            ),
        ]);
        prove(
            node("more-generators", ELEVENTY, "_site", files),
            hand_written::ELEVENTY,
        )
        .await;
    }
}

#[tokio::test]
#[ignore = "needs the generators: run .ci/sites"]
async fn eleventy_in_common_js_with_a_computed_permalink() {
    let permalinks = [
        ("'/p/{{ page.fileSlug }}/'", 1),
        ("'/p{{ page.filePathStem }}/'", 2),
        ("(data) => data.draft ? false : data.permalink", 2),
    ];
    for (permalink, languages) in permalinks {
        let data = format!(
            "module.exports = {{ layout: 'post.njk', eleventyComputed: {{ permalink: {permalink} }} }}"
        );
        let blog = files([
            ("package.json", "{}"),
            (
                ".eleventy.js",
                "module.exports = () => ({ dir: { input: 'src' } })",
            ),
            (
                "src/_includes/post.njk",
                "<main>{{ content | safe }}</main>",
            ),
            ("src/blog/blog.11tydata.js", &data),
            (
                "src/blog/first.md",
                "---\ntitle: 첫 글\ndate: 2020-01-01\n---\n첫 글이다.\n",
            ),
        ]);
        let world = World::with(blog.clone(), &[("BLOG_LANGUAGES", "ko,en")]).await;
        let reported = addresses(&world.say("/write # 차\n\n차는 뜨겁다.").await);
        let pages = node("more-generators", ELEVENTY, "_site", blog).build(world.files());
        assert_eq!(reported.len(), languages, "{permalink}");
        for address in reported {
            assert!(pages[&address].contains("<main>"));
        }
    }
}

#[tokio::test]
#[ignore = "needs the generators: run .ci/sites"]
async fn docusaurus() {
    let config = "export default {\n  title: 'Log', url: 'https://blog.example.com', baseUrl: '/', trailingSlash: true,\n\
        i18n: { defaultLocale: 'ko', locales: ['ko', 'en'] },\n\
        presets: [['classic', { docs: false, blog: { routeBasePath: '/', blogSidebarCount: 0, onUntruncatedBlogPosts: 'ignore', feedOptions: { type: null } } }]],\n}\n";
    let files = files([
        ("package.json", "{}"),
        ("docusaurus.config.js", config),
        (
            "blog/first.md",
            "---\ntitle: 첫 글\ndate: 2020-01-01\n---\n첫 글이다.\n",
        ),
    ]);
    let generator = node(
        "docusaurus",
        "@docusaurus/core/bin/docusaurus.mjs",
        "build",
        files,
    );
    prove(generator, hand_written::DOCUSAURUS).await;
}

#[tokio::test]
#[ignore = "needs the generators: run .ci/sites"]
async fn astro_with_mdx() {
    let generator = node("node", "astro/astro.js", "dist", astro_site("mdx", "mdx()"));
    prove(generator, hand_written::ASTRO_MDX).await;
}
