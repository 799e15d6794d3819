//! The posts that a repository holds, whoever wrote them.

use super::addresses;
use super::layout::{self, PostId};
use super::loading::Catalogue;
use super::site::Site;
use crate::site::ids::PostToken;
use crate::site::paths::{self, HIDDEN_SUFFIX};
use crate::site::problem::Problem;
use crate::site::text::language::Language;
use crate::site::text::{dates, plain};
use jiff::ZonedDateTime;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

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

/// Those that are in a language which the bot writes.
pub fn all(site: &Site) -> Vec<Post> {
    let mut files_by_post = BTreeMap::<PostId, Vec<PostFile>>::new();
    for path in site.tree.paths() {
        if let Some((id, folder)) = site.layout.post_at(path) {
            let file = PostFile {
                language: stated_language(site, path)
                    .unwrap_or(&folder.language)
                    .clone(),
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
    let posts = joined(site, posts, |post| {
        Some(post.id.name_without_index().to_owned())
    });
    let mut posts = joined(site, posts, |post| post.identity(site));
    posts.retain(|post| site.blog.languages.contains(&post.files[0].language));
    posts
}

/// The one post that a button's token stands for, wherever the bot has moved it since.
pub fn find(site: &Site, token: &PostToken) -> Result<Post, Problem> {
    let later = std::iter::successors(Some(token), |token| site.moves.get(token));
    for token in later.take(site.moves.len() + 1) {
        match find_unmoved(site, token) {
            Err(Problem::NoSuchPost) => {}
            found => return found,
        }
    }
    Err(Problem::NoSuchPost)
}

fn find_unmoved(site: &Site, token: &PostToken) -> Result<Post, Problem> {
    let (mut matching, others): (Vec<_>, Vec<_>) = all(site)
        .into_iter()
        .partition(|post| site.layout.token(&post.id) == *token);
    // The source language may have changed since the button was made.
    if matching.is_empty() {
        matching = others;
        matching.retain(|post| {
            post.paths()
                .any(|path| layout::token_of(paths::shown(path)) == *token)
        });
    }
    if matching.len() > 1 {
        return Err(Problem::AmbiguousPost);
    }
    matching.pop().ok_or(Problem::NoSuchPost)
}

/// One of the site's languages that the front matter names. It counts for more than the file's folder.
fn stated_language<'a>(site: &'a Site, path: &str) -> Option<&'a Language> {
    let stated = site.facts(path)?.language.as_ref()?;
    let folders = &site.layout.folders;
    let named = folders
        .iter()
        .find(|folder| folder.language_name.eq_ignore_ascii_case(stated));
    named.map(|folder| &folder.language)
}

/// A translation's file may have another extension than its source's, or another name and a key that they share.
fn joined(
    site: &Site,
    mut posts: Vec<Post>,
    identity_of: impl Fn(&Post) -> Option<String>,
) -> Vec<Post> {
    posts.sort_by_key(|post| site.blog.rank(&post.files[0].language));
    let mut joined: Vec<Post> = Vec::new();
    let mut positions = HashMap::<(String, String), usize>::new();
    for post in posts {
        let Some(identity) = identity_of(&post) else {
            joined.push(post);
            continue;
        };
        let position = *positions
            .entry((post.id.section.clone(), identity))
            .or_insert(joined.len());
        match joined.get_mut(position) {
            Some(source)
                if post
                    .files
                    .iter()
                    .all(|file| source.file_in(&file.language).is_none()) =>
            {
                source.files.extend(post.files);
                source
                    .files
                    .sort_by_key(|file| site.blog.rank(&file.language));
            }
            _ => joined.push(post),
        }
    }
    joined.sort_by(|a, b| a.id.cmp(&b.id));
    joined
}

/// The posts that hold every word, newest first. Those whose titles or file name hold them all come before the rest.
///
/// `in_text` has the files that the search index finds for each word.
pub fn search(catalogue: &Catalogue, words: &[&str], in_text: &[HashSet<&str>]) -> Vec<Post> {
    let site = catalogue.site();
    let words: Vec<_> = words.iter().map(|word| plain::folded(word)).collect();
    let mut found = Vec::new();
    for post in all(site) {
        let names = if words.is_empty() {
            String::new()
        } else {
            post.searchable_names(site)
        };
        let holds = |(word, files): (&String, &HashSet<&str>)| {
            names.contains(word) || post.paths().any(|path| files.contains(path))
        };
        if words.iter().zip(in_text).all(holds) {
            let is_named = words.iter().all(|word| names.contains(word));
            let date = post.date(site).map(|date| date.timestamp());
            found.push((Reverse((is_named, date)), post));
        }
    }
    found.sort_by_key(|(rank, _)| *rank);
    found.into_iter().map(|(_, post)| post).collect()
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
            .filter(|file| site.blog.languages.contains(&file.language))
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
        let in_name = dates::split_dated_name(paths::file_name(self.id.name_without_index())).0;
        dates::parse(stated.or(in_name)?, &site.blog.zone).ok()
    }

    pub fn is_hidden(&self, site: &Site) -> bool {
        self.files.iter().all(|file| file.is_hidden(site))
    }

    /// Of the languages that are on the site.
    pub fn urls(&self, site: &Site) -> Vec<(Language, Option<String>)> {
        let shown = self.files.iter().filter(|file| !file.is_hidden(site));
        shown
            .map(|file| (file.language.clone(), site.url(&file.path)))
            .collect()
    }

    /// Where the generator adds the language to every address, the rest of the address is the post's identity.
    fn identity(&self, site: &Site) -> Option<String> {
        let path = &self.files[0].path;
        let facts = site.facts(path)?;
        if facts.identity.is_some() {
            return facts.identity.clone();
        }
        let rules = &site
            .layout
            .folder(&self.id.section, &self.files[0].language)?
            .rules;
        if !rules.adds_prefix {
            return None;
        }
        let route = addresses::route(&site.layout, path, Some(facts));
        paths::inside(route.trim_matches('/'), &rules.prefix).map(str::to_owned)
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
        self.path.ends_with(HIDDEN_SUFFIX)
            || site.layout.is_never_built(&self.path)
            || site
                .facts(&self.path)
                .is_some_and(|facts| site.layout.hides(&self.path, facts))
    }
}
