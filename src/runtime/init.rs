//! `oncepress init`: asks for each setting, checks it at once, and saves them all.

use super::assemble;
use super::doctor::{self, Check, Verdict};
use super::output::{explain, say};
use super::private_files::{SAM_FILE, save_settings};
use super::settings::Settings;
use crate::chat::update;
use anyhow::{bail, ensure};
use std::io::{IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

const OWNER_WAIT: Duration = Duration::from_secs(45);

pub async fn run(environment: &Settings, env_file: &Path, force: bool) -> anyhow::Result<()> {
    let sam_file = env_file.with_file_name(SAM_FILE);
    for file in [env_file, &sam_file] {
        ensure!(
            force || !file.exists(),
            "{} exists; use --force to replace it",
            file.display()
        );
    }
    let mut settings = environment.clone();
    loop {
        ask(
            &mut settings,
            "TELEGRAM_BOT_TOKEN",
            "Telegram bot token (send /newbot to @BotFather)",
            "",
        )?;
        if report(&settings, &[doctor::bot(&settings).await])? {
            break;
        }
    }
    let found = find_owner(&settings).await?.map(|id| id.to_string());
    ask_until(
        &mut settings,
        "TELEGRAM_OWNER_IDS",
        "Your Telegram id",
        &found.unwrap_or_default(),
        |settings| Ok(settings.owners().map(drop)?),
    )?;
    let zone = jiff::tz::TimeZone::system();
    let is_blog = |settings: &Settings| Ok(settings.blog().map(drop)?);
    ask_until(
        &mut settings,
        "BLOG_LANGUAGES",
        "The blog's languages, the one you write in first",
        "ko,en,ja",
        is_blog,
    )?;
    ask_until(
        &mut settings,
        "BLOG_TIMEZONE",
        "Time zone",
        zone.iana_name().unwrap_or("UTC"),
        is_blog,
    )?;
    ask_until(
        &mut settings,
        "BLOG_URL",
        "The site's address (optional)",
        "",
        is_blog,
    )?;
    loop {
        if !ask(
            &mut settings,
            "BLOG_REPO",
            "Repository (owner/name, or the path of a local clone)",
            "",
        )?
        .starts_with(['/', '.'])
        {
            ask(
                &mut settings,
                "GITHUB_TOKEN",
                "GitHub token (fine-grained; Contents: write, Actions: read)",
                "",
            )?;
        }
        let checks = doctor::repository(&settings).await;
        if report(&settings, &checks)? || checks[0].verdict == Verdict::Ok {
            break;
        }
    }
    loop {
        if !ask(
            &mut settings,
            "MODEL_API_URL",
            "Model server (blank for Gemini)",
            "",
        )?
        .is_empty()
        {
            ask(&mut settings, "MODEL_WRITER", "Model name", "")?;
        }
        ask(
            &mut settings,
            "MODEL_API_KEY",
            "Model key (blank for none)",
            "",
        )?;
        if report(&settings, &[doctor::model_key(&settings).await])? {
            break;
        }
    }
    save_settings(&settings, env_file, &sam_file)?;
    say(format!(
        "\nSaved {} and {SAM_FILE}. Next: `oncepress serve`, or `sam build && sam deploy`.",
        env_file.display()
    ))
}

/// The sender of the next private message. The owner still confirms it, since anyone can write to a bot.
async fn find_owner(settings: &Settings) -> anyhow::Result<Option<i64>> {
    let telegram = assemble::telegram(settings)?;
    say("Now send your bot any message in Telegram…")?;
    let updates = telegram.updates(None, OWNER_WAIT).await.unwrap_or_default();
    let private = |raw: &serde_json::Value| {
        update::parse(&raw.to_string()).filter(|incoming| incoming.place.chat == incoming.sender)
    };
    let Some((raw, incoming)) = updates
        .iter()
        .rev()
        .find_map(|raw| Some((raw, private(raw)?)))
    else {
        return say("No message came. The bot answers /start with your id.").map(|()| None);
    };
    telegram
        .updates(Some(incoming.update_id + 1), Duration::ZERO)
        .await
        .ok();
    say(format!(
        "A message came from {}, whose id is {}.",
        raw["message"]["from"]["first_name"], incoming.sender
    ))?;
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

fn ask(
    settings: &mut Settings,
    name: &str,
    question: &str,
    default: &str,
) -> anyhow::Result<String> {
    let shown_default = if default.is_empty() {
        String::new()
    } else {
        format!(" [{default}]")
    };
    write!(std::io::stdout(), "{question}{shown_default}: ")
        .and_then(|()| std::io::stdout().flush())?;
    let mut answer = String::new();
    if std::io::stdin().is_terminal() && (name.ends_with("TOKEN") || name.ends_with("KEY")) {
        answer = rpassword::read_password()?;
    } else if std::io::stdin().read_line(&mut answer)? == 0 {
        bail!("the input ended before {name} was given, so nothing was saved");
    }
    let answer = Some(answer.trim())
        .filter(|answer| !answer.is_empty())
        .unwrap_or(default);
    settings.set(name, answer);
    Ok(answer.to_owned())
}

/// Returns whether none has failed.
fn report(settings: &Settings, checks: &[Check]) -> anyhow::Result<bool> {
    checks.iter().try_for_each(|check| {
        say(format!(
            "  {}: {}",
            check.verdict,
            settings.secrets().redact(&check.detail)
        ))
    })?;
    Ok(checks.iter().all(|check| check.verdict != Verdict::Fail))
}
