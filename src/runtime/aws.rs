//! The AWS clients.

use super::settings::{SettingError, Settings};
use crate::store::{DynamoDb, Store};
use anyhow::Context;
use aws_config::environment::EnvironmentVariableCredentialsProvider;
use aws_config::timeout::TimeoutConfig;
use aws_config::{BehaviorVersion, Region, SdkConfig};
use aws_sdk_lambda::config::{SharedCredentialsProvider, SharedHttpClient};
use aws_smithy_http_client::tls::{Provider, rustls_provider::CryptoMode};
use std::sync::Arc;
use std::time::Duration;

/// A call takes milliseconds, so one that takes this long is better sent again.
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(6);
/// Three attempts, well within the minute that Telegram waits for the webhook.
const OPERATION_TIMEOUT: Duration = Duration::from_secs(20);

/// For the command line, which finds its region and credentials wherever the AWS CLI would.
pub async fn discovered() -> SdkConfig {
    aws_config::defaults(BehaviorVersion::latest())
        .http_client(http())
        .timeout_config(timeouts())
        .load()
        .await
}

/// For the function, whose region and credentials are always in its environment. Leaving out the search through
/// profiles, SSO and instance metadata keeps three more clients out of each cold start.
pub fn within_lambda(
    settings: &Settings,
) -> Result<(Arc<dyn Store>, aws_sdk_lambda::Client), SettingError> {
    let region = Region::new(settings.aws_region()?);
    let http = http();
    let config = |own_endpoint| {
        let mut config = SdkConfig::builder()
            .behavior_version(BehaviorVersion::latest())
            .region(region.clone())
            .credentials_provider(SharedCredentialsProvider::new(
                EnvironmentVariableCredentialsProvider::new(),
            ))
            .http_client(http.clone())
            .timeout_config(timeouts());
        config.set_endpoint_url(
            settings
                .get(own_endpoint)
                .or(settings.get("AWS_ENDPOINT_URL"))
                .map(str::to_owned),
        );
        config.build()
    };
    let store = table(&config("AWS_ENDPOINT_URL_DYNAMODB"), settings.table()?);
    Ok((
        store,
        aws_sdk_lambda::Client::new(&config("AWS_ENDPOINT_URL_LAMBDA")),
    ))
}

pub fn table(config: &SdkConfig, name: String) -> Arc<dyn Store> {
    Arc::new(DynamoDb::new(aws_sdk_dynamodb::Client::new(config), name))
}

pub async fn lambda() -> aws_sdk_lambda::Client {
    aws_sdk_lambda::Client::new(&discovered().await)
}

/// The settings that a deployed function runs with. The template names the function after its stack.
pub async fn deployed_settings(stack: &str) -> anyhow::Result<Settings> {
    let lambda = lambda().await;
    let function = lambda
        .get_function_configuration()
        .function_name(stack)
        .send()
        .await;
    let function = function.with_context(|| {
        format!("cannot read the function \"{stack}\"; check the stack's name, the region and your AWS credentials")
    })?;
    Ok(function
        .environment
        .and_then(|environment| environment.variables)
        .into_iter()
        .flatten()
        .collect())
}

fn http() -> SharedHttpClient {
    aws_smithy_http_client::Builder::new()
        .tls_provider(Provider::Rustls(CryptoMode::Ring))
        .build_https()
}

/// The SDK's own are minutes long.
fn timeouts() -> TimeoutConfig {
    TimeoutConfig::builder()
        .operation_attempt_timeout(ATTEMPT_TIMEOUT)
        .operation_timeout(OPERATION_TIMEOUT)
        .build()
}
