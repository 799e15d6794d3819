//! Choosing a table on an index page, and adding or updating a post's row.

use super::cells::{self, NewRow, OldRow};
use super::columns::{self, Column};
use super::table::{self, Row, Table};
use crate::site::content::article::Article;
use crate::site::content::layout::PostId;
use crate::site::linking::routes::Routes;
use crate::site::text::edits::Edits;
use crate::site::text::links::{self, Link};
use crate::site::text::spans::{self, Span};
use crate::site::text::syntax::Dialect;
use crate::site::text::{dates, markdown};
use jiff::ZonedDateTime;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use regex::regex;
use std::cmp::Reverse;

pub struct IndexPage<'a> {
    text: &'a str,
    dialect: Dialect,
    /// Only the tables of links to posts.
    tables: Vec<Table>,
}

/// Which table a post belongs in, in terms that carry over to the other languages' indexes.
pub struct TableChoice {
    position: usize,
    heading: String,
    neighbours: Vec<PostId>,
}

/// The headings of an index's tables, for the writer to choose from.
pub fn headings(index: &str) -> Vec<String> {
    let mut headings = Vec::new();
    for table in table::tables(index) {
        let lists_posts = index[table.span.clone()].contains("](") || columns::awaits_posts(&table);
        if lists_posts && !table.heading.is_empty() {
            headings.push(table.heading);
        }
    }
    headings
}

/// Whatever number or emoji either has.
pub fn is_same_heading(heading: &str, other: &str) -> bool {
    let own = words(heading);
    !own.is_empty() && own == words(other)
}

impl<'a> IndexPage<'a> {
    /// `routes` must see the tree that `text` links into.
    pub fn read(routes: &Routes, path: &str, text: &'a str) -> Self {
        let links = links::find(text);
        let mut tables = table::tables(text);
        for row in tables.iter_mut().flat_map(|table| &mut table.rows) {
            row.post = listed_post(routes, path, row, &links);
        }
        tables.retain(|table| {
            let lists_mostly_posts = table.posts().count() * 2 > table.rows.len();
            lists_mostly_posts || columns::awaits_posts(table)
        });
        Self {
            text,
            dialect: routes.site.layout.dialect,
            tables,
        }
    }

    /// The table under the named heading, or else the one whose heading fits a tag, or else a catch-all or the last.
    pub fn choose(&self, heading: Option<&str>, tags: &[String]) -> Option<TableChoice> {
        let last = self.tables.len().checked_sub(1)?;
        let position = heading
            .and_then(|heading| self.table_named(heading))
            .or_else(|| tags.iter().find_map(|tag| self.table_about(tag)))
            .or_else(|| self.catch_all_table())
            .unwrap_or(last);
        Some(self.choice(position))
    }

    pub fn table_of(&self, post: &PostId) -> Option<TableChoice> {
        let position = self
            .tables
            .iter()
            .position(|table| table.posts().any(|listed| listed == post))?;
        Some(self.choice(position))
    }

    /// Of this page's table for the choice. `None` where there is no other to tell it from.
    pub fn heading_for(&self, choice: &TableChoice) -> Option<String> {
        let heading = &self.counterpart_of(choice)?.heading;
        (self.tables.len() > 1 && !heading.is_empty()).then(|| heading.clone())
    }

    /// The page with the new row, or `None` if it has no table of links.
    pub fn with_row(&self, choice: &TableChoice, new: &NewRow) -> Option<String> {
        let table = self.counterpart_of(choice)?;
        let columns = columns::of(self.text, table);
        let mut cells = Vec::new();
        for (position, (name, column)) in table.header.iter().zip(&columns).enumerate() {
            if let Some(own) = new.old.and_then(|old| old.cell_for(name, *column)) {
                cells.push(own.to_owned());
                continue;
            }
            cells.push(cells::make_safe(
                &new.cell(self.text, table, &columns, position),
                self.dialect,
            ));
        }
        let lines = spans::whole_lines(self.text, &table.span);
        let indent = &self.text[lines.start..table.span.start];
        let row = format!("{indent}| {} |", cells.join(" | "));
        let at = match table.rows.first() {
            Some(first) if !self.is_oldest_first(table, &columns) => {
                spans::line_start(self.text, first.span.start)
            }
            _ => lines.end,
        };
        let newline = if self.text[lines].contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        let (before, after) = self.text.split_at(at);
        if before.ends_with('\n') {
            return Some(format!("{before}{row}{newline}{after}"));
        }
        Some(format!("{before}{newline}{row}{after}"))
    }

    /// The page with the post's new title and summary in the cells that repeated the old ones.
    ///
    /// A cell that says anything else was worded by the owner, and stays.
    pub fn with_row_updated(&self, post: &PostId, old: &Article, new: &Article) -> String {
        let mut edits = Edits::default();
        for table in &self.tables {
            let columns = columns::of(self.text, table);
            for row in table.rows.iter().filter(|row| row.listed() == Some(post)) {
                for (cell, column) in row.cells.iter().zip(&columns) {
                    let (was, is) = match column {
                        Column::Link | Column::Title => (&old.title, &new.title),
                        Column::Summary => (&old.description, &new.description),
                        _ => continue,
                    };
                    let words = self.words_of(cell, *column);
                    if was != is
                        && !cell.is_empty()
                        && markdown::plain(&self.text[words.clone()]) == *was
                    {
                        edits.replace(
                            words,
                            cells::make_safe(&markdown::literal(is), self.dialect),
                        );
                    }
                }
            }
        }
        edits.apply(self.text)
    }

    /// The page without the post's row, and that row. `None` if no table lists the post.
    pub fn without_row(&self, post: &PostId) -> Option<(String, OldRow)> {
        let (table, row) = self.rows_of(post).next()?;
        let mut cells = Vec::new();
        for (position, column) in columns::of(self.text, table).into_iter().enumerate() {
            let cell = row.cell(self.text, position).unwrap_or_default();
            cells.push((table.header[position].clone(), column, cell.to_owned()));
        }
        let mut edits = Edits::default();
        edits.remove(spans::whole_lines(self.text, &row.span));
        Some((edits.apply(self.text), OldRow(cells)))
    }

    pub fn with_row_dated(&self, post: &PostId, date: Date) -> String {
        let mut edits = Edits::default();
        for (table, row) in self.rows_of(post) {
            for (cell, column) in row.cells.iter().zip(columns::of(self.text, table)) {
                if column != Column::Date || cell.is_empty() {
                    continue;
                }
                let words = self.words_of(cell, column);
                if let Some(new) = dates::spelled_like(&self.text[words.clone()], date) {
                    edits.replace(words, new);
                }
            }
        }
        edits.apply(self.text)
    }

    fn rows_of<'s>(&'s self, post: &'s PostId) -> impl Iterator<Item = (&'s Table, &'s Row)> {
        let rows = self
            .tables
            .iter()
            .flat_map(|table| table.rows.iter().map(move |row| (table, row)));
        rows.filter(move |(_, row)| row.listed() == Some(post))
    }

    fn table_named(&self, heading: &str) -> Option<usize> {
        self.tables
            .iter()
            .position(|table| is_same_heading(&table.heading, heading))
    }

    fn table_about(&self, tag: &str) -> Option<usize> {
        let wanted = words(tag);
        self.tables.iter().position(|table| {
            let own = words(&table.heading);
            !wanted.is_empty() && wanted.iter().all(|word| own.contains(word))
        })
    }

    fn catch_all_table(&self) -> Option<usize> {
        let catch_all = regex!(r"(?i)misc|other|etc|general|기타|その他");
        self.tables
            .iter()
            .position(|table| catch_all.is_match(&table.heading))
    }

    /// The table with the same heading, or else with most of the same posts, or else in the same place.
    fn counterpart_of(&self, choice: &TableChoice) -> Option<&Table> {
        if !choice.heading.is_empty()
            && let Some(table) = self
                .tables
                .iter()
                .find(|table| table.heading == choice.heading)
        {
            return Some(table);
        }
        let shared_posts = |table: &Table| {
            table
                .posts()
                .filter(|post| choice.neighbours.contains(post))
                .count()
        };
        let closest = self
            .tables
            .iter()
            .min_by_key(|table| Reverse(shared_posts(table)))?;
        if shared_posts(closest) > 0 {
            return Some(closest);
        }
        self.tables.get(choice.position).or(self.tables.last())
    }

    fn is_oldest_first(&self, table: &Table, columns: &[Column]) -> bool {
        let Some(dated) = columns.iter().position(|column| *column == Column::Date) else {
            return columns.contains(&Column::Number);
        };
        let date_in =
            |row: Option<&Row>| day_or_month(&markdown::plain(row?.cell(self.text, dated)?));
        date_in(table.rows.first()) < date_in(table.rows.last())
    }

    /// A cell without its padding, or the label of its link.
    fn words_of(&self, cell: &Span, column: Column) -> Span {
        let source = &self.text[cell.clone()];
        if column == Column::Link
            && let Some(link) = links::find(source).first()
        {
            return spans::shifted(link.text.clone(), cell.start);
        }
        let start = cell.end - source.trim_start().len();
        start..start + source.trim().len()
    }

    fn choice(&self, position: usize) -> TableChoice {
        let table = &self.tables[position];
        TableChoice {
            position,
            heading: table.heading.clone(),
            neighbours: table.posts().cloned().collect(),
        }
    }
}

/// The first post that the row links to, and the column of that link.
fn listed_post(routes: &Routes, index: &str, row: &Row, links: &[Link]) -> Option<(PostId, usize)> {
    let first = links.partition_point(|link| link.span.start < row.span.start);
    for link in links[first..]
        .iter()
        .take_while(|link| link.span.start < row.span.end)
    {
        if let Some(path) = routes.follow(index, link).into_path()
            && let Some((post, _)) = routes.site.layout.post_at(&path)
            && let Some(column) = row
                .cells
                .iter()
                .position(|cell| cell.contains(&link.span.start))
        {
            return Some((post, column));
        }
    }
    None
}

fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    regex!(r"\p{L}[\p{L}\p{N}]*")
        .find_iter(&text)
        .map(|word| word.as_str().to_owned())
        .collect()
}

fn day_or_month(text: &str) -> Option<ZonedDateTime> {
    let first_of_month = || dates::parse(&format!("{text} 1"), &TimeZone::UTC).ok();
    dates::parse(text, &TimeZone::UTC)
        .ok()
        .or_else(first_of_month)
}
