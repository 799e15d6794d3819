//! Running the translator for a job, and keeping each finished piece so that it is paid for once.

use super::outcome::Stop;
use super::usage;
use super::work::{Work, timed};
use crate::digest::random_id;
use crate::site::config::Config;
use crate::site::language::Language;
use crate::site::units::TranslationsByLanguage;
use crate::store::{Key, Record, Scope};
use crate::writing::{Source, TranslatedPiece, Translator};
use std::collections::HashSet;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

const PIECES_PER_RECORD: usize = 8;

/// The translations made for one draft, or for catching up.
pub struct Memo {
    pub memories: TranslationsByLanguage,
    scope: String,
    records: Vec<Key>,
}

pub struct Assignment<'a> {
    pub config: &'a Config,
    pub from: &'a Language,
    pub into: &'a [Language],
    pub calls_per_minute: usize,
}

impl Memo {
    pub async fn load(work: &Work<'_>, scope: &str) -> Result<Self, Stop> {
        let mut memo = Self {
            memories: TranslationsByLanguage::new(),
            scope: scope.to_owned(),
            records: Vec::new(),
        };
        for record in work
            .store()
            .load_all::<Vec<TranslatedPiece>>(&partition(work), &format!("{scope}#"), Scope::All)
            .await?
        {
            record.value.into_iter().for_each(|(language, memory)| {
                memo.memories.entry(language).or_default().extend(memory)
            });
            memo.records.push(record.key);
        }
        Ok(memo)
    }

    /// Without what was translated for other versions of the text.
    pub fn memories_of(&self, texts: &[String]) -> TranslationsByLanguage {
        let texts: HashSet<_> = texts.iter().collect();
        let mut memories = self.memories.clone();
        for memory in memories.values_mut() {
            memory.retain(|source, _| texts.contains(source));
        }
        memories
    }

    /// For removal once the translations are in the repository.
    pub fn into_records(self) -> Vec<Key> {
        self.records
    }

    pub async fn translate_all(
        &mut self,
        work: &Work<'_>,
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
        self.translate(work, assignment, source).await
    }

    /// Without a model, it adds nothing.
    pub async fn translate(
        &mut self,
        work: &Work<'_>,
        assignment: Assignment<'_>,
        source: UnboundedReceiver<Source>,
    ) -> Result<(), Stop> {
        let Some(model) = usage::model(work).await? else {
            return Ok(());
        };
        let Assignment {
            config,
            from,
            into,
            calls_per_minute,
        } = assignment;
        let translator = Translator {
            model,
            meter: &work.meter,
            config,
            from,
            into,
            calls_per_minute,
        };
        let (learned, mut unsaved) = unbounded_channel();
        let Self {
            memories,
            scope,
            records,
        } = self;
        let translating = async {
            let keep = move |piece: TranslatedPiece| {
                if !piece.1.is_empty() {
                    learned.send(piece).ok();
                }
            };
            // Returned inside, so that what was learned before a failure is still saved.
            Ok(timed("translate", translator.translate(source, memories, keep)).await)
        };
        let saving = async {
            let mut pieces = Vec::new();
            while unsaved.recv_many(&mut pieces, PIECES_PER_RECORD).await > 0 {
                let record = Record::new(
                    Key::new(partition(work), format!("{scope}#{}", random_id())),
                    &std::mem::take(&mut pieces),
                );
                records.push(record.key.clone());
                match work.save(vec![record.put()]).await {
                    Err(Stop::Failed(failure)) => {
                        tracing::warn!(cause = %failure.cause, "translation not checkpointed");
                    }
                    saved => saved?,
                }
            }
            Ok::<_, Stop>(())
        };
        Ok(tokio::try_join!(translating, saving)?.0?)
    }
}

impl<'a> Assignment<'a> {
    pub fn new(work: &Work, config: &'a Config, from: &'a Language, into: &'a [Language]) -> Self {
        Self {
            config,
            from,
            into,
            calls_per_minute: work.bot.allowance.translator_calls,
        }
    }
}

pub fn other_languages(work: &Work, than: &Language) -> Vec<Language> {
    work.bot
        .blog
        .languages
        .iter()
        .filter(|language| *language != than)
        .cloned()
        .collect()
}

fn partition(work: &Work) -> String {
    format!("{}#memo", work.chat)
}
