//! The Lambda function: Function URL requests, worker events and the tick.

use super::settings::Settings;
use super::{assemble, aws, logging, stack};
use crate::bot::{Bot, Core, Wake};
use crate::failure::{Cause, Failure, Service};
use crate::store::FORMAT_VERSION;
use aws_sdk_lambda::types::InvocationType;
use lambda_http::aws_lambda_events::apigw::ApiGatewayV2httpResponse;
use lambda_runtime::{Error, LambdaEvent, service_fn};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};
use subtle::ConstantTimeEq;
use tokio::time::Instant;

const SECRET_HEADER: &str = "x-telegram-bot-api-secret-token";
/// Time to checkpoint and release the lock before Lambda stops the process.
const DEADLINE_MARGIN: Duration = Duration::from_secs(25);
/// A short invocation keeps back only a quarter of its time, or it would have none to work in.
const MARGIN_DIVISOR: u32 = 4;

struct Function {
    settings: Settings,
    core: Core,
    webhook_secret: String,
    lambda: aws_sdk_lambda::Client,
    /// Built on first use: the webhook and an idle tick need none of its clients.
    bot: OnceLock<Bot>,
}

/// A web request controls only `body`, so the top level of an event tells safely what it is.
#[derive(Deserialize)]
struct Envelope {
    #[serde(rename = "requestContext")]
    request_context: Option<IgnoredAny>,
    v: Option<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "task", rename_all = "snake_case")]
enum Internal {
    Work { v: u32, wake: Wake },
    Tick,
}

pub async fn run() -> Result<(), Error> {
    logging::start(tracing::Level::INFO);
    let settings = Settings::from_environment();
    if settings.get("ONCEPRESS_ROLE") == Some("setup") {
        return lambda_runtime::run(service_fn(|event: LambdaEvent<stack::Request>| {
            stack::answer(&settings, event.payload)
        }))
        .await;
    }
    assemble::validate(&settings)?;
    let (store, lambda) = aws::within_lambda(&settings)?;
    let function = Function {
        core: assemble::core(&settings, store)?,
        webhook_secret: settings.telegram()?.webhook_secret,
        lambda,
        bot: OnceLock::new(),
        settings,
    };
    lambda_runtime::run(service_fn(|event| function.handle(event))).await
}

impl Function {
    async fn handle(
        &self,
        LambdaEvent { payload, context }: LambdaEvent<Box<RawValue>>,
    ) -> Result<Value, Error> {
        let left = context
            .deadline()
            .duration_since(SystemTime::now())
            .unwrap_or_default();
        let call = Call {
            function: self,
            name: &context.env_config.function_name,
            deadline: Instant::now() + left - DEADLINE_MARGIN.min(left / MARGIN_DIVISOR),
        };
        let envelope: Envelope = serde_json::from_str(payload.get())?;
        if envelope.request_context.is_some() {
            let request = lambda_http::request::from_str(payload.get())?;
            return Ok(serde_json::to_value(call.webhook(request).await)?);
        }
        if envelope.v.is_some_and(|version| version > FORMAT_VERSION) {
            return Err("an event from a newer version".into());
        }
        let task = serde_json::from_str(payload.get())?;
        if let Err(failure) = call.run_task(task).await {
            // Lambda logs a returned error, so it holds no detail.
            return Err(format!("{}: {}", failure.service, failure.cause).into());
        }
        Ok(Value::Null)
    }

    fn bot(&self) -> &Bot {
        self.bot.get_or_init(|| {
            assemble::bot(&self.settings, self.core.clone())
                .expect("the settings were validated at start-up")
        })
    }
}

/// One invocation.
struct Call<'a> {
    function: &'a Function,
    name: &'a str,
    deadline: Instant,
}

impl Call<'_> {
    async fn run_task(&self, task: Internal) -> Result<(), Failure> {
        let wakes = match task {
            Internal::Work { wake, .. } => {
                self.function.bot().work(&wake, Some(self.deadline)).await?
            }
            Internal::Tick => {
                let due = self.function.core.due().await?;
                if due.is_empty() {
                    return Ok(());
                }
                self.function.bot().tick(due).await
            }
        };
        let handovers = wakes.into_iter().map(|wake| self.hand_over(wake));
        for result in futures::future::join_all(handovers).await {
            result?;
        }
        Ok(())
    }

    async fn hand_over(&self, wake: Wake) -> Result<(), Failure> {
        if self.invoke(&wake).await.is_ok() {
            return Ok(());
        }
        self.work_inline(wake).await
    }

    async fn webhook(&self, request: lambda_http::Request) -> ApiGatewayV2httpResponse {
        let secret = request
            .headers()
            .get(SECRET_HEADER)
            .map_or(&[][..], |value| value.as_bytes());
        if !bool::from(secret.ct_eq(self.function.webhook_secret.as_bytes())) {
            return response(401, None);
        }
        match self.accept(&String::from_utf8_lossy(request.body())).await {
            Ok(reply) => response(200, reply),
            // Telegram sends the update again at once, and the repeat wakes a worker if the claim was stored.
            Err(failure) => {
                tracing::error!(service = %failure.service, cause = %failure.cause, "update not accepted");
                response(503, None)
            }
        }
    }

    async fn accept(&self, body: &str) -> Result<Option<Value>, Failure> {
        let accepted = self.function.core.accept_update(body).await?;
        if let Some(wake) = accepted.wake {
            match self.invoke(&wake).await {
                Err(failure) if !failure.is_transient() => Box::pin(self.work_inline(wake)).await?,
                invoked => invoked?,
            }
        }
        Ok(accepted.reply)
    }

    async fn invoke(&self, wake: &Wake) -> Result<(), Failure> {
        let event = serde_json::to_vec(&Internal::Work {
            v: FORMAT_VERSION,
            wake: wake.clone(),
        })
        .unwrap_or_default();
        let request = self
            .function
            .lambda
            .invoke()
            .function_name(self.name)
            .invocation_type(InvocationType::Event);
        let Err(error) = request.payload(event.into()).send().await else {
            return Ok(());
        };
        let status = error
            .raw_response()
            .map(|response| response.status().as_u16());
        tracing::warn!(status, "worker not invoked");
        let cause = match status {
            Some(400..429) => Cause::NoAccess,
            _ => Cause::Unavailable,
        };
        Err(Service::Lambda.failed(cause, ""))
    }

    /// Under the same claim and lock as any worker.
    async fn work_inline(&self, wake: Wake) -> Result<(), Failure> {
        self.function
            .bot()
            .work_through(wake, Some(self.deadline))
            .await
    }
}

fn response(status: i64, reply: Option<Value>) -> ApiGatewayV2httpResponse {
    let mut response = ApiGatewayV2httpResponse::default();
    response.status_code = status;
    if let Some(reply) = reply {
        response.headers.insert(
            http::header::CONTENT_TYPE,
            http::HeaderValue::from_static("application/json"),
        );
        response.body = Some(reply.to_string().into());
    }
    response
}
