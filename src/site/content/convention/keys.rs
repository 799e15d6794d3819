//! What kind of thing a front-matter key says, which decides whether a new post may take it from its neighbours.

use crate::site::text::front_matter::{
    CATEGORY_KEYS, DATE_KEYS, DESCRIPTION_KEYS, IDENTITY_KEYS, LANGUAGE_KEYS, TAG_KEYS,
};
use regex::regex;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Which template shows the post.
    Template,
    Byline,
    /// A switch that a blog usually sets one way, such as `toc`.
    Habit,
    Language,
    Category,
    Published,
    Modified,
    /// Shared with the post's translations, and with no other post.
    Identity,
    Slug,
    /// No two pages may share it, not even a post and its translation.
    Address,
    Image,
    /// It could keep a post off the site, or out of a list.
    Hiding,
    /// It is about one post, however many happen to agree.
    Own,
    Unknown,
}

pub fn kind_of(key: &str) -> Kind {
    let is_among = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(key));
    if is_among(DATE_KEYS) {
        return Kind::Published;
    }
    if is_among(LANGUAGE_KEYS) {
        return Kind::Language;
    }
    if is_among(CATEGORY_KEYS) {
        return Kind::Category;
    }
    if is_among(IDENTITY_KEYS) {
        return Kind::Identity;
    }
    if is_among(DESCRIPTION_KEYS) || is_among(TAG_KEYS) {
        return Kind::Own;
    }
    let patterns = [
        (Kind::Template, regex!(r"^(layout|type|template)$")),
        (Kind::Slug, regex!(r"^(post_)?slug$")),
        (
            Kind::Address,
            regex!(
                r"^(url|permalink|abbrlink|alias(es)?|redirect_from|canonical(_url)?|g?uu?id|guid)$"
            ),
        ),
        (
            Kind::Modified,
            regex!(
                r"^(last_?)?(mod(ified)?|updated?|edited)(_?(date(_?time)?|time|at|on))?$|^date_(modified|updated)$"
            ),
        ),
        (
            Kind::Habit,
            regex!(
                r"^(show_?|enable_|hide_)?(toc(_\w+)?|comments?|share|sharing|sidebar|aside|outline|related|author_profile|read(ing)?_time|bread_?crumbs?)$"
            ),
        ),
        (Kind::Byline, regex!(r"^authors?(_\w+)?$")),
        (
            Kind::Hiding,
            regex!(
                r"draft|hid(e|den)|unlist|private|secret|password|encrypt|expir|unpublish|exclude|archived|noindex|robots|sitemap|headless|(^|_)(build|list|search|feed|rss|redirect|status|visib\w+|publish)($|_)"
            ),
        ),
        (
            Kind::Image,
            regex!(r"image|cover|thumb|banner|hero|photo|teaser|(^|_)img($|_)"),
        ),
        (
            Kind::Own,
            regex!(
                r"title|math|katex|latex|mermaid|diagram|chart|featured|sticky|series|weight|(^|_)(pin(ned)?|top|order|id|prev|next|url|link|source|original|date|time|location|place|subpath|resources|menus?|number|version|words)($|_)"
            ),
        ),
    ];
    let words = regex!(r"([a-z])([A-Z])|-")
        .replace_all(key, "${1}_${2}")
        .to_lowercase();
    let matching = patterns
        .iter()
        .find(|(_, pattern)| pattern.is_match(&words));
    matching.map_or(Kind::Unknown, |(kind, _)| *kind)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_known_by_its_words_in_any_spelling() {
        let cases = [
            (Kind::Published, "pubDatetime publishDate published"),
            (
                Kind::Modified,
                "lastmod modDatetime last_modified_at updatedDate update",
            ),
            (
                Kind::Hiding,
                "expiryDate hiddenFromHomePage searchHidden _build draft unlisted",
            ),
            (
                Kind::Own,
                "pinned math weight media_subpath subtitle series sourceUrl",
            ),
            (Kind::Habit, "ShowToc toc_sticky comments author_profile"),
            (Kind::Image, "ogImage cover-img featured_image"),
            (Kind::Address, "canonicalURL aliases"),
            (Kind::Unknown, "license topic"),
        ];
        for (kind, keys) in cases {
            for key in keys.split(' ') {
                assert_eq!(kind_of(key), kind, "{key}");
            }
        }
    }
}
