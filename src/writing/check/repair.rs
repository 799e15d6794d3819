//! Slips that have only one possible mending, which saves asking again.

use super::code;
use crate::site::text::edits::Edits;
use crate::site::text::language::Language;
use crate::site::text::markdown;
use pulldown_cmark::Tag;
use regex::regex;
use unicode_script::Script;

pub fn mended(source: &str, reply: &str, to: &Language) -> String {
    let joined = in_one_paragraph(source, reply, to);
    with_its_code(source, with_its_heading_marks(source, joined))
}

/// A later change finds its place by counting blocks, so a paragraph that was split becomes one again.
fn in_one_paragraph(source: &str, reply: &str, to: &Language) -> String {
    let paragraphs = |text: &str| markdown::elements(text, |tag| *tag == Tag::Paragraph);
    let is_a_paragraph = |block: &str| paragraphs(block).first().is_some_and(|own| own.start == 0);
    let blocks = markdown::block_texts(reply);
    let is_split = blocks.len() > 1 && blocks.iter().all(|block| is_a_paragraph(block));
    if !is_split || markdown::blocks(source).len() != 1 || !is_a_paragraph(source) {
        return reply.to_owned();
    }
    if source.contains('\n') {
        return blocks.join("\n");
    }
    let has_spaces = !to.scripts().contains(&Script::Han);
    blocks.join(if has_spaces { " " } else { "" })
}

/// The level and the id. A reply that ends as a sentence does may be no heading at all.
fn with_its_heading_marks(source: &str, reply: String) -> String {
    let marks = regex!(r"\A#{1,6} ");
    let Some(level) = marks.find(source) else {
        return reply;
    };
    if reply.contains('\n') || !marks.is_match(&reply) && reply.ends_with(['.', '。', ':', '：'])
    {
        return reply;
    }
    let heading = format!("{}{}", level.as_str(), marks.replace(&reply, ""));
    match regex!(r" \{#[\w-]+\}\z").find(source) {
        Some(id) => {
            regex!(r" *\{#[^{}]*\}\z")
                .replace(&heading, "")
                .into_owned()
                + id.as_str()
        }
        None => heading,
    }
}

/// Code that was respelled or translated is put back, where it is clear which is which.
fn with_its_code(source: &str, reply: String) -> String {
    let ours = code::spans(source);
    let theirs = code::spans(&reply);
    let lost: Vec<_> = (0..ours.len())
        .filter(|&at| !code::is_in(&ours[at].0, &reply))
        .collect();
    let new: Vec<_> = (0..theirs.len())
        .filter(|&at| ours.iter().all(|(own, _)| *own != theirs[at].0))
        .collect();
    let is_clear = lost.len() == 1 && new.len() == 1 || !lost.is_empty() && lost == new;
    if ours.len() != theirs.len() || !is_clear {
        return reply;
    }
    let mut edits = Edits::default();
    for (original, changed) in lost.into_iter().zip(new) {
        edits.replace(theirs[changed].1.clone(), &source[ours[original].1.clone()]);
    }
    edits.apply(&reply)
}
