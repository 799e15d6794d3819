//! Where one language of one section is, and what the generator makes of the files there.

use super::path_rules::PathRules;
use super::schema::Schema;
use crate::site::text::language::Language;
use regex::Regex;

#[derive(Debug, Clone, PartialEq)]
pub struct SiteLanguage {
    pub language: Language,
    /// As the site spells it in paths and keys, such as `zh-cn` or `jp`.
    pub name: String,
}

/// How a file's path shows its language.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Marking {
    Unmarked,
    /// `en/blog/x.md`
    FolderAbove,
    /// `blog/en/x.md`
    FolderInside,
    /// `blog-en/x.md`
    FolderEnding(char),
    /// `blog/x.en.md` with a dot, and `blog/x/en.md` with a slash.
    Suffix(char),
}

/// Those that a site can make for itself, where the generator has no rule.
pub const ANY_MARKING: [Marking; 8] = [
    Marking::FolderAbove,
    Marking::FolderInside,
    Marking::FolderEnding('-'),
    Marking::FolderEnding('_'),
    Marking::Suffix('.'),
    Marking::Suffix('-'),
    Marking::Suffix('_'),
    Marking::Suffix('/'),
];

#[derive(Debug, Clone)]
pub struct Place {
    /// The name of the section's folder.
    pub section: String,
    pub folder: String,
    /// Stands before the extension, such as `.en`.
    pub suffix: String,
    pub marking: Marking,
    pub language: SiteLanguage,
    /// Whether this is the language that the site falls back on.
    pub is_default: bool,
    /// `url_prefix` in `oncepress.toml`.
    pub given_prefix: Option<String>,
}

/// What becomes of a new post in a place.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    #[default]
    Listed,
    /// It is built, but the site's lists would leave it out.
    Unlisted,
    /// It is loaded, but where its page appears could not be read.
    Unconfirmed,
    NotBuilt,
}

/// A front-matter key, and the value of it that hides a post.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Flag {
    pub key: &'static str,
    pub hides: bool,
}

pub const DRAFT: Flag = Flag {
    key: "draft",
    hides: true,
};
pub const UNPUBLISHED: Flag = Flag {
    key: "published",
    hides: false,
};
/// Every flag that some site is known to honour.
pub const FLAGS: [Flag; 4] = [
    DRAFT,
    UNPUBLISHED,
    Flag {
        key: "isDraft",
        hides: true,
    },
    Flag {
        key: "hidden",
        hides: true,
    },
];

pub const EXPIRY_KEY: &str = "expiryDate";

/// How a post is taken off the site.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Hiding {
    /// The file's name gains a suffix.
    #[default]
    Rename,
    Flag(Flag),
    /// The flag makes a draft, but its page is still built. So the file is renamed.
    RenameDespite(Flag),
}

/// The generator's rules for the posts in one place.
#[derive(Debug, Clone, Default)]
pub struct Rules {
    pub standing: Standing,
    /// A post's address below the base, with placeholders such as `:slug`.
    pub address_pattern: String,
    /// The language's part of an address.
    pub prefix: String,
    /// The language has a site of its own, at this address.
    pub own_site: Option<String>,
    /// The generator puts the prefix before every address, a stated one too.
    pub adds_prefix: bool,
    /// For a new page to state, where the site's own pattern would not pair the languages or tell them apart.
    pub stated_pattern: Option<String>,
    /// The site's own pattern has something that only the build knows.
    pub has_computed_addresses: bool,
    /// The site's own pattern wins over a page's front matter.
    pub ignores_stated_addresses: bool,
    /// A title becomes an address by other rules than the generator's usual ones.
    pub has_own_title_slugs: bool,
    /// Reads a post's name, as the group `title`, out of its path in the folder of posts.
    pub name_in_path: Option<Regex>,
    /// Of a post that names none.
    pub default_categories: Vec<String>,
    /// Whether an address keeps the capitals of a name, and loses its accents.
    pub keeps_case: bool,
    pub drops_accents: bool,
    /// File names start with a date, which is no part of the address.
    pub has_dated_names: bool,
    /// Which files are posts.
    pub files: PathRules,
    /// A Markdown file would not be loaded.
    pub needs_mdx: bool,
    pub hiding: Hiding,
    /// A post leaves the site on the date under [`EXPIRY_KEY`].
    pub obeys_expiry: bool,
    pub obeys_build_options: bool,
    pub schema: Schema,
    /// The key by which the generator learns a file's language.
    pub language_key: Option<&'static str>,
    /// Where `slug` names a post among all its languages: the start that this language's names have.
    pub slug_folder: Option<String>,
}

impl Place {
    pub fn prefix_or(&self, usual: &str) -> String {
        self.given_prefix.as_deref().unwrap_or(usual).to_owned()
    }

    /// The language's name, unless the path does not show it.
    pub fn marker(&self) -> &str {
        if self.marking == Marking::Unmarked {
            ""
        } else {
            &self.language.name
        }
    }
}

impl SiteLanguage {
    /// `code` is what the site says of a language whose name may be any word.
    pub fn named(name: &str, code: Option<&str>) -> Option<Self> {
        let coded = code.and_then(Language::parse);
        let language = match (Language::from_site_name(name), coded) {
            (Some(named), Some(coded)) if named.primary() != coded.primary() => coded.simplest(),
            (Some(named), _) => named,
            (None, coded) => coded?.simplest(),
        };
        Some(Self {
            language,
            name: name.to_owned(),
        })
    }

    pub fn of(language: Language) -> Self {
        Self {
            name: language.tag().to_owned(),
            language,
        }
    }
}

impl Standing {
    pub fn takes_new_posts(self) -> bool {
        self != Self::NotBuilt
    }
}

impl Hiding {
    /// The one that marks a draft.
    pub fn flag(self) -> Option<Flag> {
        match self {
            Self::Rename => None,
            Self::Flag(flag) | Self::RenameDespite(flag) => Some(flag),
        }
    }
}
