//! The posts that a repository holds, whoever wrote them.

use super::generator::HIDDEN_SUFFIX;
use super::language::Language;
use super::layout::PostId;
use super::safe::values;
use super::{Problem, Site, dates, tree};
use jiff::ZonedDateTime;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use unicode_normalization::UnicodeNormalization;

#[derive(Debug, Clone)]
pub struct Post {
    pub id: PostId,
    /// Never empty, and in the order of the blog's languages.
    pub versions: Vec<Version>,
}

#[derive(Debug, Clone)]
pub struct Version {
    pub language: Language,
    pub path: String,
}

impl Site {
    pub fn posts(&self) -> Vec<Post> {
        let mut posts = BTreeMap::<PostId, Vec<Version>>::new();
        for path in self.tree.paths() {
            if let Some((id, shelf)) = self.layout.post_at(path) {
                posts.entry(id).or_default().push(Version {
                    language: shelf.language.clone(),
                    path: path.to_owned(),
                });
            }
        }
        let rank = |version: &Version| {
            self.blog
                .languages
                .iter()
                .position(|language| *language == version.language)
        };
        for versions in posts.values_mut() {
            versions.sort_by_key(rank);
        }
        posts
            .into_iter()
            .map(|(id, versions)| Post { id, versions })
            .collect()
    }

    /// The one post that a button's token stands for.
    pub fn post(&self, token: &str) -> Result<Post, Problem> {
        let mut matching = self
            .posts()
            .into_iter()
            .filter(|post| self.layout.token(&post.id) == token);
        match (matching.next(), matching.next()) {
            (Some(post), None) => Ok(post),
            (Some(_), Some(_)) => Err(Problem::AmbiguousPost),
            (None, _) => Err(Problem::NoSuchPost),
        }
    }

    /// Newest first: the posts whose titles, in any language, or file name hold every word.
    pub fn search(&self, words: &str) -> Vec<Post> {
        let folded = |text: &str| text.nfc().collect::<String>().to_lowercase();
        let words = folded(words);
        let matches = |post: &Post| {
            let titles = post
                .versions
                .iter()
                .filter_map(|version| self.facts(&version.path))
                .map(|facts| facts.title.as_str());
            let known_as = folded(
                &titles
                    .chain([post.id.name.as_str()])
                    .collect::<Vec<_>>()
                    .join(" "),
            );
            words.split_whitespace().all(|word| known_as.contains(word))
        };
        let mut posts: Vec<_> = self
            .posts()
            .into_iter()
            .filter(|post| words.is_empty() || matches(post))
            .collect();
        posts.sort_by_cached_key(|post| Reverse(post.date(self).map(|date| date.timestamp())));
        posts
    }
}

impl Post {
    /// The version that the others were translated from.
    pub fn origin(&self, site: &Site) -> &Version {
        let stamped = self
            .versions
            .iter()
            .find_map(|version| site.facts(&version.path)?.stamp.as_ref());
        stamped
            .and_then(|stamp| self.version(&stamp.language))
            .unwrap_or(&self.versions[0])
    }

    pub fn version(&self, language: &Language) -> Option<&Version> {
        self.versions
            .iter()
            .find(|version| version.language == *language)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.versions.iter().map(|version| version.path.as_str())
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.paths().any(|own| own == path)
    }

    pub fn title(&self, site: &Site) -> String {
        let stored = site
            .facts(&self.versions[0].path)
            .map(|facts| &facts.title)
            .filter(|title| !title.is_empty());
        stored.map_or_else(
            || self.id.name.clone(),
            |title| values::restore_title(title, site.layout.generator()),
        )
    }

    pub fn date(&self, site: &Site) -> Option<ZonedDateTime> {
        let stated = site
            .facts(&self.versions[0].path)
            .and_then(|facts| facts.date.as_deref());
        dates::parse(
            stated.or(tree::file_name(&self.id.name).get(..10))?,
            &site.blog.zone,
        )
        .ok()
    }

    pub fn is_hidden(&self, site: &Site) -> bool {
        self.versions.iter().all(|version| version.is_hidden(site))
    }
}

impl Version {
    pub fn is_hidden(&self, site: &Site) -> bool {
        self.path.ends_with(HIDDEN_SUFFIX)
            || site
                .facts(&self.path)
                .is_some_and(|facts| facts.is_hidden_on(site.layout.generator()))
    }
}
