//! E-mail addresses, and public IP addresses.

use super::context::{line_after, line_before, values};
use super::finding::{Hit, Kind};
use crate::addresses::is_public;
use regex::{Regex, regex};

const LONGEST_USER_AND_PASSWORD_BYTES: usize = 100;
/// How far away a word can stand and still say what the digits are.
const LABEL_REACH_BYTES: usize = 24;
/// Of a version's four parts most are single digits, which fewer than one address in a thousand has.
const SMALL_PARTS_OF_A_VERSION: usize = 3;
/// After a product's name, as in `nginx/1.25.14.2`, less is evidence enough.
const SMALL_PARTS_AFTER_A_NAME: usize = 2;

fn impersonal_email_pattern() -> &'static Regex {
    regex!(
        r"(?xi)
      [@.]example\.[a-z.]+$ | @(your-?)?domain\. | @openssh\.com$ | ^git@ | (^|[@.])no-?reply[@.]
    | \.(example|test|invalid|localhost|localdomain|local|lan|home|internal|corp|arpa)$
    | \.(png|jpe?g|gif|svg|webp|service|socket|timer)$"
    )
}

/// The resolvers of Google, Cloudflare, Quad9, OpenDNS and Korea's carriers, and `example.com`.
fn well_known_ip_pattern() -> &'static Regex {
    regex!(
        r"(?x) ^(
      8\.8\.(8\.8|4\.4) | 1\.(1\.1|0\.0)\.[123] | 9\.9\.9\.9 | 149\.112\.112\.112 | 208\.67\.22[02]\.22[02]
    | 168\.126\.63\.[12] | 164\.124\.101\.2 | 210\.220\.163\.82 | 93\.184\.21[56]\.[13]4 | 1\.2\.3\.4
    | 2001:4860:4860::[0-9]+ | 2606:4700:4700::[0-9]+ | 2620:fe::[0-9a-f]+ )$"
    )
}

pub fn find(text: &str, hits: &mut Vec<Hit>) {
    let email = regex!(
        r"(?-u)[A-Za-z0-9][\w.%+-]*(?:@| ?[\[(]at[\])] ?)[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,}\b"
    );
    for address in email.find_iter(text) {
        if is_someones_email(text, address) {
            hits.push(Hit {
                kind: Kind::Email,
                span: address.range(),
            });
        }
    }
    let ip = regex!(
        r"(?i-u)[0-9]+(?:\.[0-9]+){3,}|\b[23][0-9a-f]{3}(?::[0-9a-f]{0,4}){2,7}\b|ec2-([0-9]+(?:-[0-9]+){3})\."
    );
    for address in values(ip, text) {
        let dotted = address.as_str().replace('-', ".");
        let is_one_host = !dotted.ends_with(".0.0") && !well_known_ip_pattern().is_match(&dotted);
        if is_one_host && dotted.parse().is_ok_and(is_public) && !is_version(text, address) {
            hits.push(Hit {
                kind: Kind::IpAddress,
                span: address.range(),
            });
        }
    }
}

fn is_someones_email(text: &str, address: regex::Match) -> bool {
    let has_usual_ending = regex!(r"\.(com|net|org|io|kr|jp)$").is_match(address.as_str());
    let is_a_call = text[address.end()..].starts_with('(') && !has_usual_ending;
    let before = line_before(text, address.start(), LONGEST_USER_AND_PASSWORD_BYTES);
    let is_in_a_url = regex!(r"://[^\s/]*$").is_match(before);
    !impersonal_email_pattern().is_match(address.as_str()) && !is_a_call && !is_in_a_url
}

fn is_version(text: &str, digits: regex::Match) -> bool {
    let before = line_before(text, digits.start(), LABEL_REACH_BYTES);
    let after = line_after(text, digits.end(), LABEL_REACH_BYTES);
    if regex!(r"(?i)(\bv|version\W{0,4}|버전.? ?|バージョン.? ?|==|§ ?|section )$").is_match(before)
    {
        return true;
    }
    let network_word = regex!(
        r"(?i)(\b(ip|ssh|ping|from|host|inet|addr|address)\b|주소|아이피|アドレス|@|://)\W*$"
    );
    if network_word.is_match(before) || regex!(r"^:[0-9]").is_match(after) {
        return false;
    }
    let small_parts = digits
        .as_str()
        .split('.')
        .filter(|part| part.len() == 1)
        .count();
    let is_named = regex!(r"[A-Za-z][/:@_-]$|\b[A-Z][A-Za-z]+ $").is_match(before)
        || regex!(r"^[-+][A-Za-z]").is_match(after);
    small_parts
        >= if is_named {
            SMALL_PARTS_AFTER_A_NAME
        } else {
            SMALL_PARTS_OF_A_VERSION
        }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::site::text::leaks::finding::assert_finds;

    #[test]
    fn reachable_addresses_are_found_and_reserved_ones_are_not() {
        let cases = [
            ("Write to inbox7@fastmail.com today.", "inbox7@fastmail.com"),
            ("Write to someone@example.com today.", ""),
            ("The server is 52.78.14.201 now.", "52.78.14.201"),
            ("The router is 192.168.0.1 here.", ""),
            ("It listens on 127.0.0.1 only.", ""),
        ];
        assert_finds(find, &cases);
    }
}
