//! `/grants` and `/revoke`.

use super::Order;
use crate::chat::{Answer, Body, Phrase, Span};
use crate::gate::{clock, revoke};
use crate::store::{Grant, Result};

pub(super) fn list(order: &Order<'_>) -> Result<Answer> {
    let mut body = Body::default();
    for grant in grants_here(order)? {
        let values = [&grant.tool, &grant.requester.caption(), &clock(grant.expires_at)];
        let line = order.config.language.fill(Phrase::PendingLine, &values.map(String::as_str));
        body = body.and(Span::Code(grant.id)).and(Span::Text(line + "\n"));
    }
    Ok(Answer::Private(if body.spans.is_empty() { order.text(Phrase::NoGrants) } else { body }))
}

pub(super) fn end(order: &Order<'_>) -> Result<Answer> {
    let (id, caller) = (order.argument().trim_matches('`'), order.caller.id());
    let Some(grant) = grants_here(order)?.into_iter().find(|it| it.id.eq_ignore_ascii_case(id))
    else {
        return Ok(Answer::Private(order.text(Phrase::NoSuchGrant)));
    };
    if ![grant.requester.id, grant.grantor.id()].contains(&caller) && !order.holds_role() {
        return Ok(order.needs_role());
    }
    order.write(|db| revoke(db, &grant, &order.caller))?;
    Ok(Answer::Public(order.text(Phrase::Revoked)))
}

fn grants_here(order: &Order<'_>) -> Result<Vec<Grant>> {
    let mut grants = order.gateway.store.read(|db| db.grants())?;
    grants.retain(|grant| [grant.session, grant.granted_in.address].contains(&order.session()));
    Ok(grants)
}
