//! Git's names for content, and the bot's own for a post.

use crate::id::id_type;
use sha1::{Digest, Sha1};

const SHA1_DIGITS: usize = 40;
/// As Git and GitHub abbreviate.
pub const SHORT_COMMIT_DIGITS: usize = 7;

id_type!(BlobId);
id_type!(TreeId);
id_type!(CommitId);
id_type! {
    /// Stands for a post in a button. It comes from the post's path, so it needs no store.
    PostToken
}

impl BlobId {
    /// The id that Git gives this content.
    pub fn of(content: impl AsRef<[u8]>) -> Self {
        let content = content.as_ref();
        let header = format!("blob {}\0", content.len());
        let hash = Sha1::new().chain_update(header).chain_update(content);
        Self::new(hex::encode(hash.finalize()))
    }

    /// A repository can also name its content by SHA-256.
    pub fn is_sha1(&self) -> bool {
        self.as_str().len() == SHA1_DIGITS && is_hex(self.as_str())
    }
}

impl CommitId {
    pub fn short(&self) -> &str {
        self.prefix(SHORT_COMMIT_DIGITS)
    }

    /// Git would take other text for a branch or an option.
    pub fn is_well_formed(&self) -> bool {
        self.as_str().len() >= SHORT_COMMIT_DIGITS && is_hex(self.as_str())
    }
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|digit| digit.is_ascii_hexdigit())
}
