//! Percent-encoding in the links of a page.

use unicode_normalization::UnicodeNormalization;

/// What would end a link, or mean something else in it. Other letters stay readable.
const UNSAFE_IN_LINK: &str = " \"#%()<>?[]\\`{|}";

pub fn encode(path: &str) -> String {
    let mut encoded = String::new();
    for letter in path.chars() {
        if letter.is_ascii_control() || UNSAFE_IN_LINK.contains(letter) {
            encoded.push_str(percent_encoding::percent_encode_byte(letter as u8));
        } else {
            encoded.push(letter);
        }
    }
    encoded
}

pub fn decode(text: &str) -> String {
    percent_encoding::percent_decode_str(text)
        .decode_utf8_lossy()
        .nfc()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_would_break_a_link_is_encoded() {
        let cases = [
            ("a b.md", "a%20b.md"),
            ("c#(1)?.md", "c%23%281%29%3F.md"),
            ("100%.md", "100%25.md"),
            ("글/첫.md", "글/첫.md"),
        ];
        for (path, link) in cases {
            assert_eq!(encode(path), link);
            assert_eq!(decode(link), path);
        }
    }
}
