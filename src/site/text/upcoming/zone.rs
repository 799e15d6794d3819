//! A zone by its name, its city, its abbreviation or its offset.

use crate::site::problem::Problem;
use jiff::tz::{self, Offset, TimeZone};
use regex::regex;

/// People say "PST" all year, and mean the clocks on that coast.
const NAMES: [(&str, &str); 9] = [
    ("kst 한국 서울 韓国 korea korean", "Asia/Seoul"),
    ("jst 일본 도쿄 日本 東京 japan", "Asia/Tokyo"),
    ("pt pst pdt pacific", "America/Los_Angeles"),
    ("mt mst mdt", "America/Denver"),
    ("ct cdt", "America/Chicago"),
    ("et est edt eastern 뉴욕 ニューヨーク", "America/New_York"),
    ("cet cest", "Europe/Berlin"),
    ("bst uk 런던 영국 ロンドン", "Europe/London"),
    ("aest aedt", "Australia/Sydney"),
];
/// Each stands for zones on several continents.
const SHARED_NAMES: [&str; 3] = ["cst", "ist", "ast"];

pub fn take(text: &mut String) -> Result<Option<TimeZone>, Problem> {
    let offset = regex!(
        r"(?ix) (?<lead> :\d\d | [ap]\.?m\.? | [시時분分] | ^ | \s ) \s*
          (?: (?:utc|gmt)? \s* (?<sign>[+-]) (?<hours>\d\d?) (?: :? (?<minutes>\d\d))? | utc | gmt | z ) (?<trail> \s | \) | $ )"
    );
    if let Some(found) = offset.captures(text) {
        let number = |name| {
            found
                .name(name)
                .and_then(|digits| digits.as_str().parse::<i32>().ok())
                .unwrap_or(0)
        };
        let seconds = (number("hours") * 60 + number("minutes")) * 60;
        let is_west = found.name("sign").is_some_and(|sign| sign.as_str() == "-");
        let offset = Offset::from_seconds(if is_west { -seconds } else { seconds });
        let offset = offset.map_err(|_| Problem::UnreadableDate(text.clone()))?;
        *text = text.replacen(
            &found[0],
            &format!("{} {}", &found["lead"], &found["trail"]),
            1,
        );
        return Ok(Some(TimeZone::fixed(offset)));
    }
    let candidates = [
        regex!(r"([A-Za-z]+/[A-Za-z_/-]+)"),
        regex!(r"(?i)\b((?:new|los|hong|sao) [a-z]+|[a-z]+) time\b"),
        regex!(
            r"(한국|서울|일본|도쿄|뉴욕|런던|영국|韓国|日本|東京|ニューヨーク|ロンドン) ?(?:시간|時間|기준)(?: ?기준)?(?:으로|で)?"
        ),
        // Only an abbreviation stands alone: Easter and Christmas are islands too.
        regex!(r"(?-u:\b)([A-Za-z]{2,4})(?-u:\b)"),
    ];
    for pattern in candidates {
        for found in pattern.captures_iter(&text.clone()) {
            if let Some(zone) = named(&found[1].to_lowercase())? {
                text.replace_range(found.get_match().range(), " ");
                return Ok(Some(zone));
            }
        }
    }
    Ok(None)
}

fn named(name: &str) -> Result<Option<TimeZone>, Problem> {
    if SHARED_NAMES.contains(&name) {
        return Err(Problem::AmbiguousZone(name.to_uppercase()));
    }
    if let Some((_, zone)) = NAMES
        .iter()
        .find(|(names, _)| names.split(' ').any(|own| own == name))
    {
        return Ok(TimeZone::get(zone).ok());
    }
    if name.contains('/') || name == "utc" || name == "gmt" {
        return Ok(TimeZone::get(name).ok());
    }
    let city = format!("/{}", name.replace(' ', "_"));
    let zone = tz::db()
        .available()
        .find(|zone| zone.as_str().to_lowercase().ends_with(&city));
    Ok(zone.and_then(|zone| TimeZone::get(zone.as_str()).ok()))
}
