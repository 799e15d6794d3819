//! Changes to a text that are collected first and made together, so that positions stay valid meanwhile.

use super::spans::Span;
use std::cmp::Reverse;

#[derive(Default)]
pub struct Edits(Vec<(Span, String)>);

impl Edits {
    pub fn replace(&mut self, span: Span, with: impl Into<String>) {
        self.0.push((span, with.into()));
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    pub fn remove(&mut self, span: Span) {
        self.replace(span, "");
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Of edits that overlap, the one that starts first wins, and then the longer one.
    pub fn apply(mut self, text: &str) -> String {
        self.0
            .sort_by_key(|(span, _)| (span.start, !span.is_empty(), Reverse(span.end)));
        let mut edited = String::with_capacity(text.len());
        let mut copied_to = 0;
        for (span, with) in self.0 {
            if span.start >= copied_to {
                edited.push_str(&text[copied_to..span.start]);
                edited.push_str(&with);
                copied_to = span.end;
            }
        }
        edited + &text[copied_to..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_two_edits_that_overlap_the_earlier_and_then_the_longer_wins() {
        let cases = [
            (3..4, 0..1, "YbcXef"),
            (1..4, 0..2, "Ycdef"),
            (1..2, 1..4, "aYef"),
            (1..3, 1..1, "aYXdef"),
        ];
        for (first, second, expected) in cases {
            let mut edits = Edits::default();
            edits.replace(first, "X");
            edits.replace(second, "Y");
            assert_eq!(edits.apply("abcdef"), expected);
        }
    }
}
