//! Numbers that identify a person: phone, card, resident, passport and bank account numbers.

use super::context::{line_after, line_before};
use super::finding::{Hit, Kind};
use regex::{Regex, regex};
use std::collections::HashSet;
use std::ops::RangeInclusive;

/// How far back a word can stand and still say what a number is.
const LABEL_REACH_BYTES: usize = 40;
/// From a Seoul landline to the longest international number.
const PHONE_DIGITS: RangeInclusive<usize> = 9..=15;
const CARD_DIGITS: RangeInclusive<usize> = 14..=19;
const ACCOUNT_DIGITS: RangeInclusive<usize> = 7..=16;
/// Payment services' test cards, such as 4242 4242 4242 4242, use no more different digits than this.
const TEST_CARD_VARIETY: usize = 3;

fn phone_pattern() -> &'static Regex {
    regex!(
        r"(?x-u)
      \+[1-9][0-9]{0,2}[\ .-]?(?:\(0?[0-9]{1,4}\)|[0-9]{1,4})(?:[\ .-]?[0-9]{2,4}){2,4}
    | 0(?:1[016789]|[789]0)[\ .-]?[0-9]{3,4}[\ .-]?[0-9]{4}
    | (?:\(0[1-9][0-9]{0,3}\)\ ?|0[1-9][0-9]{0,3}(?:\)\ ?|[(-]))[0-9]{2,4}[)-][0-9]{4}
    | (?:\([2-9][0-9]{2}\)\ ?|[2-9][0-9]{2}[.-])[2-9][0-9]{2}[.-][0-9]{4}"
    )
}

fn resident_number_pattern() -> &'static Regex {
    regex!(
        r"(?x-u)
      [0-9]{2}(?:0[1-9]|1[0-2])(?:0[1-9]|[12][0-9]|3[01])\ ?-\ ?[1-8][0-9]{6}
    | [0-8][0-9]{2}-[0-9]{2}-[0-9]{4}"
    )
}

fn card_pattern() -> &'static Regex {
    regex!(
        r"(?x-u)
    [2-69][0-9]{3} (?: (?:[\ -][0-9]{4}){3} | [\ -][0-9]{6}[\ -][0-9]{4,5} | [0-9]{11,12} )"
    )
}

pub fn find(text: &str, hits: &mut Vec<Hit>) {
    let shapes = [
        (Kind::Phone, phone_pattern()),
        (Kind::IdNumber, resident_number_pattern()),
        (Kind::Card, card_pattern()),
    ];
    for (kind, shape) in shapes {
        for number in shape.find_iter(text) {
            if stands_alone(text, number) && is_real(kind, &digits(number.as_str())) {
                hits.push(Hit {
                    kind,
                    span: number.range(),
                });
            }
        }
    }
    for number in
        regex!(r"(?-u)[A-Z]{0,2}[0-9][0-9A-Z]{1,18}(?:[ -][0-9]{2,8}){0,5}").find_iter(text)
    {
        if let Some(kind) = kind_by_label(text, number) {
            hits.push(Hit {
                kind,
                span: number.range(),
            });
        }
    }
}

/// A number of no telling shape, after a word that says what it is.
fn kind_by_label(text: &str, number: regex::Match) -> Option<Kind> {
    let digits = digits(number.as_str());
    let is_a_date = regex!(r"^(19|20)[0-9]{2}-[0-9]{2}-[0-9]{2}").is_match(number.as_str());
    if digits.len() < *ACCOUNT_DIGITS.start()
        || is_a_date
        || is_made_up(&digits)
        || !stands_alone(text, number)
    {
        return None;
    }
    let before = line_before(text, number.start(), LABEL_REACH_BYTES);
    let id_label = regex!(
        r"(?i)(주민|외국인 ?등록|여권|면허|계좌|은행|뱅크|농협|マイナンバー|個人番号|旅券|パスポート|免許|口座|\bssn|\brrn|jumin|passport|resident|social security|my number|bank account|iban)[^0-9]*$"
    );
    let card_label = regex!(r"(?i)(card|visa|amex|카드|カード)[^0-9]*$");
    let phone_label = regex!(
        r"(?i)(phone|mobile|\btel\b|\bcall\b|전화|연락처|휴대폰|핸드폰|電話|携帯|連絡先)[^0-9]*$"
    );
    if card_label.is_match(before) && CARD_DIGITS.contains(&digits.len()) && !is_test_card(&digits)
    {
        return Some(Kind::Card);
    }
    if id_label.is_match(before)
        && (ACCOUNT_DIGITS.contains(&digits.len()) || before.contains("IBAN"))
    {
        return Some(Kind::IdNumber);
    }
    (phone_label.is_match(before) && PHONE_DIGITS.contains(&digits.len())).then_some(Kind::Phone)
}

/// Not part of a longer number, a decimal, an id or a path, and not an amount.
fn stands_alone(text: &str, number: regex::Match) -> bool {
    let before = line_before(text, number.start(), LABEL_REACH_BYTES);
    let after = line_after(text, number.end(), LABEL_REACH_BYTES);
    !regex!(r"[A-Za-z0-9_/+]$|[A-Za-z0-9][.-]$").is_match(before)
        && !regex!(r"^([A-Za-z0-9_원円]|[.-][A-Za-z0-9])").is_match(after)
}

fn is_real(kind: Kind, digits: &[u32]) -> bool {
    if is_made_up(digits) {
        return false;
    }
    match kind {
        Kind::Card => passes_luhn_check(digits) && !is_test_card(digits),
        Kind::Phone => PHONE_DIGITS.contains(&digits.len()),
        _ => true,
    }
}

/// Mostly zeros, as examples and stand-ins are.
fn is_made_up(digits: &[u32]) -> bool {
    digits.starts_with(&[0; 3]) || digits.ends_with(&[0; 7])
}

fn is_test_card(digits: &[u32]) -> bool {
    digits.iter().collect::<HashSet<_>>().len() <= TEST_CARD_VARIETY
}

fn passes_luhn_check(digits: &[u32]) -> bool {
    let mut sum = 0;
    for (from_the_right, digit) in digits.iter().rev().enumerate() {
        let weighted = if from_the_right % 2 == 1 {
            digit * 2
        } else {
            *digit
        };
        sum += weighted / 10 + weighted % 10;
    }
    sum % 10 == 0
}

fn digits(number: &str) -> Vec<u32> {
    number
        .chars()
        .filter_map(|letter| letter.to_digit(10))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::site::text::leaks::finding::assert_finds;

    #[test]
    fn personal_numbers_are_told_from_other_digits() {
        let cases = [
            ("연락처는 010-4827-3916 입니다", "010-4827-3916"),
            ("Released on 2026-11-03 at noon.", ""),
            ("It took 1,204,331 rows.", ""),
        ];
        assert_finds(find, &cases);
    }
}
