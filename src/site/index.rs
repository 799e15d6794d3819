//! The tables of links on a section's index page. Only the row in question ever changes.

use super::article::Article;
use super::layout::PostId;
use super::markdown::{self, Edits, Span};
use super::routes::Routes;
use super::safe::make_safe;
use super::{dates, links, regex};
use jiff::civil::Date;
use pulldown_cmark::{Event, Tag, TagEnd};

const SENTENCE_BYTES: usize = 16;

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

#[derive(Default)]
struct Table {
    heading: String,
    span: Span,
    header: Vec<String>,
    rows: Vec<Row>,
}

struct Row {
    span: Span,
    cells: Vec<Span>,
    /// The post that the row lists, and the column of its link.
    post: Option<(PostId, usize)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Link,
    Title,
    Summary,
    Date,
    Tags,
    Number,
    Other,
}

/// The headings of an index's tables, for the writer to choose from.
pub fn headings(index: &str) -> Vec<String> {
    let tables =
        tables(index).into_iter().filter(|table| index[table.span.clone()].contains("](") || table.awaits_posts());
    tables.map(|table| table.heading).filter(|heading| !heading.is_empty()).collect()
}

impl<'a> Index<'a> {
    /// `routes` must see the tree that `text` links into.
    pub fn read(routes: &'a Routes<'a>, path: &'a str, text: &'a str) -> Self {
        let links = links::find(text);
        let mut tables = tables(text);
        for row in tables.iter_mut().flat_map(|table| &mut table.rows) {
            let first = links.partition_point(|link| link.span.start < row.span.start);
            row.post = links[first..].iter().take_while(|link| link.span.start < row.span.end).find_map(|link| {
                let (post, _) = routes.site.layout.post_at(routes.follow(path, link).path()?)?;
                Some((post, row.cells.iter().position(|cell| cell.contains(&link.span.start))?))
            });
        }
        tables.retain(|table| table.posts().count() * 2 > table.rows.len() || table.awaits_posts());
        Self { routes, path, text, tables }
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
            tags.iter()
                .map(|tag| words(tag))
                .find_map(|tag| tables().position(|own| !tag.is_empty() && tag.iter().all(|word| own.contains(word))))
        };
        let catch_all = || {
            self.tables
                .iter()
                .position(|table| regex!(r"(?i)misc|other|etc|general|기타|その他").is_match(&table.heading))
        };
        Some(self.place(named.or_else(tagged).or_else(catch_all).or(self.tables.len().checked_sub(1))?))
    }

    pub fn place_of(&self, post: &PostId) -> Option<Place> {
        self.tables
            .iter()
            .position(|table| table.posts().any(|listed| listed == post))
            .map(|position| self.place(position))
    }

    /// The page with a row for the entry, or `None` if it has no table of links.
    pub fn with_row(&self, place: &Place, entry: &Entry) -> Option<String> {
        let shared = |table: &&Table| table.posts().filter(|post| place.neighbours.contains(post)).count();
        let table = (self.tables.iter().find(|table| !place.heading.is_empty() && table.heading == place.heading))
            .or_else(|| self.tables.iter().rev().filter(|table| shared(table) > 0).max_by_key(shared))
            .or(self.tables.get(place.position).or(self.tables.last()))?;
        let columns = self.columns(table);
        let cells: Vec<_> = (0..columns.len()).map(|position| self.cell(table, &columns, position, entry)).collect();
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
        let newline = if self.text[lines.clone()].contains("\r\n") { "\r\n" } else { "\n" };
        let at = table
            .rows
            .first()
            .filter(|_| !oldest_first)
            .map_or(lines.end, |first| markdown::line_start(self.text, first.span.start));
        let row = format!("{lead}| {} |", cells.join(" | "));
        let mut edits = Edits::default();
        edits.insert(at, if self.text[..at].ends_with('\n') { row + newline } else { format!("{newline}{row}") });
        Some(edits.apply(self.text))
    }

    /// The page with the post's rows showing its new title and summary, where those have changed.
    pub fn with_row_updated(&self, post: &PostId, entry: &Entry, title_changed: bool, summary_changed: bool) -> String {
        let mut edits = Edits::default();
        for table in &self.tables {
            let columns = self.columns(table);
            for row in table.rows.iter().filter(|row| row.post.as_ref().is_some_and(|(listed, _)| listed == post)) {
                for (position, span) in row.cells.iter().enumerate().filter(|(_, span)| !span.is_empty()) {
                    let is_outdated = match columns.get(position) {
                        Some(Column::Link | Column::Title) => title_changed,
                        Some(Column::Summary) => summary_changed,
                        _ => false,
                    };
                    if is_outdated {
                        edits.replace(span.clone(), format!(" {} ", self.cell(table, &columns, position, entry)));
                    }
                }
            }
        }
        edits.apply(self.text)
    }

    fn place(&self, position: usize) -> Place {
        let table = &self.tables[position];
        Place { position, heading: table.heading.clone(), neighbours: table.posts().cloned().collect() }
    }

    fn columns(&self, table: &Table) -> Vec<Column> {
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
        let link = linked.or_else(|| columns.iter().position(|column| *column == Column::Title)).unwrap_or_default();
        columns[link] = Column::Link;
        // A column under an unknown name takes the summary only if it holds sentences.
        let holds_sentences = |position: &usize| {
            self.sample(table, *position).is_some_and(|sample| sample.len() >= SENTENCE_BYTES && sample.contains(' '))
        };
        if !columns.contains(&Column::Summary)
            && let Some(free) =
                (link..columns.len()).filter(holds_sentences).find(|position| columns[*position] == Column::Other)
        {
            columns[free] = Column::Summary;
        }
        columns
    }

    fn cell(&self, table: &Table, columns: &[Column], position: usize, entry: &Entry) -> String {
        let Entry { article, date, .. } = entry;
        let sample = self.sample(table, position).unwrap_or_default();
        let content = match columns[position] {
            Column::Link => {
                let own_label = links::find(sample).first().map(|link| sample[link.text.clone()].to_owned());
                let label = own_label
                    .filter(|_| columns.contains(&Column::Title))
                    .unwrap_or_else(|| markdown::literal(&article.title));
                let link = format!("[{label}]({})", self.routes.spell(self.path, entry.path));
                if sample.starts_with("**[") { format!("**{link}**") } else { link }
            }
            Column::Title => markdown::literal(&article.title),
            Column::Summary => markdown::literal(&article.description),
            Column::Tags => markdown::literal(&article.tags.join(", ")),
            Column::Date => dates::spelled_like(sample, *date).unwrap_or_else(|| date.to_string()),
            Column::Number => {
                let numbers = table
                    .rows
                    .iter()
                    .filter_map(|row| self.text[row.cells.get(position)?.clone()].trim().parse::<u32>().ok());
                numbers.max().unwrap_or_default().saturating_add(1).to_string()
            }
            Column::Other => String::new(),
        };
        // The rules for a cell differ from those for a paragraph, so it is made safe inside a table.
        let safe =
            make_safe(&format!("| . |\n|-|\n| {} |\n", content.replace('|', "\\|")), self.routes.site.layout.dialect);
        safe.lines().nth(2).and_then(|row| row.strip_prefix("| ")?.strip_suffix(" |")).unwrap_or_default().to_owned()
    }

    fn sample(&self, table: &Table, position: usize) -> Option<&'a str> {
        Some(self.text[table.rows.first()?.cells.get(position)?.clone()].trim())
    }
}

impl Table {
    fn posts(&self) -> impl Iterator<Item = &PostId> {
        self.rows.iter().filter_map(|row| row.post.as_ref().map(|(post, _)| post))
    }

    fn awaits_posts(&self) -> bool {
        self.rows.is_empty() && self.header.iter().any(|name| named_column(name) == Column::Title)
    }
}

fn named_column(name: &str) -> Column {
    let names = [
        (regex!(r"(?i)date|published|날짜|일자|작성일|日付|日期|投稿日"), Column::Date),
        (regex!(r"(?i)title|^post|article|제목|タイトル|記事|标题|標題"), Column::Title),
        (regex!(r"(?i)summary|description|요약|설명|내용|概要|説明|内容|摘要"), Column::Summary),
        (regex!(r"(?i)tag|keyword|태그|키워드|タグ|キーワード|标签"), Column::Tags),
    ];
    names.into_iter().find(|(pattern, _)| pattern.is_match(name)).map_or(Column::Other, |(_, column)| column)
}

fn tables(text: &str) -> Vec<Table> {
    let (mut tables, mut heading) = (Vec::<Table>::new(), String::new());
    let mut cells = Vec::new();
    for (event, span) in markdown::events(text) {
        match (event, tables.last_mut()) {
            (Event::Start(Tag::Heading { .. }), _) => {
                heading = markdown::plain(text[span].trim_matches(['#', ' ', '\r', '\n']))
            }
            (Event::Start(Tag::Table(_)), _) => {
                tables.push(Table { heading: heading.clone(), span, ..Table::default() })
            }
            (Event::Start(Tag::TableCell), _) => cells.push(span),
            (Event::End(TagEnd::TableHead), Some(table)) => {
                table.header = cells.drain(..).map(|cell| markdown::plain(&text[cell])).collect()
            }
            (Event::End(TagEnd::TableRow), Some(table)) => {
                table.rows.push(Row { span, cells: std::mem::take(&mut cells), post: None })
            }
            _ => {}
        }
    }
    tables
}
