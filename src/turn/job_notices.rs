//! Tells a job's approvers what they need to know of it.

use super::Gateway;
use crate::chat::{Body, Phrase, SendError, Span};
use crate::config::{Config, JobConfig};
use crate::store::{NewPost, Post, Result};

impl Gateway {
    /// In `approvals.chat`, or else in the job's own.
    pub async fn tell_approvers(
        &self,
        config: &Config,
        job: &JobConfig,
        news: String,
    ) -> Result<()> {
        tracing::warn!(job = job.name, "{news}");
        let at = config.approvals.chat.unwrap_or(job.chat);
        let pings = self.directory.holders(config, at, &job.approvers, &[]).await;
        let body = pings.into_iter().fold(Body::text(news), |body, ping| {
            body.and(Span::Text(" ".into())).and(Span::Mention(ping))
        });
        self.store.write(|db| db.post(NewPost::notice(at, None), &body))
    }

    /// A post whose thread is gone is never sent to a wider audience instead.
    pub(super) async fn report_lost_post(
        &self,
        config: &Config,
        post: &Post,
        error: &SendError,
    ) -> Result<()> {
        let Some(transcript) = post.head.transcript else { return Ok(()) };
        let name = self.store.read(|db| db.job_behind(transcript))?;
        let Some(job) = name.and_then(|name| config.job(&name)) else { return Ok(()) };
        let news = config
            .language
            .fill(Phrase::JobUndelivered, &[&job.name, &job.chat.to_string(), &error.to_string()]);
        self.store.write(|db| {
            let mut record = db.job(&job.name)?;
            (record.clean_runs, record.state.last_error) = (0, Some(news.clone()));
            db.put_job(&job.name, &record)
        })?;
        self.tell_approvers(config, job, news).await
    }
}
