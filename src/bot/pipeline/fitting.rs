//! Meeting the site's schema before the commit: the model fits what it wrote, and the owner is asked for the rest.

use super::translating::SavedTranslations;
use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::records::draft::{AskedKey, Draft};
use crate::bot::request::action::Action;
use crate::chat::{Outgoing, Style, Styled};
use crate::failure::Failure;
use crate::model::Role;
use crate::site::content::article::Article;
use crate::site::content::convention::expectations::Lengths;
use crate::site::content::discovery::inquiry::answer_for;
use crate::site::content::site::Site;
use crate::site::generators::schema::Bounds;
use crate::site::problem::Unfit;
use crate::writing::Fitter;

/// More would bury the message. Any other value can be typed.
const CHOICES_OFFERED: usize = 12;
const CHOICES_IN_A_ROW: usize = 2;

/// For what the writer wrote, and the owner has not seen yet. A title that the owner chose stays.
pub async fn fitted(
    job: &RunningJob<'_>,
    article: &Article,
    lengths: Lengths,
    has_own_title: bool,
) -> Result<Article, Stop> {
    let mut fitted = article.clone();
    if !has_own_title
        && let Some(title) = refit(job, Role::Writer, &article.title, lengths.title).await?
    {
        fitted.title = title;
    }
    if let Some(description) =
        refit(job, Role::Writer, &article.description, lengths.description).await?
    {
        fitted.description = description;
    }
    Ok(fitted)
}

/// A title grows in translation, and the limit stays the same.
pub async fn fit_translations(
    job: &RunningJob<'_>,
    saved: &mut SavedTranslations,
    site: &Site,
    section: &str,
    [title, description]: [&str; 2],
) -> Result<(), Stop> {
    for (language, translations) in &mut saved.by_language {
        let Some(folder) = site.layout.folder(section, language) else {
            continue;
        };
        let lengths = Lengths::in_schema(&folder.rules.schema);
        for (source, bounds) in [(title, lengths.title), (description, lengths.description)] {
            if let Some(line) = translations.get_mut(source)
                && let Some(new) = refit(job, Role::Translator, line, bounds).await?
            {
                *line = new;
            }
        }
    }
    Ok(())
}

/// The draft waits for the answer. A timer that has gone off is spent.
pub fn ask_owner(job: &RunningJob, mut draft: Draft, mut unfit: Unfit) -> Outcome {
    let locale = job.locale;
    unfit.choices.truncate(CHOICES_OFFERED);
    let hint = if unfit.choices.is_empty() {
        locale.type_a_value(&unfit.key)
    } else {
        locale.choose_a_value(&unfit.key)
    };
    let text = Styled::new(format!("📝 {}", draft.article.title), Style::Bold)
        .paragraph(locale.unfit(&unfit))
        .paragraph(hint);
    let shown = draft.at_version();
    let mut message = Outgoing::new(text);
    for row in unfit.choices.chunks(CHOICES_IN_A_ROW) {
        let button =
            |choice: &String| Action::GiveValue(shown.clone(), answer_for(choice)).button(choice);
        message = message.row(row.iter().map(button));
    }
    message = message.row([
        Action::Preview(draft.id.clone()).button(&locale.show_draft()),
        Action::Discard(shown).button(&locale.discard()),
    ]);
    draft.scheduled = draft.scheduled_after(job.now());
    draft.asked = Some(AskedKey {
        key: unfit.key,
        choices: unfit.choices,
    });
    Outcome::reply(message).writing([draft.write(job.records)])
}

/// A model that fails leaves the line as it is, and the schema's check then says so.
async fn refit(
    job: &RunningJob<'_>,
    role: Role,
    line: &str,
    bounds: Bounds,
) -> Result<Option<String>, Failure> {
    if bounds.unmet_by_text(line).is_none() {
        return Ok(None);
    }
    let Some(model) = job.budget.metered_model().await? else {
        return Ok(None);
    };
    let fitter = Fitter {
        model,
        meter: &job.budget.meter,
        role,
    };
    Ok(fitter.refit(line, bounds).await.unwrap_or_default())
}
