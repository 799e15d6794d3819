//! A day to come: `tomorrow`, `다음 주 금요일`, `3月6日`, `2030-01-31`.

use super::wait;
use crate::site::problem::Problem;
use crate::site::text::{dates, plain};
use jiff::ToSpan;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use regex::regex;

const DAYS_IN_A_WEEK: i8 = 7;
/// From today on.
const NAMED_DAYS: [&str; 4] = [
    "today|오늘|今日|きょう|本日",
    "tomorrow|tmr|tmrw|내일|낼|明日|あした|あす",
    "day after tomorrow|모레|내일모레|내일 모레|明後日|あさって",
    "글피|しあさって",
];
/// From Monday on, each as the start of its name.
const WEEKDAYS: [&str; 7] = [
    "mon 월 月",
    "tue 화 火",
    "wed 수 水",
    "thu 목 木",
    "fri 금 金",
    "sat 토 土",
    "sun 일 日",
];
/// Of two readings of `3/6`, one that is this many days off is not meant while the other is within a week.
const FAR_OFF_DAYS: i32 = 60;

/// With `has_passed_today`, a weekday or a day of the month that is today's means the next one.
pub fn read(typed: &str, today: Date, has_passed_today: bool) -> Result<Date, Problem> {
    let text = plain::one_line(&typed.to_lowercase());
    let unreadable = || Problem::UnreadableDate(text.clone());
    if let Some(days) = NAMED_DAYS
        .iter()
        .position(|names| names.split('|').any(|name| name == text))
    {
        return Ok(today + (days as i64).days());
    }
    if let Some(wait) = wait::read(&text)
        .or_else(|| wait::read(&format!("in {text}")).filter(|_| text.contains(['d', 'w'])))
    {
        return today.checked_add(wait).map_err(|_| unreadable());
    }
    let earliest = if has_passed_today {
        today + 1.day()
    } else {
        today
    };
    if let Some(date) = weekday(&text, today, earliest)? {
        return Ok(date);
    }
    if let Some(found) = regex!(r"^(\d\d?)(일|日|st|nd|rd|th)$").captures(&text) {
        let mut days = earliest.series(1.day()).take(FAR_OFF_DAYS as usize + 2);
        return days
            .find(|date| Ok(date.day()) == found[1].parse())
            .ok_or_else(unreadable);
    }
    if regex!(r"\d{4}").is_match(&text) {
        return Ok(dates::parse(&text, &TimeZone::UTC)?.date());
    }
    without_a_year(&text, today)
}

/// Weeks start on Monday.
fn weekday(text: &str, today: Date, earliest: Date) -> Result<Option<Date>, Problem> {
    let next_week = regex!("next week|다음 ?주|담주|来週");
    let this_week = regex!("this week|this|이번 ?주|今週");
    let name = next_week.replace(text, "");
    let name = this_week.replace(&name, "");
    let shape = regex!(
        r"^(?<next>next )?(?:(?<short>[a-z]{3})(?:s|rs?|(?:s|nes|rs|ur)?day)?\.?|(?<letter>.)(?:요일|曜日?))$"
    );
    let Some(found) = shape.captures(name.trim()) else {
        return Ok(None);
    };
    let start = found
        .name("short")
        .or(found.name("letter"))
        .map_or("", |start| start.as_str());
    let Some(wanted) = WEEKDAYS
        .iter()
        .position(|names| names.split(' ').any(|own| own == start))
    else {
        return Ok(None);
    };
    let in_this_week = today + (wanted as i8 - today.weekday().to_monday_zero_offset()).days();
    let in_next_week = in_this_week + DAYS_IN_A_WEEK.days();
    // While it is still to come this week, speakers differ on which one "next Friday" is.
    if found.name("next").is_some() && in_this_week > today {
        return Err(Problem::AmbiguousDay(
            in_this_week.to_string(),
            in_next_week.to_string(),
        ));
    }
    let is_later =
        next_week.is_match(text) || found.name("next").is_some() || in_this_week < earliest;
    Ok(Some(if is_later { in_next_week } else { in_this_week }))
}

/// The next time that it comes round.
fn without_a_year(text: &str, today: Date) -> Result<Date, Problem> {
    let in_year = |year: i16, text: &str| {
        let is_day_first = regex!(r"^\d+\w* (of )?[a-z]{3}|[a-z]{3}.* \d").is_match(text);
        let whole = if is_day_first {
            format!("{text} {year}")
        } else {
            format!("{year} {text}")
        };
        dates::parse(&whole, &TimeZone::UTC)
            .ok()
            .map(|moment| moment.date())
    };
    let next = |text: &str| {
        let mut dates = [today.year(), today.year() + 1]
            .into_iter()
            .filter_map(|year| in_year(year, text));
        dates.find(|date| *date >= today)
    };
    let mut readings = Vec::from_iter(next(text));
    if let Some(found) = regex!(r"^(\d\d?)[/.-](\d\d?)\.?$").captures(text) {
        readings.extend(next(&format!("{}/{}", &found[2], &found[1])));
    }
    readings.sort();
    readings.dedup();
    match readings[..] {
        [] => Err(Problem::UnreadableDate(text.to_owned())),
        [near, far]
            if near > today + DAYS_IN_A_WEEK.days() || far < today + FAR_OFF_DAYS.days() =>
        {
            Err(Problem::AmbiguousDay(near.to_string(), far.to_string()))
        }
        [date, ..] => Ok(date),
    }
}
