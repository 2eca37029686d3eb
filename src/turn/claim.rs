//! The first admin claims the role with a one-time code, so that nobody hunts for ids.

use secrecy::ExposeSecret;

use super::Gateway;
use crate::chat::{Body, Incoming, Phrase, SenderKind};
use crate::config::Config;
use crate::store::{Claim, NewPost, Result};
use crate::token::digest;

impl Gateway {
    /// Returns whether the message holds the code. Such a message never reaches the model.
    pub(super) fn take_claim(&self, config: &Config, message: &Incoming) -> Result<bool> {
        let Some(code) = config.claim_code() else { return Ok(false) };
        let code = code.expose_secret();
        if !message
            .text
            .raw()
            .split(|c: char| c.is_whitespace() || c == '`')
            .any(|it| it.eq_ignore_ascii_case(code))
        {
            return Ok(false);
        }
        let claim = Claim { by: message.sender.id, place: message.place.clone() };
        let is_first = message.sender.kind == SenderKind::Person
            && self.store.write_synced(|db| {
                let is_first = db.add_claim(&digest(&[code]), &claim)?;
                if is_first {
                    let welcome = config.language.fill(Phrase::Claimed, &[&claim.by.to_string()]);
                    db.post(
                        NewPost::notice(claim.place.address, Some(message.id)),
                        &Body::text(welcome),
                    )?;
                }
                Ok(is_first)
            })?;
        if is_first {
            tracing::warn!(user = %claim.by, chat = %claim.place.address, "the role `admin` was claimed");
            if let Err(error) = self.replace_setup(config.clone()) {
                tracing::error!(%error, "the claim takes effect at the next start");
            }
        }
        Ok(true)
    }
}
