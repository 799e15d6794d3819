//! A first word that starts with a slash and is none of the bot's own commands: a section's, a slip, or a path.

use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::site_reader::HeadAndConfig;
use crate::bot::pipeline::authoring;
use crate::bot::request::{menu, misspelling};
use crate::site::config::Config;

pub enum Meaning {
    Section(Box<HeadAndConfig>),
    /// With the command that it may have been meant as.
    Sentence(Option<String>),
}

/// Ends the command where it can only be a mistake. `rest` is the text after the word.
pub async fn meaning(job: &RunningJob<'_>, name: &str, rest: &str) -> Result<Meaning, Stop> {
    let head = authoring::read_head(job, name).await?;
    if head
        .config
        .sections()
        .iter()
        .any(|section| section.command == name)
    {
        return Ok(Meaning::Section(Box::new(head)));
    }
    let names = names(job, &head.config);
    match misspelling::meant(name, &names) {
        Some(meant) if !misspelling::reads_as_a_sentence(rest) => {
            Err(Stop::saying(job.locale.did_you_mean(name, meant)))
        }
        None if rest.is_empty() => Err(Stop::saying(job.locale.unknown_command(name))),
        meant => Ok(Meaning::Sentence(meant.map(str::to_owned))),
    }
}

/// For a command that was typed with the keyboard in another language. It is not run, since that is a guess.
pub fn on_another_keyboard(job: &RunningJob, text: &str) -> Option<Outcome> {
    let name = misspelling::on_another_keyboard(text)?;
    let typed = text
        .split_whitespace()
        .next()?
        .trim_start_matches(['/', '／']);
    if !names(job, &Config::default()).contains(&name) {
        return None;
    }
    Some(Outcome::say(job.locale.did_you_mean(typed, name)))
}

fn names(job: &RunningJob, config: &Config) -> Vec<String> {
    menu::menu(job.locale, config)
        .into_iter()
        .map(|(name, _)| name)
        .collect()
}
