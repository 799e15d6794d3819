//! Each call of a post and of a delete fails in each way, one at a time. Every run ends in one commit and one result.

use crate::fakes::blog::{self, NEW_POST, NOTE};
use crate::fakes::door::Fault;
use crate::world::{Backend, MINUTE, World};
use futures::StreamExt;
use std::collections::BTreeMap;

const FAULTS: [Fault; 5] = [
    Fault::DieBefore,
    Fault::DieAfter,
    Fault::Refuse,
    Fault::LoseReply,
    Fault::Stall,
];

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

/// The store's calls are failed on DynamoDB, where they cross a network, and all others on SQLite.
async fn matrix(deed: Deed, backend: Backend) {
    let clean = deed.prepare(backend).await;
    deed.run(&clean).await;
    let mut counts = BTreeMap::<String, usize>::new();
    let service = if let Backend::DynamoDb = backend {
        "dynamodb"
    } else {
        ""
    };
    for call in clean.take_calls(service) {
        *counts.entry(call).or_default() += 1;
    }
    let cases: Vec<_> = counts
        .iter()
        .flat_map(|(call, count)| {
            (1..=*count).flat_map(move |nth| FAULTS.map(|fault| (call, nth, fault)))
        })
        .collect();
    assert!(cases.len() >= 30);

    let survive = |(call, nth, fault): (&String, usize, Fault)| {
        let call = call.clone();
        async move {
            let (world, case) = (
                deed.prepare(backend).await,
                format!("{deed:?}: {call} #{nth} {fault:?}"),
            );
            world.sabotage(&call, nth, fault);
            let mut running = std::pin::pin!(deed.run(&world));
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
            deed.check(&world, &case);
            if call.starts_with("github PATCH")
                || call.ends_with("POST trees")
                || call.ends_with("POST commits")
            {
                assert_eq!(
                    world.asked("writer").len(),
                    1,
                    "{case}: the article was paid for twice"
                );
                let mut pieces: Vec<_> = world
                    .asked("translator")
                    .into_iter()
                    .map(|ask| (ask.language, ask.last))
                    .collect();
                pieces.sort();
                assert!(
                    pieces.windows(2).all(|pair| pair[0] != pair[1]),
                    "{case}: a translation was paid for twice"
                );
            }
        }
    };
    futures::stream::iter(cases)
        .for_each_concurrent(4, survive)
        .await;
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
