//! `oncepress doctor`: one check for each thing that can be set up wrongly, each failure with its cure.

use super::assemble;
use super::output::explain;
use super::settings::{RepoSettings, Settings};
use crate::bot::{self, Locale};
use crate::chat::Chat;
use crate::failure::{Cause, Failure, Service};
use crate::model::{Meter, Prompt, Role, Turn};
use crate::repo::GitHub;
use crate::site::config::Section;
use crate::site::content::posts;
use crate::site::content::site::Site;
use crate::store::Store;
use anyhow::{anyhow, bail};
use serde::Serialize;
use std::sync::Arc;

/// Rules that refuse a direct, unsigned push unless the token's user may bypass them.
const BLOCKING_RULES: [&str; 6] = [
    "pull_request",
    "required_status_checks",
    "required_signatures",
    "required_deployments",
    "merge_queue",
    "update",
];

#[derive(Serialize)]
pub struct Check {
    pub name: &'static str,
    pub verdict: Verdict,
    pub detail: String,
    /// The failure may go away by itself.
    #[serde(skip)]
    pub is_transient: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    Ok,
    Warn,
    Fail,
}

impl Check {
    fn of(name: &'static str, result: anyhow::Result<String>) -> Self {
        match result {
            Ok(detail) => Self {
                name,
                verdict: Verdict::Ok,
                detail,
                is_transient: false,
            },
            Err(error) => Self {
                name,
                verdict: Verdict::Fail,
                detail: explain(&error),
                is_transient: error.downcast_ref().is_some_and(Failure::is_transient),
            },
        }
    }

    fn warning(name: &'static str, detail: String) -> Self {
        Self {
            name,
            verdict: Verdict::Warn,
            detail,
            is_transient: false,
        }
    }
}

pub async fn examine(settings: &Settings, store: anyhow::Result<Arc<dyn Store>>) -> Vec<Check> {
    let (bot, webhook, repository, models) = tokio::join!(
        bot(settings),
        webhook(settings),
        repository(settings),
        models(settings)
    );
    let mut checks = vec![
        Check::of("settings", well_formed(settings)),
        bot,
        Check::of("owners", owners(settings)),
        webhook,
    ];
    checks.extend(repository);
    checks.extend(models);
    checks.push(Check::of("store", due_records(store).await));
    for check in &mut checks {
        check.detail = settings.secrets().redact(&check.detail);
    }
    checks
}

fn well_formed(settings: &Settings) -> anyhow::Result<String> {
    assemble::validate(settings)?;
    Ok("all are well formed".into())
}

async fn due_records(store: anyhow::Result<Arc<dyn Store>>) -> anyhow::Result<String> {
    let due = store?.due(jiff::Timestamp::now()).await?;
    Ok(format!("{} records are due", due.len()))
}

pub async fn bot(settings: &Settings) -> Check {
    Check::of("telegram", bot_name(settings).await)
}

async fn bot_name(settings: &Settings) -> anyhow::Result<String> {
    let username = assemble::telegram(settings)?.username().await?;
    Ok(format!("@{username}"))
}

fn owners(settings: &Settings) -> anyhow::Result<String> {
    let owners = settings.owners()?;
    if owners.is_empty() {
        bail!(
            "Nobody can use the bot. Send it /start, and put the id that it answers with in TELEGRAM_OWNER_IDS."
        );
    }
    Ok(format!("{owners:?}"))
}

async fn webhook(settings: &Settings) -> Check {
    let checked = async {
        let info = assemble::telegram(settings)?.webhook_info().await?;
        let pending = info.pending_update_count;
        let cure = "If the function is paused, run `oncepress resume`. After a 401, run `oncepress webhook set URL`.";
        Ok(match (info.url, info.last_error_message) {
            (None, _) if settings.get("TABLE_NAME").is_some() => {
                bail!(
                    "No webhook is set. Run `oncepress webhook set URL` with the stack's WebhookUrl."
                )
            }
            (None, _) => Check::of("webhook", Ok("none, so `oncepress serve` can poll".into())),
            (Some(_), Some(error)) if pending > 0 => {
                bail!("{pending} updates are waiting, and the last error was \"{error}\". {cure}")
            }
            (Some(url), Some(error)) => Check::warning(
                "webhook",
                format!("{url} has no backlog, but its last error was \"{error}\"."),
            ),
            (Some(url), None) => {
                Check::of("webhook", Ok(format!("{url}, {pending} updates waiting")))
            }
        })
    };
    checked
        .await
        .unwrap_or_else(|error| Check::of("webhook", Err(error)))
}

/// Access first, then the branch's rules and the layout.
pub async fn repository(settings: &Settings) -> Vec<Check> {
    let checked = async {
        let repo = settings.repo()?;
        let (head, site) = bot::open_site(&*assemble::repo(&repo), &settings.blog()?).await?;
        let (may_push, mut rules) = match &repo {
            RepoSettings::GitHub(github) => GitHub::new(github).write_access(&head.branch).await?,
            RepoSettings::Local { .. } => (true, Vec::new()),
        };
        if !may_push {
            bail!(Service::GitHub.failed(Cause::NoAccess, "read only"));
        }
        rules.retain(|rule| BLOCKING_RULES.contains(&rule.as_str()));
        let rules = if rules.is_empty() {
            Check::of("branch rules", Ok("no ruleset blocks a push".into()))
        } else {
            Check::warning(
                "branch rules",
                Locale::English
                    .failure(&Service::GitHub.failed(Cause::ProtectedBranch, rules.join(", "))),
            )
        };
        let layout = site
            .map(|site| describe(&site))
            .map_err(|problem| anyhow!(Locale::English.problem(&problem)));
        Ok(vec![
            Check::of(
                "repository",
                Ok(format!("{} is at {}", head.branch, head.commit.short())),
            ),
            rules,
            Check::of("layout", layout),
        ])
    };
    checked
        .await
        .unwrap_or_else(|error| vec![Check::of("repository", Err(error))])
}

fn describe(site: &Site) -> String {
    let layout = &site.layout;
    let section = |section: &Section| {
        let places: Vec<_> = layout
            .folders_of(&section.name)
            .map(|folder| format!("{}/*{}.md", folder.path, folder.suffix))
            .collect();
        format!("/{} writes {}", section.command, places.join(", "))
    };
    let sections: Vec<_> = layout.sections.iter().map(section).collect();
    format!(
        "{} with {} posts; {}; images go in {}/",
        layout.generator.name(),
        posts::all(site).len(),
        sections.join("; "),
        layout.images
    )
}

/// Costs no quota.
pub async fn model_key(settings: &Settings) -> Check {
    let checked = async {
        let Some(model) = assemble::model(settings)? else {
            return Ok("none".into());
        };
        match model.available().await {
            Err(failure) if failure.cause == Cause::BadCredentials || failure.is_transient() => {
                Err(failure.into())
            }
            _ => Ok("the key is accepted".into()),
        }
    };
    Check::of("model", checked.await)
}

async fn models(settings: &Settings) -> Vec<Check> {
    let model = match assemble::model(settings) {
        Ok(Some(model)) => model,
        Ok(None) => {
            return vec![Check::warning(
                "model",
                "None is set, so posts are not written or translated. Set MODEL_API_KEY.".into(),
            )];
        }
        Err(error) => return vec![Check::of("model", Err(error.into()))],
    };
    let listed = model.available().await.unwrap_or_default();
    let mut checks = Vec::new();
    for (name, role) in [
        ("writer", Role::Writer),
        ("translator", Role::Translator),
        ("chat model", Role::Chat),
    ] {
        // A call would spend scarce quota, so only a model that the server does not list is asked.
        let probe = Prompt {
            role,
            system: "Reply with OK.".into(),
            turns: vec![Turn {
                text: "OK?".into(),
                ..Turn::default()
            }],
            expected_tokens: 1,
        };
        let result = if listed.iter().any(|listed| listed == model.name(role)) {
            Ok("is offered")
        } else {
            model
                .complete(&probe, &Meter::default(), &mut |_| {})
                .await
                .map(|_| "answers")
        };
        checks.push(Check::of(
            name,
            result
                .map(|how| format!("{} {how}", model.name(role)))
                .map_err(Into::into),
        ));
    }
    checks
}
