//! Answers a server that has not finished a call, and asks for it again (`input_required`).

use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, ContentBlock, InputRequest, InputRequiredResult, InputResponses,
};
use serde_json::json;

const MAX_ROUNDS: u32 = 10;
const FIRST_PAUSE: Duration = Duration::from_millis(50);

/// Why a call is not taken further.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Impasse {
    #[error("the server asked for the call again without saying why, so it was not sent again")]
    NoReason,
    #[error("the server wants a model's answer or a list of folders, which is not supported")]
    Unsupported,
    #[error("the server insists on asking a person, which is not supported")]
    Insists,
    #[error("the server had not finished after {MAX_ROUNDS} rounds")]
    Endless,
}

/// The rounds of one call so far.
#[derive(Default)]
pub struct Rounds {
    count: u32,
    /// The server's questions for a person.
    declined: Vec<String>,
}

impl Rounds {
    /// Whether the server has yet to ask for anything.
    pub fn is_first(&self) -> bool {
        self.count == 0
    }

    /// Makes `request` the continuation that was asked for, and returns the pause before it.
    ///
    /// Questions are declined: an answer would be an argument that no rule and no card has seen.
    pub fn prepare_next(
        &mut self,
        asked: InputRequiredResult,
        request: &mut CallToolRequestParams,
    ) -> Result<Duration, Impasse> {
        let questions = asked.input_requests.unwrap_or_default();
        // Such a request would equal the first, so the server could only run it afresh.
        if questions.is_empty() && asked.request_state.is_none() {
            return Err(Impasse::NoReason);
        }
        if !questions.is_empty() && !self.declined.is_empty() {
            return Err(Impasse::Insists);
        }
        self.count += 1;
        if self.count == MAX_ROUNDS {
            return Err(Impasse::Endless);
        }
        let mut answers = InputResponses::new();
        for (key, question) in questions {
            let InputRequest::Elicitation(question) = question else {
                return Err(Impasse::Unsupported);
            };
            self.declined.push(json!(question.params)["message"].to_string());
            answers.insert(key, json!({"action": "decline"}));
        }
        request.input_responses = Some(answers).filter(|answers| !answers.is_empty());
        request.request_state = asked.request_state;
        Ok(FIRST_PAUSE * 2u32.pow(self.count - 1))
    }

    /// A line for each question, so that the model can ask it in the chat.
    pub fn notes(&self) -> impl Iterator<Item = ContentBlock> {
        self.declined.iter().map(|question| {
            ContentBlock::text(format!("[the server asked {question}, and the gateway declined]"))
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn next(rounds: &mut Rounds, mut asked: Value) -> Result<Value, Impasse> {
        asked["resultType"] = json!("input_required");
        let mut request = CallToolRequestParams::new("book");
        rounds.prepare_next(serde_json::from_value(asked).unwrap(), &mut request)?;
        Ok(json!(request))
    }

    #[test]
    fn a_question_is_declined_once() {
        let schema = json!({"type": "object", "properties": {}});
        let params = json!({"mode": "form", "message": "Sure?", "requestedSchema": schema});
        let asked =
            json!({"inputRequests": {"q": {"method": "elicitation/create", "params": params}}});
        let mut rounds = Rounds::default();
        let expected = json!({"name": "book", "inputResponses": {"q": {"action": "decline"}}});
        assert_eq!(next(&mut rounds, asked.clone()), Ok(expected));
        let note = json!(rounds.notes().next())["text"].clone();
        assert_eq!(note, "[the server asked \"Sure?\", and the gateway declined]");
        assert_eq!(next(&mut rounds, asked), Err(Impasse::Insists));
    }

    #[test]
    fn state_goes_back_unchanged_but_not_for_ever() {
        let mut rounds = Rounds::default();
        for _ in 1..MAX_ROUNDS {
            let request = next(&mut rounds, json!({"requestState": "s"}));
            assert_eq!(request, Ok(json!({"name": "book", "requestState": "s"})));
        }
        assert_eq!(next(&mut rounds, json!({"requestState": "s"})), Err(Impasse::Endless));
    }

    #[test]
    fn a_call_is_never_repeated_as_it_was() {
        assert_eq!(
            next(&mut Rounds::default(), json!({"inputRequests": {}})),
            Err(Impasse::NoReason)
        );
    }
}
