//! What often stands where a secret would, and is none.

use super::context::line_before;
use super::randomness::is_random;
use regex::{Regex, regex};

/// How far back a label can stand and still be about the value.
const LABEL_REACH_BYTES: usize = 48;
/// A piece of a dotted name or a path that is this long can be told from a word.
const JUDGEABLE_PIECE: usize = 12;

fn placeholder_pattern() -> &'static Regex {
    regex!(
        r"(?xi-u)
      example | masked- | redacted | placeholder | dummy | sample | your[_-]?[a-z] | change[_-]?(me|it|this)
    | replace[_-]?(me|with|this) | [_-]here$ | ^(insert|enter|put|some|fake|my)[_-][a-z_-]+$
    | x{4} | \*{3} | \#{4} | 0{8} | \.\.\. | ^x+$
    | ^\$[{(] | ^\$[a-z_]+$ | ^\$[0-9]$ | ^\$env: | ^<(?u:.*)>$ | ^\{(?u:.*)\}$ | ^\{\{ | ^\#\{ | ^%[a-z_]+%$ | ^%[sv(] | ^\[(?u:.*)\]$
    | ^(my|the|new|old|user|db|test|top|super)?[_-]?(pass(word|wd|phrase)?|pw|pwd|secret|token|(api[_-]?)?key)s?$
    | ^(postgres|mysql|root|admin|guest|test|user|foo|bar|baz)$"
    )
}

/// Types, settings and verdicts, as in `password: string` and "the password is wrong".
fn stock_word_pattern() -> &'static Regex {
    regex!(
        r"(?xi-u) ^(
      true | false | yes | no | on | off | null | nil | none | undefined | empty | blank | unset | default | optional
    | str | string | text | bytes | char | varchar | int | integer | number | bool | boolean | any | object | option
    | wrong | right | correct | incorrect | valid | invalid | weak | strong | safe | unsafe | secure | insecure
    | short | long | simple | easy | hard | same | different | new | old | fine | good | bad | lost | gone | set | sent
    | kept | known | unknown | hidden | shown | given | forgotten | stolen | broken | written | chosen | reset
    | plain | plaintext | cleartext | random | public | private | mandatory | necessary | important | unique | enough
    | here | there | below | above | this | that | self | value | input | data | form | field | prompt | login | error
    | failure | success | await | function | hash | bcrypt | scrypt | argon | basic | bearer | digest
    | include | omit | write | read | auto | file | env | vault | keychain | manager | expire | never | always
    | [a-z]+(ed|ing|ly|ble|ive|tion|ment|ness|less)
)$"
    )
}

/// Algorithms, protocols, products with their versions, error codes and quantities.
fn technical_term_pattern() -> &'static Regex {
    regex!(
        r"(?xi-u) ^(
      (sha|md|aes|des|rsa|hs|rs|es|ps|ed|hmac|pbkdf|argon|bcrypt|blake|chacha|crc|base|utf|wpa|tls|ssl|http|oauth|saml
        |fido|pkcs|ipv|x|v|rfc|iso|cve|cwe|ora|err|error|nist|sp|scram|ntlm|ntlmv|tlsv|int|uint|win|arm|amd|gpt|python|java|jdk|php
        |node|ubuntu|centos|rhel|debian|windows|ios|mysql|postgres|postgresql|oracle|log|auth|ec|route|curve|secp|p)
        [_.-]?[0-9]{1,5} ([a-z]{0,2}[0-9]? | [_./-][a-z0-9_./+-]* | with[a-z0-9]+)
    | 1password | 2fa | [a-z][0-9]{1,2}[a-z] | [0-9.,]+[_-]?(k|m|g|kb|mb|gb|ms|s|h|d|x|st|nd|rd|th|bits?|bytes?|chars?|characters?|digits?|days?)
    | [0-9]{4}-[0-9]{2}-[0-9]{2}[0-9t:.z+-]* | v?[0-9]+(\.[0-9]+)+[a-z0-9.+-]*
)$"
    )
}

/// What names a hash, an id or a public key, just before the value.
fn public_label_pattern() -> &'static Regex {
    regex!(
        r#"(?x)
    (?: (?i: sha-?[0-9]* | sha[0-9]+sum | md5 | h1 | hash | checksum | digest | integrity | commit | revision | etag | nonce
           | fingerprint | thumbprint | uuid | guid | cursor | boundary | version | serial | trace | traceparent | challenge
           | pub(?:lic|lishable)?[\ _-]?key | site[\ _-]?key | idempotency[\ _-]?key | cache[\ _-]?key | websocket-(?:key|accept)
           | verification | base64, | ssh-(?:rsa|dss|ed25519) | nistp[0-9]+ | ipfs | address | \bp | \bpeer
           | (?:next|page|continuation)[\ _-]?(?:page)?[\ _-]?token
           | 커밋 | 해시 | 공개\ ?키 | コミット | ハッシュ | 公開鍵 )
      | (?: [^A-Za-z] | ^ ) (?i: ids? | kid | rev | ref ) | [a-z0-9] I[dD] )
    (?: \ is | [은는이가は] )? [\ \t"'`*:=>(\[/-]* $"#
    )
}

pub fn is_placeholder(value: &str) -> bool {
    placeholder_pattern().is_match(value)
}

pub fn is_stock_word(value: &str) -> bool {
    stock_word_pattern().is_match(value)
}

pub fn is_technical_term(value: &str) -> bool {
    technical_term_pattern().is_match(value)
}

/// A variable's name, a path, a file or an address: it says where the secret is kept.
pub fn is_reference(value: &str) -> bool {
    let address = regex!(
        r"(?-u)^([a-z][a-z0-9+]*://|arn:|\.{1,2}/|~/|[A-Z]:\\|/[a-z.][a-z0-9._-]*(/|$)|ENC[(\[])"
    );
    let constant = regex!(r"(?-u)^[A-Z][A-Z0-9]*(_[A-Z][A-Z0-9]*)+$");
    if address.is_match(value) || constant.is_match(value) && !is_random(value) {
        return true;
    }
    let qualified_name = regex!(r"(?-u)^[$@]?[A-Za-z_][\w-]*((\??\.|::|->|/)[A-Za-z_][\w-]*)+!?$");
    let has_random_piece = value
        .split(['.', '/'])
        .any(|piece| piece.len() >= JUDGEABLE_PIECE && is_random(piece));
    let starts_like_code =
        !value.starts_with(|first: char| first.is_ascii_uppercase()) || !is_random(value);
    qualified_name.is_match(value) && starts_like_code && !has_random_piece
}

/// Unquoted text that a program evaluates: a call, an index, a type, an option or a tag.
pub fn is_expression(value: &str) -> bool {
    let call = regex!(r"(?-u)^[&*$@]?([A-Za-z_][\w.:?>-]*)!?[(\[<{]");
    if let Some(found) = call.captures(value) {
        let is_closed = value.ends_with([')', ']', '>', '}', '(', '{', '?']);
        return is_closed || !is_random(&found[1]);
    }
    regex!(r"(?-u)^([(\[{<|>=]|--?[a-z]|[!&*:@][A-Za-z_]+$)").is_match(value)
}

/// Words joined as in code, such as `user_input`, `tls-cert-2024` or `hashedValue`.
pub fn is_identifier(value: &str) -> bool {
    let joined =
        regex!(r"(?-u)^_?[a-z][a-z0-9]*([_-][a-z0-9]+)+$|^[A-Za-z][a-z]+[0-9]{0,3}([A-Z][a-z]+)+$");
    joined.is_match(value) && !is_random(value)
}

/// Whether the text before `at` says that what follows is a hash, an id or a public key.
pub fn is_labelled_public(text: &str, at: usize) -> bool {
    let before = line_before(text, at, LABEL_REACH_BYTES);
    let grants_access =
        regex!(r"(?i-u)(sess(ion)?|secret)[ _.-]?id[[:punct:] ]*$").is_match(before);
    public_label_pattern().is_match(before) && !grants_access
}

/// Ids and public keys that say so themselves, and the first bytes of images and certificates.
pub fn has_public_prefix(value: &str) -> bool {
    let prefix = regex!(
        r"(?x-u) ^(
            sha(1|256|384|512)- | pk_(live|test)_ | age1 | Qm[1-9A-Za-z]{44}$ | bafy | bc1 | 0[0-9A-HJKMNP-TV-Z]{25}$
          | (req|msg|cus|pi|ch|sub|price|prod|evt|acct|in|pm|cs|txn|toolu|call|run|thread|asst|resp|user|org|proj|file|chatcmpl)[_-]
          | iVBORw0 | /9j/ | R0lGOD | UklGR | AAAA[BCE] | MIIBIjAN | MIGfMA0 | MFkwEw | eyJhbGci[\w-]{0,40}$ )"
    );
    prefix.is_match(value)
}
