//! Asking for a change to a post or a draft: by a reply, a file, new notes or a photo. Each ends in a proposal.

use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::timing::timed;
use crate::bot::pipeline::proposal::Proposal;
use crate::bot::pipeline::{attachments, draft_lookup, offer};
use crate::bot::records::conversation::Conversation;
use crate::bot::records::publication::Publication;
use crate::bot::records::turn::{self, Turn};
use crate::bot::request::ids::DraftId;
use crate::bot::request::message_part::MessagePart;
use crate::bot::request::subject::{self, FileLabel, Subject};
use crate::chat::Styled;
use crate::jobs::Position;
use crate::limits;
use crate::site::change::filing_choices;
use crate::site::content::article::Article;
use crate::site::content::photos;
use crate::site::ids::PostToken;
use crate::writing::{Revised, Reviser, RevisionTask};

const ADD_NOTES: &str =
    "Work what I have said since into the article. Keep the rest word for word.";

/// A reply to a post's or a draft's message.
pub async fn request(
    job: &RunningJob<'_>,
    subject: Subject,
    parts: &[MessagePart],
) -> Result<Outcome, Stop> {
    offer::stop_if_made(job).await?;
    let mut turn = Turn::without_quote(parts);
    attachments::read_every_one(job, &mut turn).await?;
    let language = subject::language_replied_to(&parts[0].message);
    // Any other file, such as a log, is material for the request that it came with.
    if let Some((name, text)) = turn.files.first() {
        if let Some(label) = FileLabel::of(text) {
            return offer::file(
                job,
                FileLabel {
                    subject,
                    language: label.language.or(language),
                },
                text,
            )
            .await;
        }
        if turn::is_markdown_file(name) || turn.words().is_empty() {
            return offer::file(job, FileLabel { subject, language }, text).await;
        }
    }
    if turn.is_empty() {
        return Ok(Outcome::say(job.locale.revision_usage()));
    }
    job.require_model()?;
    job.status.stage(job.locale.revising());
    let proposal = Proposal::start(job, &subject, language.as_ref()).await?;
    revise_from(job, proposal, "", &[turn]).await
}

/// Works into a draft the messages that were open at `last_turn`.
pub async fn add_notes(
    job: &RunningJob<'_>,
    id: &DraftId,
    last_turn: &Position,
) -> Result<Outcome, Stop> {
    offer::stop_if_made(job).await?;
    let open = Conversation::load(job.records).await?.open_until(last_turn);
    if open.is_empty() {
        return Ok(Outcome::say(job.locale.notes_are_used()).in_a_new_message());
    }
    let mut proposal = Proposal::start(job, &Subject::Draft(id.clone()), None).await?;
    job.status.stage(job.locale.revising());
    let (turns, complaints) = attachments::read_turns(job, &open).await?;
    proposal.draft.turns = open;
    Ok(revise_from(job, proposal, ADD_NOTES, &turns)
        .await?
        .led_by(complaints))
}

/// Proposes to show, at the end, a photo that was left out.
pub async fn add_photo(job: &RunningJob<'_>, id: &DraftId, photo: usize) -> Result<Outcome, Stop> {
    offer::stop_if_made(job).await?;
    let Some(subject) = draft_lookup::draft_or_post(job.records, id).await? else {
        return Ok(Outcome::say(job.locale.draft_gone()));
    };
    let mut proposal = Proposal::start(job, &subject, None).await?;
    if let Subject::Post(_) = subject {
        proposal.draft.photos = Publication::load(job.records, id).await?.photos;
    }
    if !proposal.draft.photos_left_out().contains(&photo) {
        return Ok(Outcome::say(job.locale.no_difference()));
    }
    let mut article = proposal.draft.article.clone();
    photos::append(&mut article, photo);
    offer::text(job, proposal, article).await
}

/// Proposes what a post's outdated translations lack.
pub async fn review(job: &RunningJob<'_>, token: &PostToken) -> Result<Outcome, Stop> {
    offer::stop_if_made(job).await?;
    job.status.stage(job.locale.revising());
    offer::as_it_is(job, Proposal::for_post(job, token, None).await?).await
}

/// With no model, the turns are added as they were written.
async fn revise_from(
    job: &RunningJob<'_>,
    mut proposal: Proposal,
    lead: &str,
    turns: &[Turn],
) -> Result<Outcome, Stop> {
    let first_photo = proposal.draft.photos.len();
    let new_photos = turn::all_photos(turns);
    if first_photo + new_photos.len() > limits::POST_PHOTOS {
        return Ok(Outcome::say(
            job.locale.too_many_photos(limits::POST_PHOTOS),
        ));
    }
    proposal.draft.photos.extend(new_photos.clone());
    let current = proposal.editable();
    let revised = match job.budget.metered_model().await? {
        Some(model) => {
            let images = attachments::load_images(&*job.bot.chat, &new_photos).await?;
            let request = format!("{lead}\n\n{}", turn::owners_words(turns, first_photo));
            let reviser = Reviser {
                model,
                meter: &job.budget.meter,
                config: &proposal.site.config,
            };
            let task = RevisionTask {
                article: &current,
                request: request.trim(),
                images,
                tables: &filing_choices::tables_by_section(&proposal.site),
                is_the_source: proposal.is_of_the_source(),
                today: job.local_now().date(),
            };
            timed("revise", reviser.revise(task)).await?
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
            Styled::from_markdown(&answer).paragraph(job.locale.nothing_changed()),
        )),
        Revised::Changed(article) => offer::revised(job, proposal, article, true).await,
        Revised::Article(article) => offer::revised(job, proposal, article, false).await,
    }
}
