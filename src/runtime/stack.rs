//! The CloudFormation custom resource that registers the webhook with the stack, and unregisters it.
//!
//! It always answers, and it fails only a create or a forward update, so it can block no rollback and no delete.

use super::doctor::{self, Verdict};
use super::output::explain;
use super::settings::Settings;
use super::{assemble, register};
use crate::digest::digest;
use anyhow::{Context, bail};
use aws_lambda_events::cloudformation::{
    CloudFormationCustomResourceRequest, CloudFormationCustomResourceResponse as Response,
    CloudFormationCustomResourceResponseStatus as Status,
};
use backon::Retryable;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::time::Duration;
use url::Url;

/// Leaves time to answer before the function is stopped.
const PATIENCE: Duration = Duration::from_secs(35);
/// With its retries, the answer fits in the time that is left.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(4);
const ANSWER_RETRIES: usize = 3;
/// CloudFormation takes a response of at most 4,096 bytes.
const REASON_CHARS: usize = 1000;

/// All are kept, in order, because the resource's id is their digest.
type Properties = BTreeMap<String, Value>;
pub type Request = CloudFormationCustomResourceRequest<Value, Properties>;

#[derive(Clone, Copy, PartialEq, strum::Display)]
enum Operation {
    Create,
    Update,
    Rollback,
    Delete,
}

/// What the three kinds of request have in common.
struct Resource {
    operation: Operation,
    properties: Properties,
    /// `None` until it has been created.
    existing_id: Option<String>,
    response_url: String,
    stack_id: String,
    request_id: String,
    logical_id: String,
}

impl Resource {
    fn of(request: Request) -> anyhow::Result<Self> {
        match request {
            Request::Create(create) => Ok(Self {
                operation: Operation::Create,
                properties: create.resource_properties,
                existing_id: None,
                response_url: create.response_url,
                stack_id: create.stack_id,
                request_id: create.request_id,
                logical_id: create.logical_resource_id,
            }),
            Request::Update(update) => {
                // The id stands for the properties, so a return to the ones that it was made with is a rollback.
                let is_rollback = update.physical_resource_id == id_of(&update.resource_properties);
                let operation = if is_rollback {
                    Operation::Rollback
                } else {
                    Operation::Update
                };
                Ok(Self {
                    operation,
                    properties: update.resource_properties,
                    existing_id: Some(update.physical_resource_id),
                    response_url: update.response_url,
                    stack_id: update.stack_id,
                    request_id: update.request_id,
                    logical_id: update.logical_resource_id,
                })
            }
            Request::Delete(delete) => Ok(Self {
                operation: Operation::Delete,
                properties: delete.resource_properties,
                existing_id: Some(delete.physical_resource_id),
                response_url: delete.response_url,
                stack_id: delete.stack_id,
                request_id: delete.request_id,
                logical_id: delete.logical_resource_id,
            }),
            _ => bail!("an unknown kind of request"),
        }
    }

    fn property(&self, name: &str) -> Option<&str> {
        self.properties.get(name)?.as_str()
    }

    /// The properties name the bot that this request is about, which for a delete may no longer be the environment's.
    fn settings(&self, environment: &Settings) -> Settings {
        let mut own = Settings::default();
        if let Some(token) = self.property("TelegramBotToken") {
            own.set("TELEGRAM_BOT_TOKEN", token);
        }
        if let Some(api) = self.property("TelegramApiUrl") {
            own.set("TELEGRAM_API_URL", api);
        }
        own.or(environment.clone())
    }

    async fn apply(&self, settings: &Settings) -> anyhow::Result<()> {
        let url = self.property("Url").context("the resource has no Url")?;
        // The mark lets the delete that follows an update see that the webhook is no longer its own.
        let url = Url::parse_with_params(url, [("deployment", id_of(&self.properties))])?;
        match self.operation {
            Operation::Create | Operation::Update => check_and_register(settings, &url).await,
            Operation::Rollback => register::webhook(settings, &url).await,
            Operation::Delete => unregister(settings, &url).await,
        }
    }

    fn response(&self, has_failed: bool, reason: &str) -> Response {
        let mut response = Response::default();
        response.status = if has_failed {
            Status::Failed
        } else {
            Status::Success
        };
        response.reason = Some(reason.chars().take(REASON_CHARS).collect());
        response.physical_resource_id = match &self.existing_id {
            Some(id) if has_failed || self.operation == Operation::Delete => id.clone(),
            _ => id_of(&self.properties),
        };
        response.stack_id = self.stack_id.clone();
        response.request_id = self.request_id.clone();
        response.logical_resource_id = self.logical_id.clone();
        response
    }
}

pub async fn answer(environment: &Settings, request: Request) -> Result<(), lambda_runtime::Error> {
    let resource = Resource::of(request)?;
    let settings = resource.settings(environment);
    let reason = match tokio::time::timeout(PATIENCE, resource.apply(&settings)).await {
        Ok(Ok(())) => None,
        Ok(Err(error)) => Some(settings.secrets().redact(&explain(&error))),
        Err(_) => Some("Telegram, GitHub or the model did not answer in time".to_owned()),
    };
    let may_fail = matches!(resource.operation, Operation::Create | Operation::Update);
    let has_failed = may_fail && reason.is_some();
    tracing::info!(request = %resource.operation, has_failed, reason, "webhook resource");
    let response = resource.response(has_failed, &reason.unwrap_or_default());
    put_response(&resource.response_url, &response).await
}

fn id_of(properties: &Properties) -> String {
    digest([json!(properties).to_string()])
}

async fn put_response(url: &str, response: &Response) -> Result<(), lambda_runtime::Error> {
    let body = serde_json::to_string(response)?;
    let http = reqwest::Client::builder().timeout(ANSWER_TIMEOUT).build()?;
    let put = || async {
        http.put(url)
            .body(body.clone())
            .send()
            .await?
            .error_for_status()
    };
    let backoff = backon::ConstantBuilder::new().with_max_times(ANSWER_RETRIES);
    // The address is signed, so it stays out of the log.
    put.retry(backoff)
        .await
        .map_err(reqwest::Error::without_url)?;
    Ok(())
}

async fn check_and_register(settings: &Settings, url: &Url) -> anyhow::Result<()> {
    assemble::validate(settings)?;
    let (bot, repository, models) = tokio::join!(
        doctor::bot(settings),
        doctor::repository(settings),
        doctor::models(settings)
    );
    // A site that is not recognised yet, or a service that is down, is no reason to refuse the deploy.
    let mut checks = vec![bot];
    checks.extend(models);
    checks.extend(repository.into_iter().next());
    let mut reasons = Vec::new();
    for check in checks {
        if check.verdict == Verdict::Fail && !check.is_transient && !reasons.contains(&check.detail)
        {
            reasons.push(check.detail);
        }
    }
    if !reasons.is_empty() {
        bail!("{}", reasons.join(" "));
    }
    register::webhook(settings, url).await
}

async fn unregister(settings: &Settings, own: &Url) -> anyhow::Result<()> {
    let telegram = assemble::telegram(settings)?;
    let info = register::patiently(|| telegram.webhook_info()).await?;
    if info.url.as_ref() == Some(own) {
        register::patiently(|| telegram.delete_webhook(false)).await?;
    }
    Ok(())
}
