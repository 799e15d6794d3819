//! The chat in a terminal: messages are printed, and buttons become numbered choices.

use super::incoming::{Attachment, Content, Message, Place, Reply};
use super::interface::Chat;
use super::outgoing::{Button, Document, Outgoing, Recipient};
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
    menu: Option<Menu>,
}

#[derive(Clone)]
struct Menu {
    message_id: i64,
    message: Outgoing,
}

struct Choice<'a> {
    label: &'a str,
    data: &'a str,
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
        let menu = self.screen.lock().menu.clone();
        if let Some(menu) = &menu
            && let Some(data) = menu.data_of_number(line)
        {
            let tap = Content::Tap {
                query_id: String::new(),
                data,
            };
            return (Some(menu.message_id), tap);
        }
        let mut message = Message {
            sent_at,
            text: line.to_owned(),
            ..Message::default()
        };
        if let Some(menu) = &menu
            && let Some(text) = line.strip_prefix("> ")
        {
            message.reply = Some(menu.as_reply());
            message.text = text.to_owned();
        }
        if let Some((text, path)) = split_off_path(&message.text.clone(), line)
            && let Some(file) = LocalFile::at(path)
        {
            file.attach_to(&mut message);
            message.text = text.trim().to_owned();
        }
        (None, Content::Message(message))
    }

    fn show(&self, edited_id: Option<i64>, message: &Outgoing) -> Result<i64, Failure> {
        let mut lines = vec![message.text.text.clone()];
        if let Some(document) = &message.document {
            let path = self.save(document).map_err(failure)?;
            lines.push(format!("  {}", path.display()));
        }
        for (position, choice) in choices(message).iter().enumerate() {
            lines.push(format!("  [{}] {}", position + 1, choice.label));
        }
        let printable = without_control_characters(&lines.join("\n"));
        writeln!(std::io::stdout(), "{printable}\n").map_err(failure)?;
        Ok(self.screen.lock().remember(edited_id, message))
    }

    fn save(&self, document: &Document) -> std::io::Result<PathBuf> {
        let path = self.downloads.join(&document.name);
        std::fs::create_dir_all(&self.downloads)?;
        std::fs::write(&path, &document.content)?;
        Ok(path)
    }
}

impl Screen {
    /// Returns the message's id.
    fn remember(&mut self, edited_id: Option<i64>, message: &Outgoing) -> i64 {
        self.last_id += 1;
        let message_id = edited_id.unwrap_or(self.last_id);
        if !message.buttons.is_empty() {
            self.menu = Some(Menu {
                message_id,
                message: message.clone(),
            });
        } else if let Some(menu) = &self.menu
            && menu.message_id == message_id
        {
            self.menu = None;
        }
        message_id
    }
}

impl Menu {
    fn data_of_number(&self, line: &str) -> Option<String> {
        let number: usize = line.trim().parse().ok()?;
        let position = number.checked_sub(1)?;
        Some(choices(&self.message).get(position)?.data.to_owned())
    }

    fn as_reply(&self) -> Reply {
        let mut reply = Reply {
            text: self.message.text.text.clone(),
            ..Reply::default()
        };
        for button in self.message.buttons.iter().flatten() {
            match button {
                Button::Tap { data, .. } => reply.button_data.push(data.clone()),
                Button::Open { url, .. } if reply.button_url.is_none() => {
                    reply.button_url = Some(url.clone())
                }
                Button::Open { .. } => {}
            }
        }
        reply
    }
}

struct LocalFile {
    path: PathBuf,
    size: usize,
}

impl LocalFile {
    fn at(path: &str) -> Option<Self> {
        let path = Path::new(path.trim()).canonicalize().ok()?;
        let metadata = path.metadata().ok()?;
        if !metadata.is_file() {
            return None;
        }
        Some(Self {
            path,
            size: metadata.len() as usize,
        })
    }

    /// The path serves as the file's id.
    fn attach_to(&self, message: &mut Message) {
        let file_id = self.path.to_string_lossy().into_owned();
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        match Attachment::file(file_id, name.to_string(), String::new(), self.size) {
            Some(attachment) => message.attachments.push(attachment),
            None => message.skipped.push(name.into_owned()),
        }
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
        self.show(Some(message_id), message)?;
        Ok(())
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

/// The words, and what may be a path after them. `/write` takes one without the `@`.
fn split_off_path<'a>(text: &'a str, typed_line: &'a str) -> Option<(&'a str, &'a str)> {
    if let Some(split) = text.rsplit_once('@') {
        return Some(split);
    }
    let path = typed_line.strip_prefix("/write ")?;
    Some(("/write", path))
}

fn choices(message: &Outgoing) -> Vec<Choice<'_>> {
    let mut choices = Vec::new();
    for button in message.buttons.iter().flatten() {
        if let Button::Tap { label, data } = button {
            choices.push(Choice { label, data });
        }
    }
    choices
}

/// A model's answer must not be able to drive the terminal.
fn without_control_characters(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'),
        "",
    )
}

fn failure(error: std::io::Error) -> Failure {
    Service::File.failed(Cause::Rejected, error)
}
