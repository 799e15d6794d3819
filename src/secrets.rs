//! The bot's own credentials, and their removal from any text.

/// Takes a credential's place. The leak guard holds any post that has it.
pub const REDACTED: &str = "REDACTED_BOT_SECRET";

/// Anything shorter is a stand-in such as `none`, and would match ordinary words.
const SHORTEST_SECRET: usize = 10;

#[derive(Clone, Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn new(values: impl IntoIterator<Item = String>) -> Self {
        Self(
            values
                .into_iter()
                .filter(|value| value.len() >= SHORTEST_SECRET)
                .collect(),
        )
    }

    pub fn redact(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for secret in &self.0 {
            text = text.replace(secret, REDACTED);
        }
        text
    }

    pub fn appear_in(&self, text: &str) -> bool {
        self.0.iter().any(|secret| text.contains(secret))
    }
}
