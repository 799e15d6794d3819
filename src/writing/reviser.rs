//! Asking the model for changes to an article, so that it never has to copy what stays.

use super::document::{document, parse_article};
use super::language_check::stays_in_language;
use super::prompts::{self, RevisionTask, reviser_prompt};
use super::revision_reply::RevisionReply;
use crate::failure::{Cause, Failure, Service};
use crate::model::{Meter, Model, Prompt, Turn};
use crate::site::config::Config;
use crate::site::content::article::Article;
use crate::site::text::language::Language;
use crate::site::text::plain::tidy;
use crate::site::text::replacement::Replacement;

/// The first reply, and one more after being told what was wrong with it.
const TRIES: usize = 2;

pub struct Reviser<'a> {
    pub model: &'a Model,
    pub meter: &'a Meter,
    pub config: &'a Config,
}

pub enum Revised {
    /// By changes, so all that differs was meant.
    Changed(Article),
    /// Written out again, which may forget a key.
    Article(Article),
    /// To a question, or to a request that cannot be met.
    Answer(String),
}

impl Reviser<'_> {
    pub async fn revise(&self, task: RevisionTask<'_>) -> Result<Revised, Failure> {
        let article = task.article.to_markdown();
        let filing = prompts::filing_rules(&task);
        let prompt = reviser_prompt(self.config, &filing, &article, task.request, task.images);
        match self.ask(prompt, &article).await? {
            RevisionReply::Changes { revised, .. } => {
                Ok(Revised::Changed(parse_article(&revised)?))
            }
            RevisionReply::Answer(answer) => Ok(Revised::Answer(answer)),
            RevisionReply::Unmarked(reply) => article_or_remark(reply),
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
        let reply = self
            .ask(
                reviser_prompt(self.config, "", &text, &request, Vec::new()),
                &text,
            )
            .await?;
        let RevisionReply::Changes {
            replacements,
            revised,
        } = reply
        else {
            return Ok(None);
        };
        if revised == text || !stays_in_language(&text, &revised, from, into) {
            return Ok(None);
        }
        Ok(Some(replacements))
    }

    async fn ask(&self, mut prompt: Prompt, article: &str) -> Result<RevisionReply, Failure> {
        let mut complaint = String::new();
        for _ in 0..TRIES {
            let reply = self
                .model
                .complete(&prompt, self.meter, &mut |_| {})
                .await?;
            let text = tidy(&reply.whole()?);
            match RevisionReply::read(&text, article) {
                Ok(understood) => return Ok(understood),
                Err(why) => complaint = why,
            }
            add_complaint(&mut prompt, text, &complaint);
        }
        Err(Service::Model.failed(Cause::Rejected, complaint))
    }
}

/// Taken for the article, a remark such as "Done!" would replace all of it.
fn article_or_remark(reply: String) -> Result<Revised, Failure> {
    let document = document(&reply);
    if document.starts_with("---") || document.starts_with("# ") {
        Ok(Revised::Article(parse_article(&document)?))
    } else {
        Ok(Revised::Answer(reply))
    }
}

fn add_complaint(prompt: &mut Prompt, reply: String, complaint: &str) {
    prompt.turns.push(Turn {
        is_model: true,
        text: reply,
        images: Vec::new(),
    });
    prompt.turns.push(Turn {
        is_model: false,
        text: format!("{complaint}\n\nNothing was changed. Give all of the changes again."),
        images: Vec::new(),
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unmarked_reply_is_the_article_only_if_it_starts_like_one() {
        let cases = [
            ("---\ntitle: A hat\n---\nIt is red.", true),
            ("```md\n# A hat\n\nIt is red.\n```", true),
            ("Done!", false),
            ("## What I changed\n\nThe hat.", false),
        ];
        for (reply, is_article) in cases {
            let revised = article_or_remark(reply.into()).unwrap();
            assert_eq!(
                matches!(revised, Revised::Article(_)),
                is_article,
                "{reply}"
            );
        }
    }
}
