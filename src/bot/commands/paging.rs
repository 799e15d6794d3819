//! A long list as pages of buttons.

use crate::bot::request::action::Action;
use crate::chat::{Button, Outgoing};

/// As many as a phone shows without scrolling.
pub const PAGE_SIZE: usize = 8;

pub fn paged<T>(
    mut heading: String,
    items: &[T],
    page: usize,
    entry: impl Fn(&T) -> Button,
    turn_to: impl Fn(usize) -> Action,
) -> Outgoing {
    let pages = items.len().div_ceil(PAGE_SIZE).max(1);
    let page = page.min(pages - 1);
    if pages > 1 {
        heading = format!("{heading} ({}/{pages})", page + 1);
    }
    let mut message = Outgoing::new(heading);
    for item in items.iter().skip(page * PAGE_SIZE).take(PAGE_SIZE) {
        message = message.row([entry(item)]);
    }
    let mut arrows = Vec::new();
    if page > 0 {
        arrows.push(turn_to(page - 1).button("◀"));
    }
    if page + 1 < pages {
        arrows.push(turn_to(page + 1).button("▶"));
    }
    message.row(arrows)
}
