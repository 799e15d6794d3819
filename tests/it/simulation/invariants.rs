//! What must hold at the end of every schedule.

use super::owner::Owner;
use super::unreliable::Simulation;
use crate::fakes::git::{Commit, Git};
use crate::fakes::model::translate;
use oncepress::bot::overview::{self, JobView};
use oncepress::jobs::NoticeState;
use std::collections::BTreeSet;

const POSTS: &str = "tech/같은";

type Verdict = Result<(), String>;

pub async fn check(simulation: &Simulation, owners: &[Owner<'_>], edits: &[String]) -> Verdict {
    let jobs = jobs(simulation).await;
    let set_aside = notes_set_aside(simulation).await;
    let git = simulation.git();
    let commits = git.bot_commits();
    each_event_has_one_commit(&commits)?;
    for note in owners.iter().flat_map(|owner| &owner.notes) {
        is_neither_lost_nor_doubled(&git, note, &set_aside)?;
    }
    let mut approved: Vec<_> = owners
        .iter()
        .flat_map(|owner| owner.approved.clone())
        .collect();
    approved.extend(simulation.author().direct.clone());
    for commit in &commits {
        holds_only_what_was_approved(&git, commit, &approved)?;
    }
    the_index_is_right(&git, edits)?;
    require(
        jobs.iter().all(|job| job.state.is_finished()),
        format!("a job is unfinished: {jobs:?}"),
    )?;
    each_commit_was_told(&commits, &jobs, &simulation.telegram().shown)
}

pub async fn jobs(simulation: &Simulation) -> Vec<JobView> {
    let store = &simulation.store;
    overview::overview(
        store.scan("job#").await.unwrap(),
        store.scan("notice#").await.unwrap(),
    )
    .unwrap()
}

fn each_event_has_one_commit(commits: &[Commit]) -> Verdict {
    let events: BTreeSet<_> = commits
        .iter()
        .filter_map(|commit| commit.message.lines().find(|line| line.contains("Event")))
        .collect();
    require(
        events.len() == commits.len(),
        "an event has two commits".into(),
    )
}

fn is_neither_lost_nor_doubled(git: &Git, note: &str, set_aside: &str) -> Verdict {
    let posts_with_it = |tree: &str| {
        let posts = git.trees[tree]
            .iter()
            .filter(|(path, _)| path.starts_with(POSTS));
        posts
            .filter(|(_, blob)| String::from_utf8_lossy(&git.blobs[*blob]).contains(note))
            .count()
    };
    let was_published = git
        .bot_commits()
        .iter()
        .any(|commit| posts_with_it(&commit.tree) > 0);
    require(
        was_published || set_aside.contains(note),
        format!("{note} was lost"),
    )?;
    require(
        posts_with_it(&git.commits[&git.head].tree) <= 1,
        format!("{note} is in two posts"),
    )
}

/// A new post's text is one approved text, whole. A revision adds only lines that its preview showed.
fn holds_only_what_was_approved(git: &Git, commit: &Commit, approved: &[String]) -> Verdict {
    let parent = &git.commits[commit.parent.as_ref().unwrap()];
    for path in git.trees[&commit.tree].keys() {
        if !path.trim_start_matches("en/").starts_with(POSTS) {
            continue;
        }
        let text = body(git, commit, path).unwrap();
        let is_approved = if let Some(old) = body(git, parent, path) {
            adds_only_previewed_lines(&old, &text, approved)
        } else if let Some(source_path) = path.strip_prefix("en/") {
            text == translate(&body(git, commit, source_path).unwrap(), "en")
        } else {
            was_shown_whole(&text, approved)
        };
        require(
            is_approved,
            format!("{path} was committed unapproved: {text:?}"),
        )?;
    }
    Ok(())
}

/// What follows a post's heading.
fn body(git: &Git, commit: &Commit, path: &str) -> Option<String> {
    let blob = git.trees[&commit.tree].get(path)?;
    let file = String::from_utf8_lossy(&git.blobs[blob]);
    let (_, from_heading) = file.split_once("\n# 같은").or(file.rsplit_once("\n# "))?;
    let (_, body) = from_heading.split_once("\n\n")?;
    Some(body.to_owned())
}

fn adds_only_previewed_lines(old: &str, new: &str, previews: &[String]) -> bool {
    for line in new.lines() {
        let is_added = old.lines().all(|old_line| old_line != line);
        let as_previewed = format!("\n+ {line}");
        if is_added
            && !previews
                .iter()
                .any(|preview| preview.contains(&as_previewed))
        {
            return false;
        }
    }
    true
}

fn was_shown_whole(text: &str, approved: &[String]) -> bool {
    let under_a_heading = format!("\n\n{}", text.trim_end());
    approved
        .iter()
        .any(|shown| shown == text || shown.contains(&under_a_heading))
}

fn the_index_is_right(git: &Git, edits: &[String]) -> Verdict {
    let index = git.text("tech/index.md").unwrap();
    require(
        edits.iter().all(|edit| index.contains(edit)),
        "an edit by hand was lost".into(),
    )?;
    let posts: Vec<_> = git
        .listing()
        .keys()
        .filter(|path| path.starts_with(POSTS))
        .collect();
    let lists_each = posts
        .iter()
        .all(|path| index.contains(&path["tech/".len()..]));
    require(
        index.matches("[같은 ").count() == posts.len() && lists_each,
        "the index is wrong".into(),
    )
}

fn each_commit_was_told(commits: &[Commit], jobs: &[JobView], shown: &[String]) -> Verdict {
    let notices: Vec<_> = jobs.iter().flat_map(|job| &job.notices).collect();
    let unknown = notices
        .iter()
        .filter(|notice| notice.state == NoticeState::Unknown)
        .count();
    let delivered = notices
        .iter()
        .filter(|notice| notice.state == NoticeState::Delivered)
        .count();
    require(
        unknown + delivered == notices.len(),
        "a notice was dropped".into(),
    )?;
    let untold = commits
        .iter()
        .filter(|commit| !shown.iter().any(|text| text.contains(&commit.id[..7])))
        .count();
    require(untold <= unknown, "a commit was never reported".into())
}

/// The turns that a button can still bring back.
async fn notes_set_aside(simulation: &Simulation) -> String {
    let set_aside = simulation.store.scan("aside#").await.unwrap();
    let mut turns = simulation.store.scan("turn#").await.unwrap();
    turns.retain(|turn| {
        set_aside
            .iter()
            .any(|aside| aside.body.contains(&turn.key.sort["turn#".len()..]))
    });
    turns.into_iter().map(|turn| turn.body).collect()
}

fn require(holds: bool, broken: String) -> Verdict {
    if holds { Ok(()) } else { Err(broken) }
}
