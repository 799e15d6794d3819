//! Writing an article while its finished blocks are translated and the repository is read.

use super::draft::Draft;
use super::leak_guard::LeakGuard;
use super::outcome::Stop;
use super::post::Material;
use super::publishing::{self, Ahead};
use super::snapshot::Glance;
use super::translation::{self, Assignment, Memo};
use super::turn::{self, Turn};
use super::work::{Work, timed};
use super::{attachments, conversation, feeds, usage};
use crate::site::article::Article;
use crate::site::config::Section;
use crate::site::language::Language;
use crate::site::tree::join;
use crate::site::{index, markdown, photos};
use crate::writing::{self, Brief, Source};
use tokio::sync::mpsc::unbounded_channel;

pub struct Commission<'a> {
    pub material: Material,
    pub section: &'a Section,
    pub title: Option<&'a str>,
    /// Otherwise it waits as a draft, which may yet be revised or discarded, and is not translated.
    pub publishes: bool,
}

/// The head and settings, with the section's index if it is in a usual place.
pub async fn glance(work: &Work<'_>, folder: &str) -> Result<Glance, Stop> {
    let source = work.bot.blog.languages[0].tag();
    let places = ["", "docs", "src", source].map(|parent| join(&[parent, folder, "index.md"]));
    let glance = timed(
        "glance",
        work.bot
            .glance(&[&places[..], &[join(&["content", folder, "_index.md"])]].concat()),
    )
    .await?;
    feeds::arm_if_configured(work, &glance.config).await?;
    Ok(glance)
}

/// The draft is stored before this returns, even if translating then fails.
pub async fn write(
    work: &Work<'_>,
    commission: Commission<'_>,
    glance: Glance,
) -> Result<(Draft, Ahead), Stop> {
    let Commission {
        material,
        section,
        title,
        publishes,
    } = commission;
    let languages = &work.bot.blog.languages;
    let photos: Vec<_> = material
        .turns
        .iter()
        .flat_map(|turn| turn.photos.clone())
        .collect();
    let finish = |mut article: Article, language: &Language, heading: Option<String>| {
        photos::describe(&mut article);
        if let Some((_, credit)) = material
            .credit
            .as_ref()
            .filter(|(url, _)| !article.body.contains(url))
        {
            article.body.push_str(&format!("\n{credit}\n"));
        }
        let blank = Draft::new(
            material.id.clone(),
            &section.name,
            language.clone(),
            article,
            work.bot.core.clock.now(),
        );
        Draft {
            heading,
            photos: photos.clone(),
            covers: material.covers.clone(),
            ..blank
        }
    };
    let Some(model) = usage::model(work).await? else {
        let article = as_written(&material.turns, title)?;
        let language = Language::of(&markdown::prose(&article.body), languages);
        let draft = finish(article, language, None);
        conversation::end_with(work, &draft, publishes, Vec::new()).await?;
        return Ok((draft, glance.into()));
    };

    work.status.stage(if publishes {
        work.locale.stage_writing()
    } else {
        work.locale.drafting()
    });
    let (images, LeakGuard { scanner }, mut memo) = tokio::try_join!(
        async { Ok(attachments::load_images(work, &photos).await?) },
        LeakGuard::load(work),
        Memo::load(work, &material.id)
    )?;
    let indexes = glance
        .head
        .texts
        .iter()
        .filter(|(path, _)| path.ends_with("index.md"));
    let headings: Vec<_> = indexes
        .min_by_key(|(path, _)| path.len())
        .map(|(_, index)| index::headings(index))
        .unwrap_or_default();
    let brief = Brief {
        config: &glance.config,
        section,
        language: &languages[0],
        title,
        headings: &headings,
    };
    let prompt = writing::writer_prompt(&brief, &turn::dialogue(&material.turns), images.clone());
    let (feed, source) = unbounded_channel();
    // What the leak guard would stop is not translated until the owner has decided: a respelled name cannot be masked.
    let pass_on = move |mut source: Source| {
        source.texts.retain(|text| scanner.scan(text).is_empty());
        source.title = Some(source.title)
            .filter(|title| scanner.scan(title).is_empty())
            .unwrap_or_default();
        feed.send(source).ok();
    };
    let writing = async {
        let (article, heading) = timed(
            "write",
            writing::write(model, &prompt, &work.meter, title, &pass_on),
        )
        .await?;
        let draft = finish(article, &languages[0], heading);
        pass_on(Source {
            title: draft.article.title.clone(),
            texts: draft.article.translatable(),
            is_whole: true,
        });
        if publishes && languages.len() > 1 {
            work.status.stage(work.locale.stage_translating());
        }
        conversation::end_with(work, &draft, publishes, usage::record(work).await?).await?;
        Ok::<_, Stop>(draft)
    };
    if !publishes {
        return Ok((writing.await?, glance.clone().into()));
    }
    let others = translation::other_languages(work, &languages[0]);
    // Only the writer's failure may stop the other two, and theirs must not stop the writer.
    let translating = async {
        Ok(memo
            .translate(
                work,
                Assignment::new(work, &glance.config, &languages[0], &others),
                source,
            )
            .await)
    };
    let reading = async {
        Ok(publishing::read_ahead(work, glance.clone(), &section.name)
            .await
            .ok())
    };
    let (draft, translated, snapshot) = tokio::try_join!(writing, translating, reading)?;
    translated?;
    let shown = photos::shown(&draft.article.body);
    let images = images
        .into_iter()
        .enumerate()
        .filter(|(position, _)| shown.contains(position))
        .collect();
    Ok((
        draft,
        Ahead {
            glance: Some(glance),
            snapshot,
            translated: Some(memo),
            images: Some(images),
        },
    ))
}

/// With no model, the notes are the article.
fn as_written(turns: &[Turn], title: Option<&str>) -> Result<Article, Stop> {
    let titled = Article {
        title: title.unwrap_or_default().to_owned(),
        body: turn::as_written(turns, 0),
        ..Article::default()
    };
    Ok(Article::parse(&titled.to_markdown())?)
}
