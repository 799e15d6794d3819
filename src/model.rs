//! One client for every OpenAI-compatible server.

mod client;
mod errors;
mod lenient;
mod looping;
mod meter;
mod prompt;
mod reply;
mod request;
mod settings;
mod stream;
mod tokens;
mod transport;
mod voice;

pub use client::Model;
pub use meter::{Meter, Tally, Usage};
pub use prompt::{Prompt, Role, Turn};
pub use reply::{Ending, Listener, Reply};
pub use settings::ModelSettings;
pub use tokens::estimate_tokens;
pub use transport::Transport;
