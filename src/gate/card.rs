//! An approval card, written from the stored call and from nothing else.
//!
//! A card is sealed, so nothing masks it later. It holds no secret, since the gate refuses arguments
//! that do, and names are masked when their roles are looked up.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde_json::Value;

use super::Arguments;
use crate::chat::text::spell_out;
use crate::chat::{Body, Button, Sealed, Span};
use crate::domain::{Call, Card, Caution};
use crate::i18n::{Language, Phrase};
use crate::policy::{Approvers, Member, Need};

const MOST_CHARS: usize = 16_000;
const NAMED_VOICES: usize = 5;
const BUTTONS: [(Choice, &str, Phrase<'static>); 3] = [
    (Choice::Approve, "approve", Phrase::ButtonApprove),
    (Choice::Deny, "deny", Phrase::ButtonDeny),
    (Choice::Grant, "grant", Phrase::ButtonGrant),
];

/// What a press asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Approve,
    /// Approve, and do not ask again for an hour.
    Grant,
    Deny,
}

/// The choice and the call's id in a button's data.
pub fn parse_button(data: &str) -> Option<(Choice, &str)> {
    let (verb, id) = data.split_once(':')?;
    BUTTONS.iter().find(|(_, known, _)| *known == verb).map(|(choice, ..)| (*choice, id))
}

/// A time as cards show it.
pub fn clock(time: Timestamp) -> String {
    time.strftime("%Y-%m-%d %H:%M UTC").to_string()
}

/// Whether a card can show `arguments` in full.
pub(super) fn can_show(arguments: &Arguments) -> bool {
    literal(arguments).chars().count() <= MOST_CHARS
}

/// The card of a pending call, with its buttons.
pub(super) fn open(language: Language, call: &Call, card: &Card) -> Sealed {
    let approvers = language.say(Phrase::CardApprovers { who: &approvers(language, &card.needs) });
    let mut body = details(language, Phrase::CardTitle, call, card).and(Span::Text(approvers));
    for ping in &card.pings {
        body = body.and(Span::Text(" ".into())).and(Span::Mention(ping.clone()));
    }
    if !call.approvers.is_empty() {
        let so_far = language.say(Phrase::CardSoFar { who: &captions(&call.approvers) });
        body = body.and(Span::Text(format!("\n{so_far}")));
    }
    let expiry = language.say(Phrase::CardExpiry { time: &clock(card.expires_at) });
    body = body
        .and(Span::Text(format!("\n{expiry}\n")))
        .and(Span::Code(format!("/approve {}", call.id)));
    let offered = BUTTONS.iter().filter(|(choice, ..)| card.grantable || *choice != Choice::Grant);
    body.buttons = offered
        .map(|(_, verb, label)| Button {
            label: language.say(*label),
            data: format!("{verb}:{}", call.id),
        })
        .collect();
    Sealed::new(body)
}

/// The same details, with `ending` in place of the buttons.
pub(super) fn closed(language: Language, call: &Call, card: &Card, ending: String) -> Sealed {
    Sealed::new(details(language, Phrase::CardClosedTitle, call, card).and(Span::Text(ending)))
}

/// Who may approve, in words.
pub(super) fn approvers(language: Language, needs: &[Need]) -> String {
    let needs: Vec<_> = needs.iter().map(|need| describe(language, need)).collect();
    needs.join(&language.say(Phrase::CardAndAlso))
}

/// The names and ids of `people`.
pub(super) fn captions(people: &[Member]) -> String {
    people.iter().map(|person| person.sender.caption()).collect::<Vec<_>>().join(", ")
}

fn details(language: Language, title: Phrase, call: &Call, card: &Card) -> Body {
    let requester = language.say(Phrase::CardRequester { who: &call.requester.sender.caption() });
    let mut body = Body::default()
        .and(Span::Bold(language.say(title)))
        .and(Span::Text(format!("\n{requester}\n{}", language.say(Phrase::CardTool))))
        .and(Span::Code(call.tool.clone()))
        .and(if call.arguments.is_empty() {
            Span::Text("\n".into())
        } else {
            Span::Literal(literal(&call.arguments))
        });
    if let Some(caution) = call.caution {
        let phrase = match caution {
            Caution::ToolChanged => Phrase::CardToolChanged,
            Caution::LeavesAudience => Phrase::CardLeavesAudience,
            Caution::ChangesMemory => Phrase::CardChangesMemory,
        };
        body = body.and(Span::Text(format!("{}\n", language.say(phrase))));
    }
    // Away from its own chat a card shows only the call.
    if let Some(voices) = other_voices(language, call).filter(|_| card.at == call.place.address) {
        body = body.and(Span::Text(language.say(Phrase::CardVoices { names: &voices }) + "\n"));
    }
    body
}

/// One argument to each line that is not indented, so that a value cannot pose as another key.
pub fn literal(arguments: &Arguments) -> String {
    let line = |(key, value): (&String, &Value)| {
        let plain =
            !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        let key =
            if plain { key.clone() } else { spell_out(&Value::from(key.as_str()).to_string()) };
        let value = match value {
            Value::String(text) => {
                format!("\"{}\"", text.split('\n').map(spell_out).collect::<Vec<_>>().join("↵\n  "))
            }
            other => spell_out(&other.to_string()),
        };
        // A run of backticks would end the block where a platform reads Markdown.
        format!("{key}: {value}").replace("``", "⟨U+0060⟩⟨U+0060⟩")
    };
    arguments.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn other_voices(language: Language, call: &Call) -> Option<String> {
    let mut met = BTreeSet::from([Some(call.requester.id())]);
    // The newest first, and outside text before anyone.
    let mut others: Vec<_> =
        call.voices.iter().rev().filter(|voice| met.insert(voice.id())).collect();
    others.sort_by_key(|voice| voice.speaker.is_some());
    let names = others.iter().take(NAMED_VOICES).map(|voice| match &voice.speaker {
        Some((_, name)) => name.as_str().to_owned(),
        None => language.say(Phrase::CardOutside),
    });
    let names = names.collect::<Vec<_>>().join(", ");
    match others.len() {
        0 => None,
        1..=NAMED_VOICES => Some(names),
        all => Some(language.say(Phrase::CardMoreVoices {
            names: &names,
            count: &(all - NAMED_VOICES).to_string(),
        })),
    }
}

fn describe(language: Language, need: &Need) -> String {
    let mut text = match &need.approvers {
        Approvers::Roles(roles) => roles.join(" / "),
        Approvers::Requester => language.say(Phrase::CardRequesterConfirms),
    };
    if need.quorum > 1 {
        text = language.say(Phrase::CardQuorum { who: &text, count: &need.quorum.to_string() });
    }
    if need.self_approve { text } else { language.say(Phrase::CardNotRequester { who: &text }) }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn nothing_in_an_argument_is_hidden_or_poses_as_another() {
        let arguments = json!({"a": "x\"\nb: \"y\u{202E}```", "c d": [1, "\u{200B}"]});
        assert_eq!(
            literal(arguments.as_object().unwrap()),
            "a: \"x\"↵\n  b: \"y⟨U+202E⟩⟨U+0060⟩⟨U+0060⟩`\"\n\"c d\": [1,\"⟨U+200B⟩\"]"
        );
    }
}
