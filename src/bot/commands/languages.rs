//! One language of a post or a draft, to read in the chat or to edit as a file.

use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::pipeline::article_view::Reading;
use crate::bot::pipeline::proposal::Proposal;
use crate::bot::pipeline::{draft_lookup, draft_view};
use crate::bot::request::action::Action;
use crate::bot::request::ids::DraftId;
use crate::bot::request::subject::{FileLabel, Subject};
use crate::chat::{Document, Outgoing, Style, Styled};
use crate::site::ids::PostToken;
use crate::site::text::language::Language;

pub async fn read_post(
    job: &RunningJob<'_>,
    token: &PostToken,
    language: &Language,
) -> Result<Outcome, Stop> {
    let locale = job.locale;
    let proposal = Proposal::for_post(job, token, Some(language)).await?;
    let fetch = Action::FetchPost(token.clone(), Some(language.clone())).button(&locale.get_file());
    let hint = if proposal.is_of_the_source() {
        locale.reply_to_revise()
    } else {
        locale.reply_to_correct(language)
    };
    let closing = Outgoing::new(Styled::new(hint, Style::Italic)).row([fetch.clone()]);
    let reading = reading(job, &proposal, Subject::Post(token.clone()), language);
    Ok(Outcome {
        reply: reading.messages(closing, Some(fetch)),
        ..Outcome::default()
    })
}

pub async fn read_draft(
    job: &RunningJob<'_>,
    id: &DraftId,
    language: &Language,
) -> Result<Outcome, Stop> {
    let locale = job.locale;
    let draft = draft_lookup::waiting(job, id).await?;
    let subject = Subject::Draft(id.clone());
    let proposal = Proposal::open(job, &subject, Some(language)).await?;
    let fetch = Action::FetchDraft(id.clone(), Some(language.clone())).button(&locale.get_file());
    let closing = Outgoing::new(Styled::new(
        locale.reply_to_correct(language),
        Style::Italic,
    ))
    .row(draft_view::accept_or_discard(
        locale,
        &draft,
        &locale.publish(),
    ))
    .row([
        Action::Preview(id.clone()).button(&locale.show_draft()),
        fetch.clone(),
    ]);
    let reading = reading(job, &proposal, subject, language);
    Ok(Outcome {
        reply: reading.messages(closing, Some(fetch)),
        ..Outcome::default()
    })
}

/// `language` is `None` for the source.
pub async fn fetch(
    job: &RunningJob<'_>,
    subject: Subject,
    language: Option<&Language>,
) -> Result<Outcome, Stop> {
    let proposal = Proposal::open(job, &subject, language).await?;
    let hint = match language {
        Some(language) if !proposal.is_of_the_source() => {
            job.locale.send_translation_back(language)
        }
        _ => job.locale.send_it_back(),
    };
    Ok(Outcome::reply(Outgoing {
        document: Some(file(job, &proposal, subject)),
        ..Outgoing::new(hint)
    }))
}

fn reading(
    job: &RunningJob,
    proposal: &Proposal,
    subject: Subject,
    language: &Language,
) -> Reading {
    let article = proposal
        .text()
        .map_text(&mut |text| job.bot.core.secrets.redact(text));
    Reading {
        file: file(job, proposal, subject),
        ..Reading::of(&format!("📖 {language}:"), &article, String::new())
    }
}

/// It names what it is a copy of, so that it can be edited and sent back.
fn file(job: &RunningJob, proposal: &Proposal, subject: Subject) -> Document {
    let mut article = proposal.editable();
    let language = proposal.language().clone();
    let name = if proposal.is_of_the_source() {
        format!("{}.md", proposal.name)
    } else {
        format!("{}.{language}.md", proposal.name)
    };
    FileLabel {
        subject,
        language: Some(language),
    }
    .write(&mut article);
    Document {
        name,
        content: job.bot.core.secrets.redact(&article.to_markdown()),
    }
}
