//! The tables of links on a section's index page. Only the row in question ever changes.

mod cells;
mod columns;
mod index_page;
mod table;

pub use cells::{NewRow, OldRow};
pub use index_page::{IndexPage, TableChoice, headings, is_same_heading};
