//! What each column of a table holds, and a post's cell in it.

use super::table::{Column, Table, named_column};
use super::{Entry, Index};
use crate::site::safe::make_safe;
use crate::site::{dates, links, markdown};
use jiff::civil::Date;

const SENTENCE_BYTES: usize = 16;

impl<'a> Index<'a> {
    pub(super) fn columns(&self, table: &Table) -> Vec<Column> {
        let by_content = |position: usize| {
            let sample = self.sample(table, position)?;
            if dates::spelled_like(sample, Date::default()).is_some() {
                return Some(Column::Date);
            }
            sample.parse::<u32>().is_ok().then_some(Column::Number)
        };
        let kind = |(position, name): (usize, &String)| match named_column(name) {
            Column::Other => by_content(position).unwrap_or(Column::Other),
            named => named,
        };
        let mut columns: Vec<_> = table.header.iter().enumerate().map(kind).collect();
        let linked = table.rows.iter().find_map(|row| Some(row.post.as_ref()?.1));
        let link = linked
            .or_else(|| columns.iter().position(|column| *column == Column::Title))
            .unwrap_or_default();
        columns[link] = Column::Link;
        // A column under an unknown name takes the summary only if it holds sentences.
        let holds_sentences = |position: &usize| {
            self.sample(table, *position)
                .is_some_and(|sample| sample.len() >= SENTENCE_BYTES && sample.contains(' '))
        };
        if !columns.contains(&Column::Summary)
            && let Some(free) = (link..columns.len())
                .filter(holds_sentences)
                .find(|position| columns[*position] == Column::Other)
        {
            columns[free] = Column::Summary;
        }
        columns
    }

    pub(super) fn cell(
        &self,
        table: &Table,
        columns: &[Column],
        position: usize,
        entry: &Entry,
    ) -> String {
        let Entry { article, date, .. } = entry;
        let sample = self.sample(table, position).unwrap_or_default();
        let content = match columns[position] {
            Column::Link => {
                let own_label = links::find(sample)
                    .first()
                    .map(|link| sample[link.text.clone()].to_owned());
                let label = own_label
                    .filter(|_| columns.contains(&Column::Title))
                    .unwrap_or_else(|| markdown::literal(&article.title));
                let link = format!("[{label}]({})", self.routes.spell(self.path, entry.path));
                if sample.starts_with("**[") {
                    format!("**{link}**")
                } else {
                    link
                }
            }
            Column::Title => markdown::literal(&article.title),
            Column::Summary => markdown::literal(&article.description),
            Column::Tags => markdown::literal(&article.tags.join(", ")),
            Column::Date => dates::spelled_like(sample, *date).unwrap_or_else(|| date.to_string()),
            Column::Number => {
                let numbers = table.rows.iter().filter_map(|row| {
                    self.text[row.cells.get(position)?.clone()]
                        .trim()
                        .parse::<u32>()
                        .ok()
                });
                numbers
                    .max()
                    .unwrap_or_default()
                    .saturating_add(1)
                    .to_string()
            }
            Column::Other => String::new(),
        };
        self.safe_in_a_cell(&content)
    }

    /// The rules for a cell differ from those for a paragraph, so it is made safe inside a table.
    pub(super) fn safe_in_a_cell(&self, content: &str) -> String {
        let safe = make_safe(
            &format!("| . |\n|-|\n| {} |\n", content.replace('|', "\\|")),
            self.routes.site.layout.dialect,
        );
        safe.lines()
            .nth(2)
            .and_then(|row| row.strip_prefix("| ")?.strip_suffix(" |"))
            .unwrap_or_default()
            .to_owned()
    }

    fn sample(&self, table: &Table, position: usize) -> Option<&'a str> {
        Some(self.text[table.rows.first()?.cells.get(position)?.clone()].trim())
    }
}
