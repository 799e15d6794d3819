//! Seeded schedules of posts, drafts, taps, repeats, crashes, stalls and pushes by hand, in two chats and on a virtual clock.
//!
//! `SCHEDULES=10000` runs more of them, and `FIRST_SEED` says where to start.

mod author;
mod invariants;
mod owner;
mod unreliable;

use crate::fakes::blog;
use crate::watch::PanicWatch;
use oncepress::bot::control::{self, Control};
use oncepress::jobs::JobState;
use owner::Owner;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::sleep;
use unreliable::{Fence, Simulation};

const CHATS: [i64; 2] = [77, 78];

fn schedule(seed: u64, removed: Option<Fence>) -> Result<(), String> {
    fastrand::seed(seed);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .start_paused(true)
        .build()
        .unwrap();
    runtime.block_on(async {
        let _panics = PanicWatch::start();
        let simulation = Simulation::new(blog::vitepress(), removed);
        let ticking = async {
            loop {
                sleep(Duration::from_secs(20)).await;
                simulation.tick();
            }
        };
        tokio::select! {
            biased;
            verdict = story(&simulation) => verdict,
            () = ticking => unreachable!("the tick never ends"),
        }
    })
}

async fn story(simulation: &Arc<Simulation>) -> Result<(), String> {
    let [mut first, mut second] = CHATS.map(|chat| Owner::new(simulation, chat));
    let ((), (), edits) = tokio::join!(first.work(), second.work(), editor(simulation));
    sleep(Duration::from_secs(100)).await;
    simulation.calm_down();
    // A job that died on its last attempt is reported as failed only when the tick next starts it.
    sleep(Duration::from_secs(100)).await;
    retry_failed_jobs(simulation).await;
    sleep(Duration::from_secs(420)).await;
    tokio::join!(first.tidy_up(), second.tidy_up());
    invariants::check(simulation, &[first, second], &edits).await?;
    // Without a fence, only a broken invariant shows that the checks notice.
    if simulation.removed.is_some() {
        return Ok(());
    }
    simulation.check_faults()
}

async fn retry_failed_jobs(simulation: &Arc<Simulation>) {
    for job in invariants::jobs(simulation)
        .await
        .iter()
        .filter(|job| job.state == JobState::Failed)
    {
        control::apply(
            &*simulation.store,
            &simulation.clock,
            &job.chat,
            Control::Retry,
            job.id.as_str(),
        )
        .await
        .unwrap();
    }
}

async fn editor(simulation: &Simulation) -> Vec<String> {
    let edits: Vec<_> = (0..4)
        .map(|number| format!("Edit {number} by hand."))
        .collect();
    for edit in &edits {
        sleep(Duration::from_millis(fastrand::u64(..20_000))).await;
        let mut git = simulation.git();
        let index = git.text("tech/index.md").unwrap();
        git.push("tech/index.md", Some(&format!("{index}\n{edit}\n")));
    }
    edits
}

#[test]
fn every_schedule_keeps_the_invariants() {
    let setting =
        |name, default| std::env::var(name).map_or(default, |value| value.parse::<u64>().unwrap());
    let first = setting("FIRST_SEED", 0);
    let seeds = first..first + setting("SCHEDULES", 100);
    let broken: Vec<_> = seeds
        .filter_map(|seed| Some((seed, schedule(seed, None).err()?)))
        .collect();
    assert_eq!(broken, []);
}

#[test]
fn the_simulation_fails_without_any_one_fence() {
    for fence in [
        Fence::Conditions,
        Fence::Trailer,
        Fence::FastForward,
        Fence::Tick,
        Fence::Version,
    ] {
        assert!(
            (0..300).any(|seed| schedule(seed, Some(fence)).is_err()),
            "nothing broke without {fence:?}"
        );
    }
}
