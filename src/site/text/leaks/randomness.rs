//! Telling what a machine drew at random from what a person named.

/// For each letter from `a` to `z`, those that commonly follow it in words and identifiers, romanised ones included.
const COMMON_FOLLOWERS: [&str; 26] = [
    "bcdefgiklmnprstuvwxy",
    "aeijlorsuy",
    "acehiklorstuy",
    "abdegilorsuy",
    "abcdefgilmnopqrstuvwxy",
    "aefilortuy",
    "aeghilnorsu",
    "aeiortuy",
    "abcdefgklmnoprstvxz",
    "aeiosu",
    "aeiosuy",
    "adefilostuy",
    "abeilmopsuy",
    "acdefgiknopstuvy",
    "abcdefgijklmnoprstuvwxy",
    "aehiloprstu",
    "lu",
    "acdegiklmnorstuvy",
    "acehiklmopqstuwy",
    "acehiloprstuwy",
    "abcdegiklmnprst",
    "aeio",
    "aehinors",
    "aceipt",
    "aelmnopstu",
    "aeiou",
];

/// Names score up to about 0.3, random lower-case letters about 0.55, and mixed case with digits about 0.8.
const RANDOM_SHARE: f32 = 0.4;
/// Below this many digits, hex is as likely a colour, an error code or a short commit id.
const SHORTEST_HEX_KEY: usize = 16;

/// Whether it reads as drawn at random and not as words. The longer the value, the surer the answer.
pub fn is_random(value: &str) -> bool {
    if is_hex(value) {
        return value.len() >= SHORTEST_HEX_KEY && has_letter_and_digit(value);
    }
    odd_share(value) >= RANDOM_SHARE
}

/// Hex digits, perhaps grouped as in a UUID.
pub fn is_hex(value: &str) -> bool {
    let digits = value.strip_prefix("0x").unwrap_or(value);
    digits
        .bytes()
        .all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}

pub fn has_letter_and_digit(value: &str) -> bool {
    has_letter(value) && has_digit(value)
}

pub fn has_letter(value: &str) -> bool {
    value.contains(|letter: char| letter.is_ascii_alphabetic())
}

pub fn has_digit(value: &str) -> bool {
    value.contains(|letter: char| letter.is_ascii_digit())
}

pub fn has_both_cases(value: &str) -> bool {
    value.contains(|letter: char| letter.is_ascii_lowercase())
        && value.contains(|letter: char| letter.is_ascii_uppercase())
}

/// The share of neighbouring characters that seldom stand together in a word.
fn odd_share(value: &str) -> f32 {
    let mut pairs = 0;
    let mut odd = 0;
    for pair in value.as_bytes().windows(2) {
        let (first, second) = (pair[0], pair[1]);
        let are_digits = first.is_ascii_digit() && second.is_ascii_digit();
        if are_digits || !first.is_ascii_alphanumeric() || !second.is_ascii_alphanumeric() {
            continue;
        }
        pairs += 1;
        if !is_common_pair(first, second) {
            odd += 1;
        }
    }
    odd as f32 / pairs.max(1) as f32
}

fn is_common_pair(first: u8, second: u8) -> bool {
    if first.is_ascii_digit() || second.is_ascii_digit() {
        return false;
    }
    if first.is_ascii_lowercase() && second.is_ascii_uppercase() {
        return false;
    }
    let followers = COMMON_FOLLOWERS[usize::from(first.to_ascii_lowercase() - b'a')];
    followers.as_bytes().contains(&second.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_not_random() {
        let names = [
            "AbstractSingletonProxyFactoryBean",
            "getUserAccessTokenV2",
            "caching_sha2_password",
            "my-first-post-about-k8s-2024",
            "SPRING_DATASOURCE_HIKARI_MAXIMUMPOOLSIZE",
            "annyeonghaseyobangapseumnida",
            "20270102120000",
        ];
        for name in names {
            assert!(!is_random(name), "{name}");
        }
    }

    #[test]
    fn nearly_every_drawn_value_is_random() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut missed = 0;
        for _ in 0..1000 {
            let value: String = (0..20).map(|_| random.alphanumeric()).collect();
            missed +=
                usize::from(!is_random(&value)) + usize::from(!is_random(&value.to_lowercase()));
        }
        assert!(missed < 40, "{missed} of 2,000 were taken for names");
    }
}
