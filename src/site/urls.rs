//! The public address of a page.

use super::facts::Facts;
use super::generator::Generator::{Astro, Hugo, Jekyll, VitePress};
use super::layout::{Layout, PostId, Shelf, split_extension};
use super::page::Page;
use super::percent::encode;
use super::{Site, dates, tree};
use regex::regex;
use serde_json::Value;

impl Site {
    /// The page's address below the site's base, not encoded.
    pub(super) fn route(&self, path: &str, facts: Option<&Facts>) -> String {
        let layout = &self.layout;
        let unknown = Facts::default();
        let facts = facts.unwrap_or(&unknown);
        let route = match (&facts.url, layout.post_at(path)) {
            (Some(url), _) if matches!(layout.generator(), Hugo | Jekyll) => format!("/{url}"),
            (_, Some((post, shelf))) => self.post_route(&post, shelf, facts),
            (_, None) => page_route(layout, path),
        };
        regex!("/{2,}").replace_all(&route, "/").into_owned()
    }

    /// The full address when the site's origin is known, and otherwise its path.
    pub fn url(&self, path: &str, facts: Option<&Facts>) -> String {
        let origin = self.layout.origin.as_deref().unwrap_or_default();
        format!(
            "{origin}{}{}",
            self.layout.base,
            encode(&self.route(path, facts))
        )
    }

    /// Where an address would come from the title, or be shared between languages, this ties it to the file's name.
    pub(super) fn pin_address(&self, page: &mut Page, post: &PostId, shelf: &Shelf) {
        let name = tree::file_name(post.name.trim_end_matches("/index"));
        let facts = Facts {
            title: name.to_owned(),
            ..Facts::of(&page.front.render(), None)
        };
        let route = Value::from(self.route(&shelf.path(post), Some(&facts)));
        match self.layout.generator() {
            Jekyll if shelf.needs_permalink => page.front.set("permalink", &route),
            Hugo if shelf.url.contains(":slug") && facts.slug.is_none() => {
                page.front.set("slug", &name.into())
            }
            Hugo if shelf.url.contains(":title") && regex!(r"-\d+$").is_match(name) => {
                page.front.set("url", &route)
            }
            _ => {}
        }
    }

    fn post_route(&self, post: &PostId, shelf: &Shelf, facts: &Facts) -> String {
        let generator = self.layout.generator();
        let name = post.name.strip_suffix("/index").unwrap_or(&post.name);
        let (day_in_name, file) = match (
            generator,
            regex!(r"^(\d{4}-\d\d-\d\d)-(.*)").captures(tree::file_name(name)),
        ) {
            (Jekyll, Some(found)) => (
                found.get(1).map(|day| day.as_str()),
                found.get(2).map_or("", |rest| rest.as_str()),
            ),
            _ => (None, tree::file_name(name)),
        };
        let zone = self.layout.url_zone.as_ref().unwrap_or(&self.blog.zone);
        let date = std::cell::LazyCell::new(|| {
            dates::parse(facts.date.as_deref().or(day_in_name)?, zone).ok()
        });
        let slug = facts
            .slug
            .as_deref()
            .filter(|_| generator != VitePress)
            .unwrap_or(file);
        let in_url = |text: &str| match generator {
            VitePress => text.to_owned(),
            Hugo => regex!(r"-*\s[\s-]*")
                .replace_all(&regex!(r"[^\w\s./#+~@-]").replace_all(text.trim(), ""), "-")
                .to_lowercase(),
            Astro => regex!(r"[^\w/-]")
                .replace_all(&text.replace(' ', "-"), "")
                .to_lowercase(),
            Jekyll => regex!(r"[^\w.~!$&'()+,;=@]+")
                .replace_all(text, "-")
                .trim_matches('-')
                .to_owned(),
        };
        let route = regex!(r":([a-z_]+)").replace_all(&shelf.url, |found: &regex::Captures| {
            let dated = |format| {
                (*date)
                    .as_ref()
                    .map(|date| date.strftime(format).to_string())
                    .unwrap_or_default()
            };
            match (&found[1], generator) {
                ("year", _) => dated("%Y"),
                ("month", _) => dated("%m"),
                ("day", _) => dated("%d"),
                ("y_day", _) => dated("%j"),
                ("categories", _) => facts.categories.join("/").to_lowercase(),
                ("output_ext", _) => ".html".into(),
                ("filename" | "contentbasename", _) => in_url(file),
                ("title", Hugo) => in_url(&facts.title),
                ("slug", Hugo) => in_url(facts.slug.as_deref().unwrap_or(&facts.title)),
                ("path", _) | ("slug", VitePress | Astro) => {
                    in_url(&tree::join(&[tree::parent(name), slug]))
                }
                _ => in_url(slug),
            }
        });
        if generator == VitePress && !self.layout.clean_urls {
            format!("{route}.html")
        } else {
            route.into_owned()
        }
    }
}

fn page_route(layout: &Layout, path: &str) -> String {
    let astro_pages = tree::join(&[&layout.root, "src/pages"]);
    let inside = tree::inside(path, &astro_pages)
        .or(tree::inside(path, &layout.content))
        .unwrap_or(path);
    let stem = split_extension(inside).map_or(inside, |(stem, _)| stem);
    let suffixed = layout
        .shelves
        .iter()
        .find(|shelf| !shelf.suffix.is_empty() && stem.ends_with(&shelf.suffix));
    let stem = match suffixed {
        Some(shelf) => format!(
            "{}/{}",
            &shelf.suffix[1..],
            &stem[..stem.len() - shelf.suffix.len()]
        ),
        None => stem.to_owned(),
    };
    match (tree::file_name(&stem), layout.generator()) {
        ("index" | "_index", _) => format!("/{}/", tree::parent(&stem)),
        (_, Hugo | Astro) => format!("/{stem}/"),
        (_, VitePress) if layout.clean_urls => format!("/{stem}"),
        (_, VitePress | Jekyll) => format!("/{stem}.html"),
    }
}
