//! The text of an approval card, written from its stored calls and from nothing else.
//!
//! A card is sealed, so nothing masks it later. It holds no secret, since the gate refuses arguments
//! that do, and names are masked when they are looked up.

use std::collections::BTreeSet;

use super::buttons;
use super::literal::literal;
use super::ruling::{Asked, why_asked};
use crate::chat::text::{one_line, shorten, spell_out};
use crate::chat::{Address, Body, Mention, Name, PlaceKind, Sealed, Span, Untrusted};
use crate::config::Config;
use crate::domain::{Call, Card, Caution, Detail};
use crate::i18n::{Language, Phrase, join_distinct};
use crate::policy::{Approvers, Member, Need, Voice};

const NAMED_VOICES: usize = 5;
const NOTE_CHARS: usize = 300;

/// A card with the calls on it.
pub(super) struct CardText<'a> {
    config: &'a Config,
    language: Language,
    calls: &'a [Call],
    /// It stands for the others, which have the same requester and the same card.
    first: &'a Call,
    pub card: &'a Card,
}

impl<'a> CardText<'a> {
    /// `None` unless `calls` are on a card.
    pub fn of(config: &'a Config, calls: &'a [Call]) -> Option<Self> {
        let first = calls.first()?;
        let language = config.at(first.address()).language;
        Some(Self { config, language, calls, first, card: first.card.as_ref()? })
    }

    /// The card with its buttons.
    pub fn open(&self) -> Sealed {
        self.with_buttons(self.card.at, &self.card.pings)
    }

    /// As `open`, shown again in `at`, where it notifies nobody.
    pub fn copy(&self, at: Address) -> Sealed {
        self.with_buttons(at, &[])
    }

    fn with_buttons(&self, at: Address, pings: &[Mention]) -> Sealed {
        let mut body = self.request(at);
        let who = &approvers(self.language, &self.card.needs);
        let lines = self.reasons(at).into_iter().chain([self.say(Phrase::CardApprovers { who })]);
        body.spans.push(Span::Text(lines.collect::<Vec<_>>().join("\n")));
        for ping in pings {
            body.spans.extend([Span::Text(" ".into()), Span::Mention(ping.clone())]);
        }
        if !self.first.approvers.is_empty() {
            let so_far = self.say(Phrase::CardSoFar { who: &captions(&self.first.approvers) });
            body.spans.push(Span::Text(format!("\n{so_far}")));
        }
        body.spans.extend([
            Span::Text(format!("\n{}", self.say(Phrase::CardExpiry))),
            Span::Time(self.card.expires_at),
            Span::Text("\n".into()),
            Span::Code(format!("/approve {}", self.first.id)),
        ]);
        body.buttons = buttons::of(self.language, self.card, &self.first.id);
        Sealed::new(body)
    }

    /// The same request, with `ending` in place of the rest.
    pub fn closed(&self, at: Address, ending: &str) -> Sealed {
        Sealed::new(self.request(at).and(Span::Text(ending.to_owned())))
    }

    /// Who wants what, and every argument.
    fn request(&self, at: Address) -> Body {
        let who = &self.first.requester.sender.caption();
        let heading = match self.calls {
            [call] if call.draft().is_some() => self.say(Phrase::CardWantsToPost { who }),
            [call] => self.say(Phrase::CardWants { who, tool: &call.tool }),
            calls => self.say(Phrase::CardWantsSeveral { who, count: &calls.len().to_string() }),
        };
        let mut body = Body::default().and(Span::Bold(heading));
        if self.calls.len() > 1 {
            body.spans.push(Span::Text("\n".into()));
        }
        for (number, call) in (1..).zip(self.calls) {
            if self.calls.len() > 1 {
                body.spans.push(Span::Bold(format!("({number}) {}", call.tool)));
            }
            body.spans.push(match call.arguments.is_empty() {
                true => Span::Text("\n".into()),
                false => Span::Literal(literal(&call.arguments)),
            });
            body.spans.extend(call.details.iter().map(|it| Span::Text(self.detail(it) + "\n")));
        }
        if self.is_away(at) {
            body.spans.push(Span::Text(self.source() + "\n"));
            let link =
                self.card.link.clone().map(|link| [Span::Link(link), Span::Text("\n".into())]);
            body.spans.extend(link.into_iter().flatten());
        }
        body
    }

    fn detail(&self, detail: &Detail) -> String {
        let line = match detail {
            Detail::Person(id, name) => {
                self.say(Phrase::CardPerson { who: &format!("{} ({id})", name.as_str()) })
            }
            Detail::Chat(at, title) => {
                self.say(Phrase::CardChat { chat: &chat_caption(*at, title) })
            }
            Detail::Role(id, name) => {
                self.say(Phrase::CardRole { role: &format!("{} ({id})", name.as_str()) })
            }
            Detail::Message { id, author, text } => {
                let who = &match author {
                    Some((id, name)) => format!("{} ({id})", name.as_str()),
                    None => self.config.at(self.first.address()).persona.name.clone(),
                };
                let id = &id.0.to_string();
                match excerpt(text).as_str() {
                    "" => self.say(Phrase::CardMessageUnread { id, who }),
                    text => self.say(Phrase::CardMessage { id, who, text }),
                }
            }
            Detail::Purge { messages, leaves_some: false } => {
                self.say(Phrase::CardPurge { count: &messages.len().to_string() })
            }
            Detail::Purge { messages, .. } => {
                self.say(Phrase::CardPurgePart { count: &messages.len().to_string() })
            }
            Detail::Note(text) => self.say(Phrase::CardNote { text: &excerpt(text) }),
            Detail::Reminder(text) => self.say(Phrase::CardReminder { text: &excerpt(text) }),
        };
        self.config.masker.mask(&line).into_owned()
    }

    /// Where it was asked for.
    fn source(&self) -> String {
        let place = &self.first.place;
        let chat =
            &self.config.masker.mask(&chat_caption(place.address, &place.title)).into_owned();
        self.say(match place.kind {
            PlaceKind::Dm => Phrase::CardFromDm,
            PlaceKind::Group => Phrase::CardFrom { chat },
            PlaceKind::PrivateThread => Phrase::CardFromPrivateThread { chat },
        })
    }

    /// Why it asks, a line for each reason.
    fn reasons(&self, at: Address) -> Vec<String> {
        let mut reasons = Vec::new();
        for call in self.calls {
            let reason = match (call.caution, why_asked(self.config, call)) {
                (Some(Caution::ToolChanged), _) => self.say(Phrase::CardToolChanged),
                (Some(Caution::LeavesAudience), _) => self.say(Phrase::CardLeavesAudience),
                (Some(Caution::ChangesMemory), _) => self.say(Phrase::CardChangesMemory),
                (Some(Caution::CancelsReminder), _) => self.say(Phrase::CardCancelsReminder),
                (Some(Caution::JobActs), _) => self.say(Phrase::CardJobActs),
                (None, Asked::ForDraft) => self.say(Phrase::CardWhyDraft),
                (None, Asked::ForUnreadableLine) => self.say(Phrase::CardWhyUnreadable),
                (None, Asked::ByRule) => self.say(Phrase::CardWhyRule),
                // Away from its own chat a card names nobody else.
                (None, Asked::ForVoices(_)) if self.is_away(at) => self.say(Phrase::CardWhyOthers),
                (None, Asked::ForVoices(voices)) => {
                    self.say(Phrase::CardWhyVoices { names: &self.names(&voices) })
                }
            };
            if !reasons.contains(&reason) {
                reasons.push(reason);
            }
        }
        let requester = Some(self.first.requester.id());
        let others: Vec<_> = self.first.voices.iter().filter(|it| it.id() != requester).collect();
        let are_named = self.first.caution.is_none()
            && matches!(why_asked(self.config, self.first), Asked::ForVoices(_));
        if !others.is_empty() && !are_named && !self.is_away(at) {
            reasons.push(self.say(Phrase::CardVoices { names: &self.names(&others) }));
        }
        reasons
    }

    /// Outside text first, and then the newest of `voices`.
    fn names(&self, voices: &[&Voice]) -> String {
        let mut met = BTreeSet::new();
        let mut distinct: Vec<_> =
            voices.iter().rev().filter(|voice| met.insert(voice.id())).collect();
        distinct.sort_by_key(|voice| voice.speaker.is_some());
        let names = distinct.iter().take(NAMED_VOICES).map(|voice| match &voice.speaker {
            Some((_, name)) if voice.is_nameless() => name.as_str().to_owned(),
            Some((id, name)) => format!("{} ({id})", name.as_str()),
            None => self.say(Phrase::CardOutside),
        });
        let names = names.collect::<Vec<_>>().join(", ");
        match distinct.len().saturating_sub(NAMED_VOICES) {
            0 => names,
            more => self.say(Phrase::CardMoreVoices { names: &names, count: &more.to_string() }),
        }
    }

    fn is_away(&self, at: Address) -> bool {
        at != self.first.address()
    }

    fn say(&self, phrase: Phrase<'_>) -> String {
        self.language.say(phrase)
    }
}

/// Who may approve, in words.
pub(super) fn approvers(language: Language, needs: &[Need]) -> String {
    let mut shown: Vec<&Need> = Vec::new();
    for need in needs {
        if !shown.iter().any(|earlier| covers(earlier, need)) {
            shown.retain(|earlier| !covers(need, earlier));
            shown.push(need);
        }
    }
    let needs: Vec<_> = shown.iter().map(|need| describe(language, need)).collect();
    needs.join(&language.say(Phrase::CardAndAlso))
}

/// Whether the approvals that meet `strict` always meet `loose` too, so that it goes without saying.
fn covers(strict: &Need, loose: &Need) -> bool {
    let same_people = match (&strict.approvers, &loose.approvers) {
        (Approvers::Roles(few), Approvers::Roles(many)) => few.iter().all(|it| many.contains(it)),
        (one, other) => one == other,
    };
    same_people && strict.quorum >= loose.quorum && (loose.self_approve || !strict.self_approve)
}

/// The names and ids of `people`.
pub(super) fn captions(people: &[Member]) -> String {
    people.iter().map(|person| person.sender.caption()).collect::<Vec<_>>().join(", ")
}

fn chat_caption(at: Address, title: &Name) -> String {
    match title.as_str() {
        "" => at.to_string(),
        title => format!("{title} ({at})"),
    }
}

/// The start of someone's text on one line, so that it cannot pose as a line of the card.
fn excerpt(text: &Untrusted) -> String {
    let line = one_line(text.raw());
    spell_out(&shorten(&line, NOTE_CHARS))
}

fn describe(language: Language, need: &Need) -> String {
    let mut text = match &need.approvers {
        Approvers::Roles(roles) => join_distinct(roles, " / "),
        Approvers::Requester => language.say(Phrase::CardRequesterConfirms),
    };
    if need.quorum > 1 {
        text = language.say(Phrase::CardQuorum { who: &text, count: &need.quorum.to_string() });
    }
    if need.self_approve { text } else { language.say(Phrase::CardNotRequester { who: &text }) }
}
