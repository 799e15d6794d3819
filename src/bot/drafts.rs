//! `/drafts`, and a draft's buttons.

use super::action::Verb;
use super::conversation::Conversation;
use super::draft::{Draft, Purpose};
use super::leak_guard;
use super::outcome::{Outcome, Stop};
use super::paging::paged;
use super::publication::Publication;
use super::publishing::{self, Ahead};
use super::schedule::{cancel_timer, moment};
use super::task::Job;
use super::translation::Memo;
use super::work::Work;
use crate::chat::{Document, Outgoing, Style, Styled};

/// A longer preview comes as a file, and not as a run of messages.
const PREVIEW_MESSAGES: usize = 4;

/// The owner's answer to the leak guard.
#[derive(Clone, Copy, PartialEq)]
pub enum Leaks {
    Unseen,
    Mask,
    Accept,
}

/// The whole text, or for a revision what would change, with its buttons.
pub fn shown(work: &Work, draft: &Draft) -> Outcome {
    let (locale, article) = (work.locale, &draft.article);
    let button = |verb: Verb, label: String| verb.button_with(&label, &draft.id, &draft.version());
    let (text, file, accept) = match &draft.purpose {
        Purpose::NewPost => {
            let about = Styled::from(article.description.as_str())
                .line(article.tags.iter().map(|tag| format!("#{tag}")).collect::<Vec<_>>().join(" "));
            let text = Styled::new(format!("📝 {}", article.title), Style::Bold)
                .line(about)
                .paragraph(Styled::from_markdown(&article.body));
            (text, ("draft.md", article.to_markdown()), locale.publish())
        }
        Purpose::RevisesPost { changes, .. } | Purpose::RevisesDraft { changes, .. } => {
            let text = Styled::new(locale.would_change(&article.title), Style::Bold)
                .paragraph(Styled::new(changes, Style::Block("diff".into())));
            (text, ("changes.diff", changes.clone()), locale.apply())
        }
    };
    let hint = match (draft.scheduled, &draft.purpose) {
        (Some(at), _) => locale.scheduled_for(&article.title, moment(work, at)),
        (None, Purpose::NewPost) => locale.draft_hint(),
        (None, _) => locale.revision_hint(),
    };
    let buttons = |message: Outgoing| {
        let unschedule = draft.scheduled.map(|_| button(Verb::Unschedule, locale.unschedule()));
        message.row([button(Verb::Publish, accept.clone()), button(Verb::Discard, locale.discard())]).row(unschedule)
    };
    if text.split().len() <= PREVIEW_MESSAGES {
        return Outcome::reply(buttons(Outgoing::new(text.paragraph(Styled::new(hint, Style::Italic)))));
    }
    let whole = Outgoing { document: Some(Document { name: file.0.into(), content: file.1 }), ..Outgoing::new(file.0) };
    Outcome {
        reply: vec![Outgoing::new(format!("📝 {}", article.title)), whole, buttons(Outgoing::new(hint))],
        ..Outcome::default()
    }
}

pub async fn list(work: &Work<'_>, page: usize) -> Result<Outcome, Stop> {
    let drafts = Draft::all(work).await?;
    if drafts.is_empty() {
        return Ok(Outcome::say(work.locale.no_drafts()));
    }
    let entry = |draft: &Draft| {
        let mark = match (draft.scheduled, &draft.purpose) {
            (Some(at), _) => format!("⏰ {} ", work.short_time(at)),
            (None, Purpose::NewPost) => String::new(),
            (None, _) => "✏️ ".into(),
        };
        Verb::Preview.button(&format!("{mark}{}", draft.article.title), &draft.id)
    };
    let turn = |label: &str, page: usize| Verb::DraftsPage.button(label, &page.to_string());
    Ok(Outcome::reply(paged(work.locale.drafts_heading(drafts.len()), &drafts, page, entry, turn)))
}

pub async fn preview(work: &Work<'_>, id: &str) -> Result<Outcome, Stop> {
    Ok(Draft::load(work, id).await?.map_or_else(|| Outcome::say(work.locale.draft_gone()), |draft| shown(work, &draft)))
}

pub async fn publish(work: &Work<'_>, id: &str, version: &str, leaks: Leaks) -> Result<Outcome, Stop> {
    let mut draft = match tapped(work, id, version).await? {
        Ok(draft) => draft,
        Err(outcome) => return Ok(outcome),
    };
    if let Purpose::RevisesDraft { id, based_on, .. } = &draft.purpose {
        let Some(original) = Draft::load(work, id).await?.filter(|original| original.version() == *based_on) else {
            return Ok(Outcome::say(work.locale.draft_gone()).writing([Draft::delete(work, &draft.id)]));
        };
        let revised = Draft { article: draft.article, ..original };
        return Ok(shown(work, &revised).writing([revised.write(work), Draft::delete(work, &draft.id)]));
    }
    if leaks != Leaks::Unseen {
        leak_guard::resolve(&leak_guard::scanner(work).await?, &mut draft, leaks == Leaks::Mask);
        let decided = |job: &mut Job| job.checkpoint(|checkpoint| checkpoint.decided = true);
        work.update(vec![draft.write(work)], decided).await?;
        if draft.scheduled.is_some_and(|at| at > work.bot.gate.clock.now()) {
            return Ok(shown(work, &draft));
        }
    }
    publishing::publish(work, draft, Ahead::default()).await
}

pub async fn discard(work: &Work<'_>, id: &str, version: &str) -> Result<Outcome, Stop> {
    let draft = match tapped(work, id, version).await? {
        Ok(draft) => draft,
        Err(outcome) => return Ok(outcome),
    };
    let (mut publication, mut conversation) = (Publication::load(work, id).await?, Conversation::load(work).await?);
    publication.withdraw();
    let is_open = draft.covers.keys().any(|order| conversation.open.contains_key(order))
        || conversation.hand_back(work, id, &draft.covers).await?;
    let said = Styled::from(work.locale.discarded(&draft.article.title)).line(if is_open {
        work.locale.conversation_is_back()
    } else {
        String::new()
    });
    let writes = [Draft::delete(work, id), publication.write(work), conversation.write(work)]
        .into_iter()
        .chain(cancel_timer(work, &draft));
    Ok(Outcome { leftovers: Memo::load(work, id).await?.into_records(), ..Outcome::say(said).writing(writes) })
}

/// The draft as its button showed it, or what to say instead.
async fn tapped(work: &Work<'_>, id: &str, version: &str) -> Result<Result<Draft, Outcome>, Stop> {
    if let Some(outcome) = publishing::already_published(work, id).await? {
        return Ok(Err(outcome));
    }
    Ok(match Draft::load(work, id).await? {
        Some(draft) if draft.version() == version || work.checkpoint().await.decided => Ok(draft),
        Some(draft) => {
            let mut outcome = shown(work, &draft);
            outcome.reply[0].text =
                Styled::from(work.locale.draft_has_changed()).paragraph(outcome.reply[0].text.clone());
            Err(outcome)
        }
        None => Err(Outcome::say(work.locale.draft_gone())),
    })
}
