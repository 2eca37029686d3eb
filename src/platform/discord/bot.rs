//! The parts of the Discord adapter that receiving and sending share.

use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;
use secrecy::SecretString;

use super::cdn::Cdn;
use super::directory::Directory;
use super::rest::Rest;
use super::sending::Sending;
use crate::chat::Stopped;
use crate::config::DiscordConfig;
use crate::health::Monitor;
use crate::i18n::Language;

/// One bot on Discord.
pub struct Discord {
    pub(super) rest: Arc<Rest>,
    pub(super) sending: Sending,
    pub(super) cdn: Cdn,
    pub(super) pace: bool,
    pub(super) message_content: bool,
    /// Of the menu, and of the line for an interaction that the core never answered.
    pub(super) language: Language,
    /// The roles that cards notify, for `doctor` to look at.
    pub(super) approving_roles: BTreeSet<i64>,
    pub(super) directory: Mutex<Directory>,
    pub(super) monitor: Monitor,
}

impl Discord {
    /// Sets the bot up. Nothing is contacted yet.
    pub fn new(
        config: &DiscordConfig,
        token: SecretString,
        approving_roles: BTreeSet<i64>,
        language: Language,
    ) -> Result<Self, Stopped> {
        let rest = Arc::new(Rest::new(config, token)?);
        Ok(Self {
            sending: Sending::new(Arc::clone(&rest)),
            cdn: Cdn::new(&config.api_url),
            pace: config.pace,
            message_content: config.message_content,
            language,
            approving_roles,
            directory: Mutex::default(),
            monitor: Monitor::default(),
            rest,
        })
    }
}
