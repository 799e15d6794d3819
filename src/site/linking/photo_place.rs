//! Where a post's photos go, and how its text names them: as the neighbours' images are kept and named.

use super::routes::Routes;
use crate::site::content::image_names;
use crate::site::content::neighbours::{self, most_common};
use crate::site::content::site::Site;
use crate::site::generators::outline::ImageAddresses;
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::text::{percent, plain};
use regex::regex;

/// Of the posts that show an image, those whose names come last.
const POSTS_FOLLOWED: usize = 20;

#[derive(Clone, PartialEq)]
pub struct PhotoPlace {
    pub folder: String,
    /// `None` leaves it to the generator's usual way.
    lead: Option<Lead>,
}

/// The start of a link, and the folder that it stands for: `@` for `src`, or `/site` for `static`.
#[derive(Clone, PartialEq)]
struct Lead {
    written: String,
    folder: String,
}

impl PhotoPlace {
    pub fn of(site: &Site, page: &str) -> Result<Self, Problem> {
        let layout = &site.layout;
        let post = layout.post_at(page);
        if site.config.images.is_none() && post.as_ref().is_some_and(|(post, _)| post.is_bundle()) {
            return Ok(Self {
                folder: paths::parent(page).to_owned(),
                lead: None,
            });
        }
        let usual = Self {
            folder: layout.images.clone(),
            lead: None,
        };
        if layout.outline.image_addresses == ImageAddresses::Full {
            return match layout.origin {
                Some(_) => Ok(usual),
                None => Err(Problem::UnknownOrigin),
            };
        }
        let Some((_, folder)) = post else {
            return Ok(usual);
        };
        let routes = Routes::current(site);
        let posts = neighbours::facts_in(site, neighbours::model_for(site, folder));
        let mut in_text = Vec::new();
        let mut as_covers = Vec::new();
        for (path, facts) in posts.iter().rev() {
            if in_text.len() == POSTS_FOLLOWED {
                break;
            }
            in_text.extend(
                facts
                    .links
                    .iter()
                    .find_map(|link| shown_by(&routes, path, link)),
            );
            if as_covers.len() < POSTS_FOLLOWED {
                as_covers.extend(
                    facts
                        .covers
                        .iter()
                        .find_map(|link| cover_of(&routes, path, link)),
                );
            }
        }
        let mut place = shared_by(
            site,
            if in_text.is_empty() {
                &as_covers
            } else {
                &in_text
            },
        )
        .unwrap_or(usual);
        if site.config.images.is_some() {
            place.folder.clone_from(&layout.images);
        }
        Ok(place)
    }

    pub fn link(&self, routes: &Routes, page: &str, file: &str) -> String {
        if let Some(lead) = &self.lead
            && let Some(rest) = paths::inside(file, &lead.folder)
        {
            return format!("{}/{}", lead.written, percent::encode(rest));
        }
        routes.spell(page, file)
    }
}

/// Where one post keeps an image. `None` for any other link, and for an image that is beside the post alone.
fn shown_by(routes: &Routes, page: &str, link: &str) -> Option<PhotoPlace> {
    image_names::word_of(link)?;
    let layout = &routes.site.layout;
    let file = routes.follow_recorded(page, link)?;
    let (post, _) = layout.post_at(page)?;
    if post.is_bundle() && paths::inside(&file, paths::parent(page)).is_some() {
        return None;
    }
    // Nothing in a folder such as `_posts` is served at its own path.
    if paths::passes_through(&file, &[layout.generator.posts_folder()]) {
        return None;
    }
    let is_relative = paths::join(&[paths::parent(page), &percent::decode(link)]) == file
        && !link.starts_with('/');
    let is_served = paths::inside(&file, layout.static_folder()).is_some();
    if is_relative && !is_served && !layout.generator.imports_images() {
        return None;
    }
    let mut folder = paths::parent(&file);
    while is_one_posts_own(
        paths::file_name(folder),
        paths::file_name(post.name_without_index()),
    ) {
        folder = paths::parent(folder);
    }
    let is_plain = !is_relative && !link.contains(':');
    Some(PhotoPlace {
        folder: folder.to_owned(),
        lead: if is_plain {
            Some(lead_of(link, &file))
        } else {
            None
        },
    })
}

/// A theme builds a cover's address itself, so only its folder tells anything.
fn cover_of(routes: &Routes, page: &str, link: &str) -> Option<PhotoPlace> {
    let layout = &routes.site.layout;
    let folder = shown_by(routes, page, link)?.folder;
    let is_served = paths::inside(&folder, layout.static_folder()).is_some();
    if is_served || layout.generator.imports_images() {
        Some(PhotoPlace { folder, lead: None })
    } else {
        None
    }
}

/// It is named after the post, or after a date.
fn is_one_posts_own(folder: &str, post: &str) -> bool {
    let is_dated = regex!(r"\d{4}|^\d+$").is_match(folder);
    is_dated || !folder.is_empty() && plain::folded(post).ends_with(&plain::folded(folder))
}

/// The folder that most posts use, or else the one above all of theirs.
fn shared_by(site: &Site, places: &[PhotoPlace]) -> Option<PhotoPlace> {
    let mut place = most_common(places)?.clone();
    let share = |folder: &str| {
        let inside = places
            .iter()
            .filter(|own| own.folder == folder || paths::inside(&own.folder, folder).is_some());
        inside.count()
    };
    let folder = paths::ancestors(&place.folder).find(|folder| share(folder) * 2 > places.len());
    let outline = &site.layout.outline;
    let is_a_root = |folder: &&str| {
        outline
            .served
            .iter()
            .any(|root| paths::ancestors(root).any(|own| own == *folder))
    };
    place.folder = match folder {
        Some(folder) if !is_a_root(&folder) => folder.to_owned(),
        _ => site.layout.images.clone(),
    };
    Some(place)
}

fn lead_of(link: &str, file: &str) -> Lead {
    let decoded = percent::decode(link);
    let mut written = decoded.as_str();
    let mut folder = file;
    while !folder.is_empty()
        && written.contains('/')
        && paths::file_name(written) == paths::file_name(folder)
    {
        written = paths::parent(written);
        folder = paths::parent(folder);
    }
    Lead {
        written: percent::encode(written),
        folder: folder.to_owned(),
    }
}
