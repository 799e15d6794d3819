//! What a commit's workflow runs say about the site.

use crate::repo::commits::Build;
use regex::regex;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Runs {
    workflow_runs: Vec<Run>,
}

/// octocrab's own lacks `path`, the workflow's file.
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
        let has_deploy = self.workflow_runs.iter().any(Run::is_deploy);
        let mut runs: Vec<_> = self.workflow_runs.iter().collect();
        if has_deploy {
            runs.retain(|run| run.is_deploy());
        }
        if runs.is_empty() {
            return Build::NotStarted;
        }
        if let Some(failed) = runs
            .iter()
            .find(|run| run.ended_in(&["failure", "timed_out", "startup_failure"]))
        {
            return Build::Failed {
                url: failed.html_url.clone(),
            };
        }
        if runs
            .iter()
            .any(|run| run.status.as_deref() != Some("completed"))
        {
            return Build::Running;
        }
        if runs.iter().any(|run| run.ended_in(&["cancelled", "stale"])) {
            return Build::Cancelled;
        }
        if has_deploy && runs.iter().any(|run| run.ended_in(&["success"])) {
            return Build::Deployed;
        }
        Build::Unknowable
    }
}

impl Run {
    fn is_deploy(&self) -> bool {
        let deploy_words = regex!(
            r"(?i)deploy|pages|publish|release|site|hugo|jekyll|astro|vitepress|배포|デプロイ"
        );
        let mut names = self.name.iter().chain(&self.path);
        names.any(|name| deploy_words.is_match(name))
    }

    fn ended_in(&self, conclusions: &[&str]) -> bool {
        self.conclusion
            .as_deref()
            .is_some_and(|conclusion| conclusions.contains(&conclusion))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(name: &str, conclusion: &str) -> Run {
        let status = if conclusion.is_empty() {
            "in_progress"
        } else {
            "completed"
        };
        Run {
            name: Some(name.into()),
            path: None,
            status: Some(status.into()),
            conclusion: Some(conclusion.into()),
            html_url: name.into(),
        }
    }

    #[test]
    fn only_a_deploy_proves_the_site() {
        let cases = [
            (vec![], Build::NotStarted),
            (vec![run("Deploy", "")], Build::Running),
            (vec![run("Deploy", "cancelled")], Build::Cancelled),
            (vec![run("Deploy", "skipped")], Build::Unknowable),
            (vec![run("Lint", "success")], Build::Unknowable),
            (
                vec![run("CI", "failure")],
                Build::Failed { url: "CI".into() },
            ),
            (
                vec![run("Lint", "failure"), run("Pages", "success")],
                Build::Deployed,
            ),
        ];
        for (workflow_runs, expected) in cases {
            assert_eq!(Runs { workflow_runs }.verdict(), expected);
        }
    }
}
