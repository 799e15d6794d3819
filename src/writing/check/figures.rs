//! Whether each figure keeps its value, however the two languages write it.

use super::number_words;
use crate::site::text::language::Language;
use crate::site::text::{markdown, shield};
use pulldown_cmark::Event;
use regex::regex;
use unicode_normalization::UnicodeNormalization;

/// Any language may say a number up to this in words that are not known here, or as "a week" or "a pair".
const LARGEST_IN_WORDS: f64 = 12.0;
/// And these, as "a day", "half an hour", "half", "a century" or "a thousand".
const ROUND_NUMBERS: [f64; 9] = [14.0, 15.0, 20.0, 24.0, 30.0, 50.0, 60.0, 100.0, 1000.0];
/// On a clock these may be "half past", "noon" or "midnight".
const HALF_AN_HOUR: f64 = 30.0;
const HALF_A_DAY: f64 = 12.0;
/// Up to this, a figure that is gone may be in words that are not known here.
const LARGEST_IN_DOUBT: f64 = 100.0;
const SCALES: [(&str, f64); 11] = [
    ("백|百|hundred", 1e2),
    ("천|千|k|thousand|mil|mille|tausend|тыс", 1e3),
    ("만|万|萬", 1e4),
    (
        "백만|百万|百萬|m|million|millions|millionen|millón|millones|milhão|milhões|milioni|млн",
        1e6,
    ),
    ("천만|千万|千萬", 1e7),
    ("억|億|亿", 1e8),
    ("b|bn|billion|milliard|milliards|milliarden|млрд", 1e9),
    ("백억|百億|百亿", 1e10),
    ("천억|千億|千亿", 1e11),
    ("조|兆|万亿|trillion", 1e12),
    ("할|割|成", 10.0),
];
/// Those whose every word of scale is in the table.
const LANGUAGES_WITH_KNOWN_SCALES: [&str; 4] = ["en", "ko", "ja", "zh"];
/// What precedes a year that is counted from another, and the year before that one.
const ERAS: [(&str, f64); 3] = [("令和", 2018.0), ("平成", 1988.0), ("昭和", 1925.0)];

pub struct Change {
    pub written: String,
    pub is_certain: bool,
}

struct Figure {
    written: String,
    /// `1,234` is one of two numbers.
    readings: Vec<f64>,
    /// With its word of scale and those that continue it: 3,200,000 for `320만`.
    scaled: Option<f64>,
    /// Between its separators, as in a date or a version.
    parts: Vec<f64>,
    /// As in `i18n`, which may be spelled out.
    is_in_a_word: bool,
    /// What follows may be a word of scale that is not known here, or a unit that looks like one, as in `5m`.
    has_a_doubtful_scale: bool,
}

/// All the numbers of one text.
struct Numbers {
    figures: Vec<Figure>,
    words: Vec<number_words::NumberWord>,
    has_a_clock: bool,
}

/// One of the source's figures that the translation lacks or has changed.
pub fn changed(source: &str, translation: &str, from: &Language, to: &Language) -> Option<Change> {
    let ours = Numbers::of(source, from);
    let theirs = Numbers::of(translation, to);
    let has_a_clock = ours.has_a_clock || theirs.has_a_clock;
    let new_numbers = theirs.unmatched_in(&ours, has_a_clock);
    let certain = |written: &str| Change {
        written: written.to_owned(),
        is_certain: true,
    };
    let mut in_doubt = None;
    for lost in ours.unmatched_in(&theirs, has_a_clock) {
        if !new_numbers.is_empty() || lost.needs_digits && lost.value > LARGEST_IN_DOUBT {
            return Some(certain(lost.written));
        }
        if lost.needs_digits {
            in_doubt = Some(Change {
                is_certain: false,
                ..certain(lost.written)
            });
        }
    }
    // One of two equal figures may have changed.
    let has_new_digits = new_numbers.iter().any(|new| {
        new.written
            .starts_with(|first: char| first.is_ascii_digit())
    });
    let is_rarer = |figure: &&Figure| (1..ours.count(figure)).contains(&theirs.count(figure));
    match ours.figures.iter().find(is_rarer) {
        Some(figure) if has_new_digits => Some(certain(&figure.written)),
        _ => in_doubt,
    }
}

struct Unmatched<'a> {
    written: &'a str,
    value: f64,
    /// A translation would seldom say it in words alone.
    needs_digits: bool,
}

impl Numbers {
    fn of(markdown: &str, language: &Language) -> Self {
        let text = visible(markdown);
        Self {
            figures: figures(&text, language),
            words: number_words::find(&text, language),
            has_a_clock: regex!(r"(?i)\d ?[ap]\.?m\b|\d:\d\d|\d ?(시|時|点|小时|h\b|Uhr|hours?)")
                .is_match(&text),
        }
    }

    fn unmatched_in(&self, other: &Self, has_a_clock: bool) -> Vec<Unmatched<'_>> {
        let mut unmatched = Vec::new();
        for figure in &self.figures {
            let is_on_the_clock = |value: &f64| {
                has_a_clock
                    && ([0.0, HALF_AN_HOUR, HALF_A_DAY].contains(value)
                        || value.fract() == 0.5 && other.has(value.trunc())
                        || other.has(value + 0.5)
                        || other.has(value + HALF_A_DAY)
                        || other.has(value - HALF_A_DAY))
            };
            if !other.has_figure(figure) && !figure.readings.iter().any(is_on_the_clock) {
                let value = figure
                    .scaled
                    .or(figure.readings.first().copied())
                    .unwrap_or(f64::MAX);
                let is_small = value.fract() == 0.0 && value <= LARGEST_IN_WORDS;
                unmatched.push(Unmatched {
                    written: &figure.written,
                    value,
                    needs_digits: !is_small
                        && !ROUND_NUMBERS.contains(&value)
                        && !figure.is_in_a_word,
                });
            }
        }
        for word in self
            .words
            .iter()
            .filter(|word| word.is_certain && !other.has(word.value))
        {
            unmatched.push(Unmatched {
                written: &word.written,
                value: word.value,
                needs_digits: false,
            });
        }
        unmatched
    }

    fn count(&self, figure: &Figure) -> usize {
        self.figures
            .iter()
            .filter(|own| own.written == figure.written)
            .count()
    }

    /// Where both have a word of scale, the digits alone prove nothing: 320만 is not 320 million.
    fn has_figure(&self, figure: &Figure) -> bool {
        let Some(scaled) = figure.scaled else {
            let has_every_part =
                figure.parts.len() > 1 && figure.parts.iter().all(|part| self.has(*part));
            return has_every_part || figure.readings.iter().any(|value| self.has(*value));
        };
        let has_its_digits = |own: &Figure| {
            let may_lack_the_scale = own.has_a_doubtful_scale || figure.has_a_doubtful_scale;
            own.scaled.is_none()
                && may_lack_the_scale
                && own
                    .readings
                    .iter()
                    .any(|value| figure.readings.contains(value))
        };
        self.has(scaled) || self.figures.iter().any(has_its_digits)
    }

    fn has(&self, value: f64) -> bool {
        let is_equal = |own: &f64| (own - value).abs() <= value.abs() * 1e-9;
        let in_figure = |figure: &Figure| {
            figure
                .readings
                .iter()
                .chain(&figure.scaled)
                .chain(&figure.parts)
                .any(is_equal)
        };
        self.figures.iter().any(in_figure) || self.words.iter().any(|word| is_equal(&word.value))
    }
}

/// With the text of code, since a translator may add or drop its marks, and in ASCII digits.
fn visible(text: &str) -> String {
    let mut shown = String::new();
    for (event, _) in markdown::events(text) {
        match event {
            Event::Text(piece) | Event::Code(piece) | Event::Html(piece) => shown.push_str(&piece),
            _ => shown.push(' '),
        }
    }
    let without_shields = shield::pattern().replace_all(&shown, " ");
    let no_figures = regex!(r"§\w+§|[a-z]+://[!-~]+|\[\^\w+\]|\{#[^}]*\}|MASKED-[A-Z0-9-]+");
    no_figures
        .replace_all(&without_shields, " ")
        .nfkc()
        .map(ascii_digit)
        .collect()
}

fn ascii_digit(letter: char) -> char {
    // The zeros of the Arabic, Persian, Devanagari, Bengali and Thai digits.
    for zero in ['\u{660}', '\u{6f0}', '\u{966}', '\u{9e6}', '\u{e50}'] {
        if let Some(digit) = u32::from(letter)
            .checked_sub(zero.into())
            .and_then(|offset| char::from_digit(offset, 10))
        {
            return digit;
        }
    }
    if letter == '\u{66b}' { '.' } else { letter }
}

fn figures(text: &str, language: &Language) -> Vec<Figure> {
    let pattern = regex!(
        r"(?<digits>[0-9]{1,3}(?: [0-9]{3})+\b|[0-9]+(?:[.,][0-9]+)*)(?<scale>万亿|[백천百千]?[만万萬억億亿]|[백천조할百千兆割成]| ?[\p{Latin}\p{Cyrillic}]+)?"
    );
    let mut figures: Vec<Figure> = Vec::new();
    let mut sum = Sum::default();
    for found in pattern.captures_iter(text) {
        let digits = &found["digits"];
        let word = found
            .name("scale")
            .map_or(String::new(), |word| word.as_str().trim().to_lowercase());
        let scale = SCALES
            .iter()
            .find(|(words, _)| words.split('|').any(|own| own == word))
            .map(|(_, scale)| *scale);
        let mut readings = readings(digits);
        let before = &text[..found.get_match().start()];
        let after = &text[found.get_match().start() + digits.len()..];
        readings.extend(as_years(digits, before, after));
        // In `3~5만`, the scale is the first figure's too.
        if let (Some(scale), Some(last)) = (scale, figures.last_mut())
            && last.scaled.is_none()
            && regex!(r"^ ?([~〜–-]|to|에서|から) ?$").is_match(&text[sum.end..before.len()])
        {
            let scaled: Vec<_> = last.readings.iter().map(|value| value * scale).collect();
            last.readings.extend(scaled);
        }
        let gap = &text[sum.end..found.get_match().start()];
        let continues =
            sum.scale > 1.0 && matches!(gap, "" | " ") && scale.unwrap_or(1.0) != sum.scale;
        if !continues {
            sum = Sum {
                first: figures.len(),
                ..Sum::default()
            };
        }
        sum.add(
            readings.first().copied().unwrap_or(0.0),
            scale.unwrap_or(1.0),
            found.get_match().end(),
        );
        figures.push(Figure {
            written: if scale.is_some() { &found[0] } else { digits }.to_owned(),
            // `1,384,207` is one number, so a changed group is no match for it.
            parts: if is_grouped(digits) {
                Vec::new()
            } else {
                digits
                    .split(['.', ',', ' '])
                    .filter_map(|part| part.parse().ok())
                    .collect()
            },
            is_in_a_word: text[..found.get_match().start()]
                .ends_with(|last: char| last.is_ascii_lowercase())
                && found[0][digits.len()..].starts_with(|next: char| next.is_ascii_lowercase()),
            has_a_doubtful_scale: regex!(r"^([A-Za-z]|\p{Hiragana}|\p{Katakana})").is_match(after)
                || !LANGUAGES_WITH_KNOWN_SCALES.contains(&language.primary()),
            readings,
            scaled: None,
        });
        if continues || scale.is_some() {
            for figure in &mut figures[sum.first..] {
                figure.scaled = Some(sum.total);
            }
        }
    }
    figures
}

/// A number that is written in several steps, such as `1억 2천만` or `138万4207`.
#[derive(Default)]
struct Sum {
    /// The position of its first figure.
    first: usize,
    total: f64,
    /// Of its last step.
    scale: f64,
    end: usize,
}

impl Sum {
    fn add(&mut self, value: f64, scale: f64, end: usize) {
        // In `2천5백만`, the last word multiplies the thousands before it too.
        if scale > self.scale && self.scale > 0.0 {
            let myriads = 10f64.powi(scale.log10().round() as i32 / 4 * 4);
            self.total += self.total % 1e4 * (myriads - 1.0);
        }
        self.total += value * scale;
        self.scale = scale;
        self.end = end;
    }
}

/// `80s` and `24년` leave out their century.
fn as_years(digits: &str, before: &str, after: &str) -> Vec<f64> {
    let Ok(value) = digits.parse::<f64>() else {
        return Vec::new();
    };
    if let Some((_, start)) = ERAS.iter().find(|(era, _)| before.ends_with(era)) {
        return vec![start + value];
    }
    let is_a_year = before.ends_with(['\'', '’']) || regex!(r"^(s\b|년|年)").is_match(after);
    if digits.len() == 2 && is_a_year {
        return vec![1900.0 + value, 2000.0 + value];
    }
    Vec::new()
}

fn is_grouped(digits: &str) -> bool {
    regex!(r"^[1-9][0-9]{0,2}((,[0-9]{3})+(\.[0-9]+)?|(\.[0-9]{3})+(,[0-9]+)?)$").is_match(digits)
}

/// With a point for decimals, and then with a comma.
fn readings(digits: &str) -> Vec<f64> {
    let with_point = regex!(r"^([0-9]+|[0-9]{1,3}([, ][0-9]{3})+)(\.[0-9]+)?$");
    let swapped: String = digits
        .chars()
        .map(|sign| match sign {
            '.' => ',',
            ',' => '.',
            other => other,
        })
        .collect();
    let forms = [digits, &swapped];
    forms
        .iter()
        .filter(|form| with_point.is_match(form))
        .filter_map(|form| form.replace([',', ' '], "").parse().ok())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed_in(from: &str, source: &str, to: &str, translation: &str) -> Option<String> {
        let [from, to] = [from, to].map(|tag| Language::parse(tag).unwrap());
        changed(source, translation, &from, &to).map(|change| change.written)
    }

    #[test]
    fn a_value_may_be_written_the_target_languages_way() {
        let cases = [
            ("ko", "450만 명", "en", "4.5 million people"),
            ("ko", "1억 2천만 원", "en", "120,000,000 won"),
            ("ko", "2천5백만", "en", "25M"),
            ("en", "2,500,300 rows", "ja", "２５０万３００行"),
            ("en", "1,234.5 kg", "de", "1.234,5 kg"),
            ("en", "12,000 runs", "fr", "12 000 essais"),
            ("ko", "2026.05.09 오후 3시", "en", "May 9, 2026 at 15:00"),
            ("ko", "7일 동안 2번", "en", "twice in a week"),
            ("en", "two thousand and twenty-five people", "ko", "2025명"),
            ("ko", "200만 명", "en", "Two million people"),
            ("ko", "1조 2천억", "en", "1.2 trillion"),
            ("ko", "3~5만 원", "en", "30,000 to 50,000 won"),
            ("ko", "40대에 만 원", "en", "10,000 won in my forties"),
            ("en", "the 80s", "ko", "1980년대"),
            ("ja", "令和6年に3割", "en", "30% in 2024"),
            ("en", "1.5 hours", "ko", "1시간 30분"),
            ("ko", "밤 12시부터 7시 반", "en", "midnight to 7:30"),
            ("en", "25 times", "zh", "二十五次"),
            ("en", "three tries on v1.2.3", "ko", "v1.2.3 에서 3번"),
        ];
        for (from, source, to, translation) in cases {
            assert_eq!(changed_in(from, source, to, translation), None, "{source}");
        }
    }

    #[test]
    fn a_changed_or_lost_value_is_named() {
        let cases = [
            ("ko", "450만 명", "en", "450 million people", "450만"),
            ("ko", "2,500,300건", "en", "2,500,30 rows", "2,500,300"),
            ("ko", "450만 원", "en", "450 won", "450만"),
            ("ko", "3조 원", "en", "3 billion won", "3조"),
            ("ko", "서버 3대", "en", "four servers", "3"),
            ("ko", "443 포트", "en", "the port", "443"),
            ("en", "seven days", "fr", "dix jours", "seven"),
            ("en", "version 1.2", "ja", "バージョン1.3", "1.2"),
        ];
        for (from, source, to, translation, expected) in cases {
            assert_eq!(
                changed_in(from, source, to, translation).as_deref(),
                Some(expected)
            );
        }
    }
}
