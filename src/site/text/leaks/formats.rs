//! Credentials whose own shape gives them away.

use super::context::values;
use super::finding::{Hit, Kind};
use super::harmless::is_placeholder;
use super::randomness::{has_digit, is_random};
use crate::secrets::REDACTED;
use regex::{Regex, regex};

/// The prefixes that issuers document. Tokens without one are left to the other rules.
fn issued_token_pattern() -> &'static Regex {
    regex!(
        r"(?x-u) (?:^|(?u:[^A-Za-z0-9])) (
      gh[pousr]_[A-Za-z0-9]{20,} | github_pat_\w{22,} | gl(?:pat|rt|dt|ptt|sa|c)[_-][\w-]{20,}
    | (?:AKIA|ASIA)[A-Z0-9]{16}\b | AIza[\w-]{30,} | AQ\.[\w-]{30,} | ya29\.[\w.-]{20,} | GOCSPX-[\w-]{20,} | 1//0[\w-]{30,}
    | sk-[\w-]{20,} | [sr]k_(?:live|test)_[A-Za-z0-9]{16,} | (?:live|test)_g?sk_[A-Za-z0-9]{16,} | whsec_[A-Za-z0-9+/=]{20,}
    | xox[abceprs]-[A-Za-z0-9-]{10,} | xapp-[A-Za-z0-9-]{10,} | (?:bot)?[0-9]{8,10}:[\w-]{35,}
    | (?:gsk|hf|r8|npm|ntn|nfp|sbp|dckr_pat|lin_api|sntry[su]|shp(?:at|ss|ca|pa)|do[opr]_v1|pscale_pw)_[\w-]{24,}
    | (?:xai|pplx|pypi|tskey|PMAK|NRAK|xkeysib)-[\w-]{24,} | key-[0-9a-f]{32} | [0-9a-f]{32}-us[0-9]{1,2}
    | SK[0-9a-f]{32} | dapi[0-9a-f]{32} | ATATT[\w=-]{24,} | SG\.[\w-]{16,}\.[\w-]{16,} | hv[sb]\.[\w-]{24,}
    | AGE-SECRET-KEY-1[A-Z0-9]{40,} | eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,} | [\w-]{24,28}\.[\w-]{6}\.[\w-]{27,}
)"
    )
}

/// Whoever knows the path can post to these.
fn webhook_path_pattern() -> &'static Regex {
    regex!(
        r"(?x-u)
      hooks\.slack\.com/(?:services|workflows|triggers)/([A-Za-z0-9/]{20,})
    | (?:webhook\w*|hooks?|hc-ping\.com|/with/key) (?:[./][\w.@-]+)*? / ([\w@-]{24,}(?:/[\w@/-]+)?)"
    )
}

fn private_key_pattern() -> &'static Regex {
    regex!(
        r"(?x)
      -----BEGIN\ [A-Z0-9\ ]*PRIVATE\ KEY[A-Z\ ]*-----
      (?: (?s:[^`]*?)-----END\ [A-Z0-9\ ]*----- | (?:\s*(?:\\n)?[A-Za-z0-9+/=]{16,})+ )
    | Private-Lines:\ [0-9]+\s+((?:[A-Za-z0-9+/=]{16,}\s+)*[A-Za-z0-9+/=]{16,})
    | (?i:key-data|\.key)[^A-Za-z0-9]+(LS0tLS1CRUdJTi[A-Za-z0-9+/=]{20,})"
    )
}

/// As in `/etc/shadow` and `.htpasswd`. A hash can be cracked at leisure.
fn password_hash_pattern() -> &'static Regex {
    regex!(r"(?-u)\$(?:1|2[abxy]|5|6|y|apr1|argon2id?|argon2d|scrypt)\$[\w$./+=,-]{20,}")
}

pub fn find(text: &str, hits: &mut Vec<Hit>) {
    for (at, _) in text.match_indices(REDACTED) {
        hits.push(Hit {
            kind: Kind::OwnSecret,
            span: at..at + REDACTED.len(),
        });
    }
    for key in values(private_key_pattern(), text) {
        if regex!(r"[A-Za-z0-9+/]{20}").is_match(key.as_str()) {
            hits.push(Hit {
                kind: Kind::PrivateKey,
                span: key.range(),
            });
        }
    }
    for token in values(issued_token_pattern(), text) {
        let value = token.as_str();
        // `sk-learn-pipelines-in-depth` has a prefix too.
        let is_words = !is_random(value) && (!has_digit(value) || value.matches('-').count() > 3);
        let is_issued = value.starts_with("eyJ") || value.starts_with("xox") || !is_words;
        if is_issued && !is_placeholder(value) {
            hits.push(Hit {
                kind: Kind::Token,
                span: token.range(),
            });
        }
    }
    for path in values(webhook_path_pattern(), text) {
        if is_random(path.as_str()) && !is_placeholder(path.as_str()) {
            hits.push(Hit {
                kind: Kind::Token,
                span: path.range(),
            });
        }
    }
    for hash in values(password_hash_pattern(), text) {
        if !is_placeholder(hash.as_str()) {
            hits.push(Hit {
                kind: Kind::Password,
                span: hash.range(),
            });
        }
    }
}
