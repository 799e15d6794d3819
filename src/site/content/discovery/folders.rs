//! Where each language of one section lives: where its posts are, or else where the generator would build them.

use super::languages::Languages;
use crate::site::config::{Config, LanguageConfig};
use crate::site::content::layout::SectionFolder;
use crate::site::generators::generator::Generator;
use crate::site::generators::outline::Reading;
use crate::site::generators::path_rules::PathRules;
use crate::site::generators::place::{Marking, Place, SiteLanguage, Standing};
use crate::site::generators::project::Project;
use crate::site::paths;
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// The usual names of pages, and of folders of pages, that are no posts even if they have dates.
pub const OTHER_PAGES: [&str; 26] = [
    "404",
    "about",
    "archive",
    "archives",
    "author",
    "authors",
    "categories",
    "contact",
    "docs",
    "gallery",
    "guide",
    "links",
    "page",
    "pages",
    "people",
    "portfolio",
    "privacy",
    "project",
    "projects",
    "publication",
    "publications",
    "search",
    "series",
    "tabs",
    "tags",
    "work",
];

pub struct Search<'a> {
    pub project: Project<'a>,
    pub generator: &'static dyn Generator,
    pub reading: &'a dyn Reading,
    pub languages: &'a Languages,
    pub config: &'a Config,
}

/// A section's folder, in the parts between which a language's name can stand.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct SectionRoot {
    pub parent: String,
    pub name: String,
    /// Such as `_posts`.
    pub inner: &'static str,
}

/// One section, as it is asked for.
pub struct Wanted<'a> {
    pub name: &'a str,
    pub root: &'a SectionRoot,
    /// `url` in `oncepress.toml`.
    pub url: Option<&'a str>,
    /// The section whose way of marking languages it follows, where it has none of its own.
    pub model: &'a SectionRoot,
}

impl SectionRoot {
    pub fn path(&self) -> String {
        paths::join(&[&self.parent, &self.name, self.inner])
    }

    /// Its posts lie directly in the content folder, among the site's other pages.
    pub fn is_flat(&self) -> bool {
        self.name.is_empty() && self.inner.is_empty()
    }

    fn files(&self, folder: &str) -> PathRules {
        if !self.is_flat() {
            return PathRules::default();
        }
        let others = OTHER_PAGES.join(",");
        PathRules::of_patterns(
            folder,
            &["*", "*/index.*", &format!("!{{{others}}}{{.*,/*}}")],
        )
    }
}

impl Search<'_> {
    /// For each language, the folder that new posts go in, and then any other that holds some.
    pub fn folders(&self, wanted: &Wanted) -> Vec<SectionFolder> {
        let mut folders: Vec<SectionFolder> = Vec::new();
        for language in self.languages.all() {
            let mut is_written = self.languages.written.contains(language);
            for place in self.places(wanted, language) {
                let mut folder = self.folder(wanted, place);
                folder.is_written = is_written && folder.rules.standing.takes_new_posts();
                is_written &= !folder.is_written;
                // One that is neither used nor built could only be mistaken for a part of another.
                let is_used = self
                    .project
                    .pages_under(&folder.path)
                    .any(|page| paths::stem(page).ends_with(&folder.suffix));
                if folder.rules.standing.takes_new_posts() || is_used || folders.is_empty() {
                    folders.push(folder);
                }
            }
        }
        folders
    }

    /// In every language.
    pub fn pages(&self, root: &SectionRoot) -> BTreeSet<&str> {
        let mut pages = BTreeSet::new();
        for language in self.languages.all() {
            for marking in [
                Marking::Unmarked,
                Marking::FolderAbove,
                Marking::FolderEnding('-'),
                Marking::FolderEnding('_'),
            ] {
                let place = self.place(root, language, marking);
                let files = root.files(&place.folder);
                pages.extend(
                    self.project
                        .pages_under(&place.folder)
                        .filter(|page| files.admit(page)),
                );
            }
        }
        pages.retain(|page| self.reading.outline().built.admit(page));
        pages
    }

    fn places(&self, wanted: &Wanted, language: &SiteLanguage) -> Vec<Place> {
        let mut places = self.places_in_use(wanted.root, language);
        let is_built = |place: &Place| self.reading.rules(place).standing.takes_new_posts();
        if !places.iter().any(is_built) {
            let markings = self.likely_markings(wanted, language);
            let mut candidates: Vec<_> = markings
                .into_iter()
                .map(|marking| self.place(wanted.root, language, marking))
                .collect();
            let chosen = candidates.iter().position(is_built).unwrap_or(0);
            if places.is_empty() || is_built(&candidates[chosen]) {
                places.insert(0, candidates.swap_remove(chosen));
            }
        }
        let given = self.config.language(&language.language);
        if given.folder.is_some() || given.suffix.is_some() {
            places.truncate(1);
            places[0] = moved(places[0].clone(), wanted.root, given);
        }
        places
    }

    /// The fullest first.
    fn places_in_use(&self, root: &SectionRoot, language: &SiteLanguage) -> Vec<Place> {
        let mut markings = Vec::new();
        if language.language == self.languages.default
            || self.is_alone_in_its_folder(root, language)
        {
            markings.push(Marking::Unmarked);
        }
        markings.extend(self.reading.markings());
        let mut counted = Vec::new();
        for marking in markings {
            let place = self.place(root, language, marking);
            let pages = self.count_pages(&place);
            let is_new = counted.iter().all(|(_, other): &(usize, Place)| {
                other.folder != place.folder || other.suffix != place.suffix
            });
            if pages > 0 && is_new {
                counted.push((pages, place));
            }
        }
        counted.sort_by_key(|(pages, _)| Reverse(*pages));
        counted.into_iter().map(|(_, place)| place).collect()
    }

    /// For a language that has no posts in this section. Never empty.
    fn likely_markings(&self, wanted: &Wanted, language: &SiteLanguage) -> Vec<Marking> {
        if self.is_alone_in_its_folder(wanted.root, language) {
            return vec![Marking::Unmarked];
        }
        let markings_of = |root, language| {
            self.places_in_use(root, language)
                .into_iter()
                .map(|place| place.marking)
        };
        let mut markings: Vec<_> = markings_of(wanted.model, language).collect();
        let is_default = language.language == self.languages.default;
        if is_default {
            let above = paths::join(&[&wanted.root.parent, &language.name]);
            if self.project.tree().has_folder(&above)
                && self.reading.markings().contains(&Marking::FolderAbove)
            {
                markings.push(Marking::FolderAbove);
            }
            markings.push(Marking::Unmarked);
        }
        for root in [wanted.root, wanted.model] {
            for other in self.languages.all() {
                markings.extend(
                    markings_of(root, other).filter(|marking| *marking != Marking::Unmarked),
                );
            }
        }
        if !markings.is_empty() {
            return markings;
        }
        // An ending that the site does not use would only be part of a name.
        let is_usable =
            |marking: &&Marking| matches!(marking, Marking::FolderAbove | Marking::FolderInside);
        let usual = self.reading.markings();
        markings.extend(
            usual
                .first()
                .into_iter()
                .chain(usual.iter().filter(is_usable)),
        );
        markings
    }

    /// Whether the configuration gives it a folder that the default language does not share.
    fn is_alone_in_its_folder(&self, root: &SectionRoot, language: &SiteLanguage) -> bool {
        let Some(own) = self.reading.declared_folder(&root.name, language) else {
            return false;
        };
        let mut others = self.languages.all().filter(|other| *other != language);
        others.all(|other| self.reading.declared_folder(&root.name, other).as_ref() != Some(&own))
    }

    fn place(&self, root: &SectionRoot, language: &SiteLanguage, marking: Marking) -> Place {
        let name = language.name.as_str();
        let declared = self.reading.declared_folder(&root.name, language);
        let unmarked = declared.unwrap_or_else(|| root.path());
        let folder = match marking {
            Marking::FolderAbove => {
                paths::join(&[&self.spelled(&root.parent, name), &root.name, root.inner])
            }
            Marking::FolderInside => self.spelled(&unmarked, name),
            Marking::FolderEnding(sign) => paths::join(&[
                &root.parent,
                &format!("{}{sign}{name}", root.name),
                root.inner,
            ]),
            Marking::Unmarked | Marking::Suffix(_) => unmarked,
        };
        let suffix = match marking {
            Marking::Suffix(sign) => {
                let in_a_suffix = self.reading.name_in_a_suffix(language);
                self.spelled_suffix(&folder, &format!("{sign}{in_a_suffix}"))
            }
            _ => String::new(),
        };
        Place {
            section: root.name.clone(),
            folder,
            suffix,
            marking,
            language: language.clone(),
            is_default: language.language == self.languages.default,
            given_prefix: self.config.language(&language.language).url_prefix,
        }
    }

    /// The configuration may say `fr-CA` of the folder `fr-ca`.
    fn spelled(&self, parent: &str, name: &str) -> String {
        let lower_case = paths::join(&[parent, &name.to_lowercase()]);
        if self.project.tree().has_folder(&lower_case) {
            return lower_case;
        }
        paths::join(&[parent, name])
    }

    fn spelled_suffix(&self, folder: &str, suffix: &str) -> String {
        for page in self.project.pages_under(folder) {
            let stem = paths::stem(paths::shown(page));
            if let Some(own) = stem.get(stem.len().saturating_sub(suffix.len())..)
                && own.eq_ignore_ascii_case(suffix)
            {
                return own.to_owned();
            }
        }
        suffix.to_owned()
    }

    fn count_pages(&self, place: &Place) -> usize {
        let pages = self.project.pages_under(&place.folder);
        let stems = pages.map(|page| paths::stem(paths::shown(page)));
        match place.marking {
            Marking::Unmarked => stems
                .filter(|stem| !self.is_marked(stem, &place.folder))
                .count(),
            Marking::FolderAbove | Marking::FolderInside | Marking::FolderEnding(_) => {
                stems.count()
            }
            Marking::Suffix('.' | '/') => {
                stems.filter(|stem| stem.ends_with(&place.suffix)).count()
            }
            // `how-to-fix-it` is not Italian, unless there is another `how-to-fix`.
            Marking::Suffix(sign) => {
                let names = stems.filter_map(|stem| stem.strip_suffix(&place.suffix));
                names
                    .filter(|name| self.has_another_version(name, sign, &place.language))
                    .count()
            }
        }
    }

    fn is_marked(&self, stem: &str, folder: &str) -> bool {
        let inside = paths::inside(stem, folder).unwrap_or(stem);
        if inside
            .split_once('/')
            .is_some_and(|(first, _)| self.languages.has_name(first))
        {
            return true;
        }
        let mut endings = inside
            .match_indices(['.', '-', '_', '/'])
            .map(|(at, _)| &inside[at + 1..]);
        endings.any(|ending| self.languages.has_name(ending))
    }

    fn has_another_version(&self, name: &str, sign: char, language: &SiteLanguage) -> bool {
        let others = self.languages.all().filter(|other| *other != language);
        let mut stems = others
            .map(|other| format!("{name}{sign}{}", other.name))
            .chain([name.to_owned()]);
        let tree = self.project.tree();
        stems.any(|stem| tree.has(&format!("{stem}.md")) || tree.has(&format!("{stem}.markdown")))
    }

    fn folder(&self, wanted: &Wanted, place: Place) -> SectionFolder {
        let mut rules = self.reading.rules(&place);
        let given = self.config.language(&place.language.language);
        if let Some(pattern) = wanted.url {
            rules.address_pattern = format!("/{}/{pattern}", rules.prefix);
            rules.has_computed_addresses = false;
            if rules.stated_pattern.is_some() {
                rules.stated_pattern = Some(rules.address_pattern.clone());
            }
        }
        if wanted.root.is_flat() {
            rules.files = wanted.root.files(&place.folder);
        }
        // The owner's word that posts there are built counts for more than the bot's reading.
        let has_an_address =
            wanted.url.is_some() && (place.is_default || rules.standing.takes_new_posts());
        if has_an_address || given.folder.is_some() || given.suffix.is_some() {
            rules.standing = Standing::Listed;
        }
        SectionFolder {
            section: wanted.name.to_owned(),
            language: place.language.language,
            language_name: place.language.name,
            path: place.folder,
            suffix: place.suffix,
            is_written: false,
            has_given_address: wanted.url.is_some(),
            rules,
        }
    }
}

/// As `[languages.xx]` in `oncepress.toml` says.
fn moved(usual: Place, root: &SectionRoot, given: LanguageConfig) -> Place {
    let folder = match given.folder {
        Some(pattern) if pattern.contains("{section}") => {
            paths::join(&[&pattern.replace("{section}", &root.name)])
        }
        Some(parent) => paths::join(&[&parent, &root.name, root.inner]),
        None => usual.folder,
    };
    Place {
        folder,
        suffix: given.suffix.unwrap_or(usual.suffix),
        ..usual
    }
}
