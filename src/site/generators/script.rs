//! What a site's JavaScript and TypeScript say, read with a real parser and never run.

pub mod imports;
mod parsing;
pub mod reach;
pub mod reader;
pub mod syntax;
pub mod value;
