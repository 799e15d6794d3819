//! A text as its reader understands it: without percent signs, entities, backslashes or full-width forms.

use crate::site::text::spans::Span;
use regex::{Regex, regex};
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;

/// Each piece is an escape, an invisible character, or a letter that has a plainer form.
fn encoded_piece_pattern() -> &'static Regex {
    regex!(
        r"(?x)
      (?: %[0-9A-Fa-f]{2} )+
    | &(?: \#[0-9]{1,7} | \#[xX][0-9A-Fa-f]{1,6} | [a-z]{2,8} );
    | \\u[0-9A-Fa-f]{4}
    | \\[[:punct:]]
    | [\u{200b}-\u{200d}\u{2060}\u{ad}]
    | [\u{2010}-\u{2015}\u{2212}]
    | [\u{ff66}-\u{ff9d}][\u{ff9e}\u{ff9f}]?
    | [\u{ff01}-\u{ff5e}\u{3000}\u{a0}]
    | [\u{1100}-\u{1112}][\u{1161}-\u{1175}][\u{11a8}-\u{11c2}]?"
    )
}

pub struct Decoded {
    pub text: String,
    /// Each piece that was rewritten, in order.
    pieces: Vec<Piece>,
}

struct Piece {
    decoded: Span,
    source: Span,
}

impl Decoded {
    pub fn of(source: &str) -> Self {
        let mut decoded = Self {
            text: String::new(),
            pieces: Vec::new(),
        };
        let mut copied_to = 0;
        for found in encoded_piece_pattern().find_iter(source) {
            decoded.text.push_str(&source[copied_to..found.start()]);
            if found.as_str().starts_with('%') {
                decoded.push_percent_run(found);
            } else {
                decoded.push(&plain_form(found.as_str()), found.range());
            }
            copied_to = found.end();
        }
        decoded.text.push_str(&source[copied_to..]);
        decoded
    }

    /// The bytes of the source that `span` of the decoded text was read from.
    pub fn source(&self, span: Span) -> Span {
        let pieces_before = self
            .pieces
            .partition_point(|piece| piece.decoded.start <= span.start);
        let start = match self.pieces[..pieces_before].last() {
            Some(piece) if span.start < piece.decoded.end => piece.source.start,
            Some(piece) => piece.source.end + (span.start - piece.decoded.end),
            None => span.start,
        };
        let pieces_before = self
            .pieces
            .partition_point(|piece| piece.decoded.start < span.end);
        let end = match self.pieces[..pieces_before].last() {
            Some(piece) => piece.source.end + span.end.saturating_sub(piece.decoded.end),
            None => span.end,
        };
        start..end
    }

    /// Letter by letter, so that one word of a long encoded address can be replaced alone.
    fn push_percent_run(&mut self, run: regex::Match) {
        const BYTES_PER_ESCAPE: usize = "%20".len();
        let Ok(letters) = percent_encoding::percent_decode_str(run.as_str()).decode_utf8() else {
            self.text.push_str(run.as_str());
            return;
        };
        let mut start = run.start();
        for letter in letters.chars() {
            let end = start + letter.len_utf8() * BYTES_PER_ESCAPE;
            self.push(letter.encode_utf8(&mut [0; 4]), start..end);
            start = end;
        }
    }

    fn push(&mut self, plain: &str, source: Span) {
        let decoded = self.text.len()..self.text.len() + plain.len();
        self.text.push_str(plain);
        self.pieces.push(Piece { decoded, source });
    }
}

fn plain_form(piece: &str) -> Cow<'_, str> {
    if let Some(digits) = piece.strip_prefix("\\u") {
        let letter = u32::from_str_radix(digits, 16)
            .ok()
            .and_then(char::from_u32);
        return letter.map_or(piece.into(), |letter| letter.to_string().into());
    }
    match piece.chars().next() {
        Some('\\') => piece[1..].into(),
        Some('&') => html_escape::decode_html_entities(piece),
        Some('\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{ad}') => "".into(),
        Some('\u{2010}'..='\u{2015}' | '\u{2212}') => "-".into(),
        _ => piece.nfkc().collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_decoded_word_leads_back_to_its_spelling() {
        let cases = [
            ("/%ED%95%9C%EB%B9%9B%20x", "한빛", "%ED%95%9C%EB%B9%9B"),
            ("a ｋｉｍ b", "kim", "ｋｉｍ"),
            ("x p&amp;w\\_d y", "p&w_d", "p&amp;w\\_d"),
            ("\u{200b}se\u{200b}cret\u{200b}", "secret", "se\u{200b}cret"),
            ("100%ff ok", "ok", "ok"),
        ];
        for (source, word, spelling) in cases {
            let decoded = Decoded::of(source);
            let at = decoded.text.find(word).unwrap();
            assert_eq!(&source[decoded.source(at..at + word.len())], spelling);
        }
    }
}
