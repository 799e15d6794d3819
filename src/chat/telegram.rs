//! The Bot API, through teloxide's request types.
//!
//! They are posted from here because teloxide's own transport sleeps ten seconds after a 5xx and drops the status
//! code, which is what tells a refusal from a lost reply.

use super::{Button, Chat, Outgoing, Place, Recipient, Style, Styled};
use crate::failure::{Cause, Failure, Service};
use crate::limits;
use reqwest::multipart::{Form, Part};
use serde::Serialize;
use serde_json::Value;
use std::time::Duration;
use teloxide::payloads::{
    DeleteWebhook, EditMessageText, GetFile, GetMe, GetUpdates, GetWebhookInfo, SendMessage,
    SetMyCommands,
};
use teloxide::requests::Payload;
use teloxide::types::{
    self, AllowedUpdate, BotCommand, ChatId, FileId, InlineKeyboardButton, InlineKeyboardMarkup,
    LinkPreviewOptions, MessageEntity, MessageEntityKind, MessageId, ThreadId,
};
use url::Url;

const ALLOWED_UPDATES: [AllowedUpdate; 3] = [
    AllowedUpdate::Message,
    AllowedUpdate::EditedMessage,
    AllowedUpdate::CallbackQuery,
];

const TIMEOUT: Duration = Duration::from_secs(15);
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(90);
/// Leaves room for workers on a new AWS account, which runs only ten functions at once.
const WEBHOOK_CONNECTIONS: u8 = 4;

pub struct Telegram {
    http: reqwest::Client,
    api: String,
    token: String,
    username: tokio::sync::OnceCell<String>,
}

impl Telegram {
    pub fn new(api: &Url, token: &str) -> Self {
        let http = reqwest::Client::builder()
            .connect_timeout(Duration::from_secs(5))
            .build()
            .expect("built-in TLS roots");
        Self {
            http,
            api: api.as_str().trim_end_matches('/').to_owned(),
            token: token.to_owned(),
            username: Default::default(),
        }
    }

    /// Raw updates from `offset` on. Asking for an offset confirms everything before it.
    pub async fn updates(
        &self,
        offset: Option<i64>,
        wait: Duration,
    ) -> Result<Vec<Value>, Failure> {
        let offset = offset.and_then(|offset| offset.try_into().ok());
        let poll = GetUpdates {
            offset,
            limit: None,
            timeout: Some(wait.as_secs() as u32),
            allowed_updates: Some(ALLOWED_UPDATES.into()),
        };
        let updates = self
            .finish(
                self.request(GetUpdates::NAME)
                    .json(&poll)
                    .timeout(wait + TIMEOUT),
            )
            .await?;
        Ok(serde_json::from_value(updates).unwrap_or_default())
    }

    pub async fn set_webhook(
        &self,
        url: &Url,
        secret: &str,
        drop_pending: bool,
    ) -> Result<(), Failure> {
        let request = serde_json::json!({
            "url": url.as_str(), "secret_token": secret, "allowed_updates": ALLOWED_UPDATES, "max_connections": WEBHOOK_CONNECTIONS,
            "drop_pending_updates": drop_pending,
        });
        self.call_method("setWebhook", &request).await.map(drop)
    }

    pub async fn delete_webhook(&self, drop_pending: bool) -> Result<(), Failure> {
        self.call(&DeleteWebhook {
            drop_pending_updates: Some(drop_pending),
        })
        .await
        .map(drop)
    }

    pub async fn webhook_info(&self) -> Result<types::WebhookInfo, Failure> {
        let info = self.call(&GetWebhookInfo {}).await?;
        serde_json::from_value(info)
            .map_err(|error| Service::Telegram.failed(Cause::Rejected, error))
    }

    /// `language` is `None` for the menu that everyone else sees.
    pub async fn set_menu(
        &self,
        language: Option<&str>,
        commands: Vec<(String, String)>,
    ) -> Result<(), Failure> {
        let commands = commands
            .into_iter()
            .map(|(name, description)| BotCommand::new(name, description));
        self.call(&SetMyCommands {
            language_code: language.map(str::to_owned),
            ..SetMyCommands::new(commands)
        })
        .await
        .map(drop)
    }

    pub async fn call_method(
        &self,
        method: &str,
        request: &impl Serialize,
    ) -> Result<Value, Failure> {
        self.finish(self.request(method).json(request)).await
    }

    async fn call<P: Payload + Serialize>(&self, payload: &P) -> Result<Value, Failure> {
        self.call_method(P::NAME, payload).await
    }

    fn request(&self, method: &str) -> reqwest::RequestBuilder {
        self.http
            .post(format!("{}/bot{}/{method}", self.api, self.token))
            .timeout(TIMEOUT)
    }

    async fn finish(&self, request: reqwest::RequestBuilder) -> Result<Value, Failure> {
        let response = request
            .send()
            .await
            .map_err(|error| Service::Telegram.unreachable(error))?;
        let status = response.status();
        let body = response
            .bytes()
            .await
            .map_err(|error| Service::Telegram.unreachable(error))?;
        let mut body: Value = serde_json::from_slice(&body).unwrap_or_default();
        if body["ok"] == true {
            Ok(body["result"].take())
        } else {
            Err(refusal(status.as_u16(), &body))
        }
    }

    async fn send_document(
        &self,
        text: &SendMessage,
        name: &str,
        content: &str,
    ) -> Result<Value, Failure> {
        let mut form = Form::new().part(
            "document",
            Part::text(content.to_owned()).file_name(name.to_owned()),
        );
        let fields = serde_json::to_value(text).unwrap_or_default();
        let names = [
            ("chat_id", "chat_id"),
            ("message_thread_id", "message_thread_id"),
            ("text", "caption"),
            ("reply_markup", "reply_markup"),
        ];
        for (name, value) in names
            .into_iter()
            .filter_map(|(ours, theirs)| Some((theirs, fields.get(ours)?)))
        {
            form = form.text(
                name,
                value
                    .as_str()
                    .map_or_else(|| value.to_string(), str::to_owned),
            );
        }
        self.finish(self.request("sendDocument").multipart(form))
            .await
    }
}

#[async_trait::async_trait]
impl Chat for Telegram {
    async fn send(&self, to: &Recipient, message: &Outgoing) -> Result<i64, Failure> {
        let mut request = SendMessage::new(recipient(to), &message.text.text);
        request.entities = Some(entities(&message.text));
        request.reply_markup = keyboard(message).map(Into::into);
        if let Recipient::Chat(place) = to {
            request.message_thread_id = place.topic.map(|topic| ThreadId(MessageId(topic)));
            request.link_preview_options = Some(NO_PREVIEW);
        }
        let sent = match &message.document {
            Some(document) => {
                self.send_document(&request, &document.name, &document.content)
                    .await
            }
            None => match self.call(&request).await {
                Err(failure) if is_about_formatting(&failure) => {
                    self.call(&SendMessage {
                        entities: None,
                        ..request
                    })
                    .await
                }
                sent => sent,
            },
        };
        Ok(sent?["message_id"].as_i64().unwrap_or_default())
    }

    async fn edit(
        &self,
        to: &Recipient,
        message_id: i64,
        message: &Outgoing,
    ) -> Result<(), Failure> {
        let mut request = EditMessageText::new(
            recipient(to),
            MessageId(message_id as i32),
            &message.text.text,
        );
        (request.entities, request.reply_markup) =
            (Some(entities(&message.text)), keyboard(message));
        request.link_preview_options = Some(NO_PREVIEW);
        match self.call(&request).await {
            Err(failure) if failure.detail.contains("not modified") => Ok(()),
            // Whatever else is wrong with an edit, a new message may still get through.
            Err(failure) if failure.cause == Cause::Rejected => Err(Failure {
                cause: Cause::NotFound,
                ..failure
            }),
            edited => edited.map(drop),
        }
    }

    async fn download(&self, file_id: &str) -> Result<Vec<u8>, Failure> {
        let file = self.call(&GetFile::new(FileId(file_id.to_owned()))).await?;
        if file["file_size"]
            .as_u64()
            .is_some_and(|size| size > limits::FILE_BYTES as u64)
        {
            return Err(Service::Telegram.failed(Cause::TooLarge, "file is too big"));
        }
        let url = format!(
            "{}/file/bot{}/{}",
            self.api,
            self.token,
            file["file_path"].as_str().unwrap_or_default()
        );
        let response = self
            .http
            .get(url)
            .timeout(DOWNLOAD_TIMEOUT)
            .send()
            .await
            .map_err(|error| Service::Telegram.unreachable(error))?;
        if !response.status().is_success() {
            return Err(refusal(response.status().as_u16(), &Value::Null));
        }
        Ok(response
            .bytes()
            .await
            .map_err(|error| Service::Telegram.unreachable(error))?
            .into())
    }

    async fn username(&self) -> Result<String, Failure> {
        let ask = || async {
            Ok(self.call(&GetMe {}).await?["username"]
                .as_str()
                .unwrap_or_default()
                .to_owned())
        };
        self.username.get_or_try_init(ask).await.cloned()
    }

    /// About one message a second in a chat, and twenty a minute in a group.
    fn edit_interval(&self, place: &Place) -> Option<Duration> {
        Some(Duration::from_millis(if place.chat < 0 {
            3500
        } else {
            1200
        }))
    }
}

const NO_PREVIEW: LinkPreviewOptions = LinkPreviewOptions {
    is_disabled: true,
    url: None,
    prefer_small_media: false,
    prefer_large_media: false,
    show_above_text: false,
};

fn refusal(status: u16, body: &Value) -> Failure {
    let description = body["description"]
        .as_str()
        .map_or_else(|| format!("HTTP {status}"), str::to_owned);
    let cause = match status {
        429 => Cause::RateLimited(Duration::from_secs(
            body["parameters"]["retry_after"].as_u64().unwrap_or(5),
        )),
        // A gateway that gave up does not know what the server behind it did.
        200..300 | 504 => Cause::NoAnswer,
        500.. => Cause::Unavailable,
        401 => Cause::BadCredentials,
        403 => Cause::NoAccess,
        404 => Cause::NotFound,
        _ if description.contains("too big") => Cause::TooLarge,
        _ => Cause::Rejected,
    };
    Service::Telegram.failed(cause, description)
}

fn is_about_formatting(failure: &Failure) -> bool {
    failure.cause == Cause::Rejected
        && ["entit", "url"]
            .iter()
            .any(|word| failure.detail.to_lowercase().contains(word))
}

fn recipient(to: &Recipient) -> types::Recipient {
    match to {
        Recipient::Chat(place) => ChatId(place.chat).into(),
        Recipient::Channel(name) => name
            .parse()
            .map_or_else(|_| name.clone().into(), |id| ChatId(id).into()),
    }
}

fn entities(styled: &Styled) -> Vec<MessageEntity> {
    let units = |text: &str| text.encode_utf16().count();
    let entity = |(span, style): &(std::ops::Range<usize>, Style)| {
        let kind = match style {
            Style::Bold => MessageEntityKind::Bold,
            Style::Italic => MessageEntityKind::Italic,
            Style::Struck => MessageEntityKind::Strikethrough,
            Style::Code => MessageEntityKind::Code,
            Style::Block(language) => MessageEntityKind::Pre {
                language: Some(language.clone()).filter(|name| !name.is_empty()),
            },
            Style::Quote => MessageEntityKind::Blockquote,
            Style::Link(url) => MessageEntityKind::TextLink {
                url: url.parse().ok()?,
            },
        };
        Some(MessageEntity::new(
            kind,
            units(styled.text.get(..span.start)?),
            units(styled.text.get(span.clone())?),
        ))
    };
    styled.spans.iter().filter_map(entity).collect()
}

fn keyboard(message: &Outgoing) -> Option<InlineKeyboardMarkup> {
    let button = |button: &Button| match button {
        Button::Tap { label, data } => Some(InlineKeyboardButton::callback(label, data)),
        Button::Open { label, url } => Some(InlineKeyboardButton::url(label, url.parse().ok()?)),
    };
    let rows = message
        .buttons
        .iter()
        .map(|row| row.iter().filter_map(button));
    (!message.buttons.is_empty()).then(|| InlineKeyboardMarkup::new(rows))
}
