//! Seeded property tests. `PROPTEST_CASES` runs more.

use crate::safe_markdown::dialect;
use oncepress::chat::entities::{self, Entity};
use oncepress::chat::{Styled, update};
use oncepress::site::config::Config;
use oncepress::site::content::article::Article;
use oncepress::site::content::facts::Facts;
use oncepress::site::generators;
use oncepress::site::linking::index;
use oncepress::site::text::formulas::Math;
use oncepress::site::text::leaks::{PrivateWord, Scanner};
use oncepress::site::text::live::{self, LiveSyntax};
use oncepress::site::text::plain::one_line;
use oncepress::site::text::safe::{make_safe, restore};
use oncepress::site::text::syntax::Dialect;
use oncepress::site::text::{dates, markdown, merge, units};
use oncepress::writing::{markers, pieces};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const WORDS: &[&str] = &[
    "말",
    "word",
    "Vec<T>",
    "</div>",
    "{{ a }}",
    "`{{ b }}`",
    "${{",
    "{% c %}",
    "`{% c %}`",
    "{{< d >}}",
    "`{{<`",
    "**\"말\"**은",
    "**b**",
    "__init__",
    "4~5",
    "--force",
    "$$",
    "$a_1 < b$",
    "$$x<y>z$$",
    "a|b",
    "/u/{id}",
    "f[i](x)",
    "[a](https://a.io)",
    "http://localhost:1",
    "user:100:x",
    "<!--@include: a-->",
    "<script>",
    "`<b>`",
];
const SYNTAX: &[&str] = &[
    "\n",
    "\n\n",
    " ",
    "    ",
    "\t",
    "# ",
    "- ",
    "1. ",
    "> ",
    "```",
    "~~~",
    "`",
    "*",
    "_",
    "\\",
    "|",
    "\n|-|-|\n",
    "[",
    "]",
    "(",
    ")",
    "![",
    "[r]",
    "\n[r]: /x\n",
    "[^1]",
    "<",
    ">",
    "<b>",
    "</b>",
    "<div>",
    "<br>",
    "<!--",
    "-->",
    "{",
    "}",
    "&",
    "&lt;",
    ":::",
    "::: tip",
    "---",
    "\"",
    "title: ",
    "😀",
    "\r\n",
    "⟦1⟧",
];

/// Anything at all, dense with Markdown's own characters.
fn soup() -> impl Strategy<Value = String> {
    prop::collection::vec(
        prop_oneof![select(WORDS), select(SYNTAX), select(SYNTAX)],
        0..24,
    )
    .prop_map(|parts| parts.concat())
}

/// Well-formed blocks whose text is full of hazards.
fn document() -> impl Strategy<Value = String> {
    let block = (
        select(&["글 @", "## 글 @", "- 글 @\n- 끝", "> 글 @", "```sh\n@\n```"][..]),
        prop::collection::vec(select(WORDS), 1..6),
    );
    prop::collection::vec(
        block.prop_map(|(shape, words)| shape.replace('@', &words.join(" "))),
        1..5,
    )
    .prop_map(|blocks| blocks.join("\n\n") + "\n")
}

fn generator() -> impl Strategy<Value = String> {
    select(
        generators::ALL
            .map(|generator| generator.name().to_lowercase())
            .to_vec(),
    )
}

fn letters(text: &str) -> String {
    text.chars()
        .filter(|letter| letter.is_alphanumeric() || *letter == '😀')
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn making_safe_is_idempotent(text in prop_oneof![soup(), document()], generator in generator()) {
        let safe = make_safe(&text, dialect(&generator));
        prop_assert_eq!(make_safe(&safe, dialect(&generator)), safe);
    }

    #[test]
    fn live_syntax_comes_back_as_it_was(page in document(), generator in generator()) {
        let live = LiveSyntax::of(&[&page], dialect(&generator));
        prop_assert_eq!(live::unshield(&live.shield(&page), dialect(&generator), |stand_in| live.piece(stand_in).map(str::to_owned)), page);
    }

    #[test]
    fn a_new_paragraph_leaves_live_syntax_in_place(page in document(), generator in generator()) {
        let live = LiveSyntax::of(&[&page], dialect(&generator));
        let revised = live.shield_revision(&page, &format!("새 문단\n\n{page}"));
        prop_assert!(live::outline(&revised.unwrap()) == live::outline(&live.shield(&page)));
    }

    #[test]
    fn a_revision_gets_stand_ins_only_for_the_pages_own_syntax(page in soup(), revised in soup(), generator in generator()) {
        let live = LiveSyntax::of(&[&page], dialect(&generator));
        let shielded = live.shield_revision(&page, &revised).unwrap_or_default();
        let mut stand_ins = shielded.match_indices("keep:").map(|(at, _)| &shielded[at..at + 16]);
        prop_assert!(stand_ins.all(|stand_in| live.piece(stand_in).is_some()));
    }

    #[test]
    fn restoring_gives_back_the_authors_text(text in document(), generator in generator()) {
        prop_assert_eq!(restore(&make_safe(&text, dialect(&generator)), dialect(&generator)), text);
    }

    #[test]
    fn a_restored_page_is_made_safe_to_the_same_page(text in soup(), generator in generator()) {
        let safe = make_safe(&text, dialect(&generator));
        prop_assert_eq!(make_safe(&restore(&safe, dialect(&generator)), dialect(&generator)), safe);
    }

    #[test]
    fn an_identity_translation_returns_the_source(text in prop_oneof![soup(), document()], calls in 1..8_usize) {
        let mut memory = units::Translations::new();
        for piece in pieces::split(units::units(&text).into_iter().map(|unit| unit.text).collect(), calls) {
            let reply = markers::frame(&piece);
            memory.extend(piece.iter().cloned().zip(markers::unframe(&piece, &reply).into_iter().flatten().map(str::to_owned)));
        }
        prop_assert_eq!(units::translate(&text, &memory), Some(text));
    }

    #[test]
    fn entities_keep_the_text(
        text in "[a-c가😀 \n#-]{0,40}",
        marks in prop::collection::vec((select(&["bold", "italic", "code", "pre", "blockquote", "text_link", "strikethrough", "spoiler"][..]), 0..50_usize, 0..50_usize), 0..8),
    ) {
        let entity = |(kind, offset, length): (&str, _, _)| Entity { kind: kind.into(), offset, length, url: Some("/".into()), language: None };
        let markdown = entities::to_markdown(&text, &marks.into_iter().map(entity).collect::<Vec<_>>());
        prop_assert_eq!(letters(&markdown), letters(&text));
    }

    #[test]
    fn splitting_a_reply_loses_nothing(text in soup(), times in 1..400_usize) {
        let whole = Styled::from_markdown(&text.repeat(times));
        let parts = whole.split();
        let visible = |text: &str| text.split_whitespace().collect::<String>();
        prop_assert_eq!(parts.iter().map(|part| visible(&part.text)).collect::<String>(), visible(&whole.text));
        prop_assert!(parts.iter().all(|part| part.text.encode_utf16().count() <= 4096 && part.spans.iter().all(|(span, _)| part.text.get(span.clone()).is_some())));
    }

    #[test]
    fn an_article_reads_back_as_it_was_written(title in soup(), tag in "[a-z가 ]{0,5}[a-z]", body in document()) {
        let title = one_line(&format!("a{title}"));
        let article = Article { description: title.clone(), title, tags: vec![one_line(&tag)], body, ..Article::default() };
        prop_assert_eq!(Article::parse(&article.to_markdown()), Ok(article));
    }

    #[test]
    fn a_masked_secret_is_gone_from_every_place(
        secret in "[A-Z][a-z]{3,6}[0-9]{2,4}[!@#&]?[a-z]",
        around in prop::collection::vec(soup(), 3),
    ) {
        let text = format!("{}\n{secret} {}\nDB_PASSWORD={secret}\n{}{secret}", around[0], around[1], around[2]);
        let scanner = Scanner::new(Vec::new());
        let masked = scanner.masker(&scanner.scan(&text), &text).mask(&text);
        prop_assert!(!masked.contains(&secret), "{}", masked);
    }

    #[test]
    fn a_change_carries_over_whole_where_nothing_else_changed(from in soup(), to in soup()) {
        prop_assert_eq!(merge::carry_over(&from, &to, &from), Some(to.clone()));
        prop_assert_eq!(merge::carry_over(&from, &from, &to), Some(to));
    }

    #[test]
    fn no_parser_panics(text in prop_oneof![soup(), soup().prop_map(|text| format!("---\na: {text}\n---\n{text}")), any::<String>()]) {
        let _ = (Article::parse(&text), Config::parse(&text), Facts::of(&text, None), Scanner::new(vec![PrivateWord { word: text.clone(), stand_in: None }]).scan(&text));
        let _ = (dates::parse(&text, &jiff::tz::TimeZone::UTC), update::parse(&text), index::headings(&text));
        let message = serde_json::json!({ "date": 1, "from": { "id": 1 }, "text": text, "rich_message": { "blocks": [{ "type": "list", "items": [text] }, text] } });
        let update = serde_json::json!({ "update_id": 1, "message": message }).to_string();
        prop_assert!(update::parse(&update).is_some());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn with_math_on_nothing_in_a_formula_becomes_a_script(
        parts in prop::collection::vec(select([WORDS, &["$", "$$", " ", "\n", "\n\n"]].concat()), 0..12),
        generator in select(&generators::ALL[..]),
    ) {
        let dialect = Dialect { syntax: generator, raw_html: true, math: Math::ANY };
        let safe = make_safe(&parts.concat(), dialect);
        prop_assert!(!markdown::without_code(&safe).contains("<script"), "{safe}");
    }
}
