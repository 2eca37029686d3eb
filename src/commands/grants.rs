//! `/grants` and `/revoke`.

use super::Invocation;
use crate::chat::{Answer, Body};
use crate::domain::Grant;
use crate::gate::revoke;
use crate::i18n::Phrase;
use crate::policy::GrantScope;
use crate::store::Result;

/// Lists the grants that stand here.
pub(super) fn list(invocation: &Invocation<'_>) -> Result<Answer> {
    let mut body = Body::default();
    for grant in grants_here(invocation)? {
        let tool = &grant.tool;
        let who = &grant.requester.caption();
        let line = match grant.scope {
            GrantScope::Call => Phrase::PendingLine { tool, who },
            GrantScope::Tool => Phrase::GrantLineForTool { tool, who },
        };
        body.spans.extend(invocation.line_until(grant.id.clone(), line, grant.expires_at));
    }
    Ok(Answer::Private(if body.spans.is_empty() {
        invocation.text(Phrase::NoGrants)
    } else {
        body
    }))
}

/// Revokes the grant whose id is the argument.
pub(super) fn end(invocation: &Invocation<'_>) -> Result<Answer> {
    let id = invocation.argument().trim_matches('`');
    let caller = invocation.caller.id();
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
    let mut grants = invocation.commands.store.read(|db| db.grants().current())?;
    grants
        .retain(|grant| [grant.session, grant.granted_in.address].contains(&invocation.session()));
    Ok(grants)
}
