//! The pattern of a section's addresses, in the bot's own placeholders.

use crate::site::generators::place::Place;
use crate::site::generators::settings::Settings;
use regex::{Captures, regex};
use serde_json::Value;

pub fn pattern(settings: &Settings, place: &Place) -> String {
    let language = place.language.name.as_str();
    let (section, below) = place
        .section
        .split_once('/')
        .unwrap_or((&place.section, ""));
    let key = if section.is_empty() { "/" } else { section };
    let stated = setting(settings, language, &["permalinks", "page", key])
        .as_str()
        .or(setting(settings, language, &["permalinks", key]).as_str());
    let keeps_case = settings.is_on(&["disablePathToLower"]);
    let spelled = |name: &str| {
        if keeps_case {
            name.to_owned()
        } else {
            name.to_lowercase()
        }
    };
    let usual = format!("/:section/{below}/:path");
    let placeholder = regex!(r":([a-z]+|\d+)(\[[^\]]*\])?");
    let pattern =
        placeholder.replace_all(stated.unwrap_or(&usual), |found: &Captures| {
            match &found[1] {
                "section" | "sectionslug" => spelled(section),
                "sections" | "sectionslugs" => {
                    format!("{}/:folders", spelled(&place.section))
                }
                "2006" | "year" => ":year".into(),
                "06" => ":short_year".into(),
                "01" | "month" => ":month".into(),
                "1" => ":i_month".into(),
                "02" | "day" => ":day".into(),
                "2" => ":i_day".into(),
                name => format!(":{name}"),
            }
        });
    let pattern = pattern.trim_end_matches('/');
    let is_ugly = settings.is_on(&["uglyURLs"]) || settings.is_on(&["uglyURLs", section]);
    match (pattern.ends_with(".html"), is_ugly) {
        (true, _) => pattern.to_owned(),
        (false, true) => format!("{pattern}.html"),
        (false, false) => format!("{pattern}/"),
    }
}

/// A language's own value of a setting, or else the site's.
fn setting<'s>(settings: &'s Settings, language: &str, path: &[&str]) -> &'s Value {
    match settings.get(&[&["languages", language], path].concat()) {
        Value::Null => settings.get(path),
        own => own,
    }
}
