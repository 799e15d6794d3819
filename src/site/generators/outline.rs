//! One site, as its generator reads it.

use super::path_rules::PathRules;
use super::place::{ANY_MARKING, Hiding, Marking, Place, Rules, SiteLanguage};
use super::project::Alias;
use crate::site::text::formulas::Math;
use crate::site::text::language::Language;
use jiff::tz::TimeZone;
use std::collections::BTreeMap;

/// The blog's posts suggest where a new one could go. This says what the generator would make of it there.
pub trait Reading {
    fn outline(&self) -> &Outline;

    /// Those that the generator can follow. A language without posts gets the first that is built.
    fn markings(&self) -> &'static [Marking] {
        &ANY_MARKING
    }

    /// How a file's name spells a language that has no posts yet.
    fn name_in_a_suffix(&self, language: &SiteLanguage) -> String {
        language.name.clone()
    }

    /// The folder of one language's section, where the configuration names it.
    fn declared_folder(&self, _section: &str, _language: &SiteLanguage) -> Option<String> {
        None
    }

    fn rules(&self, place: &Place) -> Rules;
}

#[derive(Debug, Clone, Default)]
pub struct Outline {
    /// The folder that holds the sections.
    pub content: String,
    /// A folder outside the content whose files are pages too.
    pub pages: Option<String>,
    /// The folders whose files are served from the site's root. Never empty. New files go in the first.
    pub served: Vec<String>,
    /// Which Markdown files become pages.
    pub built: PathRules,
    pub aliases: Vec<Alias>,

    /// Those whose pages may be posts.
    pub post_folders: Vec<String>,
    /// The names of the sections that the site calls its main ones.
    pub main_sections: Vec<String>,

    /// The languages that the configuration lists, without the default one.
    pub other_languages: Vec<SiteLanguage>,
    pub default_language: Option<SiteLanguage>,
    /// No language is built but those above.
    pub has_closed_languages: bool,
    /// What a site with one language says that it is in. A starter's value is often left unchanged.
    pub stated_language: Option<Language>,

    pub url: Option<String>,
    /// The path that the site is served under.
    pub base: Option<String>,
    /// What follows the name of a page that is no post.
    pub page_ending: &'static str,
    /// What follows a post's pattern.
    pub post_ending: &'static str,
    /// Pages that are served as if they were at another path in the content folder.
    pub moved: BTreeMap<String, String>,
    pub zone: Option<TimeZone>,

    pub image_addresses: ImageAddresses,
    /// Where new photos go, if only some folders are served.
    pub image_folder: Option<String>,
    /// The build copies no file that is not a page.
    pub serves_no_photos: bool,
    /// The build puts the base before each link, and the page's own language where it adds that to addresses.
    pub completes_links: bool,
    /// A folder that is named after a post holds its files, which are served below its address.
    pub has_asset_folders: bool,
    pub hides_future_posts: bool,
    pub runs_no_templates: bool,
    pub drops_raw_html: bool,
    pub math: Math,
    /// The site draws `> [!NOTE]` as a box itself.
    pub shows_callouts: bool,
    /// Of pages that are no posts.
    pub hiding: Hiding,
    /// What could not be read, and what was taken in its place. For `doctor`.
    pub assumptions: Vec<String>,
}

impl Outline {
    /// That in which a date without an offset is read. A build machine's own is nearly always UTC.
    pub fn builders_zone(&self) -> TimeZone {
        self.zone.clone().unwrap_or(TimeZone::UTC)
    }
}

/// How an image in a served folder is addressed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ImageAddresses {
    #[default]
    WithBase,
    /// The generator or the theme adds it.
    WithoutBase,
    /// The theme would send any other address to another host.
    Full,
}
