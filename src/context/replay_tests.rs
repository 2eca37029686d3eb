//! The prompt of a replay holds no word from a voice that is left out.

use std::collections::BTreeSet;
use std::sync::Arc;

use proptest::prelude::*;

use super::{
    Attention, Author, Content, Enclosure, Entry, EntryId, Line, Matched, Quoted, Said, Sieve,
    ToolCall, ToolSpec, Traced,
};
use crate::chat::{MessageId, Name, SenderKind, Untrusted};
use crate::policy::{Roles, Voice};

const PEOPLE: usize = 3;
/// The number of the voice of outside text.
const OUTSIDE: usize = PEOPLE;
const TOOL: &str = "unlock";

/// Whatever a voice has chosen holds its word, as does whatever a model wrote after it.
fn word(voice: usize) -> String {
    format!("word{voice}")
}

fn author(person: usize) -> Author {
    let id = format!("local:{person}").parse().unwrap();
    Author { id, name: Name::new(&word(person)), kind: SenderKind::Person }
}

fn voice(number: usize) -> Voice {
    let speaker = Some((author(number).id, author(number).name));
    if number == OUTSIDE {
        Voice::outside()
    } else {
        Voice { speaker, roles: Roles::of([]) }.nameless()
    }
}

fn voices(numbers: &BTreeSet<usize>) -> BTreeSet<Voice> {
    numbers.iter().copied().map(voice).collect()
}

fn words(numbers: &BTreeSet<usize>) -> String {
    numbers.iter().copied().map(word).collect::<Vec<_>>().join(" ")
}

#[derive(Clone, Debug)]
enum Step {
    /// `quotes` is a person, or with `PEOPLE` the agent.
    Say {
        by: usize,
        is_overheard: bool,
        quotes: Option<usize>,
        is_forward: bool,
        has_file: bool,
    },
    /// `matched_by` are the voices of a replay that made the call too.
    Call {
        matched_by: Option<BTreeSet<usize>>,
        is_exact: bool,
        returns: Option<usize>,
    },
    Answer,
    /// The result of an approved call.
    FollowUp,
}

fn step() -> impl Strategy<Value = Step> {
    let rarely = || prop::bool::weighted(0.2);
    let any_voice = || 0..=OUTSIDE;
    prop_oneof![
        3 => (0..PEOPLE, rarely(), prop::option::of(any_voice()), rarely(), rarely()).prop_map(
            |(by, is_overheard, quotes, is_forward, has_file)| Step::Say { by, is_overheard, quotes, is_forward, has_file }
        ),
        2 => (prop::option::of(prop::collection::btree_set(any_voice(), 1..3)), any::<bool>(), prop::option::of(any_voice()))
            .prop_map(|(matched_by, is_exact, returns)| Step::Call { matched_by, is_exact, returns }),
        1 => Just(Step::Answer),
        1 => Just(Step::FollowUp),
    ]
}

/// A transcript as the store would trace it.
#[derive(Default)]
struct Transcript {
    entries: Vec<Traced>,
    /// Each voice, with the entry that it joined at.
    joined: Vec<(usize, EntryId)>,
    turn: i64,
}

impl Transcript {
    fn everyone(&self) -> BTreeSet<usize> {
        self.joined.iter().map(|(voice, _)| *voice).collect()
    }

    fn add(&mut self, entry: Entry, own: Option<BTreeSet<usize>>, matched: Option<Matched>) {
        let id = EntryId(self.entries.len() as i64 + 1);
        self.joined.extend(own.iter().flatten().map(|&voice| (voice, id)));
        self.entries.push(Traced {
            line: Line { id, entry },
            turn: self.turn,
            voices: own.as_ref().map(voices),
            matched,
        });
    }

    fn take(&mut self, step: Step) {
        let echo = words(&self.everyone());
        match step {
            Step::Say { by, is_overheard, quotes, is_forward, has_file } => {
                let text = Untrusted::new(word(if is_forward { OUTSIDE } else { by }));
                let mut said = Said { forwarded: is_forward, ..Said::addressed(author(by), text) };
                said.attention =
                    if is_overheard { Attention::Overheard } else { Attention::Addressed };
                let file = Enclosure {
                    name: Name::new(&word(OUTSIDE)),
                    content: Content::Text(Untrusted::new(word(OUTSIDE))),
                };
                said.enclosures.extend(has_file.then_some(file));
                let quoted = quotes.filter(|&it| it < PEOPLE);
                said.quote = quotes.map(|_| Quoted {
                    id: Some(MessageId(77.into())),
                    author: quoted.map(author),
                    text: Untrusted::new(quoted.map_or(echo, word)),
                    ..Quoted::default()
                });
                let own = [Some(by), quoted, (is_forward || has_file).then_some(OUTSIDE)];
                self.turn += 1;
                self.add(Entry::Said(said), Some(own.into_iter().flatten().collect()), None);
            }
            Step::Call { matched_by, is_exact, returns } => {
                let id = self.entries.len().to_string();
                let call =
                    |arguments| vec![ToolCall { id: id.clone(), name: TOOL.into(), arguments }];
                // A replay's prompt holds only voices that have joined.
                let matched_by = matched_by.map(|it| &it & &self.everyone());
                let matched = matched_by.as_ref().map(|it| Matched {
                    voices: voices(it),
                    calls: call(words(it)),
                    is_exact,
                });
                self.add(
                    Entry::Reply { text: echo.clone(), calls: call(echo.clone()), opaque: None },
                    None,
                    matched,
                );
                let asked = matched_by.filter(|_| is_exact).map_or(echo, |it| words(&it));
                let text = Untrusted::new(asked + &returns.map(word).unwrap_or_default());
                self.add(
                    Entry::Result { call_id: id, text, failed: false },
                    Some(returns.into_iter().collect()),
                    None,
                );
            }
            Step::Answer => {
                self.add(Entry::Reply { text: echo, calls: Vec::new(), opaque: None }, None, None)
            }
            Step::FollowUp => {
                self.turn += 1;
                self.add(
                    Entry::Note { text: echo.clone(), detail: Some(Untrusted::new(echo)) },
                    Some(self.everyone()),
                    None,
                );
            }
        }
    }

    /// The text of a replay of the newest turn, in which `kept` may stay.
    fn replay(&self, kept: &BTreeSet<usize>) -> Option<String> {
        let other = self.joined.iter().find(|(voice, _)| !kept.contains(voice));
        let tools = [Arc::new(ToolSpec {
            name: TOOL.into(),
            description: String::new(),
            schema: serde_json::json!({}).into(),
        })];
        let sieve = Sieve {
            kept: &voices(kept),
            mixed_from: other.map_or(EntryId(i64::MAX), |it| it.1),
            tools: &tools,
        };
        let entries = sieve.cut_down(&self.entries, self.turn)?;
        Some(
            entries
                .iter()
                .map(|it| serde_json::json!(it.render(true)).to_string() + "\n")
                .collect(),
        )
    }
}

fn transcript(steps: impl IntoIterator<Item = Step>) -> Transcript {
    let mut transcript = Transcript::default();
    steps.into_iter().for_each(|step| transcript.take(step));
    transcript
}

fn says(by: usize, quotes: Option<usize>) -> Step {
    Step::Say { by, is_overheard: false, quotes, is_forward: false, has_file: false }
}

fn calls(matched_by: Option<usize>, returns: Option<usize>) -> Step {
    Step::Call { matched_by: matched_by.map(|it| [it].into()), is_exact: true, returns }
}

/// The replay in which only the first person may stay.
fn replay_for_the_first(steps: impl IntoIterator<Item = Step>) -> String {
    transcript(steps).replay(&[0].into()).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    #[test]
    fn no_word_of_an_excluded_voice_is_left(
        steps in prop::collection::vec(step(), 0..12),
        last_turn in prop::collection::vec(step().prop_filter("within a turn", |it| matches!(it, Step::Call { .. })), 0..3),
        quotes in prop::option::of(0..=PEOPLE),
        mut kept in prop::collection::btree_set(0..=OUTSIDE, 0..4),
    ) {
        kept.insert(0);
        let prompt = transcript(steps.into_iter().chain([says(0, quotes)]).chain(last_turn)).replay(&kept).unwrap();
        prop_assert!(prompt.contains(&word(0)));
        for excluded in (0..=OUTSIDE).filter(|it| !kept.contains(it)) {
            prop_assert!(!prompt.contains(&word(excluded)), "{prompt}");
        }
    }
}

#[test]
fn a_quote_leaves_its_ids() {
    let prompt = replay_for_the_first([says(0, Some(1))]);
    assert!(prompt.contains("replies to message 77, which the user with id 1 wrote"), "{prompt}");
}

#[test]
fn an_earlier_request_never_looks_open() {
    let answered =
        replay_for_the_first([says(1, None), says(0, None), Step::Answer, says(0, None)]);
    assert_eq!(answered.matches("Message from").count(), 2);
    assert!(answered.contains("has been dealt with"), "{answered}");

    let acted_on =
        replay_for_the_first([says(1, None), says(0, None), calls(None, None), says(0, None)]);
    assert_eq!(acted_on.matches("Message from").count(), 1);
    assert!(acted_on.contains("its calls have run"), "{acted_on}");
}

#[test]
fn a_call_of_this_turn_stays_only_if_it_matched() {
    let prompt = replay_for_the_first([
        says(1, None),
        says(0, None),
        calls(Some(0), Some(OUTSIDE)),
        calls(None, None),
    ]);
    assert_eq!(prompt.matches("\"name\":\"unlock\"").count(), 1);
    assert!(prompt.contains("It ran. Its result is left out."), "{prompt}");
    assert!(
        prompt.contains("you have already called unlock for this request, and it ran"),
        "{prompt}"
    );
}

#[test]
fn there_is_no_replay_without_its_request() {
    let forward =
        Step::Say { by: 0, is_overheard: false, quotes: None, is_forward: true, has_file: false };
    for last in [says(1, None), forward, Step::FollowUp] {
        assert_eq!(transcript([says(0, None), says(1, None), last]).replay(&[0].into()), None);
    }
}
