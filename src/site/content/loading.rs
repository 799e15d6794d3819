//! Proof that a site holds all that a request reads. Every plan takes it, so none can run on files that were not loaded.

use super::site::Site;
use crate::site::ids::BlobId;

/// What a request reads.
pub trait Needs {
    fn needs_facts(&self, _site: &Site) -> bool {
        true
    }

    /// Whether it asks what translations without a stamp were made from.
    fn needs_left_behind(&self) -> bool {
        false
    }

    /// Asked again after each load, so one file can lead to others. The facts are loaded by then.
    fn files(&self, site: &Site) -> Vec<BlobId>;
}

pub struct Loaded<R> {
    site: Site,
    request: R,
}

pub enum Readiness<R> {
    Ready(Loaded<R>),
    /// The caller loads this into the site, and checks again.
    Lacking(Missing, Site, R),
}

#[derive(Debug, PartialEq)]
pub enum Missing {
    Facts,
    LeftBehind,
    Files(Vec<BlobId>),
}

/// The request to know every page's title, date and links, and no file's text.
pub struct EveryPage;

pub type Catalogue = Loaded<EveryPage>;

impl<R: Needs> Loaded<R> {
    pub fn check(site: Site, request: R) -> Readiness<R> {
        match first_missing(&site, &request) {
            Some(missing) => Readiness::Lacking(missing, site, request),
            None => Readiness::Ready(Self { site, request }),
        }
    }

    pub fn site(&self) -> &Site {
        &self.site
    }

    pub fn request(&self) -> &R {
        &self.request
    }

    pub fn into_site(self) -> Site {
        self.site
    }
}

impl Needs for EveryPage {
    fn files(&self, _: &Site) -> Vec<BlobId> {
        Vec::new()
    }
}

fn first_missing(site: &Site, request: &impl Needs) -> Option<Missing> {
    if request.needs_facts(site) && site.facts.is_none() {
        return Some(Missing::Facts);
    }
    if request.needs_left_behind() && site.left_behind.is_none() {
        return Some(Missing::LeftBehind);
    }
    let mut files = request.files(site);
    files.retain(|id| !site.texts.contains_key(id));
    files.sort();
    files.dedup();
    if files.is_empty() {
        None
    } else {
        Some(Missing::Files(files))
    }
}
