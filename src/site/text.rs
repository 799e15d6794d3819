//! Markdown, front matter, dates, languages and leaks: what can be known from a text alone.

pub mod align;
pub mod dates;
pub mod diff;
pub mod edits;
pub mod escapes;
pub mod fence;
pub mod formulas;
pub mod front_matter;
pub mod html;
pub mod language;
pub mod leaks;
pub mod links;
pub mod live;
pub mod markdown;
pub mod merge;
pub mod obsidian;
pub mod percent;
pub mod plain;
pub mod prose;
pub mod replacement;
pub mod safe;
pub mod shield;
pub mod spans;
pub mod syntax;
pub mod units;
pub mod upcoming;
