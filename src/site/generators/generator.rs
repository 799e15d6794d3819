//! Everything that the bot needs to know of a generator. Each default is what most of them do.

use super::outline::{Outline, Reading};
use super::place::Rules;
use super::project::{Files, Project};
use crate::site::problem::Problem;
use crate::site::text::links::Link;
use crate::site::text::syntax::Syntax;
use regex::Regex;
use std::collections::BTreeMap;

/// What a post's address can be made from.
pub struct PostNames<'a> {
    /// In the repository.
    pub path: &'a str,
    /// Inside the section's own.
    pub folder: &'a str,
    /// Without its date and extension.
    pub file: &'a str,
    /// With its date.
    pub whole_file: &'a str,
    pub title: &'a str,
    pub slug: Option<&'a str>,
    pub categories: &'a [String],
    pub rules: &'a Rules,
}

/// What a post has that may leave its address to the build.
pub struct AddressDoubts<'a> {
    pub rules: &'a Rules,
    pub title: &'a str,
    pub has_slug: bool,
    /// Its `url` or `permalink`, where that could not be read as an address.
    pub unread: Option<&'a str>,
    /// Its date falls on another day in UTC.
    pub has_two_days: bool,
}

/// A new page, before its address is settled.
pub struct NewAddress<'a> {
    pub rules: &'a Rules,
    pub file: &'a str,
    pub has_slug: bool,
    /// The one that it is to have.
    pub address: &'a str,
    /// Its date falls on another day in UTC.
    pub has_two_days: bool,
}

/// What a component, shortcode or template tag needs to work in a translation's file.
pub enum Moving {
    Relink,
    /// Relinking, and plain addresses in place of template links.
    RelinkWithoutTemplates,
    Rewrite(String),
    /// Markdown that does the same, and is then relinked.
    RelinkAs(String),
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
    fn root_shown_by<'p>(&self, setting_file: &'p str, files: &Files) -> Option<&'p str>;

    /// Whether other generators have setting files of the same names.
    fn has_common_settings(&self) -> bool {
        false
    }

    fn read<'a>(&self, project: Project<'a>) -> Result<Box<dyn Reading + 'a>, Problem>;

    /// Where a site's settings give its Markdown other rules than the generator's usual ones.
    fn syntax_for(&self, _outline: &Outline) -> Option<&'static dyn Syntax> {
        None
    }

    fn builds_mdx(&self) -> bool {
        false
    }

    // Where posts and files are.

    /// The folder inside a section that holds its posts.
    fn posts_folder(&self) -> &'static str {
        ""
    }

    fn index_file(&self) -> &'static str {
        "index"
    }

    /// Whether `name/index.md` is a post.
    fn has_bundles(&self) -> bool {
        true
    }

    /// Whether a page finds the files of its bundle by their names alone, in whichever language's folder they are.
    fn shares_bundles(&self) -> bool {
        false
    }

    /// Whether the build finds an image by its path from the page's file, wherever that is.
    fn imports_images(&self) -> bool {
        false
    }

    // Addresses.

    /// What a placeholder that is not a date stands for, as an address spells it.
    fn placeholder_value(&self, placeholder: &str, names: &PostNames) -> String;

    /// Whether the date in an address is taken in the site's zone, and not as it is written.
    fn converts_dates(&self) -> bool {
        false
    }

    /// The address of a page whose front matter has `url` or `permalink`. `None` if that does not move it.
    fn stated_address(&self, _stated: &str, _rules: &Rules) -> Option<String> {
        None
    }

    fn leaves_address_to_the_build(&self, _doubts: &AddressDoubts) -> bool {
        false
    }

    /// The front-matter key and value that tie a page to its address, where it would otherwise drift or clash.
    fn address_key(&self, _new: &NewAddress) -> Option<(&'static str, String)> {
        None
    }

    /// The front-matter key that lists a page's old addresses, where the site sends readers on from them.
    fn redirect_key(
        &self,
        _rules: &Rules,
        _settings: &BTreeMap<String, String>,
    ) -> Option<&'static str> {
        None
    }

    // Links.

    /// Whether an address follows from the file's path alone, and links name files. The base is then added for them.
    fn links_to_source_files(&self) -> bool {
        false
    }

    /// Whether the build fails if this link is dead. Other links may well lead to what only the theme makes.
    fn build_checks(&self, link: &Link) -> bool {
        link.is_tag()
    }

    /// Whether a link to an address fails the build unless a page has exactly that one.
    fn checks_addresses(&self) -> bool {
        false
    }

    /// Whether a tag can call a post by its title, or by the name that `:title` stands for in an address.
    fn has_post_tags(&self) -> bool {
        false
    }

    /// Whether a language is built from its translations, and from the source of each page that has none.
    fn falls_back_on_sources(&self) -> bool {
        false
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

    /// Whether a new post repeats its title as a heading, given how many of its neighbours do.
    fn repeats_title(&self, with_heading: usize, neighbours: usize) -> bool {
        with_heading * 2 > neighbours
    }

    /// Whether a tag such as `posts` is what puts a post in the site's lists.
    fn lists_by_tag(&self) -> bool {
        false
    }
}

impl std::fmt::Debug for dyn Generator {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}
