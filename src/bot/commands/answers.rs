//! The owner's answers: about the blog, once and for all, and about one draft's front matter.

use super::jobs_list;
use crate::bot::context::control::Control;
use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::pipeline::{draft_lookup, draft_view};
use crate::bot::records::draft::Draft;
use crate::bot::request::ids::DraftAtVersion;
use crate::bot::request::subject::Subject;
use crate::jobs::JobId;
use crate::site::content::discovery::inquiry::answer_for;
use crate::site::problem::Topic;
use crate::site::text::front_matter::FrontMatter;

/// `asking` is the job that stopped to ask.
pub async fn settle(
    job: &RunningJob<'_>,
    asking: &JobId,
    topic: Topic,
    answer: &str,
) -> Result<Outcome, Stop> {
    job.save(vec![job.bot.sites().remember_answer(topic, answer)])
        .await?;
    jobs_list::steer(job, Control::Retry, asking.as_str()).await
}

pub async fn choose_value(
    job: &RunningJob<'_>,
    shown: &DraftAtVersion,
    choice: &str,
) -> Result<Outcome, Stop> {
    let draft = draft_lookup::at_version(job, shown).await?;
    let mut given = FrontMatter::default();
    if let Some(asked) = &draft.asked
        && let Some(value) = asked.choices.iter().find(|own| answer_for(own) == choice)
    {
        given.set(&asked.key, &value.as_str().into());
        return Ok(with_value(job, draft, &given).await);
    }
    Ok(Outcome::say(job.locale.stale_button()).in_a_new_message())
}

/// `None` unless the reply is one line that gives the key which its draft was asked for.
pub async fn typed_value(
    job: &RunningJob<'_>,
    subject: &Subject,
    reply: &str,
) -> Result<Option<Outcome>, Stop> {
    let (Subject::Draft(id), Some((key, value))) = (subject, reply.trim().split_once([':', '：']))
    else {
        return Ok(None);
    };
    let Some(draft) = Draft::load(job.records, id).await? else {
        return Ok(None);
    };
    let Some(asked) = &draft.asked else {
        return Ok(None);
    };
    if !asked.key.eq_ignore_ascii_case(key.trim())
        || value.trim().is_empty()
        || value.contains('\n')
    {
        return Ok(None);
    }
    let (mut given, _) =
        FrontMatter::split_leniently(&format!("---\n{}: {}\n---\n", asked.key, value.trim()));
    given.keep_hashtags();
    Ok(Some(with_value(job, draft, &given).await))
}

/// The new version is shown, and waits for its own Publish.
async fn with_value(job: &RunningJob<'_>, draft: Draft, given: &FrontMatter) -> Outcome {
    let article = draft.article.with_front_matter(given);
    let answered = draft.reworded(article, job.now());
    draft_view::shown(job, &answered)
        .await
        .writing([answered.write(job.records)])
}
