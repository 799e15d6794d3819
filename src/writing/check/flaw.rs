//! What can be wrong with a block's translation.

/// Each text is the part of the source that was not kept.
#[derive(Debug, Clone, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Flaw {
    Missing,
    Shape,
    Code(String),
    Links,
    Formula,
    Syntax,
    Figure(String),
    /// It is the text of another block too.
    Repeated,
    TooShort,
    TooLong,
    Untranslated,
}
