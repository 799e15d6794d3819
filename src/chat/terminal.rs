//! The chat in a terminal: messages are printed, and buttons become numbered choices.

use super::{Attachment, Button, Chat, Content, Message, Outgoing, Place, Recipient, Reply};
use crate::failure::{Cause, Failure, Service};
use parking_lot::Mutex;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub struct Terminal {
    /// Where files from the bot are saved.
    downloads: PathBuf,
    screen: Mutex<Screen>,
}

#[derive(Default)]
struct Screen {
    last_id: i64,
    /// The newest message that has buttons.
    choices: Option<(i64, Outgoing)>,
}

impl Terminal {
    pub fn new(downloads: PathBuf) -> Self {
        Self {
            downloads,
            screen: Mutex::default(),
        }
    }

    /// What a typed line means, and for a tap, the message that it belongs to.
    ///
    /// A number picks a choice, `> text` replies to the message with the choices, and `@path` attaches a file.
    pub fn interpret(&self, line: &str, sent_at: i64) -> (Option<i64>, Content) {
        let screen = self.screen.lock();
        let (id, shown) = screen.choices.clone().unwrap_or_default();
        let data: Vec<_> = choices(&shown).map(|(_, data)| data.to_owned()).collect();
        if let Some(data) = line
            .trim()
            .parse::<usize>()
            .ok()
            .and_then(|number| data.get(number.checked_sub(1)?))
        {
            return (
                Some(id),
                Content::Tap {
                    query_id: String::new(),
                    data: data.clone(),
                },
            );
        }
        let mut message = Message {
            sent_at,
            text: line.to_owned(),
            ..Message::default()
        };
        if let Some(text) = line.strip_prefix("> ").filter(|_| screen.choices.is_some()) {
            let button_url = shown.buttons.iter().flatten().find_map(|button| {
                if let Button::Open { url, .. } = button {
                    Some(url.clone())
                } else {
                    None
                }
            });
            message.reply = Some(Reply {
                text: shown.text.text.clone(),
                button_data: data,
                button_url,
                ..Reply::default()
            });
            message.text = text.to_owned();
        }
        if let Some((text, path)) = message
            .text
            .clone()
            .rsplit_once('@')
            .or_else(|| line.strip_prefix("/write ").map(|path| ("/write", path)))
            && let Ok(path) = Path::new(path.trim()).canonicalize()
            && let Some(file) = path.metadata().ok().filter(|file| file.is_file())
        {
            let name = path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            match Attachment::file(
                path.to_string_lossy().into_owned(),
                name.clone(),
                String::new(),
                file.len() as usize,
            ) {
                Some(attachment) => message.attachments.push(attachment),
                None => message.skipped.push(name),
            }
            message.text = text.trim().to_owned();
        }
        (None, Content::Message(message))
    }

    fn show(&self, id: Option<i64>, message: &Outgoing) -> Result<i64, Failure> {
        let mut lines = vec![message.text.text.clone()];
        if let Some(document) = &message.document {
            let path = self.downloads.join(&document.name);
            std::fs::create_dir_all(&self.downloads)
                .and_then(|()| std::fs::write(&path, &document.content))
                .map_err(failure)?;
            lines.push(format!("  {}", path.display()));
        }
        lines.extend(
            choices(message)
                .enumerate()
                .map(|(position, (label, _))| format!("  [{}] {label}", position + 1)),
        );
        // A model's answer must not be able to drive the terminal.
        let printable = lines.join("\n").replace(
            |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'),
            "",
        );
        writeln!(std::io::stdout(), "{printable}\n").map_err(failure)?;
        let mut screen = self.screen.lock();
        screen.last_id += 1;
        let id = id.unwrap_or(screen.last_id);
        if !message.buttons.is_empty() {
            screen.choices = Some((id, message.clone()));
        } else if screen
            .choices
            .as_ref()
            .is_some_and(|(shown, _)| *shown == id)
        {
            screen.choices = None;
        }
        Ok(id)
    }
}

#[async_trait::async_trait]
impl Chat for Terminal {
    async fn send(&self, _: &Recipient, message: &Outgoing) -> Result<i64, Failure> {
        self.show(None, message)
    }

    async fn edit(
        &self,
        _: &Recipient,
        message_id: i64,
        message: &Outgoing,
    ) -> Result<(), Failure> {
        self.show(Some(message_id), message).map(drop)
    }

    async fn download(&self, path: &str) -> Result<Vec<u8>, Failure> {
        std::fs::read(path).map_err(failure)
    }

    async fn username(&self) -> Result<String, Failure> {
        Ok("oncepress".into())
    }

    fn edit_interval(&self, _: &Place) -> Option<Duration> {
        None
    }
}

fn choices(message: &Outgoing) -> impl Iterator<Item = (&str, &str)> {
    message
        .buttons
        .iter()
        .flatten()
        .filter_map(|button| match button {
            Button::Tap { label, data } => Some((label.as_str(), data.as_str())),
            Button::Open { .. } => None,
        })
}

fn failure(error: std::io::Error) -> Failure {
    Service::File.failed(Cause::Rejected, error)
}
