//! Korean particles, which join the name before them and change with its last sound.

use regex::regex;

/// Each in its form after a consonant, and after a vowel.
const ALTERNATING: [(&str, &str); 8] = [
    ("으로", "로"),
    ("이라", "라"),
    ("이랑", "랑"),
    ("이나", "나"),
    ("은", "는"),
    ("을", "를"),
    ("과", "와"),
    ("이", "가"),
];
/// Hangul syllables are numbered so that the remainder by this gives the final consonant, or zero for none.
const FINAL_CONSONANTS: u32 = 28;
const FINAL_RIEUL: u32 = 8;

/// Whether the rest of the word is only titles, particles and the copula.
pub fn follow(after: &str) -> bool {
    let endings = regex!(
        r"(?x) \A (?: 님 | 씨 | 측 | 쪽 | 팀 | 네 | 사 | 들 | [과부차팀사실]장 | 대리 | 대표 | 이사 | 선생 | 교수 | 고객
            | 은 | 는 | 이 | 가 | 을 | 를 | 의 | 에 | 게 | 서 | 와 | 과 | 도 | 만 | 으로 | 로 | 랑 | 나 | 께 | 야 | 아 | 한테 | 하고
            | 부터 | 까지 | 처럼 | 보다 | 마저 | 조차 | 라 | 란 | 고 | 며 | 면 | 다 | 요 | 인 | 데 | 지 | 죠 | 예요 | 였 | 었 | 입니 | 습니 )+
          (?: [^가-힣] | \z )"
    );
    endings.is_match(after)
}

/// The particle that `after` starts with, and the form that it takes after `word`.
pub fn agreeing(word: &str, after: &str) -> Option<(&'static str, &'static str)> {
    let final_consonant = final_consonant(word.chars().next_back()?)?;
    if !follow(after) {
        return None;
    }
    for (after_consonant, after_vowel) in ALTERNATING {
        let Some(written) = [after_consonant, after_vowel]
            .into_iter()
            .find(|form| after.starts_with(form))
        else {
            continue;
        };
        // With more after it, 이 is the copula and no subject marker.
        if after_consonant == "이" && after[written.len()..].starts_with(char::is_alphabetic) {
            return None;
        }
        let takes_vowel_form =
            final_consonant == 0 || final_consonant == FINAL_RIEUL && after_vowel == "로";
        return Some((
            written,
            if takes_vowel_form {
                after_vowel
            } else {
                after_consonant
            },
        ));
    }
    None
}

/// `None` where the spelling does not tell the sound. A capital is read by its name.
fn final_consonant(last: char) -> Option<u32> {
    match last {
        '가'..='힣' => Some((u32::from(last) - u32::from('가')) % FINAL_CONSONANTS),
        'L' | 'R' => Some(FINAL_RIEUL),
        'M' => final_consonant('엠'),
        'N' => final_consonant('엔'),
        'A'..='Z' => Some(0),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_particle_agrees_with_the_last_sound() {
        let cases = [
            ("서울", "으로 갔다", Some(("으로", "로"))),
            ("부산", "로 갔다", Some(("로", "으로"))),
            ("X", "은 크다", Some(("은", "는"))),
            ("M", "가 왔다", Some(("가", "이"))),
            ("X", "이다", None),
            ("shop", "는 크다", None),
        ];
        for (word, after, expected) in cases {
            assert_eq!(agreeing(word, after), expected, "{word}{after}");
        }
    }
}
