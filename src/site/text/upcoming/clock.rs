//! A time of day: `18:30`, `3pm`, `오후 3시 반`, `今夜9時`, `noon`.

use crate::site::problem::Problem;
use jiff::civil::Time;
use regex::{Captures, regex};

const HALF_A_DAY: i8 = 12;
const A_DAY: i8 = 24;
/// Up to this hour, "at 3" as likely means the afternoon, and "at night" means after midnight.
const LAST_SMALL_HOUR: i8 = 6;

pub struct Clock {
    pub time: Time,
    /// It belongs to the night of the day that was named, and so to the next date.
    pub is_past_midnight: bool,
}

#[derive(Clone, Copy)]
enum PartOfDay {
    Morning,
    Afternoon,
    Evening,
    /// `낮 11시` and `낮 2시` are both in daylight.
    Daytime,
    Night,
}

pub fn take(text: &mut String) -> Result<Option<Clock>, Problem> {
    let unreadable = Problem::UnreadableDate(text.clone());
    spell_out(text);
    let shapes = [
        regex!(r"T?(?<hour>\d\d?):(?<minute>\d\d)(:\d\d)?"),
        regex!(r"(?<spoken>)(?<hour>\d\d?) ?[시時]( ?(?<minute>\d\d?) ?[분分]| ?(?<half>[반半]))?"),
        regex!(r"(?i)(?<hour>\d\d?)(\.(?<minute>\d\d))? ?(?<stays>[ap]\.?m\b)"),
        regex!(r"(?i)(?<spoken>)\bat (?<hour>\d\d?)\b( o'?clock)?"),
        regex!(
            r"(?i)(?<spoken>)(?<hour>\d\d?) (?:o'?clock|(?<stays>(in the )?(morning|afternoon|evening|night)))"
        ),
    ];
    let whole = text.clone();
    let Some(found) = shapes.iter().find_map(|shape| shape.captures(&whole)) else {
        return Ok(None);
    };
    let stays = found.name("stays").map_or("", |word| word.as_str());
    text.replace_range(found.get_match().range(), &format!(" {stays}"));
    let minute = if found.name("half").is_some() {
        30
    } else {
        number(&found, "minute")
    };
    let typed_hour = number(&found, "hour");
    let hour = match take_parts_of_day(text)[..] {
        [PartOfDay::Morning, .., PartOfDay::Night]
            if typed_hour % HALF_A_DAY <= LAST_SMALL_HOUR =>
        {
            typed_hour % HALF_A_DAY + A_DAY
        }
        [part, ..] => hour_in(part, typed_hour).ok_or(unreadable.clone())?,
        [] if found.name("spoken").is_some() && is_a_small_hour(&found) => {
            return Err(Problem::AmbiguousHour(typed_hour));
        }
        [] => typed_hour,
    };
    // In Japan, 25:00 is one in the morning after.
    if hour > A_DAY + LAST_SMALL_HOUR {
        return Err(unreadable);
    }
    let time = Time::new(hour % A_DAY, minute, 0, 0).map_err(|_| unreadable)?;
    Ok(Some(Clock {
        time,
        is_past_midnight: hour >= A_DAY,
    }))
}

/// Words that hold a time, or both a day and a part of it.
fn spell_out(text: &mut String) {
    let words = [
        (regex!(r"(?i)\b(12 ?)?(noon|midday)\b|정오|正午"), " 12:00 "),
        (regex!(r"(?i)\b(12 ?)?midnight\b|자정"), " 24:00 "),
        (regex!(r"(?i)\btonight\b|今夜|今晩"), " today night "),
        (
            regex!(r"(?i)\bthis (morning|afternoon|evening)"),
            " today $1 ",
        ),
        (regex!("今朝"), " today morning "),
    ];
    for (word, plainly) in words {
        *text = word.replace_all(text, plainly).into_owned();
    }
}

fn take_parts_of_day(text: &mut String) -> Vec<PartOfDay> {
    let parts = [
        (
            PartOfDay::Morning,
            regex!(r"(?i)\ba\.?m\b\.?|\bmorning\b|오전|아침|새벽|午前|早?朝"),
        ),
        (PartOfDay::Evening, regex!(r"(?i)\bevening\b|저녁|夕方")),
        (
            PartOfDay::Afternoon,
            regex!(r"(?i)\bp\.?m\b\.?|\bafternoon\b|오후|午後"),
        ),
        (PartOfDay::Daytime, regex!("낮|점심|お?昼")),
        (PartOfDay::Night, regex!(r"(?i)\bnight\b|밤|深?夜中?|晩")),
    ];
    let mut named = Vec::new();
    for (part, words) in parts {
        if words.is_match(text) {
            named.push(part);
            *text = words.replace_all(text, " ").into_owned();
        }
    }
    named
}

/// `None` for an hour that the part of the day does not have, as in `13:00 am`.
fn hour_in(part: PartOfDay, hour: i8) -> Option<i8> {
    match part {
        PartOfDay::Morning if hour > HALF_A_DAY => None,
        PartOfDay::Morning => Some(hour % HALF_A_DAY),
        _ if hour > HALF_A_DAY => Some(hour),
        PartOfDay::Daytime if hour > LAST_SMALL_HOUR => Some(hour),
        PartOfDay::Night if hour % HALF_A_DAY < LAST_SMALL_HOUR => Some(hour % HALF_A_DAY + A_DAY),
        PartOfDay::Evening if hour == HALF_A_DAY => Some(A_DAY),
        PartOfDay::Afternoon | PartOfDay::Evening | PartOfDay::Daytime | PartOfDay::Night => {
            Some(hour % HALF_A_DAY + HALF_A_DAY)
        }
    }
}

/// A leading zero shows a 24-hour clock.
fn is_a_small_hour(clock: &Captures) -> bool {
    !clock["hour"].starts_with('0') && number(clock, "hour") <= LAST_SMALL_HOUR
}

/// Zero for a part that was left out.
fn number(clock: &Captures, name: &str) -> i8 {
    clock
        .name(name)
        .and_then(|digits| digits.as_str().parse().ok())
        .unwrap_or_default()
}
