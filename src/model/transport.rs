//! How a request reaches the model's server.

use crate::failure::{Failure, Service};

/// The simulation has one that needs no socket and no real clock.
#[async_trait::async_trait]
pub trait Transport: Send + Sync {
    async fn execute(&self, request: reqwest::Request) -> Result<reqwest::Response, Failure>;
}

#[async_trait::async_trait]
impl Transport for reqwest::Client {
    async fn execute(&self, request: reqwest::Request) -> Result<reqwest::Response, Failure> {
        let response = reqwest::Client::execute(self, request).await;
        response.map_err(|error| Service::Model.unreachable(error))
    }
}
