//! Every stated limit. `docs/guarantees.md` lists them for users.

pub const KB: usize = 1024;
pub const MB: usize = 1024 * KB;

pub const MESSAGE_BYTES: usize = 256 * KB;
pub const POST_BYTES: usize = 256 * KB;
pub const CONVERSATION_BYTES: usize = 2 * MB;
pub const CONVERSATION_MESSAGES: usize = 5_000;
pub const CONVERSATION_PHOTOS: usize = 30;
/// Those of its conversation, and as many again from revisions.
pub const POST_PHOTOS: usize = 2 * CONVERSATION_PHOTOS;
/// The most that Telegram lets a bot download.
pub const FILE_BYTES: usize = 20 * MB;
pub const PHOTO_PIXELS: u64 = 52_000_000;
pub const WEB_PAGE_BYTES: usize = 5 * MB;
pub const LANGUAGES: usize = 10;
pub const FEEDS: usize = 50;
