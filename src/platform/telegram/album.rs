//! An album arrives as one update for each item, with nothing to mark the last.

use crate::chat::{Incoming, Untrusted};

/// What an album holds at most.
pub const MOST_ITEMS: usize = 10;

/// One message with every item. It has the id of the first with a caption, which an edit will name.
pub fn merge(items: Vec<Incoming>) -> Option<Incoming> {
    let captioned = || items.iter().filter(|it| !it.text.raw().is_empty());
    let captions: Vec<_> = captioned().map(|it| it.text.raw()).collect();
    Some(Incoming {
        text: Untrusted::new(captions.join("\n")),
        addressed: items.iter().any(|it| it.addressed),
        forwarded: items.iter().any(|it| it.forwarded),
        quote: items.iter().find_map(|it| it.quote.clone()),
        attachments: items.iter().flat_map(|it| it.attachments.clone()).collect(),
        ..captioned().next().or(items.first())?.clone()
    })
}
