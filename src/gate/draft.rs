//! A job's draft on a card. It is a call like any other, put to the job's approvers.

use super::proposal::{NoInspection, Submission};
use super::{CurrentConfig, Gate, Proposal, Refusal, Verdict};
use crate::config::{Config, JobConfig};
use crate::domain::{Call, Origin, Turn};
use crate::policy::Arguments;
use crate::store::Result;

/// No tool has this name, so nothing else can propose it.
const POST: &str = "job.post";
const TEXT: &str = "text";

impl Gate {
    /// Returns why there is no card, if there is none.
    pub async fn put_draft(
        &self,
        current: &dyn CurrentConfig,
        turn: &Turn,
        text: &str,
    ) -> Result<Option<Refusal>> {
        let draft = Proposal::attempt(POST, Arguments::from_iter([(TEXT.to_owned(), text.into())]));
        Ok(
            match self
                .submit(current, turn, Submission::alone(Origin::Draft, draft), &NoInspection)
                .await?
            {
                Verdict::Refuse(refusal) => Some(refusal),
                Verdict::Wait | Verdict::Run(_) => None,
            },
        )
    }
}

impl Call {
    /// The job that made the call, if one did and it still exists.
    pub(super) fn job<'a>(&self, config: &'a Config) -> Option<&'a JobConfig> {
        config.job(self.capacity.job()?)
    }

    /// The text to post, if the call is a job's draft.
    pub fn draft(&self) -> Option<&str> {
        self.arguments.get(TEXT)?.as_str().filter(|_| self.origin == Origin::Draft)
    }
}
