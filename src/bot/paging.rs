//! A long list as pages of buttons.

use crate::chat::{Button, Outgoing};

pub const PAGE_SIZE: usize = 8;

pub fn paged<T>(
    heading: String,
    items: &[T],
    page: usize,
    entry: impl Fn(&T) -> Button,
    turn: impl Fn(&str, usize) -> Button,
) -> Outgoing {
    let pages = items.len().div_ceil(PAGE_SIZE).max(1);
    let page = page.min(pages - 1);
    let heading = if pages > 1 {
        format!("{heading} ({}/{pages})", page + 1)
    } else {
        heading
    };
    let message = items
        .iter()
        .skip(page * PAGE_SIZE)
        .take(PAGE_SIZE)
        .fold(Outgoing::new(heading), |message, item| {
            message.row([entry(item)])
        });
    message.row(
        page.checked_sub(1)
            .map(|newer| turn("◀", newer))
            .into_iter()
            .chain((page + 1 < pages).then(|| turn("▶", page + 1))),
    )
}
