//! Adapters. They translate and deliver, and decide nothing.

mod attachment;
mod discord;
#[cfg(any(test, feature = "fuzzing"))]
pub mod fuzzing;
mod local;
mod markup;
mod pace;
mod request;
mod retry;
mod telegram;
#[cfg(test)]
mod test_payloads;
mod typed;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use local::{Cast, Local, Reading, Update};
pub use typed::Heard;

use self::discord::Discord;
use self::telegram::{Menus, Telegram};
use crate::chat::{Badge, Network, Platform, Stopped};
use crate::config::Config;
use crate::policy::{ADMIN, Holder};

/// The platforms that `config` turns on. Nothing is contacted yet.
pub fn configured(config: &Config) -> Result<Vec<Arc<dyn Platform>>, Stopped> {
    let token = |variable: &str| {
        let unset = || Stopped(format!("the variable {variable} is not set"));
        config.secrets.get(variable).cloned().ok_or_else(unset)
    };
    let mut platforms: Vec<Arc<dyn Platform>> = Vec::new();
    if let Some(table) = &config.telegram {
        platforms.push(Arc::new(Telegram::new(
            table,
            token(&table.token_env)?,
            Menus::of(config),
        )?));
    }
    if let Some(table) = &config.discord {
        let discord = Discord::new(
            table,
            token(&table.token_env)?,
            approving_roles(config),
            config.language,
        )?;
        platforms.push(Arc::new(discord));
    }
    Ok(platforms)
}

/// The Discord roles that a card may have to notify.
fn approving_roles(config: &Config) -> BTreeSet<i64> {
    let of_rules = config.all_rules().flat_map(|rule| rule.approvers.iter().flatten());
    let of_jobs = config.jobs.iter().flat_map(|job| &job.approvers);
    let names = of_rules.chain(of_jobs).map(String::as_str).chain([ADMIN]);
    let holders =
        names.collect::<BTreeSet<_>>().into_iter().flat_map(|name| config.all_holders(name));
    let on_discord = holders.filter_map(|holder| match *holder {
        Holder::Badge(Badge { network: Network::DISCORD, id }) => Some(id.number()),
        _ => None,
    });
    on_discord.collect()
}
