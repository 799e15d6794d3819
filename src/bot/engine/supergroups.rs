//! A group that becomes a supergroup gets a new id. Its records stay under the old one, which the new one points to.

use crate::bot::context::core::Core;
use crate::bot::records::conversation::Conversation;
use crate::chat::Place;
use crate::chat::update::Upgrade;
use crate::failure::Failure;
use crate::store::{Key, Record};

impl Core {
    /// Anyone can add the bot to a group, so nothing is written for one that no owner has used.
    pub(super) async fn follow_upgrade(&self, upgrade: Upgrade) -> Result<(), Failure> {
        let old = self.partition(&Place {
            chat: upgrade.from,
            topic: None,
        });
        if Conversation::exists(self.records(&old)).await? {
            self.store
                .insert(Record::new(self.upgrade_key(upgrade.to), &old))
                .await?;
        }
        Ok(())
    }

    /// A private chat and a topic cannot have had another id, and cost no read.
    pub(super) async fn partition_since_upgrade(&self, place: &Place) -> Result<String, Failure> {
        let mut old = None;
        if place.chat < 0 && place.topic.is_none() {
            old = self.store.value(&self.upgrade_key(place.chat)).await?;
        }
        Ok(old.unwrap_or_else(|| self.partition(place)))
    }

    fn upgrade_key(&self, supergroup: i64) -> Key {
        Key::new(self.shared_partition("supergroups"), supergroup.to_string())
    }
}
