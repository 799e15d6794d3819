//! The AWS clients.

use super::settings::Settings;
use crate::store::{DynamoDb, Store};
use anyhow::Context;
use aws_config::timeout::TimeoutConfig;
use aws_config::{BehaviorVersion, ConfigLoader, SdkConfig};
use aws_smithy_http_client::tls::{Provider, rustls_provider::CryptoMode};
use std::sync::Arc;
use std::time::Duration;

/// The SDK's own time-outs are minutes long.
pub fn loader() -> ConfigLoader {
    let http = aws_smithy_http_client::Builder::new().tls_provider(Provider::Rustls(CryptoMode::Ring)).build_https();
    let timeouts = TimeoutConfig::builder()
        .operation_attempt_timeout(Duration::from_secs(6))
        .operation_timeout(Duration::from_secs(20));
    aws_config::defaults(BehaviorVersion::latest()).http_client(http).timeout_config(timeouts.build())
}

pub fn table(config: &SdkConfig, name: String) -> Arc<dyn Store> {
    Arc::new(DynamoDb::new(aws_sdk_dynamodb::Client::new(config), name))
}

pub async fn lambda() -> aws_sdk_lambda::Client {
    aws_sdk_lambda::Client::new(&loader().load().await)
}

/// The settings that a deployed function runs with. The template names the function after its stack.
pub async fn deployed_settings(stack: &str) -> anyhow::Result<Settings> {
    let lambda = lambda().await;
    let function = lambda.get_function_configuration().function_name(stack).send().await;
    let function = function.with_context(|| {
        format!("cannot read the function \"{stack}\"; check the stack's name, the region and your AWS credentials")
    })?;
    Ok(function.environment.and_then(|environment| environment.variables).into_iter().flatten().collect())
}
