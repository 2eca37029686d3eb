//! Who has just been answered, and so needs no mention for a while. A restart forgets them.

use std::time::Instant;

use dashmap::DashMap;

use crate::chat::{Address, UserId};
use crate::config::PlaceSettings;
/// Each person's last answer in each session, while it spares them a mention.
#[derive(Default)]
pub struct FollowUps(DashMap<(Address, UserId), Instant>);

impl FollowUps {
    /// Notes that `person` has been answered in the place of `settings`.
    pub fn open(&self, settings: PlaceSettings<'_>, person: UserId) {
        let end = Instant::now().checked_add(settings.follow_up());
        if let Some(end) = end.filter(|_| !settings.follow_up().is_zero()) {
            self.0.retain(|_, end| *end > Instant::now());
            self.0.insert((settings.address, person), end);
        }
    }

    /// Whether `person` needs no mention in `session` now.
    pub fn is_open(&self, session: Address, person: UserId) -> bool {
        self.0.get(&(session, person)).is_some_and(|end| *end > Instant::now())
    }
}
