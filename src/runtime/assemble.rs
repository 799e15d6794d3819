//! Putting a bot together from its settings.

use super::settings::{RepoSettings, SettingError, Settings};
use crate::addresses::is_public;
use crate::bot::{Bot, Core};
use crate::chat::{Chat, Telegram};
use crate::clock::Clock;
use crate::model::Model;
use crate::repo::{GitHub, LocalGit, Repo};
use crate::store::Store;
use crate::visitor::WebVisitor;
use crate::web::Web;
use std::sync::Arc;

pub fn core(settings: &Settings, store: Arc<dyn Store>) -> Result<Core, SettingError> {
    Ok(Core {
        bot_id: settings.telegram()?.bot_id,
        owners: settings.owners()?,
        store,
        clock: Clock::system(),
        lease: settings.lease()?,
        secrets: settings.secrets(),
    })
}

pub fn bot(settings: &Settings, core: Core) -> Result<Bot, SettingError> {
    bot_with(
        settings,
        core,
        Arc::new(telegram(settings)?),
        repo(&settings.repo()?),
    )
}

pub fn bot_with(
    settings: &Settings,
    core: Core,
    chat: Arc<dyn Chat>,
    repo: Arc<dyn Repo>,
) -> Result<Bot, SettingError> {
    let blog = settings.blog()?;
    let allowance = settings.allowance()?;
    Ok(Bot {
        core,
        chat,
        repo,
        model: model(settings)?,
        web: Web::new(is_public),
        visitor: Arc::new(WebVisitor::new(blog.url.as_ref(), is_public)),
        blog,
        allowance,
        known_facts: Default::default(),
    })
}

/// Finds every mistake that [`core`] and [`bot`] would, without building a client.
pub fn validate(settings: &Settings) -> Result<(), SettingError> {
    settings.telegram()?;
    settings.owners()?;
    settings.lease()?;
    settings.repo()?;
    settings.blog()?;
    settings.model()?;
    settings.allowance()?;
    Ok(())
}

pub fn telegram(settings: &Settings) -> Result<Telegram, SettingError> {
    settings
        .telegram()
        .map(|telegram| Telegram::new(&telegram.api, &telegram.token))
}

pub fn model(settings: &Settings) -> Result<Option<Model>, SettingError> {
    Ok(settings
        .model()?
        .map(|model| Model::new(model, settings.secrets())))
}

pub fn repo(settings: &RepoSettings) -> Arc<dyn Repo> {
    match settings {
        RepoSettings::GitHub(github) => Arc::new(GitHub::new(github)),
        RepoSettings::Local { folder, branch } => Arc::new(LocalGit::new(folder, branch.clone())),
    }
}
