//! Seeded schedules of repeats, crashes, stalls, two chats and pushes by hand, on a virtual clock.
//!
//! `SCHEDULES=10000` runs more of them, and `FIRST_SEED` says where to start.

mod unreliable;

use crate::fakes::blog;
use oncepress::bot::control::{self, Control};
use oncepress::bot::overview::{self, JobView};
use oncepress::jobs::{JobState, NoticeState};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::sleep;
use unreliable::{Fence, Simulation};

const CHATS: [i64; 2] = [77, 78];

fn schedule(seed: u64, removed: Option<Fence>) -> Result<(), String> {
    fastrand::seed(seed);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    runtime.block_on(async {
        let simulation = Simulation::new(blog::vitepress(), removed);
        let ticking = async {
            loop {
                sleep(Duration::from_secs(20)).await;
                simulation.tick();
            }
        };
        let story = async {
            let (first, second, edits) =
                tokio::join!(owner(&simulation, CHATS[0]), owner(&simulation, CHATS[1]), editor(&simulation));
            sleep(Duration::from_secs(100)).await;
            simulation.calm_down();
            for job in overview(&simulation).await.iter().filter(|job| job.state == JobState::Failed) {
                control::apply(&*simulation.store, &simulation.clock, &job.chat, Control::Retry, &job.id)
                    .await
                    .unwrap();
            }
            sleep(Duration::from_secs(420)).await;
            if simulation.telegram().shown.iter().any(|text| text.contains("before your latest messages")) {
                for chat in CHATS {
                    say(&simulation, chat, "/techpost 같은 제목").await;
                }
                sleep(Duration::from_secs(120)).await;
            }
            check(&simulation, &[first, second].concat(), &edits).await
        };
        tokio::select! {
            biased;
            verdict = story => verdict,
            () = ticking => unreachable!("the tick never ends"),
        }
    })
}

/// Takes notes, posts, sometimes twice, and sometimes deletes. Returns the notes.
async fn owner(simulation: &Arc<Simulation>, chat: i64) -> Vec<String> {
    let mut notes = Vec::new();
    for _ in 0..2 {
        for _ in 0..fastrand::usize(1..3) {
            notes.push(format!("메모{chat}의{}번", notes.len()));
            say(simulation, chat, &notes[notes.len() - 1]).await;
        }
        for _ in 0..fastrand::usize(1..3) {
            say(simulation, chat, "/techpost 같은 제목").await;
        }
        let tap = simulation.telegram().tap("Delete").filter(|_| fastrand::u8(..3) == 0);
        if let Some(tap) = tap {
            deliver(simulation, tap).await;
        }
    }
    notes
}

async fn say(simulation: &Arc<Simulation>, chat: i64, text: &str) {
    let fields = json!({ "text": text, "from": { "id": chat }, "chat": { "id": chat } });
    let update = simulation.telegram().message(simulation.clock.now().as_second(), fields);
    deliver(simulation, update).await;
}

/// As Telegram does: until it is acknowledged, and sometimes again after that.
async fn deliver(simulation: &Arc<Simulation>, update: Value) {
    while !simulation.webhook(update.to_string()).await.unwrap() {}
    if fastrand::bool() {
        simulation.webhook(update.to_string());
    }
    sleep(Duration::from_millis(fastrand::choice([0, 50, 400, 30_000]).unwrap())).await;
}

async fn editor(simulation: &Simulation) -> Vec<String> {
    let edits: Vec<_> = (0..4).map(|number| format!("Edit {number} by hand.")).collect();
    for edit in &edits {
        sleep(Duration::from_millis(fastrand::u64(..20_000))).await;
        let mut git = simulation.git();
        let index = git.text("tech/index.md").unwrap();
        git.push("tech/index.md", Some(&format!("{index}\n{edit}\n")));
    }
    edits
}

async fn overview(simulation: &Simulation) -> Vec<JobView> {
    overview::overview(simulation.store.scan("job#").await.unwrap(), simulation.store.scan("notice#").await.unwrap())
        .unwrap()
}

async fn check(simulation: &Simulation, notes: &[String], edits: &[String]) -> Result<(), String> {
    let jobs = overview(simulation).await;
    let (git, telegram) = (simulation.git(), simulation.telegram());
    let require = |holds: bool, broken: String| if holds { Ok(()) } else { Err(broken) };
    let commits = git.bot_commits();
    let events: BTreeSet<_> =
        commits.iter().filter_map(|commit| commit.message.lines().find(|line| line.contains("Event"))).collect();
    require(events.len() == commits.len(), "an event has two commits".into())?;

    let posts: Vec<_> = git.listing().keys().filter(|path| path.starts_with("tech/같은")).collect();
    let index = git.text("tech/index.md").unwrap();
    for note in notes {
        let holds_it = |blob: &String| String::from_utf8_lossy(&git.blobs[blob]).contains(note);
        let ever = commits.iter().any(|commit| {
            git.trees[&commit.tree].iter().any(|(path, blob)| path.starts_with("tech/같은") && holds_it(blob))
        });
        require(ever, format!("{note} was lost"))?;
        require(
            posts.iter().filter(|path| holds_it(&git.listing()[**path])).count() <= 1,
            format!("{note} is in two posts"),
        )?;
    }
    require(edits.iter().all(|edit| index.contains(edit)), "an edit by hand was lost".into())?;
    require(
        index.matches("[같은 제목]").count() == posts.len() && posts.iter().all(|path| index.contains(&path[5..])),
        "the index is wrong".into(),
    )?;
    require(jobs.iter().all(|job| job.state == JobState::Done), format!("a job is unfinished: {jobs:?}"))?;

    let notices = || jobs.iter().flat_map(|job| &job.notices);
    require(
        notices().all(|notice| matches!(notice.state, NoticeState::Delivered | NoticeState::Unknown)),
        "a notice was dropped".into(),
    )?;
    let untold =
        commits.iter().filter(|commit| !telegram.shown.iter().any(|text| text.contains(&commit.id[..7]))).count();
    require(
        untold <= notices().filter(|notice| notice.state == NoticeState::Unknown).count(),
        "a commit was never reported".into(),
    )
}

#[test]
fn every_schedule_keeps_the_invariants() {
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse::<u64>().unwrap());
    let first = setting("FIRST_SEED", 0);
    let seeds = first..first + setting("SCHEDULES", 100);
    let broken: Vec<_> = seeds.filter_map(|seed| Some((seed, schedule(seed, None).err()?))).collect();
    assert_eq!(broken, []);
}

#[test]
fn a_post_that_is_overtaken_by_an_earlier_one_publishes_the_remaining_notes() {
    assert_eq!([1402, 6513].map(|seed| schedule(seed, None)), [Ok(()), Ok(())]);
}

#[test]
fn the_simulation_fails_without_any_one_fence() {
    for fence in [Fence::Conditions, Fence::Trailer, Fence::FastForward, Fence::Tick] {
        assert!((0..300).any(|seed| schedule(seed, Some(fence)).is_err()), "nothing broke without {fence:?}");
    }
}
