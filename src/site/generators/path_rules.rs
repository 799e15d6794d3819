//! Which files a generator loads.

use crate::site::paths;
use globset::{GlobBuilder, GlobSet};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The default admits every file.
#[derive(Debug, Clone, Default)]
pub struct PathRules {
    /// The folder that the patterns start from.
    base: String,
    included: GlobSet,
    excluded: GlobSet,
    excluded_files: Arc<BTreeSet<String>>,
}

impl PathRules {
    /// A pattern that starts with `!` excludes. If all do, every other file is admitted.
    pub fn of_patterns<S: AsRef<str>>(base: &str, patterns: &[S]) -> Self {
        let mut included = GlobSet::builder();
        let mut excluded = GlobSet::builder();
        for pattern in patterns.iter().map(S::as_ref) {
            let (set, pattern) = match pattern.strip_prefix('!') {
                Some(negated) => (&mut excluded, negated),
                None => (&mut included, pattern),
            };
            let pattern = with_braces(&paths::join(&[pattern]));
            if let Ok(glob) = GlobBuilder::new(&pattern).literal_separator(true).build() {
                set.add(glob);
            }
        }
        Self {
            base: base.to_owned(),
            included: included.build().unwrap_or_default(),
            excluded: excluded.build().unwrap_or_default(),
            excluded_files: Arc::default(),
        }
    }

    pub fn without_files(self, files: BTreeSet<String>) -> Self {
        Self {
            excluded_files: Arc::new(files),
            ..self
        }
    }

    pub fn admit(&self, path: &str) -> bool {
        if self.excluded_files.contains(path) {
            return false;
        }
        let Some(inside) = paths::inside(path, &self.base) else {
            return true;
        };
        let is_included = self.included.is_empty() || self.included.is_match(inside);
        is_included && !self.excluded.is_match(inside)
    }
}

/// JavaScript's globs may write `{md,mdx}` as `(md|mdx)`.
fn with_braces(pattern: &str) -> String {
    let choices = regex::regex!(r"[@+]?\(([^()]*\|[^()]*)\)");
    let braced = |found: &regex::Captures| format!("{{{}}}", found[1].replace('|', ","));
    choices.replace_all(pattern, braced).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_are_read_as_generators_read_them() {
        let cases = [
            ("**/[^_]*.{md,mdx}", "c/a/b.md", true),
            ("**/[^_]*.{md,mdx}", "c/a/_b.md", false),
            ("./*.(md|mdx)", "c/b.mdx", true),
            ("*.md", "c/a/b.md", false),
            ("!**/trash/**", "c/a/trash/b.md", false),
            ("!**/trash/**", "c/a/b.md", true),
        ];
        for (pattern, path, expected) in cases {
            let rules = PathRules::of_patterns("c", &[pattern]);
            assert_eq!(rules.admit(path), expected, "{pattern} {path}");
        }
    }
}
