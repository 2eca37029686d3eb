//! What some servers demand and others refuse. Each is learnt from the server's own complaint,
//! since a proxy hides who is behind it.

use parking_lot::Mutex;

use super::http::Failure;

/// One way in which a request must differ from the usual.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quirk {
    /// OpenAI's current models call tools only through the Responses API.
    ResponsesOnly,
    /// OpenAI's reasoning models refuse `max_tokens`, which is all that most others know.
    NewerCapField,
    /// Without a cap, OpenRouter checks the account's credit against the longest possible answer.
    AlwaysCap,
    NoStreamOptions,
    NoAnswerSchema,
    NoTemperature,
    NoCacheMark,
    /// A model that does not reason refuses to be asked for its reasoning.
    NoEncryptedReasoning,
    /// Mistral wants the model to speak between a tool's result and the next user.
    AnswerAfterTools,
    /// DeepSeek wants `reasoning_content` even in turns that have none.
    ReasoningInEveryTurn,
    /// Gemini wants a signature even on calls that it did not make.
    SignatureOnEveryCall,
}

/// A wire format's quirks. A complaint must hold all the words of a row.
pub type Complaints = &'static [(Quirk, &'static [&'static str])];

/// A set of quirks.
#[derive(Clone, Copy, Default)]
pub struct Quirks(u16);

impl Quirks {
    /// Whether `quirk` is in the set.
    pub fn has(self, quirk: Quirk) -> bool {
        self.0 & (1 << quirk as u8) != 0
    }

    /// Adds `quirk` to the set.
    pub fn add(&mut self, quirk: Quirk) {
        self.0 |= 1 << quirk as u8;
    }
}

/// The quirks that one server has shown since the last start or reload.
pub struct Dialect {
    complaints: Complaints,
    known: Mutex<Quirks>,
}

impl Dialect {
    /// A dialect that starts with `known`, and learns more from `complaints`.
    pub fn new(complaints: Complaints, known: Quirks) -> Self {
        Self { complaints, known: Mutex::new(known) }
    }

    /// The quirks that are known so far.
    pub fn quirks(&self) -> Quirks {
        *self.known.lock()
    }

    /// Learns the quirk that `failure` asks for, or hands it back if the request, which was written
    /// with `used`, had that quirk already. So repeated requests come to an end.
    pub fn adapt(&self, model: &str, used: Quirks, failure: Failure) -> Result<(), Failure> {
        let mut lacking = self.complaints.iter().filter(|(quirk, _)| !used.has(*quirk));
        let Some(&(quirk, _)) = lacking.find(|(_, words)| failure.complains_of(words)) else {
            return Err(failure);
        };
        match quirk {
            Quirk::ResponsesOnly => tracing::info!(
                model,
                "moving to the Responses API, as the server demands; api = \"responses\" goes there at once"
            ),
            Quirk::NoTemperature => {
                tracing::warn!(model, "the model refuses `temperature`, so it is left out");
            }
            _ => tracing::info!(model, ?quirk, "adapting to the server"),
        }
        self.known.lock().add(quirk);
        Ok(())
    }
}
