//! The reviser's protocol: what a reply asks for, or what the model is told is wrong with it.

use crate::site::text::replacement::{self, Misfit, Replacement};
use regex::regex;

const FIND: &str = "⟦find⟧";

#[derive(Debug, PartialEq)]
pub enum RevisionReply {
    Changes {
        replacements: Vec<Replacement>,
        /// The article with all of them made.
        revised: String,
    },
    Answer(String),
    /// The whole article, or a remark.
    Unmarked(String),
}

impl RevisionReply {
    /// Fails with what the model is to be told.
    pub fn read(reply: &str, article: &str) -> Result<Self, String> {
        if reply.contains(FIND) {
            let replacements = replacements_in(reply)?;
            let revised = replacement::apply_all(article, &replacements).map_err(complaint)?;
            return Ok(Self::Changes {
                replacements,
                revised,
            });
        }
        match regex!(r"(?s)⟦answer⟧(.*?)(?:⟦end⟧|\z)").captures(reply) {
            Some(answer) => Ok(Self::Answer(answer[1].trim().to_owned())),
            None => Ok(Self::Unmarked(reply.to_owned())),
        }
    }
}

fn replacements_in(reply: &str) -> Result<Vec<Replacement>, String> {
    let change = regex!(r"(?s)⟦find⟧ *\n?(.*?)\n?⟦replace⟧ *\n?(.*?)\n?⟦end⟧");
    let mut replacements = Vec::new();
    for found in change.captures_iter(reply) {
        replacements.push(Replacement {
            find: found[1].to_owned(),
            with: found[2].to_owned(),
        });
    }
    if replacements.len() != reply.matches(FIND).count() {
        return Err("Each change needs ⟦find⟧, ⟦replace⟧ and ⟦end⟧, in that order.".into());
    }
    Ok(replacements)
}

fn complaint(misfit: Misfit) -> String {
    match misfit {
        Misfit::Absent(text) => format!("This text is not in the article:\n{text}"),
        Misfit::Repeated(text) => format!("This text is in the article more than once:\n{text}"),
        Misfit::Overlapping(text) => format!("This text overlaps another change:\n{text}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ARTICLE: &str = "a red hat, a red cap";

    #[test]
    fn changes_are_made_together() {
        let cases = [
            ("⟦find⟧hat⟦replace⟧bag⟦end⟧", "a red bag, a red cap"),
            (
                "Sure:\n⟦find⟧\nhat\n⟦replace⟧\nbag\n⟦end⟧\n⟦find⟧\n, a red cap\n⟦replace⟧\n⟦end⟧",
                "a red bag",
            ),
            (
                "⟦find⟧hat⟦replace⟧cap⟦end⟧⟦find⟧cap⟦replace⟧hat⟦end⟧",
                "a red cap, a red hat",
            ),
        ];
        for (reply, expected) in cases {
            match RevisionReply::read(reply, ARTICLE) {
                Ok(RevisionReply::Changes { revised, .. }) => assert_eq!(revised, expected),
                other => panic!("{reply} gave {other:?}"),
            }
        }
    }

    #[test]
    fn a_reply_without_changes_is_an_answer_or_unmarked() {
        let cases = [
            (
                "⟦answer⟧\nRed.\n⟦end⟧",
                RevisionReply::Answer("Red.".into()),
            ),
            ("⟦answer⟧ Red.", RevisionReply::Answer("Red.".into())),
            ("# A hat", RevisionReply::Unmarked("# A hat".into())),
        ];
        for (reply, expected) in cases {
            assert_eq!(RevisionReply::read(reply, ARTICLE), Ok(expected));
        }
    }

    #[test]
    fn the_model_is_told_why_a_change_does_not_fit() {
        let cases = [
            ("⟦find⟧coat⟦replace⟧⟦end⟧", "not in the article:\ncoat"),
            ("⟦find⟧red⟦replace⟧blue⟦end⟧", "more than once:\nred"),
            (
                "⟦find⟧red hat⟦replace⟧⟦end⟧⟦find⟧hat,⟦replace⟧⟦end⟧",
                "overlaps another change",
            ),
            ("⟦find⟧hat⟦replace⟧bag", "Each change needs"),
            ("⟦find⟧hat⟦find⟧cap⟦replace⟧bag⟦end⟧", "Each change needs"),
        ];
        for (reply, expected) in cases {
            let complaint = RevisionReply::read(reply, ARTICLE).unwrap_err();
            assert!(complaint.contains(expected), "{reply} gave {complaint}");
        }
    }
}
