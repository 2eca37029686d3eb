//! What a line that is typed in the trial room asks for, in a terminal and in a browser alike.

use super::{Cast, Local};
use crate::chat::{Button, CommandName, Name, Place, Untrusted};
use crate::gate::parse_button;
use crate::i18n::{OwnedPhrase, Phrase};
use crate::platform::typed::{Heard, Typed};

/// What is left to do about a line.
pub enum Reading {
    /// It was blank, or it has changed the speaker.
    Done,
    /// The room itself answers it, to whoever typed it.
    Remark(OwnedPhrase),
    /// It goes to the gateway.
    Heard(Box<Heard>),
}

impl Local {
    /// Reads `line` as the words of the speaker of `cast`. `buttons` are those that the room shows,
    /// oldest first: a bare `/approve` or `/deny` decides the newest card among them.
    pub fn read_line<'a>(
        &self,
        place: &Place,
        cast: &mut Cast,
        line: &str,
        buttons: impl DoubleEndedIterator<Item = &'a Button>,
    ) -> Reading {
        match Typed::parse(line) {
            None if line.trim().is_empty() => return Reading::Done,
            Some(it) if it.name.eq_ignore_ascii_case("as") => return switch(cast, it.argument),
            Some(it) if CommandName::parse(it.name).is_none() => {
                return Reading::Remark(Phrase::TryNoCommand { command: it.name }.into());
            }
            _ => {}
        }
        let mut heard = self.hear(place.clone(), cast.speaker().clone(), line);
        if let Heard::Command(command) = &mut heard
            && matches!(command.name, CommandName::Approve | CommandName::Deny)
            && command.argument.raw().is_empty()
        {
            let Some((_, id)) = buttons.rev().find_map(|button| parse_button(&button.data)) else {
                return Reading::Remark(Phrase::NothingPending.into());
            };
            command.argument = Untrusted::new(id);
        }
        Reading::Heard(Box::new(heard))
    }
}

fn switch(cast: &mut Cast, name: &str) -> Reading {
    let name = Name::new(name);
    if name.as_str().is_empty() {
        return Reading::Remark(Phrase::Usage { form: "/as NAME" }.into());
    }
    cast.switch_to(name);
    Reading::Done
}
