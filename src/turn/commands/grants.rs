//! `/grants` and `/revoke`.

use super::Invocation;
use crate::chat::{Answer, Body, Phrase, Span};
use crate::gate::{clock, revoke};
use crate::store::{Grant, Result};

pub(super) fn list(invocation: &Invocation<'_>) -> Result<Answer> {
    let mut body = Body::default();
    for grant in grants_here(invocation)? {
        let values = [&grant.tool, &grant.requester.caption(), &clock(grant.expires_at)];
        let line =
            invocation.config.language.fill(Phrase::PendingLine, &values.map(String::as_str));
        body = body.and(Span::Code(grant.id)).and(Span::Text(line + "\n"));
    }
    Ok(Answer::Private(if body.spans.is_empty() {
        invocation.text(Phrase::NoGrants)
    } else {
        body
    }))
}

pub(super) fn end(invocation: &Invocation<'_>) -> Result<Answer> {
    let (id, caller) = (invocation.argument().trim_matches('`'), invocation.caller.id());
    let Some(grant) =
        grants_here(invocation)?.into_iter().find(|it| it.id.eq_ignore_ascii_case(id))
    else {
        return Ok(Answer::Private(invocation.text(Phrase::NoSuchGrant)));
    };
    if ![grant.requester.id, grant.grantor.id()].contains(&caller) && !invocation.holds_role() {
        return Ok(invocation.needs_role());
    }
    invocation.write(|db| revoke(db, &grant, &invocation.caller))?;
    Ok(Answer::Public(invocation.text(Phrase::Revoked)))
}

fn grants_here(invocation: &Invocation<'_>) -> Result<Vec<Grant>> {
    let mut grants = invocation.gateway.store.read(|db| db.grants())?;
    grants
        .retain(|grant| [grant.session, grant.granted_in.address].contains(&invocation.session()));
    Ok(grants)
}
