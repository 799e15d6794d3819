//! Downloading and reading the photos, files and speech that the owner sent.

use crate::bot::context::outcome::Stop;
use crate::bot::context::running_job::RunningJob;
use crate::bot::records::draft::Draft;
use crate::bot::records::turn::Turn;
use crate::bot::records::turn::is_markdown_file;
use crate::bot::records::turn_set::TurnSet;
use crate::chat::{Attachment, AttachmentKind, Chat, Styled, photo};
use crate::failure::{Cause, Failure, Service};
use crate::limits;
use crate::site::content::article::Article;
use crate::site::content::photos::{Image, Images};
use crate::site::text::obsidian;
use crate::site::text::plain;
use futures::{StreamExt, TryStreamExt};

/// A file at the limit, with room for its caption and its fences.
const TURN_BYTES: usize = limits::MESSAGE_BYTES + limits::MESSAGE_BYTES / 16;
/// UTF-16 takes up to twice the bytes.
const TEXT_FILE_BYTES: usize = 2 * limits::POST_BYTES;
/// Only one photo is ever decoded in memory, while the next is on its way.
const PHOTOS_IN_FLIGHT: usize = 2;
const PIXELS_IN_A_MEGAPIXEL: u64 = 1_000_000;

/// What came of reading a turn's attachments.
#[derive(Default)]
pub struct Reading {
    pub images: Vec<Image>,
    /// One line for each attachment that had to be left out.
    pub complaints: Styled,
}

/// Downloads, transcribes and checks what is unread. An attachment that can never be read is dropped.
pub async fn read(job: &RunningJob<'_>, turn: &mut Turn) -> Result<Reading, Stop> {
    let mut reading = Reading::default();
    while let Some(file) = turn.unread.first().cloned() {
        match read_one(job, &file, turn, &mut reading.images).await {
            Err(failure) if is_hopeless(&failure) => {
                reading.complaints = reading.complaints.line(complaint(job, &file, &failure))
            }
            read => read?,
        }
        turn.unread.remove(0);
    }
    Ok(reading)
}

/// Ends the command if any attachment cannot be read.
pub async fn read_every_one(job: &RunningJob<'_>, turn: &mut Turn) -> Result<(), Stop> {
    let complaints = read(job, turn).await?.complaints;
    if complaints.text.is_empty() {
        Ok(())
    } else {
        Err(Stop::saying(complaints))
    }
}

/// The turns, with any attachment that their own jobs have not got to yet, and what could not be read.
pub async fn read_turns(job: &RunningJob<'_>, set: &TurnSet) -> Result<(Vec<Turn>, Styled), Stop> {
    let mut turns = Vec::new();
    let mut complaints = Styled::default();
    for (position, mut turn) in Turn::load_set(job.records, set).await? {
        if !turn.unread.is_empty() {
            complaints = complaints.line(read(job, &mut turn).await?.complaints);
            job.save(vec![turn.write(job.records, &position)]).await?;
        }
        turns.push(turn);
    }
    Ok((turns, complaints))
}

/// Ends the command if the file can never be read.
pub async fn read_text_file(
    job: &RunningJob<'_>,
    file: Option<&Attachment>,
) -> Result<Option<String>, Stop> {
    let Some(file) = file else { return Ok(None) };
    match load_text(&*job.bot.chat, file).await {
        Ok(text) => Ok(Some(job.bot.core.secrets.redact(&text))),
        Err(failure) if is_hopeless(&failure) => Err(Stop::saying(complaint(job, file, &failure))),
        Err(failure) => Err(failure.into()),
    }
}

pub async fn load_images(chat: &dyn Chat, files: &[Attachment]) -> Result<Vec<Image>, Failure> {
    let downloads: Vec<_> = files
        .iter()
        .map(|file| download(chat, file, limits::FILE_BYTES))
        .collect();
    futures::stream::iter(downloads)
        .buffered(PHOTOS_IN_FLIGHT)
        .and_then(prepare)
        .try_collect()
        .await
}

/// Only the photos that the draft's text shows.
pub async fn load_shown(chat: &dyn Chat, draft: &Draft) -> Result<Images, Failure> {
    let positions = draft.photos_shown();
    let files: Vec<_> = positions
        .iter()
        .map(|position| draft.photos[*position].clone())
        .collect();
    Ok(positions
        .into_iter()
        .zip(load_images(chat, &files).await?)
        .collect())
}

async fn read_one(
    job: &RunningJob<'_>,
    file: &Attachment,
    turn: &mut Turn,
    images: &mut Vec<Image>,
) -> Result<(), Failure> {
    let chat = &*job.bot.chat;
    let secrets = &job.bot.core.secrets;
    match file.kind {
        AttachmentKind::Photo => {
            images.push(prepare(download(chat, file, limits::FILE_BYTES).await?).await?);
            turn.photos.push(file.clone());
        }
        AttachmentKind::Text => {
            let text = secrets.redact(&load_text(chat, file).await?);
            // A turn is one record, so the limit is on its files together.
            if turn.bytes() + text.len() > TURN_BYTES {
                return Err(Service::File.failed(Cause::TooLarge, ""));
            }
            let is_a_note = is_markdown_file(&file.name);
            turn.files.push((
                file.name.clone(),
                if is_a_note {
                    obsidian::without_comments(&text).text
                } else {
                    text
                },
            ));
        }
        AttachmentKind::Voice => turn
            .transcripts
            .push(secrets.redact(&transcribe(job, file).await?)),
    }
    Ok(())
}

fn is_hopeless(failure: &Failure) -> bool {
    matches!(
        failure.cause,
        Cause::Rejected | Cause::TooLarge | Cause::NotFound | Cause::Filtered | Cause::CutOff
    )
}

fn complaint(job: &RunningJob, file: &Attachment, failure: &Failure) -> String {
    let locale = job.locale;
    match (file.kind, failure.cause) {
        (AttachmentKind::Text, Cause::TooLarge) => locale.file_too_large(
            &file.name,
            format!("{} KB", limits::POST_BYTES / limits::KB),
        ),
        (_, Cause::TooLarge) => {
            let megabytes = limits::FILE_BYTES / limits::MB;
            let megapixels = limits::PHOTO_PIXELS / PIXELS_IN_A_MEGAPIXEL;
            locale.file_too_large(&file.name, format!("{megabytes} MB, {megapixels} MP"))
        }
        (AttachmentKind::Text, _) if failure.detail.is_empty() => locale.not_utf8(&file.name),
        _ => locale.unreadable_file(&file.name, job.bot.core.secrets.redact(&failure.detail)),
    }
}

async fn load_text(chat: &dyn Chat, file: &Attachment) -> Result<String, Failure> {
    let bytes = download(chat, file, TEXT_FILE_BYTES).await?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if !is_malformed && Article::is_too_large(&text) {
        return Err(Service::File.failed(Cause::TooLarge, ""));
    }
    if is_malformed || text.contains('\0') {
        return Err(Service::File.failed(Cause::Rejected, ""));
    }
    Ok(plain::tidy(&text))
}

async fn prepare(bytes: Vec<u8>) -> Result<Image, Failure> {
    match tokio::task::spawn_blocking(move || photo::prepare(&bytes)).await {
        Ok(Ok(image)) => Ok(image),
        Ok(Err(image::ImageError::Limits(limit))) => {
            Err(Service::File.failed(Cause::TooLarge, limit))
        }
        Ok(Err(error)) => Err(Service::File.failed(Cause::Rejected, error)),
        Err(panic) => Err(Service::File.failed(Cause::Rejected, panic)),
    }
}

async fn transcribe(job: &RunningJob<'_>, file: &Attachment) -> Result<String, Failure> {
    let Some(model) = job.budget.metered_model().await? else {
        return Err(Service::Model.failed(Cause::Rejected, job.locale.needs_model()));
    };
    let audio = download(&*job.bot.chat, file, limits::FILE_BYTES).await?;
    let text = model
        .transcribe(audio, &file.name, &file.media_type, &job.budget.meter)
        .await?;
    if text.is_empty() {
        return Err(Service::Model.failed(Cause::Rejected, job.locale.no_speech()));
    }
    Ok(text)
}

async fn download(chat: &dyn Chat, file: &Attachment, limit: usize) -> Result<Vec<u8>, Failure> {
    if file.size > limit {
        return Err(Service::File.failed(Cause::TooLarge, ""));
    }
    chat.download(&file.file_id).await
}
