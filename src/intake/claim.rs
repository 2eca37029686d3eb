//! The first admin claims the role with a one-time code, so that nobody hunts for ids.

use secrecy::ExposeSecret;

use crate::chat::{Body, Incoming, SenderKind};
use crate::config::Config;
use crate::domain::NewPost;
use crate::i18n::Phrase;
use crate::services::CurrentServices;
use crate::store::{Claim, Result, Store};
use crate::token::digest;

/// The claim code, if `message` holds it.
pub(super) fn code_in<'a>(config: &'a Config, message: &Incoming) -> Option<&'a str> {
    config
        .claim_code()
        .filter(|_| config.holds_claim_code(message.text.raw()))
        .map(ExposeSecret::expose_secret)
}

/// Makes the sender of `message` an admin, if they are the first to give `code`.
pub(super) fn take_claim(
    store: &Store,
    services: &CurrentServices,
    config: &Config,
    message: &Incoming,
    code: &str,
) -> Result<()> {
    let claim = Claim { by: message.sender.id, place: message.place.clone() };
    let is_first = message.sender.kind == SenderKind::Person
        && store.write_synced(|db| {
            let is_first = db.claims().add(&digest(&[code]), &claim)?;
            if is_first {
                let welcome = config
                    .at(claim.place.address)
                    .language
                    .say(Phrase::Claimed { who: &claim.by.to_string() });
                db.outbox().post(
                    NewPost::notice(claim.place.address, Some(message.id)),
                    &Body::text(welcome),
                )?;
            }
            Ok(is_first)
        })?;
    if is_first {
        tracing::warn!(user = %claim.by, chat = %claim.place.address, "the role `admin` was claimed");
        if let Err(error) = services.replace(config.clone(), store) {
            tracing::error!(%error, "the claim takes effect at the next start");
        }
    }
    Ok(())
}
