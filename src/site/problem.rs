//! Why a change cannot be planned. Asking again does not help until the owner has changed something.

#[derive(Debug, Clone, PartialEq)]
pub enum Problem {
    UnknownGenerator,
    BadConfig(String),
    UnclosedFrontMatter,
    BadFrontMatter(String),
    RepeatedKey(String),
    UnreadableDate(String),
    AmbiguousDate(String),
    /// The generator would hide the post until then.
    FutureDate(String),
    EmptyPost,
    PostTooLarge,
    /// The site's schema requires a front-matter key for which there is no value.
    RequiredKey(String),
    NoSuchPost,
    NoSuchLanguage(String),
    AmbiguousPost,
    NotOurCommit,
    /// Not UTF-8, or not plain Markdown where it would change.
    NotEditable(String),
    /// An edit to this file's front matter would reach other keys, or would not be read as meant.
    TangledFrontMatter(String),
    /// Changed in the repository in a way that the plan would overwrite.
    Clash(Vec<String>),
}
