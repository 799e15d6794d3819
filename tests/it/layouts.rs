//! Recognising each generator, and following its paths, front matter and way of hiding a post.

use crate::fakes::blog::{self, Files, files};
use crate::world::{World, assert_has};

const POST: &str = "/write ---\ntitle: 새 글\ndescription: 짧은 설명\n---\n본문이다.";

async fn published(site: Files) -> (World, String) {
    let world = World::with(site, &[("BLOG_LANGUAGES", "ko,en")]).await;
    let result = world.say(POST).await;
    (world, result)
}

#[tokio::test]
async fn each_layout_gets_its_own_paths_and_addresses() {
    let by_suffix = "defaultContentLanguage = 'ko'\n[languages.ko]\n[languages.en]\n[permalinks]\nposts = '/:year/:slug/'";
    let by_folder = "defaultContentLanguage: en\nlanguages:\n  en: {contentDir: content/english}\n  ko: {contentDir: content/korean}";
    let vitepress =
        "export default { themeConfig: { sidebar: { a: { base: '/no/' } } }, base: '/site/' }";
    let cases = [
        (
            files([("docs/.vitepress/config.ts", vitepress)]),
            ["docs/blog/새-글.md", "docs/en/blog/새-글.md"],
            ["/site/blog/새-글.html", "/site/en/blog/새-글.html"],
        ),
        (
            files([("hugo.toml", by_suffix), ("content/posts/a.md", "")]),
            ["content/posts/새-글.en.md", "content/posts/새-글.md"],
            ["/2027/새-글/", "/en/2027/새-글/"],
        ),
        (
            files([("hugo.yaml", by_folder)]),
            [
                "content/english/blog/새-글.md",
                "content/korean/blog/새-글.md",
            ],
            ["/ko/blog/새-글/", "/blog/새-글/"],
        ),
        (
            files([
                ("_config.yml", "timezone: Pacific/Honolulu"),
                ("_posts/2020-01-01-a.md", ""),
            ]),
            [
                "_posts/2027-03-10-새-글.md",
                "en/_posts/2027-03-10-새-글.md",
            ],
            ["/2027/03/09/새-글.html", "/en/2027/03/09/새-글.html"],
        ),
        (
            files([
                ("_config.yml", "permalink: /posts/:title/"),
                ("_posts/2020-01-01-새-글.md", ""),
            ]),
            [
                "_posts/2027-03-10-새-글-2.md",
                "en/_posts/2027-03-10-새-글-2.md",
            ],
            ["/posts/새-글-2/", "/en/posts/새-글-2/"],
        ),
        (
            files([(
                "oncepress.toml",
                "generator = 'astro'\ncontent = 'w'\n[sections.blog]\nurl = '/p/:slug'\n[languages.en]\nfolder = 'x/{section}-en'",
            )]),
            ["w/blog/새-글.md", "x/blog-en/새-글.md"],
            ["/p/새-글", "/en/p/새-글"],
        ),
    ];
    for (site, paths, [korean, english]) in cases {
        let (world, result) = published(site).await;

        assert_eq!(world.new_files(), paths, "{result}");
        assert_has(
            result,
            &[
                &format!("ko: https://blog.example.com{korean}\n"),
                &format!("en: https://blog.example.com{english}\n"),
            ],
        );
    }
}

#[tokio::test]
async fn what_would_break_or_hide_the_post_gets_advice_and_no_commit() {
    let configured = |toml: &str| {
        blog::vitepress()
            .into_iter()
            .chain(files([("oncepress.toml", toml)]))
            .collect()
    };
    let cases = [
        (files([("README.md", "")]), "generator = \"vitepress\""),
        (configured("revew = true"), "unknown field `revew`"),
        (configured("generator = 'gatsby'"), "expected one of"),
        (
            configured("[sections.x]\nfolder = '../x'"),
            "inside the repository",
        ),
        (configured("[sections.delete]"), "/delete is the bot's own"),
        (
            files([("config.toml", "base_url = '/'"), ("content/a/b.md", "")]),
            "built with Zola",
        ),
        (
            files([(
                "docusaurus.config.js",
                "export default { presets: [['classic', { blog: false }]] }",
            )]),
            "would not make a page",
        ),
        (files([("site/next.config.mjs", "")]), "built with Next.js"),
        (
            files([("_config.yml", "title: [")]),
            "configuration in _config.yml",
        ),
        (
            files([("hugo.toml", "[languages.en]\n[languages.fr]")]),
            "does not build pages in ko",
        ),
    ];
    for (site, advice) in cases {
        let (world, result) = published(site).await;

        assert_has(result, &[advice]);
        assert_eq!(world.commits(), 0);
    }
    let hugo = World::with(files([("hugo.toml", "languageCode = 'ko'")]), &[]).await;
    assert_has(
        hugo.say("/write ---\ntitle: 내일\ndate: 2099-01-01\n---\n본문이다.")
            .await,
        &["in the future"],
    );
}

#[tokio::test]
async fn hugo_and_jekyll_hide_by_a_flag_and_their_template_links_are_mended() {
    let hugo = (
        "hugo.toml",
        "content/blog/old.md",
        "content/about.md",
        "[글]({{< relref \"blog/old.md\" >}}) [둘]({{< ref `old` >}})",
    );
    let jekyll = (
        "_config.yml",
        "_posts/2020-01-02-old.md",
        "about.md",
        "[글]({{ site.baseurl }}{% post_url 2020-01-02-old %}) [둘](/2020/01/02/old.html)",
    );
    let originals = [
        "+++\ntitle = '옛글'\n[params]\nx = 1\n+++\n본문\n",
        "---\ntitle: 옛글 # 주석\n---\n본문\n",
    ];
    for ((config, post, page, links), (original, flag)) in [hugo, jekyll].into_iter().zip(
        originals
            .into_iter()
            .zip(["'\ndraft = true\n[params]", "주석\npublished: false\n"]),
    ) {
        let world = World::with(files([(config, ""), (post, original), (page, links)]), &[]).await;
        world.say("/unpublish").await;
        world.tap("옛글").await;
        world.tap("Unpublish").await;

        assert_has(world.file(post), &[flag]);
        assert_eq!(world.file(page), "글 둘");
        world.tap("Publish again").await;
        assert_eq!(world.files(), world.initial);
    }
}

#[tokio::test]
async fn a_row_follows_its_tables_order_and_date_format() {
    let index = "| No | 글 | 분류 | 날짜 |\r\n|-|-|-|-|\r\n| 1 | [a](a.md) | 일상 | 2024년 9월 2일 |\r\n| 2 | [a](a.md) | 일상 | 2024년 10월 3일 |";
    let (world, _) = published(files([
        (".vitepress/config.js", ""),
        ("blog/a.md", ""),
        ("blog/index.md", index),
    ]))
    .await;

    assert_eq!(
        world.file("blog/index.md"),
        format!("{index}\r\n| 3 | [새 글](./새-글.md) |  | 2027년 3월 10일 |")
    );
    world.tap("Delete").await;
    assert_eq!(world.file("blog/index.md"), index);
}
