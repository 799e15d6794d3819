//! A clone on this machine gets a commit only where the commit will last.

use oncepress::failure::Cause;
use oncepress::repo::{LocalGit, NewCommit, Repo};
use oncepress::site::tree::Change;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

/// Returns whether Git succeeded.
fn git(folder: &Path, arguments: &str) -> bool {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).args([
        "-c",
        "user.name=Owner",
        "-c",
        "user.email=owner@example.com",
    ]);
    command
        .args(arguments.split(' '))
        .output()
        .unwrap()
        .status
        .success()
}

async fn clone() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("index.md"), "# Log\n").unwrap();
    LocalGit::create(folder.path(), "Start").await.unwrap();
    folder
}

/// The branch that got the commit.
async fn commit(folder: &Path) -> Result<String, Cause> {
    let repo = LocalGit::new(folder, None);
    let head = repo.head(&[]).await.map_err(|failure| failure.cause)?;
    let changes = [("post.md".to_owned(), Change::Text("A post".into()))].into();
    let new = NewCommit {
        changes,
        executable: ["post.md".to_owned()].into(),
        message: "Publish".into(),
    };
    repo.commit(&head, &new)
        .await
        .map_err(|failure| failure.cause)?
        .unwrap();
    let tree = repo
        .tree(&repo.head(&[]).await.unwrap().tree)
        .await
        .unwrap();
    assert!(tree.is_executable("post.md") && !tree.is_executable("index.md"));
    Ok(head.branch)
}

#[tokio::test]
async fn a_rebase_must_end_first() {
    let folder = clone().await;
    assert!(git(folder.path(), "commit --allow-empty -m Second"));
    assert!(!git(folder.path(), "rebase --exec false HEAD~1"));
    assert_eq!(commit(folder.path()).await, Err(Cause::BusyBranch));

    assert!(git(folder.path(), "rebase --abort"));
    assert_eq!(commit(folder.path()).await.as_deref(), Ok("main"));
}

#[tokio::test]
async fn a_branch_in_another_work_tree_is_committed_to_only_from_there() {
    let (folder, elsewhere) = (clone().await, tempfile::tempdir().unwrap());
    assert!(git(folder.path(), "switch -c theme"));
    assert!(git(
        folder.path(),
        &format!("worktree add {} main", elsewhere.path().display())
    ));

    assert_eq!(commit(folder.path()).await, Err(Cause::BusyBranch));
    assert_eq!(commit(elsewhere.path()).await.as_deref(), Ok("main"));
    assert!(elsewhere.path().join("post.md").exists());
}

#[tokio::test]
async fn the_default_branch_is_not_the_one_that_happens_to_be_checked_out() {
    let folder = clone().await;
    assert!(git(folder.path(), "switch -c theme"));
    assert_eq!(commit(folder.path()).await.as_deref(), Ok("main"));

    assert!(git(folder.path(), "branch -m main site"));
    assert_eq!(commit(folder.path()).await, Err(Cause::UnknownBranch));

    assert!(git(
        folder.path(),
        "symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/site"
    ));
    assert_eq!(commit(folder.path()).await.as_deref(), Ok("site"));
}
