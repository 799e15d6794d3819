//! Passwords and keys that a sentence gives away, in English, Korean or Japanese.

use super::assignments::is_passphrase;
use super::context::{line_after, line_before, values};
use super::finding::{Hit, Kind};
use super::harmless::{
    self, is_expression, is_identifier, is_placeholder, is_reference, is_stock_word,
};
use super::randomness::{has_both_cases, has_digit, has_letter, has_letter_and_digit, is_random};
use crate::site::text::spans::Span;
use regex::{Regex, regex};

/// About fifteen English words, or thirty Korean or Japanese letters.
const REACH_BYTES: usize = 90;
const SHORTEST_STATED_PASSWORD: usize = 4;
/// One that merely stands near the word needs more to be told from a name.
const SHORTEST_NEARBY_PASSWORD: usize = 7;
const SHORTEST_NEARBY_KEY: usize = 16;

fn password_word_pattern() -> &'static Regex {
    regex!(
        r"(?x)
      (?i-u: \b (?: pass(?:word|wd|phrase|code) | pwd? | p/w | pin ) \b )
    | 비밀\ ?번호 | 비번 | 암호 | 패스워드 | 패스프레이즈 | 핀\ ?번호 | パスワード | パスフレーズ | パスコード | 暗証番号 | 合言葉 | 密码"
    )
}

fn account_word_pattern() -> &'static Regex {
    regex!(
        r"(?x)
      (?i-u: \b (?: log(?:ged|s)?\ ?(?:in|on) | sign(?:ed)?\ ?in | cred(?:ential)?s | account | admin | root | wi-?fi ) \b )
    | 계정 | 로그인 | 접속\ ?정보 | 와이파이 | アカウント | ログイン | パスは"
    )
}

fn key_word_pattern() -> &'static Regex {
    regex!(
        r"(?x)
      (?i-u: (?: \b | _ ) (?: (?:api)?keys? | tokens? | secrets? | credentials? | cookie | (?:recovery|backup)\ codes? ) \b )
    | 토큰 | 시크릿 | 인증키 | 비밀키 | 복구\ ?코드 | (?: ^ | [\ A-Za-z] | 액세스 | 서비스 ) 키 | トークン | シークレット | キー | 秘密鍵 | 認証情報"
    )
}

/// Between the word and its value when the sentence states it outright.
fn states_pattern() -> &'static Regex {
    regex!(
        r#"(?x)
      \A [*\ ]* (?: [:=→] | -> | 은 | 는 | 이 | 가 | は | が ) [*\ ,、]* (?: 그냥\ | 아직\ )? ["'`“‘「『*]* \z
    | \A (?: \ (?:for|of|on|to)\ [A-Za-z0-9\ .'-]+? )? \ (?:is|was) :? \ (?: (?:still|just|now|simply|literally|set\ to)\ )? ["'`“‘*]* \z
    | \A (?: \ to | [을를] | を ) \ ? ["'`“‘「『*]* \z"#
    )
}

/// After a value that comes before the word.
fn points_ahead_pattern() -> &'static Regex {
    regex!(
        r#"(?x) \A ["'`”’」』*]* \ ? (?: (?:as|is|was|for)\ | [을를이가은는로] | 으로 | 라는 | [をがは] | という )"#
    )
}

fn seed_phrase_pattern() -> &'static Regex {
    regex!(
        r#"(?x)
    (?i: mnemonic | (?:seed|recovery)[\ _]phrase | 니모닉 | 복구\ ?(?:문구|구문) | シードフレーズ | リカバリーフレーズ )
    (?: \ is | \ was | [은는は] )? [\s:="'`「]+ ( (?: [a-z]{3,8}\ ){11,23} [a-z]{3,8} )"#
    )
}

fn quoted_phrase_pattern() -> &'static Regex {
    regex!(r#"["`“「]([A-Za-z0-9 !-]+)["`”」]"#)
}

/// Google's and Apple's passwords for a single application.
fn app_password_pattern() -> &'static Regex {
    regex!(r"(?-u)\b[a-z]{4}(?:[ -][a-z]{4}){3}\b")
}

pub fn find(text: &str, hits: &mut Vec<Hit>) {
    for word in mentions(password_word_pattern(), text) {
        find_passwords(text, word.range(), hits);
    }
    for word in mentions(account_word_pattern(), text) {
        for span in candidates(text, reach_after(text, word.end())) {
            let value = &text[span.clone()];
            if is_like_a_password(text, &span) && has_symbol(value) && has_letter_and_digit(value) {
                hits.push(Hit {
                    kind: Kind::Password,
                    span,
                });
            }
        }
    }
    for word in mentions(key_word_pattern(), text) {
        for span in candidates(text, reach_after(text, word.end())) {
            if is_like_a_key(text, &span, word.start()) {
                hits.push(Hit {
                    kind: Kind::Token,
                    span,
                });
            }
        }
    }
    for phrase in values(seed_phrase_pattern(), text) {
        hits.push(Hit {
            kind: Kind::Password,
            span: phrase.range(),
        });
    }
}

/// Where the word is used in a sentence, and not in a path, a qualified name or a stand-in.
fn mentions<'t>(word: &regex::Regex, text: &'t str) -> Vec<regex::Match<'t>> {
    let mut found: Vec<_> = word.find_iter(text).collect();
    found.retain(|word| {
        let before = line_before(text, word.start(), REACH_BYTES);
        !regex!(r"(://[!-~]*|::|MASKED-)$").is_match(before)
            && !text[word.end()..].starts_with("::")
    });
    found
}

fn find_passwords(text: &str, word: Span, hits: &mut Vec<Hit>) {
    // 암호화 is encryption.
    if text[word.end..].starts_with(['화', '학']) {
        return;
    }
    let after = reach_after(text, word.end);
    for span in candidates(text, after.clone()) {
        let is_stated = states_pattern().is_match(&text[word.end..span.start]);
        let is_a_code = &text[word.end..span.start] == " " && is_numeric_code(text, &span);
        if is_a_code
            || is_stated && is_stated_password(text, &span)
            || is_like_a_password(text, &span)
        {
            hits.push(Hit {
                kind: Kind::Password,
                span,
            });
        }
    }
    if let Some(phrase) = quoted_phrase_pattern()
        .captures(&text[after.clone()])
        .and_then(|found| found.get(1))
    {
        let span = after.start + phrase.start()..after.start + phrase.end();
        if states_pattern().is_match(&text[word.end..span.start]) && is_passphrase(phrase.as_str())
        {
            hits.push(Hit {
                kind: Kind::Password,
                span,
            });
        }
    }
    if let Some(found) = app_password_pattern().find(&text[after.clone()])
        && is_random(found.as_str())
    {
        hits.push(Hit {
            kind: Kind::Password,
            span: after.start + found.start()..after.start + found.end(),
        });
    }
    let before = word.start - line_before(text, word.start, REACH_BYTES).len()..word.start;
    for span in candidates(text, before) {
        let between = text.get(span.end..word.start).unwrap_or_default();
        if points_ahead_pattern().is_match(between) && is_like_a_password(text, &span) {
            hits.push(Hit {
                kind: Kind::Password,
                span,
            });
        }
    }
}

/// To the end of the sentence, or into the next lines if this one only announces the value.
fn reach_after(text: &str, at: usize) -> Span {
    let line = line_after(text, at, REACH_BYTES);
    if let Some(end) = regex!(r"\. |。").find(line) {
        return at..at + end.start();
    }
    let end = at + line.len();
    let announces = regex!(r"(:|다음과 같[가-힣]+\.?|아래와 같[가-힣]+\.?)\s*$").is_match(line);
    match regex!(r"\A\s*\n(?:```[a-z]*\n)?[ \t]*[!-~]+[ \t]*(?:\n|\z)").find(&text[end..]) {
        Some(next) if announces => at..end + next.end(),
        _ => at..end,
    }
}

/// The runs of ASCII that start within `reach`, without the punctuation of the sentence around them.
fn candidates(text: &str, reach: Span) -> Vec<Span> {
    /// Bounds the work for each mention.
    const LONGEST_RUN_BYTES: usize = 300;
    let window = &text[..text.floor_char_boundary(reach.end + LONGEST_RUN_BYTES)];
    let mut spans = Vec::new();
    let mut from = reach.start;
    while let Some(run) = regex!(r"[!#-&(-_a-{}~]+")
        .find_at(window, from)
        .filter(|run| run.start() < reach.end)
    {
        let next_setting = regex!(r"(?-u)[;&,][A-Za-z_]{3,}=").find(run.as_str());
        let run_length = next_setting.map_or(run.len(), |setting| setting.start());
        let run_end = run.start() + run_length;
        from = run.end();
        let unopened =
            text[run.start()..run_end].trim_start_matches(['(', '*', ':', '=', ',', '/']);
        let mut value = unopened
            .trim_end_matches(['.', ',', ')', ':', ';'])
            .trim_end_matches("**");
        if value.matches('(').count() > value.matches(')').count()
            && unopened[value.len()..].starts_with(')')
        {
            value = &unopened[..=value.len()];
        }
        let start = run_end - unopened.len();
        let is_whole = !text[..run.start()].ends_with(|last: char| last.is_ascii_alphanumeric());
        let is_a_path = run.as_str().starts_with('/') && value.contains('/');
        if !value.is_empty() && !is_a_path && (is_whole || start > run.start()) {
            spans.push(start..start + value.len());
        }
    }
    spans
}

fn is_stated_password(text: &str, span: &Span) -> bool {
    let value = &text[span.clone()];
    if value.len() < SHORTEST_STATED_PASSWORD || is_something_else(value) {
        return false;
    }
    let after = line_after(text, span.end, REACH_BYTES);
    let is_quoted = after.starts_with(['"', '\'', '`', '”', '’', '」', '』']);
    let ends_the_statement = regex!(
        r"^ ?(이다|다|입니다|이에요|예요|이야|야|였|이었|이고|고|인데|임|です|でし|だ|のまま|に(変更|設定|し)|(으)?로 ?(바|변경|설정|해|했|되))|^[.,]( |$)"
    );
    if value.bytes().all(|byte| byte.is_ascii_digit()) {
        return is_quoted
            || ends_the_statement.is_match(after)
            || after.trim().is_empty()
            || after.starts_with(')');
    }
    if has_digit(value) || has_symbol(value) {
        return has_letter(value) || !value.contains(',');
    }
    if value.len() >= SHORTEST_NEARBY_PASSWORD && is_random(value) {
        return true;
    }
    let is_acronym = value.bytes().all(|byte| byte.is_ascii_uppercase());
    let is_a_field = text[..span.start]
        .trim_end_matches([' ', '"', '\''])
        .ends_with([':', '=']);
    !is_acronym && !is_a_field && (is_quoted || ends_the_statement.is_match(after))
}

/// Digits that are neither a year nor a count of something.
fn is_numeric_code(text: &str, span: &Span) -> bool {
    let value = &text[span.clone()];
    let is_counted = regex!(r"^([개회번자건년명件回個桁年]| (times|entries|hashes|attempts))")
        .is_match(&text[span.end..]);
    regex!(r"^[0-9]{4,10}[#*]?$").is_match(value)
        && !regex!("^20[0-9]{2}$|000$").is_match(value)
        && !is_counted
}

fn is_like_a_password(text: &str, span: &Span) -> bool {
    let value = &text[span.clone()];
    if value.len() < SHORTEST_NEARBY_PASSWORD || is_something_else(value) || is_identifier(value) {
        return false;
    }
    let user = regex!(r"(?i)(user(name)?|\bfor|\bas|아이디[는가]?|ユーザー名?は?)[ :=`'\x22]*$");
    let is_a_user = user.is_match(line_before(text, span.start, REACH_BYTES)) && !has_symbol(value);
    if is_a_user || harmless::is_labelled_public(text, span.start) {
        return false;
    }
    has_letter_and_digit(value) || has_letter(value) && has_symbol(value.trim_end_matches('!'))
}

fn is_like_a_key(text: &str, span: &Span, word_at: usize) -> bool {
    let value = &text[span.clone()];
    let is_plain = value
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"+/=_-.~".contains(&byte));
    let is_assignment = value.trim_end_matches('=').contains('=');
    if value.len() < SHORTEST_NEARBY_KEY
        || !is_plain
        || is_assignment
        || is_placeholder(value)
        || is_reference(value)
    {
        return false;
    }
    let public = regex!(
        r"(?i)(public|pub|host|cache|idempotency|primary|partition|gpg|recv|site|page|공개|캐시|公開)[ _-]?$"
    );
    let is_public = public.is_match(line_before(text, word_at, REACH_BYTES))
        || harmless::is_labelled_public(text, span.start)
        || harmless::has_public_prefix(value);
    !is_public
        && !harmless::is_technical_term(value)
        && is_random(value)
        && (has_digit(value) || has_both_cases(value))
}

fn is_something_else(value: &str) -> bool {
    let other = regex!(
        r"(?-u)://|^[\w.+-]+@[\w-]+\.[\w.]+$|^[\w.-]+@[\d.]+(:|/|$)|^[\w-]+=|^[\w.-]+:\d+$|^[@#][\w/-]+$|^#!?\[|\]\(|[<>\\]"
    );
    other.is_match(value)
        || is_placeholder(value)
        || is_stock_word(value.trim_end_matches(['!', '?']))
        || is_reference(value)
        || is_expression(value)
        || harmless::is_technical_term(value)
}

fn has_symbol(value: &str) -> bool {
    value.contains(['!', '@', '#', '$', '%', '^', '&', '*'])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::site::text::leaks::finding::assert_finds;

    #[test]
    fn a_sentence_can_give_a_password_away() {
        let cases = [
            ("The password is t7Rk2vLq9x for now.", "t7Rk2vLq9x"),
            ("비밀번호는 t7Rk2vLq9x 입니다.", "t7Rk2vLq9x"),
            ("パスワードは t7Rk2vLq9x です。", "t7Rk2vLq9x"),
            ("The password is required.", ""),
        ];
        assert_finds(find, &cases);
    }
}
