//! A new post's cells, written like those of the table's first row.

use super::columns::Column;
use super::table::Table;
use crate::site::content::article::Article;
use crate::site::text::syntax::Dialect;
use crate::site::text::{dates, links, markdown, safe};
use jiff::civil::Date;

pub struct NewRow<'a> {
    pub article: &'a Article,
    pub date: Date,
    /// The post's address, as the index must spell it.
    pub target: String,
    pub old: Option<&'a OldRow>,
}

/// A row that has left another table: each cell as it was written, with its column's name and kind.
pub struct OldRow(pub(super) Vec<(String, Column, String)>);

impl OldRow {
    /// A cell with a link would have to be mended, and dates and numbers follow their new table.
    pub(super) fn cell_for(&self, name: &str, column: Column) -> Option<&str> {
        let is_counterpart = |own_name: &str, own: Column| match column {
            Column::Title | Column::Summary | Column::Tags => own == column,
            Column::Other => own_name == name,
            Column::Link | Column::Date | Column::Number => false,
        };
        let (_, _, cell) = self
            .0
            .iter()
            .find(|(own_name, own, _)| is_counterpart(own_name, *own))?;
        Some(cell.as_str()).filter(|cell| {
            links::find(cell)
                .iter()
                .all(|link| link.target.contains("://"))
        })
    }

    /// Of the post's link, unless that was a fixed word beside a title.
    fn label(&self) -> Option<&str> {
        if self.0.iter().any(|(_, column, _)| *column == Column::Title) {
            return None;
        }
        let (_, _, cell) = self
            .0
            .iter()
            .find(|(_, column, _)| *column == Column::Link)?;
        Some(&cell[links::find(cell).first()?.text.clone()])
    }
}

impl NewRow<'_> {
    /// Markdown that is not escaped for a cell yet.
    pub(super) fn cell(
        &self,
        text: &str,
        table: &Table,
        columns: &[Column],
        position: usize,
    ) -> String {
        let sample = table.sample(text, position).unwrap_or_default();
        match columns[position] {
            Column::Link => self.link_like(sample, columns.contains(&Column::Title)),
            Column::Title => markdown::literal(&self.article.title),
            Column::Summary => markdown::literal(&self.article.description),
            Column::Tags => markdown::literal(&self.article.tags.join(", ")),
            Column::Date => {
                dates::spelled_like(sample, self.date).unwrap_or_else(|| self.date.to_string())
            }
            Column::Number => next_number(text, table, position).to_string(),
            Column::Other => String::new(),
        }
    }

    /// Where the title has a column of its own, the link has a fixed label such as "Read".
    fn link_like(&self, sample: &str, has_title_column: bool) -> String {
        let label = match links::find(sample).first() {
            Some(link) if has_title_column => sample[link.text.clone()].to_owned(),
            _ => match self.old.and_then(OldRow::label) {
                Some(own) => own.replace("\\|", "|"),
                None => markdown::literal(&self.article.title),
            },
        };
        let link = format!("[{label}]({})", self.target);
        if sample.starts_with("**[") {
            format!("**{link}**")
        } else {
            link
        }
    }
}

/// The rules for a cell differ from those for a paragraph, so it is made safe inside a table.
pub fn make_safe(content: &str, dialect: Dialect) -> String {
    const HEADER: &str = "| . |\n|-|\n";
    let table = safe::make_safe(
        &format!("{HEADER}| {} |\n", content.replace('|', "\\|")),
        dialect,
    );
    let row = table.lines().nth(HEADER.lines().count());
    row.and_then(|row| row.strip_prefix("| ")?.strip_suffix(" |"))
        .unwrap_or_default()
        .to_owned()
}

fn next_number(text: &str, table: &Table, position: usize) -> u32 {
    let numbers = table
        .rows
        .iter()
        .filter_map(|row| row.cell(text, position)?.parse::<u32>().ok());
    numbers.max().unwrap_or_default().saturating_add(1)
}
