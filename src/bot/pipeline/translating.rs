//! Running the translator for a job, and keeping each finished piece so that it is paid for once.

use crate::bot::context::budget::Allowance;
use crate::bot::context::outcome::Stop;
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::timing::timed;
use crate::bot::records::chat_records::ChatRecords;
use crate::bot::records::draft::Draft;
use crate::bot::request::action::Concession;
use crate::digest::random_id;
use crate::site::config::Config;
use crate::site::content::voice::Voices;
use crate::site::text::language::Language;
use crate::site::text::units::TranslationsByLanguage;
use crate::store::{Key, Record, Scope};
use crate::writing::{Remarks, Source, TranslatedPiece, Translator, check};
use std::collections::HashSet;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

/// Keeps a record within the store's limit.
const PIECES_PER_RECORD: usize = 8;
const BLOCKS_PER_ADOPTED_PIECE: usize = 4;
/// Owns what `/translate` and Retry have made, so that a stop loses nothing.
pub const CATCHING_UP: &str = "catch-up";

/// The translations made for one draft, or for catching up.
pub struct SavedTranslations {
    pub by_language: TranslationsByLanguage,
    /// For removal once the translations are in the repository.
    pub keys: Vec<Key>,
    /// Of this attempt alone.
    pub remarks: Remarks,
    owner: String,
}

pub struct Assignment<'a> {
    pub config: &'a Config,
    pub voices: &'a Voices,
    pub from: &'a Language,
    pub into: &'a [Language],
    pub calls_per_minute: usize,
}

impl SavedTranslations {
    pub async fn load(records: ChatRecords<'_>, owner: &str) -> Result<Self, Stop> {
        let mut saved = Self {
            by_language: TranslationsByLanguage::new(),
            keys: Vec::new(),
            remarks: Remarks::default(),
            owner: owner.to_owned(),
        };
        let prefix = format!("{owner}#");
        for record in records
            .store
            .load_all::<Vec<TranslatedPiece>>(&partition(records), &prefix, Scope::All)
            .await?
        {
            for (language, translations) in record.value {
                saved
                    .by_language
                    .entry(language)
                    .or_default()
                    .extend(translations);
            }
            saved.keys.push(record.key);
        }
        Ok(saved)
    }

    /// Without what was translated for other versions of the text.
    pub fn of_texts(&self, texts: &[String]) -> TranslationsByLanguage {
        let texts: HashSet<_> = texts.iter().collect();
        let mut by_language = self.by_language.clone();
        for translations in by_language.values_mut() {
            translations.retain(|source, _| texts.contains(source));
        }
        by_language
    }

    /// Most of a draft may have been translated by an earlier job, whose remarks are gone.
    pub fn recall_doubts(&mut self, draft: &Draft) {
        self.remarks.doubted.clear();
        for source in draft.article.translatable() {
            for (language, translations) in &self.by_language {
                if !draft.corrections.contains_key(language)
                    && let Some(translation) = translations.get(&source)
                    && let Some(flaw) =
                        check::doubt(&source, translation, &draft.language, language)
                {
                    self.remarks
                        .doubted
                        .push((language.clone(), source.clone(), flaw));
                }
            }
        }
    }

    pub async fn translate_all(
        &mut self,
        job: &RunningJob<'_>,
        assignment: Assignment<'_>,
        title: &str,
        texts: Vec<String>,
    ) -> Result<(), Stop> {
        let (feed, source) = unbounded_channel();
        feed.send(Source {
            title: title.to_owned(),
            texts,
            is_whole: true,
        })
        .ok();
        self.translate(job, assignment, source).await
    }

    /// Without a model, it adds nothing.
    pub async fn translate(
        &mut self,
        job: &RunningJob<'_>,
        assignment: Assignment<'_>,
        source: UnboundedReceiver<Source>,
    ) -> Result<(), Stop> {
        let Some(model) = job.budget.metered_model().await? else {
            return Ok(());
        };
        if job
            .checkpoint()
            .await
            .concessions
            .contains(&Concession::WhatIsReady)
        {
            return Ok(());
        }
        let recent_calls = job.budget.recent_translator_calls(model).await?;
        let Assignment {
            config,
            voices,
            from,
            into,
            calls_per_minute,
        } = assignment;
        let translator = Translator {
            model,
            meter: &job.budget.meter,
            config,
            voices,
            from,
            into,
            calls_per_minute: calls_per_minute.saturating_sub(recent_calls),
        };
        let (finished, unsaved) = unbounded_channel();
        let keep = move |piece: TranslatedPiece| {
            if !piece.1.is_empty() {
                finished.send(piece).ok();
            }
        };
        // Its failure is returned inside, so that what was finished before it is still saved.
        let by_language = &mut self.by_language;
        let translating =
            async { Ok(timed("translate", translator.translate(source, by_language, keep)).await) };
        let (translated, ()) =
            tokio::try_join!(translating, save(job, &self.owner, unsaved, &mut self.keys))?;
        self.remarks.add(translated?);
        Ok(())
    }

    /// Stores translations that were made elsewhere, as if they had been made for this owner.
    pub async fn adopt(
        &mut self,
        job: &RunningJob<'_>,
        pieces: Vec<TranslatedPiece>,
    ) -> Result<(), Stop> {
        let (adopted, unsaved) = unbounded_channel();
        for (language, translations) in pieces {
            let entries: Vec<_> = translations.into_iter().collect();
            for blocks in entries.chunks(BLOCKS_PER_ADOPTED_PIECE) {
                adopted
                    .send((language.clone(), blocks.iter().cloned().collect()))
                    .ok();
            }
            self.by_language
                .entry(language)
                .or_default()
                .extend(entries);
        }
        drop(adopted);
        save(job, &self.owner, unsaved, &mut self.keys).await
    }
}

impl<'a> Assignment<'a> {
    pub fn new(
        allowance: &Allowance,
        config: &'a Config,
        voices: &'a Voices,
        from: &'a Language,
        into: &'a [Language],
    ) -> Self {
        Self {
            config,
            voices,
            from,
            into,
            calls_per_minute: allowance.translator_calls,
        }
    }
}

async fn save(
    job: &RunningJob<'_>,
    owner: &str,
    mut unsaved: UnboundedReceiver<TranslatedPiece>,
    keys: &mut Vec<Key>,
) -> Result<(), Stop> {
    let mut pieces = Vec::new();
    while unsaved.recv_many(&mut pieces, PIECES_PER_RECORD).await > 0 {
        let key = Key::new(partition(job.records), format!("{owner}#{}", random_id()));
        keys.push(key.clone());
        let record = Record::new(key, &std::mem::take(&mut pieces));
        match job.save(vec![record.put()]).await {
            Err(Stop::Failed(failure)) => {
                tracing::warn!(cause = %failure.cause, "translation not checkpointed")
            }
            saved => saved?,
        }
    }
    Ok(())
}

fn partition(records: ChatRecords) -> String {
    format!("{}#memo", records.partition)
}
