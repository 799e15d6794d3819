//! What takes a masked value's place. Stand-ins pass the scan themselves, and mean nothing to Markdown.

use super::finding::{Finding, Kind};
use super::words::PrivateWord;
use regex::regex;
use std::collections::{BTreeMap, HashSet};

/// A lone capital reads as a withheld name in any language. `A` and `I` are English words.
const NAME_LETTERS: &[u8] = b"XYZWVUTSQPKJHGFEDCB";
/// The hosts of 203.0.113.0/24, which is reserved for documentation.
const DOCUMENTATION_HOSTS: usize = 254;

/// One for each finding. None is given twice, and none already stands in `text` for something else.
pub fn choose(findings: &[Finding], words: &[PrivateWord], text: &str) -> Vec<String> {
    let in_use = regex!(
        r"(?-u)MASKED-[A-Z]+-[0-9]+|user[0-9]+@example\.com|203\.0\.113\.[0-9]+|2001:db8::[0-9]+|000[0-9-]+[0-9]|\b[A-Z][0-9]*\b"
    );
    let mut taken: HashSet<_> = in_use
        .find_iter(text)
        .map(|found| found.as_str().to_owned())
        .collect();
    taken.extend(words.iter().filter_map(|private| private.stand_in.clone()));
    let mut last_numbers = BTreeMap::new();
    let mut stand_ins = Vec::new();
    for finding in findings {
        if let Some(chosen) = chosen_by_owner(finding, words) {
            stand_ins.push(chosen);
            continue;
        }
        let number = last_numbers.entry(finding.kind).or_insert(0);
        loop {
            *number += 1;
            let stand_in = numbered(finding.kind, *number);
            if taken.insert(stand_in.clone()) {
                stand_ins.push(stand_in);
                break;
            }
        }
    }
    stand_ins
}

fn chosen_by_owner(finding: &Finding, words: &[PrivateWord]) -> Option<String> {
    if finding.kind != Kind::Word {
        return None;
    }
    words
        .iter()
        .find(|private| private.word == finding.value)?
        .stand_in
        .clone()
}

fn numbered(kind: Kind, number: usize) -> String {
    match kind {
        Kind::Word => match NAME_LETTERS.get(number - 1) {
            Some(letter) => char::from(*letter).to_string(),
            None => format!("X{number}"),
        },
        Kind::Email => format!("user{number}@example.com"),
        Kind::IpAddress if number <= DOCUMENTATION_HOSTS => format!("203.0.113.{number}"),
        Kind::IpAddress => format!("2001:db8::{number}"),
        Kind::Phone => format!("000-0000-{number:04}"),
        Kind::Card => format!("0000-0000-0000-{number:04}"),
        Kind::IdNumber => format!("000000-{number:07}"),
        Kind::OwnSecret => format!("MASKED-SECRET-{number}"),
        Kind::PrivateKey => format!("MASKED-KEY-{number}"),
        Kind::Token => format!("MASKED-TOKEN-{number}"),
        Kind::Password => format!("MASKED-PASSWORD-{number}"),
    }
}
