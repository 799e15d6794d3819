//! Everything that a worker needs.

use super::budget::Allowance;
use super::core::Core;
use super::known_facts::KnownFacts;
use super::site_reader::SiteReader;
use crate::bot::request::command::Invocation;
use crate::chat::Chat;
use crate::failure::Failure;
use crate::model::Model;
use crate::repo::Repo;
use crate::site::content::layout::BlogSettings;
use crate::visitor::Visitor;
use crate::web::Web;
use std::sync::Arc;

pub struct Bot {
    pub core: Core,
    pub chat: Arc<dyn Chat>,
    pub repo: Arc<dyn Repo>,
    pub model: Option<Model>,
    pub web: Web,
    pub visitor: Arc<dyn Visitor>,
    pub blog: BlogSettings,
    pub allowance: Allowance,
    pub known_facts: KnownFacts,
}

impl Bot {
    pub(in crate::bot) fn sites(&self) -> SiteReader<'_> {
        SiteReader {
            core: &self.core,
            repo: &*self.repo,
            blog: &self.blog,
            known_facts: &self.known_facts,
        }
    }

    /// In a group, a command can name another bot.
    pub(in crate::bot) async fn is_meant_by(
        &self,
        invocation: &Invocation,
    ) -> Result<bool, Failure> {
        match &invocation.addressee {
            Some(name) => Ok(name.eq_ignore_ascii_case(&self.chat.username().await?)),
            None => Ok(true),
        }
    }
}
