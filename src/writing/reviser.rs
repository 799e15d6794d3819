//! Asking the model for changes to an article, so that it never has to copy what stays.

use super::prompts::reviser_prompt;
use super::stream::document;
use super::writer;
use crate::failure::{Cause, Failure, Service};
use crate::model::{Meter, Model, Prompt, Turn};
use crate::site::article::Article;
use crate::site::config::Config;
use crate::site::language::{Language, letters_in};
use crate::site::markdown;
use crate::site::photos::Image;
use crate::site::replacement::{self, Misfit, Replacement};
use crate::site::text::tidy;
use regex::regex;

/// The first reply, and one more after being told what was wrong with it.
const TRIES: usize = 2;
const FIND: &str = "⟦find⟧";
/// A few letters of the source's script may be a name that the translation rightly quotes.
const QUOTED_LETTERS: usize = 6;

pub struct Reviser<'a> {
    pub model: &'a Model,
    pub meter: &'a Meter,
    pub config: &'a Config,
}

pub enum Revised {
    Article(Article),
    /// To a question, or to a request that cannot be met.
    Answer(String),
}

#[derive(Debug, PartialEq)]
enum Reply {
    /// The replacements, and the text that they give.
    Changes(Vec<Replacement>, String),
    Answer(String),
    Whole(String),
}

impl Reviser<'_> {
    pub async fn revise(
        &self,
        article: &Article,
        request: &str,
        images: Vec<Image>,
    ) -> Result<Revised, Failure> {
        let text = Article {
            tags: article.tags.clone(),
            ..article.words()
        }
        .to_markdown();
        match self.ask(&text, request, images).await? {
            Reply::Changes(_, revised) => writer::parse(&revised).map(Revised::Article),
            Reply::Answer(answer) => Ok(Revised::Answer(answer)),
            Reply::Whole(reply) => {
                let document = document(&reply);
                // Taken for the article, a remark such as "Done!" would replace all of it.
                if !document.starts_with("---") && !document.starts_with("# ") {
                    return Ok(Revised::Answer(reply));
                }
                writer::parse(&document).map(Revised::Article)
            }
        }
    }

    /// Makes in a translation's own words the change that `difference` shows in its source. `None` if it will not.
    pub async fn repeat_change(
        &self,
        translation: &Article,
        difference: &str,
        from: &Language,
        into: &Language,
    ) -> Result<Option<Vec<Replacement>>, Failure> {
        let request = format!(
            "This article is the {} version of one in {}, and I have worded parts of it myself. The original has changed: \
             its lines marked - became those marked +. Make the same change here, in this article's language, and keep \
             as many of its words as you can. Reply with changes, not with the whole article.\n\n<quoted>\n{difference}</quoted>",
            into.described(),
            from.described(),
        );
        let text = translation.to_markdown();
        let Reply::Changes(replacements, revised) = self.ask(&text, &request, Vec::new()).await?
        else {
            return Ok(None);
        };
        let mut foreign = from.scripts();
        foreign.retain(|script| {
            !into.scripts().contains(script) && *script != unicode_script::Script::Latin
        });
        let foreign_letters = |text: &str| letters_in(&markdown::prose(text), &foreign);
        let is_in_its_language =
            foreign_letters(&revised) <= foreign_letters(&text) + QUOTED_LETTERS;
        Ok((revised != text && is_in_its_language).then_some(replacements))
    }

    async fn ask(
        &self,
        article: &str,
        request: &str,
        images: Vec<Image>,
    ) -> Result<Reply, Failure> {
        let mut prompt = reviser_prompt(self.config, article, request, images);
        let mut complaint = String::new();
        for _ in 0..TRIES {
            let reply = tidy(
                &self
                    .model
                    .complete(&prompt, self.meter, &mut |_| {})
                    .await?
                    .whole()?,
            );
            match read(&reply, article) {
                Ok(reply) => return Ok(reply),
                Err(why) => complaint = why,
            }
            ask_again(&mut prompt, reply, &complaint);
        }
        Err(Service::Model.failed(Cause::Rejected, complaint))
    }
}

fn ask_again(prompt: &mut Prompt, reply: String, complaint: &str) {
    prompt.turns.push(Turn {
        is_model: true,
        text: reply,
        ..Turn::default()
    });
    let text = format!("{complaint}\n\nNothing was changed. Give all of the changes again.");
    prompt.turns.push(Turn {
        text,
        ..Turn::default()
    });
}

/// Fails with what the model is to be told.
fn read(reply: &str, article: &str) -> Result<Reply, String> {
    if !reply.contains(FIND) {
        return Ok(
            match regex!(r"(?s)⟦answer⟧(.*?)(?:⟦end⟧|\z)").captures(reply) {
                Some(answer) => Reply::Answer(answer[1].trim().to_owned()),
                None => Reply::Whole(reply.to_owned()),
            },
        );
    }
    let change = regex!(r"(?s)⟦find⟧ *\n?(.*?)\n?⟦replace⟧ *\n?(.*?)\n?⟦end⟧");
    let mut replacements = Vec::new();
    for found in change.captures_iter(reply) {
        replacements.push(Replacement {
            find: found[1].to_owned(),
            with: found[2].to_owned(),
        });
    }
    if replacements.len() != reply.matches(FIND).count() {
        return Err("Each change needs ⟦find⟧, ⟦replace⟧ and ⟦end⟧, in that order.".into());
    }
    match replacement::apply_all(article, &replacements) {
        Ok(revised) => Ok(Reply::Changes(replacements, revised)),
        Err(Misfit::Absent(text)) => Err(format!("This text is not in the article:\n{text}")),
        Err(Misfit::Repeated(text)) => Err(format!(
            "This text is in the article more than once:\n{text}"
        )),
        Err(Misfit::Overlapping(text)) => {
            Err(format!("This text overlaps another change:\n{text}"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_is_changes_an_answer_or_a_whole_text() {
        let outcome = |reply: &str| match read(reply, "a red hat, a red cap") {
            Ok(Reply::Changes(_, revised)) => revised,
            Ok(other) => format!("{other:?}"),
            Err(complaint) => complaint,
        };
        let cases = [
            (
                "Sure:\n⟦find⟧\nhat\n⟦replace⟧\nbag\n⟦end⟧\n⟦find⟧\n, a red cap\n⟦replace⟧\n⟦end⟧",
                "a red bag",
            ),
            ("⟦answer⟧\nIt is red.\n⟦end⟧", "Answer(\"It is red.\")"),
            ("# A hat", "Whole(\"# A hat\")"),
            (
                "⟦find⟧\nred\n⟦replace⟧\nblue\n⟦end⟧",
                "This text is in the article more than once:\nred",
            ),
            (
                "⟦find⟧\nhat\n⟦replace⟧\nbag",
                "Each change needs ⟦find⟧, ⟦replace⟧ and ⟦end⟧, in that order.",
            ),
        ];
        for (reply, expected) in cases {
            assert_eq!(outcome(reply), expected);
        }
    }
}
