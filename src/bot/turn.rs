//! One turn of the conversation, and reading its attachments.

use super::task::Part;
use super::usage;
use super::work::{Stop, Work};
use crate::chat::{Attachment, AttachmentKind, Message, photo};
use crate::failure::{Cause, Failure, Service};
use crate::limits;
use crate::model;
use crate::site::photos::{self, Image};
use crate::site::{article, markdown};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Turn {
    /// Each message's id and text. Kept apart so that one can be edited.
    pub parts: Vec<(i64, String)>,
    pub forwarded_from: Option<String>,
    pub replying_to: Option<String>,
    /// Attachments that have not been read yet. The turn is stored first, so that a later command sees it.
    pub unread: Vec<Attachment>,
    pub photos: Vec<Attachment>,
    pub transcripts: Vec<String>,
    /// Each file's name and text.
    pub files: Vec<(String, String)>,
    /// The address and text of a web page.
    pub fetched: Option<(String, String)>,
    pub answer: Option<String>,
}

/// What came of reading a turn's attachments.
#[derive(Default)]
pub struct Reading {
    pub images: Vec<Image>,
    /// One line for each attachment that had to be left out.
    pub complaints: Vec<String>,
}

impl Turn {
    pub fn new(parts: &[Part]) -> Self {
        let message = Part::merge(parts);
        Self {
            parts: parts.iter().map(|part| (part.id, part.text().to_owned())).collect(),
            forwarded_from: message.forwarded_from,
            replying_to: message.reply.map(|reply| reply.text).filter(|text| !text.is_empty()),
            unread: message.attachments,
            ..Self::default()
        }
    }

    /// What the owner typed and said.
    pub fn words(&self) -> String {
        let typed = self.parts.iter().fold(String::new(), |text, (_, part)| Message::rejoin(&text, part));
        paragraphs([typed].into_iter().chain(self.transcripts.clone()))
    }

    pub fn is_empty(&self) -> bool {
        self.words().is_empty() && self.unread.is_empty() && self.photos.is_empty() && self.files.is_empty()
    }

    /// Whether it holds words that are not the owner's.
    pub fn is_second_hand(&self) -> bool {
        self.forwarded_from.is_some() || self.fetched.is_some()
    }

    pub fn bytes(&self) -> usize {
        self.for_model(0).len() + self.answer.as_ref().map_or(0, String::len)
    }

    pub fn photo_count(&self) -> usize {
        self.photos.len() + self.unread.iter().filter(|file| file.kind == AttachmentKind::Photo).count()
    }

    /// The owner's own text with files and photos in place, for when no model rewrites it.
    pub fn as_written(&self, first_photo: usize) -> String {
        let file = |(name, text): &(String, String)| {
            if name.to_lowercase().ends_with(".md") { text.clone() } else { markdown::fenced("", text) }
        };
        let photos = (first_photo..first_photo + self.photos.len())
            .map(|position| format!("![]({})", photos::placeholder(position)));
        paragraphs([self.words()].into_iter().chain(self.files.iter().map(file)).chain(photos))
    }

    fn for_model(&self, first_photo: usize) -> String {
        // The text cannot be allowed to close its own quotation.
        let quoted = |source: &str, text: &str| {
            format!(
                "<quoted>\n{}\n</quoted>",
                crate::site::regex!(r"(?i)<(/?\s*quoted)").replace_all(&format!("{source}\n{text}"), "&lt;$1")
            )
        };
        let own = match &self.forwarded_from {
            Some(author) => quoted(&format!("Forwarded from {author}:"), &self.as_written(first_photo)),
            None => self.as_written(first_photo),
        };
        let replying_to = self.replying_to.iter().map(|text| quoted("In reply to:", text));
        paragraphs(replying_to.chain(self.fetched.iter().map(|(url, text)| quoted(url, text))).chain([own]))
    }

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
                    if self.bytes() + text.len() > limits::MESSAGE_BYTES + limits::MESSAGE_BYTES / 16 {
                        return Err(Service::File.failed(Cause::TooLarge, ""));
                    }
                    self.files.push((file.name.clone(), text));
                    Ok(())
                }),
                AttachmentKind::Voice => transcribe(work, &file).await.map(|text| self.transcripts.push(text)),
            };
            match read {
                Err(failure) if is_hopeless(&failure) => reading.complaints.push(complaint(work, &file, &failure)),
                read => read?,
            }
            self.unread.remove(0);
        }
        Ok(reading)
    }
}

/// The conversation as a model reads it, with photos numbered throughout.
pub fn dialogue<'a>(turns: impl IntoIterator<Item = &'a Turn>) -> Vec<model::Turn> {
    let (mut dialogue, mut photos) = (Vec::new(), 0);
    for turn in turns {
        dialogue.push(model::Turn { text: turn.for_model(photos), ..Default::default() });
        dialogue.extend(turn.answer.clone().map(|text| model::Turn { is_model: true, text, ..Default::default() }));
        photos += turn.photos.len();
    }
    dialogue.retain(|turn| !turn.text.is_empty());
    dialogue
}

pub fn is_hopeless(failure: &Failure) -> bool {
    matches!(failure.cause, Cause::Rejected | Cause::TooLarge | Cause::NotFound | Cause::Filtered | Cause::CutOff)
}

pub fn complaint(work: &Work, file: &Attachment, failure: &Failure) -> String {
    let locale = work.locale;
    match (file.kind, failure.cause) {
        (AttachmentKind::Text, Cause::TooLarge) => {
            locale.file_too_large(&file.name, format!("{} KB", limits::POST_BYTES >> 10))
        }
        (_, Cause::TooLarge) => locale.file_too_large(
            &file.name,
            format!("{} MB, {} MP", limits::FILE_BYTES >> 20, limits::PHOTO_PIXELS / 1_000_000),
        ),
        (AttachmentKind::Text, _) if failure.detail.is_empty() => locale.not_utf8(&file.name),
        _ => locale.unreadable_file(&file.name, work.bot.gate.secrets.redact(&failure.detail)),
    }
}

pub async fn load_text(work: &Work<'_>, file: &Attachment) -> Result<String, Failure> {
    // UTF-16 takes up to twice the bytes.
    let bytes = download(work, file, 2 * limits::POST_BYTES).await?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) if text.len() > limits::POST_BYTES => Err(Service::File.failed(Cause::TooLarge, "")),
        (text, _, false) if !text.contains('\0') => Ok(work.bot.gate.secrets.redact(&article::tidy(&text))),
        _ => Err(Service::File.failed(Cause::Rejected, "")),
    }
}

/// One at a time, so that only one photo is ever decoded in memory while the next is on its way.
pub async fn load_images(work: &Work<'_>, files: &[Attachment]) -> Result<Vec<Image>, Failure> {
    use futures::{StreamExt, TryStreamExt};
    let downloads: Vec<_> = files.iter().map(|file| download(work, file, limits::FILE_BYTES)).collect();
    futures::stream::iter(downloads).buffered(2).and_then(prepare).try_collect().await
}

async fn load_image(work: &Work<'_>, file: &Attachment) -> Result<Image, Failure> {
    prepare(download(work, file, limits::FILE_BYTES).await?).await
}

async fn prepare(bytes: Vec<u8>) -> Result<Image, Failure> {
    match tokio::task::spawn_blocking(move || photo::prepare(&bytes)).await {
        Ok(Ok(image)) => Ok(image),
        Ok(Err(image::ImageError::Limits(limit))) => Err(Service::File.failed(Cause::TooLarge, limit)),
        Ok(Err(error)) => Err(Service::File.failed(Cause::Rejected, error)),
        Err(panic) => Err(Service::File.failed(Cause::Rejected, panic)),
    }
}

async fn transcribe(work: &Work<'_>, file: &Attachment) -> Result<String, Failure> {
    let model =
        usage::model(work).await?.ok_or_else(|| Service::Model.failed(Cause::Rejected, work.locale.needs_model()))?;
    let audio = download(work, file, limits::FILE_BYTES).await?;
    match model.transcribe(audio, &file.name, &file.media_type, &work.meter).await? {
        silence if silence.is_empty() => Err(Service::Model.failed(Cause::Rejected, work.locale.no_speech())),
        text => Ok(text),
    }
}

async fn download(work: &Work<'_>, file: &Attachment, limit: usize) -> Result<Vec<u8>, Failure> {
    if file.size > limit {
        Err(Service::File.failed(Cause::TooLarge, ""))
    } else {
        work.bot.chat.download(&file.file_id).await
    }
}

fn paragraphs(texts: impl Iterator<Item = String>) -> String {
    texts.filter(|text| !text.trim().is_empty()).collect::<Vec<_>>().join("\n\n")
}
