//! Finding a name however it is cased, spaced or joined, but not inside another word.

use super::decoded::Decoded;
use super::particles;
use crate::site::text::spans::Span;
use aho_corasick::AhoCorasick;
use unicode_script::{Script, UnicodeScript};

/// As in `Acme - Corp` or `**Acme** Corp`.
const LONGEST_GAP_CHARS: usize = 3;
/// A Korean name this long is rarely part of another word by chance, and is often joined to one.
const DISTINCTIVE_SYLLABLES: usize = 3;
/// A name of this many bytes is still recognisable with a gap that it was not listed with.
const DISTINCTIVE_BYTES: usize = 7;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PrivateWord {
    pub word: String,
    /// What the owner wants in its place.
    pub stand_in: Option<String>,
}

pub struct WordFinder {
    words: Vec<Skeleton>,
    searcher: AhoCorasick,
}

/// A text's letters and digits in lower case, with nothing between them.
struct Skeleton {
    letters: String,
    /// For each byte of `letters`, where its letter starts in the text.
    sources: Vec<usize>,
    text: String,
}

impl WordFinder {
    pub fn new<'a>(words: impl IntoIterator<Item = &'a str>) -> Self {
        let words: Vec<_> = words
            .into_iter()
            .map(|word| Skeleton::of(&Decoded::of(word).text))
            .collect();
        // A word of symbols alone is searched for apart. No skeleton holds the space that takes its place here.
        let patterns = words.iter().map(|word| {
            if word.letters.is_empty() {
                " "
            } else {
                &word.letters
            }
        });
        let searcher =
            AhoCorasick::new(patterns).expect("the words are far below the searcher's limits");
        Self { words, searcher }
    }

    /// Each occurrence, with the position of its word in the list. They may overlap.
    pub fn find(&self, text: &str) -> Vec<(Span, usize)> {
        let mut found = Vec::new();
        if self.words.is_empty() {
            return found;
        }
        let skeleton = Skeleton::of(text);
        for candidate in self.searcher.find_overlapping_iter(&skeleton.letters) {
            let position = candidate.pattern().as_usize();
            if let Some(span) = skeleton.occurrence(candidate.range(), &self.words[position]) {
                found.push((span, position));
            }
        }
        for (position, word) in self.words.iter().enumerate() {
            if word.letters.is_empty() && !word.text.is_empty() {
                found.extend(
                    text.match_indices(&word.text)
                        .map(|(at, _)| (at..at + word.text.len(), position)),
                );
            }
        }
        found
    }
}

impl Skeleton {
    fn of(text: &str) -> Self {
        let mut letters = String::new();
        let mut sources = Vec::new();
        for (at, letter) in text.char_indices() {
            if letter.is_alphanumeric() {
                letters.extend(letter.to_lowercase());
                sources.resize(letters.len(), at);
            }
        }
        Self {
            letters,
            sources,
            text: text.to_owned(),
        }
    }

    /// Where `word` stands in the text, if the letters at `matched` really are that word.
    fn occurrence(&self, matched: Span, word: &Self) -> Option<Span> {
        let mut has_new_gap = false;
        for offset in 1..matched.len() {
            let gap = self.gap_before(matched.start + offset);
            let listed_gap = word.gap_before(offset);
            if gap != listed_gap && !joins(gap) {
                return None;
            }
            has_new_gap |= !gap.is_empty() && listed_gap.is_empty();
        }
        let is_number = word.letters.bytes().all(|byte| byte.is_ascii_digit());
        if has_new_gap && word.letters.len() < DISTINCTIVE_BYTES && !is_number {
            return None;
        }
        let span = self.sources[matched.start]..self.end_of_letter(matched.end - 1);
        let is_distinctive = !has_new_gap && word.letters.chars().count() >= DISTINCTIVE_SYLLABLES;
        if !starts_a_word(&self.text, span.start, is_distinctive)
            || !ends_a_word(&self.text, span.end, is_distinctive)
        {
            return None;
        }
        self.with_symbols_of(word, span)
    }

    /// `C++` is not `C`. Brackets, as in `(주)한빛`, and a final full stop are taken along but not required.
    fn with_symbols_of(&self, word: &Self, mut span: Span) -> Option<Span> {
        let leading = &word.text[..word.sources[0]];
        let trailing = &word.text[word.end_of_letter(word.letters.len() - 1)..];
        if self.text[..span.start].ends_with(leading) {
            span.start -= leading.len();
        }
        if self.text[span.end..].starts_with(trailing) {
            span.end += trailing.len();
        } else if trailing.contains(['+', '#']) {
            return None;
        }
        Some(span)
    }

    fn gap_before(&self, byte: usize) -> &str {
        let previous_end = self.end_of_letter(byte - 1);
        self.text
            .get(previous_end..self.sources[byte])
            .unwrap_or_default()
    }

    fn end_of_letter(&self, byte: usize) -> usize {
        self.text.ceil_char_boundary(self.sources[byte] + 1)
    }
}

fn joins(gap: &str) -> bool {
    let ends_a_sentence = gap.starts_with(". ") || gap.contains("\n\n");
    let is_joiner = |letter: char| letter.is_whitespace() || "_-.+*·・()'’".contains(letter);
    gap.chars().count() <= LONGEST_GAP_CHARS && gap.chars().all(is_joiner) && !ends_a_sentence
}

fn starts_a_word(text: &str, at: usize, is_distinctive: bool) -> bool {
    match (text[..at].chars().next_back(), text[at..].chars().next()) {
        (Some(before), Some(first)) => is_boundary(before, first, is_distinctive),
        _ => true,
    }
}

fn ends_a_word(text: &str, at: usize, is_distinctive: bool) -> bool {
    match (text[..at].chars().next_back(), text[at..].chars().next()) {
        (Some(last), Some(after)) => {
            is_boundary(last, after, is_distinctive) || particles::follow(&text[at..])
        }
        _ => true,
    }
}

fn is_boundary(left: char, right: char, is_distinctive: bool) -> bool {
    if left.is_numeric() || right.is_numeric() {
        return left.is_numeric() != right.is_numeric();
    }
    if !left.is_alphabetic() || !right.is_alphabetic() || script(left) != script(right) {
        return true;
    }
    match script(left) {
        Script::Hangul => is_distinctive,
        // These are written without spaces, so nothing marks where a word ends.
        Script::Han | Script::Hiragana | Script::Thai => true,
        _ => left.is_lowercase() && right.is_uppercase(),
    }
}

fn script(letter: char) -> Script {
    if letter == 'ー' {
        Script::Katakana
    } else {
        letter.script()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_found_in_any_spelling_and_never_inside_another() {
        let cases: [(&str, &str, &[&str]); 11] = [
            (
                "Acme Corp",
                "acme+corp, ACME_CORP, acme.corp, AcmeCorp",
                &["acme+corp", "ACME_CORP", "acme.corp", "AcmeCorp"],
            ),
            ("Acme Corp", "I left Acme. Corp life is over", &[]),
            (
                "Mark",
                "Markdown benchmark, Mark's and mark에게",
                &["Mark", "mark"],
            ),
            (
                "acme",
                "AcmeClient on acme01, not acmeology",
                &["Acme", "acme"],
            ),
            (
                "한빛몰",
                "한빛몰은 한빛 몰과 한빛몰서버",
                &["한빛몰", "한빛 몰", "한빛몰"],
            ),
            (
                "이수",
                "이수가 이수님에게는 말했다. 이수역, 아이수, 이 수",
                &["이수", "이수"],
            ),
            (
                "マーク",
                "マークさんのベンチマークとマークダウン",
                &["マーク"],
            ),
            ("田中", "弊社田中様", &["田中"]),
            (
                "010-2233-4455",
                "01022334455, 010 2233 4455, 901022334455",
                &["01022334455", "010 2233 4455"],
            ),
            ("C++", "C and C++", &["C++"]),
            ("🍎🍐", "a🍎🍐", &["🍎🍐"]),
        ];
        for (word, text, expected) in cases {
            let found: Vec<_> = WordFinder::new([word])
                .find(text)
                .into_iter()
                .map(|(span, _)| &text[span])
                .collect();
            assert_eq!(found, expected, "{word}");
        }
    }
}
