//! A translation says what its source says, in the blog's own voice, with nothing left behind.

use crate::fakes::blog::{self, Files, files};
use crate::fakes::model::{Answer, translate};
use crate::small_blogs::{hugo, jekyll, post};
use crate::world::{World, assert_has, assert_lacks};

const TWO_LANGUAGES: &[(&str, &str)] = &[("BLOG_LANGUAGES", "ko,en")];
const HUGO_IN_TWO: &str = "defaultContentLanguage = 'ko'\n[languages.ko]\n[languages.en]\n";

fn with(mut site: Files, path: &str, text: &str) -> Files {
    site.extend(files([(path, text)]));
    site
}

fn all_that_was_sent(world: &World) -> String {
    world
        .asked("translator")
        .iter()
        .map(|ask| ask.body.to_string())
        .collect()
}

#[tokio::test]
async fn a_refused_block_is_explained_to_the_model_and_then_to_the_owner_who_may_overrule() {
    let world = World::with(blog::vitepress(), TWO_LANGUAGES).await;
    world.model_does(|_, honest| Answer::whole(honest.replace("443", "8443")));

    let result = world
        .say("/write # 포트\n\n방화벽에서 443 포트를 열었다.\n\n그 뒤로는 조용했다.")
        .await;
    assert_has(
        result,
        &[
            "en: the translation changed or lost the number 443",
            "방화벽에서",
            "8443",
        ],
    );
    assert_has(
        all_that_was_sent(&world),
        &["8443", "The number 443 must keep its value"],
    );
    assert_eq!(world.new_files(), ["blog/포트.md"]);

    let calls = world.asked("translator").len();
    world.tap("Use it anyway").await;
    assert_has(
        world.file("en/blog/포트.md"),
        &["8443", &translate("그 뒤로는 조용했다.", "en")],
    );
    assert_eq!(world.asked("translator").len(), calls);
}

#[tokio::test]
async fn retry_pays_only_for_the_block_that_failed() {
    let world = World::with(blog::vitepress(), TWO_LANGUAGES).await;
    world.model_does(|_, honest| Answer::whole(honest.replace("443", "8443")));
    world
        .say("/write # 포트\n\n방화벽에서 443 포트를 열었다.\n\n그 뒤로는 조용했다.")
        .await;

    world.model_does(|_, honest| Answer::whole(honest));
    world.tap("Retry").await;
    assert_eq!(
        world.asked("translator").last().unwrap().last,
        "⟦1⟧\n방화벽에서 443 포트를 열었다.\n\n⟦end⟧"
    );
    assert_has(world.file("en/blog/포트.md"), &[" 443 "]);
}

#[tokio::test]
async fn a_block_that_may_stay_is_asked_for_twice_and_then_named() {
    let world = World::with(
        jekyll("", [("_posts/.keep", "")]),
        &[("BLOG_LANGUAGES", "en,fr")],
    )
    .await;
    world.model_does(|ask, _| {
        Answer::whole(
            ask.last
                .replace("Tea", "Thé")
                .replace("We drank it all up today.", "Nous avons tout bu ce jour."),
        )
    });

    assert_has(
        world
            .say("/write # Tea\n\n## Installation\n\nWe drank it all up today.")
            .await,
        &["“## Installation” (fr)"],
    );
    assert_eq!(world.asked("translator").len(), 2);
}

#[tokio::test]
async fn the_translator_follows_the_blogs_own_translations_and_not_the_writers_style() {
    let japanese =
        "---\ntitle: キムチ作り\ntags: [料理]\n---\nキムチが漬かった。味は上々である。来年も作る。";
    let site = files([
        (".vitepress/config.ts", String::new()),
        (
            "oncepress.toml",
            "style = 'Add a tip box'\n[languages.ja]\nstyle = 'Few loanwords'".into(),
        ),
        ("posts/a.md", post("tags: [요리]")),
        ("ja/posts/a.md", japanese.into()),
    ]);
    let world = World::with(site, &[("BLOG_LANGUAGES", "ko,ja")]).await;
    world
        .say("/write ---\ntitle: 차\ntags: [요리, Tea]\n---\n차를 끓였다.")
        .await;

    assert_has(
        all_that_was_sent(&world),
        &["だ・である", "김장 → キムチ作り", "Few loanwords"],
    );
    assert_lacks(all_that_was_sent(&world), &["tip box", "です・ます"]);
    assert_has(world.file("ja/posts/차.md"), &["\"料理\"", "\"Tea\""]);
    assert_lacks(world.file("ja/posts/차.md"), &["요리"]);
}

#[tokio::test]
async fn footnotes_comments_labels_and_captions_are_translated_and_code_is_not() {
    let body = "본문[^1] 과 [^2]\n\n```py\nprint(\"# 그대로\")  # 찍는다\n```\n\n```mermaid\ngraph LR\n  A[시작] -->|다음| B\n```\n\n\
        {{< figure src=\"a.png\" caption=\"항아리\" >}}\n\n[^1]: 첫 문단\n\n    둘째 문단\n\n[^2]: 낱말\n";
    let page = format!("---\ntitle: 글\n---\n\n{body}");
    let world = World::with(
        hugo(HUGO_IN_TWO, [("content/posts/a.md", page)]),
        TWO_LANGUAGES,
    )
    .await;
    world.say("/translate").await;
    world.tap("Translate").await;

    let expected = translate(&body.replace("```", "~~~").replace("그대로", "KEPT"), "en")
        .replace("~~~", "```")
        .replace("KEPT", "그대로");
    assert_has(world.file("content/posts/a.en.md"), &[&expected]);
}

#[tokio::test]
async fn a_link_follows_a_heading_into_a_page_of_the_same_commit() {
    let pages = [
        ("content/posts/a.md", post("") + "\n## 준비물\n"),
        (
            "content/posts/b.md",
            post("") + "\n[보라](/posts/a/#준비물)\n",
        ),
    ];
    let world = World::with(hugo(HUGO_IN_TWO, pages), TWO_LANGUAGES).await;
    world.say("/translate").await;
    world.tap("Translate").await;

    assert_has(
        world.file("content/posts/b.en.md"),
        &[&format!("(/en/posts/a/#{})", translate("준비물", "en"))],
    );
}

#[tokio::test]
async fn math_is_committed_as_typed_and_never_sent() {
    let formulas = [
        r"$$f[i](x) = a_1 * b_1 * \{c\}$$",
        "$$\n\\begin{cases}\nx \\\\\n|y| -- z\n\\end{cases}\n$$",
    ];
    let passthrough = format!(
        "{HUGO_IN_TWO}[markup.goldmark.extensions.passthrough]\nenable = true\ndelimiters.block = [['$$', '$$']]"
    );
    let astro = crate::small_blogs::astro(
        "",
        "",
        [("astro.config.mjs", "import math from 'remark-math'")],
    );
    let sites = [
        with(
            blog::vitepress(),
            ".vitepress/config.mts",
            "export default { markdown: { math: true } }",
        ),
        hugo(&passthrough, [("content/posts/a.md", post(""))]),
        jekyll("", [("_posts/2024-01-02-a.md", post(""))]),
        astro,
    ];
    for site in sites {
        let world = World::with(site, TWO_LANGUAGES).await;
        world
            .say(&format!(
                "/write # 식\n\n값은 {} 이다.\n\n{}",
                formulas[0], formulas[1]
            ))
            .await;

        assert_eq!(world.new_files().len(), 2);
        for path in world.new_files() {
            assert_has(world.file(&path), &formulas);
        }
        assert_lacks(all_that_was_sent(&world), &["a_1", "cases"]);
    }
}

#[tokio::test]
async fn a_note_from_obsidian_becomes_a_post() {
    let world = World::with(blog::vitepress(), TWO_LANGUAGES).await;
    let note = "/write # 노트\n\n[[느린 쿼리|앞 글]]과 [[없는 글]]을 본다. %%나만 보는 말%%\n\n![[only.svg|200]]\n\n> [!tip] 요령\n> 천천히 한다.";
    assert_has(world.say(note).await, &["없는"]);

    assert_has(
        world.file("blog/노트.md"),
        &[
            "[앞 글](../tech/slow-query.md)과 없는 글을",
            "](/images/only.svg)",
            "::: tip 요령\n천천히 한다.\n:::",
        ],
    );
    assert_has(
        world.file("en/blog/노트.md"),
        &["](../tech/slow-query.md)", "::: tip "],
    );
    assert_lacks(world.at_github() + &all_that_was_sent(&world), &["나만"]);
}

#[tokio::test]
async fn thinking_with_only_its_closing_tag_stays_out_of_the_chat() {
    let world = World::new().await;
    world.model_does(|_, honest| {
        Answer::whole(format!("The owner greets me.\n</think>\n\n{honest}"))
    });
    assert_lacks(world.say("안녕").await, &["greets"]);

    world.model_does(|_, _| Answer::whole("It ends with `</think>`."));
    assert_has(world.say("태그는?").await, &["It ends with"]);
}
