//! Which due time a job should claim. No I/O.

use jiff::{SignedDuration, Timestamp};

use crate::config::JobConfig;

/// Whether a job is to run now.
#[derive(Debug, PartialEq)]
pub(super) enum Due {
    NotYet,
    /// The newest due time. Any before it are passed over.
    Now(Timestamp),
    /// Every due time since the last is too old to catch up on.
    Missed,
    /// The clock was far ahead at the last one, and would keep the job silent until then.
    Rewound,
}

const FURTHEST_AHEAD: SignedDuration = SignedDuration::from_hours(24);

/// Only times after `last` count, so a clock that is set back a little brings no time round again.
pub(super) fn due(job: &JobConfig, last: Timestamp, now: Timestamp) -> Due {
    if last.duration_since(now) > FURTHEST_AHEAD {
        return Due::Rewound;
    }
    let next = |after| job.schedule.next_after(after, &job.timezone).filter(|it| *it <= now);
    if next(last).is_none() {
        return Due::NotYet;
    }
    let oldest = now.saturating_sub(job.catch_up).unwrap_or(Timestamp::MIN);
    std::iter::successors(next(last.max(oldest)), |due| next(*due))
        .last()
        .map_or(Due::Missed, Due::Now)
}

/// The due time that the next run will be for.
pub(super) fn next_due(job: &JobConfig, last: Timestamp, now: Timestamp) -> Option<Timestamp> {
    match due(job, last, now) {
        Due::Now(time) => Some(time),
        Due::NotYet => job.schedule.next_after(last, &job.timezone),
        Due::Missed | Due::Rewound => job.schedule.next_after(now, &job.timezone),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn job(schedule: &str) -> JobConfig {
        let keys = "name = 'a'\nchat = 'telegram:-1'\ntimezone = 'America/New_York'";
        toml::from_str(&format!("{keys}\nschedule = '{schedule}'")).unwrap()
    }

    fn at(time: &str) -> Timestamp {
        format!("2026-{time}:00Z").parse().unwrap()
    }

    /// Looks every ten minutes for twelve hours.
    fn fired(schedule: &str, from: &str) -> Vec<Timestamp> {
        let job = job(schedule);
        let mut last = at(from);
        let looks = (1..72).map(|step| at(from) + SignedDuration::from_mins(10 * step));
        let fired = looks.filter_map(|now| match due(&job, last, now) {
            Due::Now(time) => {
                last = time;
                Some(time)
            }
            _ => None,
        });
        fired.collect()
    }

    #[test]
    fn both_daylight_saving_nights_fire_once() {
        assert_eq!(fired("30 1 * * *", "03-08T03:00"), [at("03-08T06:30")]);
        assert_eq!(fired("30 2 * * *", "03-08T03:00"), [at("03-08T07:00")]);
        assert_eq!(fired("30 1 * * *", "11-01T03:00"), [at("11-01T05:30")]);
        assert_eq!(fired("30 2 * * *", "11-01T03:00"), [at("11-01T07:30")]);
    }

    #[test]
    fn downtime_gives_one_run_or_none() {
        let last = at("06-01T12:00");
        assert_eq!(due(&job("every 10m"), last, at("06-03T12:25")), Due::Now(at("06-03T12:20")));
        assert_eq!(due(&job("0 8 * * *"), last, at("06-03T12:25")), Due::Now(at("06-03T12:00")));
        assert_eq!(due(&job("0 8 * * *"), last, at("06-03T13:25")), Due::Missed);
    }

    #[test]
    fn the_next_run_is_one_to_catch_up_on_or_else_the_next_on_the_clock() {
        let next = |now| next_due(&job("0 8 * * *"), at("06-01T12:00"), at(now));
        assert_eq!(next("06-01T15:00"), Some(at("06-02T12:00")));
        assert_eq!(next("06-03T12:25"), Some(at("06-03T12:00")));
        assert_eq!(next("06-03T13:25"), Some(at("06-04T12:00")));
    }

    #[test]
    fn a_clock_set_back_repeats_nothing() {
        assert_eq!(due(&job("every 10m"), at("06-01T12:00"), at("06-01T11:50")), Due::NotYet);
        assert_eq!(due(&job("every 10m"), at("06-01T12:00"), at("06-01T12:00")), Due::NotYet);
        assert_eq!(due(&job("every 10m"), at("12-01T12:00"), at("06-01T12:00")), Due::Rewound);
    }
}
