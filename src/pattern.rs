//! Regular expressions that are part of the program.

/// A pattern that is compiled on first use, which keeps it out of the webhook's start-up.
macro_rules! regex {
    ($pattern:expr) => {{
        static COMPILED: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("a valid pattern"));
        &*COMPILED
    }};
}

pub(crate) use regex;
