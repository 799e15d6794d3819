//! The images that a file mentions, anywhere and in any syntax.
//!
//! An image is known by the last word of its name. Two that end alike count as one, which can only keep an image.

use crate::site::paths::file_name;
use crate::site::text::percent::decode;
use regex::{Regex, regex};
use std::collections::BTreeSet;

/// Stands for every image of a folder whose files are listed, or whose names are computed.
pub const ANY_NAME: &str = "*";

fn listed_folder_pattern() -> &'static Regex {
    regex!(
        r#"(?x)
      ([\w-]+) / (?: \*[*/]*\. | (?: \$\{ | \{\{ | \#\{ | %[sdv] | ["']\s*\+ ) [^\n]{0,60}? \.(?:png|jpe?g|gif|webp|avif|svg) )
    | (?: readDir | readdir\w* | gallery | require\.context ) [^\n/]{0,30} (?: [\w.-]*/ )+ ([\w-]+)"#
    )
}

/// Each name by itself, and once more with its folder where that is given.
pub fn mentioned_in(text: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for extension in regex!(r"(?i-u)\.(png|jpe?g|gif|webp|avif|svg)\b").find_iter(text) {
        let before_name = text[..extension.start()].trim_end_matches(is_in_written_name);
        let word = last_word(&text[before_name.len()..extension.end()]);
        let before_file = before_name
            .trim_end_matches(|letter| is_in_written_name(letter) || ". ".contains(letter));
        if let Some(path) = before_file.strip_suffix('/') {
            let folder_start = path.trim_end_matches(is_in_written_name).len();
            names.insert(in_folder(&path[folder_start..], &word));
        }
        names.insert(word);
    }
    for found in listed_folder_pattern().captures_iter(text) {
        let (_, [folder]) = found.extract();
        names.insert(in_folder(folder, ANY_NAME));
    }
    names
}

/// `None` for a file that is no image.
pub fn word_of(path: &str) -> Option<String> {
    let name = file_name(path);
    regex!(r"(?i-u)\.(png|jpe?g|gif|webp|avif|svg)$")
        .is_match(name)
        .then(|| last_word(name))
}

pub fn in_folder(folder: &str, word: &str) -> String {
    let folder = decode(folder).to_lowercase();
    let start = folder.trim_end_matches(is_in_word).len();
    format!("{}/{word}", &folder[start..])
}

fn last_word(name: &str) -> String {
    let name = decode(name).to_lowercase();
    let stem = &name[..name.rfind('.').unwrap_or_default()];
    name[stem.trim_end_matches(is_in_word).len()..].to_owned()
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '-' | '_')
}

fn is_in_written_name(letter: char) -> bool {
    is_in_word(letter) || letter == '%'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mention_is_found_in_any_syntax() {
        let cases: [(&str, &[&str]); 5] = [
            ("url(../img/My%20Cat.PNG)", &["cat.png", "img/cat.png"]),
            ("cover: a.jpg", &["a.jpg"]),
            ("`/icons/${name}.png`", &[".png", "icons/*"]),
            ("import.meta.glob('../shots/*.jpg')", &[".jpg", "shots/*"]),
            ("{{ range readDir \"static/trips\" }}", &["trips/*"]),
        ];
        for (text, expected) in cases {
            assert_eq!(Vec::from_iter(mentioned_in(text)), expected, "{text}");
        }
    }
}
