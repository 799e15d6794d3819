//! What DynamoDB's errors mean, and which of them are retried here.

use crate::failure::{Cause, Failure, Service};
use aws_sdk_dynamodb::error::{ProvideErrorMetadata, SdkError};
use aws_sdk_dynamodb::operation::transact_write_items::TransactWriteItemsError;
use backon::ExponentialBuilder;
use std::time::Duration;

/// About as long as a transaction holds its items.
const FIRST_COLLISION_DELAY: Duration = Duration::from_millis(20);
/// Together about a second. Past that, the job's own back-off takes over.
const COLLISION_RETRIES: usize = 5;

pub fn failure<E: ProvideErrorMetadata, R>(error: SdkError<E, R>) -> Failure {
    let Some(code) = error.code() else {
        return Service::Store.failed(Cause::Unavailable, error);
    };
    let cause = match code {
        "AccessDeniedException" => Cause::NoAccess,
        "UnrecognizedClientException" | "InvalidSignatureException" => Cause::BadCredentials,
        "ResourceNotFoundException" => Cause::NotFound,
        "ValidationException" => Cause::Rejected,
        _ => Cause::Unavailable,
    };
    let message = error.message().unwrap_or_default();
    Service::Store.failed(cause, format!("{code}: {message}"))
}

pub fn is_unmet_condition(error: &TransactWriteItemsError) -> bool {
    let TransactWriteItemsError::TransactionCanceledException(cancelled) = error else {
        return false;
    };
    let reasons = cancelled.cancellation_reasons();
    reasons
        .iter()
        .any(|reason| reason.code() == Some("ConditionalCheckFailed"))
}

/// DynamoDB turns away a write while a transaction holds one of its items, and the SDK does not retry that.
pub fn is_collision(failure: &Failure) -> bool {
    failure.detail.starts_with("Transaction")
}

pub fn collision_backoff() -> ExponentialBuilder {
    ExponentialBuilder::new()
        .with_min_delay(FIRST_COLLISION_DELAY)
        .with_jitter()
        .with_max_times(COLLISION_RETRIES)
}
