//! The one place where requests, commands and buttons are matched to what they do.

use crate::bot::commands::unknown::{self, Meaning};
use crate::bot::commands::{
    answers, builds, chatting, draft_buttons, draft_list, edits, feeds, help, jobs_list, languages,
    mask, new_conversation, post, post_list, read, removal, revision, schedule, token_reminder,
    translate, undo, usage, write,
};
use crate::bot::context::control::Control;
use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::pipeline::{archive, draft_translation};
use crate::bot::records::post_request::PostRequest;
use crate::bot::request::action::{Action, ListPurpose};
use crate::bot::request::command::Command;
use crate::bot::request::kinds::Request;
use crate::bot::request::message_part::MessagePart;
use crate::bot::request::phrases::Locale;
use crate::bot::request::subject::Subject;
use crate::chat::Message;
use crate::limits;
use crate::site::change::revise::Handling;
use futures::FutureExt;
use futures::future::BoxFuture;

/// Boxed, so that a job's own future is not as large as the largest command's.
type Performing<'a> = BoxFuture<'a, Result<Outcome, Stop>>;

pub fn perform<'a>(job: &'a RunningJob<'a>) -> Performing<'a> {
    let locale = job.locale;
    match &job.request {
        Request::Message(parts) if MessagePart::are_too_large(parts) => too_large(locale),
        Request::Message(parts) => message(job, parts).boxed(),
        Request::Edit(part) => edits::correct(job, part).boxed(),
        Request::Tap(action) => tap(job, action),
        Request::StaleTap => say(locale.stale_button()),
        Request::Oversized => too_large(locale),
        Request::Conflict { update_id } => say(locale.conflict(update_id)),
        Request::Scheduled { draft, at } => schedule::publish_on_time(job, draft, *at).boxed(),
        Request::Watch(watch) => builds::look(job, watch).boxed(),
        Request::Study => archive::study_quietly(job).boxed(),
        Request::TranslateAhead(draft) => draft_translation::ahead(job, draft).boxed(),
        Request::TokenReminder(expiry) => token_reminder::warn(job, *expiry).boxed(),
        Request::Digest => feeds::daily(job).boxed(),
    }
}

async fn message(job: &RunningJob<'_>, parts: &[MessagePart]) -> Result<Outcome, Stop> {
    let message = MessagePart::merge(parts);
    let Some(invocation) = parts.iter().find_map(|part| part.invocation.as_ref()) else {
        return words(job, parts).boxed().await;
    };
    if !job.bot.is_meant_by(invocation).await? {
        return Ok(Outcome::default());
    }
    command(job, &invocation.command, parts, &message).await
}

async fn other_command(
    job: &RunningJob<'_>,
    command: &Command,
    parts: &[MessagePart],
    argument: &str,
) -> Result<Outcome, Stop> {
    let meant = match unknown::meaning(job, &command.to_string(), argument).await? {
        Meaning::Section(head) => {
            return post::from_conversation(
                job,
                PostRequest::new(command, argument),
                parts,
                Some(*head),
            )
            .await;
        }
        Meaning::Sentence(meant) => meant,
    };
    let mut parts = parts.to_vec();
    for part in &mut parts {
        part.invocation = None;
    }
    let outcome = words(job, &parts).boxed().await?;
    Ok(match meant {
        Some(meant) => outcome.led_by(job.locale.kept_as_a_message(command, meant)),
        None => outcome,
    })
}

/// A message that is no command.
async fn words(job: &RunningJob<'_>, parts: &[MessagePart]) -> Result<Outcome, Stop> {
    let message = MessagePart::merge(parts);
    if message.forwarded_from.is_none()
        && let Some(suggestion) = unknown::on_another_keyboard(job, &message.text)
    {
        return Ok(suggestion);
    }
    if let Some(subject) = Subject::replied_to(&message) {
        if let Some(outcome) = answers::typed_value(job, &subject, &message.text).await? {
            return Ok(outcome);
        }
        return revision::request(job, subject, parts).boxed().await;
    }
    if let Some(url) = message
        .reply
        .as_ref()
        .and_then(|reply| reply.button_url.as_deref())
    {
        return read::comment_on(job, url, parts).boxed().await;
    }
    chatting::converse(job, parts).boxed().await
}

fn command<'a>(
    job: &'a RunningJob<'a>,
    command: &'a Command,
    parts: &'a [MessagePart],
    message: &'a Message,
) -> Performing<'a> {
    let argument = message.text.trim();
    let bot = job.bot;
    let locale = job.locale;
    match command {
        Command::Other(_) => other_command(job, command, parts, argument).boxed(),
        Command::Post | Command::TechPost => {
            post::from_conversation(job, PostRequest::new(command, argument), parts, None).boxed()
        }
        Command::Draft => {
            post::from_conversation(job, PostRequest::draft(argument), parts, None).boxed()
        }
        Command::Write => write::publish_as_written(job, parts, message).boxed(),
        Command::Drafts => draft_list::list(job.records, job.viewer(), 0).boxed(),
        Command::Schedule => schedule::schedule(job, message).boxed(),
        Command::New => new_conversation::start(job).boxed(),
        Command::Notes => chatting::switch_notes(job, argument, parts).boxed(),
        Command::Posts => {
            post_list::list(bot.sites(), locale, ListPurpose::Browse, argument, 0).boxed()
        }
        Command::Delete => {
            post_list::list(bot.sites(), locale, ListPurpose::Delete, argument, 0).boxed()
        }
        Command::Unpublish => {
            post_list::list(bot.sites(), locale, ListPurpose::Unpublish, argument, 0).boxed()
        }
        Command::Translate => translate::survey(bot.sites(), job.viewer()).boxed(),
        Command::Read => read::from_command(job, parts).boxed(),
        Command::Feeds => feeds::now(job).boxed(),
        Command::Mask => mask::add(bot.core.private_words(), locale, argument).boxed(),
        Command::Unmask => mask::remove(bot.core.private_words(), locale, argument).boxed(),
        Command::Jobs => jobs_list::list(job.records, job.viewer(), &job.id).boxed(),
        Command::Cancel => jobs_list::cancel_running(job).boxed(),
        Command::Usage => usage::report(&job.budget, locale).boxed(),
        Command::Help => help::help(&*bot.repo, locale).boxed(),
        Command::Start => help::start(job).boxed(),
    }
}

fn tap<'a>(job: &'a RunningJob<'a>, action: &'a Action) -> Performing<'a> {
    let sites = job.bot.sites();
    let locale = job.locale;
    match action {
        Action::OpenPost(post) => post_list::open(sites, locale, post).boxed(),
        Action::ReadPost(post, language) => languages::read_post(job, post, language).boxed(),
        Action::ReadDraft(draft, language) => languages::read_draft(job, draft, language).boxed(),
        Action::FetchPost(post, language) => {
            languages::fetch(job, Subject::Post(post.clone()), language.as_ref()).boxed()
        }
        Action::FetchDraft(draft, language) => {
            languages::fetch(job, Subject::Draft(draft.clone()), language.as_ref()).boxed()
        }
        Action::RemovePost {
            removal,
            post,
            consent,
        } => removal::remove(job, *removal, post, consent.as_ref()).boxed(),
        Action::Republish(post) => removal::republish(job, post).boxed(),
        Action::Review(post) => revision::review(job, post).boxed(),
        Action::Translate { post, consent } => {
            translate::translate(job, post.as_ref(), consent.as_ref()).boxed()
        }
        Action::UseAnyway { post, replies } => {
            translate::use_anyway(job, post.as_ref(), replies).boxed()
        }
        Action::Undo(commit) => undo::undo(job, commit).boxed(),
        Action::Preview(draft) => draft_list::preview(job, draft).boxed(),
        Action::Publish(shown) => draft_buttons::publish(job, shown).boxed(),
        Action::RuleOnLeaks(shown, ruling) => draft_buttons::rule(job, shown, ruling).boxed(),
        Action::TranslateAfresh(shown, language) => {
            draft_buttons::choose(job, shown, language, Handling::Afresh).boxed()
        }
        Action::LeaveTranslation(shown, language) => {
            draft_buttons::choose(job, shown, language, Handling::Left).boxed()
        }
        Action::Discard(shown) => draft_buttons::discard(job, shown).boxed(),
        Action::Unschedule(draft) => schedule::unschedule(job, draft).boxed(),
        Action::AddNotes { draft, last_turn } => revision::add_notes(job, draft, last_turn).boxed(),
        Action::AddPhoto { draft, photo } => revision::add_photo(job, draft, *photo).boxed(),
        Action::NewPost(question) => post::as_new_post(job, question).boxed(),
        Action::BringBackNotes(notes) => new_conversation::bring_back(job, notes).boxed(),
        Action::ReadLink(turn) => read::from_turn(job, turn).boxed(),
        Action::GiveValue(shown, choice) => answers::choose_value(job, shown, choice).boxed(),
        Action::Answer {
            job: asking,
            topic,
            answer,
        } => answers::settle(job, asking, *topic, answer).boxed(),
        Action::Retry(id) => jobs_list::steer(job, Control::Retry, id.as_str()).boxed(),
        Action::RetryWith(id, concession) => jobs_list::retry_with(job, id, *concession).boxed(),
        Action::Cancel(id) => jobs_list::steer(job, Control::Cancel, id.as_str()).boxed(),
        Action::Resend(id) => jobs_list::steer(job, Control::Resend, id.as_str()).boxed(),
        Action::MarkSeen(id) => jobs_list::steer(job, Control::Seen, id.as_str()).boxed(),
        Action::PostsPage {
            purpose,
            page,
            words,
        } => post_list::list(sites, locale, *purpose, words, *page).boxed(),
        Action::DraftsPage(page) => draft_list::list(job.records, job.viewer(), *page).boxed(),
        Action::Dismiss => say(locale.nothing_changed()),
    }
}

fn too_large(locale: Locale) -> Performing<'static> {
    say(locale.message_too_large(limits::MESSAGE_BYTES / limits::KB))
}

fn say(text: String) -> Performing<'static> {
    std::future::ready(Ok(Outcome::say(text))).boxed()
}
