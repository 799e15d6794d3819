//! Everything that the bot needs to know of a generator. Each default is what most of them do.

use super::project::{Place, PlaceSearch, Project};
use super::settings::Settings;
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::text::links::{Form, Link};
use crate::site::text::syntax::Syntax;
use crate::site::tree::Tree;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use regex::Regex;
use std::collections::BTreeMap;

/// How a post is taken off the site.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hiding {
    /// The file's name gains a suffix.
    Rename,
    Flag {
        key: &'static str,
        value: bool,
    },
}

/// What a post's address can be made from.
pub struct PostNames<'a> {
    /// Inside the section's own.
    pub folder: &'a str,
    /// Without its date and extension.
    pub file: &'a str,
    pub title: &'a str,
    pub slug: Option<&'a str>,
}

/// A new page, before its address is settled.
pub struct NewAddress<'a> {
    pub pattern: &'a str,
    /// The pattern gives every language of the post the same address.
    pub is_shared: bool,
    pub file: &'a str,
    pub has_slug: bool,
    /// The one that it is to have.
    pub address: &'a str,
}

/// What a component, shortcode or template tag needs to work in a translation's file.
pub enum Moving {
    Relink,
    /// Relinking, and plain addresses in place of template links.
    RelinkWithoutTemplates,
    Rewrite(String),
    /// It cannot work there.
    ShowAsText,
}

/// Its Markdown and its escapes are in [`Syntax`].
pub trait Generator: Syntax {
    // Recognising a site.

    fn name(&self) -> &'static str;

    /// The paths of the files that configure it, at most two folders deep.
    fn setting_files(&self) -> &'static Regex;

    /// The site's folder, if this one of its setting files is proof of a site.
    fn root_shown_by<'p>(&self, setting_file: &'p str, tree: &Tree) -> Option<&'p str>;

    /// Whether its settings often lie beside a site that something else builds.
    fn is_last_resort(&self) -> bool {
        false
    }

    /// `files` are its own setting files, by their paths inside the site's folder.
    fn read_settings(&self, files: &[(&str, &str)]) -> Settings {
        Settings::from_data_files(files)
    }

    /// The settings that may hold the site's full address.
    fn url_settings(&self) -> &'static [&'static str];

    /// The setting that may hold the path that the site is served under.
    fn base_setting(&self) -> &'static str;

    fn keeps_raw_html(&self, _settings: &Settings) -> bool {
        true
    }

    // Where posts and files are.

    /// The folder that holds the sections.
    fn content_folder(&self, project: &Project) -> Result<String, Problem>;

    /// The folders whose files are served from the site's root. New files go in the first.
    fn served_folders(&self, root: &str, content: &str) -> Vec<String>;

    /// A folder outside the content whose files are pages too.
    fn pages_folder(&self, _root: &str) -> Option<String> {
        None
    }

    /// The folder inside a section that holds its posts.
    fn posts_folder(&self) -> &'static str {
        ""
    }

    /// What else the folder of a blog's main section is often called.
    fn other_blog_folders(&self) -> &'static [&'static str] {
        &["posts", "post"]
    }

    fn place(&self, search: &PlaceSearch) -> Place {
        search.by_language_folders(self.posts_folder())
    }

    fn index_file(&self) -> &'static str {
        "index"
    }

    /// Whether `name/index.md` is a post.
    fn has_bundles(&self) -> bool {
        false
    }

    fn new_file_stem(&self, slug: &str, _date: Date) -> String {
        slug.to_owned()
    }

    /// The date that a file's name starts with, if that has a meaning, and the rest of the name.
    fn split_file_stem<'n>(&self, stem: &'n str) -> (Option<&'n str>, &'n str) {
        (None, stem)
    }

    // Addresses.

    /// A post's address below the base, with placeholders such as `:slug`.
    fn address_pattern(&self, search: &PlaceSearch, place: &Place) -> String;

    /// Whether the site's own pattern leaves out the language, so that each page must state its address.
    fn shares_addresses(&self, _settings: &Settings, _place: &Place) -> bool {
        false
    }

    /// What a placeholder that is not a date stands for.
    fn placeholder_value(&self, placeholder: &str, names: &PostNames) -> String {
        let slug = names.slug.unwrap_or(names.file);
        if placeholder == "path" {
            paths::join(&[names.folder, slug])
        } else {
            slug.to_owned()
        }
    }

    fn spell_in_address(&self, text: &str) -> String;

    /// What follows the name of a page that is no post.
    fn page_ending(&self, _settings: &Settings) -> &'static str {
        "/"
    }

    /// What follows a post's pattern.
    fn post_ending(&self, _settings: &Settings) -> &'static str {
        ""
    }

    /// The zone that dates in addresses are taken in, where that is not the blog's.
    fn address_zone(&self, _settings: &Settings) -> Option<TimeZone> {
        None
    }

    /// Whether `url` or `permalink` in the front matter moves a page.
    fn obeys_stated_address(&self) -> bool {
        false
    }

    /// The front-matter key and value that tie a page to its address, where it would otherwise drift or clash.
    fn address_key(&self, _new: &NewAddress) -> Option<(&'static str, String)> {
        None
    }

    // Links.

    /// Whether an address follows from the file's path alone, and links name files. The base is then added for them.
    fn links_to_source_files(&self) -> bool {
        false
    }

    /// Whether the build fails if this link is dead. Other links may well lead to what only the theme makes.
    fn build_checks(&self, link: &Link) -> bool {
        link.form == Form::Template
    }

    /// `from` and `to` are the paths of two pages.
    fn move_live_syntax(&self, _piece: &str, _from: &str, _to: &str) -> Moving {
        Moving::Relink
    }

    // Front matter and hiding.

    /// Keys of its own that run code, choose a template or move the page, in lower case.
    fn unsafe_keys(&self) -> &'static [&'static str] {
        &[]
    }

    /// The keys without which the build fails.
    fn required_keys(&self, _setting_files: &BTreeMap<String, String>) -> Vec<String> {
        Vec::new()
    }

    /// Whether a new post repeats its title as a heading, given how many of its neighbours do.
    fn repeats_title(&self, with_heading: usize, neighbours: usize) -> bool {
        with_heading * 2 > neighbours
    }

    fn hiding(&self) -> Hiding {
        Hiding::Rename
    }

    fn hides_future_posts(&self) -> bool {
        false
    }
}

impl std::fmt::Debug for dyn Generator {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}
