//! Inline code and names, which are the same in every language.

use crate::site::text::language::Language;
use crate::site::text::spans::Span;
use crate::site::text::{markdown, plain};
use pulldown_cmark::Event;
use regex::regex;
use unicode_script::Script;

/// A translator may spell out an abbreviation, or name what "it" stands for. This many come from another text.
const INVENTED_NAMES: usize = 2;

/// Each with its place, marks included.
pub fn spans(text: &str) -> Vec<(String, Span)> {
    let mut spans = Vec::new();
    for (event, span) in markdown::events(text) {
        if let Event::Code(code) = event {
            spans.push((code.into_string(), span));
        }
    }
    spans
}

/// Code may be repeated, merged with its neighbour or left without its marks, as long as its text is there.
pub fn is_in(code: &str, text: &str) -> bool {
    plain::one_line(&text.replace("\\|", "|")).contains(&plain::one_line(&code.replace("\\|", "|")))
}

pub fn lost(source: &str, translation: &str) -> Option<String> {
    let mut codes = spans(source).into_iter().map(|(code, _)| code);
    codes.find(|code| !is_in(code, translation))
}

/// Only a source in Latin letters can tell, since any other may spell a name in its own.
pub fn has_invented_names(source: &str, translation: &str, from: &Language, to: &Language) -> bool {
    if from.scripts() != [Script::Latin] {
        return false;
    }
    let source = source.to_lowercase();
    let is_new = |word: &str| !source.contains(&word.to_lowercase());
    let word = regex!(r"[A-Za-z][A-Za-z0-9]+");
    let has_only_new_words =
        |code: &String| word.is_match(code) && word.find_iter(code).all(|own| is_new(own.as_str()));
    let shares_letters = to.scripts() == [Script::Latin];
    let is_an_ordinary_word =
        |code: &String| shares_letters && regex!(r"^\p{L}\p{Ll}*$").is_match(code);
    if spans(translation)
        .iter()
        .any(|(code, _)| has_only_new_words(code) && !is_an_ordinary_word(code))
    {
        return true;
    }
    let name = if shares_letters {
        regex!(r"\b[A-Za-z]+[A-Z][A-Za-z]*\b")
    } else {
        word
    };
    let prose = markdown::prose(translation);
    let mut names: Vec<_> = name
        .find_iter(&prose)
        .map(|own| own.as_str())
        .filter(|own| is_new(own))
        .collect();
    names.sort_unstable();
    names.dedup();
    names.len() >= INVENTED_NAMES
}
