//! How blocks are grouped into pieces, each of which is one call to the translator. Sizes are in tokens.

use crate::model::estimate_tokens;

/// Fits any model's reply, and Ollama's default context together with its reply.
pub const LARGEST_PIECE: usize = 1500;
/// Below this, the wait for the first token outweighs what a further split saves.
const SMALLEST_PIECE: usize = 40;
/// The marker that the translator writes before each block. It counts where blocks are short, like headings.
const MARKER: usize = 4;
/// The title and the description, which are as well understood beside the ending.
const OPENING_BLOCKS: usize = 2;
/// The prose of a post of ordinary length.
const ORDINARY_POST: usize = 1100;
/// Smaller pieces would use up a minute's calls before a post of ordinary length ends.
const SMALLEST_STREAMED_PIECE: usize = 110;
/// Under half of what an ordinary post has left, so that the piece is back before the writer ends.
const PERCENT_OF_THE_REST: usize = 40;
/// Keeps the wait for a long post's last piece a small share of the whole, and the calls few.
const PERCENT_OF_THE_SENT: usize = 20;

/// How many tokens should gather before a piece goes out while the writer is still writing.
///
/// The commit waits for the last piece, so pieces shrink toward the length at which posts usually end. Past that
/// they grow with the text.
pub fn streaming_threshold(sent: usize) -> usize {
    let shrinking = ORDINARY_POST.saturating_sub(sent) * PERCENT_OF_THE_REST / 100;
    let growing = sent * PERCENT_OF_THE_SENT / 100;
    shrinking
        .max(growing)
        .clamp(SMALLEST_STREAMED_PIECE, LARGEST_PIECE)
}

/// Whether a piece under way ends clearly later than it would if shared out with what was written since.
///
/// A translator writes about as fast as a writer, so the piece has a head start of `written_since` tokens.
pub fn is_worth_recalling(piece: usize, written_since: usize, calls: usize) -> bool {
    let left_if_kept = piece.saturating_sub(written_since);
    let left_if_shared = (piece + written_since) / calls.max(1);
    left_if_kept > left_if_shared + SMALLEST_PIECE
}

pub fn tokens(texts: &[String]) -> usize {
    texts.iter().map(|text| estimate_tokens(text)).sum()
}

/// At most `calls` runs, or more where a run would outgrow a reply. The longest is as short as it can be.
pub fn split(texts: Vec<String>, calls: usize) -> Vec<Vec<String>> {
    let sizes = sizes_in_a_reply(&texts);
    let limit = lowest_limit(&sizes, piece_count(&texts, calls));
    let mut texts = texts.into_iter();
    let mut pieces = Vec::new();
    for blocks in runs_within(&sizes, limit) {
        pieces.push(texts.by_ref().take(blocks).collect());
    }
    pieces
}

/// Moves a whole post's first blocks to its end, where that makes the longest piece shorter.
pub fn even_out(texts: &mut [String], calls: usize) {
    let count = piece_count(texts, calls);
    let mut sizes = sizes_in_a_reply(texts);
    let mut best_limit = lowest_limit(&sizes, count);
    let mut best_move = 0;
    for moved in 1..texts.len().min(OPENING_BLOCKS + 1) {
        sizes.rotate_left(1);
        let limit = lowest_limit(&sizes, count);
        if limit < best_limit {
            (best_limit, best_move) = (limit, moved);
        }
    }
    texts.rotate_left(best_move);
}

fn sizes_in_a_reply(texts: &[String]) -> Vec<usize> {
    texts
        .iter()
        .map(|text| estimate_tokens(text) + MARKER)
        .collect()
}

fn piece_count(texts: &[String], calls: usize) -> usize {
    let total = tokens(texts);
    let worthwhile = calls.min(total / SMALLEST_PIECE);
    let necessary = total.div_ceil(LARGEST_PIECE);
    worthwhile.max(necessary).max(1)
}

/// The least size of a run with which `count` runs hold every block.
fn lowest_limit(sizes: &[usize], count: usize) -> usize {
    let mut low = 0;
    let mut high = sizes.iter().sum();
    while low < high {
        let middle = usize::midpoint(low, high);
        if runs_within(sizes, middle).len() <= count {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    high
}

/// How many blocks each run has. A block that is over the limit is a run by itself.
fn runs_within(sizes: &[usize], limit: usize) -> Vec<usize> {
    let mut runs = Vec::new();
    let mut run_size = 0;
    for size in sizes {
        run_size += size;
        match runs.last_mut() {
            Some(blocks) if run_size <= limit => *blocks += 1,
            _ => {
                runs.push(1);
                run_size = *size;
            }
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn streamed_pieces_shrink_toward_an_ordinary_end_and_then_grow() {
        let cases = [
            (0, 440),
            (500, 240),
            (800, 160),
            (2000, 400),
            (50_000, LARGEST_PIECE),
        ];
        for (sent, expected) in cases {
            assert_eq!(streaming_threshold(sent), expected, "{sent}");
        }
    }

    #[test]
    fn only_a_large_fresh_piece_is_recalled_and_only_for_spare_calls() {
        let cases = [
            (400, 20, 4, true),
            (400, 300, 4, false),
            (400, 20, 1, false),
            (400, 0, 0, false),
            (50, 0, 4, false),
        ];
        for (piece, since, calls, expected) in cases {
            let verdict = is_worth_recalling(piece, since, calls);
            assert_eq!(verdict, expected, "{piece} {since} {calls}");
        }
    }

    #[test]
    fn the_opening_goes_with_the_ending_only_where_that_is_quicker() {
        let cases: [(&[usize], usize, &[usize]); 3] = [
            (
                &[40, 100, 100, 100, 100, 60],
                3,
                &[40, 100, 100, 100, 100, 60],
            ),
            (&[40, 100, 100, 40], 3, &[100, 100, 40, 40]),
            (&[40, 100, 100, 40], 1, &[40, 100, 100, 40]),
        ];
        for (blocks, calls, expected) in cases {
            let mut texts: Vec<_> = blocks.iter().map(|size| "a".repeat(size * 7 / 2)).collect();
            even_out(&mut texts, calls);
            let sizes: Vec<_> = texts.iter().map(|text| estimate_tokens(text)).collect();
            assert_eq!(sizes, expected, "{blocks:?} in {calls}");
        }
    }

    #[test]
    fn pieces_are_even_and_neither_tiny_nor_too_large() {
        let cases: [(&[usize], usize, &[usize]); 6] = [
            (&[], 3, &[]),
            (&[10, 10, 10], 3, &[30]),
            (&[50, 50, 50, 50], 2, &[100, 100]),
            (&[200, 50, 50], 2, &[200, 100]),
            (&[50, 50], 0, &[100]),
            (&[1000, 1000], 1, &[1000, 1000]),
        ];
        for (blocks, calls, expected) in cases {
            let texts = blocks.iter().map(|size| "a".repeat(size * 7 / 2)).collect();
            let sizes: Vec<_> = split(texts, calls)
                .iter()
                .map(|piece| tokens(piece))
                .collect();
            assert_eq!(sizes, expected, "{blocks:?} in {calls}");
        }
    }
}
