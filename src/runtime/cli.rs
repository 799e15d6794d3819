//! The command line.

use super::doctor::{self, Verdict};
use super::output::{explain, say};
use super::private_files::{open_sqlite, read_env_file};
use super::settings::{SettingError, Settings};
use super::{assemble, aws, init, jobs_command, logging, pause, register, serve, try_it};
use crate::bot::control::Control;
use crate::secrets::Secrets;
use crate::store::{Sqlite, Store};
use anyhow::{Context, ensure};
use clap::{Parser, Subcommand};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

const DEFAULT_ENV_FILE: &str = ".env";
const DEFAULT_STACK: &str = "oncepress";
const USAGE_ERROR: u8 = 2;

/// Turn a chat into a multilingual blog post, in one Git commit, exactly once
#[derive(Parser)]
#[command(
    name = "oncepress",
    version,
    after_help = "Exit status: 0 on success, 1 on a failure, 2 for a wrong argument or setting."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Read settings that the environment lacks from this file [default: .env]
    #[arg(long, global = true, value_name = "FILE")]
    env_file: Option<PathBuf>,
    /// Use the settings and the table of this deployed stack
    #[arg(long, global = true, value_name = "NAME")]
    stack: Option<String>,
    /// The SQLite store, used unless a table is named
    #[arg(
        long,
        global = true,
        value_name = "FILE",
        default_value = "oncepress.sqlite"
    )]
    db: PathBuf,
}

#[derive(Subcommand)]
enum Command {
    /// Chat with the bot in this terminal, on a starter blog or a copy of yours; needs no account
    Try {
        /// A clone of your blog, which is not changed; or where to keep the starter
        #[arg(default_value = "demo")]
        dir: PathBuf,
    },
    /// Ask for the tokens, check each, and save them for `serve` and the deploy
    Init {
        /// Replace the files if they exist
        #[arg(long)]
        force: bool,
    },
    /// Run the bot against Telegram by long polling, on SQLite
    Serve,
    /// Check the webhook, repository, layout, models and store
    Doctor {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Show jobs beside their notices, or act on one
    Jobs {
        #[arg(requires = "id")]
        action: Option<Control>,
        /// A job's id for retry and cancel, or a notice's for resend and seen
        id: Option<String>,
        /// Print JSON
        #[arg(long, conflicts_with = "action")]
        json: bool,
    },
    /// Register or remove Telegram's webhook
    #[command(subcommand)]
    Webhook(Webhook),
    /// Stop the deployed function at once
    Pause,
    /// Let the deployed function run again
    Resume {
        /// First discard Telegram's backlog and the jobs that have not started
        #[arg(long)]
        drop_pending: bool,
    },
}

#[derive(Subcommand)]
enum Webhook {
    /// Register URL with its secret, the allowed updates and the command menu
    Set { url: url::Url },
    /// Remove the webhook, so that `serve` can poll
    Delete,
}

pub async fn run() -> ExitCode {
    let cli = Cli::parse();
    let settings = match cli.settings().await {
        Ok(settings) => settings,
        Err(error) => return report(&error, &Secrets::default()),
    };
    match cli.execute(&settings).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => report(&error, &settings.secrets()),
    }
}

fn report(error: &anyhow::Error, secrets: &Secrets) -> ExitCode {
    if error
        .downcast_ref::<std::io::Error>()
        .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {}", secrets.redact(&explain(error)));
    if error.is::<SettingError>() {
        USAGE_ERROR.into()
    } else {
        ExitCode::FAILURE
    }
}

impl Cli {
    async fn settings(&self) -> anyhow::Result<Settings> {
        if let Some(stack) = self.stack() {
            return Ok(aws::deployed_settings(stack)
                .await?
                .or(Settings::from_environment()));
        }
        let is_read = !matches!(self.command, Command::Init { .. })
            && (self.env_file.is_some() || self.env_file().exists());
        let from_file = if is_read {
            read_env_file(self.env_file())?
        } else {
            Settings::default()
        };
        Ok(Settings::from_environment().or(from_file))
    }

    async fn execute(&self, settings: &Settings) -> anyhow::Result<()> {
        match &self.command {
            Command::Try { dir } => try_it::run(dir, settings).await,
            Command::Init { force } => init::run(settings, self.env_file(), *force).await,
            Command::Serve => {
                assemble::validate(settings)?;
                logging::start(tracing::Level::INFO);
                serve::run(settings, open_sqlite(&self.db)?).await
            }
            Command::Doctor { json } => self.doctor(settings, *json).await,
            Command::Jobs {
                action: Some(action),
                id: Some(id),
                ..
            } => jobs_command::act(&*self.store(settings).await?, *action, id).await,
            Command::Jobs { json, .. } => {
                jobs_command::list(&*self.store(settings).await?, *json).await
            }
            Command::Webhook(Webhook::Set { url }) => register::webhook(settings, url)
                .await
                .and_then(|()| say("The webhook and the command menu are set.")),
            Command::Webhook(Webhook::Delete) => {
                assemble::telegram(settings)?.delete_webhook(false).await?;
                say("The webhook is removed.")
            }
            Command::Pause => {
                pause::pause(
                    self.stack().unwrap_or_default(),
                    &*self.store(settings).await?,
                )
                .await
            }
            Command::Resume { drop_pending } => {
                pause::resume(
                    self.stack().unwrap_or_default(),
                    settings,
                    &*self.store(settings).await?,
                    *drop_pending,
                )
                .await
            }
        }
    }

    async fn doctor(&self, settings: &Settings, as_json: bool) -> anyhow::Result<()> {
        let store = if self.db.exists() || settings.table().is_ok() {
            self.store(settings).await
        } else {
            self.scratch_store()
        };
        let checks = doctor::examine(settings, store).await;
        if as_json {
            say(serde_json::to_string_pretty(&checks)?)?;
        } else {
            for check in &checks {
                say(format!(
                    "{:<4}  {:<12}  {}",
                    check.verdict, check.name, check.detail
                ))?;
            }
        }
        let has_failure = checks.iter().any(|check| check.verdict == Verdict::Fail);
        ensure!(!has_failure, "some checks failed");
        Ok(())
    }

    fn stack(&self) -> Option<&str> {
        let named = self.stack.as_deref();
        match self.command {
            Command::Pause | Command::Resume { .. } => named.or(Some(DEFAULT_STACK)),
            _ => named,
        }
    }

    fn env_file(&self) -> &Path {
        self.env_file
            .as_deref()
            .unwrap_or(Path::new(DEFAULT_ENV_FILE))
    }

    async fn store(&self, settings: &Settings) -> anyhow::Result<Arc<dyn Store>> {
        if let Ok(table) = settings.table() {
            return Ok(aws::table(&aws::discovered().await, table));
        }
        ensure!(
            self.db.exists(),
            "there is no store at {}; name one with --db, or a deployment with --stack",
            self.db.display()
        );
        open_sqlite(&self.db)
    }

    /// Shows that a store could be made where `serve` would make it, and leaves none.
    fn scratch_store(&self) -> anyhow::Result<Arc<dyn Store>> {
        let folder = self
            .db
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        tempfile::tempfile_in(folder).with_context(|| {
            format!(
                "cannot create {}; choose another place with --db",
                self.db.display()
            )
        })?;
        Ok(Arc::new(Sqlite::open(Path::new(":memory:"))?))
    }
}
