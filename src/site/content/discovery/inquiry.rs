//! What was found, what was assumed, and what only the owner can say.

use crate::site::ids::BlobId;
use crate::site::problem::{Question, Topic};
use std::collections::BTreeMap;

/// Leaves room in a button's data.
const ANSWER_DIGITS: usize = 8;

/// Each as [`answer_for`] gives it. One counts for as long as it is among the options.
pub type Answers = BTreeMap<Topic, String>;

pub struct Inquiry<'a> {
    answers: &'a Answers,
    pub questions: Vec<Question>,
    pub findings: Vec<String>,
    pub assumptions: Vec<String>,
}

/// Stands for an option, whatever its length.
pub fn answer_for(option: &str) -> String {
    BlobId::of(option).prefix(ANSWER_DIGITS).to_owned()
}

impl<'a> Inquiry<'a> {
    pub fn new(answers: &'a Answers) -> Self {
        Self {
            answers,
            questions: Vec::new(),
            findings: Vec::new(),
            assumptions: Vec::new(),
        }
    }

    /// The position of the owner's choice. Until there is one, the first option serves for reading, and nothing is written.
    pub fn ask(&mut self, topic: Topic, options: Vec<String>) -> usize {
        let answer = self.answers.get(&topic);
        if let Some(position) = options
            .iter()
            .position(|option| Some(&answer_for(option)) == answer)
        {
            return position;
        }
        self.questions.push(Question { topic, options });
        0
    }

    pub fn note(&mut self, finding: impl Into<String>) {
        self.findings.push(finding.into());
    }

    pub fn assume(&mut self, assumption: impl Into<String>) {
        self.assumptions.push(assumption.into());
    }
}
