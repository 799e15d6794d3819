//! Asking for a change to a post or a draft: by a reply, a file, new notes or a photo. Each ends in a proposal.

use super::action::Action;
use super::conversation::{self, Conversation};
use super::draft::{Draft, Purpose};
use super::outcome::{Outcome, Stop};
use super::proposal::Proposal;
use super::publication::Publication;
use super::task::Part;
use super::turn::{self, Turn};
use super::work::{Work, timed};
use super::{attachments, usage};
use crate::chat::{Document, Message, Outgoing, Styled};
use crate::limits;
use crate::site::article::Article;
use crate::site::language::Language;
use crate::site::{markdown, photos, revise, tree};
use crate::writing::{Revised, Reviser};
use std::ops::ControlFlow::{Break, Continue};

/// The front-matter key by which a fetched file finds its way back to its post.
const POST_KEY: &str = "oncepress_post";
const ADD_NOTES: &str =
    "Work what I have said since into the article. Keep the rest word for word.";

pub enum Subject {
    Post(String),
    Draft(String),
}

impl Subject {
    /// Read from the buttons of the message that was replied to, so it needs nothing from the store.
    pub fn replied_to(message: &Message) -> Option<Self> {
        let actions: Vec<_> = message
            .reply
            .as_ref()?
            .button_data
            .iter()
            .filter_map(|data| Action::parse(data))
            .collect();
        let mut about = actions
            .iter()
            .filter(|action| action.verb.is_about_a_post() || action.verb.is_about_a_draft());
        let first = about
            .next()
            .filter(|first| about.all(|other| other.subject == first.subject))?;
        Some(if first.verb.is_about_a_post() {
            Self::Post(first.subject.clone())
        } else {
            Self::Draft(first.subject.clone())
        })
    }

    pub fn named_in(file: &str) -> Option<Self> {
        if !file.contains(POST_KEY) {
            return None;
        }
        let token = Article::parse(file).ok()?.take_extra(POST_KEY)?;
        Some(Self::Post(token.as_str()?.to_owned()))
    }

    /// The draft with this id, or the post that it has become. `None` if it was discarded or deleted.
    pub async fn behind(work: &Work<'_>, id: &str) -> Result<Option<Self>, Stop> {
        if Draft::load(work, id).await?.is_some() {
            return Ok(Some(Self::Draft(id.to_owned())));
        }
        let publication = Publication::load(work, id).await?;
        Ok(publication
            .result()
            .and_then(|landed| landed.report.token.clone())
            .map(Self::Post))
    }
}

/// A reply to a post's or a draft's message.
pub async fn request(work: &Work<'_>, subject: Subject, parts: &[Part]) -> Result<Outcome, Stop> {
    if let Some(outcome) = Proposal::resume(work).await? {
        return Ok(outcome);
    }
    let mut turn = Turn {
        replying_to: None,
        ..Turn::new(parts)
    };
    let complaints = turn.read_attachments(work).await?.complaints;
    if !complaints.is_empty() {
        return Ok(Outcome::say(complaints.join("\n")));
    }
    // Any other file, such as a log, is material for the request that it came with.
    if let Some((name, text)) = turn.files.first()
        && (name.to_lowercase().ends_with(".md")
            || turn.words().is_empty()
            || Subject::named_in(text).is_some())
    {
        return replace(work, subject, text).await;
    }
    if turn.is_empty() {
        return Ok(Outcome::say(work.locale.revision_usage()));
    }
    if work.bot.model.is_none() {
        return Ok(Outcome::say(work.locale.needs_model()));
    }
    work.status.stage(work.locale.revising());
    match Proposal::start(work, &subject).await? {
        Continue(proposal) => revise_from(work, proposal, "", &[turn]).await,
        Break(outcome) => Ok(outcome),
    }
}

/// Works into a draft the messages that were open at `last_order`.
pub async fn add_notes(work: &Work<'_>, id: &str, last_order: &str) -> Result<Outcome, Stop> {
    if let Some(outcome) = Proposal::resume(work).await? {
        return Ok(outcome);
    }
    let covers = Conversation::load(work).await?.open_until(last_order);
    if covers.is_empty() {
        return Ok(Outcome::say(work.locale.notes_are_used()).afresh());
    }
    let mut proposal = match Proposal::start(work, &Subject::Draft(id.to_owned())).await? {
        Continue(proposal) => proposal,
        Break(outcome) => return Ok(outcome),
    };
    work.status.stage(work.locale.revising());
    let (turns, complaints) = conversation::read_turns(work, &covers).await?;
    proposal.draft.covers = covers;
    Ok(revise_from(work, proposal, ADD_NOTES, &turns)
        .await?
        .after(complaints))
}

/// Proposes to show, at the end, a photo that was left out.
pub async fn add_photo(work: &Work<'_>, id: &str, position: &str) -> Result<Outcome, Stop> {
    if let Some(outcome) = Proposal::resume(work).await? {
        return Ok(outcome);
    }
    let (Some(subject), Ok(position)) =
        (Subject::behind(work, id).await?, position.parse::<usize>())
    else {
        return Ok(Outcome::say(work.locale.draft_gone()));
    };
    let mut proposal = match Proposal::start(work, &subject).await? {
        Continue(proposal) => proposal,
        Break(outcome) => return Ok(outcome),
    };
    if let Subject::Post(_) = subject {
        proposal.draft.photos = Publication::load(work, id).await?.photos;
    }
    if !proposal.draft.photos_left_out().contains(&position) {
        return Ok(Outcome::say(work.locale.no_difference()));
    }
    let mut article = proposal.draft.article.clone();
    photos::append(&mut article, position);
    proposal.offer(work, article).await
}

/// Proposes what a post's outdated translations lack.
pub async fn review(work: &Work<'_>, token: &str) -> Result<Outcome, Stop> {
    if let Some(outcome) = Proposal::resume(work).await? {
        return Ok(outcome);
    }
    work.status.stage(work.locale.revising());
    Proposal::for_post(work, token, None)
        .await?
        .offer_as_it_is(work)
        .await
}

/// A file in another of the post's languages corrects that translation alone.
pub async fn replace(work: &Work<'_>, subject: Subject, text: &str) -> Result<Outcome, Stop> {
    if let Some(outcome) = Proposal::resume(work).await? {
        return Ok(outcome);
    }
    let article = Article::parse(text)?;
    let mut proposal = match Proposal::start(work, &subject).await? {
        Continue(proposal) => proposal,
        Break(outcome) => return Ok(outcome),
    };
    let language_of =
        |article: &Article| Language::of(&markdown::prose(&article.body), &work.bot.blog.languages);
    let language = language_of(&article);
    if *language != proposal.draft.language && language != language_of(&proposal.draft.article) {
        let Purpose::RevisesPost(revision) = &proposal.draft.purpose else {
            return Ok(Outcome::say(
                work.locale
                    .file_is_in_another_language(language, &proposal.draft.language),
            ));
        };
        proposal = Proposal::for_post(work, &revision.token.clone(), Some(language)).await?;
    }
    let reworded = proposal.draft.article.reworded_as(article);
    proposal.offer(work, reworded).await
}

pub async fn fetch(work: &Work<'_>, token: &str) -> Result<Outcome, Stop> {
    let mut site = work.bot.snapshot().await?.site;
    let post = work.bot.load_post(&mut site, token).await?;
    let source = revise::editable_page(&site, &post, post.origin(&site))?;
    let mut article = Article {
        date: None,
        ..source.article(site.layout.dialect)
    };
    article.extra.insert(POST_KEY.into(), token.into());
    let name = format!(
        "{}.md",
        tree::file_name(post.id.name.trim_end_matches("/index"))
    );
    let document = Some(Document {
        name,
        content: work.bot.core.secrets.redact(&article.to_markdown()),
    });
    Ok(Outcome::reply(Outgoing {
        document,
        ..Outgoing::new(work.locale.send_it_back())
    }))
}

/// With no model, the turns are added as they were written.
async fn revise_from(
    work: &Work<'_>,
    mut proposal: Proposal,
    lead: &str,
    turns: &[Turn],
) -> Result<Outcome, Stop> {
    let first_photo = proposal.draft.photos.len();
    let new_photos: Vec<_> = turns.iter().flat_map(|turn| turn.photos.clone()).collect();
    if first_photo + new_photos.len() > limits::POST_PHOTOS {
        return Ok(Outcome::say(
            work.locale.too_many_photos(limits::POST_PHOTOS),
        ));
    }
    proposal.draft.photos.extend(new_photos.clone());
    let current = &proposal.draft.article;
    let revised = match usage::model(work).await? {
        Some(model) => {
            let images = attachments::load_images(work, &new_photos).await?;
            let request = format!("{lead}\n\n{}", turn::owners_words(turns, first_photo));
            let reviser = Reviser {
                model,
                meter: &work.meter,
                config: &proposal.config(work).await?,
            };
            timed("revise", reviser.revise(current, request.trim(), images)).await?
        }
        None => {
            let notes = turn::as_written(turns, first_photo);
            Revised::Article(Article::parse(&format!(
                "{}\n{notes}",
                current.to_markdown()
            ))?)
        }
    };
    match revised {
        Revised::Answer(answer) => Ok(Outcome::say(
            Styled::from_markdown(&answer).paragraph(work.locale.nothing_changed()),
        )),
        Revised::Article(revised) => {
            let mut article = current.reworded_as(revised);
            photos::describe(&mut article);
            proposal.offer(work, article).await
        }
    }
}
