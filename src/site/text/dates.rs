//! Dates as people spell them.

use super::plain;
use crate::site::problem::Problem;
use jiff::civil::{Date, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{ToSpan, ZonedDateTime};
use regex::{Captures, regex};

/// An earlier year is a day or a two-digit year that was read in the wrong place.
const EARLIEST_YEAR: i16 = 1900;
const HOURS_ON_A_CLOCK_FACE: i8 = 12;

/// A typed moment, taken apart.
struct Parts {
    day: String,
    time: Option<Time>,
    offset: Option<Offset>,
}

/// Reads a date with an optional time and offset. Without an offset it is in `zone`.
pub fn parse(text: &str, zone: &TimeZone) -> Result<ZonedDateTime, Problem> {
    let unreadable = || Problem::UnreadableDate(text.to_owned());
    let parts = take_apart(text).ok_or_else(unreadable)?;
    let date = match readings(&parts.day)[..] {
        [] => return Err(unreadable()),
        [date] => date,
        _ => return Err(Problem::AmbiguousDate(text.to_owned())),
    };
    let written_in = parts.offset.map_or_else(|| zone.clone(), TimeZone::fixed);
    let local = date.to_datetime(parts.time.unwrap_or_default());
    let moment = local
        .to_zoned_datetime(written_in)
        .map_err(|_| unreadable())?;
    Ok(moment.with_time_zone(zone.clone()))
}

/// In the offset that it is written with, and otherwise in UTC.
pub fn as_written(text: &str) -> Option<ZonedDateTime> {
    let offset = take_apart(text)?.offset.unwrap_or(Offset::UTC);
    parse(text, &TimeZone::fixed(offset)).ok()
}

/// The date that a file's name starts with, and the rest of the name.
pub fn split_dated_name(name: &str) -> (Option<&str>, &str) {
    match regex!(r"^(\d{4}-\d\d?-\d\d?)-(.+)").captures(name) {
        Some(found) => {
            let (_, [day, rest]) = found.extract();
            (Some(day), rest)
        }
        None => (None, name),
    }
}

/// Today if that time is still to come, and otherwise tomorrow.
pub fn next_time_of_day(time: Time, now: &ZonedDateTime) -> Option<ZonedDateTime> {
    let days = if time > now.time() { 0 } else { 1 };
    days_ahead(days, time, now)
}

/// With the offset, so that a builder in another zone does not take it for the future.
pub fn written(moment: &ZonedDateTime) -> String {
    moment.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
}

/// `date` in the form that `sample` has, if that is a date or a month.
pub fn spelled_like(sample: &str, date: Date) -> Option<String> {
    let format = numeric_format_of(sample).or_else(|| english_format_of(sample))?;
    jiff::fmt::strtime::format(format, date).ok()
}

/// `moment` in the form that `sample` has, with a time and an offset only where that has them.
pub fn moment_spelled_like(sample: &str, moment: &ZonedDateTime) -> Option<String> {
    let shape = regex!(
        r"^(?<day>.+?)(?:(?<gap>[T ])\d\d?:\d\d(?<seconds>:\d\d)?(?<fraction>\.\d+)?(?<space> ?)(?<zone>Z|[+-]\d\d(?<colon>:?)\d\d)?)?$"
    );
    let found = shape.captures(sample)?;
    let is_utc = found.name("zone").is_some_and(|zone| zone.as_str() == "Z");
    let moment = if is_utc {
        moment.with_time_zone(TimeZone::UTC)
    } else {
        moment.clone()
    };
    let day = spelled_like(&found["day"], moment.date())?;
    let Some(gap) = found.name("gap") else {
        return Some(day);
    };
    let seconds = if found.name("seconds").is_some() {
        ":%S"
    } else {
        ""
    };
    let zone = match found.name("colon") {
        _ if is_utc => "Z".to_owned(),
        Some(colon) => format!("{}%{}z", &found["space"], colon.as_str()),
        None => String::new(),
    };
    let time = moment
        .strftime(&format!("%H:%M{seconds}{zone}"))
        .to_string();
    Some(format!("{day}{}{time}", gap.as_str()))
}

fn numeric_format_of(sample: &str) -> Option<String> {
    let shape = regex!(
        r"^\d{4}(?<after_year>\D{1,2})(?<month>\d\d?)(?:(?<after_month>\D{1,2})\d\d?)?(?<end>\D?)$"
    );
    let found = shape.captures(sample)?;
    let after_year = &found["after_year"];
    let is_compact = after_year.is_ascii() && !after_year.ends_with(' ');
    let padding = if is_compact || found["month"].starts_with('0') {
        ""
    } else {
        "-"
    };
    let mut format = format!("%Y{after_year}%{padding}m");
    if let Some(after_month) = found.name("after_month") {
        format.push_str(&format!("{}%{padding}d", after_month.as_str()));
    }
    Some(format + &found["end"])
}

fn english_format_of(sample: &str) -> Option<String> {
    let formats = [
        "%b %-d, %Y",
        "%B %-d, %Y",
        "%-d %b %Y",
        "%-d %B %Y",
        "%b %d %Y",
        "%B %d %Y",
    ];
    let format = formats
        .into_iter()
        .find(|format| Date::strptime(format, sample).is_ok())?;
    Some(format.to_owned())
}

fn days_ahead(days: i32, time: Time, now: &ZonedDateTime) -> Option<ZonedDateTime> {
    let day = now.date() + days.days();
    day.to_datetime(time)
        .to_zoned_datetime(now.time_zone().clone())
        .ok()
}

/// `None` if the time or its offset is out of range.
fn take_apart(text: &str) -> Option<Parts> {
    let clock = regex!(
        r"(?ix) (\bat\s+ | T)? (?<before>오전|오후|午前|午後)? \s*
          (?<hour>[0-9]{1,2}) : (?<minute>[0-9]{2}) (: (?<second>[0-9]{2}) (\.[0-9]+)? )? \s* (?<after>[ap]\.?m\.?)? \s*
          ( (?<utc>Z|UTC|GMT)? ( (?<sign>[+-]) (?<hours>[0-9]{1,2}) :? (?<minutes>[0-9]{2})? )? )"
    );
    let Some(found) = clock.captures(text) else {
        return Some(Parts {
            day: text.to_owned(),
            time: None,
            offset: None,
        });
    };
    let time = Time::new(
        hour_of_day(&found),
        number(&found, "minute"),
        number(&found, "second"),
        0,
    )
    .ok()?;
    let mut offset = found.name("utc").map(|_| Offset::UTC);
    if let Some(sign) = found.name("sign") {
        let minutes =
            i32::from(number(&found, "hours")) * 60 + i32::from(number(&found, "minutes"));
        let minutes_east = if sign.as_str() == "-" {
            -minutes
        } else {
            minutes
        };
        offset = Some(Offset::from_seconds(minutes_east * 60).ok()?);
    }
    Some(Parts {
        day: text.replacen(&found[0], " ", 1),
        time: Some(time),
        offset,
    })
}

fn hour_of_day(clock: &Captures) -> i8 {
    let hour = number(clock, "hour");
    let Some(half) = clock.name("before").or(clock.name("after")) else {
        return hour;
    };
    let is_afternoon =
        half.as_str().starts_with(['p', 'P']) || half.as_str().ends_with(['후', '後']);
    hour % HOURS_ON_A_CLOCK_FACE
        + if is_afternoon {
            HOURS_ON_A_CLOCK_FACE
        } else {
            0
        }
}

/// Zero for a part that was left out.
fn number(clock: &Captures, name: &str) -> i8 {
    clock
        .name(name)
        .and_then(|digits| digits.as_str().parse().ok())
        .unwrap_or_default()
}

/// Every date that the text could mean.
fn readings(day: &str) -> Vec<Date> {
    let noise = regex!(
        r"(?i)\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|\bat\b|\bof\b|\(.\)|[년월일年月日.,/\s-]"
    );
    let ordinal = regex!(r"(?i)([0-9])(st|nd|rd|th)\b");
    let month_name = regex!(r"\b([A-Za-z]{3})[A-Za-z]+");
    let compact = regex!(r"^([0-9]{4})([0-9]{2})([0-9]{2})$");
    let words = noise.replace_all(day, " ");
    let words = ordinal.replace_all(&words, "$1");
    let words = month_name.replace_all(&words, "$1");
    let words = plain::one_line(&compact.replace(words.trim(), "$1 $2 $3"));
    let mut dates = Vec::new();
    for format in [
        "%Y %m %d", "%Y %b %d", "%b %d %Y", "%d %b %Y", "%d %m %Y", "%m %d %Y",
    ] {
        if let Ok(date) = Date::strptime(format, &words)
            && date.year() >= EARLIEST_YEAR
            && !dates.contains(&date)
        {
            dates.push(date);
        }
    }
    dates
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seoul() -> TimeZone {
        TimeZone::get("Asia/Seoul").unwrap()
    }

    #[test]
    fn a_date_is_read_as_people_write_it() {
        let cases = [
            ("2027-03-04", "2027-03-04T00:00:00+09:00"),
            ("2027년 3월 4일 (목) 오후 3:05", "2027-03-04T15:05:00+09:00"),
            (
                "Thursday, March 4th, 2027 at 12:30 am",
                "2027-03-04T00:30:00+09:00",
            ),
            ("2027-03-04T20:00:00.5-05:00", "2027-03-05T10:00:00+09:00"),
            ("20270304", "2027-03-04T00:00:00+09:00"),
            ("13/03/2027", "2027-03-13T00:00:00+09:00"),
            ("03/03/2027", "2027-03-03T00:00:00+09:00"),
        ];
        for (text, expected) in cases {
            assert_eq!(written(&parse(text, &seoul()).unwrap()), expected, "{text}");
        }
    }

    #[test]
    fn a_doubtful_date_is_refused() {
        assert_eq!(
            parse("02/03/2027", &seoul()),
            Err(Problem::AmbiguousDate("02/03/2027".into()))
        );
        for text in ["soon", "27-03-04", "2027-02-30", "2027-03-04 25:00"] {
            assert_eq!(
                parse(text, &seoul()),
                Err(Problem::UnreadableDate(text.into()))
            );
        }
    }

    #[test]
    fn a_moment_keeps_the_precision_and_the_zone_of_its_sample() {
        let moment = parse("2027-03-04 08:05:09", &seoul()).unwrap();
        let cases = [
            ("2020-11-12", "2027-03-04"),
            ("Jul 08 2022", "Mar 04 2027"),
            ("2020-11-12 10:00", "2027-03-04 08:05"),
            ("2020-11-12 10:00:00 -0500", "2027-03-04 08:05:09 +0900"),
            ("2020-11-12T10:00:00+01:00", "2027-03-04T08:05:09+09:00"),
            ("2020-11-12T10:00:00.123Z", "2027-03-03T23:05:09Z"),
        ];
        for (sample, expected) in cases {
            assert_eq!(moment_spelled_like(sample, &moment).unwrap(), expected);
        }
    }

    #[test]
    fn a_date_is_spelled_like_its_neighbours() {
        let cases = [
            ("2020.11.12", Some("2027.03.04")),
            ("2020년 11월 12일", Some("2027년 3월 4일")),
            ("2020-11", Some("2027-03")),
            ("Nov 12, 2020", Some("Mar 4, 2027")),
            ("twelve", None),
        ];
        for (sample, expected) in cases {
            assert_eq!(
                spelled_like(sample, jiff::civil::date(2027, 3, 4)).as_deref(),
                expected
            );
        }
    }
}
