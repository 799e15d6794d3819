//! The tables of links on a section's index page. Only the row in question ever changes.

mod cells;
mod table;

use super::article::Article;
use super::layout::PostId;
use super::markdown::{self, Edits, Span};
use super::routes::Routes;
use super::{dates, links};
use jiff::civil::Date;
use regex::regex;
use table::{Column, Row, Table, tables};

pub(super) struct Index<'a> {
    routes: &'a Routes<'a>,
    path: &'a str,
    text: &'a str,
    /// Only the tables of links to posts.
    tables: Vec<Table>,
}

/// Which table a post belongs in, in terms that carry over to the other languages' indexes.
pub(super) struct Place {
    position: usize,
    heading: String,
    neighbours: Vec<PostId>,
}

pub(super) struct Entry<'a> {
    pub path: &'a str,
    pub article: &'a Article,
    pub date: Date,
}

/// The headings of an index's tables, for the writer to choose from.
pub fn headings(index: &str) -> Vec<String> {
    let tables = tables(index)
        .into_iter()
        .filter(|table| index[table.span.clone()].contains("](") || table.awaits_posts());
    tables
        .map(|table| table.heading)
        .filter(|heading| !heading.is_empty())
        .collect()
}

impl<'a> Index<'a> {
    /// `routes` must see the tree that `text` links into.
    pub fn read(routes: &'a Routes<'a>, path: &'a str, text: &'a str) -> Self {
        let links = links::find(text);
        let mut tables = tables(text);
        for row in tables.iter_mut().flat_map(|table| &mut table.rows) {
            let first = links.partition_point(|link| link.span.start < row.span.start);
            row.post = links[first..]
                .iter()
                .take_while(|link| link.span.start < row.span.end)
                .find_map(|link| {
                    let (post, _) = routes
                        .site
                        .layout
                        .post_at(routes.follow(path, link).path()?)?;
                    Some((
                        post,
                        row.cells
                            .iter()
                            .position(|cell| cell.contains(&link.span.start))?,
                    ))
                });
        }
        tables.retain(|table| table.posts().count() * 2 > table.rows.len() || table.awaits_posts());
        Self {
            routes,
            path,
            text,
            tables,
        }
    }

    /// The table under the named heading, or else the one whose heading fits a tag, or else a catch-all or the last.
    pub fn choose(&self, heading: Option<&str>, tags: &[String]) -> Option<Place> {
        let words = |text: &str| {
            regex!(r"\p{L}[\p{L}\p{N}]*")
                .find_iter(&text.to_lowercase())
                .map(|word| word.as_str().to_owned())
                .collect::<Vec<_>>()
        };
        let tables = || self.tables.iter().map(|table| words(&table.heading));
        let named = heading
            .map(words)
            .filter(|wanted| !wanted.is_empty())
            .and_then(|wanted| tables().position(|own| own == wanted));
        let tagged = || {
            tags.iter().map(|tag| words(tag)).find_map(|tag| {
                tables()
                    .position(|own| !tag.is_empty() && tag.iter().all(|word| own.contains(word)))
            })
        };
        let catch_all = || {
            self.tables.iter().position(|table| {
                regex!(r"(?i)misc|other|etc|general|기타|その他").is_match(&table.heading)
            })
        };
        Some(
            self.place(
                named
                    .or_else(tagged)
                    .or_else(catch_all)
                    .or(self.tables.len().checked_sub(1))?,
            ),
        )
    }

    pub fn place_of(&self, post: &PostId) -> Option<Place> {
        self.tables
            .iter()
            .position(|table| table.posts().any(|listed| listed == post))
            .map(|position| self.place(position))
    }

    /// The page with a row for the entry, or `None` if it has no table of links.
    pub fn with_row(&self, place: &Place, entry: &Entry) -> Option<String> {
        let shared = |table: &&Table| {
            table
                .posts()
                .filter(|post| place.neighbours.contains(post))
                .count()
        };
        let table = (self
            .tables
            .iter()
            .find(|table| !place.heading.is_empty() && table.heading == place.heading))
        .or_else(|| {
            self.tables
                .iter()
                .rev()
                .filter(|table| shared(table) > 0)
                .max_by_key(shared)
        })
        .or(self.tables.get(place.position).or(self.tables.last()))?;
        let columns = self.columns(table);
        let cells: Vec<_> = (0..columns.len())
            .map(|position| self.cell(table, &columns, position, entry))
            .collect();
        let dated = columns.iter().position(|column| *column == Column::Date);
        let date_in = |row: Option<&Row>| {
            let written = markdown::plain(&self.text[row?.cells.get(dated?)?.clone()]);
            let parse = |text: &str| dates::parse(text, &jiff::tz::TimeZone::UTC).ok();
            parse(&written).or_else(|| parse(&format!("{written} 1")))
        };
        let oldest_first = match dated {
            Some(_) => date_in(table.rows.first()) < date_in(table.rows.last()),
            None => columns.contains(&Column::Number),
        };
        let lines = markdown::whole_lines(self.text, &table.span);
        let lead = &self.text[lines.start..table.span.start];
        let newline = if self.text[lines.clone()].contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        let at = table
            .rows
            .first()
            .filter(|_| !oldest_first)
            .map_or(lines.end, |first| {
                markdown::line_start(self.text, first.span.start)
            });
        let row = format!("{lead}| {} |", cells.join(" | "));
        let mut edits = Edits::default();
        edits.insert(
            at,
            if self.text[..at].ends_with('\n') {
                row + newline
            } else {
                format!("{newline}{row}")
            },
        );
        Some(edits.apply(self.text))
    }

    /// The page with the post's new title and summary in the cells that repeated the old ones.
    ///
    /// A cell that says anything else was worded by the owner, and stays.
    pub fn with_row_updated(&self, post: &PostId, old: &Article, new: &Article) -> String {
        let mut edits = Edits::default();
        for table in &self.tables {
            let columns = self.columns(table);
            for row in table
                .rows
                .iter()
                .filter(|row| row.post.as_ref().is_some_and(|(listed, _)| listed == post))
            {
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
                        edits.replace(words, self.safe_in_a_cell(&markdown::literal(is)));
                    }
                }
            }
        }
        edits.apply(self.text)
    }

    /// A cell without its padding, or the label of its link.
    fn words_of(&self, cell: &Span, column: Column) -> Span {
        let source = &self.text[cell.clone()];
        let words = match links::find(source).first() {
            Some(link) if column == Column::Link => link.text.clone(),
            _ => {
                let start = source.len() - source.trim_start().len();
                start..start + source.trim().len()
            }
        };
        cell.start + words.start..cell.start + words.end
    }

    fn place(&self, position: usize) -> Place {
        let table = &self.tables[position];
        Place {
            position,
            heading: table.heading.clone(),
            neighbours: table.posts().cloned().collect(),
        }
    }
}
