//! Writing an article while its finished blocks are translated and the repository is read.

use super::leak_guard::LeakGuard;
use super::publishing::{self, Prefetched};
use super::translating::{Assignment, SavedTranslations};
use super::{archive, attachments, draft_translation, draft_view, fitting, timers};
use crate::bot::context::outcome::{Outcome, Stop};
use crate::bot::context::running_job::RunningJob;
use crate::bot::context::site_reader::HeadAndConfig;
use crate::bot::context::timing::timed;
use crate::bot::records::draft::Draft;
use crate::bot::records::post_request::PostRequest;
use crate::bot::records::turn::{self, Turn};
use crate::bot::records::turn_set::TurnSet;
use crate::bot::request::ids::DraftId;
use crate::failure::{Cause, Failure};
use crate::model::Model;
use crate::repo::Head;
use crate::site::config::Section;
use crate::site::content::article::Article;
use crate::site::content::photos::{self, Image};
use crate::site::linking::index;
use crate::site::paths;
use crate::site::text::language::Language;
use crate::writing::{self, Archive, Brief, Source, Written};
use jiff::Timestamp;
use tokio::sync::mpsc::unbounded_channel;
use tokio::sync::oneshot;

/// What an article is written from.
pub struct Material {
    pub id: DraftId,
    pub turn_set: TurnSet,
    pub turns: Vec<Turn>,
    /// The address and Markdown line of a source that the article must name.
    pub credit: Option<(String, String)>,
}

struct Writing<'a> {
    material: Material,
    section: &'a Section,
    title: Option<&'a str>,
    /// The source first.
    languages: Vec<Language>,
    /// Otherwise it waits as a draft, which is shown first and translated afterwards.
    publishes: bool,
}

/// The head and settings, with the section's index if it is in a usual place.
pub async fn read_head(job: &RunningJob<'_>, folder: &str) -> Result<HeadAndConfig, Stop> {
    let source = job.bot.blog.languages.first().map_or("", Language::tag);
    let mut indexes = ["", "docs", "src", source]
        .map(|parent| paths::join(&[parent, folder, "index.md"]))
        .to_vec();
    indexes.push(paths::join(&["content", folder, "_index.md"]));
    let head = timed("head", job.bot.sites().head_with(&indexes)).await?;
    if !head.config.feeds.is_empty() {
        timers::start_digest(job, &head.config).await?;
    }
    Ok(head)
}

/// Nothing may exist under the material's id yet.
pub async fn write_post(
    job: &RunningJob<'_>,
    material: Material,
    section: &Section,
    request: &PostRequest,
    head: HeadAndConfig,
) -> Result<Outcome, Stop> {
    if material.turns.iter().all(Turn::is_empty) && material.credit.is_none() {
        return Ok(Outcome::say(job.locale.empty_conversation()));
    }
    let waits =
        request.as_draft || head.config.review || material.turns.iter().any(Turn::is_second_hand);
    let task = Writing {
        material,
        section,
        title: request.title.as_deref(),
        languages: archive::languages(job.bot.sites(), &head).await?,
        publishes: !waits,
    };
    let (draft, prefetched) = match job.budget.metered_model().await? {
        Some(model) => with_model(job, model, &task, head).await?,
        None => (as_written(job, &task).await?, head.into()),
    };
    if waits {
        let site = prefetched.snapshot.map(|snapshot| snapshot.site);
        return Ok(draft_view::shown_and_translated(job, draft, site, true).await);
    }
    publishing::publish_draft(job, draft, prefetched).await
}

/// The draft is stored before this returns, even if translating then fails.
async fn with_model(
    job: &RunningJob<'_>,
    model: &Model,
    task: &Writing<'_>,
    head: HeadAndConfig,
) -> Result<(Draft, Prefetched), Stop> {
    let language = &task.languages[0];
    let others = &task.languages[1..];
    let sites = job.bot.sites();
    job.status.stage(if task.publishes {
        job.locale.stage_writing()
    } else {
        job.locale.drafting()
    });
    let sent_photos = turn::all_photos(&task.material.turns);
    let notes = turn::owners_words(&task.material.turns, 0);
    let known = archive::for_writer(job, &head, &task.section.name, language, &notes).await;
    let (images, guard, mut saved, expected) = tokio::try_join!(
        async { Ok(attachments::load_images(&*job.bot.chat, &sent_photos).await?) },
        LeakGuard::load(&job.bot.core),
        SavedTranslations::load(job.records, task.material.id.as_str()),
        async { Ok(sites.expectations(&task.section.name).await?) }
    )?;
    let headings = index_headings(&head.head);
    let brief = Brief {
        config: &head.config,
        section: task.section,
        language,
        title: task.title,
        headings: &headings,
        expectations: expected.as_ref(),
        archive: &known.archive,
        today: job.local_now().date(),
    };
    let (feed, source) = unbounded_channel();
    let pass_on = move |source: Source| {
        feed.send(without_findings(source, &guard)).ok();
    };
    let writing = async {
        let Written {
            mut article,
            heading,
            categories,
        } = timed("write", write(job, model, &brief, task, &images, &pass_on)).await?;
        article.tags = known.tags.snap(&article.tags);
        let draft = Draft {
            heading,
            categories,
            ..task.draft_of(article, language, job.now())
        };
        pass_on(Source {
            title: draft.article.title.clone(),
            texts: draft.article.translatable(),
            is_whole: true,
        });
        if task.publishes && !others.is_empty() {
            job.status.stage(job.locale.stage_translating());
        }
        publishing::store_draft(job, &draft, task.publishes).await?;
        Ok::<_, Stop>(draft)
    };
    // Only the writer's failure may stop the other two, and theirs must not stop the writer.
    let (tell_voices, voices_read) = oneshot::channel();
    let translating = async {
        if !task.publishes {
            return Ok(Ok(()));
        }
        // The first time, the section is read long before the writer has finished a piece.
        let voices = match &expected {
            Some(known) => known.voices.clone(),
            None => voices_read.await.unwrap_or_default(),
        };
        let assignment =
            Assignment::new(&job.bot.allowance, &head.config, &voices, language, others);
        Ok(saved.translate(job, assignment, source).await)
    };
    let reading = async {
        let read = draft_translation::read_section(
            sites,
            head.clone(),
            &task.section.name,
            expected.as_ref(),
        )
        .await
        .ok();
        tell_voices
            .send(
                read.as_ref()
                    .map(|(_, found)| found.voices.clone())
                    .unwrap_or_default(),
            )
            .ok();
        Ok(read)
    };
    let (mut draft, translated, read) = tokio::try_join!(writing, translating, reading)?;
    translated?;
    let (snapshot, expectations) = read.unzip();
    let lengths = expectations.unwrap_or_default().lengths;
    let fitted = fitting::fitted(job, &draft.article, lengths, task.title.is_some()).await?;
    let mut translated = Some(saved);
    if fitted != draft.article {
        draft.article = fitted;
        publishing::store_draft(job, &draft, task.publishes).await?;
        translated = None;
    }
    let shown = photos::shown(&draft.article.body);
    let images = images
        .into_iter()
        .enumerate()
        .filter(|(position, _)| shown.contains(position))
        .collect();
    Ok((
        draft,
        Prefetched {
            head: Some(head),
            snapshot,
            translated,
            images: Some(images),
        },
    ))
}

/// A model with a small context gets the conversation alone, which is what cannot be done without.
async fn write(
    job: &RunningJob<'_>,
    model: &Model,
    brief: &Brief<'_>,
    task: &Writing<'_>,
    images: &[Image],
    pass_on: &(impl Fn(Source) + Sync),
) -> Result<Written, Failure> {
    let dialogue = turn::dialogue(&task.material.turns);
    let meter = &job.budget.meter;
    let prompt = writing::writer_prompt(brief, &dialogue, images.to_vec());
    match writing::write(model, &prompt, meter, task.title, pass_on).await {
        Err(failure) if failure.cause == Cause::TooLarge && !brief.archive.is_empty() => {
            let bare = Brief {
                archive: &Archive::default(),
                ..*brief
            };
            let prompt = writing::writer_prompt(&bare, &dialogue, images.to_vec());
            writing::write(model, &prompt, meter, task.title, pass_on).await
        }
        written => written,
    }
}

/// With no model, the notes are the article.
async fn as_written(job: &RunningJob<'_>, task: &Writing<'_>) -> Result<Draft, Stop> {
    let notes = Article {
        title: task.title.unwrap_or_default().to_owned(),
        body: turn::as_written(&task.material.turns, 0),
        ..Article::default()
    };
    let article = Article::parse(&notes.to_markdown())?;
    let language = article.language(&task.languages);
    let draft = task.draft_of(article, language, job.now());
    publishing::store_draft(job, &draft, task.publishes).await?;
    Ok(draft)
}

impl Writing<'_> {
    fn draft_of(&self, mut article: Article, language: &Language, now: Timestamp) -> Draft {
        let material = &self.material;
        photos::describe(&mut article);
        if let Some((url, credit)) = &material.credit
            && !article.body.contains(url)
        {
            article.body.push_str(&format!("\n{credit}\n"));
        }
        let mut draft = Draft::new(
            material.id.clone(),
            &self.section.name,
            language.clone(),
            article,
            now,
        );
        draft.photos = turn::all_photos(&material.turns);
        draft.turns.clone_from(&material.turn_set);
        draft
    }
}

/// Of the index nearest the root.
fn index_headings(head: &Head) -> Vec<String> {
    let indexes = head
        .texts
        .iter()
        .filter(|(path, _)| path.ends_with("index.md"));
    match indexes.min_by_key(|(path, _)| path.len()) {
        Some((_, text)) => index::headings(text),
        None => Vec::new(),
    }
}

/// What the leak guard would stop is not translated until the owner has decided: a respelled name cannot be masked.
fn without_findings(mut source: Source, guard: &LeakGuard) -> Source {
    source
        .texts
        .retain(|text| guard.scanner.scan(text).is_empty());
    if !guard.scanner.scan(&source.title).is_empty() {
        source.title.clear();
    }
    source
}
