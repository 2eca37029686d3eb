//! A press on a report's button. All but Dismiss are calls that the presser makes through the gate.

use serde_json::json;

use super::post::{self, ReportButton};
use crate::chat::{Place, Right};
use crate::commands::Commands;
use crate::commands::side_turn::run_from_afar;
use crate::config::Config;
use crate::domain::{Report, Response};
use crate::i18n::Phrase;
use crate::policy::Member;
use crate::store::{Db, Result};

const REASON: &str = "a message that was reported";

impl Commands {
    /// Carries out a press in `place`, and returns what the presser is told.
    pub async fn press_on_report(
        &self,
        config: &Config,
        button: ReportButton<'_>,
        presser: &Member,
        place: &Place,
    ) -> Result<Phrase<'static>> {
        let open = |db: &Db<'_>| {
            let is_here = |it: &Report| {
                config.at(it.place.address).is_staff_chat(place.address)
                    && !config.at(place.address).is_off()
            };
            Ok(db.reports().get(button.report)?.filter(|it| !it.is_closed && is_here(it)))
        };
        let Some(report) = self.store.read(open)? else { return Ok(Phrase::ReportClosed) };
        let at_source = self.directory.refresh(config, &report.place, presser).await;
        let is_blocked = config.at(place.address).blocks(presser)
            || config.at(report.place.address).blocks(&at_source);
        let [here, there] = [place, &report.place].map(|it| config.at(it.address));
        let counts_here = here.community().is_none() || here.community() == there.community();
        let is_staff = there.is_staff(&at_source) || (counts_here && here.is_staff(presser));
        if is_blocked
            || (button.response == Response::Dismiss
                && !is_staff
                && !self.moderates(&report.place, presser).await)
        {
            return Ok(Phrase::PressNotYours);
        }
        self.store.write(|db| {
            let Some(mut report) = open(db)? else { return Ok(Phrase::ReportClosed) };
            if button.response == Response::Dismiss {
                post::close(
                    db,
                    config,
                    &report,
                    Phrase::ReportDismissed { who: &presser.sender.caption() },
                )?;
                // What is left keeps the same message from being put to the staff again.
                let closed = Report {
                    is_closed: true,
                    author: None,
                    text: Default::default(),
                    reporters: Vec::new(),
                    ..report
                };
                return db.reports().save(&closed).map(|()| Phrase::ReportClosed);
            }
            let Some(line) = call_for(&report, button.response) else {
                return Ok(Phrase::PressStale);
            };
            for (_, transcript) in report.responses.iter().filter(|it| it.0 == button.response) {
                if db.actions().is_taken_or_under_way(*transcript)? {
                    return Ok(Phrase::ReportAlreadyAsked);
                }
            }
            report.responses.retain(|it| it.0 != button.response);
            report.responses.push((
                button.response,
                run_from_afar(db, config, &at_source, &report.place, place.address, line)?,
            ));
            db.reports().save(&report).map(|()| Phrase::ReportAsked)
        })
    }

    /// Whether the platform lets `person` delete messages in `place`.
    async fn moderates(&self, place: &Place, person: &Member) -> bool {
        let platform = self
            .directory
            .moderation(place.address)
            .filter(|_| person.id().network == place.address.chat.network);
        let Some(platform) = platform else { return false };
        let survey = platform.survey(place, &[person.id()]).await.unwrap_or_default();
        survey.people.values().any(|it| it.rights.contains(&Right::DeleteMessages))
    }
}

/// The call that a button stands for, as `/run` takes it.
fn call_for(report: &Report, response: Response) -> Option<String> {
    let user = report.author.as_ref()?.0.id.to_string();
    let (tool, arguments) = match response {
        Response::Delete => (
            "message_delete",
            json!({ "messages": [report.message.0.to_string()], "reason": REASON }),
        ),
        Response::TimeOut => {
            ("member_timeout", json!({ "user": user, "duration": "1h", "reason": REASON }))
        }
        Response::Ban => ("member_ban", json!({ "user": user, "reason": REASON })),
        Response::Dismiss => return None,
    };
    Some(format!("{tool} {arguments}"))
}
