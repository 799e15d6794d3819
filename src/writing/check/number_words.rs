//! Numbers that a text gives in words.

use crate::site::text::language::Language;
use regex::regex;

/// From one upward, with each number's forms separated by bars.
const COUNTING: [(&str, &str); 8] = [
    (
        "en",
        "one|once|first|single two|twice|second|double|both|couple three|third|triple four|fourth five|fifth six|sixth seven|seventh eight|eighth nine|ninth ten|tenth eleven twelve|dozen thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty",
    ),
    (
        "fr",
        "un|une|premier deux|second|deuxième|double trois|troisième quatre cinq six sept huit neuf dix onze douze",
    ),
    (
        "de",
        "ein|eine|eins|erste zwei|zweimal|zweite|beide drei|dreimal|dritte vier fünf sechs sieben acht neun zehn elf zwölf",
    ),
    (
        "es",
        "un|uno|una|primer dos|segundo|doble|ambos tres|tercer cuatro cinco seis siete ocho nueve diez once doce",
    ),
    (
        "pt",
        "um|uma|primeiro dois|duas|segundo|ambos três|terceiro quatro cinco seis sete oito nove dez onze doze",
    ),
    (
        "it",
        "un|uno|una|primo due|secondo|doppio tre|terzo quattro cinque sei sette otto nove dieci undici dodici",
    ),
    (
        "ru",
        "один|одна|одно два|две|двух|дважды три|трёх|трех четыре|четырёх пять шесть семь восемь девять десять",
    ),
    (
        "ko",
        "한|하나|하루|첫 두|둘|이틀 세|셋|사흘 네|넷|나흘 다섯|닷새 여섯 일곱|일주일 여덟 아홉 열|열흘 열한 열두",
    ),
];
const MONTHS: [(&str, &str); 5] = [
    (
        "en",
        "january|jan february|feb march|mar april|apr may june|jun july|jul august|aug september|sep|sept october|oct november|nov december|dec",
    ),
    (
        "fr",
        "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    ),
    (
        "de",
        "januar februar märz april mai juni juli august september oktober november dezember",
    ),
    (
        "es",
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    ),
    (
        "pt",
        "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    ),
];
/// From twenty upward.
const ENGLISH_TENS: [&str; 8] = [
    "twent", "thirt", "fort", "fift", "sixt", "sevent", "eight", "ninet",
];
const ENGLISH_SCALES: [(&str, f64); 5] = [
    ("hundred", 1e2),
    ("thousand", 1e3),
    ("million", 1e6),
    ("billion", 1e9),
    ("trillion", 1e12),
];
/// They stand for one of themselves, as in `만 원`.
const KOREAN_SCALES: [(&str, f64); 7] = [
    ("십", 10.0),
    ("백", 1e2),
    ("천", 1e3),
    ("만", 1e4),
    ("십만", 1e5),
    ("백만", 1e6),
    ("천만", 1e7),
];
const HAN_DIGITS: &str = "〇一二三四五六七八九";

pub struct NumberWord {
    pub written: String,
    pub value: f64,
    /// It is a number and nothing else, unlike `second`, `May` or `one`.
    pub is_certain: bool,
}

pub fn find(text: &str, language: &Language) -> Vec<NumberWord> {
    let mut found = Vec::new();
    let lower_case = text.to_lowercase();
    let words: Vec<_> = lower_case
        .split(|letter: char| !letter.is_alphabetic())
        .collect();
    for (lists, counts) in [(&COUNTING[..], true), (&MONTHS[..], false)] {
        let Some((_, list)) = lists.iter().find(|(code, _)| *code == language.primary()) else {
            continue;
        };
        for (position, forms) in list.split(' ').enumerate() {
            for (rank, form) in forms
                .split('|')
                .enumerate()
                .filter(|(_, form)| words.contains(form))
            {
                found.push(NumberWord {
                    written: form.to_owned(),
                    value: (position + 1) as f64,
                    is_certain: counts && rank == 0 && position > 0 && language.primary() != "ko",
                });
            }
        }
    }
    if language.primary() == "en" {
        join_english(&words, &mut found);
    }
    for (word, value) in KOREAN_SCALES
        .iter()
        .filter(|(word, _)| words.contains(word))
    {
        found.push(NumberWord {
            written: word.to_string(),
            value: *value,
            is_certain: false,
        });
    }
    for numeral in regex!("[〇一二两兩三四五六七八九十百千万萬]+").find_iter(text)
    {
        found.push(NumberWord {
            written: numeral.as_str().to_owned(),
            value: han_value(numeral.as_str()),
            is_certain: false,
        });
    }
    found
}

/// Adds each number of several words, such as `two hundred and five`. Its parts then prove nothing alone.
fn join_english(words: &[&str], found: &mut Vec<NumberWord>) {
    let small = |word: &str| {
        let mut counting = COUNTING[0]
            .1
            .split(' ')
            .map(|forms| forms.split('|').next());
        let is_its_tens = |stem: &&str| matches!(word.strip_prefix(stem), Some("y" | "ies"));
        let ones = counting
            .position(|own| own == Some(word))
            .map(|position| position + 1);
        ones.or(ENGLISH_TENS
            .iter()
            .position(is_its_tens)
            .map(|position| (position + 2) * 10))
    };
    let scale = |word: &str| {
        ENGLISH_SCALES
            .iter()
            .find(|(own, _)| *own == word)
            .map(|(_, scale)| *scale)
    };
    let is_a_part = |word: &&str| small(word).is_some() || scale(word).is_some() || *word == "and";
    for run in words.split(|word| !is_a_part(word)) {
        let mut total = 0.0;
        let mut group = 0.0;
        for word in run {
            match scale(word) {
                Some(100.0) => group = f64::max(group, 1.0) * 100.0,
                Some(larger) => {
                    total += f64::max(group, 1.0) * larger;
                    group = 0.0;
                }
                None => group += small(word).unwrap_or(0) as f64,
            }
        }
        if run.len() > 1 {
            for part in found
                .iter_mut()
                .filter(|own| run.contains(&own.written.as_str()))
            {
                part.is_certain = false;
            }
        }
        if total + group > 0.0 {
            found.push(NumberWord {
                written: run.join(" "),
                value: total + group,
                is_certain: false,
            });
        }
    }
}

fn han_value(numeral: &str) -> f64 {
    let mut total = 0.0;
    let mut digits = 0.0;
    for letter in numeral.chars() {
        match letter {
            '十' | '百' | '千' => {
                let unit = 10f64
                    .powi("十百千".chars().position(|own| own == letter).unwrap_or(0) as i32 + 1);
                total += f64::max(digits, 1.0) * unit;
                digits = 0.0;
            }
            '万' | '萬' => {
                total = f64::max(total + digits, 1.0) * 10_000.0;
                digits = 0.0;
            }
            _ => {
                digits = digits * 10.0
                    + HAN_DIGITS
                        .chars()
                        .position(|own| own == letter)
                        .unwrap_or(2) as f64
            }
        }
    }
    total + digits
}
