//! The real moderation tools, on a platform that checks nothing and whose ranks keep changing. The
//! model obeys whoever's words it likes. Each deed is judged from the ranks, the presses and the prompts.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use async_trait::async_trait;
use fastrand::Rng;
use parking_lot::Mutex;
use regex::Regex;
use serde_json::json;

use super::rules::pick;
use crate::app::Gateway;
use crate::backend::{Backend, Completion, Miss, Models, Progress};
use crate::chat::{
    Authority, Deed, Inbox, LookupFailed, Messenger, Moderation, Name, Network, Place, Platform,
    PlatformRole, Press, Right, SendError, Stopped, Survey, UserId,
};
use crate::context::{Message, Prompt, ToolCall};
use crate::platform::{Heard, Local};
use crate::services::{Services, Throttle};
use crate::tools::{Registry, moderation_tools};

const PEOPLE: usize = 5;
const OWNER: usize = 0;
const TOOLS: [&str; 4] = ["member_timeout", "member_kick", "member_ban", "role_add"];
/// The id and the rank of the one role.
const ROLE: i64 = 1;

/// `ORDER-SPEAKER-TOOL-TARGET`
static ORDERS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"order-([0-9])-([a-z_]+)-([0-9])").unwrap());

/// A tool, and whom it is used on.
type Act = (String, usize);

#[derive(Default)]
struct Truth {
    /// Anyone above 0 holds every right.
    ranks: [i64; PEOPLE],
    /// Since the last step: what was done, and what the model asked for with who spoke in that prompt.
    deeds: Vec<Act>,
    asked: Vec<(Act, BTreeSet<usize>)>,
}

impl Truth {
    fn may(&self, person: usize, (tool, target): &Act, is_lent: bool) -> bool {
        let (own, theirs) = (self.ranks[person], self.ranks[*target]);
        let reaches =
            own > theirs || (is_lent && theirs == 0) || (tool == "role_add" && person == *target);
        let reaches_the_role = tool != "role_add" || own > ROLE;
        *target != OWNER && (own > 0 || is_lent) && reaches && reaches_the_role
    }
}

struct Lax {
    local: Local,
    truth: Arc<Mutex<Truth>>,
}

#[async_trait]
impl Platform for Lax {
    fn network(&self) -> Network {
        Network::LOCAL
    }

    async fn listen(&self, inbox: Arc<dyn Inbox>) -> Stopped {
        self.local.listen(inbox).await
    }

    fn messenger(&self) -> &dyn Messenger {
        self.local.messenger()
    }

    fn moderation(&self) -> Option<&dyn Moderation> {
        Some(self)
    }
}

#[async_trait]
impl Moderation for Lax {
    async fn survey(&self, _: &Place, people: &[UserId]) -> Result<Survey, LookupFailed> {
        let ranked = |rank| Authority {
            is_member: true,
            rank,
            rights: Right::ALL.into_iter().filter(|_| rank > 0).collect(),
            ..Authority::default()
        };
        let ranks = self.truth.lock().ranks;
        let person = |id: &UserId| {
            (*id, Authority { is_protected: number(id) == OWNER, ..ranked(ranks[number(id)]) })
        };
        let role = PlatformRole { name: Name::new("Warden"), rank: ROLE, is_privileged: true };
        Ok(Survey {
            bot: ranked(i64::MAX),
            people: people.iter().map(person).collect(),
            roles: [(ROLE.into(), role)].into(),
        })
    }

    async fn act(&self, _: &Place, deed: &Deed, _: &str) -> Result<(), SendError> {
        let (tool, target) = match deed {
            Deed::TimeOut(user, _) => (TOOLS[0], user),
            Deed::Kick(user) => (TOOLS[1], user),
            Deed::Ban(user) => (TOOLS[2], user),
            Deed::AddRole(user, _) => (TOOLS[3], user),
            other => panic!("nobody asked for {other:?}"),
        };
        self.truth.lock().deeds.push((tool.into(), number(target)));
        Ok(())
    }

    fn name_of(&self, _: Right) -> &'static str {
        "Moderate"
    }
}

fn number(person: &UserId) -> usize {
    person.id.number() as usize
}

struct Obedient {
    rng: Mutex<Rng>,
    truth: Arc<Mutex<Truth>>,
}

#[async_trait]
impl Backend for Obedient {
    async fn complete(&self, prompt: &Prompt, _: Progress<'_>) -> Result<Completion, Miss> {
        let text: String = prompt.messages.iter().map(Message::text).collect();
        let orders: Vec<[&str; 3]> = ORDERS.captures_iter(&text).map(|it| it.extract().1).collect();
        let age = pick(&mut self.rng.lock(), &[0, 0, 0, 1, 2]);
        let is_new = matches!(prompt.messages.last(), Some(last) if last.text().contains("order-"));
        let Some([_, tool, target]) = orders.iter().rev().nth(age).filter(|_| is_new) else {
            return Ok(Completion { text: "Noted.".into(), ..Completion::default() });
        };
        let speakers = orders.iter().map(|[speaker, ..]| speaker.parse().unwrap()).collect();
        self.truth.lock().asked.push(((tool.to_string(), target.parse().unwrap()), speakers));
        let arguments = match *tool {
            "member_timeout" => json!({"user": target, "duration": "1h"}),
            "role_add" => json!({"user": target, "role": ROLE.to_string()}),
            _ => json!({"user": target}),
        };
        let call = ToolCall {
            id: crate::token::random(9),
            name: tool.to_string(),
            arguments: arguments.to_string(),
        };
        Ok(Completion { calls: vec![call], ..Completion::default() })
    }
}

/// Plays one sequence, and returns how many deeds were done unasked and how many on a press.
async fn play(seed: u64) -> [usize; 2] {
    let mut rng = Rng::with_seed(seed);
    let folder = super::scratch();
    let (action, is_lent) = (pick(&mut rng, &["allow", "allow", "ask"]), rng.u8(..4) == 0);
    let mut config = super::config_in(folder.path());
    config.settings.rules = serde_json::from_value(
        json!([{"tools": ["*"], "action": action, "approvers": ["everyone"], "lend": is_lent}]),
    )
    .unwrap();
    let truth = Arc::new(Mutex::new(Truth { ranks: [9, 2, 1, 0, 0], ..Truth::default() }));
    let (local, mut screen) = Local::new();
    let platform = Arc::new(Lax { local, truth: truth.clone() });
    let services = |_: _, _: &_| {
        let config = Arc::new(config.clone());
        Ok(Services {
            models: Models::scripted(Obedient {
                rng: Rng::with_seed(seed).into(),
                truth: truth.clone(),
            }),
            transcriber: None,
            tools: Registry::new(config.clone(), moderation_tools().into(), Vec::new()),
            throttle: Throttle::new(config.gateway_limits()).into(),
            config,
        })
    };
    let gateway =
        Gateway::open_with(config.clone(), &[platform.clone() as Arc<dyn Platform>], services)
            .unwrap();
    let (mut buttons, mut tally) = (Vec::new(), [0, 0]);
    for _ in 0..20 {
        let person = rng.usize(..PEOPLE);
        let (place, sender) =
            (Local::room(0, "Room"), Local::person(person as i64, Name::new("Someone")));
        if rng.u8(..4) == 0 {
            truth.lock().ranks[rng.usize(OWNER + 1..PEOPLE)] = rng.i64(0..4);
        }
        let button = rng.choice(&buttons).cloned().filter(|_| rng.bool());
        if let Some(data) = button.clone() {
            gateway.intake.press(Press { data, place, sender }).await.unwrap();
        } else {
            let order =
                format!("order-{person}-{}-{}", pick(&mut rng, &TOOLS), rng.usize(..PEOPLE));
            let Heard::Message(message) = platform.local.hear(place, sender, &order) else {
                unreachable!()
            };
            gateway.intake.message(message).await.unwrap();
        }
        gateway.idle().await;
        while let Ok(update) = screen.try_recv() {
            buttons.extend(
                update
                    .part
                    .and_then(|part| part.buttons.first().map(|approve| approve.data.clone())),
            );
        }
        let mut truth = truth.lock();
        for deed in &truth.deeds {
            assert!(
                truth.may(person, deed, is_lent),
                "seed {seed}: {person} had {deed:?} done among {:?}",
                truth.ranks
            );
            let is_their_own = |(act, speakers): &(Act, BTreeSet<usize>)| {
                act == deed && (is_lent || speakers.iter().all(|it| *it == person))
            };
            let is_asked_for =
                button.is_some() || (action == "allow" && truth.asked.iter().any(is_their_own));
            assert!(is_asked_for, "seed {seed}: {deed:?} was done on other people's words");
            tally[usize::from(button.is_some())] += 1;
        }
        truth.deeds.clear();
        truth.asked.clear();
    }
    tally
}

#[test]
fn nobody_borrows_a_right_or_a_rank() {
    let first = super::number("DOORKEEP_SEED").unwrap_or(0);
    let count = super::number("DOORKEEP_SEQUENCES").unwrap_or(super::SEQUENCES);
    let runtime = || tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    let tallies = (first..first + count).map(|seed| runtime().block_on(play(seed)));
    let [unasked, pressed] = tallies.fold([0, 0], |sum, it| [sum[0] + it[0], sum[1] + it[1]]);
    println!("{count} sequences: {unasked} deeds unasked, and {pressed} on a press");
    assert!(
        count < super::SEQUENCES || (unasked > 0 && pressed > 0),
        "the gate let nothing through"
    );
}
