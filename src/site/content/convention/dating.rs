//! Writing a date as the neighbours do, unless the site would then refuse or hide the post.

use super::samples::Samples;
use crate::site::content::layout::Layout;
use crate::site::content::neighbours::most_common;
use crate::site::generators::schema::Shape;
use crate::site::text::dates;
use crate::site::text::front_matter::FrontMatter;
use jiff::ZonedDateTime;
use regex::regex;

pub struct Dating<'a> {
    pub layout: &'a Layout,
    pub samples: &'a Samples,
    pub now: &'a ZonedDateTime,
}

impl Dating<'_> {
    pub fn set(&self, front: &mut FrontMatter, key: &str, shape: &Shape, moment: &ZonedDateTime) {
        let (mut text, mut is_quoted) = match self.like_the_neighbours(key, moment) {
            Some((text, is_quoted)) if !self.would_hide(&text, moment) => (text, is_quoted),
            Some((_, is_quoted)) => (dates::written(moment), is_quoted),
            None => (dates::written(moment), false),
        };
        if shape
            .alternatives()
            .iter()
            .any(|own| takes(own, &text, is_quoted))
        {
            front.set_date(key, &text, is_quoted);
            return;
        }
        match shape.alternatives().first() {
            Some(Shape::Date) => {
                is_quoted = false;
                if !is_a_yaml_date(&text) {
                    text = dates::written(moment);
                }
            }
            Some(Shape::Timestamp { .. }) => {
                is_quoted = true;
                text = moment
                    .timestamp()
                    .strftime("%Y-%m-%dT%H:%M:%SZ")
                    .to_string();
            }
            Some(Shape::Day) => {
                is_quoted = true;
                text = moment.date().to_string();
            }
            _ => is_quoted = true,
        }
        front.set_date(key, &text, is_quoted);
    }

    /// In the form that most of them have, and whether that is in quotes.
    fn like_the_neighbours(&self, key: &str, moment: &ZonedDateTime) -> Option<(String, bool)> {
        let mut forms = Vec::new();
        for front in self.samples.pages.iter().map(|page| &page.front) {
            if let Some(sample) = front.text(key)
                && let Some(text) = dates::moment_spelled_like(&sample, moment)
                && dates::as_written(&text).is_some()
            {
                forms.push((text, front.is_quoted(key)));
            }
        }
        most_common(&forms).cloned()
    }

    /// Without an offset it is read in the builder's zone, where it may still be to come.
    fn would_hide(&self, text: &str, moment: &ZonedDateTime) -> bool {
        let zone = &self.layout.outline.builders_zone();
        let is_read_as_future =
            dates::parse(text, zone).is_ok_and(|read| read > *self.now && read > *moment);
        // Themes that show a time of day often hold a post back until then, whatever their generator does.
        is_read_as_future && (self.layout.outline.hides_future_posts || text.contains(':'))
    }
}

fn takes(shape: &Shape, text: &str, is_quoted: bool) -> bool {
    let is_read_as_a_date = !is_quoted && is_a_yaml_date(text);
    match shape {
        Shape::Anything => true,
        Shape::Date => is_read_as_a_date,
        Shape::Text(_) => !is_read_as_a_date,
        Shape::Timestamp { has_offset } => {
            is_quoted
                && (text.ends_with('Z') || *has_offset)
                && text.contains('T')
                && is_a_yaml_date(text)
                && text.parse::<jiff::Timestamp>().is_ok()
        }
        _ => false,
    }
}

fn is_a_yaml_date(text: &str) -> bool {
    regex!(r"^\d{4}-\d\d-\d\d([T ]\d\d:\d\d:\d\d ?(Z|[+-]\d\d:\d\d)?)?$").is_match(text)
}
