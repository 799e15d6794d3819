//! What the name of a variable, a key or an option says about its value.

use regex::{Regex, regex};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    /// Chosen by a person, so it can be any word.
    Password,
    /// Usually drawn by a machine, but sometimes made up.
    Secret,
    /// A secret only if it is long and random: `key` and `session` name many other things.
    PerhapsSecret,
}

/// Words after which the name is still about the secret itself, as in `DB_PASSWORD_PROD`.
fn qualifier_pattern() -> &'static Regex {
    regex!(
        r"(?x-u) ^( prod | production | dev | stage | staging | live | local | test | old | new | value
    | base | b | hex | str | string | plain | raw | data | v | admin | root | confirm | confirmation | [0-9]+ )$"
    )
}

/// Words before `key` that make it a secret.
fn key_owner_pattern() -> &'static Regex {
    regex!(
        r"(?x-u) ^( api | access | secret | private | priv | master | app | license | licence | service
    | account | auth | signing | encryption | encrypt | client | consumer | subscription | deploy | admin | shared
    | preshared | role | server | jwt | aes | hmac | write | rest )$"
    )
}

/// Words before `key` or `token` that make it public.
fn public_owner_pattern() -> &'static Regex {
    regex!(
        r"(?x-u) ^( public | pub | publishable | site | idempotency | cache | partition | sort | primary
    | foreign | row | object | routing | host | websocket | gpg | recv | page | next | continuation | cancellation )$"
    )
}

pub fn holds(name: &str) -> Option<Holds> {
    let mut words = words(name);
    while words.len() > 1
        && words
            .last()
            .is_some_and(|last| qualifier_pattern().is_match(last))
    {
        words.pop();
    }
    let last = words.pop()?;
    let previous = words.pop().unwrap_or_default();
    if public_owner_pattern().is_match(&previous)
        && matches!(last.as_str(), "key" | "keys" | "token")
    {
        return None;
    }
    let is_proxy = matches!(
        previous.as_str(),
        "proxy" | "fastcgi" | "uwsgi" | "grpc" | "render"
    ) && last == "pass";
    let password = regex!(
        r"(?-u)(password|passwd|passphrase|passcode|pwd|pswd)$|^(pass|pw|psk|pin)$|^(require|ssh|store|key|db|pg|smtp|root|user|admin|bind)(pass|pw)$|^masterauth$"
    );
    if password.is_match(&last) && !is_proxy {
        return Some(Holds::Password);
    }
    let secret = regex!(
        r"(?-u)(secret|token|credentials?|(api|access|secret|app|auth|private|license)key)$|^pat$"
    );
    if secret.is_match(&last) || last == "key" && key_owner_pattern().is_match(&previous) {
        return Some(Holds::Secret);
    }
    let perhaps = regex!(
        r"(?-u)^(keys?|auth|authorization|cookie|session|sid|sig|signature|salt|pepper|seed|jwt|dsn|otp|totp|appid|license|webhook|hmac)$|(sessionid|sessid)$"
    );
    let is_session_id = last == "id" && matches!(previous.as_str(), "session" | "secret");
    (perhaps.is_match(&last) || is_session_id).then_some(Holds::PerhapsSecret)
}

/// In lower case, split at punctuation, at digits and where the case changes.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for found in regex!(r"(?-u)[A-Z]*[a-z]+|[A-Z]+|[0-9]+").find_iter(name) {
        let word = found.as_str();
        let capitals = word.bytes().take_while(u8::is_ascii_uppercase).count();
        // `APIKey` is an acronym and then a word.
        let second_starts = if capitals < word.len() {
            capitals.saturating_sub(1)
        } else {
            0
        };
        if second_starts > 0 {
            words.push(word[..second_starts].to_ascii_lowercase());
        }
        words.push(word[second_starts..].to_ascii_lowercase());
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_word_of_a_name_decides() {
        let cases = [
            ("PGPASSWORD", Some(Holds::Password)),
            ("spring.datasource.password", Some(Holds::Password)),
            ("DB_PASSWORD_PROD", Some(Holds::Password)),
            ("x-APIKey", Some(Holds::Secret)),
            ("SECRET_KEY_BASE", Some(Holds::Secret)),
            ("MAPS_KEY", Some(Holds::PerhapsSecret)),
            ("JSESSIONID", Some(Holds::PerhapsSecret)),
            ("PASSWORD_FILE", None),
            ("secretName", None),
            ("max_tokens", None),
            ("proxy_pass", None),
            ("publicKey", None),
            ("bypass", None),
        ];
        for (name, expected) in cases {
            assert_eq!(holds(name), expected, "{name}");
        }
    }
}
