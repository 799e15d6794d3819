//! Identifiers: derived from content, or random.

use sha2::{Digest, Sha256};

/// Sixteen hex digits that stand for `parts`, in that order and with those boundaries.
pub fn digest<S: AsRef<str>>(parts: impl IntoIterator<Item = S>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part.as_ref());
    }
    hex::encode(&hasher.finalize()[..8])
}

pub fn random_id() -> String {
    format!("{:016x}", fastrand::u64(..))
}
