//! Components, shortcodes and template tags that the owner wrote stay live, and no model can add to them.

use crate::fakes::blog::{self, files};
use crate::fakes::model::{Answer, translate};
use crate::world::{World, assert_has, assert_lacks};

const POST: &str = "blog/손글.md";
const TRANSLATION: &str = "en/blog/손글.md";
const JEKYLL_POST: &str = "_posts/2020-01-01-by-hand.md";

async fn with_post(body: &str) -> World {
    let world = World::with(blog::vitepress(), &[("BLOG_LANGUAGES", "ko,en")]).await;
    world.push(POST, &blog::post("손글", "2026-06-01", body));
    world
}

async fn on_jekyll(body: &str) -> World {
    let site = files([
        ("_config.yml", String::new()),
        (JEKYLL_POST, format!("---\ntitle: 손글\n---\n\n{body}\n")),
    ]);
    World::with(site, &[("BLOG_LANGUAGES", "ko")]).await
}

async fn catch_up(world: &World) -> String {
    world.say("/translate").await;
    world.tap("Translate").await
}

/// Fetches the post, sends it back with one change, and applies that unless it is refused.
async fn revise(world: &World, old: &str, new: &str) -> String {
    world.open("손글").await;
    world.tap("Get as .md").await;
    let file = world.last_message()["document"]
        .as_str()
        .unwrap()
        .replace(old, new);
    let answer = world.send_file("post.md", file, "").await;
    if world.buttons().is_empty() {
        answer
    } else {
        world.tap("Apply").await
    }
}

#[tokio::test]
async fn a_translation_keeps_them_and_its_imports_still_resolve() {
    let script = "<script setup>\nimport Box from './Box.vue'\n</script>";
    let world = with_post(&format!(
        "{script}\n\n<Box>\n\n값은 {{{{ count }}}} 이다.\n\n</Box>"
    ))
    .await;
    catch_up(&world).await;

    let body = translate("<Box>\n\n값은 {{ count }} 이다.\n\n</Box>", "en");
    assert_has(
        world.file(TRANSLATION),
        &["import Box from '../../blog/Box.vue'", &body],
    );
    assert_lacks(&world.asked("translator")[0].last, &["Box", "count"]);
}

#[tokio::test]
async fn those_added_by_hand_reach_an_existing_translation() {
    let world = with_post("첫 문단이다.\n\n둘째 문단이다.").await;
    catch_up(&world).await;
    world.edit_by_hand(POST, "첫 문단이다.", "<Box>\n\n첫 문단이다.\n\n</Box>");
    catch_up(&world).await;

    assert_has(
        world.file(TRANSLATION),
        &[&translate(
            "<Box>\n\n첫 문단이다.\n\n</Box>\n\n둘째 문단이다.",
            "en",
        )],
    );
}

#[tokio::test]
async fn a_translation_that_drops_or_crosses_them_is_not_published() {
    let slips: [fn(&str) -> String; 3] = [
        |text| text.replacen("keep:", "", 1),
        |text| {
            text.replace("**a** keep:", "**a keep:")
                .replace(" b ", " b** ")
        },
        |text| text.replace("⟦end⟧", "keep:00123456789\n⟦end⟧"),
    ];
    for slip in slips {
        let world = with_post("앞에서 **a** <Tip> b 라고 한다</Tip>.").await;
        world.model_does(move |_, text| Answer::whole(slip(&text)));

        assert_has(catch_up(&world).await, &["No translation passed"]);
        assert_eq!(world.commits(), 0);
    }
}

#[tokio::test]
async fn what_a_translator_adds_inside_them_stays_text() {
    let world = with_post("<Box>\n상자 안의 글이다.\n</Box>").await;
    world.model_does(|_, text| {
        Answer::whole(
            text.replace(".\nkeep:", r". \<Other> {{ secret }}.\nkeep:")
                .replace(r"\n", "\n"),
        )
    });
    catch_up(&world).await;

    assert_has(
        world.file(TRANSLATION),
        &["<Box>", "&lt;Other>", "secret", "</Box>"],
    );
    assert_lacks(world.file(TRANSLATION), &["<Other", "{{"]);
}

#[tokio::test]
async fn a_revised_paragraph_keeps_its_own_in_every_language_and_gains_none() {
    let world = with_post("새 기능 <Badge text=\"beta\" /> 이 나왔다.\n\n끝이다.").await;
    catch_up(&world).await;
    revise(&world, "나왔다.", "나왔다. <Other />").await;

    for path in [POST, TRANSLATION] {
        assert_has(
            world.file(path),
            &[" <Badge text=\"beta\" /> ", "&lt;Other />"],
        );
    }
}

#[tokio::test]
async fn a_revision_never_leaves_half_of_a_pair() {
    let world = on_jekyll("{% if page.title %}\n첫 문단이다.\n\n둘째 문단이다.\n{% endif %}").await;
    let before = world.file(JEKYLL_POST);
    revise(&world, "둘째", "다음").await;
    assert_eq!(world.file(JEKYLL_POST), before.replace("둘째", "다음"));

    assert_has(revise(&world, "\n{% endif %}", "").await, &[JEKYLL_POST]);
    assert_eq!(world.commits(), 1);
}

#[tokio::test]
async fn code_and_computed_links_are_not_taken_for_dead_links() {
    let code =
        "{% highlight js %}\nhandlers[type](event)\n\n<img src=\"logo.png\">\n{% endhighlight %}";
    let computed = "<a href=\"{{ post.url }}\">다음 글</a> 과 ![그림](/assets/{{ page.image }})";
    let world = on_jekyll(&format!("{code}\n\n{computed}\n\n오타가 있다.")).await;
    let before = world.file(JEKYLL_POST);
    revise(&world, "오타가 있다", "고쳤다").await;

    assert_eq!(
        world.file(JEKYLL_POST),
        before.replace("오타가 있다", "고쳤다")
    );
}

#[tokio::test]
async fn what_a_pair_encloses_is_never_left_without_it() {
    let cases = [
        ("{% raw %}", "```liquid\n{% if x %}\n```", "{% endraw %}"),
        (
            "{% if x %}",
            "하나다.\n\n{% else %}\n\n둘이다.",
            "{% endif %}",
        ),
    ];
    for (opening, inner, closing) in cases {
        let whole = format!("{opening}\n\n{inner}\n\n{closing}");
        let world = on_jekyll(&whole).await;

        assert_has(revise(&world, &whole, inner).await, &["cannot change"]);
    }
}

#[tokio::test]
async fn code_that_a_revision_puts_in_a_raw_block_is_not_escaped() {
    let world =
        on_jekyll("{% raw %}\n\n```jsx\n<p style={{\n  a: 1\n}} />\n```\n\n{% endraw %}").await;
    let before = world.file(JEKYLL_POST);
    revise(&world, "a: 1", "a: {{ b }}").await;

    assert_eq!(
        world.file(JEKYLL_POST),
        before.replace("a: 1", "a: {{ b }}")
    );

    revise(&world, "a: {{ b }}", "a: {{% endraw %}").await;
    assert_eq!(world.file(JEKYLL_POST).matches("{% endraw %}").count(), 1);
}

#[tokio::test]
async fn one_that_is_moved_stays_live() {
    let world = with_post("<Video />\n\n첫 문단이다.\n\n둘째 문단이다.").await;
    revise(
        &world,
        "<Video />\n\n첫 문단이다.\n\n둘째 문단이다.",
        "첫 문단이다.\n\n둘째 문단이다.\n\n<Video />",
    )
    .await;

    assert_has(world.file(POST), &["둘째 문단이다.\n\n<Video />\n"]);
}
