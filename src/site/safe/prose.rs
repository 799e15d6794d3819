//! Ordinary text that a generator takes for syntax of its own.

mod view;

use super::{Dialect, entity};
use crate::site::anchors::slug;
use crate::site::generator::Generator::{self, Astro, Hugo, Jekyll, VitePress};
use crate::site::markdown::{self, Edits, Span};
use crate::site::stand_in;
use pulldown_cmark::TagEnd;
use regex::regex;
use std::collections::HashMap;
use view::{ELEMENT, ESCAPED, Prose};

pub fn text(source: &str, dialect: Dialect, edits: &mut Edits) {
    let mut heading_ids = HashMap::new();
    for leaf in markdown::leaves(source) {
        let mut line = Prose::read(source, &leaf);
        line.angle_brackets(dialect.generator);
        line.braces(dialect.generator, &mut heading_ids);
        if line.may_use_backslashes() {
            line.accidental_emphasis(dialect.generator);
        }
        line.backslashes(source);
        line.emphasis_beside_punctuation(dialect.generator);
        match dialect.generator {
            VitePress => line.vitepress_syntax(),
            Hugo | Astro => line.tildes(),
            Jekyll => line.kramdown_syntax(),
        }
        line.double_dashes(dialect.generator);
        line.finish(source, dialect.generator, edits);
    }
}

impl Prose {
    /// A stand-in may turn back into a tag, and in HTML a backslash shows.
    fn may_use_backslashes(&self) -> bool {
        !stand_in::pattern().is_match(&self.seen)
    }

    fn angle_brackets(&mut self, generator: Generator) {
        self.escape(regex!(r"(?m)<{2,}|(<)[!?]|^(<)[A-Za-z/]"));
        // Two of them would be set as a guillemet.
        if matches!(generator, Hugo | Jekyll) {
            self.escape(regex!(">>+"));
        }
        if generator == Jekyll {
            // Its parser takes `<이름>` for a tag too.
            self.escape(regex!(r"(<)[\p{L}_/]"));
        } else if self.seen.contains(['>', ELEMENT]) {
            self.escape(regex!(r"(<)[A-Za-z/]"));
        }
    }

    fn braces(&mut self, generator: Generator, heading_ids: &mut HashMap<String, usize>) {
        if generator == Astro {
            return;
        }
        self.escape(match generator {
            Hugo => regex!(r"(\{{2,})[<%\x01\x02]"),
            Jekyll => regex!(r"\{{2,}|(\{)[%:]"),
            _ => regex!(r"\{{2,}"),
        });
        let is_heading = matches!(self.parent, TagEnd::Heading(_));
        let mut attribute_zone = self.seen.len();
        if is_heading {
            let custom = regex!(r" \{#([A-Za-z][A-Za-z0-9_-]*)\}$").captures(&self.seen);
            // VitePress fails on an id that is taken.
            match custom {
                Some(custom) if !heading_ids.contains_key(&custom[1]) => {
                    heading_ids.insert(custom[1].to_owned(), 0);
                    attribute_zone -= custom[0].len();
                }
                _ => {
                    let id = slug(&self.seen, generator);
                    let repeats = *heading_ids
                        .entry(id.clone())
                        .and_modify(|repeats| *repeats += 1)
                        .or_default();
                    if repeats > 0 {
                        heading_ids.entry(format!("{id}-{repeats}")).or_default();
                    }
                }
            }
        }
        let attributes = match generator {
            VitePress => regex!(r"(?m)\{.*\}[ \t]*$|[*_~\x01]\{.*\}"),
            Hugo if is_heading => regex!(r"\{.*\}$"),
            Hugo => regex!(r"(?m)^\{.*\}$"),
            Jekyll if is_heading => regex!(r"\{#.*\}$"),
            Jekyll | Astro => return,
        };
        let braces = |found: regex::Match| {
            found
                .as_str()
                .match_indices('{')
                .map(|(at, _)| found.start() + at)
                .collect::<Vec<_>>()
        };
        let braces: Vec<_> = attributes
            .find_iter(&self.seen[..attribute_zone])
            .flat_map(braces)
            .collect();
        for at in braces {
            self.escape_span(at..at + 1);
        }
    }

    /// `__init__`, `2*3*4` and `*.js,*.ts`.
    fn accidental_emphasis(&mut self, generator: Generator) {
        let spans = |pattern: &regex::Regex| {
            pattern
                .find_iter(&self.seen)
                .flat_map(|found| found.range())
                .collect::<Vec<_>>()
        };
        let mut accidents = spans(regex!(
            r"__([a-z][a-z0-9_]*|[A-Z_]+)__|[A-Za-z0-9](\*[A-Za-z0-9]+){2,}"
        ));
        accidents.retain(|at| self.markers.contains_key(at));
        // `**.env**` opens like a glob, so only a marker that closes like one gives it away.
        accidents.extend(
            spans(regex!(r"[,/]\*+[./][A-Za-z*]"))
                .into_iter()
                .filter(|at| self.markers.get(at) == Some(&true)),
        );
        if generator == Jekyll
            && self.seen.matches('*').count() > 1
            && !regex!(r"\*[^\x00-\x7f]").is_match(&self.seen)
        {
            let is_literal =
                |at: &usize| self.seen.as_bytes()[*at] == b'*' && !self.markers.contains_key(at);
            accidents.extend(
                spans(regex!(r"\*+[A-Za-z.]"))
                    .into_iter()
                    .filter(is_literal),
            );
        }
        for at in accidents {
            self.changes
                .push((at..at + 1, format!("\\{}", &self.seen[at..at + 1])));
        }
    }

    /// In `C:\Users\.ssh` or `\d+\.\d+`, one backslash that escapes nothing shows that the others are not escapes either.
    fn backslashes(&mut self, source: &str) {
        for word in regex!(r"\S+")
            .find_iter(&self.seen)
            .filter(|word| word.as_str().contains(ESCAPED))
        {
            let written =
                &source[self.sources[word.start()].start..self.sources[word.end() - 1].end];
            if !regex!(r"\\[A-Za-z]").is_match(word.as_str())
                && !regex!(r"^\\\\[A-Za-z][\w.-]*\\").is_match(written)
            {
                continue;
            }
            for at in word
                .range()
                .filter(|at| self.seen.as_bytes()[*at] == ESCAPED as u8)
            {
                if let Some(escaped) = source[self.sources[at].clone()]
                    .strip_prefix('\\')
                    .filter(|escaped| r".\$()[]+-?".contains(escaped))
                {
                    self.changes.push((
                        at..at + 1,
                        entity('\\') + &escaped.chars().map(entity).collect::<String>(),
                    ));
                }
            }
        }
    }

    /// CommonMark does not close `**"말"**은`, since it expects a space after punctuation.
    fn emphasis_beside_punctuation(&mut self, generator: Generator) {
        let is_letter = |letter: char| letter.is_alphabetic() && !letter.is_ascii();
        let is_mark = |letter: char| !letter.is_alphanumeric();
        let pair = regex!(
            r"\*{3}[^\s*]([^*\n]*[^\s*])?\*{3}|\*\*[^\s*]([^*\n]*[^\s*])?\*\*|\*[^\s*]([^*\n]*[^\s*])?\*|~~[^\s~]([^~\n]*[^\s~])?~~"
        );
        let pairs: Vec<_> = pair
            .find_iter(&self.seen)
            .map(|found| found.range())
            .collect();
        for Span { start, end } in pairs {
            let marked = &self.seen[start..end];
            let inner = marked.trim_matches(if marked.starts_with('*') { '*' } else { '~' });
            let is_bold = marked.starts_with("**") && marked.len() - inner.len() == 4;
            // One star is as often a glob or a footnote mark.
            if marked.len() - inner.len() == 2
                && !inner.ends_with(['"', '\'', ')', '”', '’', '」', '）'])
            {
                continue;
            }
            let before = self.seen[..start]
                .chars()
                .next_back()
                .filter(|&letter| is_letter(letter) && inner.starts_with(is_mark));
            let after = self.seen[end..]
                .chars()
                .next()
                .filter(|&letter| is_letter(letter) && inner.ends_with(is_mark));
            match generator {
                Jekyll => {}
                _ if before.is_none() && after.is_none() => {}
                VitePress | Astro if is_bold => {
                    self.changes.extend([
                        (start..start + 2, "<strong>".into()),
                        (end - 2..end, "</strong>".into()),
                    ]);
                }
                VitePress | Astro | Hugo => {
                    if let Some(letter) = before {
                        self.escape_span(start - letter.len_utf8()..start);
                    }
                    if let Some(letter) = after {
                        self.escape_span(end..end + letter.len_utf8());
                    }
                }
            }
        }
    }

    fn vitepress_syntax(&mut self) {
        self.escape(regex!(
            r"(?mi)^(:)::+\s*(?:v-pre|raw)|[a-z](:)//localhost:|(?:^|\s)(/)/localhost:"
        ));
        // `user:100:x` holds an emoji's name. One that stands between spaces is meant.
        self.escape(regex!(r"[^\s:\x02](:)(?:100|1234|[a-z][a-z0-9_]*):"));
    }

    /// Two single tildes, as in `4~5초, 20~30초`, would strike out what lies between.
    fn tildes(&mut self) {
        let singles: Vec<_> = regex!("~+")
            .find_iter(&self.seen)
            .filter(|run| run.len() == 1)
            .map(|run| run.range())
            .collect();
        if singles.len() > 1 {
            for span in singles {
                self.escape_span(span);
            }
        }
    }

    fn kramdown_syntax(&mut self) {
        self.escape(regex!(r"\$\$|\](\()"));
        if self.parent != TagEnd::TableCell && self.may_use_backslashes() {
            self.changes.extend(
                self.seen
                    .match_indices('|')
                    .map(|(at, _)| (at..at + 1, "\\|".into())),
            );
        }
    }

    /// `--force` would be set with a dash.
    fn double_dashes(&mut self, generator: Generator) {
        let second = match generator {
            VitePress => return,
            Hugo | Jekyll => entity('-'),
            Astro => "<span>-</span>".into(),
        };
        let dashes =
            regex!(r"(?:^|[^\w-])-(-)(?:[^-]|$)|\w-(-)(?:[^\w-]|$)").captures_iter(&self.seen);
        self.changes
            .extend(dashes.filter_map(|found| {
                Some((found.get(1).or(found.get(2))?.range(), second.clone()))
            }));
    }

    fn finish(mut self, source: &str, generator: Generator, edits: &mut Edits) {
        // Inside a bare address an entity is shown as typed, so such an address stops being a link.
        if generator != Jekyll {
            let changed: std::collections::BTreeSet<_> =
                self.changes.iter().map(|(span, _)| span.start).collect();
            let addresses = regex!(r"https?(:)//[^\s\x01]+").captures_iter(&self.seen);
            let has_entity = |span: Span| {
                regex!("&lt;|&#").is_match(
                    &source[self.sources[span.start].start..self.sources[span.end - 1].end],
                )
            };
            // It would also swallow the backtick of code that touches it.
            let touches_code = |end: usize| {
                self.sources.get(end).is_some_and(|next| {
                    self.seen[end..].starts_with(ELEMENT) && source[next.clone()].starts_with('`')
                })
            };
            let touched = addresses.filter(|found| {
                changed.range(found.get_match().range()).next().is_some()
                    || touches_code(found.get_match().end())
                    || has_entity(found.get_match().range())
            });
            let colons: Vec<_> = touched
                .filter_map(|found| Some(found.get(1)?.range()))
                .collect();
            for colon in colons {
                self.escape_span(colon);
            }
        }
        for (span, with) in self.changes {
            edits.replace(
                self.sources[span.start].start..self.sources[span.end - 1].end,
                with,
            );
        }
    }
}
