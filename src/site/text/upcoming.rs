//! A time to come, as people type it in English, Korean or Japanese.
//!
//! Each reader takes its part out of the text. A word that none of them takes makes the whole unreadable, so that
//! nothing which was typed is silently dropped.

mod clock;
mod day;
mod numerals;
mod wait;
mod zone;

use super::dates;
use crate::site::problem::Problem;
use jiff::{ToSpan, ZonedDateTime};
use regex::regex;

/// The result is in the zone of `now`, and may have passed.
pub fn parse(typed: &str, now: &ZonedDateTime) -> Result<ZonedDateTime, Problem> {
    let unreadable = || Problem::UnreadableDate(typed.to_owned());
    let mut text = numerals::in_digits(typed);
    if let Some(wait) = wait::read(&text) {
        return now.checked_add(wait).map_err(|_| unreadable());
    }
    let zone = zone::take(&mut text)?.unwrap_or_else(|| now.time_zone().clone());
    let local_now = now.with_time_zone(zone.clone());
    let clock = clock::take(&mut text)?.ok_or_else(unreadable)?;
    let filler = regex!(r"(?i)\b(at|on|in|the)\b|[,、。]|에|쯤|경|의|の|に|頃|ごろ|\(\s*\)");
    let rest = filler.replace_all(&text, " ");
    let moment = if rest.trim().is_empty() {
        dates::next_time_of_day(clock.time, &local_now)
    } else {
        let has_passed_today = !clock.is_past_midnight && clock.time <= local_now.time();
        let mut date = day::read(rest.trim(), local_now.date(), has_passed_today)?;
        if clock.is_past_midnight {
            date = date.checked_add(1.day()).map_err(|_| unreadable())?;
        }
        date.to_datetime(clock.time).to_zoned_datetime(zone).ok()
    };
    Ok(moment
        .ok_or_else(unreadable)?
        .with_time_zone(now.time_zone().clone()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use jiff::tz::TimeZone;

    /// From noon in Seoul on Thursday, 4 March 2027.
    fn read(text: &str) -> Result<String, Problem> {
        let now = dates::parse("2027-03-04 12:00", &TimeZone::get("Asia/Seoul").unwrap()).unwrap();
        Ok(parse(text, &now)?.strftime("%m-%d %H:%M").to_string())
    }

    #[test]
    fn a_time_is_read_as_it_is_said() {
        let cases = [
            (
                "03-04 18:30",
                "18:30|6:30pm|6.30 PM|오늘 저녁 6시 반|午後6時半|１８：３０|18시 30분에|this evening at 6:30",
            ),
            (
                "03-05 12:00",
                "12:00|noon tomorrow|내일 정오|明日の正午|내일 낮 12시|friday 12pm",
            ),
            (
                "03-05 15:00",
                "내일 오후 3시|내일 오후 세 시|明日の15時|あした午後三時に|tomorrow 3pm|3 p.m. tomorrow|tomorrow afternoon at 3|금요일 15시",
            ),
            (
                "03-04 21:00",
                "tonight at 9|오늘 밤 9시|今夜9時|今晩九時|9pm|밤 아홉 시",
            ),
            (
                "03-05 00:00",
                "midnight|tonight at midnight|오늘 자정|오늘 밤 12시|今日の24時|12am",
            ),
            ("03-05 01:00", "새벽 1시|今日 25:00|오늘 밤 1시|深夜1時"),
            (
                "03-06 09:00",
                "모레 아침 9시|明後日の朝9時|day after tomorrow 9am|sat 9:00|3월 6일 9시|3月6日(土) 9時|March 6th at 9am|6 Mar 9:00|2027-03-06T09:00|6일 오전 9시|in 2 days at 9:00|3/6 9:00",
            ),
            (
                "03-08 09:00",
                "다음 주 월요일 9시|来週の月曜9時|next monday 9am|月曜日 9:00",
            ),
            ("03-11 09:00", "thursday 9am|다음주 목요일 오전 9시"),
            (
                "03-12 09:00",
                "다음 주 금요일 9시|来週金曜 9時|friday next week 9am",
            ),
            (
                "03-04 14:00",
                "in 2h|+2h|in two hours|2시간 뒤|두 시간 후에|2時間後|2 hours from now|in 120 min",
            ),
            ("03-06 01:00", "friday night at 1am|금요일 밤 새벽 1시"),
            ("03-06 00:00", "내일 저녁 12시"),
            ("03-04 12:30", "in half an hour|30분 후|30分後に"),
            (
                "03-04 13:30",
                "1시간 반 뒤|1時間半後|in 1h 30m|in an hour and a half",
            ),
            (
                "03-04 18:00",
                "9:00 UTC|9am GMT|09:00Z|10:00 +01:00|10:00 Europe/Berlin|10am CET|18:00 KST|日本時間18時|한국 시간 오후 6시|4am EST|1am PT|10am Berlin time|10:00 UTC+1",
            ),
        ];
        for (expected, texts) in cases {
            for text in texts.split('|') {
                assert_eq!(read(text).as_deref(), Ok(expected), "{text}");
            }
        }
    }

    #[test]
    fn what_could_mean_two_times_or_none_is_refused() {
        for text in ["내일 3시", "tomorrow at 5", "明日3時"] {
            assert!(
                matches!(read(text), Err(Problem::AmbiguousHour(_))),
                "{text}"
            );
        }
        for text in ["9:00 CST", "9:00 IST"] {
            assert!(
                matches!(read(text), Err(Problem::AmbiguousZone(_))),
                "{text}"
            );
        }
        for text in ["4/5 9:00", "next friday 9am"] {
            assert!(
                matches!(read(text), Err(Problem::AmbiguousDay(..))),
                "{text}"
            );
        }
        for text in [
            "soon",
            "christmas 9am",
            "tomorrow",
            "13:00 am",
            "9:75",
            "9:00 Mars/Olympus",
            "9:00 or later",
            "2월 30일 9시",
            "9:00 XYZ",
        ] {
            assert!(
                matches!(read(text), Err(Problem::UnreadableDate(_))),
                "{text}"
            );
        }
    }
}
