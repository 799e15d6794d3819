//! The spelling of each escape. `sites.rs` shows that the real generators accept them.

use oncepress::site::generators;
use oncepress::site::text::safe::{make_safe, restore};
use oncepress::site::text::syntax::Dialect;

pub fn dialect(generator: &str) -> Dialect {
    Dialect {
        syntax: generators::named(generator).unwrap(),
        raw_html: generator != "hugo",
        math: Default::default(),
    }
}

#[test]
fn hazards_are_escaped_readably_and_can_be_restored() {
    let cases = [
        (
            "vitepress",
            "Vec<String> and a < b",
            "Vec&lt;String> and a < b",
        ),
        (
            "vitepress",
            "${{ a }} and `{{ b }}`",
            "$&#123;&#123; a }} and <span v-pre>`{{ b }}`</span>",
        ),
        ("vitepress", "GET /users/{id}", "GET /users/&#123;id}"),
        ("vitepress", "**\"말\"**은", "<strong>\"말\"</strong>은"),
        (
            "vitepress",
            "[앱](http://localhost:3000)",
            "<a href=\"http://localhost:3000\">앱</a>",
        ),
        (
            "vitepress",
            "f[i](x) [y](javascript:z)",
            "f[i]&#40;x) [y]&#40;javascript:z)",
        ),
        ("vitepress", "<div>\nunclosed", "&lt;div>\nunclosed"),
        ("vitepress", "__init__.py", "\\_\\_init\\_\\_.py"),
        (
            "vitepress",
            "| a |\n|-|\n| `x || y` |",
            "| a |\n|-|\n| `x \\|\\| y` |",
        ),
        ("hugo", "```\n{{< x >}}\n```", "```\n{{</* x */>}}\n```"),
        ("hugo", "4~5, 6~7 --force", "4&#126;5, 6&#126;7 -&#45;force"),
        (
            "jekyll",
            "`{% raw %}` a | b",
            "`{{ \"{%\" }} raw %}` a \\| b",
        ),
        ("astro", "--force", "-<span>-</span>force"),
    ];
    for (generator, written, escaped) in cases {
        assert_eq!(make_safe(written, dialect(generator)), escaped);
        assert_eq!(restore(escaped, dialect(generator)), written);
    }
}

#[test]
fn deliberate_syntax_is_left_byte_for_byte() {
    let anywhere = "Setext\n======\n\n* a  \n  b\n\n1) _x_ **y** ~~z~~ &lt;b&gt; R&D 12:30:45 $5\n\n~~~rust\nlet v: Vec<u8>;\n~~~\n\n    Vec<u8>\n\n\
        [a][r] <https://example.com> `Vec<T>` <kbd>Esc</kbd> **.env**\n\n[r]: https://example.com \"t\"\n\n<!-- more -->\n";
    let vitepress = "[[toc]]\n\n## A {#a}\n\n::: tip Title\nText {a} here :tada:\n:::\n\n```js{1,3} [a.js]\n{{ a }} // [!code ++]\n```\n\n\
        <details>\n<summary>More</summary>\n\nText\n\n</details>\n\n> [!NOTE]\n> x<br>y\n";
    for (generator, text) in ["vitepress", "hugo", "jekyll", "astro"]
        .map(|generator| (generator, anywhere))
        .into_iter()
        .chain([("vitepress", vitepress)])
    {
        assert_eq!(make_safe(text, dialect(generator)), text, "{generator}");
        assert_eq!(restore(text, dialect(generator)), text, "{generator}");
    }
}
