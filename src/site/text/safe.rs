//! Markdown that builds, shows the author's text and runs nothing.
//!
//! [`make_safe`] is idempotent and leaves harmless text byte for byte. [`restore`] takes its escapes out again.

mod allowed_html;
mod code;
mod escaping;
mod restoring;
mod tables;
mod tags;
mod targets;

pub use escaping::make_safe;
pub use restoring::restore;

/// Each case is a generator, a text, and that text once it is safe.
#[cfg(test)]
pub fn assert_made_safe(cases: &[(&str, &str, &str)]) {
    for (generator, written, expected) in cases {
        let dialect = super::syntax::Dialect {
            syntax: crate::site::generators::named(generator).unwrap(),
            raw_html: true,
            math: Default::default(),
        };
        assert_eq!(make_safe(written, dialect), *expected, "{generator}");
    }
}
