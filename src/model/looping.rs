//! Noticing a model that has fallen into a loop.

use super::prompt::Prompt;
use crate::limits::{KB, POST_BYTES};
use flate2::Compression;
use flate2::read::DeflateEncoder;

/// How much of the end of a reply is examined, and how often.
const WINDOW_BYTES: usize = 16 * KB;
const STEP_BYTES: usize = 4 * KB;
/// Prose deflates to about 40% of its size, and a few lines that repeat with a counter to under this.
const LOOPING_PERCENT: usize = 7;
/// Room for a post at the limit and for thinking before it.
const REPLY_BYTES: usize = POST_BYTES + POST_BYTES / 2;

pub struct LoopWatch {
    next_look_at: usize,
}

impl LoopWatch {
    /// A reply may rightly repeat a log that the owner pasted, so it is only examined beyond the length of that.
    pub fn new(prompt: &Prompt) -> Self {
        let given: usize = prompt.turns.iter().map(|turn| turn.text.len()).sum();
        Self {
            next_look_at: 2 * given + WINDOW_BYTES,
        }
    }

    pub fn is_looping(&mut self, reply: &str) -> bool {
        if reply.len() > REPLY_BYTES {
            return true;
        }
        if reply.len() < self.next_look_at {
            return false;
        }
        self.next_look_at = reply.len() + STEP_BYTES;
        let window = &reply.as_bytes()[reply.len() - WINDOW_BYTES..];
        let mut deflating = DeflateEncoder::new(window, Compression::default());
        let deflated = std::io::copy(&mut deflating, &mut std::io::sink()).unwrap_or(u64::MAX);
        deflated < (WINDOW_BYTES * LOOPING_PERCENT / 100) as u64
    }
}
