//! `oncepress doctor`: one check for each thing that can be set up wrongly, each failure with its cure.

use super::output::explain;
use super::settings::{RepoSettings, Settings};
use super::{assemble, layout_report};
use crate::bot::{self, Locale};
use crate::chat::Chat;
use crate::failure::{Cause, Failure, Service};
use crate::model::{Meter, Prompt, Role, Turn};
use crate::repo::{GitHub, Repo};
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
    match webhook_state(settings).await {
        Ok(check) => check,
        Err(error) => Check::of("webhook", Err(error)),
    }
}

async fn webhook_state(settings: &Settings) -> anyhow::Result<Check> {
    let info = assemble::telegram(settings)?.webhook_info().await?;
    let Some(url) = info.url else {
        if settings.get("TABLE_NAME").is_some() {
            bail!(
                "No webhook is set. Run `oncepress webhook set URL` with the stack's WebhookUrl."
            );
        }
        return Ok(Check::of(
            "webhook",
            Ok("none, so `oncepress serve` can poll".into()),
        ));
    };
    let pending = info.pending_update_count;
    let Some(error) = info.last_error_message else {
        return Ok(Check::of(
            "webhook",
            Ok(format!("{url}, {pending} updates waiting")),
        ));
    };
    if pending > 0 {
        let cure = "If the function is paused, run `oncepress resume`. After a 401, run `oncepress webhook set URL`.";
        bail!("{pending} updates are waiting, and the last error was \"{error}\". {cure}");
    }
    let detail = format!("{url} has no backlog, but its last error was \"{error}\".");
    Ok(Check::warning("webhook", detail))
}

/// Access first, then the branch's rules and the layout.
pub async fn repository(settings: &Settings) -> Vec<Check> {
    match repository_state(settings).await {
        Ok(checks) => checks,
        Err(error) => vec![Check::of("repository", Err(error))],
    }
}

async fn repository_state(settings: &Settings) -> anyhow::Result<Vec<Check>> {
    let repo = settings.repo()?;
    let repository = assemble::repo(&repo);
    let (head, site) = bot::open_site(&*repository, &settings.blog()?).await?;
    let rules = match &repo {
        RepoSettings::GitHub(github) => GitHub::new(github).check_access(&head.branch).await?,
        RepoSettings::Local { .. } => Vec::new(),
    };
    let mut position = format!("{} is at {}", head.branch, head.commit.short());
    if let Some(expiry) = repository.token_expiry().await? {
        position.push_str(&format!(
            "; the token expires on {}",
            expiry.strftime("%Y-%m-%d")
        ));
    }
    let mut checks = vec![Check::of("repository", Ok(position)), branch_rules(rules)];
    match site {
        Ok(site) => checks.extend(layout_checks(&*repository, site).await?),
        Err(problem) => checks.push(Check::of(
            "layout",
            Err(anyhow!(Locale::English.problem(&problem))),
        )),
    }
    Ok(checks)
}

async fn layout_checks(repo: &dyn Repo, mut site: Site) -> anyhow::Result<Vec<Check>> {
    let ids = layout_report::files(&site);
    let texts = repo.texts(&ids).await?;
    site.add_texts(ids, texts);
    let report = layout_report::of(&site);
    let mut checks = vec![Check::of(
        "layout",
        report.map_err(|problem| anyhow!(Locale::English.problem(&problem))),
    )];
    for doubt in layout_report::doubts(&site) {
        checks.push(Check::warning("layout", doubt));
    }
    Ok(checks)
}

fn branch_rules(mut rules: Vec<String>) -> Check {
    rules.retain(|rule| BLOCKING_RULES.contains(&rule.as_str()));
    if rules.is_empty() {
        return Check::of("branch rules", Ok("no ruleset blocks a push".into()));
    }
    let failure = Service::GitHub.failed(Cause::ProtectedBranch, rules.join(", "));
    Check::warning("branch rules", Locale::English.failure(&failure))
}

pub async fn models(settings: &Settings) -> Vec<Check> {
    let model = match assemble::model(settings) {
        Ok(Some(model)) => model,
        Ok(None) => {
            let detail = "None is set, so posts are not written or translated. Set MODEL_API_KEY.";
            return vec![Check::warning("model", detail.into())];
        }
        Err(error) => return vec![Check::of("model", Err(error.into()))],
    };
    let listed = model.available().await.unwrap_or_default();
    let mut checks = Vec::new();
    for (check, role) in [
        ("writer", Role::Writer),
        ("translator", Role::Translator),
        ("chat model", Role::Chat),
    ] {
        let name = model.name(role);
        // A call would spend scarce quota, so only a model that the server does not list is asked.
        if listed.iter().any(|listed| listed == name) {
            checks.push(Check::of(check, Ok(format!("{name} is offered"))));
            continue;
        }
        let result = match model
            .complete(&probe(role), &Meter::default(), &mut |_| {})
            .await
        {
            Ok(_) => Ok(format!("{name} answers")),
            Err(failure) if failure.cause == Cause::DailyQuota => {
                checks.push(Check::warning(check, Locale::English.failure(&failure)));
                continue;
            }
            Err(failure) => Err(failure.into()),
        };
        checks.push(Check::of(check, result));
    }
    checks
}

/// The cheapest prompt that shows whether a model answers.
fn probe(role: Role) -> Prompt {
    let question = Turn {
        text: "OK?".into(),
        ..Turn::default()
    };
    Prompt {
        role,
        system: "Reply with OK.".into(),
        turns: vec![question],
        expected_tokens: 1,
    }
}
