//! Downloading and reading the photos, files and speech that the owner sent.

use super::draft::Draft;
use super::outcome::Stop;
use super::turn::Turn;
use super::usage;
use super::work::Work;
use crate::chat::{Attachment, AttachmentKind, photo};
use crate::failure::{Cause, Failure, Service};
use crate::limits;
use crate::site::photos::{self, Image, Images};
use crate::site::text::tidy;
use futures::{StreamExt, TryStreamExt};

/// What came of reading a turn's attachments.
#[derive(Default)]
pub struct Reading {
    pub images: Vec<Image>,
    /// One line for each attachment that had to be left out.
    pub complaints: Vec<String>,
}

impl Turn {
    /// Downloads, transcribes and checks what is unread. An attachment that can never be read is dropped.
    pub async fn read_attachments(&mut self, work: &Work<'_>) -> Result<Reading, Stop> {
        let mut reading = Reading::default();
        while let Some(file) = self.unread.first().cloned() {
            let read = match file.kind {
                AttachmentKind::Photo => load_image(work, &file).await.map(|image| {
                    reading.images.push(image);
                    self.photos.push(file.clone());
                }),
                AttachmentKind::Text => load_text(work, &file).await.and_then(|text| {
                    // A turn is one record, so the limit is on its files together.
                    if self.bytes() + text.len()
                        > limits::MESSAGE_BYTES + limits::MESSAGE_BYTES / 16
                    {
                        return Err(Service::File.failed(Cause::TooLarge, ""));
                    }
                    self.files.push((file.name.clone(), text));
                    Ok(())
                }),
                AttachmentKind::Voice => transcribe(work, &file)
                    .await
                    .map(|text| self.transcripts.push(text)),
            };
            match read {
                Err(failure) if is_hopeless(&failure) => {
                    reading.complaints.push(complaint(work, &file, &failure))
                }
                read => read?,
            }
            self.unread.remove(0);
        }
        Ok(reading)
    }
}

pub fn is_hopeless(failure: &Failure) -> bool {
    matches!(
        failure.cause,
        Cause::Rejected | Cause::TooLarge | Cause::NotFound | Cause::Filtered | Cause::CutOff
    )
}

pub fn complaint(work: &Work, file: &Attachment, failure: &Failure) -> String {
    let locale = work.locale;
    match (file.kind, failure.cause) {
        (AttachmentKind::Text, Cause::TooLarge) => {
            locale.file_too_large(&file.name, format!("{} KB", limits::POST_BYTES >> 10))
        }
        (_, Cause::TooLarge) => locale.file_too_large(
            &file.name,
            format!(
                "{} MB, {} MP",
                limits::FILE_BYTES >> 20,
                limits::PHOTO_PIXELS / 1_000_000
            ),
        ),
        (AttachmentKind::Text, _) if failure.detail.is_empty() => locale.not_utf8(&file.name),
        _ => locale.unreadable_file(&file.name, work.bot.core.secrets.redact(&failure.detail)),
    }
}

pub async fn load_text(work: &Work<'_>, file: &Attachment) -> Result<String, Failure> {
    // UTF-16 takes up to twice the bytes.
    let bytes = download(work, file, 2 * limits::POST_BYTES).await?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) if text.len() > limits::POST_BYTES => {
            Err(Service::File.failed(Cause::TooLarge, ""))
        }
        (text, _, false) if !text.contains('\0') => Ok(work.bot.core.secrets.redact(&tidy(&text))),
        _ => Err(Service::File.failed(Cause::Rejected, "")),
    }
}

/// One at a time, so that only one photo is ever decoded in memory while the next is on its way.
pub async fn load_images(work: &Work<'_>, files: &[Attachment]) -> Result<Vec<Image>, Failure> {
    let downloads: Vec<_> = files
        .iter()
        .map(|file| download(work, file, limits::FILE_BYTES))
        .collect();
    futures::stream::iter(downloads)
        .buffered(2)
        .and_then(prepare)
        .try_collect()
        .await
}

/// Only the photos that the draft's text shows.
pub async fn load_shown(work: &Work<'_>, draft: &Draft) -> Result<Images, Failure> {
    let mut positions = photos::shown(&draft.article.body);
    positions.retain(|position| *position < draft.photos.len());
    let files: Vec<_> = positions
        .iter()
        .map(|position| draft.photos[*position].clone())
        .collect();
    Ok(positions
        .into_iter()
        .zip(load_images(work, &files).await?)
        .collect())
}

async fn load_image(work: &Work<'_>, file: &Attachment) -> Result<Image, Failure> {
    prepare(download(work, file, limits::FILE_BYTES).await?).await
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

async fn transcribe(work: &Work<'_>, file: &Attachment) -> Result<String, Failure> {
    let model = usage::model(work)
        .await?
        .ok_or_else(|| Service::Model.failed(Cause::Rejected, work.locale.needs_model()))?;
    let audio = download(work, file, limits::FILE_BYTES).await?;
    match model
        .transcribe(audio, &file.name, &file.media_type, &work.meter)
        .await?
    {
        silence if silence.is_empty() => {
            Err(Service::Model.failed(Cause::Rejected, work.locale.no_speech()))
        }
        text => Ok(work.bot.core.secrets.redact(&text)),
    }
}

async fn download(work: &Work<'_>, file: &Attachment, limit: usize) -> Result<Vec<u8>, Failure> {
    if file.size > limit {
        Err(Service::File.failed(Cause::TooLarge, ""))
    } else {
        work.bot.chat.download(&file.file_id).await
    }
}
