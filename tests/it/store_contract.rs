//! One contract, on SQLite and on a DynamoDB-compatible server.

use crate::fakes::table;
use crate::world::memory_store;
use jiff::Timestamp;
use oncepress::clock::Clock;
use oncepress::failure::Cause;
use oncepress::jobs::{self, Claim, Job, JobId, Lane, Lease};
use oncepress::store::{Expect, Key, Record, Scope, Store, Write, starting_with};
use std::sync::Arc;
use std::time::Duration;

macro_rules! on_both_stores {
    ($(async fn $name:ident($store:ident) $body:block)*) => {$(
        mod $name {
            use super::*;

            async fn contract($store: Arc<dyn Store>) $body

            #[tokio::test]
            async fn sqlite() {
                contract(memory_store()).await;
            }

            #[tokio::test]
            async fn dynamodb() {
                contract(Arc::new(table::client(&table::start().await))).await;
            }
        }
    )*};
}

fn record(sort: &str, value: &str) -> Record {
    Record::new(Key::new("p", sort), &value)
}

fn at(second: i64) -> Timestamp {
    Timestamp::from_second(4_000_000_000 + second).unwrap()
}

on_both_stores! {
    async fn of_many_inserts_one_wins_and_may_repeat_itself(store) {
        let racers: Vec<_> = (0..20).map(|number| record("k", &number.to_string())).collect();
        let results = futures::future::join_all(racers.iter().map(|racer| store.insert(racer.clone()))).await;
        let winner = store.get(&racers[0].key).await.unwrap().unwrap();

        assert_eq!(results.iter().filter(|result| matches!(result, Ok(None))).count(), 1);
        assert!(results.into_iter().filter_map(Result::unwrap).all(|existing| existing == winner));
        assert_eq!(store.insert(winner).await.unwrap(), None);
    }

    async fn a_batch_is_all_or_nothing_and_may_be_repeated(store) {
        let old = record("a", "old");
        store.insert(old.clone()).await.unwrap();
        let batch = |revision: &str| vec![record("b", "new").put(), Write::Delete(old.key.clone(), Expect::Revision(revision.into()))];

        assert!(!store.write(batch("other")).await.unwrap());
        assert!(!store.write(vec![record("b", "new").put(), Write::Check(Key::new("p", "absent"), "r".into())]).await.unwrap());
        assert_eq!(store.get(&Key::new("p", "b")).await.unwrap(), None);
        for _ in 0..2 {
            assert!(store.write(batch(&old.revision)).await.unwrap());
        }
        assert_eq!(store.get(&old.key).await.unwrap(), None);
    }

    async fn a_list_is_ordered_whole_and_can_leave_out_what_expires(store) {
        let mut random = fastrand::Rng::with_seed(3);
        let large: String = (0..300_000).map(|_| random.alphanumeric()).collect();
        for number in (0..7).rev() {
            store.insert(record(&format!("t#{number}"), &large)).await.unwrap();
        }
        store.write(vec![record("t#가", "").expiring(at(0)).put(), record("u", "").put()]).await.unwrap();

        let all = store.load_all::<String>("p", "t#", Scope::All).await.unwrap();
        assert_eq!(all.iter().map(|saved| &saved.key.sort[2..]).collect::<String>(), "0123456가");
        assert_eq!(all[6].value, large);
        assert_eq!(store.list("p", starting_with("t#"), Scope::Open).await.unwrap().len(), 7);
        assert_eq!(store.scan("u").await.unwrap().len(), 1);
    }

    async fn only_what_is_due_is_found(store) {
        let due = |sort, second| Record { due: Some(at(second)), ..record(sort, "") }.put();
        store.write(vec![due("soon", 1), due("later", 9), due("done", 1), record("never", "").put()]).await.unwrap();
        store.write(vec![record("done", "").put()]).await.unwrap();

        assert_eq!(store.due(at(5)).await.unwrap(), [Key::new("p", "soon")]);
    }

    async fn a_claim_tells_a_repeat_from_a_conflict_and_refuses_a_blank_id(store) {
        let job = |id: &str, content: &str| Job { fingerprint: content.into(), ..Job::new(JobId::new(id), "test", Lane::Main, at(0), ()) };
        let claim = async |job| jobs::claim(&*store, "p", &job, Duration::ZERO).await;

        assert!(matches!(claim(job("1", "a")).await, Ok(Claim::New)));
        assert!(matches!(claim(job("1", "b")).await, Ok(Claim::Conflict)));
        assert!(matches!(claim(job("1", "a")).await, Ok(Claim::Repeat(_))));
        assert!(claim(job(" ", "a")).await.is_err());
    }

    async fn a_lease_that_ran_out_fences_its_old_holder(store) {
        let acquire = async |second| Lease::acquire(store.clone(), Clock::new(move || at(second)), "p", Lane::Main, Duration::from_secs(30)).await.unwrap();
        let old = acquire(0).await.unwrap();
        assert!(acquire(29).await.is_none());
        let new = acquire(31).await.unwrap();

        assert!(old.write(vec![record("k", "old").put()]).await.is_err());
        old.release().await.unwrap();
        assert!(new.write(vec![record("k", "new").put()]).await.is_ok());
    }
}

#[test]
fn a_record_from_a_newer_format_is_refused_by_name() {
    let newer = Record {
        body: r#"{"v":3,"data":"x"}"#.into(),
        ..record("k", "")
    };

    assert_eq!(
        newer.decode::<String>().unwrap_err().cause,
        Cause::NewerFormat
    );
}
