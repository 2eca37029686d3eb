//! When a job is due: a cron pattern in a time zone, or an interval.

use std::sync::Arc;
use std::time::Duration;

use croner::Cron;
use croner::errors::CronError;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Deserialize;

use super::values::{BadDuration, parse_duration};

/// When a job is due.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub enum Schedule {
    Cron(Arc<Cron>),
    /// Counted from the Unix epoch, so that a restart does not shift it.
    Every(Duration),
}

/// Why a text is not a schedule.
#[derive(Debug, thiserror::Error)]
pub enum ScheduleError {
    #[error(transparent)]
    Interval(#[from] BadDuration),
    #[error("the shortest interval is \"every 1s\"")]
    TooShort,
    #[error(
        "{0}; write a cron pattern such as \"0 9 * * *\", or an interval such as \"every 30m\""
    )]
    Cron(CronError),
    #[error("`{0}` is never due; check its day and month")]
    NeverDue(String),
}

impl TryFrom<String> for Schedule {
    type Error = ScheduleError;

    fn try_from(text: String) -> Result<Self, ScheduleError> {
        let text = text.trim().to_lowercase();
        let schedule = match text.strip_prefix("every").map(parse_duration).transpose()? {
            Some(interval) if interval.as_secs() == 0 => return Err(ScheduleError::TooShort),
            Some(interval) => Self::Every(interval),
            None => Self::Cron(Arc::new(text.parse().map_err(ScheduleError::Cron)?)),
        };
        match schedule.next_after(Timestamp::now(), &Zone::default()) {
            Some(_) => Ok(schedule),
            None => Err(ScheduleError::NeverDue(text)),
        }
    }
}

impl Schedule {
    /// The first time later than `after` at which it is due, if there is one.
    pub fn next_after(&self, after: Timestamp, zone: &Zone) -> Option<Timestamp> {
        match self {
            Self::Cron(cron) => {
                let whole_second = Timestamp::from_second(after.as_second()).ok()?;
                let next = cron
                    .find_next_occurrence(&whole_second.to_zoned_datetime(zone.0.clone()), false);
                next.ok().map(|it| it.timestamp()).filter(|next| *next > after)
            }
            Self::Every(interval) => {
                let step = i64::try_from(interval.as_secs()).ok()?;
                Timestamp::from_second((after.as_second().div_euclid(step) + 1).checked_mul(step)?)
                    .ok()
            }
        }
    }
}

/// The time zone of a cron pattern. The default is UTC.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Zone(pub TimeZone);

impl Default for Zone {
    fn default() -> Self {
        Self(TimeZone::UTC)
    }
}

/// A name that is in no time zone database.
#[derive(Debug, thiserror::Error)]
#[error(
    "`{0}` is not a time zone here; write an IANA name such as \"Europe/Berlin\", and install tzdata"
)]
pub struct UnknownZone(String);

impl TryFrom<String> for Zone {
    type Error = UnknownZone;

    fn try_from(name: String) -> Result<Self, UnknownZone> {
        TimeZone::get(name.trim()).map(Self).map_err(|_| UnknownZone(name))
    }
}
