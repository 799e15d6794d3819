//! Where a revision starts: the text of one language of a post or a draft, and how it is filed.

use super::leak_guard::LeakGuard;
use super::{draft_lookup, draft_outlook, draft_translation};
use crate::bot::context::outcome::Stop;
use crate::bot::context::running_job::RunningJob;
use crate::bot::records::draft::{Draft, DraftRevision, PostRevision, Purpose};
use crate::bot::request::ids::DraftId;
use crate::bot::request::subject::Subject;
use crate::digest::digest;
use crate::jobs::JobId;
use crate::site::change::filing_choices;
use crate::site::content::article::Article;
use crate::site::content::filing::Filing;
use crate::site::content::names;
use crate::site::content::site::Site;
use crate::site::ids::PostToken;
use crate::site::paths;
use crate::site::problem::Problem;
use crate::site::text::language::Language;
use crate::site::text::leaks::Finding;
use std::collections::BTreeSet;

pub struct Proposal {
    /// Holds the text to revise: the original, or an earlier proposal that is being refined.
    pub draft: Draft,
    /// As things stand, which the changes are shown against.
    pub(super) original: Draft,
    /// As things stand. `None` for a translation, which is filed with its source.
    pub(super) filed: Option<Filing>,
    /// What the proposal has changed of that.
    pub(super) refiled: Filing,
    /// For a file of the text.
    pub name: String,
    pub(super) supersedes: Option<DraftId>,
    pub site: Site,
}

impl Proposal {
    /// Ends the command if there is nothing left to revise. `language` is `None` for the source.
    pub async fn start(
        job: &RunningJob<'_>,
        subject: &Subject,
        language: Option<&Language>,
    ) -> Result<Self, Stop> {
        let opened = Self::open(job, subject, language).await;
        opened.map_err(|stop| {
            stop.map_answer(|answer| answer.led_by(job.locale.change_not_applied()))
        })
    }

    /// The same, for one who only reads.
    pub async fn open(
        job: &RunningJob<'_>,
        subject: &Subject,
        language: Option<&Language>,
    ) -> Result<Self, Stop> {
        match subject {
            Subject::Post(token) => Box::pin(Self::for_post(job, token, language)).await,
            Subject::Draft(id) => Box::pin(Self::from_stored(job, id, language)).await,
        }
    }

    pub async fn for_post(
        job: &RunningJob<'_>,
        token: &PostToken,
        language: Option<&Language>,
    ) -> Result<Self, Stop> {
        let sites = job.bot.sites();
        let (snapshot, guard) = tokio::try_join!(sites.snapshot(), LeakGuard::load(&job.bot.core))?;
        let loaded = sites.whole_post(snapshot.site, token).await?;
        let site = loaded.site();
        let post = loaded.post();
        let origin = post.origin(site);
        let file = match language {
            Some(language) => post
                .file_in(language)
                .ok_or_else(|| Problem::NoSuchLanguage(language.to_string()))?,
            None => origin,
        };
        let article = loaded.article(file)?;
        let mut draft = Draft::new(
            proposal_id(&job.id),
            &post.id.section,
            file.language.clone(),
            article,
            job.now(),
        );
        draft.purpose = Purpose::RevisesPost(PostRevision {
            token: site.layout.token(&post.id),
            based_on: site.tree.id(&file.path).cloned().unwrap_or_default(),
            ..PostRevision::default()
        });
        let mut public = BTreeSet::new();
        let texts = post.paths().filter_map(|path| site.text(path));
        for text in texts.chain([draft.article.to_markdown().as_str()]) {
            public.extend(guard.scanner.scan(text).iter().map(Finding::key));
        }
        draft.public = public.into_iter().collect();
        Ok(Self {
            original: draft.clone(),
            draft,
            filed: (file.path == origin.path).then(|| filing_choices::current(&loaded)),
            refiled: Filing::default(),
            name: paths::file_name(post.id.name_without_index()).to_owned(),
            supersedes: None,
            site: loaded.into_site(),
        })
    }

    pub fn is_of_the_source(&self) -> bool {
        self.filed.is_some()
    }

    pub fn language(&self) -> &Language {
        self.draft
            .corrected_language()
            .unwrap_or(&self.draft.language)
    }

    pub fn text(&self) -> &Article {
        match self.draft.corrected_language() {
            Some(language) => &self.draft.corrections[language].text,
            None => &self.draft.article,
        }
    }

    /// The text, under front matter that has all that a revision can change.
    pub fn editable(&self) -> Article {
        self.filing().shown_with(self.text())
    }

    /// With the changes so far.
    pub(super) fn filing(&self) -> Filing {
        self.refiled
            .clone()
            .over(self.filed.clone().unwrap_or_default())
    }

    /// Starts from a draft, or from an earlier proposal if what that revises has not changed since.
    async fn from_stored(
        job: &RunningJob<'_>,
        id: &DraftId,
        language: Option<&Language>,
    ) -> Result<Self, Stop> {
        let earlier = draft_lookup::waiting(job, id).await?;
        let mut proposal = match &earlier.purpose {
            Purpose::NewPost => return Self::for_draft(job, earlier, language).await,
            Purpose::RevisesDraft(revision) => {
                let original = draft_lookup::at_version(job, &revision.original()).await?;
                let mut proposal =
                    Self::for_draft(job, original, revision.corrects.as_ref()).await?;
                proposal.refiled = revision.refiled.clone();
                proposal.draft.corrections.extend(earlier.corrections);
                proposal
            }
            Purpose::RevisesPost(revision) => {
                let mut proposal =
                    Self::for_post(job, &revision.token, Some(&earlier.language)).await?;
                if !matches!(&proposal.draft.purpose, Purpose::RevisesPost(now) if now.based_on == revision.based_on)
                {
                    return Err(Problem::Clash(vec![proposal.original.article.title]).into());
                }
                proposal.refiled = revision.refiled.clone();
                proposal
            }
        };
        if !earlier.photos.is_empty() {
            proposal.draft.photos = earlier.photos;
        }
        proposal.draft.article = earlier.article;
        proposal.draft.turns = earlier.turns;
        proposal.supersedes = Some(earlier.id);
        Ok(proposal)
    }

    async fn for_draft(
        job: &RunningJob<'_>,
        mut original: Draft,
        language: Option<&Language>,
    ) -> Result<Self, Stop> {
        let site = draft_outlook::read_site(job, &original, None).await?;
        let corrects = language.filter(|language| **language != original.language);
        let revision = DraftRevision {
            id: original.id.clone(),
            based_on: original.version(),
            changes: String::new(),
            corrects: corrects.cloned(),
            refiled: Filing::default(),
        };
        let mut filed = None;
        match corrects {
            Some(language) => {
                let Some(text) = draft_translation::text_in(job, &original, language).await? else {
                    let why = if job.bot.model.is_some() {
                        job.locale.no_translation_yet(language)
                    } else {
                        job.locale.needs_model()
                    };
                    return Err(Stop::saying(why));
                };
                original.corrections.insert(language.clone(), text);
            }
            None => filed = Some(filing_of(job, &original, &site)),
        }
        let mut draft = Draft::new(
            proposal_id(&job.id),
            &original.section,
            original.language.clone(),
            original.article.clone(),
            job.now(),
        );
        draft.purpose = Purpose::RevisesDraft(revision);
        draft.photos.clone_from(&original.photos);
        draft.corrections.clone_from(&original.corrections);
        Ok(Self {
            draft,
            name: names::slug(&original.article.title),
            original,
            filed,
            refiled: Filing::default(),
            supersedes: None,
            site,
        })
    }
}

pub(super) fn proposal_id(job: &JobId) -> DraftId {
    DraftId::new(digest(["revision", job.as_str()]))
}

fn filing_of(job: &RunningJob, draft: &Draft, site: &Site) -> Filing {
    let stated = Filing::take_from(&mut draft.article.clone());
    let placed = draft_outlook::placement(job, draft, site).map(|placement| placement.filing);
    let section = site.layout.home_of(&draft.section).to_owned();
    Filing {
        section: Some(section),
        ..stated.over(placed.unwrap_or_default())
    }
}
