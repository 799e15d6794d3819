//! Passwords that have no name, but a fixed place: in an address, on a command line, in a header or in a call.

use super::assignments;
use super::context::{line_before, values};
use super::finding::{Hit, Kind};
use super::harmless::{
    is_expression, is_placeholder, is_reference, is_stock_word, is_technical_term,
};
use super::randomness::{has_both_cases, has_digit, has_letter_and_digit, is_random};
use regex::{Regex, regex};

const SHORTEST_PASSWORD: usize = 4;
const LONGEST_USER_BYTES: usize = 100;

/// Each alternative ends where the password starts.
fn before_an_argument_pattern() -> &'static Regex {
    regex!(
        r#"(?x-u)
      \b(?:mysql\w*|mariadb[\w-]*|7za?|rar)\ (?u:.*?\ )??-p
    | \b(?:sshpass|login|mongo\w*|useradd|ssh-keygen)\ (?u:.*?\ )??-[pN]\ *
    | \b(?:sqlcmd|bcp|zip|unzip|ipmitool|mosquitto_\w+)\ (?u:.*?\ )??-P\ *
    | \bredis-cli\ (?u:.*?\ )??-a\ + | \bldap\w+\ (?u:.*?\ )??-w\ + | \bopenssl\ (?u:.*?\ )??(?:-k\ +|pass:)
    | \bhtpasswd\ +-\w*b\w*\ +[!-~]+\ +[!-~]+\ + | \b(?:add_user|change_password|net\ user)\ +[!-~]+\ +
    | \bConvertTo-SecureString\ +(?:-String\ +)? | \bwpa_passphrase\ +[!-~]+\ + | \bwifi\ connect\ +[!-~]+\ +password\ +
    | \bIDENTIFIED\ +(?:WITH\ +\w+\ +)?BY\ + | >\ AUTH\ + | \blogin\ +[!-~]+\s+password\ +"#
    )
}

/// Each alternative captures the password.
fn beside_a_user_pattern() -> &'static Regex {
    regex!(
        r#"(?xm-u)
      \ (?:-u|--user|-U|--auth|-a|--proxy-user)[\ =]*["']?[A-Za-z][\w.@\\-]*[:%]([!\#-&(-_a-~]+)
    | \becho\ +["']?(?:[\w.-]+:)?([!\#-&(-_a-{]+)["']?\ *\|\ *(?:sudo\ +-S|(?:sudo\ +)?(?:chpasswd|passwd)|docker\ login)
    | ^[\w.*-]+:(?:[0-9]{4,5}|\*):[\w*-]+:[\w*-]+:([!-~]+)$
    | (?:\bsqlplus\ +|\b(?:exp|imp)dp\ +|jdbc:oracle:thin:)\w+/([!-?A-~]+)
    | \b\w+:([!-~]+)@tcp\( | \bidentified\ +(?:with\ +\w+\ +)?by\ +["']([!\#-&(-~]+)["']
    | (?i:login|auth\w*|connect\w*|credentials?)\ *=?\ *\((?u:[^()\n]*),\ *["']([!\#-&(-~]+)["']\ *\)"#
    )
}

fn call_with_a_secret_pattern() -> &'static Regex {
    regex!(
        r"(?x)
    (?i-u: connect\w* | login | auth\w* | credentials? | bind\w* | mysqli | \bpdo | sign | verify | jwt\.(?:en|de)code | hmac\w* | (?:en|de)crypt )
    \( ([^\n]*)"
    )
}

pub fn find(text: &str, hits: &mut Vec<Hit>) {
    for lead in before_an_argument_pattern().find_iter(text) {
        if let Some(value) = assignments::value_at(text, lead.end(), lead.start())
            && is_password(value.text)
            && (value.is_quoted || !is_expression(value.text))
        {
            hits.push(Hit {
                kind: Kind::Password,
                span: value.span,
            });
        }
    }
    for password in values(beside_a_user_pattern(), text) {
        let is_plain_word = password
            .as_str()
            .bytes()
            .all(|byte| byte.is_ascii_lowercase());
        if is_password(password.as_str()) && (!is_plain_word || is_random(password.as_str())) {
            hits.push(Hit {
                kind: Kind::Password,
                span: password.range(),
            });
        }
    }
    find_in_addresses(text, hits);
    find_in_calls(text, hits);
    for token in values(
        regex!(r"(?i-u)\b(?:bearer|basic|token|kakaoak|bot|apikey) +([\w.+/=~-]{16,})"),
        text,
    ) {
        if is_random(token.as_str())
            && !is_placeholder(token.as_str())
            && !is_reference(token.as_str())
        {
            hits.push(Hit {
                kind: Kind::Token,
                span: token.range(),
            });
        }
    }
}

fn find_in_addresses(text: &str, hits: &mut Vec<Hit>) {
    for password in values(
        regex!(r#"[a-z0-9]://[^\s/:"']*:([^\s/"']+)@[A-Za-z0-9\[]"#),
        text,
    ) {
        let value = password.as_str();
        let repeats_the_user = line_before(text, password.start(), LONGEST_USER_BYTES)
            .ends_with(&format!("//{value}:"));
        if value.is_ascii() && !is_placeholder(value) && !is_reference(value) && !repeats_the_user {
            hits.push(Hit {
                kind: Kind::Password,
                span: password.range(),
            });
        }
    }
    for token in values(regex!(r"(?-u)[a-z]://([\w-]{20,}):?[\w-]*@"), text) {
        if is_random(token.as_str()) && !is_placeholder(token.as_str()) {
            hits.push(Hit {
                kind: Kind::Token,
                span: token.range(),
            });
        }
    }
}

/// An argument of a call that signs in or signs something, if it reads like neither a host, a user nor an option.
fn find_in_calls(text: &str, hits: &mut Vec<Hit>) {
    for arguments in values(call_with_a_secret_pattern(), text) {
        for argument in values(regex!(r#", *["']([!#-&(-~]{6,})["']"#), arguments.as_str()) {
            let value = argument.as_str();
            let is_mixed =
                has_both_cases(value) || value.contains(['!', '@', '#', '$', '%', '^', '&', '*']);
            let is_a_name = is_technical_term(value) || regex!(r"(?-u)[.:/]\w").is_match(value);
            if is_mixed && has_letter_and_digit(value) && !is_a_name && is_password(value) {
                let start = arguments.start() + argument.start();
                hits.push(Hit {
                    kind: Kind::Password,
                    span: start..start + value.len(),
                });
            }
        }
    }
}

fn is_password(value: &str) -> bool {
    let is_port_mapping = has_digit(value) && regex!(r"^[0-9.]+:[0-9:]+$").is_match(value);
    value.len() >= SHORTEST_PASSWORD
        && value.is_ascii()
        && !is_port_mapping
        && !is_placeholder(value)
        && !is_reference(value)
        && !is_stock_word(value)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::site::text::leaks::finding::assert_finds;

    #[test]
    fn a_password_is_known_by_its_place() {
        let cases = [
            ("postgres://app:t7Rk2vLq9x@db/shop", "t7Rk2vLq9x"),
            ("mysql -u root -pt7Rk2vLq9x shop", "t7Rk2vLq9x"),
            ("postgres://app:$PASSWORD@db/shop", ""),
            ("mkdir -p build/out", ""),
        ];
        assert_finds(find, &cases);
    }
}
