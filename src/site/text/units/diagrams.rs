//! The labels of a Mermaid diagram. Its ids and arrows stay as they are.

use super::fit::Fit;
use crate::site::text::plain;
use crate::site::text::spans::Span;
use regex::{Captures, Regex, regex};

/// Each with the way to write its translation there.
pub fn labels(diagram: &str) -> Vec<(Span, Fit)> {
    let mut labels = Vec::new();
    let Some(pattern) = pattern_for(diagram) else {
        return labels;
    };
    for found in pattern.captures_iter(diagram) {
        for (position, name) in pattern.capture_names().enumerate() {
            let fit: Fit = match name {
                Some(name) if name.starts_with("shaped") => in_a_shape,
                Some("quoted") => in_quotes,
                Some("edge" | "task") => before_a_colon,
                Some(_) => as_free_text,
                None => continue,
            };
            let Some(label) = found.get(position) else {
                continue;
            };
            let start = label.end() - label.as_str().trim_start().len();
            labels.push((start..start + label.as_str().trim().len(), fit));
        }
    }
    labels
}

/// A group marks a label. What matches without one is passed over.
fn pattern_for(diagram: &str) -> Option<&'static Regex> {
    let kind = regex!(
        r"(?m)^[\s>]*(graph|flowchart|sequenceDiagram|stateDiagram|classDiagram|pie|gantt|journey)"
    )
    .captures(diagram)?;
    Some(match &kind[1] {
        "graph" | "flowchart" => regex!(
            r#"(?mx) %%.* | ^\s*(?:style|classDef|class|linkStyle|click)\ .* | @\{.*
              | "(?<quoted>[^"\n`]+)"
              | [\[({]+ (?<shaped>[^\[\](){}"|/\\\n][^\[\](){}"|\n]*) [\])}]
              | \| (?<shaped_edge>[^|"\n]+) \|
              | [^-=.](?:--|==|-\.)\ (?<edge>[^"\n]+?)\ (?:--|==|\.-)"#
        ),
        "sequenceDiagram" => regex!(
            r"(?mx) %%.*
              | ^\s*(?:participant|actor)\ \S+\ as\ (?<name>.+)
              | ^\s*(?:loop|alt|else|opt|par|and|critical|break|title)\ (?<heading>.+)
              | ^\s*(?:[Nn]ote\ [^:\n]+|[^:\n]+-[>x)][^:\n]*):(?<message>.+)"
        ),
        "stateDiagram" | "classDiagram" => regex!(
            r#"(?m)%%.*|^\s*state "(?<quoted>[^"\n]+)"|(?:--|\.\.)[^:\n]*:(?<edge>[^:\n]+)$"#
        ),
        "pie" => regex!(r#"(?m)%%.*|title (?<title>.+)|"(?<quoted>[^"\n]+)""#),
        _ => regex!(
            r"(?m)%%.*|^\s*(?:dateFormat|axisFormat).*|^\s*(?:title|section) (?<title>.+)|^\s*(?<task>[^:\n]+):"
        ),
    })
}

fn in_quotes(translation: &str) -> Option<String> {
    let line = plain::one_line(translation).replace(['"', '`'], "'");
    if line.contains("~~~") {
        None
    } else {
        Some(line)
    }
}

/// Quotes keep a bracket or any other sign from ending the shape.
fn in_a_shape(translation: &str) -> Option<String> {
    let line = in_quotes(translation)?;
    if regex!(r"[()\[\]{}|/@;#]|--|==|%%").is_match(&line) {
        return Some(format!("\"{line}\""));
    }
    Some(line)
}

/// A semicolon would end the statement, and a hash start a comment, unless they belong to an entity.
fn as_free_text(translation: &str) -> Option<String> {
    let line = in_quotes(translation)?;
    if regex!(r"--|==|%%").is_match(&line) {
        return None;
    }
    let as_an_entity = |found: &Captures| match &found[0] {
        ";" => "#59;".to_owned(),
        "#" => "#35;".to_owned(),
        entity => entity.to_owned(),
    };
    Some(
        regex!(r"[&#]\w+;|[;#]")
            .replace_all(&line, as_an_entity)
            .into_owned(),
    )
}

/// Here a colon ends the label, so a full-width one stands for it.
fn before_a_colon(translation: &str) -> Option<String> {
    Some(as_free_text(translation)?.replace(':', "："))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_found_and_ids_are_not() {
        let cases: [(&str, &[&str]); 3] = [
            (
                "graph TD\n  가[요청] -->|성공| B((끝))\n  B -- 실패 --> C{\"다시 (1)\"}\n  style B fill:rgb(1,2,3)\n",
                &["요청", "성공", "끝", "실패", "다시 (1)"],
            ),
            (
                "sequenceDiagram\n  participant A as 봇\n  A->>B: 보낸다\n  Note over A,B: 기다림\n  loop 매분\n  end\n",
                &["봇", "보낸다", "기다림", "매분"],
            ),
            ("erDiagram\n  A ||--o{ B : has\n", &[]),
        ];
        for (diagram, expected) in cases {
            let found: Vec<_> = labels(diagram)
                .into_iter()
                .map(|(span, _)| &diagram[span])
                .collect();
            assert_eq!(found, expected);
        }
    }

    #[test]
    fn a_translation_cannot_end_its_shape() {
        assert_eq!(
            as_free_text("C#; at 10:30&nbsp;").unwrap(),
            "C#35;#59; at 10:30&nbsp;"
        );
        assert_eq!(
            in_a_shape("Retry (\"soft\")").unwrap(),
            "\"Retry ('soft')\""
        );
    }
}
