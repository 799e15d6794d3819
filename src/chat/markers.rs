//! Markdown markers around text that may have several lines.

pub fn quoted(text: &str) -> String {
    let mut lines = Vec::new();
    for line in text.lines() {
        if line.is_empty() {
            lines.push(">".to_owned());
        } else {
            lines.push(format!("> {line}"));
        }
    }
    lines.join("\n")
}

pub fn emphasized(text: &str, marker: &str) -> String {
    wrap_each_line(text, |words| format!("{marker}{words}{marker}"))
}

/// Markers work only around words on one line, inside any heading or list marker.
pub fn wrap_each_line(text: &str, wrap: impl Fn(&str) -> String) -> String {
    let mut wrapped = String::new();
    for line in text.split_inclusive('\n') {
        let rest = after_block_marker(line);
        let words = rest.trim_end();
        if words.is_empty() {
            wrapped.push_str(line);
            continue;
        }
        wrapped.push_str(&line[..line.len() - rest.len()]);
        wrapped.push_str(&wrap(words));
        wrapped.push_str(&rest[words.len()..]);
    }
    wrapped
}

fn after_block_marker(line: &str) -> &str {
    let line = line.trim_start();
    match line.trim_end().split_once(' ') {
        Some((first_word, _)) if is_block_marker(first_word) => {
            line[first_word.len()..].trim_start()
        }
        _ => line,
    }
}

fn is_block_marker(word: &str) -> bool {
    let is_bullet = matches!(word, "-" | "*");
    let is_heading = word.bytes().all(|byte| byte == b'#');
    // A larger number is more likely a year or an amount than an item of a list.
    let is_number = word
        .strip_suffix('.')
        .is_some_and(|number| number.parse::<u8>().is_ok());
    is_bullet || is_heading || is_number
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn emphasis_goes_around_the_words_of_each_line() {
        let cases = [
            (" a \n\nb", " *a* \n\n*b*"),
            ("## a", "## *a*"),
            ("- a\n2. b", "- *a*\n2. *b*"),
            ("2027. a", "*2027. a*"),
        ];
        for (text, expected) in cases {
            assert_eq!(emphasized(text, "*"), expected);
        }
    }
}
