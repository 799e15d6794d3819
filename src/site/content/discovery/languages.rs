//! The site's languages, and which of them the bot writes.

use super::inquiry::Inquiry;
use super::marks::{self, Mark, Marks};
use super::prose::Sample;
use crate::limits;
use crate::site::generators::outline::Outline;
use crate::site::generators::place::SiteLanguage;
use crate::site::generators::project::Project;
use crate::site::paths;
use crate::site::problem::Topic;
use crate::site::text::language::Language;
use std::collections::BTreeSet;

/// Offered to the owner of a blog that has no posts and names no language. They are those that the bot speaks.
const OFFERED: [&str; 3] = ["en", "ko", "ja"];

pub struct Languages {
    /// Never empty. The first is the source.
    pub written: Vec<SiteLanguage>,
    /// The site has these too. Their files are translations, and the bot makes none.
    pub others: Vec<SiteLanguage>,
    /// That of a post whose path shows none.
    pub default: Language,
}

struct Evidence<'a> {
    project: Project<'a>,
    outline: &'a Outline,
    /// Those that are declared or in use, apart from the default one.
    marked: Vec<SiteLanguage>,
    /// Of the marks in use, the ones with most pages.
    commonest: Vec<SiteLanguage>,
    unmarked_pages: BTreeSet<&'a str>,
}

/// `wanted` is `BLOG_LANGUAGES`, which may be empty.
pub fn find(
    project: Project,
    outline: &Outline,
    wanted: &[Language],
    inquiry: &mut Inquiry,
) -> Languages {
    let evidence = Evidence::gather(project, outline, wanted);
    let default = evidence.default_language(wanted, inquiry);
    let mut others = vec![default.clone()];
    others.extend(
        evidence
            .marked
            .into_iter()
            .filter(|own| own.name != default.name),
    );
    if wanted.is_empty() {
        // Those that the site declares come first, and it may build no other.
        let built = if outline.has_closed_languages {
            outline.other_languages.len() + 1
        } else {
            others.len()
        };
        let written: Vec<_> = others
            .drain(..built.min(others.len()).min(limits::LANGUAGES))
            .collect();
        if built > limits::LANGUAGES {
            inquiry.assume(format!(
                "the site has more than {} languages, so the last are not written; BLOG_LANGUAGES chooses",
                limits::LANGUAGES
            ));
        }
        return Languages {
            written,
            others,
            default: default.language,
        };
    }

    let has_lower_case_regions = others
        .iter()
        .any(|own| own.name.contains('-') && own.name == own.name.to_lowercase());
    let mut written = Vec::new();
    let mut default_language = default.language;
    for language in wanted {
        let mut name = language.tag().to_owned();
        if let Some(position) = counterpart(language, &others, wanted) {
            name = others.remove(position).name;
        } else if has_lower_case_regions {
            name = name.to_lowercase();
        }
        if name == default.name {
            default_language = language.clone();
        }
        written.push(SiteLanguage {
            language: language.clone(),
            name,
        });
    }
    Languages {
        written,
        others,
        default: default_language,
    }
}

impl Languages {
    /// Those that are written first.
    pub fn all(&self) -> impl Iterator<Item = &SiteLanguage> {
        self.written.iter().chain(&self.others)
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.all().any(|own| own.name.eq_ignore_ascii_case(name))
    }
}

/// `zh` finds a site's `zh-Hans`, but `pt` does not take the `pt-BR` that is wanted as itself.
fn counterpart(language: &Language, among: &[SiteLanguage], wanted: &[Language]) -> Option<usize> {
    let is_like_it =
        |own: &SiteLanguage| own.language.is_like(language) && !wanted.contains(&own.language);
    let exact = among.iter().position(|own| own.language == *language);
    exact.or_else(|| among.iter().position(is_like_it))
}

impl<'a> Evidence<'a> {
    fn gather(project: Project<'a>, outline: &'a Outline, wanted: &[Language]) -> Self {
        let Marks {
            mut marks,
            mut pages,
        } = Marks::of(project, outline);
        let mut marked = outline.other_languages.clone();
        let is_declared = |mark: &Mark| {
            let mut declared = outline
                .other_languages
                .iter()
                .chain(&outline.default_language);
            declared.any(|own| own.name.eq_ignore_ascii_case(&mark.language.name))
        };
        // Where the configuration names each language's folder, `en` may be the one of `en-GB`.
        let is_a_declared_ones_folder = |mark: &Mark| {
            let mut declared = outline
                .other_languages
                .iter()
                .chain(&outline.default_language);
            outline.has_closed_languages
                && declared.any(|own| own.language.is_like(&mark.language.language))
        };
        marks.retain(|mark| {
            is_declared(mark)
                || !is_a_declared_ones_folder(mark) && is_a_language(project, mark, wanted)
        });
        for mark in &marks {
            if !is_declared(mark) {
                marked.push(mark.language.clone());
            }
            for page in &mark.pages {
                pages.remove(page);
            }
        }
        let most = marks.first().map(|mark| mark.pages.len());
        let commonest = marks.iter().filter(|mark| Some(mark.pages.len()) == most);
        pages.retain(|page| {
            !outline
                .post_folders
                .iter()
                .any(|folder| is_index_of(page, folder))
        });
        // Where no path and no configuration shows a second language, a key may.
        if wanted.is_empty() && marked.is_empty() && !outline.has_closed_languages {
            marked = languages_by_key(project, &pages);
        }
        Self {
            project,
            outline,
            marked,
            commonest: commonest.map(|mark| mark.language.clone()).collect(),
            unmarked_pages: pages,
        }
    }

    fn default_language(&self, wanted: &[Language], inquiry: &mut Inquiry) -> SiteLanguage {
        if let Some(declared) = &self.outline.default_language {
            inquiry.note(format!(
                "the default language is {}, as the site declares",
                declared.language
            ));
            // VitePress names no folder for it, and a rewrite may give it one.
            let mut undeclared = self
                .marked
                .iter()
                .filter(|own| !self.outline.other_languages.contains(own));
            let in_a_folder = undeclared.find(|own| own.language.is_like(&declared.language));
            return in_a_folder.unwrap_or(declared).clone();
        }
        if self.unmarked_pages.is_empty() && !self.commonest.is_empty() {
            return self.among_marked(wanted, inquiry);
        }
        if wanted.is_empty() {
            let language = self.by_its_posts(inquiry);
            let own = counterpart(&language, &self.marked, wanted)
                .map(|position| self.marked[position].clone());
            return own.unwrap_or(SiteLanguage::of(language));
        }
        let mut unmarked = wanted.to_vec();
        unmarked.retain(|language| counterpart(language, &self.marked, wanted).is_none());
        SiteLanguage::of(match &unmarked[..] {
            [] => self.by_its_posts(inquiry),
            [only] => only.clone(),
            [first, ..] => {
                let found = self
                    .language_of_posts()
                    .or(self.outline.stated_language.clone());
                let is_found =
                    |own: &&Language| found.as_ref().is_some_and(|found| found.is_like(own));
                unmarked.iter().find(is_found).unwrap_or(first).clone()
            }
        })
    }

    /// For a site whose every post shows its language.
    fn among_marked(&self, wanted: &[Language], inquiry: &mut Inquiry) -> SiteLanguage {
        if let Some(language) = wanted.first().or(self.outline.stated_language.as_ref()) {
            match counterpart(language, &self.marked, wanted) {
                Some(position) => return self.marked[position].clone(),
                None if !wanted.is_empty() => return SiteLanguage::of(language.clone()),
                None => {}
            }
        }
        let mut chosen = 0;
        if self.commonest.len() > 1 {
            let options = self.commonest.iter().map(|own| own.language.described());
            chosen = inquiry.ask(Topic::Language, options.collect());
        }
        self.commonest[chosen].clone()
    }

    fn by_its_posts(&self, inquiry: &mut Inquiry) -> Language {
        let stated = self.outline.stated_language.clone().map(Language::simplest);
        let mut options = match (self.language_of_posts(), stated) {
            (Some(found), Some(stated)) if found.primary() != stated.primary() => {
                vec![found, stated]
            }
            (_, Some(stated)) => {
                inquiry.note(format!("the language is {stated}, as the site states"));
                return stated;
            }
            (Some(found), None) => {
                inquiry.note(format!("the language is {found}, which the posts are in"));
                return found;
            }
            (None, None) if !self.marked.is_empty() && self.commonest.is_empty() => {
                self.marked.iter().map(|own| own.language.clone()).collect()
            }
            (None, None) => OFFERED.into_iter().filter_map(Language::parse).collect(),
        };
        let chosen = inquiry.ask(
            Topic::Language,
            options.iter().map(Language::described).collect(),
        );
        options.swap_remove(chosen)
    }

    fn language_of_posts(&self) -> Option<Language> {
        Sample::of(self.project.files, self.unmarked_pages.iter().copied()).language()
    }
}

/// For a mark that the site does not declare. In doubt, the text of its pages decides.
fn is_a_language(project: Project, mark: &Mark, wanted: &[Language]) -> bool {
    let language = &mark.language.language;
    let is_wanted = wanted.iter().any(|own| own.is_like(language));
    if is_wanted && mark.stands_alone
        || mark.fits_the_layout && (is_wanted || language.has_an_unmistakable_code())
    {
        return true;
    }
    let is_worth_reading = mark.stands_alone || mark.fits_the_layout;
    is_worth_reading && Sample::of(project.files, mark.pages.iter().copied()).is_in(language)
}

/// Empty unless posts side by side state different languages.
fn languages_by_key(project: Project, pages: &BTreeSet<&str>) -> Vec<SiteLanguage> {
    let stated: BTreeSet<_> = Sample::of(project.files, pages.iter().copied())
        .stated
        .into_iter()
        .collect();
    let mut languages: Vec<SiteLanguage> = Vec::new();
    for new in stated
        .iter()
        .filter_map(|name| SiteLanguage::named(name, None))
    {
        if languages
            .iter()
            .all(|own| !own.language.is_like(&new.language))
        {
            languages.push(new);
        }
    }
    if languages.len() == 1 {
        languages.clear();
    }
    languages
}

fn is_index_of(page: &str, folder: &str) -> bool {
    paths::parent(page) == folder && marks::is_index(page)
}
