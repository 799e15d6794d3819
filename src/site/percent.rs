//! Percent-encoding in the links of a page.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use unicode_normalization::UnicodeNormalization;

/// What would end a link, or mean something else in it. Other letters stay readable.
const UNSAFE_IN_LINK: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'(')
    .add(b')')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'[')
    .add(b']')
    .add(b'\\')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

pub fn encode(path: &str) -> String {
    let mut encoded = String::new();
    for letter in path.chars() {
        if letter.is_ascii() {
            encoded.extend(utf8_percent_encode(
                letter.encode_utf8(&mut [0; 4]),
                UNSAFE_IN_LINK,
            ))
        } else {
            encoded.push(letter)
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
