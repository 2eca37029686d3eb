//! `/settings`, `/settings KEY VALUE` and `/settings KEY reset`.

use super::invocation::Invocation;
use crate::chat::text::{one_line, shorten};
use crate::chat::{Answer, Body, Span, clock};
use crate::config::CHOOSABLE;
use crate::gate::log_setting;
use crate::i18n::Phrase;
use crate::store::Result;

const RESET: &str = "reset";
const SHOWN_CHARS: usize = 80;

/// Shows this chat's settings with where each comes from, or changes one.
pub(super) fn show_or_choose(invocation: &Invocation<'_>) -> Result<Answer> {
    let argument = invocation.argument();
    if argument.is_empty() {
        return list(invocation).map(Answer::Private);
    }
    let (first, rest) =
        argument.split_once(|c: char| c.is_whitespace() || c == '=').unwrap_or((argument, ""));
    let rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '=');
    // A phone curls the quotes of a value that is typed as the file has it.
    let rest =
        rest.strip_prefix(['"', '“']).and_then(|it| it.strip_suffix(['"', '”'])).unwrap_or(rest);
    let (key, value) =
        if first.eq_ignore_ascii_case(RESET) { (rest, RESET) } else { (first, rest) };
    let key = key.to_lowercase().replace('-', "_");
    let resets = [RESET, "default"].iter().any(|it| value.eq_ignore_ascii_case(it));
    if resets && key.is_empty() {
        return choose(invocation, &CHOOSABLE, None);
    }
    if !CHOOSABLE.contains(&key.as_str()) {
        return Ok(Answer::Private(
            invocation.text(Phrase::NoSuchSetting { keys: &CHOOSABLE.join(", ") }),
        ));
    }
    if !resets && !invocation.settings.takes(&key, value) {
        let values = &invocation.settings.values_of(&key);
        return Ok(Answer::Private(invocation.text(Phrase::SettingTakes { key: &key, values })));
    }
    choose(invocation, &[&key], (!resets).then_some(&*invocation.config.masker.mask(value)))
}

/// Answers in public, since a setting changes what the bot does with everyone's words.
fn choose(invocation: &Invocation<'_>, keys: &[&str], value: Option<&str>) -> Result<Answer> {
    let Invocation { commands, config, caller, .. } = invocation;
    let at = invocation.session();
    invocation.write(|db| {
        keys.iter().try_for_each(|key| {
            db.learnt().choose(at, key, value, caller.id())?;
            log_setting(db, at, caller, key, value)
        })
    })?;
    commands.store.read(|db| db.learnt().teach_choices(config))?;
    let now = config.at(at);
    let lines: Vec<_> =
        keys.iter().map(|key| format!("{key} = {}", shown(&now.value_of(key).0))).collect();
    Ok(Answer::Public(
        Body::text(now.language.say(Phrase::SettingChanged)).and(Span::Literal(lines.join("\n"))),
    ))
}

fn list(invocation: &Invocation<'_>) -> Result<Body> {
    let (settings, at) = (invocation.settings, invocation.session());
    let mut lines = Vec::new();
    for key in CHOOSABLE {
        let (value, is_written) = settings.value_of(key);
        let chooser = invocation.commands.store.read(|db| {
            Ok(db.learnt().chooser(at, key)?.or(db.learnt().chooser(at.chat.into(), key)?))
        })?;
        let origin = match chooser {
            Some((who, time)) => settings
                .language
                .say(Phrase::SettingChosen { who: &who.to_string(), time: &clock(time) }),
            None => settings.language.say(if is_written {
                Phrase::SettingWritten
            } else {
                Phrase::SettingDefault
            }),
        };
        lines.push(format!("{key} = {} ({origin})", shown(&value)));
    }
    Ok(invocation.text(Phrase::SettingsUsage).and(Span::Literal(lines.join("\n"))))
}

fn shown(value: &str) -> String {
    shorten(&one_line(value), SHOWN_CHARS).into_owned()
}
