//! Running the `git` program in one folder.

use crate::failure::{Cause, Failure, Service};
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};
use std::time::Duration;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

/// Long enough for the owner's hooks, which a merge runs.
const TIMEOUT: Duration = Duration::from_secs(120);
const FALLBACK_AUTHOR: [&str; 4] = [
    "-c",
    "user.name=oncepress",
    "-c",
    "user.email=oncepress@localhost",
];

pub struct Git {
    folder: PathBuf,
}

impl Git {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
        }
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command
            .arg("-C")
            .arg(&self.folder)
            .args(arguments)
            .env("LC_ALL", "C");
        command
            .env_remove("GIT_DIR")
            .env_remove("GIT_WORK_TREE")
            .env_remove("GIT_INDEX_FILE");
        command
    }

    /// Commits as the user where Git knows who that is.
    pub async fn as_author(&self, arguments: &[&str]) -> Command {
        if self.read(&["var", "GIT_COMMITTER_IDENT"]).await.is_ok() {
            return self.command(arguments);
        }
        let mut command = self.command(&FALLBACK_AUTHOR);
        command.args(arguments);
        command
    }

    pub async fn read(&self, arguments: &[&str]) -> Result<String, Failure> {
        run(self.command(arguments), b"").await
    }

    pub async fn checked_out(&self) -> Result<String, Failure> {
        self.read(&["symbolic-ref", "--short", "HEAD"]).await
    }

    pub async fn is_bare(&self) -> Result<bool, Failure> {
        Ok(self.read(&["rev-parse", "--is-bare-repository"]).await? == "true")
    }
}

/// The command's output, without its last line break.
pub async fn run(command: Command, input: &[u8]) -> Result<String, Failure> {
    let output = run_for_bytes(command, input).await?;
    Ok(to_text(&output))
}

pub async fn run_for_bytes(command: Command, input: &[u8]) -> Result<Vec<u8>, Failure> {
    let output = match tokio::time::timeout(TIMEOUT, exchange(command, input)).await {
        Ok(Ok(output)) => output,
        Ok(Err(error)) => {
            return Err(Service::Git.failed(Cause::Rejected, format!("cannot run git: {error}")));
        }
        Err(elapsed) => return Err(Service::Git.failed(Cause::NoAnswer, elapsed)),
    };
    if output.status.success() {
        return Ok(output.stdout);
    }
    let complaint = to_text(&output.stderr);
    Err(Service::Git.failed(cause_of(&complaint), complaint))
}

async fn exchange(mut command: Command, input: &[u8]) -> std::io::Result<Output> {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let stdin = child.stdin.take();
    let feed = async move {
        if let Some(mut stdin) = stdin {
            // A command that fails closes the pipe, and says why on its own.
            stdin.write_all(input).await.ok();
        }
    };
    let ((), output) = tokio::join!(feed, child.wait_with_output());
    output
}

fn cause_of(complaint: &str) -> Cause {
    if complaint.contains("would be overwritten") || complaint.contains("would be removed") {
        Cause::UncommittedEdits
    } else if complaint.contains(".lock") {
        Cause::Unavailable
    } else {
        Cause::Rejected
    }
}

fn to_text(output: &[u8]) -> String {
    String::from_utf8_lossy(output)
        .trim_end_matches('\n')
        .to_owned()
}
