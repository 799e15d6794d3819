//! `/post` and `/draft`: from a conversation to a draft, and on to its commit.

use super::command::{Command, Invocation};
use super::conversation::{self, Conversation, Covers};
use super::draft::Draft;
use super::outcome::{Outcome, Stop};
use super::publication::Publication;
use super::publishing::{self, Ahead};
use super::snapshot::Glance;
use super::task::Part;
use super::turn::{self, Turn};
use super::work::Work;
use super::{authoring, chatting, drafts, results};
use crate::chat::Styled;
use crate::digest::digest;
use crate::site::config::{BUILT_IN_SECTIONS, Section};
use crate::site::text::one_line;
use crate::site::{Problem, markdown};

const TITLE_CHARS: usize = 200;

/// What the owner asked for.
pub struct Order {
    /// The section's command, without the slash.
    pub command: String,
    pub title: Option<String>,
    pub as_draft: bool,
}

impl Order {
    pub fn new(command: &Command, title: &str) -> Self {
        let title = Some(one_line(&markdown::plain(title))).filter(|title| !title.is_empty());
        Self { command: command.to_string(), title, as_draft: false }
    }

    /// `/draft /techpost title` drafts for that section.
    pub fn draft(argument: &str) -> Self {
        let order = match Invocation::parse(argument) {
            Some(inner) => Self::new(&inner.command, &argument[inner.argument_at..]),
            None => Self::new(&Command::Post, argument),
        };
        Self { as_draft: true, ..order }
    }

    /// `/post` and `/techpost` keep working when their section is given another command.
    fn section(&self, glance: &Glance) -> Option<Section> {
        let sections = glance.config.sections();
        let by_command = sections.iter().find(|section| section.command == self.command);
        by_command.or_else(|| sections.iter().find(|section| Some(&*section.name) == self.built_in_section())).cloned()
    }

    /// The section's usual folder, so that its index can be read in the same call as the head.
    fn likely_folder(&self) -> &str {
        self.built_in_section().unwrap_or(&self.command)
    }

    fn built_in_section(&self) -> Option<&str> {
        BUILT_IN_SECTIONS.iter().find(|(_, command)| *command == self.command).map(|(name, _)| *name)
    }
}

pub async fn from_conversation(work: &Work<'_>, order: Order, parts: &[Part]) -> Result<Outcome, Stop> {
    let (glance, conversation) = tokio::join!(authoring::glance(work, order.likely_folder()), Conversation::load(work));
    let mut conversation = conversation?;
    let mut covers = work.checkpoint().await.covers;
    if let Ok(glance) = &glance
        && order.section(glance).is_none()
    {
        return Ok(Outcome::say(work.locale.unknown_command(&order.command)));
    }
    if order.title.as_ref().is_some_and(|title| title.chars().count() > TITLE_CHARS) {
        return Ok(Outcome::say(work.locale.title_too_long(TITLE_CHARS)));
    }
    if covers.is_empty() {
        chatting::keep_attachments(work, &mut conversation, parts).await?;
        covers =
            conversation.open.range(..=work.order.clone()).map(|(order, weight)| (order.clone(), *weight)).collect();
        if !covers.is_empty() {
            work.save_checkpoint(|checkpoint| checkpoint.covers.clone_from(&covers)).await?;
        }
    } else if let Some(rest) = left_by_an_earlier_post(work, &conversation, &covers).await? {
        work.save_checkpoint(|checkpoint| (checkpoint.covers, checkpoint.generation) = (rest.clone(), None)).await?;
        covers = rest;
    }
    let Some(id) = post_id(&covers) else {
        let last = Publication::load(work, conversation.last_post.as_deref().unwrap_or("none")).await?;
        return Ok(last
            .result()
            .map_or_else(|| Outcome::say(work.locale.empty_conversation()), |landed| results::repeated(work, landed)));
    };
    if let Some(outcome) = publishing::already_published(work, &id).await? {
        return Ok(outcome);
    }
    let glance = glance?;
    let section = order.section(&glance).ok_or(Problem::NoSuchPost)?;
    let (turns, complaints) = read_turns(work, &covers).await?;
    let mut outcome = from_turns(work, Material { id, covers, turns, credit: None }, &section, &order, glance).await?;
    if let Some(first) = outcome.reply.first_mut() {
        first.text = complaints.paragraph(std::mem::take(&mut first.text));
    }
    Ok(outcome)
}

/// An earlier request can land between two attempts of this one and take the first turns. The rest are still to publish.
async fn left_by_an_earlier_post(
    work: &Work<'_>,
    conversation: &Conversation,
    covers: &Covers,
) -> Result<Option<Covers>, Stop> {
    let mut rest = covers.clone();
    rest.retain(|order, _| conversation.open.contains_key(order));
    let Some(id) = post_id(covers).filter(|id| post_id(&rest).is_some_and(|later| later != *id)) else {
        return Ok(None);
    };
    Ok(Publication::load(work, &id).await?.result().map(|_| rest))
}

/// A post is known by its first turn, so asking again with more turns is still the same post.
fn post_id(covers: &Covers) -> Option<String> {
    covers.keys().next().map(|first| digest([first]))
}

/// What an article is written from.
pub struct Material {
    pub id: String,
    pub covers: Covers,
    pub turns: Vec<Turn>,
    /// The address and Markdown line of a source that the article must name.
    pub credit: Option<(String, String)>,
}

pub async fn from_turns(
    work: &Work<'_>,
    material: Material,
    section: &Section,
    order: &Order,
    glance: Glance,
) -> Result<Outcome, Stop> {
    if material.turns.iter().all(Turn::is_empty) && material.credit.is_none() {
        return Ok(Outcome::say(work.locale.empty_conversation()));
    }
    let waits = order.as_draft || glance.config.review || material.turns.iter().any(Turn::is_second_hand);
    let owners_words = turn::dialogue(&material.turns).into_iter().filter(|turn| !turn.is_model).map(|turn| turn.text);
    let written_from = digest(owners_words.chain([section.name.clone()]));
    let (draft, ahead) = match Draft::load(work, &material.id).await?.filter(|draft| draft.written_from == written_from)
    {
        Some(mut draft) => {
            draft.article.title = order.title.clone().unwrap_or(draft.article.title);
            work.save(vec![draft.write(work)]).await?;
            (draft, Ahead::from(glance))
        }
        None => {
            let commission = authoring::Commission {
                material,
                section,
                title: order.title.as_deref(),
                written_from,
                translates: !waits,
            };
            authoring::write(work, commission, glance).await?
        }
    };
    if waits { Ok(drafts::shown(work, &draft)) } else { publishing::publish(work, draft, ahead).await }
}

/// The covered turns, with any attachment that their own jobs have not got to yet.
async fn read_turns(work: &Work<'_>, covers: &Covers) -> Result<(Vec<Turn>, Styled), Stop> {
    let (mut turns, mut complaints) = (Vec::new(), Styled::default());
    for (order, mut turn) in conversation::turns(work, covers).await? {
        if !turn.unread.is_empty() {
            complaints = turn.read_attachments(work).await?.complaints.iter().fold(complaints, Styled::line);
            work.save(vec![conversation::write_turn(work, &order, &turn)]).await?;
        }
        turns.push(turn);
    }
    Ok((turns, complaints))
}
