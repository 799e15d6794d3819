//! What a draft and its translations would reveal.

use crate::bot::context::core::Core;
use crate::bot::context::outcome::Stop;
use crate::bot::records::draft::Draft;
use crate::bot::records::private_words;
use crate::site::text::language::Language;
use crate::site::text::leaks::{Finding, Kind, Masker, Scanner};
use crate::site::text::units::TranslationsByLanguage;
use std::collections::HashSet;

pub struct LeakGuard {
    pub scanner: Scanner,
}

/// Translations that hold nothing private of their own.
#[derive(Default)]
pub struct Screened {
    pub translations: TranslationsByLanguage,
    /// The languages in which something had to be masked.
    pub masked: Vec<Language>,
}

impl LeakGuard {
    pub async fn load(core: &Core) -> Result<Self, Stop> {
        let words = core.private_words().load().await?;
        Ok(Self {
            scanner: private_words::scanner(&words),
        })
    }

    /// Everything in the draft's file that is not public yet, whether or not the owner has ruled on it.
    pub fn findings(&self, draft: &Draft) -> Vec<Finding> {
        let file = draft.whole_text();
        let mut findings = self.scanner.scan(&file);
        for suspect in &draft.suspects {
            if file.contains(&suspect.value)
                && findings
                    .iter()
                    .all(|finding| finding.key() != suspect.key())
            {
                findings.push(suspect.clone());
            }
        }
        let public: HashSet<_> = draft.public.iter().collect();
        findings
            .retain(|finding| finding.kind == Kind::OwnSecret || !public.contains(&finding.key()));
        findings
    }

    /// Those that stop a commit.
    pub fn open_findings(&self, draft: &Draft) -> Vec<Finding> {
        let mut findings = self.findings(draft);
        findings.retain(|finding| !draft.keeps(finding));
        findings
    }

    /// A correction holds the stand-ins that it was shown with, so those do not count as taken.
    pub fn masker(&self, draft: &Draft, findings: &[Finding]) -> Masker {
        self.scanner.masker(findings, &draft.article.to_markdown())
    }

    /// The draft with a stand-in for every open finding.
    pub fn masked(&self, draft: &Draft) -> Draft {
        let masker = self.masker(draft, &self.open_findings(draft));
        let mut masked = draft.clone();
        masked.rewrite(&mut |text| masker.mask(text));
        masked
    }

    /// Values of the draft's own that pass in its language but not in a translation, where other words surround them.
    pub fn suspects(&self, draft: &Draft, translations: &TranslationsByLanguage) -> Vec<Finding> {
        let file = draft.whole_text();
        let known: HashSet<_> = self
            .findings(draft)
            .iter()
            .map(Finding::key)
            .chain(draft.public.clone())
            .collect();
        let mut suspects = Vec::new();
        for in_one_language in translations.values() {
            let Some(translation) = draft.article.translated(in_one_language) else {
                continue;
            };
            for finding in self.scanner.scan(&translation.to_markdown()) {
                let is_new = !known.contains(&finding.key()) && !suspects.contains(&finding);
                if is_new && finding.kind != Kind::Word && file.contains(&finding.value) {
                    suspects.push(finding);
                }
            }
        }
        suspects
    }

    /// Masks what a translator added: it can spell a name in just the way that the owner has listed.
    ///
    /// `allowed` holds the keys of what may be published, and `context` the stand-ins that are taken.
    pub fn screen(
        &self,
        translations: &TranslationsByLanguage,
        allowed: &[String],
        context: &str,
    ) -> Screened {
        let mut screened = Screened {
            translations: translations.clone(),
            masked: Vec::new(),
        };
        for (language, in_one_language) in &mut screened.translations {
            let mut pairs: Vec<_> = in_one_language.iter_mut().collect();
            pairs.sort();
            if self.screen_pairs(&mut pairs, allowed, context) {
                screened.masked.push(language.clone());
            }
        }
        screened
    }

    /// Each pair is a text, and what a model made of it. Returns whether anything was masked.
    pub fn screen_pairs(
        &self,
        pairs: &mut [(&String, &mut String)],
        allowed: &[String],
        context: &str,
    ) -> bool {
        let mut added: Vec<Finding> = Vec::new();
        let mut to_mask = Vec::new();
        for (source, made) in pairs {
            let mut findings = self.scanner.scan(made);
            findings.retain(|finding| {
                !allowed.contains(&finding.key()) && !self.is_in(source, finding)
            });
            if !findings.is_empty() {
                to_mask.push(made);
            }
            findings.retain(|finding| !added.contains(finding));
            added.extend(findings);
        }
        let masker = self.scanner.masker(&added, context);
        for made in to_mask {
            **made = masker.mask(made);
        }
        !added.is_empty()
    }

    fn is_in(&self, text: &str, finding: &Finding) -> bool {
        let is_verbatim = finding.kind != Kind::Word && text.contains(&finding.value);
        is_verbatim
            || self
                .scanner
                .scan(text)
                .iter()
                .any(|own| own.key() == finding.key())
    }
}
