//! The post that shows a report to the staff.

use crate::chat::text::one_line;
use crate::chat::{Body, Button, Colour, Name, Sealed, Span, UserId};
use crate::config::Config;
use crate::domain::{Report, Response};
use crate::i18n::Phrase;
use crate::store::{Db, Result};

const NAMED_REPORTERS: usize = 3;
const BUTTONS: [(Response, &str, Phrase<'static>, Option<Colour>); 4] = [
    (Response::Delete, "delete", Phrase::ButtonDelete, None),
    (Response::TimeOut, "timeout", Phrase::ButtonTimeOut, None),
    (Response::Ban, "ban", Phrase::ButtonBan, Some(Colour::Red)),
    (Response::Dismiss, "dismiss", Phrase::ButtonDismiss, None),
];

/// A button under a report.
pub struct ReportButton<'a> {
    pub(super) response: Response,
    pub(super) report: &'a str,
}

impl<'a> ReportButton<'a> {
    /// Reads a button's data.
    pub fn parse(data: &'a str) -> Option<Self> {
        let (verb, report) = data.strip_prefix("report-")?.split_once(':')?;
        BUTTONS.iter().find(|it| it.1 == verb).map(|it| Self { response: it.0, report })
    }
}

/// Stores `report`, and shows it with its buttons.
pub(super) fn show(db: &Db<'_>, config: &Config, report: &Report) -> Result<()> {
    let language = config.at(report.place.address).language;
    // Nothing is done to the bot, so all that is left for its own message is to read it.
    let offered =
        BUTTONS.into_iter().filter(|it| report.author.is_some() || it.0 == Response::Dismiss);
    let buttons = offered.map(|(_, verb, label, colour)| Button {
        label: language.say(label),
        data: format!("report-{verb}:{}", report.id),
        colour,
    });
    db.reports().save(report)?;
    db.outbox().show_card(
        report.shown.1,
        Sealed::new(Body { buttons: buttons.collect(), ..body(config, report) }),
    )
}

/// Takes the buttons off for good, and says `ending` there.
pub(super) fn close(
    db: &Db<'_>,
    config: &Config,
    report: &Report,
    ending: Phrase<'_>,
) -> Result<()> {
    let ending = config.at(report.place.address).language.say(ending);
    db.outbox().close_card(
        report.shown.1,
        Sealed::new(body(config, report).and(Span::Text(format!("\n{ending}")))),
    )
}

fn body(config: &Config, report: &Report) -> Body {
    let settings = config.at(report.place.address);
    let say = |phrase: Phrase<'_>| settings.language.say(phrase);
    let caption = |id: UserId, name: &Name| format!("{} ({id})", config.masker.mask(name.as_str()));
    let who = &report
        .author
        .as_ref()
        .map_or_else(|| settings.persona.name.clone(), |(id, name)| caption(*id, name));
    let chat =
        &format!("{} ({})", config.masker.mask(report.place.title.as_str()), report.place.address);
    let text = Some(report.text.raw()).filter(|it| !it.is_empty()).unwrap_or("…");
    let mut body = Body::default()
        .and(Span::Bold(say(Phrase::ReportHeading { who, chat })))
        .and(Span::Literal(text.replace("``", "` `")));
    body.spans.extend(
        report
            .link
            .clone()
            .into_iter()
            .flat_map(|link| [Span::Link(link), Span::Text("\n".into())]),
    );
    let mut lines = vec![say(Phrase::ReportCount { count: &report.reporters.len().to_string() })];
    // Where the staff's chat is the chat itself, the author would read who reported them.
    let named = if report.shown.0.chat == report.place.address.chat { 0 } else { NAMED_REPORTERS };
    lines.extend(report.reporters.iter().take(named).map(|it| {
        match one_line(it.reason.raw()).as_str() {
            "" => format!("• {}", caption(it.id, &it.name)),
            reason => format!("• {}: {reason}", caption(it.id, &it.name)),
        }
    }));
    body.and(Span::Text(lines.join("\n")))
}
