//! The parts of the Telegram adapter that receiving and sending share.

use std::sync::Arc;

use secrecy::SecretString;

use super::admins::Admins;
use super::api::Api;
use super::menu::Menus;
use super::outbound::Outbound;
use crate::chat::Stopped;
use crate::config::TelegramConfig;
use crate::health::Monitor;

/// One bot on Telegram.
pub struct Telegram {
    pub(super) api: Arc<Api>,
    pub(super) outbound: Outbound,
    pub(super) admins: Admins,
    pub(super) menus: Menus,
    pub(super) monitor: Monitor,
}

impl Telegram {
    /// Sets the bot up. Nothing is contacted yet.
    pub fn new(
        config: &TelegramConfig,
        token: SecretString,
        menus: Menus,
    ) -> Result<Self, Stopped> {
        let api = Arc::new(Api::new(config, token)?);
        let outbound = Outbound::new(Arc::clone(&api), config.pace);
        Ok(Self {
            outbound,
            admins: Admins::new(Arc::clone(&api)),
            menus,
            api,
            monitor: Monitor::default(),
        })
    }
}
