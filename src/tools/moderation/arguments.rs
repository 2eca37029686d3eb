//! The one form of each id, period and emoji, so that rules, cards and replays all see the same.

use std::time::Duration;

use crate::chat::NativeId;
use crate::config::parse_duration_or_zero;
use crate::i18n::Phrase;
use crate::tools::ToolError;

const UNITS: [(u64, &str); 3] = [(86_400, "d"), (3600, "h"), (60, "m")];
const EMOJI_BYTES: usize = 64;

/// Reads an id, also from a mention. A name is refused, since anyone can take anyone's.
pub(super) fn id(written: &str) -> Result<NativeId, ToolError> {
    let bare = written.trim().strip_prefix("<@").and_then(|it| it.strip_suffix('>'));
    bare.map_or(written, |it| it.trim_start_matches(['!', '&'])).parse().map_err(|_| {
        let hint = "give the number alone. Never guess: ask them to reply to the message in question, or for the id";
        ToolError::new("check", "that is not an id, and a name is not enough", hint).phrased(Phrase::ErrorNotId)
    })
}

/// Puts an id in its one form.
pub(super) fn tidy_id(written: &mut String) -> Result<(), ToolError> {
    *written = id(written)?.to_string();
    Ok(())
}

/// Reads a period such as `"90m"`.
pub(super) fn period(written: &str) -> Result<Duration, ToolError> {
    parse_duration_or_zero(written).map_err(|_| {
        ToolError::new("check", "that is not a duration", "write one such as 10m, 2h or 7d")
            .phrased(Phrase::ErrorNotDuration)
    })
}

/// Writes a period in the largest unit that divides it.
pub(super) fn in_one_unit(period: Duration) -> String {
    let seconds = period.as_secs();
    let unit = UNITS.into_iter().find(|(size, _)| seconds > 0 && seconds.is_multiple_of(*size));
    let (size, name) = unit.unwrap_or((1, "s"));
    format!("{}{name}", seconds / size)
}

/// Reads an emoji, or a server's own one as `name:id`.
pub(super) fn emoji(written: &str) -> Result<String, ToolError> {
    let written = written.trim();
    let custom = written.trim_matches(['<', '>']).rsplit_once(':').and_then(|(rest, id)| {
        let name = rest.rsplit(':').next()?;
        let is_plain =
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        id.parse::<u64>().ok().filter(|_| is_plain).map(|id| format!("{name}:{id}"))
    });
    // A keycap begins with one of these.
    let may_be_in_one = |c: char| !c.is_ascii() || c.is_ascii_digit() || "#*".contains(c);
    let plain =
        (!written.is_ascii() && written.chars().all(may_be_in_one)).then(|| written.to_owned());
    custom.or(plain).filter(|it| it.len() <= EMOJI_BYTES).ok_or_else(|| {
        ToolError::new("check", "that is not an emoji", "give the character itself, such as 👍")
            .phrased(Phrase::ErrorNotEmoji)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_a_number_or_a_mention() {
        for written in ["1001", " +01001 ", "<@1001>", "<@!1001>", "<@&1001>"] {
            assert_eq!(id(written).unwrap().number(), 1001, "{written}");
        }
        for written in ["Ann", "@ann", "7/1001", "../1001", "", "1e3"] {
            assert!(id(written).is_err(), "{written}");
        }
    }

    #[test]
    fn equal_periods_are_written_alike() {
        let tidy = |written| in_one_unit(period(written).unwrap());
        assert_eq!(
            ["60m", "1 hour", "1h 30m", "48h", "61s", "0m"].map(tidy),
            ["1h", "1h", "90m", "2d", "61s", "0s"]
        );
    }

    #[test]
    fn an_emoji_cannot_be_a_path() {
        assert_eq!(
            ["👍", "1️⃣", "<a:tea_pot:42>", "tea:42"].map(|it| emoji(it).unwrap()),
            ["👍", "1️⃣", "tea_pot:42", "tea:42"]
        );
        for written in ["..", "👍/../x", ":tada:", "../x:42", ""] {
            assert!(emoji(written).is_err(), "{written}");
        }
    }
}
