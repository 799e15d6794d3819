//! Where a revision starts, and making a stored proposal of its result.

use super::leak_guard::LeakGuard;
use super::{draft_lookup, draft_view, post_revision};
use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::site_reader::SiteReader;
use crate::bot::records::draft::{Draft, DraftRevision, PostRevision, Purpose};
use crate::bot::request::ids::DraftId;
use crate::bot::request::subject::Subject;
use crate::digest::digest;
use crate::jobs::JobId;
use crate::site::change::preview;
use crate::site::config::Config;
use crate::site::content::article::Article;
use crate::site::content::site::Site;
use crate::site::ids::PostToken;
use crate::site::problem::Problem;
use crate::site::text::diff;
use crate::site::text::language::Language;
use crate::site::text::leaks::Finding;
use std::collections::BTreeSet;

pub struct Proposal {
    /// Holds the text to revise: the original, or an earlier proposal that is being refined.
    pub draft: Draft,
    /// The text as it stands, which the changes are shown against.
    original: Article,
    supersedes: Option<DraftId>,
    site: Option<Site>,
}

impl Proposal {
    /// Ends the command with the proposal that an earlier attempt of this job stored, so the model is not asked again.
    pub async fn stop_if_made(job: &RunningJob<'_>) -> Result<(), Stop> {
        match Draft::load(job.records, &proposal_id(&job.id)).await? {
            Some(draft) => Err(present(job, draft, None).await?.into()),
            None => Ok(()),
        }
    }

    /// Ends the command if there is nothing left to revise.
    pub async fn start(job: &RunningJob<'_>, subject: &Subject) -> Result<Self, Stop> {
        let started = match subject {
            Subject::Post(token) => return Self::for_post(job, token, None).await,
            Subject::Draft(id) => Self::from_stored(job, id).await,
        };
        started.map_err(|stop| {
            stop.map_answer(|answer| answer.led_by(job.locale.change_not_applied()))
        })
    }

    /// `language` is `None` for the post's source.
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
        let file = match language {
            Some(language) => post
                .file_in(language)
                .ok_or_else(|| Problem::NoSuchLanguage(language.to_string()))?,
            None => post.origin(site),
        };
        let original = loaded.article(file)?;
        let mut draft = Draft::new(
            proposal_id(&job.id),
            &post.id.section,
            file.language.clone(),
            original.clone(),
            job.now(),
        );
        let based_on = site.tree.id(&file.path).cloned().unwrap_or_default();
        draft.purpose = Purpose::RevisesPost(PostRevision {
            token: token.clone(),
            based_on,
            ..PostRevision::default()
        });
        let mut public = BTreeSet::new();
        let texts = post.paths().filter_map(|path| site.text(path));
        for text in texts.chain([original.to_markdown().as_str()]) {
            public.extend(guard.scanner.scan(text).iter().map(Finding::key));
        }
        draft.public = public.into_iter().collect();
        Ok(Self {
            draft,
            original,
            supersedes: None,
            site: Some(loaded.into_site()),
        })
    }

    /// A file in another of the post's languages corrects that translation alone.
    pub async fn offer_file(
        job: &RunningJob<'_>,
        subject: Subject,
        text: &str,
    ) -> Result<Outcome, Stop> {
        Self::stop_if_made(job).await?;
        let article = Article::parse_without_comments(text)?;
        let mut proposal = Self::start(job, &subject).await?;
        let languages = &match &proposal.site {
            Some(site) => site.blog.languages.clone(),
            None => job.bot.sites().languages(None).await?,
        };
        let language = article.language(languages);
        if *language != proposal.draft.language
            && language != proposal.draft.article.language(languages)
        {
            let Purpose::RevisesPost(revision) = &proposal.draft.purpose else {
                return Ok(Outcome::say(
                    job.locale
                        .file_is_in_another_language(language, &proposal.draft.language),
                ));
            };
            proposal = Self::for_post(job, &revision.token.clone(), Some(language)).await?;
        }
        let reworded = proposal.draft.article.reworded_as(article);
        proposal.offer(job, reworded).await
    }

    pub async fn config(&self, sites: SiteReader<'_>) -> Result<Config, Stop> {
        match &self.site {
            Some(site) => Ok(site.config.clone()),
            None => Ok(sites.head().await?.config),
        }
    }

    /// Stores `article` as the proposed text, and shows what would change.
    pub async fn offer(mut self, job: &RunningJob<'_>, article: Article) -> Result<Outcome, Stop> {
        if article == self.original {
            return Ok(Outcome::say(job.locale.no_difference()));
        }
        self.draft.article = article;
        self.offer_as_it_is(job).await
    }

    /// With the text unchanged, this proposes what its outdated translations lack.
    pub async fn offer_as_it_is(self, job: &RunningJob<'_>) -> Result<Outcome, Stop> {
        let Self {
            mut draft,
            original,
            supersedes,
            site,
        } = self;
        if let Purpose::RevisesDraft(revision) = &mut draft.purpose {
            let changes =
                diff::changed_lines(&original.to_markdown(), &draft.article.to_markdown());
            revision.changes = preview::abridged(&[changes]);
        }
        let mut writes = vec![draft.write(job.records)];
        writes.extend(supersedes.map(|id| Draft::delete(job.records, &id)));
        job.save(writes).await?;
        present(job, draft, site).await
    }

    fn for_draft(job: &RunningJob, original: Draft) -> Self {
        let revision = DraftRevision {
            id: original.id.clone(),
            based_on: original.version(),
            changes: String::new(),
        };
        let mut draft = Draft::new(
            proposal_id(&job.id),
            &original.section,
            original.language,
            original.article.clone(),
            job.now(),
        );
        draft.purpose = Purpose::RevisesDraft(revision);
        draft.photos = original.photos;
        Self {
            draft,
            original: original.article,
            supersedes: None,
            site: None,
        }
    }

    /// Starts from a draft, or from an earlier proposal if what that revises has not changed since.
    async fn from_stored(job: &RunningJob<'_>, id: &DraftId) -> Result<Self, Stop> {
        let earlier = draft_lookup::waiting(job, id).await?;
        let mut proposal = match &earlier.purpose {
            Purpose::NewPost => return Ok(Self::for_draft(job, earlier)),
            Purpose::RevisesDraft(revision) => Self::for_draft(
                job,
                draft_lookup::at_version(job, &revision.original()).await?,
            ),
            Purpose::RevisesPost(revision) => {
                let proposal =
                    Self::for_post(job, &revision.token, Some(&earlier.language)).await?;
                if !matches!(&proposal.draft.purpose, Purpose::RevisesPost(now) if now.based_on == revision.based_on)
                {
                    return Err(Problem::Clash(vec![proposal.original.title]).into());
                }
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
}

async fn present(job: &RunningJob<'_>, draft: Draft, site: Option<Site>) -> Result<Outcome, Stop> {
    if !matches!(draft.purpose, Purpose::RevisesPost(_)) {
        return Ok(draft_view::shown(&job.viewer(), &draft));
    }
    let id = draft.id.clone();
    match post_revision::present(job, draft, site).await {
        // It was never shown and can never be applied, so it is no draft to keep.
        Err(Stop::Refused(
            problem @ (Problem::NotEditable(_) | Problem::TangledFrontMatter(_)),
        )) => {
            Ok(Outcome::say(job.locale.problem(&problem))
                .writing([Draft::delete(job.records, &id)]))
        }
        presented => presented,
    }
}

fn proposal_id(job: &JobId) -> DraftId {
    DraftId::new(digest(["revision", job.as_str()]))
}
