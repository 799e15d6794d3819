//! The CloudFormation custom resource that registers the webhook with the stack, and unregisters it.
//!
//! It always answers, and it fails only a create or a forward update, so it can block no rollback and no delete.

use super::doctor::{self, Verdict};
use super::output::explain;
use super::settings::Settings;
use super::{assemble, register};
use crate::digest::digest;
use anyhow::bail;
use backon::Retryable;
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use std::time::Duration;
use url::Url;

const PATIENCE: Duration = Duration::from_secs(35);

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Request {
    request_type: String,
    #[serde(rename = "ResponseURL")]
    response_url: String,
    stack_id: String,
    request_id: String,
    logical_resource_id: String,
    physical_resource_id: Option<String>,
    resource_properties: BTreeMap<String, serde_json::Value>,
}

pub async fn answer(environment: &Settings, request: Request) -> Result<(), lambda_runtime::Error> {
    let properties = &request.resource_properties;
    let text = |name: &str| {
        properties
            .get(name)
            .and_then(|value| value.as_str())
            .unwrap_or_default()
    };
    // The properties name the bot that this request is about, which for a delete may no longer be the environment's.
    let own = [
        ("TELEGRAM_BOT_TOKEN", text("TelegramBotToken")),
        ("TELEGRAM_API_URL", text("TelegramApiUrl")),
    ];
    let settings = Settings::from_iter(own).or(environment.clone());
    // The id stands for the properties, so a request to return to the ones that it was made with is a rollback.
    let id = digest([json!(properties).to_string()]);
    let is_rollback = request.physical_resource_id.as_ref() == Some(&id);
    let work = async {
        // The mark lets the delete that follows an update see that the webhook is no longer its own.
        let url = Url::parse_with_params(text("Url"), [("deployment", &id)])?;
        match request.request_type.as_str() {
            "Delete" => unregister(&settings, &url).await,
            _ if is_rollback => register::webhook(&settings, &url).await,
            _ => check_and_register(&settings, &url).await,
        }
    };
    let result = tokio::time::timeout(PATIENCE, work)
        .await
        .unwrap_or_else(|_| {
            Err(anyhow::anyhow!(
                "Telegram, GitHub or the model did not answer in time"
            ))
        });
    let reason = result
        .err()
        .map(|error| settings.secrets().redact(&explain(&error)));
    let has_failed = reason.is_some() && request.request_type != "Delete" && !is_rollback;
    tracing::info!(
        request = request.request_type,
        has_failed,
        reason,
        "webhook resource"
    );
    let kept_id = request
        .physical_resource_id
        .filter(|_| has_failed || request.request_type == "Delete");
    let response = json!({
        "Status": if has_failed { "FAILED" } else { "SUCCESS" },
        "Reason": reason.unwrap_or_default().chars().take(1000).collect::<String>(),
        "PhysicalResourceId": kept_id.unwrap_or(id),
        "StackId": request.stack_id,
        "RequestId": request.request_id,
        "LogicalResourceId": request.logical_resource_id,
    });
    let http = reqwest::Client::builder()
        .timeout(Duration::from_secs(4))
        .build()?;
    let put = || async {
        http.put(&request.response_url)
            .body(response.to_string())
            .send()
            .await?
            .error_for_status()
    };
    put.retry(backon::ConstantBuilder::new().with_max_times(3))
        .await
        .map(drop)
        .map_err(|error| error.without_url().into())
}

async fn check_and_register(settings: &Settings, url: &Url) -> anyhow::Result<()> {
    assemble::validate(settings)?;
    let (bot, repository, model) = tokio::join!(
        doctor::bot(settings),
        doctor::repository(settings),
        doctor::model_key(settings)
    );
    // A site that is not recognised yet, or a service that is down, is no reason to refuse the deploy.
    let checks = [bot, model]
        .into_iter()
        .chain(repository.into_iter().take(1));
    let reasons: Vec<_> = checks
        .filter(|check| check.verdict == Verdict::Fail && !check.is_transient)
        .map(|check| check.detail)
        .collect();
    if !reasons.is_empty() {
        bail!("{}", reasons.join(" "));
    }
    register::webhook(settings, url).await
}

async fn unregister(settings: &Settings, own: &Url) -> anyhow::Result<()> {
    let telegram = assemble::telegram(settings)?;
    if register::patiently(|| telegram.webhook_info())
        .await?
        .url
        .as_ref()
        == Some(own)
    {
        register::patiently(|| telegram.delete_webhook(false)).await?;
    }
    Ok(())
}
