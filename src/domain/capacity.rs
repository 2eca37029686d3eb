//! In what capacity a model is working, which bars some tools whatever the rules say.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::effects::{Effect, Effects};
use super::ids::TranscriptId;

/// On whose behalf a turn runs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Capacity {
    #[default]
    Chat,
    /// Doing a subtask for the turn in `parent`.
    Delegate { parent: TranscriptId },
    /// A scheduled job. At its first stage it `only_reads`, and may post nothing.
    Job {
        name: String,
        #[serde(rename = "only", serialize_with = "write_only", deserialize_with = "read_only")]
        only_reads: bool,
    },
}

impl Capacity {
    /// Whether its words go to people.
    pub fn speaks(&self) -> bool {
        *self == Self::Chat
    }

    /// Whether a tool with `effects` may be used. Each capacity lists what it allows, so a new kind
    /// of effect is barred until it is added here.
    pub fn allows(&self, effects: Effects) -> bool {
        match self {
            Self::Chat => true,
            Self::Delegate { .. } => effects.are_within(&[Effect::Writes]),
            Self::Job { only_reads: true, .. } => effects.are_within(&[]),
            Self::Job { .. } => {
                effects.are_within(&[Effect::Writes, Effect::Lasts, Effect::ActsOnPlatform])
            }
        }
    }

    /// Whether not even a card or a notice may be posted for it.
    pub fn is_silent(&self) -> bool {
        matches!(self, Self::Job { only_reads: true, .. })
    }

    /// The job's name, if it is one.
    pub fn job(&self) -> Option<&str> {
        if let Self::Job { name, .. } = self { Some(name) } else { None }
    }
}

/// The stored form is a list of tools, of which only the presence counts.
fn write_only<S: Serializer>(only_reads: &bool, to: S) -> Result<S::Ok, S::Error> {
    only_reads.then_some([""; 0]).serialize(to)
}

fn read_only<'de, D: Deserializer<'de>>(from: D) -> Result<bool, D::Error> {
    Ok(Option::<Vec<String>>::deserialize(from)?.is_some())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn job(only: serde_json::Value) -> Capacity {
        serde_json::from_value(json!({"job": {"name": "digest", "only": only}})).unwrap()
    }

    #[test]
    fn a_tool_that_declares_nothing_serves_only_a_chat() {
        let delegate = Capacity::Delegate { parent: TranscriptId(1) };
        let all = [Capacity::Chat, delegate, job(json!(null)), job(json!(["file_read"]))];
        assert_eq!(
            all.each_ref().map(|it| it.allows(Effects::UNKNOWN)),
            [true, false, false, false]
        );
        let lasting = Effects::of(&[Effect::Lasts]);
        assert_eq!(all.each_ref().map(|it| it.allows(lasting)), [true, false, true, false]);
        assert!(all.iter().all(|it| it.allows(Effects::READS)));
    }

    #[test]
    fn a_jobs_stage_survives_being_stored() {
        for capacity in [job(json!(null)), job(json!(["file_read"]))] {
            assert_eq!(serde_json::from_value::<Capacity>(json!(capacity)).unwrap(), capacity);
        }
    }
}
