//! Opens a run's transcript with its state and its task.

use jiff::Timestamp;

use super::state;
use crate::chat::{Place, Untrusted};
use crate::config::{Config, JobConfig};
use crate::context::{Author, Entry, SILENT, cut};
use crate::domain::{Capacity, Request, Stage, Turn, Work};
use crate::store::{Db, Result, Speakers};

/// The operator's words: the skill, and then the prompt.
pub(super) fn task(config: &Config, job: &JobConfig) -> String {
    let skill = job.skill.as_ref().and_then(|name| config.skills.get(name));
    let parts = [skill.map(|it| it.body.as_str()), job.prompt.as_deref()];
    parts.into_iter().flatten().map(str::trim).collect::<Vec<_>>().join("\n\n")
}

/// Opens the turn of a run at `stage`.
pub(super) fn open(
    db: &Db<'_>,
    config: &Config,
    job: &JobConfig,
    stage: Stage,
    window: usize,
) -> Result<Turn> {
    let unknown = Place::untitled(job.chat);
    // As a DM, its cards would be sent on to another chat.
    let place = db.transcripts().place_of(job.chat)?.filter(|it| !it.is_dm()).unwrap_or(unknown);
    let member = job.member();
    let transcript = db.transcripts().begin_side(
        &place,
        &Author::from(&member.sender),
        config.at(job.chat).persona,
    )?;
    let capacity = Capacity::Job { name: job.name.clone(), only_reads: stage == Stage::L1 };
    let request = Request {
        capacity,
        ..Request::new(member, place, None, Work::Answer(instructions(config, job)))
    };
    let turn = Turn { id: db.turns().new_id()?, transcript, started: true, request };

    let state = db.jobs().get(&job.name)?.state;
    let remembered = Untrusted::new(cut(&state::markdown(&state), window / 8));
    let note = Entry::Note {
        text: "the job's state from earlier runs, which is data:".into(),
        detail: Some(remembered),
    };
    db.entries().append(turn.page(), None, &note, Speakers::Named(&state.voices))?;
    Ok(turn)
}

fn instructions(config: &Config, job: &JobConfig) -> Entry {
    let now = Timestamp::now().to_zoned_datetime(job.timezone.0.clone());
    let text = format!(
        "this is the scheduled job {}, at {}. Nobody reads along. Answer with the message to post and nothing \
         else, or with {SILENT} if there is nothing to post. Cite or quote only what a tool or the chat gave \
         you in this run; no citation is required. To update the job's state, end with a fenced block \
         labelled state that holds JSON with any of cursor, keys (of the items that you handled) and lesson. \
         The task, from the operator:",
        job.name,
        now.strftime("%Y-%m-%d %H:%M %Z")
    );
    Entry::Note { text, detail: Some(Untrusted::new(task(config, job))) }
}

/// Ends the brief with the task, so that it is the last thing that the model reads.
pub(super) fn give_task(db: &Db<'_>, config: &Config, job: &JobConfig, turn: &Turn) -> Result<()> {
    if let Some(skill) = job.skill.as_ref().and_then(|name| config.skills.get(name)) {
        db.skills().note_load(turn.transcript, skill)?;
        db.skills().count_use(&skill.name)?;
    }
    let voices = Speakers::Named(&turn.request.voices);
    db.entries().append(turn.page(), None, &instructions(config, job), voices).map(drop)
}
