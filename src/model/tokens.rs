//! Estimating tokens without the model's tokenizer.

/// Weights are in sevenths of a token: an ASCII letter is 2/7 of one, and any other letter 5/7.
const WEIGHT_OF_A_TOKEN: usize = 7;
const ASCII_WEIGHT: usize = 2;
const OTHER_WEIGHT: usize = 5;

/// A rough count that errs neither way for Korean, Japanese or English.
pub fn estimate_tokens(text: &str) -> usize {
    let mut weight = 0;
    for letter in text.chars() {
        weight += if letter.is_ascii() {
            ASCII_WEIGHT
        } else {
            OTHER_WEIGHT
        };
    }
    weight.div_ceil(WEIGHT_OF_A_TOKEN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_outside_ascii_weigh_more_and_the_count_rounds_up() {
        let cases = [
            ("", 0),
            ("a", 1),
            ("seven77", 2),
            ("가나다라마바사", 5),
            ("a가", 1),
        ];
        for (text, expected) in cases {
            assert_eq!(estimate_tokens(text), expected, "{text}");
        }
    }
}
