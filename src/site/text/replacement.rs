//! A change to a text, given as the words to find and those to put in their place.

use super::edits::Edits;
use super::spans::Span;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Replacement {
    pub find: String,
    pub with: String,
}

/// A replacement that does not name one place.
#[derive(Debug, PartialEq)]
pub enum Misfit {
    Absent(String),
    Repeated(String),
    Overlapping(String),
}

pub fn apply_all(text: &str, replacements: &[Replacement]) -> Result<String, Misfit> {
    let mut edits = Edits::default();
    let mut taken: Vec<Span> = Vec::new();
    for Replacement { find, with } in replacements {
        let Some(start) = text.find(find).filter(|_| !find.trim().is_empty()) else {
            return Err(Misfit::Absent(find.clone()));
        };
        if text.rfind(find) != Some(start) {
            return Err(Misfit::Repeated(find.clone()));
        }
        let mut span = start..start + find.len();
        if taken
            .iter()
            .any(|other| other.start < span.end && span.start < other.end)
        {
            return Err(Misfit::Overlapping(find.clone()));
        }
        taken.push(span.clone());
        if with.is_empty() {
            span.end += line_breaks_left_over(text, &span);
        }
        edits.replace(span, with);
    }
    Ok(edits.apply(text))
}

/// Whole lines that are removed take their line break along, and a whole block its blank line.
fn line_breaks_left_over(text: &str, removed: &Span) -> usize {
    for gap in ["\n\n", "\n"] {
        if text[..removed.start].ends_with(gap) && text[removed.end..].starts_with(gap) {
            return gap.len();
        }
    }
    0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_replacement_must_name_one_place() {
        let text = "one\n\ntwo\n\n- a\n- b\n- c\n";
        let cases = [
            (
                vec![("two", "2"), ("one", "1")],
                Ok("1\n\n2\n\n- a\n- b\n- c\n"),
            ),
            (vec![("two", ""), ("- b", "")], Ok("one\n\n- a\n- c\n")),
            (vec![("three", "3")], Err(Misfit::Absent("three".into()))),
            (vec![("- ", "* ")], Err(Misfit::Repeated("- ".into()))),
            (
                vec![("two", "2"), ("wo", "")],
                Err(Misfit::Overlapping("wo".into())),
            ),
        ];
        for (pairs, expected) in cases {
            let replacements: Vec<_> = pairs
                .iter()
                .map(|(find, with)| Replacement {
                    find: find.to_string(),
                    with: with.to_string(),
                })
                .collect();
            assert_eq!(apply_all(text, &replacements), expected.map(str::to_owned));
        }
    }
}
