//! Settings from the environment. An error names the setting and says how to get it, and never quotes a secret.

mod values;

use self::values::{
    header_safe, items, parse_bot_token, parse_branch, parse_github_repo, parse_languages,
    parse_price, parse_webhook_secret, web_address,
};
use crate::bot::Allowance;
use crate::chat::update::ANONYMOUS_ADMIN;
use crate::model::ModelSettings;
use crate::repo::GitHubSettings;
use crate::secrets::Secrets;
use crate::site::content::layout::BlogSettings;
use sha2::{Digest, Sha256};
use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;
use url::Url;

const GEMINI: &str = "https://generativelanguage.googleapis.com/v1beta/openai";
/// The free tier allows 20 requests a day of this one and 500 of the other.
const GEMINI_WRITER: &str = "gemini-3.8-flash";
const GEMINI_HELPER: &str = "gemini-3.5-flash-lite";
/// One under the 15 a minute that the free tier allows.
const TRANSLATOR_CALLS: usize = 14;
/// How long a worker that died holds up its chat.
const LEASE_SECONDS: u32 = 30;
const SECRET_NAMES: [&str; 6] = [
    "TELEGRAM_BOT_TOKEN",
    "TELEGRAM_WEBHOOK_SECRET",
    "GITHUB_TOKEN",
    "MODEL_API_KEY",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
];

#[derive(Clone, Default)]
pub struct Settings(HashMap<String, String>);

#[derive(Debug, thiserror::Error)]
#[error("{name} {}. {help}", if *.is_missing { "is not set" } else { "is not valid" })]
pub struct SettingError {
    name: &'static str,
    is_missing: bool,
    help: &'static str,
}

#[derive(Clone)]
pub struct TelegramSettings {
    pub api: Url,
    pub token: String,
    pub bot_id: String,
    pub webhook_secret: String,
}

#[derive(Clone)]
pub enum RepoSettings {
    GitHub(GitHubSettings),
    Local {
        folder: PathBuf,
        branch: Option<String>,
    },
}

impl<K: Into<String>, V: Into<String>> FromIterator<(K, V)> for Settings {
    /// A later value replaces an earlier one, and a blank value is no value.
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let pairs = pairs
            .into_iter()
            .map(|(name, value)| (name.into(), value.into().trim().to_owned()));
        Self(pairs.filter(|(_, value)| !value.is_empty()).collect())
    }
}

impl Settings {
    pub fn from_environment() -> Self {
        std::env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
            .collect()
    }

    /// These settings, with `other` for whatever they lack.
    pub fn or(self, other: Self) -> Self {
        Self(other.0.into_iter().chain(self.0).collect())
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.0.remove(name);
        self.0.extend(Self::from_iter([(name, value)]).0);
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn telegram(&self) -> Result<TelegramSettings, SettingError> {
        let (bot_id, token) = self.required(
            "TELEGRAM_BOT_TOKEN",
            "Send /newbot to @BotFather in Telegram; the token looks like 123456:ABC-def.",
            parse_bot_token,
        )?;
        let secret = self.optional(
            "TELEGRAM_WEBHOOK_SECRET",
            "Use 1 to 256 of A-Z, a-z, 0-9, _ and -, or leave it unset.",
            parse_webhook_secret,
        )?;
        let webhook_secret = secret.unwrap_or_else(|| {
            hex::encode(Sha256::digest(format!("oncepress webhook secret:{token}")))
        });
        Ok(TelegramSettings {
            api: self.address("TELEGRAM_API_URL", "https://api.telegram.org")?,
            token,
            bot_id,
            webhook_secret,
        })
    }

    pub fn owners(&self) -> Result<Vec<i64>, SettingError> {
        let help =
            "Give numeric user ids, separated by commas. Send /start to the bot to learn yours.";
        Ok(self
            .optional("TELEGRAM_OWNER_IDS", help, |ids| {
                items(ids)
                    .map(|id| {
                        id.parse()
                            .ok()
                            .filter(|id| *id > 0 && *id != ANONYMOUS_ADMIN)
                    })
                    .collect()
            })?
            .unwrap_or_default())
    }

    pub fn repo(&self) -> Result<RepoSettings, SettingError> {
        let branch = self.optional(
            "BLOG_BRANCH",
            "Give a branch's name, or leave it unset for the default branch.",
            parse_branch,
        )?;
        let help = "Give the blog's repository as owner/name, or a local clone as a path that starts with / or ./";
        if let Some(folder) = self
            .get("BLOG_REPO")
            .filter(|repo| repo.starts_with(['/', '.']) || std::path::Path::new(repo).is_absolute())
        {
            return self
                .required("BLOG_REPO", help, |_| {
                    PathBuf::from(folder).canonicalize().ok()
                })
                .map(|folder| RepoSettings::Local { folder, branch });
        }
        let (owner, name) = self.required("BLOG_REPO", help, parse_github_repo)?;
        let help = "Make a fine-grained token at https://github.com/settings/personal-access-tokens with Contents (read and write), Actions (read) and Commit statuses (read).";
        let token = self.required("GITHUB_TOKEN", help, header_safe)?;
        Ok(RepoSettings::GitHub(GitHubSettings {
            api: self.address("GITHUB_API_URL", "https://api.github.com")?,
            token,
            owner,
            name,
            branch,
        }))
    }

    pub fn blog(&self) -> Result<BlogSettings, SettingError> {
        let languages = self.optional(
            "BLOG_LANGUAGES",
            "Give one to ten different BCP 47 tags, the source first, such as ko,en,ja.",
            parse_languages,
        )?;
        let zone = self.optional(
            "BLOG_TIMEZONE",
            "Give an IANA zone such as Asia/Seoul.",
            |name| jiff::tz::TimeZone::get(name).ok(),
        )?;
        Ok(BlogSettings {
            languages: languages.unwrap_or_default(),
            zone: zone.unwrap_or(jiff::tz::TimeZone::UTC),
            url: self.optional(
                "BLOG_URL",
                "Give the site's address, such as https://blog.example.com.",
                web_address,
            )?,
        })
    }

    /// `None` when neither a key nor a server is given.
    pub fn model(&self) -> Result<Option<ModelSettings>, SettingError> {
        let key_help = "Get a Gemini key at https://aistudio.google.com/apikey, or set MODEL_API_URL to another server.";
        // A guided deploy cannot take a blank secret.
        let key = self
            .optional("MODEL_API_KEY", key_help, header_safe)?
            .filter(|key| key != "none");
        if key.is_none() && self.get("MODEL_API_URL").is_none() {
            return Ok(None);
        }
        let api = self.address("MODEL_API_URL", GEMINI)?;
        let is_gemini = ModelSettings::gemini_api(&api).is_some();
        let writer = self.writer_model(is_gemini)?;
        let default_helper = if is_gemini { GEMINI_HELPER } else { &writer };
        let default_voice = if is_gemini {
            GEMINI_HELPER
        } else if api.host_str() == Some("api.openai.com") {
            "gpt-transcribe"
        } else {
            // Other servers keep this name for whatever transcribes.
            "whisper-1"
        };
        let extra_headers = self.extra_headers()?;
        let body_help =
            r#"Give a JSON object to add to each request, such as {"reasoning_effort":"low"}."#;
        let extra_body = self.optional("MODEL_EXTRA_BODY", body_help, |json| {
            serde_json::from_str(json).ok()
        })?;
        Ok(Some(ModelSettings {
            api,
            key,
            translator: self.text_or("MODEL_TRANSLATOR", default_helper),
            chat: self.text_or("MODEL_CHAT", default_helper),
            voice: self.text_or("MODEL_VOICE", default_voice),
            writer,
            extra_body: extra_body.unwrap_or_default(),
            extra_headers,
        }))
    }

    /// Only Gemini has a default, since any other server may offer any models.
    fn writer_model(&self, is_gemini: bool) -> Result<String, SettingError> {
        if is_gemini {
            return Ok(self.text_or("MODEL_WRITER", GEMINI_WRITER));
        }
        let help = "Name one of the models that MODEL_API_URL serves.";
        self.required("MODEL_WRITER", help, |name| Some(name.to_owned()))
    }

    fn extra_headers(&self) -> Result<http::HeaderMap, SettingError> {
        let help = r#"Give a JSON object of headers, such as {"anthropic-workspace-id":"..."}."#;
        let headers = self.optional("MODEL_EXTRA_HEADERS", help, |json| {
            let pairs: HashMap<String, String> = serde_json::from_str(json).ok()?;
            http::HeaderMap::try_from(&pairs).ok()
        })?;
        Ok(headers.unwrap_or_default())
    }

    fn text_or(&self, name: &'static str, default: &str) -> String {
        self.get(name).unwrap_or(default).to_owned()
    }

    pub fn allowance(&self) -> Result<Allowance, SettingError> {
        let prices_help = "Give dollars for a million tokens in and out, such as gemini-3.8-flash=1.5/7.5,other=0.3/2.5.";
        Ok(Allowance {
            translator_calls: self
                .count("MODEL_TRANSLATOR_CALLS")?
                .map_or(TRANSLATOR_CALLS, |calls| calls as usize),
            monthly_tokens: self.count("MODEL_MONTHLY_TOKENS")?.map(u64::from),
            prices: self
                .optional("MODEL_PRICES", prices_help, |list| {
                    items(list).map(parse_price).collect()
                })?
                .unwrap_or_default(),
        })
    }

    pub fn lease(&self) -> Result<Duration, SettingError> {
        Ok(Duration::from_secs(
            self.count("LEASE_SECONDS")?.unwrap_or(LEASE_SECONDS).into(),
        ))
    }

    pub fn table(&self) -> Result<String, SettingError> {
        self.required(
            "TABLE_NAME",
            "It is the DynamoDB table that template.yaml declares.",
            |name| Some(name.to_owned()),
        )
    }

    pub fn aws_region(&self) -> Result<String, SettingError> {
        self.required(
            "AWS_REGION",
            "Lambda sets it to the function's region.",
            |name| Some(name.to_owned()),
        )
    }

    pub fn secrets(&self) -> Secrets {
        let whole = SECRET_NAMES
            .iter()
            .filter_map(|name| self.get(name))
            .map(str::to_owned);
        let derived = self.telegram().into_iter().flat_map(|telegram| {
            [
                telegram.token[telegram.bot_id.len() + 1..].to_owned(),
                telegram.webhook_secret,
            ]
        });
        Secrets::new(whole.chain(derived).chain(self.credentials_in_headers()))
    }

    fn credentials_in_headers(&self) -> Vec<String> {
        let mut credentials = Vec::new();
        for (name, value) in &self.extra_headers().unwrap_or_default() {
            if regex::regex!("key|token|secret|auth").is_match(name.as_str())
                && let Ok(value) = value.to_str()
            {
                credentials.push(value.trim_start_matches("Bearer ").to_owned());
            }
        }
        credentials
    }

    fn count(&self, name: &'static str) -> Result<Option<u32>, SettingError> {
        self.optional(name, "Give a whole number above zero.", |number| {
            number
                .replace(['_', ','], "")
                .parse()
                .ok()
                .filter(|number| *number > 0)
        })
    }

    fn address(&self, name: &'static str, default: &str) -> Result<Url, SettingError> {
        let given = self.optional(
            name,
            "Give an address that starts with https:// or http://.",
            web_address,
        )?;
        Ok(given.unwrap_or_else(|| default.parse().expect("a valid default")))
    }

    fn required<T>(
        &self,
        name: &'static str,
        help: &'static str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, SettingError> {
        self.optional(name, help, parse)?.ok_or(SettingError {
            name,
            is_missing: true,
            help,
        })
    }

    fn optional<T>(
        &self,
        name: &'static str,
        help: &'static str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>, SettingError> {
        self.get(name)
            .map(|value| {
                parse(value).ok_or(SettingError {
                    name,
                    is_missing: false,
                    help,
                })
            })
            .transpose()
    }
}
