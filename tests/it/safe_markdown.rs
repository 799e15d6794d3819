//! The spelling of each escape. `sites.rs` shows that the real generators accept them.

use oncepress::site::generator::Generator::{self, Astro, Hugo, Jekyll, VitePress};
use oncepress::site::safe::{Dialect, make_safe, restore};

pub fn dialect(generator: Generator) -> Dialect {
    Dialect {
        generator,
        raw_html: generator != Hugo,
    }
}

#[test]
fn hazards_are_escaped_readably_and_can_be_restored() {
    let cases = [
        (
            VitePress,
            "Vec<String> and a < b",
            "Vec&lt;String> and a < b",
        ),
        (
            VitePress,
            "${{ a }} and `{{ b }}`",
            "$&#123;&#123; a }} and <span v-pre>`{{ b }}`</span>",
        ),
        (VitePress, "GET /users/{id}", "GET /users/&#123;id}"),
        (VitePress, "**\"말\"**은", "<strong>\"말\"</strong>은"),
        (
            VitePress,
            "[앱](http://localhost:3000)",
            "<a href=\"http://localhost:3000\">앱</a>",
        ),
        (
            VitePress,
            "f[i](x) [y](javascript:z)",
            "f[i]&#40;x) [y]&#40;javascript:z)",
        ),
        (VitePress, "<div>\nunclosed", "&lt;div>\nunclosed"),
        (VitePress, "__init__.py", "\\_\\_init\\_\\_.py"),
        (
            VitePress,
            "| a |\n|-|\n| `x || y` |",
            "| a |\n|-|\n| `x \\|\\| y` |",
        ),
        (Hugo, "```\n{{< x >}}\n```", "```\n{{</* x */>}}\n```"),
        (Hugo, "4~5, 6~7 --force", "4&#126;5, 6&#126;7 -&#45;force"),
        (Jekyll, "`{% raw %}` a | b", "`{{ \"{%\" }} raw %}` a \\| b"),
        (Astro, "--force", "-<span>-</span>force"),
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
    for (generator, text) in [VitePress, Hugo, Jekyll, Astro]
        .map(|generator| (generator, anywhere))
        .into_iter()
        .chain([(VitePress, vitepress)])
    {
        assert_eq!(make_safe(text, dialect(generator)), text, "{generator}");
        assert_eq!(restore(text, dialect(generator)), text, "{generator}");
    }
}
