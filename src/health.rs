//! How something that the gateway depends on is doing: a platform, a model or an MCP server.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;
use prometheus_client::metrics::histogram::Histogram;

/// The upper bounds of the buckets for latency, in seconds.
const BUCKETS: [f64; 11] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, 180.0];

/// Whether something works.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// It has neither worked nor failed yet.
    Untried,
    Up,
    /// It is failing in a way that may pass by itself.
    Failing,
    /// It fails until the operator mends something.
    Broken,
}

impl State {
    /// Whether its last attempt failed.
    pub fn is_down(self) -> bool {
        matches!(self, Self::Failing | Self::Broken)
    }
}

/// One error, which reads `cause; remedy` as all of the gateway's do.
#[derive(Clone, Debug)]
pub struct Trouble {
    pub at: Timestamp,
    pub text: String,
}

impl Trouble {
    /// The cause, and the remedy if the error gives one.
    pub fn cause_and_remedy(&self) -> (&str, Option<&str>) {
        // A server's words may hold a semicolon too, but they come first, in brackets.
        let start = self.text.rfind("); ").map(|at| at + 1).or_else(|| self.text.find("; "));
        match start.and_then(|at| self.text.split_at_checked(at)) {
            Some((cause, remedy)) => (cause, remedy.strip_prefix("; ")),
            None => (&self.text, None),
        }
    }
}

/// `error` without the words of a server that it quotes in brackets, which may repeat a prompt.
pub fn without_quote(error: &str) -> String {
    match (error.split_once(" ("), error.rsplit_once(')')) {
        (Some((before, _)), Some((_, after))) => format!("{before}{after}"),
        _ => error.to_owned(),
    }
}

/// What a `Monitor` knows at one moment.
#[derive(Clone, Debug)]
pub struct Condition {
    pub state: State,
    /// When it went up or down.
    pub since: Timestamp,
    /// It is kept after a recovery.
    pub last_error: Option<Trouble>,
    pub errors: u64,
    /// How many attempts have failed since it last worked.
    pub failures_in_a_row: u32,
}

/// Where the code that uses something reports how that went. Clones share one record.
#[derive(Clone, Debug)]
pub struct Monitor {
    condition: Arc<Mutex<Condition>>,
    latency: Histogram,
}

impl Default for Monitor {
    fn default() -> Self {
        let condition = Condition {
            state: State::Untried,
            since: Timestamp::now(),
            last_error: None,
            errors: 0,
            failures_in_a_row: 0,
        };
        Self { condition: Arc::new(Mutex::new(condition)), latency: Histogram::new(BUCKETS) }
    }
}

impl Monitor {
    /// It has just worked.
    pub fn worked(&self) {
        let mut condition = self.condition.lock();
        if condition.state != State::Up {
            condition.state = State::Up;
            condition.since = Timestamp::now();
            condition.failures_in_a_row = 0;
        }
    }

    /// It has failed in a way that may pass.
    pub fn failed(&self, error: impl ToString) {
        self.go_down(State::Failing, error);
    }

    /// It has failed in a way that only the operator can mend.
    pub fn broke(&self, error: impl ToString) {
        self.go_down(State::Broken, error);
    }

    /// One request went wrong, which says nothing of the next.
    pub fn erred(&self, error: impl ToString) {
        let mut condition = self.condition.lock();
        condition.errors += 1;
        // While it is down, the cause of that matters more.
        if !condition.state.is_down() {
            condition.last_error = Some(Trouble { at: Timestamp::now(), text: error.to_string() });
        }
    }

    /// Counts a request that took so long.
    pub fn took(&self, time: Duration) {
        self.latency.observe(time.as_secs_f64());
    }

    /// How it stands now.
    pub fn condition(&self) -> Condition {
        self.condition.lock().clone()
    }

    /// How long its requests have taken.
    pub fn latency(&self) -> &Histogram {
        &self.latency
    }

    fn go_down(&self, state: State, error: impl ToString) {
        let at = Timestamp::now();
        let mut condition = self.condition.lock();
        if !condition.state.is_down() {
            condition.since = at;
        }
        condition.state = state;
        condition.errors += 1;
        condition.failures_in_a_row = condition.failures_in_a_row.saturating_add(1);
        condition.last_error = Some(Trouble { at, text: error.to_string() });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUOTING: &str = "it refused (bad input; you said (hi); no); check the key; or wait";

    #[test]
    fn the_remedy_begins_after_the_servers_words() {
        let check = |text: &str, expected: (&str, Option<&str>)| {
            assert_eq!(
                Trouble { at: Timestamp::UNIX_EPOCH, text: text.into() }.cause_and_remedy(),
                expected
            );
        };
        check(
            QUOTING,
            ("it refused (bad input; you said (hi); no)", Some("check the key; or wait")),
        );
        check("no token; set one (code 4)", ("no token", Some("set one (code 4)")));
        check("it hung up", ("it hung up", None));
    }

    #[test]
    fn a_quote_is_left_out_whole() {
        assert_eq!(without_quote(QUOTING), "it refused; check the key; or wait");
        assert_eq!(without_quote("it hung up"), "it hung up");
    }

    #[test]
    fn an_outage_keeps_its_start_and_its_cause() {
        let monitor = Monitor::default();
        monitor.failed("first");
        let began = monitor.condition().since;
        monitor.broke("second");
        monitor.erred("a mere request");
        let down = monitor.condition();
        assert_eq!((down.state, down.since, down.errors), (State::Broken, began, 3));
        monitor.worked();
        let up = monitor.condition();
        assert_eq!((up.state, up.failures_in_a_row), (State::Up, 0));
        assert_eq!(up.last_error.unwrap().text, "second");
    }
}
