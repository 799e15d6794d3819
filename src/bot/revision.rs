//! Revising by reply, and replacing a post with a file. Either way the owner first sees what would change.

use super::action::Action;
use super::draft::{Draft, Purpose};
use super::outcome::{Outcome, Stop};
use super::task::Part;
use super::turn::Turn;
use super::work::{Work, timed};
use super::{drafts, leak_guard, usage};
use crate::chat::{Document, Message, Outgoing};
use crate::digest::digest;
use crate::pattern::regex;
use crate::site::article::Article;
use crate::site::{Problem, diff, revise, tree};
use crate::writing;

/// The front-matter key by which a fetched file finds its way back to its post.
const POST_KEY: &str = "oncepress_post";
const CHANGES_BYTES: usize = 100_000;

pub enum Subject {
    Post(String),
    Draft(String),
}

impl Subject {
    /// Read from the buttons of the message that was replied to, so it needs nothing from the store.
    pub fn replied_to(message: &Message) -> Option<Self> {
        let actions: Vec<_> =
            message.reply.as_ref()?.button_data.iter().filter_map(|data| Action::parse(data)).collect();
        let mut about = actions.iter().filter(|action| action.verb.is_about_a_post() || action.verb.is_about_a_draft());
        let first = about.next().filter(|first| about.all(|other| other.subject == first.subject))?;
        Some(if first.verb.is_about_a_post() {
            Self::Post(first.subject.clone())
        } else {
            Self::Draft(first.subject.clone())
        })
    }

    pub fn named_in(file: &str) -> Option<Self> {
        let mut article = regex!(POST_KEY).is_match(file).then(|| Article::parse(file).ok())??;
        Some(Self::Post(article.take_extra(POST_KEY)?.as_str()?.to_owned()))
    }
}

pub async fn request(work: &Work<'_>, subject: Subject, parts: &[Part]) -> Result<Outcome, Stop> {
    let locale = work.locale;
    if let Some(proposed) = Draft::load(work, &proposal_id(work)).await? {
        return Ok(drafts::shown(work, &proposed));
    }
    let mut turn = Turn::new(parts);
    let complaints = turn.read_attachments(work).await?.complaints;
    if !complaints.is_empty() {
        return Ok(Outcome::say(complaints.join("\n")));
    }
    if let Some((_, text)) = turn.files.first() {
        return replace(work, subject, text).await;
    }
    if turn.words().is_empty() || !turn.photos.is_empty() {
        return Ok(Outcome::say(locale.revision_usage()));
    }
    let Some(model) = usage::model(work).await? else { return Ok(Outcome::say(locale.needs_model())) };
    work.status.stage(locale.revising());
    let Some(start) = Start::of(work, &subject).await? else { return Ok(Outcome::say(locale.draft_gone())) };
    let current = Article { date: None, extra: Default::default(), ..start.proposal.article.clone() };
    let prompt = writing::reviser_prompt(&work.bot.glance(&[]).await?.config, &current, &turn.words());
    let (revised, _) = timed("revise", writing::write(model, &prompt, &work.meter, None, |_| {})).await?;
    start.propose(work, revised).await
}

pub async fn replace(work: &Work<'_>, subject: Subject, text: &str) -> Result<Outcome, Stop> {
    let article = Article::parse(text)?;
    match Start::of(work, &subject).await? {
        Some(start) => start.propose(work, article).await,
        None => Ok(Outcome::say(work.locale.draft_gone())),
    }
}

pub async fn fetch(work: &Work<'_>, token: &str) -> Result<Outcome, Stop> {
    let mut site = work.bot.snapshot().await?.site;
    let post = work.bot.load_post(&mut site, token).await?;
    let mut article = Article { date: None, ..revise::source(&site, &post)?.article(site.layout.dialect) };
    article.extra.insert(POST_KEY.into(), token.into());
    let name = format!("{}.md", tree::file_name(post.id.name.trim_end_matches("/index")));
    let document = Some(Document { name, content: work.bot.gate.secrets.redact(&article.to_markdown()) });
    Ok(Outcome::reply(Outgoing { document, ..Outgoing::new(work.locale.send_it_back()) }))
}

/// Where a revision starts.
struct Start {
    /// The text as it stands, which the changes are shown against.
    original: Article,
    /// Holds the text to revise: the original, or an earlier proposal that is being refined.
    proposal: Draft,
    supersedes: Option<String>,
}

impl Start {
    async fn of(work: &Work<'_>, subject: &Subject) -> Result<Option<Self>, Stop> {
        let id = match subject {
            Subject::Post(token) => return Self::of_post(work, token).await.map(Some),
            Subject::Draft(id) => id,
        };
        let Some(replied) = Draft::load(work, id).await? else { return Ok(None) };
        let start = match &replied.purpose {
            Purpose::NewPost => return Ok(Some(Self::of_draft(work, replied))),
            Purpose::RevisesPost { token, based_on, .. } => {
                let start = Self::of_post(work, token).await?;
                if !matches!(&start.proposal.purpose, Purpose::RevisesPost { based_on: now, .. } if now == based_on) {
                    return Err(Problem::Clash(vec![start.original.title]).into());
                }
                Some(start)
            }
            Purpose::RevisesDraft { id, .. } => Draft::load(work, id).await?.map(|draft| Self::of_draft(work, draft)),
        };
        Ok(start.map(|start| Self {
            proposal: Draft { article: replied.article, ..start.proposal },
            supersedes: Some(replied.id),
            ..start
        }))
    }

    async fn of_post(work: &Work<'_>, token: &str) -> Result<Self, Stop> {
        let mut site = work.bot.snapshot().await?.site;
        let post = work.bot.load_post(&mut site, token).await?;
        let origin = post.origin(&site);
        let original = revise::source(&site, &post)?.article(site.layout.dialect);
        let based_on = site.tree.id(&origin.path).cloned().unwrap_or_default();
        let public = leak_guard::scan(&leak_guard::scanner(work).await?, &original);
        let proposal = Draft {
            purpose: Purpose::RevisesPost { token: token.to_owned(), based_on, changes: String::new() },
            cleared: public.into_iter().map(|finding| finding.value.to_lowercase()).collect(),
            ..Draft::new(work, proposal_id(work), &post.id.section, origin.language.clone(), original.clone())
        };
        Ok(Self { original, proposal, supersedes: None })
    }

    fn of_draft(work: &Work, draft: Draft) -> Self {
        let purpose = Purpose::RevisesDraft { based_on: draft.version(), id: draft.id, changes: String::new() };
        let proposal = Draft {
            purpose,
            ..Draft::new(work, proposal_id(work), &draft.section, draft.language, draft.article.clone())
        };
        Self { original: draft.article, proposal, supersedes: None }
    }

    /// Only the title, description, tags and body are revised. What the new text leaves out stays as it was.
    async fn propose(self, work: &Work<'_>, revised: Article) -> Result<Outcome, Stop> {
        let Self { original, mut proposal, supersedes } = self;
        let description =
            if revised.description.is_empty() { original.description.clone() } else { revised.description };
        let tags = if revised.tags.is_empty() { original.tags.clone() } else { revised.tags };
        proposal.article = Article { title: revised.title, body: revised.body, description, tags, ..original.clone() };
        if proposal.article == original {
            return Ok(Outcome::say(work.locale.nothing_to_change()));
        }
        if let Purpose::RevisesPost { changes, .. } | Purpose::RevisesDraft { changes, .. } = &mut proposal.purpose {
            *changes =
                work.bot.gate.secrets.redact(&difference(&original.to_markdown(), &proposal.article.to_markdown()));
        }
        work.save(vec![proposal.write(work)]).await?;
        Ok(drafts::shown(work, &proposal).writing(supersedes.map(|id| Draft::delete(work, &id))))
    }
}

fn proposal_id(work: &Work) -> String {
    digest(["revision", &work.id])
}

fn difference(old: &str, new: &str) -> String {
    let changes = diff::changed_lines(old, new);
    if changes.len() > CHANGES_BYTES {
        format!("{}\n…", &changes[..changes.floor_char_boundary(CHANGES_BYTES)])
    } else {
        changes
    }
}
