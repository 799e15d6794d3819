//! Finding what must not be published: credentials, addresses, and the owner's private words.

use super::markdown::Edits;
use crate::addresses::is_public;
use crate::pattern::regex;
use crate::secrets::REDACTED;
use regex::Regex;
use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Where one of the bot's own secrets stood.
    OwnSecret,
    PrivateKey,
    Token,
    Password,
    Email,
    IpAddress,
    Word,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    pub kind: Kind,
    pub value: String,
}

#[derive(Clone, Default)]
pub struct Scanner {
    words: Option<Regex>,
}

/// The prefixes and lengths that each issuer documents.
const TOKEN_FORMATS: &str = r"(?x-u) (?:^|(?u:[^A-Za-z0-9])) (
      gh[pousr]_[A-Za-z0-9]{36,} | github_pat_\w{22,} | glpat-[\w-]{20,}
    | (?:AKIA|ASIA)[A-Z0-9]{16}\b | AIza[\w-]{35} | ya29\.[\w-]{20,} | GOCSPX-[\w-]{20,}
    | sk-[\w-]{20,} | [sr]k_(?:live|test)_[A-Za-z0-9]{16,} | whsec_[A-Za-z0-9]{24,}
    | xox[abeprs]-[A-Za-z0-9-]{10,} | xapp-[A-Za-z0-9-]{10,} | hooks\.slack\.com/services/[A-Za-z0-9/]{20,}
    | discord(?:app)?\.com/api/webhooks/[0-9]+/[\w-]{20,} | (?:bot)?[0-9]{8,10}:AA[\w-]{33,}
    | gsk_[A-Za-z0-9]{40,} | xai-[A-Za-z0-9]{40,} | npm_[A-Za-z0-9]{36} | pypi-AgE[\w-]{20,} | hf_[A-Za-z]{30,} | dckr_pat_[\w-]{20,} | do[opr]_v1_[a-f0-9]{64}
    | SG\.[\w-]{20,}\.[\w-]{20,} | shp(?:at|ss|ca|pa)_[a-f0-9]{32} | hv[sb]\.[\w-]{24,} | AGE-SECRET-KEY-1[A-Z0-9]{58}
    | eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}
)";

/// A value that is given to something named like a secret.
const ASSIGNED_SECRET: &str = r#"(?ix)
    (?: secret | token | passw(?:or)?d | [_-]pass | [_-]pwd? | (?:api|access|account|secret|service|private)[_-]?key | 비밀번호 | 암호 | パスワード )
    ["']? \ * (?: := | => | [:=>] ) \ *
    (?: "([!\#-~]{8,})" | '([!-&(-~]{8,})' | `([!-_a-~]{8,})` | ([!\#-%(-;=?-_a-~]{8,}) )"#;

/// Passwords on command lines.
const SECRET_ARGUMENT: &str = r#"(?x)
    (?: curl\ .*(?:-u|--user)\ +["']?[^\s:]+: | mysql\w*\ .*\ -p | (?:--password|secret_access_key)\ + ) ["']? ([!\#-&(-_a-~]{8,})"#;

impl Scanner {
    pub fn new(words: &[String]) -> Self {
        let mut words: Vec<_> = words.iter().filter(|word| !word.trim().is_empty()).collect();
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        // A name is as private with a hyphen or underscore for its space. Korean and Japanese have no word boundaries.
        let pattern = |word: &&String| {
            let parts: Vec<_> = word.split_whitespace().map(regex::escape).collect();
            let edge = if word.len() <= 3 && word.is_ascii() { r"(?-u:\b)" } else { "" };
            format!("{edge}{}{edge}", parts.join(r"[\s_*-]*"))
        };
        let any = format!("(?i){}", words.iter().map(pattern).collect::<Vec<_>>().join("|"));
        let compile = || regex::RegexBuilder::new(&any).size_limit(usize::MAX).build().expect("escaped words");
        Self { words: (!words.is_empty()).then(compile) }
    }

    /// Each value once, in order of appearance.
    pub fn scan(&self, text: &str) -> Vec<Finding> {
        let mut seen = std::collections::HashSet::new();
        let findings = self.hits(text).into_iter().map(|(kind, span)| Finding { kind, value: text[span].to_owned() });
        findings.filter(|finding| seen.insert(finding.value.to_lowercase())).collect()
    }

    /// Replaces each hit among `findings` by a stand-in that is numbered by its place in that list.
    pub fn mask(&self, text: &str, findings: &[Finding]) -> String {
        let mut counts = std::collections::BTreeMap::new();
        let number = |finding: &Finding| {
            (finding.value.to_lowercase(), *counts.entry(finding.kind).and_modify(|count| *count += 1).or_insert(1))
        };
        let numbers: std::collections::HashMap<_, _> = findings.iter().map(number).collect();
        let mut edits = Edits::default();
        for (kind, span) in self.hits(text) {
            if let Some(&number) = numbers.get(&text[span.clone()].to_lowercase()) {
                edits.replace(span, stand_in(kind, number));
            }
        }
        edits.apply(text)
    }

    fn hits(&self, text: &str) -> Vec<(Kind, Range<usize>)> {
        let mut hits = Vec::new();
        let mut find = |kind, pattern: &Regex, is_real: &dyn Fn(&str, usize) -> bool| {
            let found =
                pattern.captures_iter(text).filter_map(|found| found.iter().skip(1).flatten().next().or(found.get(0)));
            hits.extend(
                found.filter(|found| is_real(found.as_str(), found.start())).map(|found| (kind, found.range())),
            );
        };
        let key = regex!(
            r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:(?s:[^`]*?)-----END [A-Z ]*-----|(?:\s|\\n|[A-Za-z0-9+/=])*[A-Za-z0-9+/=])"
        );
        find(Kind::PrivateKey, key, &|key, _| regex!(r"[A-Za-z0-9+/]{20}").is_match(key));
        // A kubeconfig holds its key in Base64, which starts the same way every time.
        find(Kind::PrivateKey, regex!(r"(?i:key-data|\.key)\W+(LS0tLS1CRUdJTi[A-Za-z0-9+/=]{20,})"), &|_, _| true);
        find(Kind::Token, regex!(TOKEN_FORMATS), &|token, _| {
            !is_placeholder(token)
                && token.contains(|letter: char| letter.is_ascii_digit() || letter.is_ascii_uppercase())
        });
        find(Kind::Token, regex!(r"(?i-u)\b(?:bearer|basic|token|kakaoak) +([\w.+/=-]{20,})"), &|token, _| {
            looks_random(token)
        });
        for pattern in [regex!(ASSIGNED_SECRET), regex!(SECRET_ARGUMENT)] {
            find(Kind::Password, pattern, &|value, _| looks_random(value) && !is_code(value));
        }
        find(Kind::Password, regex!(r"[a-z]://[^\s/:@]*:([^\s/]+)@[\w\[]"), &|password, at| {
            !is_placeholder(password) && !recent(text, at).ends_with(&format!("//{password}:"))
        });
        let email = regex!(r"(?-u)[A-Za-z0-9][\w.%+-]*@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,}\b");
        find(Kind::Email, email, &|address, at| {
            let is_called =
                text[at + address.len()..].starts_with('(') && !regex!(r"\.(com|net|org|io|kr|jp)$").is_match(address);
            is_personal(address) && !is_called && !regex!(r"://[^\s/]*$").is_match(recent(text, at))
        });
        let is_version =
            |at| regex!(r"(?i)(\bv|version:? ?|버전 ?|バージョン ?|[a-z]/|[a-z]-|==)$").is_match(recent(text, at));
        find(Kind::IpAddress, regex!(r"[0-9]+(?:\.[0-9]+){3,}"), &|address, at| {
            is_identifying(address) && !is_version(at)
        });
        find(Kind::IpAddress, regex!(r"(?i-u)\b[23][0-9a-f]{3}(?::[0-9a-f]{0,4}){2,7}\b"), &|address, _| {
            is_identifying(address)
        });
        find(Kind::IpAddress, regex!(r"ec2-([0-9]+(?:-[0-9]+){3})\."), &|address, _| {
            is_identifying(&address.replace('-', "."))
        });
        find(Kind::OwnSecret, regex!(REDACTED), &|_, _| true);
        if let Some(words) = &self.words {
            find(Kind::Word, words, &|_, _| true);
        }
        hits.sort_by_key(|(kind, span)| (span.start, std::cmp::Reverse(span.end), *kind));
        let mut covered = 0;
        hits.retain(|(_, span)| span.start >= covered && std::mem::replace(&mut covered, span.end) <= span.start);
        hits
    }
}

impl Finding {
    /// Enough to recognise it by, and too little to use.
    pub fn shortened(&self) -> String {
        let shown = (self.value.chars().count() / 2).clamp(1, if self.kind == Kind::Password { 2 } else { 8 });
        format!("{}…", self.value.chars().take(shown).collect::<String>())
    }
}

/// Stand-ins pass the scan themselves, and mean nothing to Markdown.
fn stand_in(kind: Kind, number: usize) -> String {
    match kind {
        Kind::Email => format!("user{number}@example.com"),
        Kind::IpAddress if number < 255 => format!("203.0.113.{number}"),
        Kind::IpAddress => format!("2001:db8::{number}"),
        Kind::Word => format!("MASKED-{number}"),
        Kind::OwnSecret => "MASKED-BOT-SECRET".into(),
        Kind::PrivateKey => format!("MASKED-KEY-{number}"),
        Kind::Token => format!("MASKED-TOKEN-{number}"),
        Kind::Password => format!("MASKED-PASSWORD-{number}"),
    }
}

fn recent(text: &str, at: usize) -> &str {
    &text[text.floor_char_boundary(at.saturating_sub(100))..at]
}

fn is_placeholder(value: &str) -> bool {
    regex!(r"(?i)example|masked-|redacted|placeholder|your[_-]|x{5}|\*{3}|0{8}|\.\.\.|^[$<{%]|^(my)?(pass(word|wd)?|pw|pwd|secret|token|changeme|비밀번호|암호|パスワード)$").is_match(value)
}

fn looks_random(value: &str) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    has(u8::is_ascii_digit)
        && has(u8::is_ascii_alphabetic)
        && !is_placeholder(value)
        && !regex!(r"^[a-z_/-]+$|^[a-z]+[_/-][a-z_/-]+[0-9]*$|^[A-Z_]+[0-9]*$").is_match(value)
}

/// A call, an attribute or a path, where a secret's value would stand.
fn is_code(value: &str) -> bool {
    regex!(
        r"^[A-Za-z_][\w.]*(\(.*\)|\[.*\]|\()[;,)]*$|^[a-z_][a-z0-9_]*(\.[A-Za-z_]\w*)+[;,)]*$|^(\.{0,2}/|~/|https?://)"
    )
    .is_match(value)
}

fn is_personal(address: &str) -> bool {
    let harmless = regex!(
        r"(?i)[@.]example\.[a-z.]+$|\.(example|test|invalid|localhost|local|png|jpe?g|gif|svg|webp|service|socket|timer)$|^(git|no-?reply)@|@your-?domain\."
    );
    !harmless.is_match(address)
}

fn is_identifying(address: &str) -> bool {
    const WELL_KNOWN: [&str; 7] =
        ["1.1.1.1", "1.0.0.1", "8.8.8.8", "8.8.4.4", "9.9.9.9", "1.2.3.4", "2001:4860:4860::8888"];
    !WELL_KNOWN.contains(&address) && address.parse().is_ok_and(is_public)
}
