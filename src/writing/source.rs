//! What the writer hands to the translator.

/// More of the text to translate.
pub struct Source {
    pub title: String,
    pub texts: Vec<String>,
    /// These are all of the texts, earlier ones included, and nothing follows.
    pub is_whole: bool,
}
