//! TeX formulas, which are neither translated nor escaped.

use super::edits::Edits;
use super::markdown;
use super::spans::Span;
use crate::site::ids::BlobId;
use regex::{Captures, Regex, regex};
use std::collections::HashMap;

const TOKEN_DIGITS: usize = 8;

/// Which delimiters a site's generator reads as math. The default is none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Math {
    /// `$x$`
    pub dollars: bool,
    /// `$$x$$`
    pub double_dollars: bool,
    /// `\(x\)` and `\[x\]`
    pub brackets: bool,
    /// A formula goes into the page as it is, where `a<b` would open a tag.
    pub is_unescaped: bool,
}

/// A text in which a token such as `§1f0c93ab§` stands for each formula. Like a delimiter, it ends in punctuation.
pub struct Hidden {
    pub text: String,
    formulas: HashMap<String, String>,
}

impl Math {
    pub const ANY: Self = Self {
        dollars: true,
        double_dollars: true,
        brackets: true,
        is_unescaped: false,
    };
    pub const DOLLARS: Self = Self {
        brackets: false,
        ..Self::ANY
    };
}

impl Hidden {
    pub fn of(text: &str, math: Math) -> Self {
        let mut edits = Edits::default();
        let mut formulas = HashMap::new();
        for span in find(text, math) {
            let formula = &text[span.clone()];
            let token = format!("§{}§", BlobId::of(formula).prefix(TOKEN_DIGITS));
            edits.replace(span, &token);
            formulas.insert(token, formula.to_owned());
        }
        Self {
            text: edits.apply(text),
            formulas,
        }
    }

    /// `changed` was made from [`Hidden::text`].
    pub fn restore(&self, changed: &str) -> String {
        self.restore_with(changed, str::to_owned)
    }

    /// A space after `<` means nothing to TeX, and keeps a browser from reading a tag.
    pub fn restore_harmlessly(&self, changed: &str, math: Math) -> String {
        let tag = if math.is_unescaped {
            regex!(r"<[A-Za-z/!?]")
        } else {
            regex!(r"(?s)<[!?]|<[A-Za-z/].*[=>]")
        };
        self.restore_with(changed, |formula| {
            if !tag.is_match(formula) {
                return formula.to_owned();
            }
            regex!(r"<([A-Za-z/!?])")
                .replace_all(formula, "< $1")
                .into_owned()
        })
    }

    fn restore_with(&self, changed: &str, spelled: impl Fn(&str) -> String) -> String {
        if self.formulas.is_empty() {
            return changed.to_owned();
        }
        let formula_for = |token: &Captures| match self.formulas.get(&token[0]) {
            Some(formula) => spelled(formula),
            None => token[0].to_owned(),
        };
        token().replace_all(changed, formula_for).into_owned()
    }
}

pub fn token() -> &'static Regex {
    regex!("§[0-9a-f]{8}§")
}

/// With their delimiters, in order, and outside code.
pub fn find(text: &str, math: Math) -> Vec<Span> {
    let mut spans = Vec::new();
    if math == Math::default() || !regex!(r"\$|\\[(\[]").is_match(text) {
        return spans;
    }
    // As in Pandoc, a single dollar opens before a non-space and closes after one, which prices do not.
    let delimited = regex!(
        r"(?x) \\[\\$]
          | \$\$ (?<double> (?:[^$\\]|\\(?s:.))+ ) \$\$
          | \\\[ (?<display> (?s:.+?) ) \\\] | \\\( (?<inline> .+? ) \\\)
          | \$ (?<single> (?:[^\s$\\]|\\.) (?: (?:[^$\\\n]|\\.)* (?:[^\s$\\]|\\\S) )? ) \$"
    );
    let prose = markdown::without_code(text);
    let mut from = 0;
    while let Some(found) = delimited.captures_at(&prose, from) {
        let whole = found.get_match().range();
        let is_read = match (found.name("double"), found.name("single")) {
            (Some(_), _) => math.double_dollars,
            (_, Some(_)) => {
                math.dollars && !prose[whole.end..].starts_with(|next: char| next.is_ascii_digit())
            }
            _ => math.brackets,
        };
        let Some(inner) = found.iter().skip(1).flatten().next() else {
            from = whole.end;
            continue;
        };
        let needs_a_sign = found.name("display").is_some();
        let has_code =
            prose[whole.clone()] != text[whole.clone()] && !inner.as_str().contains('\n');
        if is_read && !has_code && is_a_formula(&text[inner.range()], needs_a_sign) {
            from = whole.end;
            spans.push(whole);
        } else {
            from = inner.start();
        }
    }
    spans
}

/// `\[1\]` is an escaped bracket, and `$$ and then $$` is a shell's process id.
fn is_a_formula(inner: &str, needs_a_sign: bool) -> bool {
    let without_text = regex!(r"\\(text\w*|mathrm|mbox|operatorname|tag|label)\*?\{[^{}]*\}")
        .replace_all(inner, r"\x");
    let has_a_sign = without_text.contains(['\\', '^', '_', '=', '+', '<', '>']);
    let has_tex = regex!(r"\\[A-Za-z]{2,}[{_^ ]|[_^]\{").is_match(inner);
    let has_words = regex!(r"[\p{Hangul}\p{Han}\p{Hiragana}\p{Katakana}\p{Cyrillic}]")
        .is_match(&without_text)
        || regex!(r"(^|\s)\p{L}{3,}[,.]?\s+\p{L}{2,}[,.]?\s+\p{L}{2,}").is_match(&without_text)
        || !has_a_sign && regex!(r"\p{L}{3,}\s|\s\p{L}{3,}").is_match(inner);
    let is_prose =
        has_words && !has_tex || regex!(r"`|://|\]\(\S*[./]|^\{\{").is_match(&without_text);
    let spans_paragraphs = !inner.starts_with(['\n', '\r']) && inner.contains("\n\n");
    !is_prose && !spans_paragraphs && !inner.trim().is_empty() && (has_a_sign || !needs_a_sign)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_told_from_prices_and_shell_variables() {
        let cases: [(&str, &[&str]); 11] = [
            ("$x_{평균} * y$", &["$x_{평균} * y$"]),
            (
                r"물은 $80\% \times V$ 까지, $n$개",
                &[r"$80\% \times V$", "$n$"],
            ),
            (
                "$$\na &= b \\\\\n\n- c\n$$",
                &["$$\na &= b \\\\\n\n- c\n$$"],
            ),
            (r"\(x\) and \[y^2\] but \[1\]", &[r"\(x\)", r"\[y^2\]"]),
            (r"$v = \text{속도}$", &[r"$v = \text{속도}$"]),
            ("from $5 to $10, or $5-$10", &[]),
            ("5$와 10$ 사이", &[]),
            ("it costs $5, and $x$ is free", &["$x$"]),
            ("echo $$ and then kill $$", &[]),
            (r"`$a$` and \$b\$", &[]),
            ("${{a}}/${{b}}", &[]),
        ];
        for (text, expected) in cases {
            let found: Vec<_> = find(text, Math::ANY)
                .into_iter()
                .map(|span| &text[span])
                .collect();
            assert_eq!(found, expected, "{text}");
            let hidden = Hidden::of(text, Math::ANY);
            assert_eq!(hidden.restore(&hidden.text), text);
        }
    }

    #[test]
    fn a_formula_cannot_become_a_tag() {
        let unescaped = Math {
            is_unescaped: true,
            ..Math::ANY
        };
        let cases = [
            (Math::ANY, "$a<b$", "$a<b$"),
            (unescaped, "$a<b$", "$a< b$"),
            (Math::ANY, "$$<img/src=x>$$", "$$< img/src=x>$$"),
        ];
        for (math, typed, expected) in cases {
            let hidden = Hidden::of(typed, math);
            assert_eq!(hidden.restore_harmlessly(&hidden.text, math), expected);
        }
    }
}
