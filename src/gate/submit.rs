//! A call arrives at the gate, and leaves with a permit, a card or a refusal.

use std::sync::Arc;

use jiff::Timestamp;
use serde_json::Value;

use super::{Arguments, Event, Gate, Permit, Refusal, audit, card, memory, skill, validator};
use crate::chat::text::{first_chars, shorten};
use crate::chat::{Address, Body, Phrase, Place, SenderKind};
use crate::config::Config;
use crate::context::ToolSpec;
use crate::policy::{ADMIN, Approvers, Call, Decision, Member, Need, Ruling};
use crate::store::{
    CallState, Capacity, Card, Caution, Db, NewPost, Origin, Result, StoredCall, Turn,
};
use crate::token;

const ID_LENGTH: usize = 10;
/// How much of a refused call's arguments the audit log keeps.
const REFUSED_CHARS: usize = 16_000;

/// A call that fits its tool's schema, with its arguments in normal form.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    pub tool: String,
    pub arguments: Arguments,
    /// For an MCP tool: its server, and how that describes it now.
    pub source: Option<(String, Arc<ToolSpec>)>,
    /// The chat that the call would write to.
    pub destination: Option<Address>,
}

impl Proposal {
    /// A call as it was written, to be turned away.
    pub fn attempt(tool: &str, arguments: Arguments) -> Self {
        Self { tool: tool.to_owned(), arguments, source: None, destination: None }
    }

    pub(super) fn tool_digest(&self) -> Option<String> {
        self.source.as_ref().map(|(_, spec)| token::digest(&[&serde_json::json!(spec).to_string()]))
    }

    pub(super) fn caution(&self, db: &Db<'_>, place: &Place) -> Result<Option<Caution>> {
        Ok(match &self.source {
            Some((server, spec)) if !db.accepts_tool(server, spec)? => Some(Caution::ToolChanged),
            _ => self.destination.filter(|to| !place.reaches(*to)).map(|_| Caution::LeavesAudience),
        })
    }
}

#[derive(Debug)]
pub enum Verdict {
    Run(Box<Permit>),
    /// It is on a card.
    Wait,
    Refuse(Refusal),
}

impl Gate {
    pub async fn submit(
        &self,
        config: &Config,
        turn: &Turn,
        origin: Origin,
        proposal: Proposal,
    ) -> Result<Verdict> {
        let mut call = self.store.read(|db| stored(db, turn, origin, proposal))?;
        let ruling = rule(config, &call);
        call.rules = ruling.rules;
        if turn.request.capacity.bars(&call.tool) {
            return self.refuse(config, call, Refusal::NotInThisCapacity);
        }
        if let Some(refusal) = self.store.read(|db| bar(db, config, &call))? {
            return self.refuse(config, call, refusal);
        }
        if !matches!(ruling.decision, Decision::Deny(_)) {
            let unread =
                self.store.read(|db| skill::check_call(db, config, &call, turn.transcript))?;
            if let Some(refusal) = unread {
                return self.refuse(config, call, refusal);
            }
            if let Some(refusal) = validator::check_call(config, &call).await {
                return self.refuse(config, call, refusal);
            }
        }
        match ruling.decision {
            Decision::Deny(denial) => self.refuse(config, call, Refusal::Policy(denial)),
            Decision::Allow => self.allow(config, call, ""),
            Decision::Ask(needs) => match self.grantor(config, &call, &needs).await? {
                Some(grantor) => {
                    call.approvers.push(grantor);
                    self.allow(config, call, "under a grant")
                }
                None => self.ask(config, call, needs).await,
            },
        }
    }

    /// Logs a call that never became a `Proposal`.
    pub fn turn_away(
        &self,
        config: &Config,
        turn: &Turn,
        origin: Origin,
        mut attempt: Proposal,
        why: Refusal,
    ) -> Result<Verdict> {
        attempt.tool = first_chars(&config.masker.mask(&attempt.tool), 64).to_owned();
        let call = self.store.read(|db| stored(db, turn, origin, attempt))?;
        self.refuse(config, call, why)
    }

    fn refuse(&self, config: &Config, mut call: StoredCall, refusal: Refusal) -> Result<Verdict> {
        let arguments = Value::from(call.arguments.clone());
        let text = arguments.to_string();
        if config.masker.finds_in(&arguments) || text.len() > REFUSED_CHARS {
            let kept = shorten(&config.masker.mask(&text), REFUSED_CHARS).into_owned();
            call.arguments = Arguments::from_iter([("(masked or cut)".to_owned(), kept.into())]);
        }
        let reason = refusal.reason();
        self.store.write(|db| {
            audit::call(db, &call, Event::Refused, None, &config.masker.mask(&reason))
        })?;
        Ok(Verdict::Refuse(refusal))
    }

    fn allow(&self, config: &Config, call: StoredCall, reason: &str) -> Result<Verdict> {
        // `/pause` may have come while roles were being looked up.
        let claimed = self.store.write_synced(|db| {
            if db.is_paused()? {
                return Ok(false);
            }
            db.add_call(&call, CallState::Running)?;
            audit::call(db, &call, Event::Allowed, None, reason).map(|()| true)
        })?;
        if claimed {
            Ok(Verdict::Run(Permit::new(call).into()))
        } else {
            self.refuse(config, call, Refusal::Paused)
        }
    }

    /// Whoever granted this very call, if they could still approve it alone.
    async fn grantor(
        &self,
        config: &Config,
        call: &StoredCall,
        needs: &[Need],
    ) -> Result<Option<Member>> {
        for grant in self.store.read(|db| db.grants())? {
            let same = (grant.session, grant.requester.id, &grant.tool, &grant.arguments)
                == (call.place.address, call.requester.id(), &call.tool, &call.arguments);
            if same && call.caution.is_none() {
                let grantor =
                    self.directory.refresh(config, &grant.granted_in, &grant.grantor).await;
                let stands = self.store.read(|db| db.grants())?.iter().any(|it| it.id == grant.id);
                if stands && settles_alone(config, &grantor, call, needs) {
                    return Ok(Some(grantor));
                }
            }
        }
        Ok(None)
    }

    async fn ask(
        &self,
        config: &Config,
        mut call: StoredCall,
        needs: Vec<Need>,
    ) -> Result<Verdict> {
        if call.capacity.is_silent() {
            return self.refuse(config, call, Refusal::NotInThisCapacity);
        }
        if !card::can_show(&call.arguments) {
            return self.refuse(config, call, Refusal::TooLongToShow);
        }
        let Some(at) = card_place(config, &call, &needs) else {
            return self.refuse(config, call, Refusal::NoApprovalsChat);
        };
        let in_dm = call.place.is_dm() && at == call.place.address;
        let pings = if in_dm {
            Vec::new()
        } else {
            self.directory.approvers(config, at, &call, &needs).await
        };
        let refusal = self.store.write(|db| {
            let mut mine = db.calls(CallState::Pending)?;
            mine.retain(|it| it.requester.id() == call.requester.id());
            if let Some(twin) = mine.iter().find(|it| is_repeat(it, &call)) {
                audit::call(db, twin, Event::Joined, None, "")?;
                return tell(db, config, &call, Phrase::CardJoined).map(|()| None);
            }
            if db.is_paused()? {
                return Ok(Some(Refusal::Paused));
            }
            if config.limits.pending_approvals.is_reached_by(mine.len()) {
                return Ok(Some(Refusal::TooManyPending));
            }
            let head = NewPost { to: at, reply_to: None, transcript: Some(call.transcript) };
            let card = Card {
                at,
                post: db.open_post(head, &Body::default())?,
                grantable: call.caution.is_none()
                    && call.origin != Origin::Draft
                    && needs.iter().all(|need| need.quorum == 1),
                needs,
                pings,
                expires_at: Timestamp::now()
                    .saturating_add(match call.job(config) {
                        Some(job) if call.origin == Origin::Draft => job.draft_timeout,
                        _ => config.approvals.timeout,
                    })
                    .unwrap_or(Timestamp::MAX),
            };
            db.revise_post(card.post, &card::open(config.language, &call, &card))?;
            call.card = Some(card);
            db.add_call(&call, CallState::Pending)?;
            if at != call.place.address {
                tell(db, config, &call, Phrase::CardSentOn)?;
            }
            audit::call(db, &call, Event::Asked, None, "").map(|()| None)
        })?;
        refusal.map_or(Ok(Verdict::Wait), |refusal| self.refuse(config, call, refusal))
    }
}

fn stored(db: &Db<'_>, turn: &Turn, origin: Origin, proposal: Proposal) -> Result<StoredCall> {
    Ok(StoredCall {
        id: token::random(ID_LENGTH),
        caution: proposal
            .caution(db, &turn.request.place)?
            .or(memory::caution(db, turn, &proposal)?),
        tool_digest: proposal.tool_digest(),
        tool: proposal.tool,
        arguments: proposal.arguments,
        requester: turn.request.requester.clone(),
        place: turn.request.place.clone(),
        message: turn.request.message,
        // A delegate cannot speak, so what comes of its card is told to the turn that sent it.
        transcript: match turn.request.capacity {
            Capacity::Delegate { parent } => parent,
            Capacity::Chat | Capacity::Job { .. } => turn.transcript,
        },
        turn: turn.id,
        origin,
        capacity: turn.request.capacity.clone(),
        voices: db.voices(turn.transcript)?,
        rules: Vec::new(),
        approvers: Vec::new(),
        card: None,
    })
}

/// What the policy says of `call` now.
pub(super) fn rule(config: &Config, call: &StoredCall) -> Ruling {
    let overseers =
        call.job(config).map_or_else(|| vec![ADMIN.to_owned()], |job| job.approvers.clone());
    if call.origin == Origin::Draft {
        let decision = Decision::Ask(vec![Need::one_of(Approvers::Roles(overseers))]);
        return Ruling { decision, rules: Vec::new() };
    }
    let judged = Call { chat: call.place.address, tool: &call.tool, arguments: &call.arguments };
    let ruling = config.rules.decide(&call.requester.roles, &call.voices, judged);
    let is_person = call.requester.sender.kind == SenderKind::Person;
    tighten(ruling, call.caution, (!is_person).then_some(overseers))
}

/// Where the gate asks for more than the rules do. `stand_ins` confirm for a requester that cannot press.
pub(super) fn tighten(
    mut ruling: Ruling,
    caution: Option<Caution>,
    stand_ins: Option<Vec<String>>,
) -> Ruling {
    if caution.is_some() && ruling.decision == Decision::Allow {
        ruling.decision = Decision::Ask(vec![Need::one_of(Approvers::Requester)]);
    }
    // The requester's own press is not enough for some cautions.
    let others =
        caution.filter(|it| it.is_for_admins()).map(|_| vec![ADMIN.to_owned()]).or(stand_ins);
    if let (Decision::Ask(needs), Some(roles)) = (&mut ruling.decision, others) {
        for need in needs.iter_mut().filter(|need| need.approvers == Approvers::Requester) {
            need.approvers = Approvers::Roles(roles.clone());
        }
    }
    ruling
}

/// What stops a call whatever the rules say and whoever approves.
pub(super) fn bar(db: &Db<'_>, config: &Config, call: &StoredCall) -> Result<Option<Refusal>> {
    Ok(if db.is_paused()? {
        Some(Refusal::Paused)
    } else if config.blocks(&call.requester) {
        Some(Refusal::Policy(crate::policy::Denial::Rule))
    } else if config.masker.finds_in(&call.arguments.clone().into()) {
        Some(Refusal::HoldsSecret)
    } else {
        None
    })
}

pub(super) fn settles_alone(
    config: &Config,
    person: &Member,
    call: &StoredCall,
    needs: &[Need],
) -> bool {
    !config.blocks(person)
        && needs.iter().all(|need| need.is_met(std::slice::from_ref(person), call.requester.id()))
}

fn card_place(config: &Config, call: &StoredCall, needs: &[Need]) -> Option<Address> {
    let stays = !call.place.is_dm() || settles_alone(config, &call.requester, call, needs);
    if stays { Some(call.place.address) } else { config.approvals.chat }
}

fn is_repeat(pending: &StoredCall, call: &StoredCall) -> bool {
    (pending.place.address, &pending.tool, &pending.arguments)
        == (call.place.address, &call.tool, &call.arguments)
}

fn tell(db: &Db<'_>, config: &Config, call: &StoredCall, phrase: Phrase) -> Result<()> {
    db.post(
        NewPost::notice(call.place.address, call.message),
        &Body::text(config.language.say(phrase)),
    )
}
