//! Small facts, such as whether tools are paused.

use std::collections::BTreeSet;

use jiff::Timestamp;
use rusqlite::params;

use super::Result;
use super::json::{now, time};
use crate::chat::{NativeId, Network, UserId};

subject! {
    /// Small facts about the gateway as a whole.
    Meta, meta
}

impl Meta<'_> {
    /// Records the bot's account on its network, and returns the id that was recorded before.
    pub fn replace_account(&self, account: UserId) -> Result<Option<NativeId>> {
        let key = format!("account {}", account.network.as_str());
        let sql = "SELECT CAST(value AS INTEGER) FROM meta WHERE key = ?";
        let former = self.db.one(sql, [&key], |row| row.get(0).map(NativeId::new))?;
        self.db.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", [key, account.id.to_string()])?;
        Ok(former)
    }

    /// Whether `/pause` is in force for the whole gateway, or for `community`.
    pub fn is_paused(&self, community: Option<&str>) -> Result<bool> {
        let sql =
            "SELECT count(*) FROM meta WHERE key IN ('paused', 'paused ' || ?) AND value = '1'";
        Ok(self.db.count(sql, [community])? > 0)
    }

    /// Puts `/pause` in force or lifts it, for `community` or with `None` for the whole gateway.
    pub fn set_paused(&self, community: Option<&str>, paused: bool) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO meta VALUES (coalesce('paused ' || ?, 'paused'), ?)";
        self.db.run(sql, params![community, if paused { "1" } else { "0" }]).map(drop)
    }

    /// The time up to which `network` has handed every event over.
    pub fn checkpoint(&self, network: Network) -> Result<Option<Timestamp>> {
        let sql = "SELECT CAST(value AS INTEGER) FROM meta WHERE key = 'checkpoint ' || ?";
        self.db.one(sql, [network.as_str()], |row| time(row, 0))
    }

    /// Records that `network` has handed over every event up to `at`.
    pub fn set_checkpoint(&self, network: Network, at: Timestamp) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO meta VALUES ('checkpoint ' || ?, ?)";
        self.db.run(sql, params![network.as_str(), at.as_millisecond()]).map(drop)
    }

    /// The tables of the dependencies that the staff have been told are down.
    pub fn outages(&self) -> Result<BTreeSet<String>> {
        let sql = "SELECT value FROM meta WHERE key GLOB 'down *'";
        Ok(self.db.all(sql, [], |row| row.get(0))?.into_iter().collect())
    }

    /// Adds `table` to the `outages`, or takes it out.
    pub fn set_outage(&self, table: &str, is_down: bool) -> Result<()> {
        let sql = match is_down {
            true => "INSERT OR REPLACE INTO meta VALUES ('down ' || ?1, ?1)",
            false => "DELETE FROM meta WHERE key = 'down ' || ?1",
        };
        self.db.run(sql, [table]).map(drop)
    }

    /// True only once for each `key`, across restarts.
    pub fn is_first_time(&self, key: &str) -> Result<bool> {
        Ok(self.db.run("INSERT OR IGNORE INTO meta VALUES (?, '')", [key])? > 0)
    }

    /// Changes one row, since only a real write shows that the disk takes one.
    pub fn touch(&self) -> Result<()> {
        self.db
            .run("INSERT OR REPLACE INTO meta VALUES ('touched', ?)", [now().to_string()])
            .map(drop)
    }
}
