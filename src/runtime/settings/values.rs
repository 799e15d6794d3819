//! The forms that a setting's value may take. Each parser gives `None` for anything else.

use crate::bot::Price;
use crate::limits;
use crate::site::text::language::Language;
use url::Url;

/// Telegram's limit.
const WEBHOOK_SECRET_BYTES: usize = 256;
/// Keeps out infinity and obvious slips.
const HIGHEST_PRICE: f64 = 1e6;

pub fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ' ']).filter(|item| !item.is_empty())
}

fn is_url_safe(text: &str) -> bool {
    !text.is_empty()
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

pub fn header_safe(token: &str) -> Option<String> {
    if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
        return None;
    }
    Some(token.to_owned())
}

/// The bot's id, and the whole token.
pub fn parse_bot_token(token: &str) -> Option<(String, String)> {
    let (id, key) = token.split_once(':')?;
    if id.parse::<u64>().is_err() || !is_url_safe(key) {
        return None;
    }
    Some((id.to_owned(), token.to_owned()))
}

pub fn parse_webhook_secret(secret: &str) -> Option<String> {
    if secret.len() > WEBHOOK_SECRET_BYTES || !is_url_safe(secret) {
        return None;
    }
    Some(secret.to_owned())
}

pub fn parse_branch(name: &str) -> Option<String> {
    let has_forbidden = name.contains([' ', ':', '~', '^', '?', '*', '[', '\\', '\n']);
    if has_forbidden || name.contains("..") || name.starts_with('-') {
        return None;
    }
    Some(name.to_owned())
}

/// The owner and the name, from `owner/name` or from either of GitHub's clone addresses.
pub fn parse_github_repo(repo: &str) -> Option<(String, String)> {
    let path = repo
        .trim_start_matches("https://")
        .trim_start_matches("git@")
        .trim_start_matches("github.com")
        .trim_start_matches([':', '/'])
        .trim_end_matches('/')
        .trim_end_matches(".git");
    let (owner, name) = path.split_once('/')?;
    if !is_url_safe(owner) || !is_url_safe(&name.replace('.', "")) {
        return None;
    }
    Some((owner.to_owned(), name.to_owned()))
}

pub fn parse_languages(tags: &str) -> Option<Vec<Language>> {
    let mut languages = Vec::new();
    for tag in items(tags) {
        let language = Language::parse(tag)?;
        if languages.contains(&language) {
            return None;
        }
        languages.push(language);
    }
    if languages.is_empty() || languages.len() > limits::LANGUAGES {
        return None;
    }
    Some(languages)
}

/// From `model=input/output`.
pub fn parse_price(entry: &str) -> Option<(String, Price)> {
    let (model, prices) = entry.rsplit_once('=')?;
    let (input, output) = prices.split_once('/')?;
    let price = Price {
        input: parse_dollars(input)?,
        output: parse_dollars(output)?,
    };
    Some((model.to_owned(), price))
}

fn parse_dollars(text: &str) -> Option<f64> {
    let dollars = text.parse().ok()?;
    if !(0.0..HIGHEST_PRICE).contains(&dollars) {
        return None;
    }
    Some(dollars)
}

pub fn web_address(text: &str) -> Option<Url> {
    Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
}
