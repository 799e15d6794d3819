//! The lock on one lane of a chat: it has an owner, runs out, and fences every write of its holder.

use super::job::Lane;
use super::writes::WriteError;
use crate::clock::Clock;
use crate::digest::random_id;
use crate::failure::Failure;
use crate::store::{Expect, Key, Record, Store, Write};
use jiff::Timestamp;
use std::sync::Arc;
use std::time::Duration;

pub struct Lease {
    store: Arc<dyn Store>,
    clock: Clock,
    key: Key,
    /// Stored as the lock's revision, and kept through renewals.
    owner: String,
    length: Duration,
    /// DynamoDB rejects overlapping transactions on one item, and all of these touch the lock.
    one_at_a_time: tokio::sync::Mutex<()>,
    lost: tokio::sync::SetOnce<()>,
}

impl Lease {
    /// `None` while another worker's lease runs.
    pub async fn acquire(
        store: Arc<dyn Store>,
        clock: Clock,
        chat: &str,
        lane: Lane,
        length: Duration,
    ) -> Result<Option<Self>, Failure> {
        let key = Key::new(chat, format!("lock#{lane}"));
        let lease = Self {
            store,
            clock,
            key,
            owner: random_id(),
            length,
            one_at_a_time: Default::default(),
            lost: Default::default(),
        };
        let Some(held) = lease.store.insert(lease.record()).await? else {
            return Ok(Some(lease));
        };
        let held = held.decode::<Timestamp>()?;
        let taken = held.value <= lease.clock.now()
            && lease
                .store
                .write(vec![Write::Put(lease.record(), held.unchanged())])
                .await?;
        Ok(taken.then_some(lease))
    }

    /// Renews the lease while `work` runs. Losing it does not stop `work`, which may have a call to see through.
    pub async fn keep_during<T>(&self, work: impl Future<Output = T>) -> T {
        let renewing = async {
            self.renew_until_lost().await;
            self.lost.set(()).ok();
            std::future::pending().await
        };
        tokio::select! {
            biased;
            done = work => done,
            never = renewing => never,
        }
    }

    /// Returns once a renewal has found the lock in other hands.
    pub async fn lost(&self) {
        self.lost.wait().await;
    }

    async fn renew_until_lost(&self) {
        loop {
            tokio::time::sleep(self.length / 3).await;
            let _turn = self.one_at_a_time.lock().await;
            match self
                .store
                .write(vec![Write::Put(
                    self.record(),
                    Expect::Revision(self.owner.clone()),
                )])
                .await
            {
                Ok(true) => {}
                Ok(false) => return,
                Err(failure) => tracing::warn!(cause = %failure.cause, "lease not renewed"),
            }
        }
    }

    /// Applies the writes only if this worker still holds the lock.
    pub async fn write(&self, mut writes: Vec<Write>) -> Result<(), WriteError> {
        writes.push(Write::Check(self.key.clone(), self.owner.clone()));
        let _turn = self.one_at_a_time.lock().await;
        if self.store.write(writes).await? {
            Ok(())
        } else {
            Err(WriteError::Overtaken)
        }
    }

    pub async fn is_held(&self) -> Result<bool, Failure> {
        Ok(self
            .store
            .get(&self.key)
            .await?
            .is_some_and(|lock| lock.revision == self.owner))
    }

    /// Leaves another owner's lock alone. If this fails, the lease simply runs out.
    pub async fn release(&self) -> Result<(), Failure> {
        self.store
            .write(vec![Write::Delete(
                self.key.clone(),
                Expect::Revision(self.owner.clone()),
            )])
            .await
            .map(drop)
    }

    fn record(&self) -> Record {
        Record {
            revision: self.owner.clone(),
            ..Record::new(self.key.clone(), &self.clock.after(self.length))
        }
    }
}
