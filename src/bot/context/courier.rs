//! Taking notices from the outbox to the chat.

use super::core::Core;
use crate::bot::records::task::Notice;
use crate::chat::Chat;
use crate::digest::random_id;
use crate::failure::Failure;
use crate::jobs::{self, NOTICE_PREFIX};
use crate::store::{Key, Saved};

/// Keeps the key of a repair apart from those of its job's own notices.
const REPAIR_DIGITS: usize = 6;

pub async fn deliver(core: &Core, chat: &dyn Chat, notice: Saved<Notice>) -> Result<(), Failure> {
    let send = |notice: &Notice| {
        let to = notice.recipient.clone();
        let part = notice.parts[notice.parts_sent].clone();
        let replaced = notice.next_edit();
        async move {
            match replaced {
                Some(message_id) => chat.edit(&to, message_id, &part).await,
                None => chat.send(&to, &part).await.map(drop),
            }
        }
    };
    Notice::deliver(notice, &*core.store, &core.clock, core.lease, send).await
}

/// For a notice that is its own event.
pub async fn send_once(
    core: &Core,
    chat: &dyn Chat,
    key: Key,
    notice: Notice,
) -> Result<(), Failure> {
    let record = notice.record(&key, core.clock.now());
    let revision = record.revision.clone();
    match core.store.insert(record).await? {
        None => {
            deliver(
                core,
                chat,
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
pub async fn restore_result(
    core: &Core,
    chat: &dyn Chat,
    partition: &str,
    status: i64,
) -> Result<(), Failure> {
    let notices = core
        .records(partition)
        .read_all::<Notice>(NOTICE_PREFIX)
        .await?;
    let in_that_message = notices
        .into_iter()
        .map(|notice| notice.value)
        .filter(|notice| notice.replaces == Some(status));
    let Some(mut result) = in_that_message.max_by_key(|notice| notice.created) else {
        return Ok(());
    };
    result.parts.truncate(1);
    let event = format!("{}.{}", result.job, &random_id()[..REPAIR_DIGITS]);
    let key = jobs::notice_key(partition, &event, result.recipient.name());
    let mut again = Notice::new(
        &result.job,
        result.recipient,
        result.parts,
        core.clock.now(),
        core.lease,
    );
    again.replaces = Some(status);
    send_once(core, chat, key, again).await
}
