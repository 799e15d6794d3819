//! Dates as people spell them.

use super::Problem;
use super::text::one_line;
use jiff::civil::{Date, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{ToSpan, ZonedDateTime};
use regex::regex;

/// Reads a date with an optional time and offset. Without an offset it is in `zone`.
pub fn parse(text: &str, zone: &TimeZone) -> Result<ZonedDateTime, Problem> {
    let unreadable = || Problem::UnreadableDate(text.to_owned());
    let (day, time, offset) = split_time(text).ok_or_else(unreadable)?;
    let date = match readings(&day)[..] {
        [date] => date,
        [first, second] if first == second => first,
        [] => return Err(unreadable()),
        _ => return Err(Problem::AmbiguousDate(text.to_owned())),
    };
    let written_in = offset.map_or_else(|| zone.clone(), TimeZone::fixed);
    let moment = date
        .to_datetime(time.unwrap_or_default())
        .to_zoned_datetime(written_in)
        .map_err(|_| unreadable())?;
    Ok(moment.with_time_zone(zone.clone()))
}

/// Also reads `18:30`, `tomorrow 9:00` and `in 2h`. A time of day is required.
pub fn parse_upcoming(text: &str, now: &ZonedDateTime) -> Result<ZonedDateTime, Problem> {
    let unreadable = || Problem::UnreadableDate(text.to_owned());
    if let Some(wait) = text.strip_prefix("in ").or(text.strip_prefix('+')) {
        return wait
            .parse::<jiff::Span>()
            .ok()
            .and_then(|wait| now.checked_add(wait).ok())
            .ok_or_else(unreadable);
    }
    let Some((day, Some(time), _)) = split_time(text) else {
        return Err(unreadable());
    };
    let days_ahead = match day.trim().to_lowercase().trim_end_matches(" at") {
        "" => return next_time_of_day(time, now).ok_or_else(unreadable),
        "today" | "오늘" | "今日" => 0,
        "tomorrow" | "내일" | "明日" => 1,
        _ => return parse(text, now.time_zone()),
    };
    on_day(days_ahead, time, now).ok_or_else(unreadable)
}

/// Today if that time is still to come, and otherwise tomorrow.
pub fn next_time_of_day(time: Time, now: &ZonedDateTime) -> Option<ZonedDateTime> {
    on_day(i32::from(time <= now.time()), time, now)
}

fn on_day(days_ahead: i32, time: Time, now: &ZonedDateTime) -> Option<ZonedDateTime> {
    (now.date() + days_ahead.days())
        .to_datetime(time)
        .to_zoned_datetime(now.time_zone().clone())
        .ok()
}

/// With the offset, so that a builder in another zone does not take it for the future.
pub fn written(moment: &ZonedDateTime) -> String {
    moment.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
}

/// `date` in the form that `sample` has, if that is a date or a month.
pub fn spelled_like(sample: &str, date: Date) -> Option<String> {
    let format = match regex!(r"^\d{4}(\D{1,2})(\d\d?)(?:(\D{1,2})(\d\d?))?(\D?)$").captures(sample)
    {
        Some(found) => {
            let is_padded =
                found[2].starts_with('0') || found[1].is_ascii() && !found[1].ends_with(' ');
            let (month, day) = if is_padded {
                ("%m", "%d")
            } else {
                ("%-m", "%-d")
            };
            let day = found
                .get(3)
                .map(|gap| format!("{}{day}", gap.as_str()))
                .unwrap_or_default();
            format!("%Y{}{month}{day}{}", &found[1], &found[5])
        }
        None => ["%b %-d, %Y", "%B %-d, %Y", "%-d %b %Y", "%-d %B %Y"]
            .into_iter()
            .find(|format| Date::strptime(format, sample).is_ok())?
            .to_owned(),
    };
    jiff::fmt::strtime::format(format, date).ok()
}

fn split_time(text: &str) -> Option<(String, Option<Time>, Option<Offset>)> {
    let clock = regex!(
        r"(?ix) T? (?<before>오전|오후|午前|午後)? \s*
          (?<hour>[0-9]{1,2}) : (?<minute>[0-9]{2}) (: (?<second>[0-9]{2}) (\.[0-9]+)? )? \s* (?<after>[ap]\.?m\.?)? \s*
          ( (?<utc>Z|UTC|GMT)? ( (?<sign>[+-]) (?<hours>[0-9]{1,2}) :? (?<minutes>[0-9]{2})? )? )"
    );
    let Some(found) = clock.captures(text) else {
        return Some((text.to_owned(), None, None));
    };
    let number = |name| {
        found
            .name(name)
            .and_then(|digits| digits.as_str().parse::<i8>().ok())
            .unwrap_or_default()
    };
    let hour = match found
        .name("before")
        .or(found.name("after"))
        .map(|half| half.as_str().to_lowercase())
    {
        Some(half) if half.starts_with('p') || half.ends_with(['후', '後']) => {
            number("hour") % 12 + 12
        }
        Some(_) => number("hour") % 12,
        None => number("hour"),
    };
    let seconds_east = (i32::from(number("hours")) * 60 + i32::from(number("minutes"))) * 60;
    let offset = match found.name("sign").map(|sign| sign.as_str()) {
        Some(sign) => Some(
            Offset::from_seconds(if sign == "-" {
                -seconds_east
            } else {
                seconds_east
            })
            .ok()?,
        ),
        None => found.name("utc").map(|_| Offset::UTC),
    };
    let time = Time::new(hour, number("minute"), number("second"), 0).ok()?;
    Some((text.replacen(&found[0], " ", 1), Some(time), offset))
}

/// Every date that the text could mean.
fn readings(day: &str) -> Vec<Date> {
    let noise = regex!(
        r"(?i)\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|\bat\b|\bof\b|\(.\)|[년월일年月日.,/\s-]"
    );
    let spaced = noise.replace_all(day, " ");
    let spaced = regex!(r"(?i)([0-9])(st|nd|rd|th)\b").replace_all(&spaced, "$1");
    let spaced = regex!(r"\b([A-Za-z]{3})[A-Za-z]+").replace_all(&spaced, "$1");
    let spaced = regex!(r"^([0-9]{4})([0-9]{2})([0-9]{2})$").replace(spaced.trim(), "$1 $2 $3");
    let words = one_line(&spaced);
    let formats = [
        "%Y %m %d", "%Y %b %d", "%b %d %Y", "%d %b %Y", "%d %m %Y", "%m %d %Y",
    ];
    formats
        .iter()
        .filter_map(|format| Date::strptime(format, &words).ok())
        .filter(|date| date.year() >= 1900)
        .collect()
}
