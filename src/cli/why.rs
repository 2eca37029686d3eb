//! `doorkeep why`.

use clap::{Args, value_parser};

use super::arguments::Listing;
use super::failure::Failure;
use super::output::print;
use crate::chat::{Address, MessageId, UserId, clock};
use crate::domain::Fate;
use crate::i18n::Language;
use crate::store::{FateFilter, FateRecord};

/// The arguments of `doorkeep why`.
#[derive(Args)]
pub struct Options {
    /// A message's id, or the link to it
    #[arg(value_parser = |it: &str| MessageId::in_link(it).ok_or("give a message's id, or the link to it"))]
    message: Option<MessageId>,
    /// A chat with its threads and topics, or one of those
    #[arg(long, value_name = "CHAT")]
    chat: Option<Address>,
    /// The messages of this person, such as telegram:1001
    #[arg(long, value_name = "ID")]
    person: Option<UserId>,
    /// The messages that met this fate
    #[arg(long, value_enum, hide_possible_values = true)]
    fate: Option<Fate>,
    /// How many to list, newest first
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    limit: u32,
    #[command(flatten)]
    listing: Listing,
}

/// Prints what became of recent messages.
pub fn run(
    Options { message, chat, person, fate, limit, listing }: Options,
) -> Result<(), Failure> {
    let (_, store) = listing.file.inspect()?;
    let filter = FateFilter { chat, person, message, fate, before: None };
    let records = store.read(|db| db.fates().newest(&filter, limit))?;
    if records.is_empty() && !listing.format.json {
        print(
            "No such message is on record from the last three days. If it is newer, the platform did \
             not pass it on, and `doorkeep doctor` may say why.",
        );
        return Ok(());
    }
    listing.format.list(&records, ["TIME", "CHAT", "MESSAGE", "SENDER", "FATE", "WHY"], |it| {
        [
            clock(it.at),
            it.session.to_string(),
            it.message.0.to_string(),
            it.sender.to_string(),
            it.fate.name(),
            explanation(it),
        ]
    });
    Ok(())
}

fn explanation(record: &FateRecord) -> String {
    let sentence = Language::English.say(record.fate.into());
    let parts = [Some(sentence.as_str()), record.fate.remedy(), record.detail.as_deref()];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
