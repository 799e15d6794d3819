//! The posts that a repository holds, whoever wrote them.

use super::layout::PostId;
use super::loading::Catalogue;
use super::site::Site;
use crate::site::ids::PostToken;
use crate::site::paths::{self, HIDDEN_SUFFIX};
use crate::site::problem::Problem;
use crate::site::text::language::Language;
use crate::site::text::{dates, plain};
use jiff::ZonedDateTime;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const DATE_IN_NAME_BYTES: usize = "2027-01-02".len();

#[derive(Debug, Clone)]
pub struct Post {
    pub id: PostId,
    /// Never empty, and in the order of the blog's languages.
    pub files: Vec<PostFile>,
}

/// A post in one language.
#[derive(Debug, Clone)]
pub struct PostFile {
    pub language: Language,
    pub path: String,
}

pub fn all(site: &Site) -> Vec<Post> {
    let mut files_by_post = BTreeMap::<PostId, Vec<PostFile>>::new();
    for path in site.tree.paths() {
        if let Some((id, folder)) = site.layout.post_at(path) {
            let file = PostFile {
                language: folder.language.clone(),
                path: path.to_owned(),
            };
            files_by_post.entry(id).or_default().push(file);
        }
    }
    let mut posts = Vec::new();
    for (id, mut files) in files_by_post {
        files.sort_by_key(|file| site.blog.rank(&file.language));
        posts.push(Post { id, files });
    }
    posts
}

/// The one post that a button's token stands for.
pub fn find(site: &Site, token: &PostToken) -> Result<Post, Problem> {
    let mut matching = all(site);
    matching.retain(|post| site.layout.token(&post.id) == *token);
    if matching.len() > 1 {
        return Err(Problem::AmbiguousPost);
    }
    matching.pop().ok_or(Problem::NoSuchPost)
}

/// Newest first: the posts whose titles, in any language, or file name hold every word.
pub fn search(catalogue: &Catalogue, words: &str) -> Vec<Post> {
    let site = catalogue.site();
    let words = plain::folded(words);
    let mut posts = all(site);
    if !words.is_empty() {
        posts.retain(|post| {
            let names = post.searchable_names(site);
            words.split_whitespace().all(|word| names.contains(word))
        });
    }
    posts.sort_by_cached_key(|post| Reverse(post.date(site).map(|date| date.timestamp())));
    posts
}

impl Post {
    /// The file that the others were translated from.
    pub fn origin(&self, site: &Site) -> &PostFile {
        let stamp = self
            .files
            .iter()
            .find_map(|file| site.facts(&file.path)?.stamp.as_ref());
        stamp
            .and_then(|stamp| self.file_in(&stamp.language))
            .unwrap_or(&self.files[0])
    }

    pub fn file_in(&self, language: &Language) -> Option<&PostFile> {
        self.files.iter().find(|file| file.language == *language)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.path.as_str())
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.paths().any(|own| own == path)
    }

    pub fn title(&self, site: &Site) -> String {
        match site.facts(&self.files[0].path) {
            Some(facts) if !facts.title.is_empty() => {
                site.layout.dialect.syntax.restore_title(&facts.title)
            }
            _ => self.id.name.clone(),
        }
    }

    pub fn date(&self, site: &Site) -> Option<ZonedDateTime> {
        let stated = site
            .facts(&self.files[0].path)
            .and_then(|facts| facts.date.as_deref());
        let in_name = paths::file_name(&self.id.name).get(..DATE_IN_NAME_BYTES);
        dates::parse(stated.or(in_name)?, &site.blog.zone).ok()
    }

    pub fn is_hidden(&self, site: &Site) -> bool {
        self.files.iter().all(|file| file.is_hidden(site))
    }

    fn searchable_names(&self, site: &Site) -> String {
        let mut names = vec![self.id.name.as_str()];
        for facts in self.paths().filter_map(|path| site.facts(path)) {
            names.push(&facts.title);
        }
        plain::folded(&names.join(" "))
    }
}

impl PostFile {
    pub fn is_hidden(&self, site: &Site) -> bool {
        let hiding = site.layout.generator.hiding();
        self.path.ends_with(HIDDEN_SUFFIX)
            || site
                .facts(&self.path)
                .is_some_and(|facts| facts.is_hidden_by(hiding))
    }
}
