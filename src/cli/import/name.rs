//! The agent's name, which Hermes keeps nowhere but in the prose of `SOUL.md`.

use std::io::{self, IsTerminal};

use super::plan::Plan;
use crate::cli::Failure;
use crate::cli::init::Prompt;

const USUAL: &str = "Hermes";
const OPENINGS: [&str; 4] = ["Your name is ", "你叫", "You are ", "你是"];
/// What follows one of these is a description.
const ARTICLES: [&str; 9] = ["A ", "An ", "The ", "一个", "一個", "一名", "一位", "我的", "个"];

/// The name in `persona`. Without one, a person at a terminal is asked.
pub fn find(persona: &str, plan: &mut Plan) -> Result<String, Failure> {
    if let Some(name) = name_in(persona) {
        return Ok(name);
    }
    if io::stdin().is_terminal() {
        return Prompt::new("--name", "The agent's name").or(USUAL).ask();
    }
    plan.leave(format!(
        "persona: no name was found in SOUL.md, so the agent is called {USUAL}; set `name` under \
         [persona], or import again with --name"
    ));
    Ok(USUAL.into())
}

/// From an opening such as "You are Juniper, ...".
fn name_in(persona: &str) -> Option<String> {
    OPENINGS.iter().find_map(|opening| leading_name(persona.split_once(opening)?.1))
}

fn leading_name(text: &str) -> Option<String> {
    let text = text.trim_start_matches(['*', '_', '"', '“', '「']);
    let clause = text.split(|c: char| !c.is_alphanumeric() && !" -".contains(c)).next()?;
    let is_name = |word: &&str| {
        let has_no_case = !word.is_ascii() && !word.starts_with(char::is_lowercase);
        word.starts_with(char::is_uppercase) || (has_no_case && word.chars().count() <= 4)
    };
    let name = clause.split(' ').take_while(is_name).take(3).collect::<Vec<_>>().join(" ");
    let describes = ARTICLES.iter().any(|it| clause.starts_with(it));
    (!name.is_empty() && name.len() <= 64 && !describes).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_is_not_taken_for_a_name() {
        for (persona, name) in [
            ("You are **Mary-Jane**, a gardener.", Some("Mary-Jane")),
            ("You are kind. Your name is Juniper.", Some("Juniper")),
            ("你是小竹，园丁。", Some("小竹")),
            ("You are The keeper of the door.", None),
            ("你是一个助手。", None),
            ("Eres Paloma.", None),
        ] {
            assert_eq!(name_in(persona).as_deref(), name);
        }
    }
}
