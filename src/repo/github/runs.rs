//! What a commit's workflow runs say about the site.

use crate::repo::Build;
use regex::regex;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Runs {
    workflow_runs: Vec<Run>,
}

#[derive(Deserialize)]
struct Run {
    name: Option<String>,
    path: Option<String>,
    status: Option<String>,
    conclusion: Option<String>,
    html_url: String,
}

impl Runs {
    /// A linter that passes proves nothing about the site, so only a run that is named like a deploy means "live".
    pub fn verdict(&self) -> Build {
        let is_deploy = |run: &&Run| {
            let named = regex!(
                r"(?i)deploy|pages|publish|release|site|hugo|jekyll|astro|vitepress|배포|デプロイ"
            );
            [&run.name, &run.path]
                .into_iter()
                .flatten()
                .any(|name| named.is_match(name))
        };
        let deploys: Vec<_> = self.workflow_runs.iter().filter(is_deploy).collect();
        let runs = if deploys.is_empty() {
            self.workflow_runs.iter().collect()
        } else {
            deploys.clone()
        };
        let ended = |conclusions: &[&str]| {
            runs.iter()
                .find(|run| conclusions.contains(&run.conclusion.as_deref().unwrap_or_default()))
        };
        if let Some(run) = ended(&["failure", "timed_out", "startup_failure"]) {
            Build::Failed {
                url: run.html_url.clone(),
            }
        } else if runs.is_empty() {
            Build::NotStarted
        } else if runs
            .iter()
            .any(|run| run.status.as_deref() != Some("completed"))
        {
            Build::Running
        } else if ended(&["cancelled", "stale"]).is_some() {
            Build::Cancelled
        } else if ended(&["success"]).is_some() && !deploys.is_empty() {
            Build::Deployed
        } else {
            Build::Unknowable
        }
    }
}
