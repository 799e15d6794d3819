//! An index page's tables, as they are written.

use crate::site::content::layout::PostId;
use crate::site::text::markdown;
use crate::site::text::spans::Span;
use pulldown_cmark::{Event, Tag, TagEnd};

#[derive(Default)]
pub struct Table {
    pub heading: String,
    pub span: Span,
    pub header: Vec<String>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub span: Span,
    pub cells: Vec<Span>,
    /// The post that the row lists, and the column of its link.
    pub post: Option<(PostId, usize)>,
}

impl Table {
    pub fn posts(&self) -> impl Iterator<Item = &PostId> {
        self.rows.iter().filter_map(Row::listed)
    }

    /// The first row's cell, which new cells are modelled on.
    pub fn sample<'t>(&self, text: &'t str, column: usize) -> Option<&'t str> {
        self.rows.first()?.cell(text, column)
    }
}

impl Row {
    pub fn listed(&self) -> Option<&PostId> {
        self.post.as_ref().map(|(post, _)| post)
    }

    pub fn cell<'t>(&self, text: &'t str, column: usize) -> Option<&'t str> {
        Some(text[self.cells.get(column)?.clone()].trim())
    }
}

pub fn tables(text: &str) -> Vec<Table> {
    let mut tables = Vec::<Table>::new();
    let mut heading = String::new();
    let mut cells = Vec::new();
    for (event, span) in markdown::events(text) {
        match (event, tables.last_mut()) {
            (Event::Start(Tag::Heading { .. }), _) => {
                heading = markdown::plain(text[span].trim_matches(['#', ' ', '\r', '\n']));
            }
            (Event::Start(Tag::Table(_)), _) => tables.push(Table {
                heading: heading.clone(),
                span,
                ..Table::default()
            }),
            (Event::Start(Tag::TableCell), _) => cells.push(span),
            (Event::End(TagEnd::TableHead), Some(table)) => {
                table.header = cells
                    .drain(..)
                    .map(|cell| markdown::plain(&text[cell]))
                    .collect();
            }
            (Event::End(TagEnd::TableRow), Some(table)) => {
                table.rows.push(Row {
                    span,
                    cells: std::mem::take(&mut cells),
                    post: None,
                });
            }
            _ => {}
        }
    }
    tables
}
