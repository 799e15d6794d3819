//! `oncepress init`: asks for each setting, checks it at once, and saves them all.

use super::assemble;
use super::doctor::{self, Check, Verdict};
use super::output::{prompt, say};
use super::private_files::{SAM_FILE, save_settings};
use super::settings::{SettingError, Settings};
use crate::chat::update;
use crate::repo::NEW_TOKEN_PAGE;
use anyhow::{bail, ensure};
use std::io::IsTerminal;
use std::path::Path;
use std::time::Duration;

/// Time to pick up a phone and write to the bot.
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
    ask_bot_token(&mut settings).await?;
    ask_owner(&mut settings).await?;
    ask_blog(&mut settings)?;
    ask_repository(&mut settings).await?;
    ask_model(&mut settings).await?;
    save_settings(&settings, env_file, &sam_file)?;
    say(format!(
        "\nSaved {} and {SAM_FILE}. Next: `oncepress serve`, or `sam build && sam deploy`.",
        env_file.display()
    ))
}

async fn ask_bot_token(settings: &mut Settings) -> anyhow::Result<()> {
    let question = "Telegram bot token (send /newbot to @BotFather)";
    loop {
        ask(settings, "TELEGRAM_BOT_TOKEN", question, "")?;
        if report(settings, &[doctor::bot(settings).await])? {
            return Ok(());
        }
    }
}

async fn ask_owner(settings: &mut Settings) -> anyhow::Result<()> {
    let default = match find_owner(settings).await? {
        Some(id) => id.to_string(),
        None => String::new(),
    };
    ask_until_valid(
        settings,
        "TELEGRAM_OWNER_IDS",
        "Your Telegram id",
        &default,
        Settings::owners,
    )
}

fn ask_blog(settings: &mut Settings) -> anyhow::Result<()> {
    let zone = jiff::tz::TimeZone::system();
    let questions = [
        (
            "BLOG_LANGUAGES",
            "The blog's languages, the one you write in first (empty for the site's own)",
            "",
        ),
        (
            "BLOG_TIMEZONE",
            "Time zone",
            zone.iana_name().unwrap_or("UTC"),
        ),
        ("BLOG_URL", "The site's address (optional)", ""),
    ];
    for (name, question, default) in questions {
        ask_until_valid(settings, name, question, default, Settings::blog)?;
    }
    Ok(())
}

async fn ask_repository(settings: &mut Settings) -> anyhow::Result<()> {
    loop {
        let question = "Repository (owner/name, or the path of a local clone)";
        let repository = ask(settings, "BLOG_REPO", question, "")?;
        if !repository.starts_with(['/', '.']) {
            say(format!(
                "Make a token for that repository at {NEW_TOKEN_PAGE}"
            ))?;
            let question = "GitHub token";
            ask(settings, "GITHUB_TOKEN", question, "")?;
        }
        let checks = doctor::repository(settings).await;
        report(settings, &checks)?;
        // The first check is access. A layout that is not recognised can be put right later.
        if checks[0].verdict == Verdict::Ok {
            return Ok(());
        }
    }
}

async fn ask_model(settings: &mut Settings) -> anyhow::Result<()> {
    loop {
        let server = ask(
            settings,
            "MODEL_API_URL",
            "Model server (blank for Gemini)",
            "",
        )?;
        if !server.is_empty() {
            ask(settings, "MODEL_WRITER", "Model name", "")?;
        }
        ask(settings, "MODEL_API_KEY", "Model key (blank for none)", "")?;
        if report(settings, &doctor::models(settings).await)? {
            return Ok(());
        }
    }
}

/// The sender of the next private message. The owner still confirms it, since anyone can write to a bot.
async fn find_owner(settings: &Settings) -> anyhow::Result<Option<i64>> {
    let telegram = assemble::telegram(settings)?;
    say("Now send your bot any message in Telegram…")?;
    let updates = telegram.updates(None, OWNER_WAIT).await.unwrap_or_default();
    for polled in updates.iter().rev() {
        let Some(incoming) = update::parse(&polled.body) else {
            continue;
        };
        if incoming.place.chat != incoming.sender {
            continue;
        }
        // Confirms the message, so that the bot does not take it for a note.
        telegram
            .updates(Some(polled.id + 1), Duration::ZERO)
            .await
            .ok();
        // As JSON, a stranger's name cannot drive the terminal.
        let name = serde_json::json!(update::sender_name(&polled.body));
        say(format!(
            "A message came from {name}, whose id is {}.",
            incoming.sender
        ))?;
        return Ok(Some(incoming.sender));
    }
    say("No message came. The bot answers /start with your id.")?;
    Ok(None)
}

fn ask_until_valid<T>(
    settings: &mut Settings,
    name: &str,
    question: &str,
    default: &str,
    read: fn(&Settings) -> Result<T, SettingError>,
) -> anyhow::Result<()> {
    loop {
        ask(settings, name, question, default)?;
        match read(settings) {
            Ok(_) => return Ok(()),
            Err(error) => say(format!("  {error}"))?,
        }
    }
}

fn ask(
    settings: &mut Settings,
    name: &str,
    question: &str,
    default: &str,
) -> anyhow::Result<String> {
    if default.is_empty() {
        prompt(&format!("{question}: "))?;
    } else {
        prompt(&format!("{question} [{default}]: "))?;
    }
    let mut answer = String::new();
    if std::io::stdin().is_terminal() && (name.ends_with("TOKEN") || name.ends_with("KEY")) {
        answer = rpassword::read_password()?;
    } else if std::io::stdin().read_line(&mut answer)? == 0 {
        bail!("the input ended before {name} was given, so nothing was saved");
    }
    let answer = match answer.trim() {
        "" => default,
        given => given,
    };
    settings.set(name, answer);
    Ok(answer.to_owned())
}

/// Returns whether none has failed.
fn report(settings: &Settings, checks: &[Check]) -> anyhow::Result<bool> {
    for check in checks {
        let detail = settings.secrets().redact(&check.detail);
        say(format!("  {}: {detail}", check.verdict))?;
    }
    Ok(checks.iter().all(|check| check.verdict != Verdict::Fail))
}
