//! What a site's own list of its pages says about a post's address.

use crate::site::paths;
use crate::site::text::{dates, percent};
use regex::regex;
use url::Url;

/// Of its pages, or of further sitemaps.
pub fn locations(sitemap: &str) -> Vec<String> {
    regex!(r"<loc>\s*([^<\s]+)\s*</loc>")
        .captures_iter(sitemap)
        .map(|found| html_escape::decode_html_entities(&found[1]).into_owned())
        .collect()
}

/// The pattern that gives `listed`, if that holds the name that `expected` ends in.
pub fn pattern(listed: &str, expected: &str, base: &str) -> Option<String> {
    let expected = percent::decode(Url::parse(expected).ok()?.path()).to_string();
    let name = paths::file_name(expected.trim_end_matches(".html").trim_end_matches('/'));
    let name = dates::split_dated_name(name).1;
    let listed = percent::decode(Url::parse(listed).ok()?.path()).to_string();
    let path = listed.strip_prefix(base).unwrap_or(&listed);
    let (before, after) = path.rsplit_once(name).filter(|_| !name.is_empty())?;
    let mut before = before.to_owned();
    let dates = [
        (
            regex!(r"/\d{4}([/-])\d\d[/-]\d\d\b"),
            "/:year$1:month$1:day",
        ),
        (regex!(r"/\d{4}/\d\d/"), "/:year/:month/"),
        (regex!(r"/\d{4}/"), "/:year/"),
    ];
    for (date, placeholders) in dates {
        before = date.replace(&before, placeholders).into_owned();
    }
    Some(format!("{before}:slug{after}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listed_address_gives_its_pattern() {
        let cases = [
            ("/b/notes/%EC%B0%A8/", Some("/notes/:slug/")),
            (
                "/b/2027/03/10/차.html",
                Some("/:year/:month/:day/:slug.html"),
            ),
            ("/b/p/2027/차", Some("/p/:year/:slug")),
            ("/b/notes/milk/", None),
        ];
        for (listed, expected) in cases {
            let listed = format!("http://localhost{listed}");
            let found = pattern(&listed, "http://localhost/b/posts/차/", "/b");
            assert_eq!(found.as_deref(), expected);
        }
    }
}
