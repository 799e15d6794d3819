//! The files that hold secrets or conversations, which only their owner may read.

use super::settings::Settings;
use crate::store::{Sqlite, Store};
use anyhow::Context;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

pub const SAM_FILE: &str = "samconfig.toml";
/// Each setting that is saved, and the template's parameter for it.
const PARAMETERS: [(&str, &str); 21] = [
    ("TELEGRAM_BOT_TOKEN", "TelegramBotToken"),
    ("TELEGRAM_OWNER_IDS", "TelegramOwnerIds"),
    ("GITHUB_TOKEN", "GitHubToken"),
    ("BLOG_REPO", "BlogRepo"),
    ("BLOG_LANGUAGES", "BlogLanguages"),
    ("BLOG_TIMEZONE", "BlogTimezone"),
    ("BLOG_URL", "BlogUrl"),
    ("MODEL_API_URL", "ModelApiUrl"),
    ("MODEL_API_KEY", "ModelApiKey"),
    ("MODEL_WRITER", "ModelWriter"),
    ("BLOG_BRANCH", "BlogBranch"),
    ("MODEL_TRANSLATOR", "ModelTranslator"),
    ("MODEL_CHAT", "ModelChat"),
    ("MODEL_VOICE", "ModelVoice"),
    ("MODEL_EXTRA_BODY", "ModelExtraBody"),
    ("MODEL_EXTRA_HEADERS", "ModelExtraHeaders"),
    ("MODEL_TRANSLATOR_CALLS", "ModelTranslatorCalls"),
    ("MODEL_MONTHLY_TOKENS", "ModelMonthlyTokens"),
    ("MODEL_PRICES", "ModelPrices"),
    ("TELEGRAM_API_URL", "TelegramApiUrl"),
    ("GITHUB_API_URL", "GitHubApiUrl"),
];

pub fn open_sqlite(path: &Path) -> anyhow::Result<Arc<dyn Store>> {
    private_file()
        .append(true)
        .open(path)
        .with_context(|| format!("cannot open {}", path.display()))?;
    Ok(Arc::new(Sqlite::open(path)?))
}

pub fn read_env_file(path: &Path) -> anyhow::Result<Settings> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    // The parser's own error quotes the line, which may hold a secret.
    let pairs: Result<Settings, _> =
        dotenvy::from_read_iter(encoding_rs::UTF_8.decode(&bytes).0.as_bytes()).collect();
    pairs.ok().with_context(|| {
        format!(
            "{} has a line that is not NAME=value; put quotes around a value with spaces",
            path.display()
        )
    })
}

pub fn save_settings(settings: &Settings, env_file: &Path, sam_file: &Path) -> anyhow::Result<()> {
    let mut env = String::new();
    let mut overrides = Vec::new();
    for (name, parameter) in PARAMETERS {
        if let Some(value) = settings.get(name) {
            env.push_str(&format!("{name}='{}'\n", value.replace('\'', r"'\''")));
            overrides.push(format!("{parameter}={}", serde_json::Value::from(value)));
        }
    }
    // SAM names no target for x86_64, so on ARM the build would be for ARM whatever the stack says.
    let architecture = if cfg!(target_arch = "aarch64") {
        "Architecture=arm64"
    } else {
        "Architecture=x86_64"
    };
    overrides.push(architecture.to_owned());
    // A stack whose first deploy is rolled back cannot be deployed again, so it is deleted instead.
    let sam = toml::toml! {
        version = 0.1
        [default.build.parameters]
        parameter_overrides = architecture
        [default.deploy.parameters]
        stack_name = "oncepress"
        resolve_s3 = true
        on_failure = "DELETE"
        capabilities = "CAPABILITY_IAM"
        parameter_overrides = overrides
    };
    keep_out_of_git(env_file)?;
    write_private(env_file, &env)?;
    write_private(sam_file, &sam.to_string())
}

fn keep_out_of_git(env_file: &Path) -> anyhow::Result<()> {
    let ignore_file = env_file.with_file_name(".gitignore");
    let ignored = std::fs::read_to_string(&ignore_file).unwrap_or_default();
    let names = [
        &env_file.file_name().unwrap_or_default().to_string_lossy(),
        SAM_FILE,
        "oncepress.sqlite*",
    ];
    let missing: String = names
        .iter()
        .filter(|name| !ignored.lines().any(|line| line == **name))
        .map(|name| format!("{name}\n"))
        .collect();
    if !missing.is_empty() {
        let gap = if ignored.is_empty() || ignored.ends_with('\n') {
            ""
        } else {
            "\n"
        };
        OpenOptions::new()
            .create(true)
            .append(true)
            .open(&ignore_file)?
            .write_all(format!("{gap}{missing}").as_bytes())?;
    }
    Ok(())
}

fn write_private(path: &Path, content: &str) -> anyhow::Result<()> {
    // An old file would keep its wider permissions.
    std::fs::remove_file(path).ok();
    private_file()
        .open(path)
        .and_then(|mut file| file.write_all(content.as_bytes()))
        .with_context(|| format!("cannot write {}", path.display()))
}

fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).write(true);
    options
}
