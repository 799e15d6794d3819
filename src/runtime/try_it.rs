//! `oncepress try`: the same bot in a terminal, on a local blog.

use super::output::{prompt, say};
use super::private_files::open_sqlite;
use super::settings::Settings;
use super::{assemble, starter};
use crate::bot::{Bot, Core, Locale, Wake};
use crate::chat::{Incoming, Place, Terminal};
use crate::clock::Clock;
use crate::repo::LocalGit;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, BufReader};

const STORE_FILE: &str = "oncepress.sqlite";
const OWNER: i64 = 1;
/// Short, so that a run that was interrupted does not hold up the next.
const LEASE: Duration = Duration::from_secs(6);
const TICK: Duration = Duration::from_secs(1);
const MICROSECONDS_PER_SECOND: i64 = 1_000_000;
const PLACE: Place = Place {
    chat: OWNER,
    topic: None,
};

pub async fn run(dir: &Path, settings: &Settings) -> anyhow::Result<()> {
    let zone = jiff::tz::TimeZone::system();
    let defaults = [
        ("BLOG_URL", "http://localhost:5173"),
        ("BLOG_TIMEZONE", zone.iana_name().unwrap_or("UTC")),
    ];
    let settings = settings.clone().or(Settings::from_iter(defaults));
    let locale = Locale::from_tag(system_language(&settings));
    let has_model = settings.model()?.is_some();
    // The copy is removed when this is dropped, so that the next run starts from the clone as it is then.
    let scratch = tempfile::tempdir()?;
    let clone = owners_clone(dir);
    let home = if clone.is_some() { scratch.path() } else { dir };
    let blog = home.join("blog");
    if let Some(clone) = &clone {
        LocalGit::copy(clone, &blog).await?;
        say(locale.working_on_a_copy(clone.display(), blog.display()))?;
    } else if !blog.join(".git").exists() {
        let languages = starter_languages(locale);
        let with_languages = settings
            .clone()
            .or(Settings::from_iter([("BLOG_LANGUAGES", languages)]));
        starter::create(&blog, &with_languages.blog()?.languages).await?;
        say(locale.made_a_starter(blog.display()))?;
    }
    let terminal = Arc::new(Terminal::new(home.join("files")));
    let store = open_sqlite(&home.join(STORE_FILE))?;
    let core = Core {
        bot_id: "terminal".into(),
        owners: vec![OWNER],
        store,
        clock: Clock::system(),
        lease: LEASE,
        secrets: settings.secrets(),
    };
    let bot = assemble::bot_with(
        &settings,
        core,
        terminal.clone(),
        Arc::new(LocalGit::new(&blog, None)),
    )?;
    say(if has_model {
        locale.try_with_a_model()
    } else {
        locale.try_without_a_model()
    })?;
    say(locale.try_keys() + "\n")?;
    converse(&bot, &terminal, &settings).await
}

/// A repository that no earlier run has made, and that must therefore not be written to.
fn owners_clone(dir: &Path) -> Option<PathBuf> {
    let blog = dir.join("blog");
    if dir.join(STORE_FILE).exists() && blog.join(".git").exists() && !dir.join(".git").exists() {
        return None;
    }
    [dir.to_owned(), blog]
        .into_iter()
        .find(|folder| folder.join(".git").exists())
}

fn system_language(settings: &Settings) -> Option<&str> {
    ["LC_ALL", "LC_MESSAGES", "LANG"]
        .iter()
        .find_map(|name| settings.get(name))
}

/// The visitor's own comes first, since that is what their notes will be in.
fn starter_languages(locale: Locale) -> &'static str {
    match locale {
        Locale::English => "en,ko,ja",
        Locale::Korean => "ko,en,ja",
        Locale::Japanese => "ja,en,ko",
    }
}

async fn converse(bot: &Bot, terminal: &Terminal, settings: &Settings) -> anyhow::Result<()> {
    let language = system_language(settings).map(str::to_owned);
    let mut keyboard = Keyboard::new();
    let mut last_id = 0;
    run_due(bot).await?;
    while let Some(line) = keyboard.next_message(bot).await? {
        let now = bot.core.clock.now().as_microsecond();
        last_id = now.max(last_id + 1);
        let (tapped, content) = terminal.interpret(&line, last_id / MICROSECONDS_PER_SECOND);
        let message_id = tapped.unwrap_or(last_id % MICROSECONDS_PER_SECOND);
        let incoming = Incoming {
            update_id: last_id,
            place: PLACE,
            sender: OWNER,
            language: language.clone(),
            message_id,
            content,
        };
        if let Some(wake) = bot.core.accept(incoming).await?.wake {
            finish(bot, wake).await?;
        }
    }
    Ok(())
}

/// Waits out another run's lease, so that piped input is answered line by line.
async fn finish(bot: &Bot, wake: Wake) -> anyhow::Result<()> {
    bot.work_through(wake.clone(), None).await?;
    while !bot.is_idle(&wake).await? {
        tokio::time::sleep(TICK).await;
        bot.work_through(wake.clone(), None).await?;
    }
    Ok(())
}

async fn run_due(bot: &Bot) -> anyhow::Result<()> {
    for wake in bot.tick(bot.core.due().await?).await {
        bot.work_through(wake, None).await?;
    }
    Ok(())
}

struct Keyboard {
    lines: tokio::io::Split<BufReader<tokio::io::Stdin>>,
    is_terminal: bool,
}

impl Keyboard {
    fn new() -> Self {
        Self {
            lines: BufReader::new(tokio::io::stdin()).split(b'\n'),
            is_terminal: std::io::stdin().is_terminal(),
        }
    }

    /// A line that ends in a backslash goes on in the next. The bot ticks while it waits.
    async fn next_message(&mut self, bot: &Bot) -> anyhow::Result<Option<String>> {
        let mut message = String::new();
        loop {
            if self.is_terminal {
                prompt(if message.is_empty() { "you> " } else { "...  " })?;
            }
            let line = loop {
                match tokio::time::timeout(TICK, self.lines.next_segment()).await {
                    Ok(line) => break line?,
                    Err(_) => run_due(bot).await?,
                }
            };
            let Some(line) = line else {
                if message.trim().is_empty() {
                    return Ok(None);
                }
                return Ok(Some(message));
            };
            let line =
                String::from_utf8(line).map_err(|_| anyhow::anyhow!("the input is not UTF-8"))?;
            message.push_str(line.trim_start_matches('\u{feff}').trim_end_matches('\r'));
            if message.ends_with('\\') {
                message.replace_range(message.len() - 1.., "\n");
            } else if message.trim().is_empty() {
                message.clear();
            } else {
                if !self.is_terminal {
                    say(format!("you> {}", bot.core.secrets.redact(&message)))?;
                }
                return Ok(Some(message));
            }
        }
    }
}
