//! The methods of the Bot API that the bot and its operator use.

use super::formatting::{document_form, edit_request, send_request, stored_file_request};
use super::transport::{TIMEOUT, Transport, read};
use crate::chat::incoming::Place;
use crate::chat::interface::Chat;
use crate::chat::outgoing::{Outgoing, Recipient};
use crate::failure::{Cause, Failure, Service};
use crate::limits;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::time::Duration;
use teloxide::payloads::{
    DeleteWebhook, GetFile, GetMe, GetUpdates, GetWebhookInfo, SendMessage, SetMyCommands,
};
use teloxide::requests::Payload;
use teloxide::types::{AllowedUpdate, BotCommand, FileId, WebhookInfo};
use tokio::sync::OnceCell;
use url::Url;

const ALLOWED_UPDATES: [AllowedUpdate; 3] = [
    AllowedUpdate::Message,
    AllowedUpdate::EditedMessage,
    AllowedUpdate::CallbackQuery,
];
/// Leaves room for workers on a new AWS account, which runs only ten functions at once.
const WEBHOOK_CONNECTIONS: u8 = 4;
/// Telegram allows about one message a second in a chat.
const PRIVATE_EDIT_INTERVAL: Duration = Duration::from_millis(1200);
/// Telegram allows twenty messages a minute in a group.
const GROUP_EDIT_INTERVAL: Duration = Duration::from_millis(3500);

pub struct Telegram {
    transport: Transport,
    username: OnceCell<String>,
}

pub struct PolledUpdate {
    pub id: i64,
    /// As a webhook would have received it.
    pub body: String,
}

/// teloxide's own may hold a certificate, so it can be sent only as a form.
#[derive(Serialize)]
struct SetWebhook<'a> {
    url: &'a str,
    secret_token: &'a str,
    allowed_updates: &'a [AllowedUpdate],
    max_connections: u8,
    drop_pending_updates: bool,
}

#[derive(Deserialize)]
struct NumberedUpdate {
    update_id: i64,
}

#[derive(Deserialize)]
struct SentMessage {
    message_id: i64,
}

#[derive(Deserialize)]
struct StoredFile {
    file_size: Option<usize>,
    file_path: Option<String>,
}

#[derive(Deserialize)]
struct BotAccount {
    username: String,
}

impl Telegram {
    pub fn new(api: &Url, token: &str) -> Self {
        Self {
            transport: Transport::new(api, token),
            username: OnceCell::new(),
        }
    }

    /// The updates from `offset` on. Asking for an offset confirms everything before it.
    pub async fn updates(
        &self,
        offset: Option<i64>,
        wait: Duration,
    ) -> Result<Vec<PolledUpdate>, Failure> {
        let poll = GetUpdates {
            offset: offset.and_then(|offset| offset.try_into().ok()),
            limit: None,
            timeout: Some(wait.as_secs() as u32),
            allowed_updates: Some(ALLOWED_UPDATES.into()),
        };
        let request = self.transport.request(GetUpdates::NAME).json(&poll);
        let result = self.transport.send(request.timeout(wait + TIMEOUT)).await?;
        let mut updates = Vec::new();
        for update in read::<Vec<Value>>(result)? {
            // Without its id an update can be neither claimed nor confirmed.
            if let Ok(numbered) = NumberedUpdate::deserialize(&update) {
                updates.push(PolledUpdate {
                    id: numbered.update_id,
                    body: update.to_string(),
                });
            }
        }
        Ok(updates)
    }

    pub async fn set_webhook(
        &self,
        url: &Url,
        secret: &str,
        drop_pending: bool,
    ) -> Result<(), Failure> {
        let request = SetWebhook {
            url: url.as_str(),
            secret_token: secret,
            allowed_updates: &ALLOWED_UPDATES,
            max_connections: WEBHOOK_CONNECTIONS,
            drop_pending_updates: drop_pending,
        };
        self.call_method("setWebhook", &request).await?;
        Ok(())
    }

    pub async fn delete_webhook(&self, drop_pending: bool) -> Result<(), Failure> {
        let request = DeleteWebhook {
            drop_pending_updates: Some(drop_pending),
        };
        self.transport.call(&request).await?;
        Ok(())
    }

    pub async fn webhook_info(&self) -> Result<WebhookInfo, Failure> {
        let mut info = self.transport.call(&GetWebhookInfo {}).await?;
        // It can be `<unknown>`, which teloxide fails to read as an address.
        if let Some(fields) = info.as_object_mut() {
            fields.remove("ip_address");
        }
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
        let mut request = SetMyCommands::new(commands);
        request.language_code = language.map(str::to_owned);
        self.transport.call(&request).await?;
        Ok(())
    }

    pub async fn call_method(
        &self,
        method: &str,
        request: &impl Serialize,
    ) -> Result<Value, Failure> {
        let request = self.transport.request(method).json(request);
        self.transport.send(request).await
    }

    async fn send_once(&self, to: &Recipient, message: &Outgoing) -> Result<i64, Failure> {
        let result = if let Some(document) = &message.document {
            let form = document_form(to, message, document);
            let request = self.transport.request("sendDocument").multipart(form);
            self.transport.send(request).await?
        } else if let Some(file_id) = &message.photo {
            self.send_photo(send_request(to, message), file_id).await?
        } else {
            self.send_text(send_request(to, message)).await?
        };
        let sent: SentMessage = read(result)?;
        Ok(sent.message_id)
    }

    /// Text whose formatting is refused goes out plain.
    async fn send_text(&self, mut request: SendMessage) -> Result<Value, Failure> {
        match self.transport.call(&request).await {
            Err(failure) if is_about_formatting(&failure) => {
                request.entities = None;
                self.transport.call(&request).await
            }
            sent => sent,
        }
    }

    /// A file goes out again only as the kind that it came as. If it is gone, its caption must still not hold up the rest.
    async fn send_photo(&self, caption: SendMessage, file_id: &str) -> Result<Value, Failure> {
        for (method, field) in [("sendPhoto", "photo"), ("sendDocument", "document")] {
            match self
                .call_method(method, &stored_file_request(&caption, field, file_id))
                .await
            {
                Err(failure) if failure.cause == Cause::Rejected => {}
                sent => return sent,
            }
        }
        self.send_text(caption).await
    }

    async fn fetch_username(&self) -> Result<String, Failure> {
        let account: BotAccount = read(self.transport.call(&GetMe {}).await?)?;
        Ok(account.username)
    }
}

#[async_trait::async_trait]
impl Chat for Telegram {
    async fn send(&self, to: &Recipient, message: &Outgoing) -> Result<i64, Failure> {
        let sent = self.send_once(to, message).await;
        if let Err(failure) = &sent
            && failure.cause == Cause::Moved
            && let Ok(chat) = failure.detail.parse()
        {
            let supergroup = Recipient::Chat(Place { chat, topic: None });
            return self.send_once(&supergroup, message).await;
        }
        sent
    }

    async fn edit(
        &self,
        to: &Recipient,
        message_id: i64,
        message: &Outgoing,
    ) -> Result<(), Failure> {
        let request = edit_request(to, message_id, message);
        let Err(mut failure) = self.transport.call(&request).await else {
            return Ok(());
        };
        if failure.detail.contains("not modified") {
            return Ok(());
        }
        // Whatever else is wrong with an edit, a new message may still get through.
        if matches!(failure.cause, Cause::Rejected | Cause::Moved) {
            failure.cause = Cause::NotFound;
        }
        Err(failure)
    }

    async fn download(&self, file_id: &str) -> Result<Vec<u8>, Failure> {
        let request = GetFile::new(FileId(file_id.to_owned()));
        let file: StoredFile = read(self.transport.call(&request).await?)?;
        if file.file_size.is_some_and(|size| size > limits::FILE_BYTES) {
            return Err(Service::Telegram.failed(Cause::TooLarge, "file is too big"));
        }
        let Some(path) = file.file_path else {
            return Err(Service::Telegram.failed(Cause::NotFound, "the file has no path"));
        };
        self.transport.download(&path).await
    }

    async fn username(&self) -> Result<String, Failure> {
        let username = self.username.get_or_try_init(|| self.fetch_username());
        username.await.cloned()
    }

    fn edit_interval(&self, place: &Place) -> Option<Duration> {
        let is_group = place.chat < 0;
        if is_group {
            Some(GROUP_EDIT_INTERVAL)
        } else {
            Some(PRIVATE_EDIT_INTERVAL)
        }
    }
}

fn is_about_formatting(failure: &Failure) -> bool {
    let detail = failure.detail.to_lowercase();
    // Telegram writes both "entity" and "entities".
    failure.cause == Cause::Rejected && (detail.contains("entit") || detail.contains("url"))
}
