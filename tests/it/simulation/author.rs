//! A model that never writes the same text twice, so that each committed line can be traced to one reply.

use crate::fakes::model::{ANSWER, translate};
use regex::Regex;
use serde_json::Value;
use std::sync::LazyLock;

/// The owner gives this title with `/techpost`, and never with `/draft`.
pub const DIRECT_TITLE: &str = "같은 제목";
const LAST_LINE: &str = "끝이다.";
static NOTE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"메모\d+의\d+번").unwrap());

#[derive(Default)]
pub struct Author {
    replies: usize,
    /// The bodies that were written to be published without a preview.
    pub direct: Vec<String>,
}

impl Author {
    pub fn answer(&mut self, request: &Value) -> String {
        self.replies += 1;
        let system = request["messages"][0]["content"].as_str().unwrap();
        let asked = request["messages"][1]["content"].as_str().unwrap();
        match request["model"].as_str().unwrap() {
            "translator" => translate(asked, "en"),
            "writer" if system.contains("Task: revise") => {
                let (_, wish) = asked.rsplit_once("The owner's request").unwrap();
                format!(
                    "⟦find⟧\n{LAST_LINE}\n⟦replace⟧\n{}{LAST_LINE}\n⟦end⟧",
                    self.paragraphs(wish)
                )
            }
            "writer" => {
                let body = format!("{}{LAST_LINE}\n", self.paragraphs(asked));
                if system.contains(DIRECT_TITLE) {
                    self.direct.push(body.clone());
                }
                format!("---\ntitle: 같은 초안\n---\n\n{body}")
            }
            _ => ANSWER.into(),
        }
    }

    fn paragraphs(&self, asked: &str) -> String {
        let notes: String = NOTE
            .find_iter(asked)
            .map(|note| format!("{}\n\n", note.as_str()))
            .collect();
        format!("{notes}{}번째 답이다.\n\n", self.replies)
    }
}
