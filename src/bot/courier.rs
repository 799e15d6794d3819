//! Taking notices from the outbox to the chat.

use super::Bot;
use crate::chat::{Outgoing, Recipient};
use crate::digest::random_id;
use crate::failure::Failure;
use crate::jobs::{self, NOTICE_PREFIX};
use crate::store::{Key, Saved, Scope};

pub type Notice = jobs::Notice<Recipient, Outgoing>;

pub async fn deliver(bot: &Bot, notice: Saved<Notice>) -> Result<(), Failure> {
    let send = |notice: &Notice| {
        let (to, part, edit) = (
            notice.recipient.clone(),
            notice.parts[notice.parts_sent].clone(),
            notice.next_edit(),
        );
        async move {
            match edit {
                Some(message_id) => bot.chat.edit(&to, message_id, &part).await,
                None => bot.chat.send(&to, &part).await.map(drop),
            }
        }
    };
    Notice::deliver(
        notice,
        &*bot.core.store,
        &bot.core.clock,
        bot.core.lease,
        send,
    )
    .await
}

/// For a notice that is its own event.
pub async fn send_once(bot: &Bot, key: Key, notice: Notice) -> Result<(), Failure> {
    let record = notice.record(&key, bot.core.clock.now());
    let revision = record.revision.clone();
    match bot.core.store.insert(record).await? {
        None => {
            deliver(
                bot,
                Saved {
                    key,
                    revision,
                    value: notice,
                },
            )
            .await
        }
        Some(_) => Ok(()),
    }
}

/// A worker that lost its lease may have edited `status` late, over the result. This puts the result back.
pub async fn repair(bot: &Bot, chat: &str, status: Option<i64>) -> Result<(), Failure> {
    let (store, clock) = (&bot.core.store, &bot.core.clock);
    let Some(status) = status else { return Ok(()) };
    let notices = store
        .load_all::<Notice>(chat, NOTICE_PREFIX, Scope::All)
        .await?;
    let Some(Saved {
        key, value: result, ..
    }) = notices
        .into_iter()
        .filter(|notice| notice.value.replaces == Some(status))
        .max_by_key(|notice| notice.value.created)
    else {
        return Ok(());
    };
    let first_part = result.parts.into_iter().take(1).collect();
    let again = Notice {
        replaces: Some(status),
        ..Notice::new(
            &result.job,
            result.recipient,
            first_part,
            clock.now(),
            bot.core.lease,
        )
    };
    let key = Key::new(
        key.partition,
        format!("{NOTICE_PREFIX}{}.{}#chat", result.job, &random_id()[..6]),
    );
    send_once(bot, key, again).await
}
