//! Columns of passwords or keys, in a Markdown table, a database's output or a CSV file.

use super::finding::{Hit, Kind};
use super::harmless::{is_placeholder, is_reference, is_technical_term};
use super::names::{self, Holds};
use super::randomness::{has_letter_and_digit, is_random};
use crate::site::text::spans::Span;
use regex::regex;

const SHORTEST_VALUE: usize = 6;
/// A longer cell is a sentence, and heads no column.
const LONGEST_HEADING_BYTES: usize = 30;

struct Column {
    separator: char,
    position: usize,
    cells_in_a_row: usize,
    kind: Kind,
}

pub fn find(text: &str, hits: &mut Vec<Hit>) {
    let mut column: Option<Column> = None;
    let mut line_start = 0;
    for line in text.split_inclusive('\n') {
        let row = column
            .as_ref()
            .map(|column| cells(line, column.separator))
            .unwrap_or_default();
        match &column {
            Some(column) if row.len() == column.cells_in_a_row => {
                let cell = &row[column.position];
                if is_secret(&line[cell.clone()], column.kind) {
                    hits.push(Hit {
                        kind: column.kind,
                        span: line_start + cell.start..line_start + cell.end,
                    });
                }
            }
            _ if is_ruler(line) => {}
            _ => column = secret_column(line),
        }
        line_start += line.len();
    }
}

fn secret_column(line: &str) -> Option<Column> {
    let separator = ['|', '\t', ',']
        .into_iter()
        .find(|separator| line.contains(*separator))?;
    let row = cells(line, separator);
    if row.iter().any(|cell| cell.len() > LONGEST_HEADING_BYTES) {
        return None;
    }
    for (position, cell) in row.iter().enumerate() {
        let heading = &line[cell.clone()];
        let kind = match names::holds(heading) {
            _ if regex!("(비밀번호|비번|암호|패스워드|パスワード)$").is_match(heading) => {
                Kind::Password
            }
            Some(Holds::Password) => Kind::Password,
            Some(Holds::Secret) => Kind::Token,
            Some(Holds::PerhapsSecret) | None => continue,
        };
        return Some(Column {
            separator,
            position,
            cells_in_a_row: row.len(),
            kind,
        });
    }
    None
}

fn cells(line: &str, separator: char) -> Vec<Span> {
    let is_padding = |letter: char| letter.is_whitespace() || matches!(letter, '"' | '`');
    let mut spans = Vec::new();
    let mut start = 0;
    for cell in line.split(separator) {
        let content_start = start + cell.len() - cell.trim_start_matches(is_padding).len();
        spans.push(content_start..content_start + cell.trim_matches(is_padding).len());
        start += cell.len() + separator.len_utf8();
    }
    spans
}

fn is_ruler(line: &str) -> bool {
    line.contains("--") && line.trim().chars().all(|letter| "-+|: ".contains(letter))
}

fn is_secret(cell: &str, kind: Kind) -> bool {
    let is_one_word =
        cell.len() >= SHORTEST_VALUE && cell.bytes().all(|byte| byte.is_ascii_graphic());
    if !is_one_word || is_placeholder(cell) || is_reference(cell) || is_technical_term(cell) {
        return false;
    }
    has_letter_and_digit(cell) && (kind == Kind::Password || is_random(cell))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::site::text::leaks::finding::assert_finds;

    #[test]
    fn a_column_is_judged_by_its_heading() {
        let cases = [
            (
                "| user | password |\n|---|---|\n| app | t7Rk2vLq9x |\n",
                "t7Rk2vLq9x",
            ),
            ("| user | build |\n|---|---|\n| app | t7Rk2vLq9x |\n", ""),
        ];
        assert_finds(find, &cases);
    }
}
