//! What the writer and the translator must know of a section for an article to fit there.

use super::categories::Categories;
use crate::site::content::site::Site;
use crate::site::content::voice::{self, Voices};
use crate::site::generators::schema::{Bounds, Schema};
use crate::site::text::front_matter::DESCRIPTION_KEYS;
use serde::{Deserialize, Serialize};

/// The commonest are enough to choose from, and keep the prompt small.
const CATEGORIES_OFFERED: usize = 40;

/// Stored, so that the writer need not wait for the repository to be read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Expectations {
    pub categories: Vec<String>,
    pub lengths: Lengths,
    pub voices: Voices,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Lengths {
    pub title: Bounds,
    pub description: Bounds,
}

impl Expectations {
    pub fn of(site: &Site, section: &str) -> Self {
        let Some(folder) = site.layout.folders_of(section).next() else {
            return Self::default();
        };
        let mut categories = Categories::of(site, folder).in_use;
        categories.truncate(CATEGORIES_OFFERED);
        Self {
            categories,
            voices: voice::voices(site, section),
            lengths: Lengths::in_schema(&folder.rules.schema),
        }
    }
}

impl Lengths {
    pub fn in_schema(schema: &Schema) -> Self {
        let description = DESCRIPTION_KEYS.iter().find_map(|key| schema.field(key));
        Self {
            title: schema.shape("title").bounds(),
            description: description
                .map(|field| field.shape.bounds())
                .unwrap_or_default(),
        }
    }
}
