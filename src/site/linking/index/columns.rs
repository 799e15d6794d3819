//! What each column of a table holds, told from its name or its first cell.

use super::table::Table;
use crate::site::text::dates;
use jiff::civil::Date;
use regex::regex;

/// Shorter text is a label, such as a status or an author.
const SENTENCE_BYTES: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Column {
    Link,
    Title,
    Summary,
    Date,
    Tags,
    Number,
    Other,
}

pub fn of(text: &str, table: &Table) -> Vec<Column> {
    let mut columns = Vec::new();
    for (position, name) in table.header.iter().enumerate() {
        let by_content = || by_content(table.sample(text, position)?);
        columns.push(by_name(name).or_else(by_content).unwrap_or(Column::Other));
    }
    let linked = table.rows.iter().find_map(|row| Some(row.post.as_ref()?.1));
    let titled = columns.iter().position(|column| *column == Column::Title);
    let link = linked.or(titled).unwrap_or_default();
    columns[link] = Column::Link;
    if columns.contains(&Column::Summary) {
        return columns;
    }
    // A column under an unknown name takes the summary only if it holds sentences.
    for (position, column) in columns.iter_mut().enumerate().skip(link) {
        let sample = table.sample(text, position).unwrap_or_default();
        if *column == Column::Other && sample.len() >= SENTENCE_BYTES && sample.contains(' ') {
            *column = Column::Summary;
            break;
        }
    }
    columns
}

/// Whether it has no rows yet, and is headed as a list of posts is.
pub fn awaits_posts(table: &Table) -> bool {
    table.rows.is_empty()
        && table
            .header
            .iter()
            .any(|name| by_name(name) == Some(Column::Title))
}

fn by_name(name: &str) -> Option<Column> {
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
    let (_, column) = names
        .into_iter()
        .find(|(pattern, _)| pattern.is_match(name))?;
    Some(column)
}

fn by_content(sample: &str) -> Option<Column> {
    if dates::spelled_like(sample, Date::default()).is_some() {
        return Some(Column::Date);
    }
    if sample.parse::<u32>().is_ok() {
        Some(Column::Number)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::super::table;
    use super::Column::*;

    #[test]
    fn a_column_is_told_by_its_name_and_then_by_its_first_cell() {
        let cases = [
            ("날짜|제목|요약\n-|-|-\n", vec![Date, Link, Summary]),
            (
                "No|Post|When|Notes\n-|-|-|-\n7|a|2020.01|why the build hung\n",
                vec![Number, Link, Date, Summary],
            ),
            ("Name|State\n-|-\na|done\n", vec![Link, Other]),
        ];
        for (text, expected) in cases {
            assert_eq!(super::of(text, &table::tables(text)[0]), expected);
        }
    }
}
