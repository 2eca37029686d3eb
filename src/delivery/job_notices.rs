//! Tells a job's approvers what they need to know of it.

use crate::chat::{Body, SendError, Span};
use crate::config::{Config, JobConfig};
use crate::domain::{NewPost, Post};
use crate::gate::Directory;
use crate::i18n::Phrase;
use crate::store::{Result, Store};

/// Posts `news` in `approvals.chat`, or else in the job's own, and notifies the approvers.
pub async fn tell_approvers(
    store: &Store,
    directory: &Directory,
    config: &Config,
    job: &JobConfig,
    news: String,
) -> Result<()> {
    tracing::warn!(job = job.name, "{news}");
    let at = config.at(job.chat).approvals.chat.unwrap_or(job.chat);
    let pings = directory.holders(config, at, &job.approvers, &[]).await;
    let body = pings.into_iter().fold(Body::text(news), |body, ping| {
        body.and(Span::Text(" ".into())).and(Span::Mention(ping))
    });
    store.write(|db| db.outbox().post(NewPost::notice(at, None), &body))
}

/// Reports a job's post that could not be delivered. One whose thread is gone is never sent to a
/// wider audience instead.
pub(super) async fn report_lost_post(
    store: &Store,
    directory: &Directory,
    config: &Config,
    post: &Post,
    error: &SendError,
) -> Result<()> {
    let Some(transcript) = post.head.transcript else { return Ok(()) };
    let name = store.read(|db| db.jobs().behind(transcript))?;
    let Some(job) = name.and_then(|name| config.job(&name)) else { return Ok(()) };
    let news = config.at(job.chat).language.say(Phrase::JobUndelivered {
        job: &job.name,
        chat: &job.chat.to_string(),
        why: &crate::i18n::plain_network_cause(&error),
    });
    store.write(|db| {
        let mut record = db.jobs().get(&job.name)?;
        record.clean_runs = 0;
        record.state.last_error = Some(news.clone());
        db.jobs().put(&job.name, &record)
    })?;
    tell_approvers(store, directory, config, job, news).await
}
