//! The commands as `/help` and Telegram's menu list them.

use super::command::Command;
use super::phrases::Locale;
use crate::site::config::{BUILT_IN_SECTIONS, Config};
use strum::IntoEnumIterator;

/// Each command's name and what it does. The blog's own sections follow the built-in ones.
pub fn menu(locale: Locale, config: &Config) -> Vec<(String, String)> {
    let mut menu = Vec::new();
    for command in Command::iter() {
        if let Some(purpose) = locale.command(&command) {
            menu.push((command.to_string(), purpose));
        }
    }
    let mut position = BUILT_IN_SECTIONS.len();
    for section in config.sections() {
        if menu.iter().all(|(name, _)| *name != section.command) {
            menu.insert(
                position,
                (section.command, locale.section_command(section.name)),
            );
            position += 1;
        }
    }
    menu
}
