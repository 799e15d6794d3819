//! The comments in a block of code, found by its language's own comment and string syntax.

use crate::site::text::plain;
use crate::site::text::spans::{self, Span};
use regex::{Regex, regex};

/// Fewer plain words than this, in ASCII, are a name or a value and no sentence.
const WORDS_IN_A_SENTENCE: usize = 2;

/// The text of each line of each comment, without its markers. Empty for a language that is not known.
pub fn find(language: &str, code: &str) -> Vec<Span> {
    let mut lines = Vec::new();
    let Some(syntax) = syntax_of(language) else {
        return lines;
    };
    let mut from = 0;
    while let Some(found) = syntax.captures_at(code, from) {
        from = found.get_match().end();
        if let Some(tag) = found.name("heredoc") {
            from += heredoc_length(&code[from..], tag.as_str());
        }
        if found.name("scalar").is_some() {
            from += scalar_length(code, from);
        }
        let Some(comment) = found.name("line").or(found.name("block")) else {
            continue;
        };
        for text in regex!(r"(?m)^[\s*/#!;%>-]*(\S.*?)[\s*=#-]*$").captures_iter(comment.as_str()) {
            if let Some(words) = text.get(1).filter(|words| is_for_a_reader(words.as_str())) {
                lines.push(comment.start() + words.start()..comment.start() + words.end());
            }
        }
    }
    lines
}

/// `None` for a translation that would end its comment, continue it onto the next line, or close the fence.
pub fn fit(translation: &str) -> Option<String> {
    let line = plain::one_line(translation);
    let breaks_out = regex!(r"\*/|/\*|-->|#>|\]\]|-\}|\?>|</script|```|~~~|\\$").is_match(&line);
    if breaks_out { None } else { Some(line) }
}

/// Each matches the strings too, so that a marker inside one is passed over.
fn syntax_of(language: &str) -> Option<&'static Regex> {
    Some(match language {
        "sh" | "bash" | "zsh" | "shell" | "fish" | "dockerfile" | "docker" | "makefile"
        | "make" | "nginx" | "conf" | "env" | "dotenv" | "gitignore" | "apache" | "cmake"
        | "perl" => regex!(
            r#"(?m)<<<|<<-? ?['"]?(?<heredoc>[A-Z_]\w*)|\\.|"(?:[^"\\]|\\(?s:.))*"|'[^']*'|(?:^|[ \t])#(?<line>.*)"#
        ),
        "yaml" | "yml" => {
            regex!(
                r#"(?m)(?<scalar>[:-] +[|>][+-]? *$)|(?:^|[\s\[{,])(?:"(?:[^"\\]|\\.)*"|'[^'\n]*')|(?:^|[ \t])#(?<line>.*)"#
            )
        }
        "python" | "py" | "toml" | "ruby" | "rb" | "r" | "elixir" | "julia" | "graphql" | "nix"
        | "powershell" | "ps1" => regex!(
            r#"<#(?<block>(?s:.*?))#>|"{3}(?s:.*?)"{3}|'{3}(?s:.*?)'{3}|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#(?<line>.*)"#
        ),
        "js" | "javascript" | "mjs" | "cjs" | "jsx" | "ts" | "typescript" | "tsx" | "json5"
        | "jsonc" | "go" | "java" | "kotlin" | "kt" | "kts" | "swift" | "dart" | "scala"
        | "groovy" | "gradle" | "c" | "h" | "cpp" | "c++" | "cs" | "csharp" | "c#" | "objc"
        | "php" | "scss" | "less" | "proto" | "solidity" | "zig" => regex!(
            r#"(?m)"{3}(?s:.*?)"{3}|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`|\\.|\w+://|//(?<line>.*)|/\*(?<block>(?s:.*?))\*/"#
        ),
        // A lone quote is a lifetime.
        "rust" | "rs" => regex!(
            r##"r#+"(?s:.*?)"#+|"(?:[^"\\]|\\(?s:.))*"|'(?:[^'\\]|\\.)'|//(?<line>.*)|/\*(?<block>(?s:.*?))\*/"##
        ),
        "hcl" | "terraform" | "tf" => regex!(
            r#"<<-?(?<heredoc>[A-Z_]\w*)|"(?:[^"\\\n]|\\.)*"|(?:#|//)(?<line>.*)|/\*(?<block>(?s:.*?))\*/"#
        ),
        "css" => regex!(r#""[^"\n]*"|'[^'\n]*'|/\*(?<block>(?s:.*?))\*/"#),
        "sql" | "mysql" | "pgsql" | "postgresql" | "sqlite" => {
            regex!(r#"'[^']*'|"[^"]*"|--(?<line>.*)|/\*(?<block>(?s:.*?))\*/"#)
        }
        "lua" | "haskell" | "hs" | "elm" => {
            regex!(r#""(?:[^"\\\n]|\\.)*"|'[^'\n]*'|-- (?<line>.*)"#)
        }
        "html" | "xml" | "svg" | "vue" | "svelte" | "astro" => {
            regex!(r"(?m)`[^`]*`|<!--(?<block>(?s:.*?))-->|^[ \t]*//(?<line>.*)")
        }
        "ini" | "properties" | "cfg" => regex!(r"(?m)^[ \t]*[#;](?<line>.*)"),
        "lisp" | "clojure" | "scheme" | "elisp" | "asm" => {
            regex!(r#""(?:[^"\\]|\\.)*"|\\.|;(?<line>.*)"#)
        }
        "tex" | "latex" | "matlab" | "erlang" => regex!(r#"\\.|"[^"\n]*"|'[^'\n]*'|%(?<line>.*)"#),
        _ => return None,
    })
}

/// What a here-document holds is data, whatever it looks like.
fn heredoc_length(rest: &str, tag: &str) -> usize {
    let mut length = 0;
    for line in rest.split_inclusive('\n') {
        length += line.len();
        if line.trim() == tag {
            break;
        }
    }
    length
}

/// The lines of a YAML block scalar are data too. They are indented further than the line that `at` ends.
fn scalar_length(code: &str, at: usize) -> usize {
    let indentation = |line: &str| line.len() - line.trim_start().len();
    let own = indentation(&code[spans::line_start(code, at)..at]);
    let lines = code[at..].split_inclusive('\n');
    lines
        .take_while(|line| line.trim().is_empty() || indentation(line) > own)
        .map(str::len)
        .sum()
}

/// Not an instruction to a tool, and not code that is commented out.
fn is_for_a_reader(comment: &str) -> bool {
    let is_for_a_tool = regex!(
        r"(?i)^(@\w|\[!code|<reference|(eslint|prettier|stylelint|biome|pylint|rubocop|istanbul|webpack)[\w-]*[-: ]|(noqa|nolint|type:|pragma|shellcheck|syntax=|go:|spdx|(end)?region|highlight-|coding[:=]|(usr/)?bin/))"
    );
    let is_code = regex!(r#"[;{}]$|\w\(["']|^[\w.$\[\]-]+ *(=|\(.*\)$)|^[\w-]+: *["'\[\d]"#);
    if is_for_a_tool.is_match(comment) || is_code.is_match(comment) || comment.contains("[!code") {
        return false;
    }
    if !comment.is_ascii() {
        return true;
    }
    let words: Vec<_> = comment.split_whitespace().collect();
    let plain_words = words
        .iter()
        .filter(|word| regex!(r"^[A-Za-z][a-z']*[,.:!?]?$").is_match(word))
        .count();
    // A command is all plain words too, but starts in lower case and has none of these.
    let reads_as_a_sentence =
        regex!(r"^[A-Z][a-z]|\b(the|an?|this|that|it|is|are|we|you|to|of|when|will|again|here)\b")
            .is_match(comment);
    reads_as_a_sentence && plain_words >= WORDS_IN_A_SENTENCE && plain_words * 2 > words.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_for_a_reader_are_found() {
        let cases: [(&str, &str, &[&str]); 12] = [
            ("sh", "# sudo apt install nginx\ncat <<< A\n# 끝\n", &["끝"]),
            ("yaml", "a: |\n  # 자료\n\n  b\n# 밖\n", &["밖"]),
            ("js", "// log(\"안녕\") // 찍는다\n", &[]),
            ("sh", "#!/bin/sh\necho \"a # 안\" $# a#b # 밖\n", &["밖"]),
            ("sh", "cat <<EOF\n# 자료\nEOF\n# 끝\n", &["끝"]),
            ("yaml", "a: it's # 하나\nb: '# 둘'\n", &["하나"]),
            (
                "python",
                "x = \"\"\"\n# 안\n\"\"\"  # noqa: E501\n# x = 1\n# try it again\n",
                &["try it again"],
            ),
            (
                "js",
                "a('//안') // 밖\n/**\n * 설명\n * @param x 값\n */\n// run(x);\n",
                &["밖", "설명"],
            ),
            (
                "rust",
                "fn a<'x>() {} // 하나\nlet b = '\"'; /// 둘\n",
                &["하나", "둘"],
            ),
            ("sql", "select '--안' -- 밖\n", &["밖"]),
            ("html", "<a href=\"//x\"><!-- 메뉴 -->\n", &["메뉴"]),
            ("text", "# 기록\n", &[]),
        ];
        for (language, code, expected) in cases {
            let found: Vec<_> = find(language, code)
                .into_iter()
                .map(|span| &code[span])
                .collect();
            assert_eq!(found, expected, "{code}");
        }
    }

    #[test]
    fn a_translation_never_leaves_its_comment() {
        assert_eq!(fit("one\ntwo").as_deref(), Some("one two"));
        for translation in ["a */ run()", "ends in \\", "``` b"] {
            assert_eq!(fit(translation), None);
        }
    }
}
