//! Each call of a post and of a delete fails in each way, one at a time. Every run ends in one commit and one result.

use crate::fakes::blog::{self, NEW_POST, NOTE};
use crate::fakes::door::Fault;
use crate::world::{Backend, MINUTE, World};
use futures::StreamExt;
use std::collections::{BTreeMap, BTreeSet};

const FAULTS: [Fault; 5] = [
    Fault::DieBefore,
    Fault::DieAfter,
    Fault::Refuse,
    Fault::LoseReply,
    Fault::Stall,
];
/// A slow run makes extra calls, to renew its lease or show progress, and a fault staged for those might never fire.
const CLEAN_RUNS: usize = 3;
/// Fewer cases would mean that the clean runs did not do the deed.
const FEWEST_CASES: usize = 25;
const CASES_AT_ONCE: usize = 4;

#[derive(Debug, Clone, Copy)]
enum Deed {
    Post,
    Delete,
}

impl Deed {
    async fn prepare(self, backend: Backend) -> World {
        let world = World::on(backend, blog::vitepress(), &[]).await;
        world.say(NOTE).await;
        if let Self::Delete = self {
            world.say("/techpost").await;
        }
        world.take_calls("");
        world
    }

    async fn run(self, world: &World) {
        match self {
            Self::Post => world.say("/techpost").await,
            Self::Delete => world.tap("Delete").await,
        };
    }

    fn check(self, world: &World, case: &str) {
        let (commits, result) = match self {
            Self::Post => (1, "✅"),
            Self::Delete => (2, "Deleted"),
        };
        assert_eq!(world.commits(), commits, "{case}: {:?}", world.chat());
        assert_eq!(
            world
                .chat()
                .iter()
                .filter(|text| text.contains(result))
                .count(),
            1,
            "{case}: {:?}",
            world.chat()
        );
        match self {
            Self::Post => {
                assert_eq!(
                    world.new_files(),
                    ["en/", "ja/", ""].map(|prefix| format!("{prefix}{NEW_POST}")),
                    "{case}"
                );
            }
            Self::Delete => assert!(world.files() == world.initial, "{case}"),
        }
    }
}

#[derive(Debug)]
struct Case {
    deed: Deed,
    backend: Backend,
    call: String,
    nth: usize,
    fault: Fault,
}

async fn matrix(deed: Deed, backend: Backend) {
    let mut cases = Vec::new();
    for (call, count) in calls_of_every_run(deed, backend).await {
        for nth in 1..=count {
            for fault in FAULTS {
                cases.push(Case {
                    deed,
                    backend,
                    call: call.clone(),
                    nth,
                    fault,
                });
            }
        }
    }
    assert!(cases.len() >= FEWEST_CASES);
    futures::stream::iter(cases)
        .for_each_concurrent(CASES_AT_ONCE, survive)
        .await;
}

async fn calls_of_every_run(deed: Deed, backend: Backend) -> BTreeMap<String, usize> {
    let mut fewest = calls_of_one_run(deed, backend).await;
    for _ in 1..CLEAN_RUNS {
        let counts = calls_of_one_run(deed, backend).await;
        for (call, count) in &mut fewest {
            *count = counts.get(call).copied().unwrap_or_default().min(*count);
        }
    }
    fewest
}

/// The store's calls are failed on DynamoDB, where they cross a network, and all others on SQLite.
async fn calls_of_one_run(deed: Deed, backend: Backend) -> BTreeMap<String, usize> {
    let world = deed.prepare(backend).await;
    deed.run(&world).await;
    let service = match backend {
        Backend::DynamoDb => "dynamodb",
        Backend::Sqlite => "",
    };
    let mut counts = BTreeMap::new();
    for call in world.take_calls(service) {
        *counts.entry(call).or_default() += 1;
    }
    counts
}

async fn survive(case: Case) {
    let name = format!("{case:?}");
    let world = case.deed.prepare(case.backend).await;
    world.sabotage(&case.call, case.nth, case.fault);
    let mut running = std::pin::pin!(case.deed.run(&world));
    tokio::select! {
        () = &mut running => {}
        () = world.door.stalled.notified() => {
            // The stalled process is not polled while another takes over.
            world.wait(MINUTE).await;
            world.door.release.notify_one();
            running.await;
        }
    }
    for _ in 0..3 {
        world.wait(MINUTE).await;
    }
    case.deed.check(&world, &name);
    let commit_calls = [
        "github POST trees",
        "github POST commits",
        "github PATCH refs",
    ];
    if commit_calls.contains(&case.call.as_str()) {
        assert_paid_once(&world, &name);
    }
}

fn assert_paid_once(world: &World, case: &str) {
    assert_eq!(
        world.asked("writer").len(),
        1,
        "{case}: the article was paid for twice"
    );
    let mut pieces = BTreeSet::new();
    for ask in world.asked("translator") {
        let is_new = pieces.insert((ask.language, ask.last));
        assert!(is_new, "{case}: a translation was paid for twice");
    }
}

#[tokio::test]
async fn a_post_survives_every_fault_of_telegram_github_and_the_model() {
    matrix(Deed::Post, Backend::Sqlite).await;
}

#[tokio::test]
async fn a_post_survives_every_fault_of_dynamodb() {
    matrix(Deed::Post, Backend::DynamoDb).await;
}

#[tokio::test]
async fn a_delete_survives_every_fault_of_telegram_and_github() {
    matrix(Deed::Delete, Backend::Sqlite).await;
}

#[tokio::test]
async fn a_delete_survives_every_fault_of_dynamodb() {
    matrix(Deed::Delete, Backend::DynamoDb).await;
}
