//! The files of a message or of a rich block.

use crate::chat::incoming::{Attachment, AttachmentKind, Message};
use serde::Deserialize;

#[derive(Default, Deserialize)]
pub struct Media {
    /// One picture, in several sizes.
    #[serde(default)]
    photo: Vec<File>,
    /// A rich block calls it `voice_note`.
    #[serde(alias = "voice_note")]
    voice: Option<File>,
    audio: Option<File>,
    document: Option<File>,
}

#[derive(Deserialize)]
struct File {
    file_id: String,
    file_name: Option<String>,
    mime_type: Option<String>,
    #[serde(default)]
    file_size: usize,
    width: Option<u64>,
}

impl Media {
    pub fn is_a_gif(&self) -> bool {
        self.document
            .as_ref()
            .is_some_and(|file| file.mime_type.as_deref() == Some("image/gif"))
    }

    pub fn attach_to(&self, message: &mut Message) {
        if let Some(largest) = self.photo.iter().max_by_key(|size| size.width) {
            let photo = largest.attachment(AttachmentKind::Photo, "photo.jpg", "image/jpeg");
            message.attachments.push(photo);
        }
        if let Some(voice) = &self.voice {
            let voice = voice.attachment(AttachmentKind::Voice, "voice.ogg", "audio/ogg");
            message.attachments.push(voice);
        }
        if let Some(audio) = &self.audio {
            let audio = audio.attachment(AttachmentKind::Voice, "audio.mp3", "audio/mpeg");
            message.attachments.push(audio);
        }
        if let Some(document) = &self.document {
            document.attach_if_readable(message);
        }
    }
}

impl File {
    fn attachment(&self, kind: AttachmentKind, usual_name: &str, usual_type: &str) -> Attachment {
        Attachment {
            kind,
            file_id: self.file_id.clone(),
            name: self.file_name.as_deref().unwrap_or(usual_name).to_owned(),
            media_type: self.mime_type.as_deref().unwrap_or(usual_type).to_owned(),
            size: self.file_size,
        }
    }

    fn attach_if_readable(&self, message: &mut Message) {
        // Telegram promises neither a name nor a media type.
        let name = self.file_name.clone().unwrap_or_default();
        let media_type = self.mime_type.clone().unwrap_or_default();
        match Attachment::file(
            self.file_id.clone(),
            name.clone(),
            media_type,
            self.file_size,
        ) {
            Some(attachment) => message.attachments.push(attachment),
            None if name.is_empty() => message.skipped.push("file".to_owned()),
            None => message.skipped.push(name),
        }
    }
}
