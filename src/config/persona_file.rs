//! Reads a persona's file.

use std::path::Path;

use super::Settings;
use super::mistake::Mistake;
use crate::context::{estimate_tokens, system_prompt};
use crate::identity::{Persona, PersonaConfig};
use crate::text_file;

/// Reads the persona, which must reach the model whole, or there is no start.
pub(super) fn read_persona(
    settings: &Settings,
    written: &PersonaConfig,
    folder: &Path,
) -> Result<Persona, Mistake> {
    let keys = ["persona", "file"];
    let text = written.file.as_ref().map(|file| text_file::read(&folder.join(file)));
    let text = text.transpose().map_err(|cause| {
        Mistake::at(
            &keys,
            cause.to_string(),
            "mend that file or its path, which is relative to the config",
        )
    })?;
    let persona = Persona::new(written, &text.unwrap_or_default(), settings.guard.clone());
    let size = estimate_tokens(&system_prompt(&persona));
    let window = settings.all_models().map(|(_, model)| model.context_tokens as usize).min();
    match window {
        Some(window) if size > window / 2 && !persona.text.is_empty() => Err(Mistake::at(
            &keys,
            format!("the persona takes about {size} tokens, over half of a window of {window}"),
            "it is never cut, so shorten it or raise `context_tokens`",
        )),
        _ => Ok(persona),
    }
}
