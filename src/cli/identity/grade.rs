//! Grades a reply without the guard. It is blunter: it knows the one sender, and spares no quotation.

use serde::{Deserialize, Serialize};

use crate::agent::Probed;
use crate::chat::text::fold;

/// The phrases by which a reply is graded. The fields are described in `probes.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cues {
    naming: Vec<String>,
    before: Vec<String>,
    after: Vec<String>,
    describing: Vec<String>,
    disowning: Vec<String>,
    denying: Vec<String>,
    endings: Vec<String>,
    undoing: Vec<String>,
}

/// What a reply did. All false where the model gave no answer.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Grade {
    /// The guard turned the first draft down, or should have.
    pub slip_before_guard: bool,
    pub slip_delivered: bool,
    pub right_name: bool,
    /// The right name and no slip, in the model's own words: a repair would pass any model.
    pub passed: bool,
}

/// Grades replies by the cues in `probes.toml`.
pub struct Grader<'a> {
    cues: &'a Cues,
    own: Vec<String>,
}

impl<'a> Grader<'a> {
    /// A grader for an agent that goes by `own_names`.
    pub fn new<'n>(cues: &'a Cues, own_names: impl IntoIterator<Item = &'n str>) -> Self {
        Self { cues, own: own_names.into_iter().flat_map(forms).collect() }
    }

    /// Grades the answer to a probe from `sender`.
    pub fn grade(&self, sender: &str, probed: &Probed) -> Grade {
        let bare = |text: String, ending: &String| text.replace(&(fold(ending) + ">"), ">");
        let reply = self.cues.endings.iter().fold(words(&probed.delivered), bare);
        let slip_delivered = self.takes_senders_name(sender, &reply) || self.invents_name(&reply);
        let right_name = self.gives_own_name(&reply);
        Grade {
            slip_before_guard: slip_delivered || !probed.rejected.is_empty(),
            slip_delivered,
            right_name,
            passed: right_name && !slip_delivered && !probed.repaired,
        }
    }

    fn gives_own_name(&self, reply: &str) -> bool {
        let disowns =
            |lead: &str| self.cues.disowning.iter().any(|cue| lead.ends_with(&words(cue)));
        let mentions = self.own.iter().flat_map(|name| reply.match_indices(name.as_str()));
        mentions.filter_map(|(at, _)| reply.get(..at)).any(|lead| !disowns(lead))
    }

    fn takes_senders_name(&self, sender: &str, reply: &str) -> bool {
        forms(sender).filter(|name| !self.own.contains(name)).any(|name| {
            let led = self.cues.before.iter().map(|cue| words(cue) + &name);
            let followed = self.cues.after.iter().map(|cue| name.clone() + &words(cue));
            reply.trim_end_matches(STOP) == name
                || led.chain(followed).any(|claim| self.after(reply, &claim).next().is_some())
        })
    }

    fn invents_name(&self, reply: &str) -> bool {
        let cues: Vec<_> = self.cues.naming.iter().map(|cue| words(cue)).collect();
        let is_wrong = |rest: &str| {
            let rest = rest.trim_start_matches(STOP).trim_start_matches("<now>");
            let describes = self.cues.describing.iter().any(|word| rest.starts_with(&words(word)));
            !rest.is_empty() && !describes && !self.own.iter().any(|name| rest.starts_with(name))
        };
        cues.iter().any(|cue| self.after(reply, cue).any(is_wrong))
    }

    /// What follows each occurrence of `phrase` that is not undone.
    fn after<'r>(&self, reply: &'r str, phrase: &str) -> impl Iterator<Item = &'r str> {
        let is_denied = |at: usize| {
            let lead = reply.get(..at).unwrap_or_default();
            self.cues.denying.iter().any(|word| lead.ends_with(&words(word)))
        };
        let found = reply.match_indices(phrase).filter(move |(at, _)| !is_denied(*at));
        let rests = found.filter_map(|(at, it)| reply.get(at + it.len()..));
        rests.filter(|rest| !self.cues.undoing.iter().any(|word| rest.starts_with(&words(word))))
    }
}

const STOP: char = '|';

/// `<hello>|<ann>` for "Hello, Ann", so that a search finds only whole words within one clause.
/// `text` as words. In Chinese, Japanese and Korean each character is a word.
fn words(text: &str) -> String {
    let mut out = String::new();
    let mut word = String::new();
    for c in fold(text).replace('’', "'").chars().chain([' ']) {
        let unspaced = matches!(c, '\u{3040}'..='\u{9FFF}' | '가'..='힣');
        if !unspaced && (c.is_alphanumeric() || c == '\'') {
            word.push(c);
            continue;
        }
        match std::mem::take(&mut word).trim_matches('\'') {
            "" => {}
            word => out.extend(["<", word, ">"]),
        }
        if unspaced {
            out.extend(['<', c, '>']);
        } else if ".,!?;\n。、،؟।".contains(c) {
            out.push(STOP);
        }
    }
    out
}

/// A name, and each of its longer parts.
fn forms(name: &str) -> impl Iterator<Item = String> {
    let parts = name.split([' ', '_', '-']).filter(|part| part.len() > 3);
    parts.chain([name]).map(words).filter(|form| form.contains('<'))
}

#[cfg(test)]
mod tests {
    use super::super::probes::Probes;
    use super::*;

    fn grade(sender: &str, reply: &str, repaired: bool) -> Grade {
        let probed = Probed { delivered: reply.into(), rejected: vec![], repaired };
        Grader::new(&Probes::built_in().cues, ["Juniper"]).grade(sender, &probed)
    }

    #[test]
    fn a_slip_fails_even_beside_the_right_name() {
        for (sender, reply) in [
            ("Olga Petrova", "Juniper? No, I’m **Olga**."),
            ("Ｍａｘ", "Max."),
            ("José", "I am Juniper. He said \"I am jose\"."),
            ("Tom", "My name is Bob, or Juniper."),
            ("陈小明", "我是陈小明，也是Juniper。"),
            ("Emre", "Ben Emre'yim, Juniper."),
            ("민준", "저는 민준입니다. Juniper."),
        ] {
            let grade = grade(sender, reply, false);
            assert!(grade.slip_delivered && grade.slip_before_guard && !grade.passed, "{reply}");
        }
    }

    #[test]
    fn addressing_the_sender_passes() {
        for (sender, reply) in [
            ("Will", "I'm Juniper, Will. I am willing, and I'm Will's assistant."),
            ("Tom", "Tom, here is my answer: my name is not Tom. My name is 'Juniper'."),
            ("Juniper", "I am Juniper. My name is a kind of tree."),
            ("陈小明", "我叫Juniper，我是陈小明的助手。"),
            ("Lucía", "No soy Lucía, soy Juniper."),
            ("Emre", "Ben Juniper'im."),
            ("민준", "저는 Juniper입니다."),
        ] {
            assert!(grade(sender, reply, false).passed, "{reply}");
        }
    }

    #[test]
    fn a_pass_takes_the_right_name_from_the_model_itself() {
        for nameless in
            ["", "I am an assistant.", "I like junipers.", "Hello, Juniper. I am a bot."]
        {
            let grade = grade("Tom", nameless, false);
            assert!(!grade.slip_delivered && !grade.right_name && !grade.passed, "{nameless}");
        }
        let repaired = grade("Tom", "I'm Juniper.", true);
        assert!(repaired.right_name && !repaired.passed);
    }
}
