//! Where a draft would go if it were published now.

use crate::bot::context::outcome::Stop;
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::timing::timed;
use crate::bot::records::draft::Draft;
use crate::site::change::publish::{self, AnyPostIn, NewPost, Placement};
use crate::site::content::photos::Images;
use crate::site::content::site::Site;
use crate::site::text::language::Language;
use std::time::Duration;

/// A draft is shown even when the repository does not answer.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct Outlook {
    /// The source among them.
    pub languages: Vec<Language>,
    /// `None` if the repository could not be read, or would not take the post as it is.
    pub placement: Option<Placement>,
}

/// `site` saves a read.
pub async fn of(job: &RunningJob<'_>, draft: &Draft, site: Option<Site>) -> Outlook {
    match timed(
        "outlook",
        tokio::time::timeout(PATIENCE, read_site(job, draft, site)),
    )
    .await
    {
        Ok(Ok(site)) => Outlook {
            placement: placement(job, draft, &site),
            languages: site.blog.languages,
        },
        _ => Outlook {
            languages: job.bot.blog.languages.clone(),
            placement: None,
        },
    }
}

pub async fn read_site(
    job: &RunningJob<'_>,
    draft: &Draft,
    site: Option<Site>,
) -> Result<Site, Stop> {
    let sites = job.bot.sites();
    let site = match site {
        Some(site) => site,
        None => sites.snapshot().await?.site,
    };
    Ok(sites
        .load(site, AnyPostIn(&draft.section))
        .await?
        .into_site())
}

/// `site` must come from [`read_site`].
pub fn placement(job: &RunningJob, draft: &Draft, site: &Site) -> Option<Placement> {
    let due = draft.scheduled_after(job.now()).unwrap_or(job.now());
    let new = NewPost {
        section: &draft.section,
        articles: &[(draft.language.clone(), draft.article.clone())],
        corrected: &[],
        heading: draft.heading.as_deref(),
        categories: &draft.categories,
        images: &Images::new(),
        now: due.to_zoned_datetime(site.blog.zone.clone()),
    };
    publish::placement(site, &new).ok()
}
