//! Making one text's change in another version of that text.

use super::diff::compare;
use super::edits::Edits;
use super::spans::Span;
use regex::regex;
use similar::DiffTag;

/// Comparing words takes quadratic time at worst, so a longer run of changed lines counts as one change.
const WORD_COMPARISON_BYTES: usize = 8_000;

/// Makes in `onto` the change that turns `from` into `to`. `None` if `onto` has itself changed the same words.
pub fn carry_over(from: &str, to: &str, onto: &str) -> Option<String> {
    let theirs = differences(from, onto);
    let mut edits = Edits::default();
    for change in differences(from, to) {
        let first_near = theirs.partition_point(|(span, _)| span.end < change.0.start);
        let mut near = theirs[first_near..]
            .iter()
            .take_while(|(span, _)| span.start <= change.0.end);
        match near.find(|(span, _)| collide(span, &change.0)) {
            Some(same) if *same == change => {}
            Some(_) => return None,
            None => edits.replace(change.0, change.1),
        }
    }
    for (span, replacement) in theirs {
        edits.replace(span, replacement);
    }
    Some(edits.apply(from))
}

/// The same by whole lines. Where both have changed a line, `to` wins, and the flag says so.
pub fn carry_over_lines(from: &str, to: &str, onto: &str) -> (String, bool) {
    let changes = changed_spans(&lines(from), &lines(to));
    let mut edits = Edits::default();
    let mut has_overlap = false;
    for (old, own) in changed_spans(&lines(from), &lines(onto)) {
        if changes.iter().any(|(changed, _)| collide(changed, &old)) {
            has_overlap = true;
        } else {
            edits.replace(old, &onto[own]);
        }
    }
    for (old, new) in changes {
        edits.replace(old, &to[new]);
    }
    (edits.apply(from), has_overlap)
}

/// `new` with the line endings of `original`: each line that is still there keeps its own.
pub fn with_line_endings_of(original: &str, new: String) -> String {
    if !original.contains("\r\n") {
        return new;
    }
    let plain_original = original.replace("\r\n", "\n");
    let plain_new = new.replace("\r\n", "\n");
    let (own_lines, new_lines) = (lines(original), lines(&plain_new));
    let is_mostly_windows = original.matches("\r\n").count() * 2 >= original.matches('\n').count();
    let mut text = String::new();
    for (tag, old, new) in compare(&lines(&plain_original), &new_lines) {
        if tag == DiffTag::Equal {
            text.push_str(&own_lines[old].concat());
        } else if is_mostly_windows {
            text.push_str(&new_lines[new].concat().replace('\n', "\r\n"));
        } else {
            text.push_str(&new_lines[new].concat());
        }
    }
    text
}

fn collide(a: &Span, b: &Span) -> bool {
    a == b || a.start < b.end && b.start < a.end
}

/// In order: each part of `old` that differs, and what stands there in `new`.
fn differences<'a>(old: &str, new: &'a str) -> Vec<(Span, &'a str)> {
    let mut differences = Vec::new();
    for (before, after) in changed_spans(&lines(old), &lines(new)) {
        let (old_lines, new_lines) = (&old[before.clone()], &new[after]);
        if old_lines.len().max(new_lines.len()) > WORD_COMPARISON_BYTES {
            differences.push((before, new_lines));
            continue;
        }
        for (old_words, new_words) in changed_spans(&words(old_lines), &words(new_lines)) {
            differences.push((
                before.start + old_words.start..before.start + old_words.end,
                &new_lines[new_words],
            ));
        }
    }
    differences
}

/// In bytes of the texts that the pieces make up.
fn changed_spans(old: &[&str], new: &[&str]) -> Vec<(Span, Span)> {
    let bytes = |pieces: &[&str]| pieces.iter().map(|piece| piece.len()).sum::<usize>();
    let mut spans = Vec::new();
    let (mut old_at, mut new_at) = (0, 0);
    for (tag, old_pieces, new_pieces) in compare(old, new) {
        let before = old_at..old_at + bytes(&old[old_pieces]);
        let after = new_at..new_at + bytes(&new[new_pieces]);
        old_at = before.end;
        new_at = after.end;
        if tag != DiffTag::Equal {
            spans.push((before, after));
        }
    }
    spans
}

fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// Chinese and Japanese have no spaces, so each of their letters counts as a word.
fn words(text: &str) -> Vec<&str> {
    regex!(r"(?s)[\w--[\p{Han}\p{Hiragana}\p{Katakana}]]+|.")
        .find_iter(text)
        .map(|word| word.as_str())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_to_different_words_both_hold() {
        let cases = [
            ("a red hat", "a red cap", "one red hat", Some("one red cap")),
            ("a red hat", "a red cap", "a red cap", Some("a red cap")),
            ("a red hat", "a red cap", "a red scarf", None),
            (
                "a\n\nb\n",
                "a\n\nb\n\nc\n",
                "z\n\na\n\nb\n",
                Some("z\n\na\n\nb\n\nc\n"),
            ),
            (
                "今日は雨です",
                "今日は雪です",
                "昨日は雨です",
                Some("昨日は雪です"),
            ),
        ];
        for (from, to, onto, expected) in cases {
            assert_eq!(carry_over(from, to, onto).as_deref(), expected);
        }
    }

    #[test]
    fn untouched_lines_keep_their_endings() {
        assert_eq!(
            with_line_endings_of("a\r\nb\nc\r\n", "a\nb\nd\ne\n".into()),
            "a\r\nb\nd\r\ne\r\n"
        );
    }
}
