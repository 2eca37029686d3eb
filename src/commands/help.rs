//! `/help`.

use super::Invocation;
use super::undo::may_moderate;
use crate::chat::{Answer, Body, CommandName};
use crate::config::PlaceSettings;
use crate::i18n::{Language, Phrase, join_distinct};
use crate::policy::Action;

/// Lists the commands that the caller may use here.
pub(super) fn list(invocation: &Invocation<'_>) -> Answer {
    let PlaceSettings { language, persona, .. } = invocation.settings;
    let mut lines = vec![language.say(Phrase::HelpIntro { name: &persona.name })];
    lines.extend(
        CommandName::ALL
            .iter()
            .filter(|&&name| may_use(invocation, name))
            .map(|&name| usage(language, name) + &condition(invocation, name)),
    );
    Answer::Private(Body::text(lines.join("\n")))
}

/// The roles that `/new` needs here, if the caller lacks them. It is listed all the same, since it is
/// theirs in a DM, and is what a member whose conversation has gone wrong should ask for.
fn condition(invocation: &Invocation<'_>, name: CommandName) -> String {
    let roles = invocation.settings.command_roles(name);
    let lacks_them = name == CommandName::New
        && !invocation.command.place.is_dm()
        && !invocation.caller.roles.has_any(&roles);
    if lacks_them { format!(" ({})", join_distinct(&roles, " / ")) } else { String::new() }
}

fn may_use(
    Invocation { settings, caller, command, .. }: &Invocation<'_>,
    name: CommandName,
) -> bool {
    let holds_role = caller.roles.has_any(&settings.command_roles(name));
    let rules = settings.rules.rules().iter();
    let mut theirs =
        rules.filter(|rule| rule.action != Action::Deny && rule.applies_to(&caller.roles));
    let has_tools = theirs.next().is_some();
    let has_cards = has_tools || settings.is_staff(caller);
    match name {
        // These need no role where they affect only the caller.
        CommandName::Stop | CommandName::New => true,
        CommandName::Revoke => holds_role || has_cards,
        CommandName::Report => {
            holds_role && settings.approvals.chat.is_some() && !command.place.is_dm()
        }
        CommandName::Undo => holds_role && may_moderate(*settings, caller),
        CommandName::Run => holds_role && has_tools,
        CommandName::Approve | CommandName::Deny | CommandName::Pending | CommandName::Grants => {
            holds_role && has_cards
        }
        _ => holds_role,
    }
}

/// One command's line, such as `/approve ID: Approve a waiting call`.
pub(super) fn usage(language: Language, name: CommandName) -> String {
    let arguments = name.arguments().iter().map(|&(argument, is_required)| {
        let argument = language.argument_name(argument).to_uppercase();
        if is_required { format!(" {argument}") } else { format!(" [{argument}]") }
    });
    format!(
        "/{}{}: {}",
        name.as_str(),
        arguments.collect::<String>(),
        language.command_summary(name)
    )
}
