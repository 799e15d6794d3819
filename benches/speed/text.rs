//! Articles of a given length, with paragraphs of uneven size.

use oncepress::model::estimate_tokens;

/// About 2,500 characters of Korean with some code.
pub const USUAL_TOKENS: usize = 1300;

pub fn article(tokens: usize, seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut words = |count: std::ops::Range<usize>| {
        let words = (0..random.usize(count)).map(|_| {
            (0..random.usize(2..5))
                .map(|_| random.char('가'..='힣'))
                .collect::<String>()
        });
        words.collect::<Vec<_>>().join(" ")
    };
    let mut text = format!(
        "---\ntitle: 측정 {seed} {}\ndescription: {}\ntags: [Debugging]\n---\n",
        words(3..5),
        words(7..10)
    );
    for block in 0.. {
        if block > 0 && estimate_tokens(&text) >= tokens {
            break;
        }
        text += &match block % 9 {
            1 | 5 => format!("\n## {}\n", words(1..3)),
            3 => format!(
                "\n```sh\n{}```\n",
                format!("journalctl --unit deploy --since today | tail -n {block}\n").repeat(4)
            ),
            7 => format!("\n- {}\n- {}\n", words(6..12), words(6..12)),
            _ => format!("\n{}. `step {block}` {}.\n", words(8..20), words(5..20)),
        };
    }
    text
}
