//! The one place where requests, commands and buttons are matched to what they do.

use super::action::{Action, Verb};
use super::command::Command;
use super::control::Control;
use super::drafts::Ruling;
use super::order::Order;
use super::outcome::{Outcome, Stop};
use super::post_list::Purpose;
use super::task::{Part, Request};
use super::work::Work;
use super::{
    builds, catch_up, chatting, drafts, edits, feeds, help, jobs_list, link_post, masks,
    own_markdown, post, post_list, removal, revision, schedule, set_aside, undo, usage,
};
use crate::chat::Message;
use crate::limits;
use crate::site::remove::Removal;
use crate::site::revise::Handling;
use futures::FutureExt;
use futures::future::BoxFuture;

type Performing<'a> = BoxFuture<'a, Result<Outcome, Stop>>;

pub fn perform<'a>(work: &'a Work<'a>) -> Performing<'a> {
    let locale = work.locale;
    match &work.request {
        Request::Message(parts) => message(work, parts).boxed(),
        Request::Edit(part) => edits::correct(work, part).boxed(),
        Request::Tap(action) => tap(work, action),
        Request::StaleTap => say(locale.stale_button()),
        Request::Oversized => say(locale.message_too_large(limits::MESSAGE_BYTES >> 10)),
        Request::Conflict { update_id } => say(locale.conflict(update_id)),
        Request::Scheduled { draft, at } => schedule::publish_on_time(work, draft, *at).boxed(),
        Request::Watch(watch) => builds::look(work, watch).boxed(),
        Request::Digest => feeds::daily(work).boxed(),
    }
}

async fn message(work: &Work<'_>, parts: &[Part]) -> Result<Outcome, Stop> {
    let message = Part::merge(parts);
    if parts
        .iter()
        .map(|part| part.message.text.len())
        .sum::<usize>()
        > limits::MESSAGE_BYTES
    {
        return Ok(Outcome::say(
            work.locale.message_too_large(limits::MESSAGE_BYTES >> 10),
        ));
    }
    if let Some(invocation) = parts.iter().find_map(|part| part.invocation.as_ref()) {
        return match &invocation.addressee {
            Some(name) if !name.eq_ignore_ascii_case(&work.bot.chat.username().await?) => {
                Ok(Outcome::default())
            }
            _ => command(work, &invocation.command, parts, &message).await,
        };
    }
    let link = message
        .reply
        .as_ref()
        .and_then(|reply| reply.button_url.as_deref());
    match (revision::Subject::replied_to(&message), link) {
        (Some(subject), _) => revision::request(work, subject, parts).boxed().await,
        (None, Some(url)) => link_post::comment_on(work, url, parts).boxed().await,
        (None, None) => chatting::converse(work, parts).boxed().await,
    }
}

fn command<'a>(
    work: &'a Work<'a>,
    command: &'a Command,
    parts: &'a [Part],
    message: &'a Message,
) -> Performing<'a> {
    let argument = message.text.trim();
    match command {
        Command::Post | Command::TechPost | Command::Other(_) => {
            post::from_conversation(work, Order::new(command, argument), parts).boxed()
        }
        Command::Draft => post::from_conversation(work, Order::draft(argument), parts).boxed(),
        Command::Write => own_markdown::write(work, parts, message).boxed(),
        Command::Drafts => drafts::list(work, 0).boxed(),
        Command::Schedule => schedule::schedule(work, message).boxed(),
        Command::New => set_aside::start_afresh(work).boxed(),
        Command::Notes => chatting::switch_notes(work, argument, parts).boxed(),
        Command::Posts => post_list::list(work, Purpose::Browse, argument, 0).boxed(),
        Command::Delete => post_list::list(work, Purpose::Delete, argument, 0).boxed(),
        Command::Unpublish => post_list::list(work, Purpose::Unpublish, argument, 0).boxed(),
        Command::Translate => catch_up::survey(work).boxed(),
        Command::Read => link_post::read(work, parts).boxed(),
        Command::Feeds => feeds::now(work).boxed(),
        Command::Mask => masks::add(work, argument).boxed(),
        Command::Unmask => masks::remove(work, argument).boxed(),
        Command::Jobs => jobs_list::list(work).boxed(),
        Command::Cancel => jobs_list::cancel_running(work).boxed(),
        Command::Usage => usage::report(work).boxed(),
        Command::Help => help::help(work).boxed(),
        Command::Start => help::start(work).boxed(),
    }
}

fn tap<'a>(work: &'a Work<'a>, action: &'a Action) -> Performing<'a> {
    let Action {
        verb,
        subject,
        detail,
    } = action;
    match verb {
        Verb::Open => post_list::open(work, subject).boxed(),
        Verb::Fetch => revision::fetch(work, subject).boxed(),
        Verb::Delete => removal::remove(work, Removal::Delete, subject, detail).boxed(),
        Verb::Unpublish => removal::remove(work, Removal::Unpublish, subject, detail).boxed(),
        Verb::Republish => removal::republish(work, subject).boxed(),
        Verb::Preview => drafts::preview(work, subject).boxed(),
        Verb::Review => revision::review(work, subject).boxed(),
        Verb::Publish => drafts::publish(work, subject, detail).boxed(),
        Verb::Mask => drafts::rule(work, subject, detail, Ruling::Mask).boxed(),
        Verb::AsIs => drafts::rule(work, subject, detail, Ruling::KeepAll).boxed(),
        Verb::Keep => drafts::rule(work, subject, detail, Ruling::KeepOne).boxed(),
        Verb::Afresh => drafts::choose(work, subject, detail, Handling::Afresh).boxed(),
        Verb::Leave => drafts::choose(work, subject, detail, Handling::Left).boxed(),
        Verb::AddNotes => revision::add_notes(work, subject, detail).boxed(),
        Verb::AddPhoto => revision::add_photo(work, subject, detail).boxed(),
        Verb::NewPost => post::as_new_post(work, subject).boxed(),
        Verb::BringBack => set_aside::bring_back(work, subject).boxed(),
        Verb::Discard => drafts::discard(work, subject, detail).boxed(),
        Verb::Unschedule => schedule::unschedule(work, subject).boxed(),
        Verb::Retry => jobs_list::control(work, Control::Retry, subject).boxed(),
        Verb::Cancel => jobs_list::control(work, Control::Cancel, subject).boxed(),
        Verb::Resend => jobs_list::control(work, Control::Resend, subject).boxed(),
        Verb::Seen => jobs_list::control(work, Control::Seen, subject).boxed(),
        Verb::Undo => undo::undo(work, subject).boxed(),
        Verb::Translate => catch_up::translate(work, subject, detail).boxed(),
        Verb::Read => link_post::read_turn(work, subject).boxed(),
        Verb::PostsPage => post_list::turn_page(work, subject, detail).boxed(),
        Verb::DraftsPage => drafts::list(work, subject.parse().unwrap_or_default()).boxed(),
        Verb::Dismiss => say(work.locale.nothing_changed()),
    }
}

fn say(text: String) -> Performing<'static> {
    std::future::ready(Ok(Outcome::say(text))).boxed()
}
