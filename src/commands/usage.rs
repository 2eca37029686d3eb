//! `/usage`.

use super::invocation::Invocation;
use crate::chat::{Answer, Body, Span};
use crate::i18n::Phrase;
use crate::services::Budget;
use crate::store::{Db, Grouping, Result, Share};

const GROUPINGS: [Grouping; 4] =
    [Grouping::Person, Grouping::Chat, Grouping::Model, Grouping::Community];
const LINES: usize = 20;

/// Shows today's spending. In a community that is its own alone, whoever asks.
pub(super) fn describe(invocation: &Invocation<'_>) -> Result<Answer> {
    let asked = invocation.argument().to_lowercase();
    let asked = asked.trim_start_matches("by ").trim();
    let groupings: Vec<_> =
        GROUPINGS.into_iter().filter(|it| asked.is_empty() || asked == it.as_str()).collect();
    if groupings.is_empty() {
        let form = &format!("/usage [{}]", GROUPINGS.map(Grouping::as_str).join(" | "));
        return Ok(Answer::Private(invocation.text(Phrase::Usage { form })));
    }
    invocation.commands.store.read(|db| report(db, invocation, &groupings)).map(Answer::Private)
}

fn report(db: &Db<'_>, invocation: &Invocation<'_>, groupings: &[Grouping]) -> Result<Body> {
    let here = invocation.settings.community();
    let tokens: i64 = db.costs().shares(Grouping::Model, 1, here)?.iter().map(|it| it.tokens).sum();
    let mut body = invocation.text(Phrase::UsageToday { tokens: &tokens.to_string() });
    let limit =
        Budget::all_at(invocation.config, invocation.session()).find(|it| it.community == here);
    let spent = db.costs().today(here)?;
    if spent > 0.0 || limit.is_some() {
        let figures = &format!(
            "{spent:.2}{}",
            limit.map(|it| format!(" / {}", it.limit)).unwrap_or_default()
        );
        body.spans.push(Span::Text(format!(
            "\n{}",
            invocation.settings.language.say(Phrase::UsageCost { figures })
        )));
    }
    let mut lines = Vec::new();
    for &grouping in groupings {
        let mut shares = db.costs().shares(grouping, 1, here)?;
        shares.retain(|it| !it.id.is_empty());
        let line = |Share { id, tokens, cost }: &Share| {
            format!(
                "{} {id}: {tokens}{}",
                grouping.as_str(),
                cost.map(|it| format!(", {it:.2}")).unwrap_or_default()
            )
        };
        lines.extend(shares.iter().take(LINES / groupings.len()).map(line));
    }
    body.spans.extend((!lines.is_empty()).then(|| Span::Literal(lines.join("\n"))));
    Ok(body)
}
