//! Visiting the blog as a reader would.

use crate::failure::Failure;
use crate::web::{Guard, Web};
use url::{Origin, Url};

#[async_trait::async_trait]
pub trait Visitor: Send + Sync {
    /// Fails with `NoAccess` where the bot may not look, so that waiting would tell nothing.
    async fn page(&self, url: &str) -> Result<String, Failure>;
}

/// The address that the owner set may be private. One from the repository is guarded like any other.
pub struct WebVisitor {
    own_origin: Option<Origin>,
    guard: Guard,
}

impl WebVisitor {
    pub fn new(own_address: Option<&Url>, guard: Guard) -> Self {
        Self {
            own_origin: own_address.map(Url::origin),
            guard,
        }
    }
}

#[async_trait::async_trait]
impl Visitor for WebVisitor {
    async fn page(&self, url: &str) -> Result<String, Failure> {
        let is_own = Url::parse(url).is_ok_and(|url| Some(url.origin()) == self.own_origin);
        let guard: Guard = if is_own { |_| true } else { self.guard };
        Web::new(guard).page(url).await
    }
}
