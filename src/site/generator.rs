//! The site generators, and the fixed habits of each.

use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, strum::Display, strum::EnumIter)]
#[serde(rename_all = "lowercase")]
pub enum Generator {
    VitePress,
    Hugo,
    Jekyll,
    Astro,
}

/// How a post is taken off the site.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hiding {
    /// The file name gains [`HIDDEN_SUFFIX`].
    Rename,
    Flag {
        key: &'static str,
        value: bool,
    },
}

pub const HIDDEN_SUFFIX: &str = ".draft";

impl Generator {
    pub fn hiding(self) -> Hiding {
        match self {
            Self::VitePress | Self::Astro => Hiding::Rename,
            Self::Hugo => Hiding::Flag {
                key: "draft",
                value: true,
            },
            Self::Jekyll => Hiding::Flag {
                key: "published",
                value: false,
            },
        }
    }

    pub fn hides_future_posts(self) -> bool {
        matches!(self, Self::Hugo | Self::Jekyll)
    }

    /// The folder whose files are served from the site's root.
    pub fn static_folder(self) -> &'static str {
        match self {
            Self::VitePress | Self::Astro => "public",
            Self::Hugo => "static",
            Self::Jekyll => "",
        }
    }

    pub fn index_file(self) -> &'static str {
        if self == Self::Hugo {
            "_index"
        } else {
            "index"
        }
    }

    /// Front-matter keys that run code, choose a template or move the page, in lower case.
    pub fn is_unsafe_key(self, key: &str) -> bool {
        let everywhere = [
            "head",
            "layout",
            "script",
            "scripts",
            "setup",
            "url",
            "permalink",
            "aliases",
        ];
        let own: &[&str] = match self {
            Self::VitePress => &["hero", "features", "markdownstyles"],
            Self::Hugo => &[
                "type",
                "markup",
                "outputs",
                "build",
                "_build",
                "cascade",
                "resources",
                "headless",
                "kind",
                "lang",
                "path",
                "menu",
                "menus",
                "expirydate",
                "sitemap",
                "params",
            ],
            Self::Jekyll => &["redirect_from", "redirect_to", "render_with_liquid"],
            Self::Astro => &[],
        };
        everywhere.contains(&key) || own.contains(&key)
    }
}
