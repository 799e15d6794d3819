//! `oncepress init`: asks for each setting, checks it at once, and saves them all.

use super::assemble;
use super::cli::{explain, say};
use super::doctor::{self, Check, Verdict};
use super::settings::Settings;
use crate::chat::update;
use anyhow::{Context, bail, ensure};
use std::fs::OpenOptions;
use std::io::{IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

const SAM_FILE: &str = "samconfig.toml";
const OWNER_WAIT: Duration = Duration::from_secs(45);

/// Each setting that is saved, and the template's parameter for it.
const PARAMETERS: [(&str, &str); 12] = [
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
    ("TELEGRAM_API_URL", "TelegramApiUrl"),
    ("GITHUB_API_URL", "GitHubApiUrl"),
];

pub async fn run(environment: &Settings, env_file: &Path, force: bool) -> anyhow::Result<()> {
    let sam_file = env_file.with_file_name(SAM_FILE);
    for file in [env_file, &sam_file] {
        ensure!(force || !file.exists(), "{} exists; use --force to replace it", file.display());
    }
    let mut settings = environment.clone();
    loop {
        ask(&mut settings, "TELEGRAM_BOT_TOKEN", "Telegram bot token (send /newbot to @BotFather)", "")?;
        if report(&settings, &[doctor::bot(&settings).await])? {
            break;
        }
    }
    let found = find_owner(&settings).await?.map(|id| id.to_string());
    ask_until(&mut settings, "TELEGRAM_OWNER_IDS", "Your Telegram id", &found.unwrap_or_default(), |settings| {
        Ok(settings.owners().map(drop)?)
    })?;
    let zone = jiff::tz::TimeZone::system();
    let is_blog = |settings: &Settings| Ok(settings.blog().map(drop)?);
    ask_until(
        &mut settings,
        "BLOG_LANGUAGES",
        "The blog's languages, the one you write in first",
        "ko,en,ja",
        is_blog,
    )?;
    ask_until(&mut settings, "BLOG_TIMEZONE", "Time zone", zone.iana_name().unwrap_or("UTC"), is_blog)?;
    ask_until(&mut settings, "BLOG_URL", "The site's address (optional)", "", is_blog)?;
    loop {
        if !ask(&mut settings, "BLOG_REPO", "Repository (owner/name, or the path of a local clone)", "")?
            .starts_with(['/', '.'])
        {
            ask(&mut settings, "GITHUB_TOKEN", "GitHub token (fine-grained; Contents: write, Actions: read)", "")?;
        }
        let checks = doctor::repository(&settings).await;
        if report(&settings, &checks)? || checks[0].verdict == Verdict::Ok {
            break;
        }
    }
    loop {
        if !ask(&mut settings, "MODEL_API_URL", "Model server (blank for Gemini)", "")?.is_empty() {
            ask(&mut settings, "MODEL_WRITER", "Model name", "")?;
        }
        ask(&mut settings, "MODEL_API_KEY", "Model key (blank for none)", "")?;
        if report(&settings, &[doctor::model_key(&settings).await])? {
            break;
        }
    }
    save(&settings, env_file, &sam_file)?;
    say(format!(
        "\nSaved {} and {SAM_FILE}. Next: `oncepress serve`, or `sam build && sam deploy`.",
        env_file.display()
    ))
}

/// Opens a file that only its owner can read.
pub(super) fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).write(true);
    options
}

/// The sender of the next private message. The owner still confirms it, since anyone can write to a bot.
async fn find_owner(settings: &Settings) -> anyhow::Result<Option<i64>> {
    let telegram = assemble::telegram(settings)?;
    say("Now send your bot any message in Telegram…")?;
    let updates = telegram.updates(None, OWNER_WAIT).await.unwrap_or_default();
    let private = |raw: &serde_json::Value| {
        update::parse(&raw.to_string()).filter(|incoming| incoming.place.chat == incoming.sender)
    };
    let Some((raw, incoming)) = updates.iter().rev().find_map(|raw| Some((raw, private(raw)?))) else {
        return say("No message came. The bot answers /start with your id.").map(|()| None);
    };
    telegram.updates(Some(incoming.update_id + 1), Duration::ZERO).await.ok();
    say(format!("A message came from {}, whose id is {}.", raw["message"]["from"]["first_name"], incoming.sender))?;
    Ok(Some(incoming.sender))
}

fn ask_until(
    settings: &mut Settings,
    name: &str,
    question: &str,
    default: &str,
    check: impl Fn(&Settings) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    loop {
        ask(settings, name, question, default)?;
        match check(settings) {
            Ok(()) => return Ok(()),
            Err(error) => say(format!("  {}", explain(&error)))?,
        }
    }
}

fn ask(settings: &mut Settings, name: &str, question: &str, default: &str) -> anyhow::Result<String> {
    let shown_default = if default.is_empty() { String::new() } else { format!(" [{default}]") };
    write!(std::io::stdout(), "{question}{shown_default}: ").and_then(|()| std::io::stdout().flush())?;
    let mut answer = String::new();
    if std::io::stdin().is_terminal() && (name.ends_with("TOKEN") || name.ends_with("KEY")) {
        answer = rpassword::read_password()?;
    } else if std::io::stdin().read_line(&mut answer)? == 0 {
        bail!("the input ended before {name} was given, so nothing was saved");
    }
    let answer = Some(answer.trim()).filter(|answer| !answer.is_empty()).unwrap_or(default);
    settings.set(name, answer);
    Ok(answer.to_owned())
}

/// Returns whether none has failed.
fn report(settings: &Settings, checks: &[Check]) -> anyhow::Result<bool> {
    checks
        .iter()
        .try_for_each(|check| say(format!("  {}: {}", check.verdict, settings.secrets().redact(&check.detail))))?;
    Ok(checks.iter().all(|check| check.verdict != Verdict::Fail))
}

fn save(settings: &Settings, env_file: &Path, sam_file: &Path) -> anyhow::Result<()> {
    let given = || PARAMETERS.iter().filter_map(|(name, parameter)| Some((name, parameter, settings.get(name)?)));
    let env: String = given().map(|(name, _, value)| format!("{name}='{}'\n", value.replace('\'', r"'\''"))).collect();
    let overrides: Vec<_> =
        given().map(|(_, parameter, value)| format!("{parameter}={}", serde_json::Value::from(value))).collect();
    let sam = toml::toml! {
        version = 0.1
        [default.deploy.parameters]
        stack_name = "oncepress"
        resolve_s3 = true
        capabilities = "CAPABILITY_IAM"
        parameter_overrides = overrides
    };
    let ignore_file = env_file.with_file_name(".gitignore");
    let ignored = std::fs::read_to_string(&ignore_file).unwrap_or_default();
    let names = [&env_file.file_name().unwrap_or_default().to_string_lossy(), SAM_FILE, "oncepress.sqlite*"];
    let missing: String = names
        .iter()
        .filter(|name| !ignored.lines().any(|line| line == **name))
        .map(|name| format!("{name}\n"))
        .collect();
    if !missing.is_empty() {
        let gap = if ignored.is_empty() || ignored.ends_with('\n') { "" } else { "\n" };
        OpenOptions::new()
            .create(true)
            .append(true)
            .open(&ignore_file)?
            .write_all(format!("{gap}{missing}").as_bytes())?;
    }
    for (path, content) in [(env_file, env), (sam_file, sam.to_string())] {
        // An old file would keep its wider permissions.
        std::fs::remove_file(path).ok();
        private_file()
            .open(path)
            .and_then(|mut file| file.write_all(content.as_bytes()))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}
