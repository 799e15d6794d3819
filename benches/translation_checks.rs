//! How often the translation checks refuse people's translations, and how much damage they catch.
//!
//! `PAIRS=pairs.jsonl cargo bench --bench translation_checks`, where each line has an English `source`, its
//! `translation` and that one's `language`.

use oncepress::site::text::formulas::{Hidden, Math};
use oncepress::site::text::language::Language;
use oncepress::site::text::{markdown, units};
use oncepress::writing::check::{doubt, verify};
use regex::regex;
use serde::Deserialize;

/// The damaged pairs are drawn the same way each time.
const SEED: u64 = 1;

#[derive(Deserialize)]
struct Pair {
    language: Language,
    source: String,
    translation: String,
}

type Damage = fn(&Pair, &[Pair], &mut fastrand::Rng) -> Option<String>;

fn main() -> anyhow::Result<()> {
    let Ok(path) = std::env::var("PAIRS") else {
        println!("translation checks: set PAIRS to a file of translated pairs");
        return Ok(());
    };
    let lines = std::fs::read_to_string(path)?;
    let mut pairs: Vec<Pair> = lines
        .lines()
        .map(serde_json::from_str)
        .collect::<Result<_, _>>()?;
    for pair in &mut pairs {
        pair.source = Hidden::of(&pair.source, Math::ANY).text;
        pair.translation = Hidden::of(&pair.translation, Math::ANY).text;
    }
    pairs.retain(|pair| units::has_words(&pair.source));
    let english = Language::parse("en").expect("a valid tag");

    let mut refused = 0;
    let mut asked_again = 0;
    for pair in &pairs {
        let Pair {
            source,
            translation,
            language,
        } = pair;
        match verify(source, translation, &english, language) {
            Ok(mended) => {
                asked_again += usize::from(doubt(source, &mended, &english, language).is_some())
            }
            Err(flaw) => {
                refused += 1;
                eprintln!("{flaw:?} {language}: {source:?} → {translation:?}");
            }
        }
    }
    report("right, and refused", refused, pairs.len());
    report("right, and asked for once more", asked_again, pairs.len());

    let damages: [(&str, Damage); 4] = [
        ("a sentence dropped", drop_a_sentence),
        ("a figure changed", change_a_figure),
        ("the source returned", return_the_source),
        ("another block's text", take_another_block),
    ];
    let mut random = fastrand::Rng::with_seed(SEED);
    for (name, damage) in damages {
        let mut damaged = 0;
        let mut refused = 0;
        let mut in_doubt = 0;
        for pair in &pairs {
            let Some(reply) =
                damage(pair, &pairs, &mut random).filter(|reply| *reply != pair.translation)
            else {
                continue;
            };
            damaged += 1;
            match verify(&pair.source, &reply, &english, &pair.language) {
                Ok(mended) => {
                    in_doubt += usize::from(
                        doubt(&pair.source, &mended, &english, &pair.language).is_some(),
                    )
                }
                Err(_) => refused += 1,
            }
        }
        report(
            &format!("{name}, and sent back"),
            refused + in_doubt,
            damaged,
        );
        report(&format!("{name}, and refused for good"), refused, damaged);
    }
    Ok(())
}

fn report(name: &str, count: usize, of: usize) {
    println!(
        "{name}: {count} of {of}, {:.2}%",
        100.0 * count as f64 / of as f64
    );
}

fn drop_a_sentence(pair: &Pair, _: &[Pair], random: &mut fastrand::Rng) -> Option<String> {
    let text = &pair.translation;
    let mut starts = vec![0];
    starts.extend(
        regex!(r"[.!?] +|[。！？]")
            .find_iter(text)
            .map(|end| end.end())
            .filter(|start| *start < text.len()),
    );
    if starts.len() < 2 || markdown::leaves(text).len() != 1 {
        return None;
    }
    let position = random.usize(..starts.len());
    let end = starts.get(position + 1).copied().unwrap_or(text.len());
    Some(
        format!("{}{}", &text[..starts[position]], &text[end..])
            .trim()
            .to_owned(),
    )
}

/// One that the source has too, in the running text.
fn change_a_figure(pair: &Pair, _: &[Pair], random: &mut fastrand::Rng) -> Option<String> {
    let text = &pair.translation;
    let prose = markdown::prose(&pair.source);
    let without_code = markdown::without_code(text);
    let figures = regex!("[0-9]+")
        .find_iter(&without_code)
        .filter(|figure| prose.contains(figure.as_str()) && !text.contains('§'));
    let figure = random.choice(figures.collect::<Vec<_>>())?;
    let changed = figure.as_str().parse::<u64>().ok()? + random.u64(1..9);
    Some(format!(
        "{}{changed}{}",
        &text[..figure.start()],
        &text[figure.end()..]
    ))
}

fn return_the_source(pair: &Pair, _: &[Pair], _: &mut fastrand::Rng) -> Option<String> {
    Some(pair.source.clone())
}

fn take_another_block(pair: &Pair, all: &[Pair], random: &mut fastrand::Rng) -> Option<String> {
    let in_its_language: Vec<_> = all
        .iter()
        .filter(|other| other.language == pair.language)
        .collect();
    Some(random.choice(in_its_language)?.translation.clone())
}
