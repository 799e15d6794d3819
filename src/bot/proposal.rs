//! Where a revision starts, and making a stored proposal of its result.

use super::draft::{Draft, DraftRevision, PostRevision, Purpose};
use super::draft_view::shown;
use super::leak_guard::LeakGuard;
use super::outcome::{Outcome, Stop};
use super::revision::Subject;
use super::snapshot::Snapshot;
use super::work::Work;
use super::{drafts, post_revision};
use crate::digest::digest;
use crate::site::article::Article;
use crate::site::config::Config;
use crate::site::language::Language;
use crate::site::{Problem, diff, revise};
use std::ops::ControlFlow::{self, Break, Continue};

pub struct Proposal {
    /// Holds the text to revise: the original, or an earlier proposal that is being refined.
    pub draft: Draft,
    /// The text as it stands, which the changes are shown against.
    original: Article,
    supersedes: Option<String>,
    snapshot: Option<Snapshot>,
}

impl Proposal {
    /// The proposal that an earlier attempt of this job stored, shown without asking the model again.
    pub async fn resume(work: &Work<'_>) -> Result<Option<Outcome>, Stop> {
        match Draft::load(work, &proposal_id(work)).await? {
            Some(draft) => present(work, draft, None).await.map(Some),
            None => Ok(None),
        }
    }

    /// Breaks with what to say if there is nothing left to revise.
    pub async fn start(
        work: &Work<'_>,
        subject: &Subject,
    ) -> Result<ControlFlow<Outcome, Self>, Stop> {
        let id = match subject {
            Subject::Post(token) => return Self::for_post(work, token, None).await.map(Continue),
            Subject::Draft(id) => id,
        };
        match drafts::waiting(work, id).await? {
            Continue(draft) => Self::from_stored(work, draft).await,
            Break(outcome) => Ok(Break(outcome.after(work.locale.change_not_applied()))),
        }
    }

    /// `language` is `None` for the post's source.
    pub async fn for_post(
        work: &Work<'_>,
        token: &str,
        language: Option<&Language>,
    ) -> Result<Self, Stop> {
        let (mut snapshot, guard) = tokio::try_join!(work.bot.snapshot(), LeakGuard::load(work))?;
        let post = work.bot.load_post(&mut snapshot.site, token).await?;
        let site = &snapshot.site;
        let version = match language {
            Some(language) => post
                .version(language)
                .ok_or_else(|| Problem::NoSuchLanguage(language.clone()))?,
            None => post.origin(site),
        };
        let original = revise::editable_page(site, &post, version)?.article(site.layout.dialect);
        let now = work.bot.core.clock.now();
        let mut draft = Draft::new(
            proposal_id(work),
            &post.id.section,
            version.language.clone(),
            original.clone(),
            now,
        );
        let based_on = site.tree.id(&version.path).cloned().unwrap_or_default();
        draft.purpose = Purpose::RevisesPost(PostRevision {
            token: token.to_owned(),
            based_on,
            ..PostRevision::default()
        });
        let files = post.paths().filter_map(|path| site.text(path));
        for file in files.chain([original.to_markdown().as_str()]) {
            draft
                .public
                .extend(guard.scanner.scan(file).iter().map(|finding| finding.key()));
        }
        draft.public.sort();
        draft.public.dedup();
        Ok(Self {
            draft,
            original,
            supersedes: None,
            snapshot: Some(snapshot),
        })
    }

    pub async fn config(&self, work: &Work<'_>) -> Result<Config, Stop> {
        match &self.snapshot {
            Some(snapshot) => Ok(snapshot.site.config.clone()),
            None => Ok(work.bot.glance(&[]).await?.config),
        }
    }

    /// Stores `article` as the proposed text, and shows what would change.
    pub async fn offer(mut self, work: &Work<'_>, article: Article) -> Result<Outcome, Stop> {
        if article == self.original {
            return Ok(Outcome::say(work.locale.no_difference()));
        }
        self.draft.article = article;
        self.offer_as_it_is(work).await
    }

    /// With the text unchanged, this proposes what its outdated translations lack.
    pub async fn offer_as_it_is(self, work: &Work<'_>) -> Result<Outcome, Stop> {
        let Self {
            mut draft,
            original,
            supersedes,
            snapshot,
        } = self;
        if let Purpose::RevisesDraft(revision) = &mut draft.purpose {
            let changes =
                diff::changed_lines(&original.to_markdown(), &draft.article.to_markdown());
            revision.changes = post_revision::abridged(&[changes]);
        }
        let mut writes = vec![draft.write(work)];
        writes.extend(supersedes.map(|id| Draft::delete(work, &id)));
        work.save(writes).await?;
        present(work, draft, snapshot).await
    }

    fn for_draft(work: &Work, original: Draft) -> Self {
        let revision = DraftRevision {
            id: original.id.clone(),
            based_on: original.version(),
            changes: String::new(),
        };
        let now = work.bot.core.clock.now();
        let mut draft = Draft::new(
            proposal_id(work),
            &original.section,
            original.language,
            original.article.clone(),
            now,
        );
        draft.purpose = Purpose::RevisesDraft(revision);
        draft.photos = original.photos;
        Self {
            draft,
            original: original.article,
            supersedes: None,
            snapshot: None,
        }
    }

    /// Starts from a draft, or from an earlier proposal if what that revises has not changed since.
    async fn from_stored(
        work: &Work<'_>,
        earlier: Draft,
    ) -> Result<ControlFlow<Outcome, Self>, Stop> {
        let mut proposal = match &earlier.purpose {
            Purpose::RevisesDraft(revision) => {
                match drafts::at_version(work, &revision.id, &revision.based_on).await? {
                    Continue(original) => Self::for_draft(work, original),
                    Break(outcome) => {
                        return Ok(Break(outcome.after(work.locale.change_not_applied())));
                    }
                }
            }
            Purpose::RevisesPost(revision) => {
                let proposal =
                    Self::for_post(work, &revision.token, Some(&earlier.language)).await?;
                if !matches!(&proposal.draft.purpose, Purpose::RevisesPost(now) if now.based_on == revision.based_on)
                {
                    return Err(Problem::Clash(vec![proposal.original.title]).into());
                }
                proposal
            }
            Purpose::NewPost => return Ok(Continue(Self::for_draft(work, earlier))),
        };
        if !earlier.photos.is_empty() {
            proposal.draft.photos = earlier.photos;
        }
        proposal.draft.article = earlier.article;
        proposal.draft.covers = earlier.covers;
        proposal.supersedes = Some(earlier.id);
        Ok(Continue(proposal))
    }
}

async fn present(
    work: &Work<'_>,
    draft: Draft,
    snapshot: Option<Snapshot>,
) -> Result<Outcome, Stop> {
    if !matches!(draft.purpose, Purpose::RevisesPost(_)) {
        return Ok(shown(work, &draft));
    }
    let id = draft.id.clone();
    match post_revision::present(work, draft, snapshot).await {
        // It was never shown and can never be applied, so it is no draft to keep.
        Err(Stop::Refused(
            problem @ (Problem::NotEditable(_) | Problem::TangledFrontMatter(_)),
        )) => Ok(Outcome::say(work.locale.problem(&problem)).writing([Draft::delete(work, &id)])),
        presented => presented,
    }
}

fn proposal_id(work: &Work) -> String {
    digest(["revision", &work.id])
}
