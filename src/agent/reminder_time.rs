//! Reads the time that a reminder is asked for.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use crate::config::parse_duration;

const FURTHEST_DAYS: i64 = 366;

/// Why a text gives no time for a reminder.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum BadTime {
    #[error("`at` is neither a time such as 2030-01-31T09:00 nor a delay such as 2h")]
    Unreadable,
    #[error("that time has passed; it is now {0}")]
    Past(String),
    #[error("that is more than {FURTHEST_DAYS} days ahead; it is now {0}")]
    TooFar(String),
}

/// The moment that `at` names: an RFC 3339 time, a time of day in `zone`, or a delay from `now`.
pub(super) fn due_time(at: &str, zone: &TimeZone, now: Timestamp) -> Result<Timestamp, BadTime> {
    let due = moment(at, zone, now).ok_or(BadTime::Unreadable)?;
    if due <= now {
        Err(BadTime::Past(local_time(now, zone)))
    } else if due.duration_since(now) > SignedDuration::from_hours(FURTHEST_DAYS * 24) {
        Err(BadTime::TooFar(local_time(now, zone)))
    } else {
        Ok(due)
    }
}

/// Such as `Thu 2030-01-31 09:00 Asia/Taipei`. The day of the week shows up a date that is one off.
pub(super) fn local_time(time: Timestamp, zone: &TimeZone) -> String {
    time.to_zoned_datetime(zone.clone()).strftime("%a %Y-%m-%d %H:%M %:Q").to_string()
}

/// Only a time has a colon, so `09:00:00` is not nine hours and a bare date is not its midnight.
fn moment(at: &str, zone: &TimeZone, now: Timestamp) -> Option<Timestamp> {
    if !at.contains(':') {
        return now.checked_add(parse_duration(at.strip_prefix("in ").unwrap_or(at)).ok()?).ok();
    }
    at.parse().ok().or_else(|| zone.to_timestamp(at.parse::<DateTime>().ok()?).ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_berlin(at: &str) -> Result<String, BadTime> {
        let now = "2030-03-30T12:00:00Z".parse().unwrap();
        due_time(at, &TimeZone::get("Europe/Berlin").unwrap(), now).map(|it| it.to_string())
    }

    #[test]
    fn each_form_is_read() {
        for (at, due) in [
            ("2h", "2030-03-30T14:00:00Z"),
            ("in 1d 30m", "2030-03-31T12:30:00Z"),
            ("2030-03-31T09:00:00+08:00", "2030-03-31T01:00:00Z"),
            ("2030-03-30 18:00", "2030-03-30T17:00:00Z"),
            // Summer time begins that night, and skips half past two.
            ("2030-03-31T18:00", "2030-03-31T16:00:00Z"),
            ("2030-03-31T02:30", "2030-03-31T01:30:00Z"),
        ] {
            assert_eq!(in_berlin(at).as_deref(), Ok(due), "{at}");
        }
    }

    #[test]
    fn what_would_be_a_guess_is_refused() {
        for at in ["", "soon", "09:00:00", "2030-04-01", "-2h", "0s", "2030-02-30T09:00", "明天"]
        {
            assert_eq!(in_berlin(at), Err(BadTime::Unreadable), "{at}");
        }
    }

    #[test]
    fn a_time_out_of_range_is_told_the_present() {
        let now = || "Sat 2030-03-30 13:00 Europe/Berlin".to_owned();
        assert_eq!(in_berlin("2030-03-30T12:59"), Err(BadTime::Past(now())));
        assert_eq!(in_berlin("367d"), Err(BadTime::TooFar(now())));
    }
}
