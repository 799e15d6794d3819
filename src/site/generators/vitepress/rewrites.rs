//! `rewrites`, which gives a file another address than its path.

use regex::{Captures, Regex, regex};

pub struct Rewrite {
    from: Regex,
    to: String,
}

impl Rewrite {
    /// Both are patterns such as `en/:rest*`. `None` for one that is not understood.
    pub fn new(from: &str, to: &str) -> Option<Self> {
        let part = regex!(r"(?<slash>/?):(?<name>\w+)(?<own>\([^()]*\))?(?<count>[*+?]?)|[^:]");
        let expression = part.replace_all(from, |found: &Captures| {
            let Some(name) = found.name("name") else {
                return regex::escape(&found[0]);
            };
            let count = &found["count"];
            let usual = if matches!(count, "*" | "+") {
                ".+"
            } else {
                "[^/]+?"
            };
            let matching = found.name("own").map_or(usual, |own| own.as_str());
            let optional = if matches!(count, "*" | "?") { "?" } else { "" };
            format!(
                "(?:{}(?<{}>{matching})){optional}",
                &found["slash"],
                name.as_str()
            )
        });
        let to = regex!(r":(\w+)(\([^()]*\))?[*+?]?").replace_all(to, "$${$1}");
        Some(Self {
            from: Regex::new(&format!("^{expression}$")).ok()?,
            to: to.into_owned(),
        })
    }
}

/// By the first rule that matches. The path is counted from the source folder.
pub fn apply(rewrites: &[Rewrite], path: &str) -> String {
    match rewrites.iter().find(|rewrite| rewrite.from.is_match(path)) {
        Some(rewrite) => rewrite.from.replace(path, &rewrite.to).into_owned(),
        None => path.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_moves_the_paths_that_it_matches() {
        let cases = [
            ("en/:rest*", ":rest*", "en/blog/a.md", "blog/a.md"),
            ("en/:rest*", ":rest*", "end/a.md", "end/a.md"),
            (
                "posts/:year/:name.md",
                "p/:name.md",
                "posts/2027/a.md",
                "p/a.md",
            ),
            ("posts/:rest(.*)", ":rest", "posts/a/b.md", "a/b.md"),
            ("old (1).md", "new.md", "old (1).md", "new.md"),
        ];
        for (from, to, path, expected) in cases {
            assert_eq!(apply(&[Rewrite::new(from, to).unwrap()], path), expected);
        }
    }
}
