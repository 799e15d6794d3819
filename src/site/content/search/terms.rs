//! A text as the terms that it is found by.
//!
//! Korean joins particles to its words, and Japanese and Chinese have no spaces, so there a term is two letters in a row.

use regex::regex;
use std::collections::HashMap;
use unicode_normalization::UnicodeNormalization;

/// A checksum, so that the index holds none of the blog's text.
pub type Term = u32;

/// A shorter word that ends in `s` is no plural: `dns`, `aws`.
const SHORTEST_PLURAL: usize = 4;

/// Of a page. Single letters are among them where one can be a word: any ideograph, and a word's first syllable.
pub fn of_page(text: &str, mut found: impl FnMut(Term)) {
    for_each_run(text, |run, is_unspaced| {
        of_run(run, is_unspaced, &mut found);
        if !is_unspaced {
            return;
        }
        for (at, letter) in run.char_indices() {
            let is_an_ideograph = ('\u{3400}'..='\u{9fff}').contains(&letter);
            if letter.len_utf8() < run.len() && (at == 0 || is_an_ideograph) {
                found(checksum(&run[at..at + letter.len_utf8()]));
            }
        }
    });
}

/// Each once, the most frequent first.
pub fn of_query(text: &str) -> Vec<Term> {
    let mut terms = Vec::new();
    let mut counts = HashMap::<Term, usize>::new();
    for_each_run(text, |run, is_unspaced| {
        of_run(run, is_unspaced, &mut |term| {
            let count = counts.entry(term).or_default();
            if *count == 0 {
                terms.push(term);
            }
            *count += 1;
        });
    });
    terms.sort_by_key(|term| std::cmp::Reverse(counts[term]));
    terms
}

/// Also tells whether the run is in a script whose words cannot be told by spaces.
fn for_each_run(text: &str, mut visit: impl FnMut(&str, bool)) {
    let text = text.nfkc().collect::<String>().to_lowercase();
    let unspaced =
        regex!(r"[\p{Hangul}\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}]+");
    let mut read_to = 0;
    for run in unspaced.find_iter(&text) {
        for word in spaced_words(&text[read_to..run.start()]) {
            visit(word, false);
        }
        visit(run.as_str(), true);
        read_to = run.end();
    }
    for word in spaced_words(&text[read_to..]) {
        visit(word, false);
    }
}

fn spaced_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

fn of_run(run: &str, is_unspaced: bool, found: &mut impl FnMut(Term)) {
    if !is_unspaced || run.chars().nth(1).is_none() {
        found(checksum(singular(run)));
        return;
    }
    let following = run.char_indices().skip(1);
    for ((start, _), (second, letter)) in run.char_indices().zip(following) {
        found(checksum(&run[start..second + letter.len_utf8()]));
    }
}

fn singular(word: &str) -> &str {
    if word.len() < SHORTEST_PLURAL || word.ends_with("ss") {
        return word;
    }
    word.strip_suffix('s').unwrap_or(word)
}

fn checksum(term: &str) -> Term {
    let mut crc = flate2::Crc::new();
    crc.update(term.as_bytes());
    crc.sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_has_every_term_of_the_words_that_should_find_it() {
        let cases = [
            ("키의 모듈러스가 달랐다", "모듈러스", true),
            ("비가 왔다", "비", true),
            ("준비가 됐다", "비", false),
            ("Nginx를 껐다", "NGINX", true),
            ("サーバーの証明書を更新した", "証明書", true),
            ("ｻｰﾊﾞｰが落ちた", "サーバー", true),
            ("我家的猫很懒", "猫", true),
            ("我家的猫很懒", "家猫", false),
            ("Renewing certificates", "certificate", true),
            ("A benchmark", "mark", false),
        ];
        for (page, words, is_found) in cases {
            let mut own = Vec::new();
            of_page(page, |term| own.push(term));
            let has_all = of_query(words).iter().all(|term| own.contains(term));
            assert_eq!(has_all, is_found, "{words} in {page}");
        }
    }
}
