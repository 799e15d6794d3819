//! Why a change cannot be planned. Asking again does not help until the owner has changed something.

#[derive(Debug, Clone, PartialEq)]
pub enum Problem {
    UnknownGenerator,
    UnsupportedGenerator(&'static str),
    UnreadableSettings {
        path: String,
        why: String,
    },
    /// The repository allows more than one reading, and the owner has not chosen.
    Undecided(Question),
    /// The site makes no page of a new post in this folder.
    NotBuilt(String),
    LanguageNotBuilt(String),
    /// The theme finds a photo only by its full address, and the site's own is not known.
    UnknownOrigin,
    BadConfig(String),
    UnclosedFrontMatter,
    UnclosedComment,
    BadFrontMatter(String),
    RepeatedKey(String),
    UnreadableDate(String),
    AmbiguousDate(String),
    /// The two dates that it could be.
    AmbiguousDay(String, String),
    /// It could be in the morning or the afternoon.
    AmbiguousHour(i8),
    AmbiguousZone(String),
    /// The generator would hide the post until then.
    FutureDate(String),
    /// The same, for a post that is on the site.
    WouldHide(String),
    /// With those that there are.
    NoSuchSection(Vec<String>),
    NoSuchTable(Vec<String>),
    /// By this file or address.
    NameTaken(String),
    EmptyPost,
    PostTooLarge,
    Unfit(Unfit),
    NoSuchPost,
    NoSuchLanguage(String),
    AmbiguousPost,
    NotOurCommit,
    /// Not UTF-8, or not plain Markdown where it would change.
    NotEditable(String),
    SymbolicLink(String),
    PhotosNotServed,
    HasAssetFolder(String),
    /// An edit to this file's front matter would reach other keys, or would not be read as meant.
    TangledFrontMatter(String),
    /// Changed in the repository in a way that the plan would overwrite.
    Clash(Vec<String>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Question {
    pub topic: Topic,
    pub options: Vec<String>,
}

/// Stored with its answer, and part of a button's data.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Topic {
    /// Which of the repository's sites is the blog.
    Site,
    /// Where `/post` writes.
    Section,
    /// What the blog is written in.
    Language,
    /// Whether posts appear at an address that no route was found for.
    Address,
}

/// A front-matter key that lacks a value, or has one that the site's schema refuses.
#[derive(Debug, Clone, PartialEq)]
pub struct Unfit {
    pub key: String,
    pub demand: Demand,
    /// Values that would do.
    pub choices: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Demand {
    Text,
    Number,
    Date,
    Image,
    OneOf(Vec<String>),
    /// A table with these keys.
    Keys(Vec<String>),
    /// `allowed` is a range such as `1–60`.
    Length {
        allowed: String,
        length: usize,
    },
    Items(String),
}
