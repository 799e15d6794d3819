//! Front matter for a new post, like its neighbours' and within the site's schema, with nothing that is theirs alone.

mod authors_keys;
mod categories;
mod dating;
pub mod demands;
pub mod expectations;
mod keys;
mod new_page;
pub mod refiling;
mod required_keys;
mod samples;
mod setting;
pub mod translation;

pub use new_page::new_page;
pub use setting::NewPage;
