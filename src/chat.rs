//! Talking with the owner, in Telegram or in a terminal.

pub mod entities;
mod from_article;
mod from_markdown;
mod incoming;
mod interface;
mod markers;
mod outgoing;
pub mod paste;
pub mod photo;
mod rich;
mod styled;
mod telegram;
mod terminal;
pub mod update;
mod wire;

pub use incoming::{Attachment, AttachmentKind, Content, Incoming, Message, Place, Reply};
pub use interface::Chat;
pub use outgoing::{Button, Document, Outgoing, Recipient};
pub use styled::{Style, Styled};
pub use telegram::{PolledUpdate, Telegram};
pub use terminal::Terminal;
