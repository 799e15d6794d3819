//! An index page's tables, as they are written.

use crate::site::layout::PostId;
use crate::site::markdown::{self, Span};
use pulldown_cmark::{Event, Tag, TagEnd};
use regex::regex;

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

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Link,
    Title,
    Summary,
    Date,
    Tags,
    Number,
    Other,
}

impl Table {
    pub fn posts(&self) -> impl Iterator<Item = &PostId> {
        self.rows
            .iter()
            .filter_map(|row| row.post.as_ref().map(|(post, _)| post))
    }

    pub fn awaits_posts(&self) -> bool {
        self.rows.is_empty()
            && self
                .header
                .iter()
                .any(|name| named_column(name) == Column::Title)
    }
}

pub fn named_column(name: &str) -> Column {
    let names = [
        (
            regex!(r"(?i)date|published|날짜|일자|작성일|日付|日期|投稿日"),
            Column::Date,
        ),
        (
            regex!(r"(?i)title|^post|article|제목|タイトル|記事|标题|標題"),
            Column::Title,
        ),
        (
            regex!(r"(?i)summary|description|요약|설명|내용|概要|説明|内容|摘要"),
            Column::Summary,
        ),
        (
            regex!(r"(?i)tag|keyword|태그|키워드|タグ|キーワード|标签"),
            Column::Tags,
        ),
    ];
    names
        .into_iter()
        .find(|(pattern, _)| pattern.is_match(name))
        .map_or(Column::Other, |(_, column)| column)
}

pub fn tables(text: &str) -> Vec<Table> {
    let (mut tables, mut heading) = (Vec::<Table>::new(), String::new());
    let mut cells = Vec::new();
    for (event, span) in markdown::events(text) {
        match (event, tables.last_mut()) {
            (Event::Start(Tag::Heading { .. }), _) => {
                heading = markdown::plain(text[span].trim_matches(['#', ' ', '\r', '\n']));
            }
            (Event::Start(Tag::Table(_)), _) => {
                tables.push(Table {
                    heading: heading.clone(),
                    span,
                    ..Table::default()
                });
            }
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
