//! `in 2h`, `30분 뒤`, `1時間半後`.

use jiff::Span;
use regex::regex;

/// In the words that `jiff` reads. The longer of two that start alike comes first.
const UNITS: [(&str, &str); 14] = [
    ("half an hour", "30m"),
    ("and a half", "30m"),
    ("an hour", "1h"),
    ("a day", "1d"),
    ("a week", "1w"),
    (" and ", " "),
    ("시간", "h "),
    ("時間", "h "),
    ("분", "m "),
    ("分", "m "),
    ("일", "d "),
    ("日", "d "),
    ("주", "w "),
    ("週間", "w "),
];

/// `None` unless the whole text is a wait.
pub fn read(text: &str) -> Option<Span> {
    let text = text.to_lowercase();
    let shape = regex!(r"^(?:(?:in |\+)(.+)|(.+?) ?(?:from now|later|[뒤후]에?|後に?))$");
    let found = shape.captures(&text)?;
    let mut wait = found.get(1).or(found.get(2))?.as_str().to_owned();
    // Half of anything but an hour is left unread.
    if wait.contains("and a half") && !wait.contains("hour") {
        return None;
    }
    wait = regex!("(시간|時間) ?[반半]")
        .replace(&wait, "h 30m")
        .into_owned();
    for (typed, unit) in UNITS {
        wait = wait.replace(typed, unit);
    }
    wait.trim().parse().ok()
}
