//! What a commit's workflow runs, checks and statuses say about the site's deploy.

use super::api::{Api, PAGE_SIZE};
use crate::failure::Failure;
use crate::repo::commits::Build;
use crate::site::ids::CommitId;
use regex::regex;
use serde::Deserialize;

#[derive(Deserialize)]
struct Listing {
    #[serde(alias = "workflow_runs", alias = "check_runs", alias = "statuses")]
    runs: Vec<Run>,
}

/// A workflow's run, a check, or the status that a host such as Vercel or Netlify sets.
#[derive(Default, Deserialize)]
struct Run {
    #[serde(alias = "context")]
    name: Option<String>,
    /// The workflow's file.
    path: Option<String>,
    /// Absent or `pending` until it has ended.
    #[serde(alias = "state")]
    conclusion: Option<String>,
    #[serde(alias = "target_url")]
    html_url: Option<String>,
}

pub async fn build(api: &Api, commit: &CommitId) -> Result<Build, Failure> {
    let routes = [
        format!("/actions/runs?head_sha={commit}&per_page={PAGE_SIZE}"),
        format!("/commits/{commit}/check-runs?per_page={PAGE_SIZE}"),
        format!("/commits/{commit}/status?per_page={PAGE_SIZE}"),
    ];
    let listings =
        futures::future::join_all(routes.iter().map(|route| api.get::<Listing>(route))).await;
    let mut runs = Vec::new();
    let mut can_read_any = false;
    for listing in listings {
        match listing {
            Ok(listing) => {
                can_read_any = true;
                runs.extend(listing.runs);
            }
            Err(failure) if failure.is_transient() => return Err(failure),
            // Each of the three needs a permission of its own.
            Err(_) => {}
        }
    }
    if !can_read_any {
        return Ok(Build::Unknowable);
    }
    Ok(verdict(runs))
}

fn verdict(mut runs: Vec<Run>) -> Build {
    runs.retain(Run::is_deploy);
    let ended_in = |conclusions: &[&str]| {
        runs.iter()
            .find(|run| conclusions.contains(&run.conclusion.as_deref().unwrap_or("pending")))
    };
    if let Some(failed) = ended_in(&["failure", "error", "timed_out", "startup_failure"]) {
        return Build::Failed {
            url: failed.html_url.clone().unwrap_or_default(),
        };
    }
    if ended_in(&["pending"]).is_some() {
        Build::Running
    } else if ended_in(&["cancelled", "stale"]).is_some() {
        Build::Cancelled
    } else if ended_in(&["success"]).is_some() {
        Build::Deployed
    } else if runs.is_empty() {
        Build::NotStarted
    } else {
        Build::Unknowable
    }
}

impl Run {
    fn is_deploy(&self) -> bool {
        let names = [self.name.as_deref(), self.path.as_deref()]
            .map(Option::unwrap_or_default)
            .join(" ");
        let deploy = regex!(r"(?i)deploy|배포|デプロイ");
        let host_or_generator = regex!(
            r"(?i)pages|publish|release|site|vercel|netlify|cloudflare|workers build|amplify|hugo|jekyll|astro|vitepress|hexo|eleventy|docusaurus"
        );
        let linter = regex!(r"(?i)lint|spell|check|test|audit|lighthouse|comment|scan");
        deploy.is_match(&names) || host_or_generator.is_match(&names) && !linter.is_match(&names)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(name: &str, conclusion: &str) -> Run {
        Run {
            name: Some(name.into()),
            conclusion: Some(conclusion.into()),
            ..Run::default()
        }
    }

    #[test]
    fn only_a_deploy_says_anything_about_the_site() {
        let failed = Build::Failed { url: String::new() };
        let cases = [
            (vec![], Build::NotStarted),
            (vec![run("Deploy", "pending")], Build::Running),
            (vec![run("Deploy", "cancelled")], Build::Cancelled),
            (vec![run("Deploy", "skipped")], Build::Unknowable),
            (vec![run("Check site links", "failure")], Build::NotStarted),
            (vec![run("Lint", "success"), run("Vercel", "error")], failed),
            (
                vec![run("Lint", "failure"), run("Pages", "success")],
                Build::Deployed,
            ),
        ];
        for (runs, expected) in cases {
            assert_eq!(verdict(runs), expected);
        }
    }
}
