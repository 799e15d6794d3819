//! The markers that frame each block of a piece, on the way to the translator and back.

const BRACKET: char = '⟦';
const END: &str = "⟦end⟧";

pub fn frame(texts: &[String]) -> String {
    let mut framed = String::new();
    for (marker, text) in markers_for(texts).iter().zip(texts) {
        framed.push_str(&format!("{marker}\n{text}\n\n"));
    }
    framed + END
}

/// Each block that came back between its own marker and the next. Whatever surrounds the markers is ignored.
pub fn unframe<'a>(texts: &[String], reply: &'a str) -> Vec<Option<&'a str>> {
    let markers = markers_for(texts);
    let mut blocks = Vec::new();
    for (position, text) in texts.iter().enumerate() {
        let block = between(reply, &markers[position], markers.get(position + 1));
        // A bracket too many is a marker that the model repeated or moved.
        blocks.push(block.filter(|block| brackets(block) == brackets(text)));
    }
    blocks
}

fn between<'a>(reply: &'a str, marker: &str, next: Option<&String>) -> Option<&'a str> {
    let (_, after) = reply.split_once(marker)?;
    let end = match next {
        Some(next) => after.find(next)?,
        None => after.rfind(END)?,
    };
    Some(after[..end].trim())
}

fn brackets(text: &str) -> usize {
    text.matches(BRACKET).count()
}

/// Numbered so that none occurs in the text itself.
fn markers_for(texts: &[String]) -> Vec<String> {
    let mut markers = Vec::new();
    let mut number = 0;
    while markers.len() < texts.len() {
        number += 1;
        let marker = format!("⟦{number}⟧");
        if !texts.iter().any(|text| text.contains(&marker)) {
            markers.push(marker);
        }
    }
    markers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_that_the_text_uses_is_skipped() {
        let cases = [
            (["a", "b"], "⟦1⟧\na\n\n⟦2⟧\nb\n\n⟦end⟧"),
            (["a", "⟦1⟧"], "⟦2⟧\na\n\n⟦3⟧\n⟦1⟧\n\n⟦end⟧"),
        ];
        for (texts, expected) in cases {
            assert_eq!(frame(&texts.map(String::from)), expected);
        }
    }

    #[test]
    fn a_block_counts_only_between_its_own_marker_and_the_next() {
        let cases = [
            (
                "Sure:\n⟦1⟧\nx\n⟦2⟧\ny\n⟦end⟧\nMore?",
                [Some("x"), Some("y")],
            ),
            ("⟦1⟧ x ⟦2⟧ y", [Some("x"), None]),
            ("⟦1⟧ x y ⟦end⟧", [None, None]),
            ("⟦1⟧ x ⟦1⟧ x ⟦2⟧ y ⟦end⟧", [None, Some("y")]),
            ("⟦2⟧ y ⟦1⟧ x ⟦end⟧", [None, None]),
        ];
        for (reply, expected) in cases {
            assert_eq!(
                unframe(&["a".into(), "b".into()], reply),
                expected,
                "{reply}"
            );
        }
    }
}
