//! How the fields of a row read, in the list and on a call's page.

use jiff::Timestamp;
use maud::{Markup, html};

use crate::console::names;
use crate::gate::{Event, Party, Record};

/// Every outcome, by the stage at which it comes about.
pub const STAGES: [(&str, &[Event]); 4] = {
    use Event::*;
    [
        ("At the gate", &[Allowed, Refused, Asked, Joined]),
        ("On a card", &[Endorsed, PressRefused, Approved, Denied, Expired, Cancelled]),
        ("After running", &[Done, Failed, Unknown]),
        ("Otherwise", &[Granted, Revoked, Paused, Resumed, Configured]),
    ]
};

/// What `event` means, in a sentence.
pub fn meaning(event: Event) -> &'static str {
    match event {
        Event::Allowed => "The gate let it run without a card.",
        Event::Refused => "The gate turned it away.",
        Event::Asked => "A card asked for approval.",
        Event::Joined => "It was asked for again while its card was open.",
        Event::Endorsed => "One approval was counted, and more were needed.",
        Event::PressRefused => "Someone pressed who may not decide it. That changed nothing.",
        Event::Approved => "It had all the approvals that it needed.",
        Event::Denied => "It was denied, and did not run.",
        Event::Expired => "Nobody decided in time, and it did not run.",
        Event::Cancelled => "It was cancelled, and did not run.",
        Event::Done => "It ran.",
        Event::Failed => "It ran and failed.",
        Event::Unknown => "It was cut off. It may have taken effect, and is never run again.",
        Event::Granted => "It was allowed for an hour.",
        Event::Revoked => "Its grant was ended early.",
        Event::Paused => "Tools were paused.",
        Event::Resumed => "Tools were resumed.",
        Event::Configured => "A setting of the chat was changed.",
    }
}

/// The log's word for `event`, in the colour of what it comes to.
pub fn outcome(event: Event) -> Markup {
    use Event::*;
    let tone = match event {
        Allowed | Approved | Done | Granted | Resumed => "allow",
        Asked | Joined | Endorsed | Unknown | Paused | Configured => "ask",
        Refused | PressRefused | Denied | Expired | Cancelled | Failed | Revoked => "deny",
    };
    html! { span class=(tone) { (event.name()) } }
}

/// Those on whose word the row's outcome rests. Someone whose press was refused has decided nothing.
pub fn deciders(record: &Record) -> &[Party] {
    use Event::*;
    match record.outcome {
        Allowed | Approved | Done | Failed | Unknown => &record.approvers,
        Endorsed | Denied | Cancelled | Granted | Revoked | Paused | Resumed | Configured => {
            record.actor.as_slice()
        }
        Refused | Asked | Joined | PressRefused | Expired => &[],
    }
}

/// Someone under the name that they had then.
pub fn party(party: &Party) -> Markup {
    party.id.map_or_else(|| html! { "Outside text" }, |id| names::person(id, party.name.as_ref()))
}

/// Each of `people` on a line.
pub fn parties<'a>(people: impl IntoIterator<Item = &'a Party>) -> Markup {
    html! { @for person in people { div { (party(person)) } } }
}

/// A time to the second, since the steps of a call come close together.
pub fn moment(at: Timestamp) -> String {
    at.strftime("%Y-%m-%d %H:%M:%S UTC").to_string()
}

/// What is said in place of the row `id`, which cannot be read.
pub fn damaged(id: i64) -> Markup {
    html! {
        span.deny { a href={ "/audit/row/" (id) } { "Row " (id) } " cannot be read. Run doorkeep audit verify." }
    }
}
