//! How blocks are grouped into calls, and the markers that frame them.

use crate::model::estimate_tokens;

/// Fits any model's reply, and Ollama's default context together with its reply.
pub const LARGEST_PIECE: usize = 1500;
/// Below this, the wait for the first token outweighs what a further split saves.
const SMALLEST_PIECE: usize = 40;
/// The prose of a post of ordinary length, in tokens.
const ORDINARY_POST: usize = 1100;
/// Smaller pieces would use up a minute's calls before a post of ordinary length ends.
const SMALLEST_STREAMED_PIECE: usize = 110;
const END: &str = "⟦end⟧";

/// How many tokens should gather before a piece goes out while the writer is still writing.
///
/// The commit waits for the last piece, so pieces shrink toward the length at which posts usually end. Past that
/// they grow with the text, which keeps the wait a small share of the whole and the calls few.
pub fn streaming_threshold(sent: usize) -> usize {
    let toward_the_end = ORDINARY_POST.saturating_sub(sent) * 2 / 5;
    toward_the_end
        .max(sent / 5)
        .clamp(SMALLEST_STREAMED_PIECE, LARGEST_PIECE)
}

/// Whether a piece under way ends clearly later than it would if shared out with what was written since.
///
/// A translator writes about as fast as a writer, so the piece has a head start of `written_since` tokens.
pub fn is_worth_recalling(piece: usize, written_since: usize, calls: usize) -> bool {
    piece > written_since + (piece + written_since) / calls.max(1) + SMALLEST_PIECE
}

pub fn tokens(texts: &[String]) -> usize {
    texts.iter().map(|text| estimate_tokens(text)).sum()
}

/// At most `calls` runs of about equal size, or more where a run would outgrow a reply.
pub fn split(texts: Vec<String>, calls: usize) -> Vec<Vec<String>> {
    let total = tokens(&texts);
    let count = calls
        .min(total / SMALLEST_PIECE)
        .max(total.div_ceil(LARGEST_PIECE))
        .max(1);
    let (mut pieces, mut before) = (vec![Vec::new(); count], 0);
    for text in texts {
        let size = estimate_tokens(&text);
        pieces[((before + size / 2) * count / total.max(1)).min(count - 1)].push(text);
        before += size;
    }
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

pub fn frame(texts: &[String]) -> String {
    markers(texts)
        .iter()
        .zip(texts)
        .map(|(marker, text)| format!("{marker}\n{text}\n\n"))
        .collect::<String>()
        + END
}

/// Each block that came back between its own marker and the next. Whatever surrounds the markers is ignored.
pub fn unframe<'a>(texts: &[String], reply: &'a str) -> Vec<Option<&'a str>> {
    let markers = markers(texts);
    let block = |(position, marker): (usize, &String)| {
        let (_, after) = reply.split_once(marker)?;
        let end = markers
            .get(position + 1)
            .map_or_else(|| after.rfind(END), |next| after.find(next))?;
        Some(after[..end].trim())
            .filter(|block| block.matches('⟦').count() == texts[position].matches('⟦').count())
    };
    markers.iter().enumerate().map(block).collect()
}

/// Numbered so that none occurs in the text itself.
fn markers(texts: &[String]) -> Vec<String> {
    let unused = |marker: &String| texts.iter().all(|text| !text.contains(marker));
    (1..)
        .map(|number| format!("⟦{number}⟧"))
        .filter(unused)
        .take(texts.len())
        .collect()
}
