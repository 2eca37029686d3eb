//! Finds where a reply gives its speaker a name that is not the persona's.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use super::hearing::Hearing;
use super::language::Language;
use super::mentions::Mentions;
use super::names::Names;
use super::patterns::{BUILT_IN, GuardConfig, Patterns};
use super::reading::Reading;
use super::set_off::{Kind, SetOff};
use crate::chat::Name;

/// Finds where a reply misnames its speaker.
#[derive(Debug)]
pub struct Guard {
    own: Names,
    extra: GuardConfig,
    /// The operator's, folded.
    not_names: HashSet<String>,
}

/// The names of a chat's members, prepared for matching. That is slow for a crowd, and a clone is not.
#[derive(Clone)]
pub struct Members(Arc<Names>);

impl Members {
    /// Prepares `names`.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a Name>) -> Self {
        Self(Arc::new(Names::new(names.into_iter().map(Name::as_str))))
    }
}

/// What a reply is judged against.
pub struct Scene {
    pub(super) members: Arc<Names>,
    /// Folded.
    request: String,
    /// The further languages of which the request shows a sign.
    languages: Vec<&'static Language>,
}

impl Scene {
    /// The scene of a reply to `request` among `members`.
    pub fn new<'a>(members: impl IntoIterator<Item = &'a Name>, request: &str) -> Self {
        Self::among(&Members::new(members), request)
    }

    /// As `new`, with names that are prepared already.
    pub fn among(members: &Members, request: &str) -> Self {
        let request = Reading::new(request);
        Self {
            members: members.0.clone(),
            languages: Language::used_in(&request).collect(),
            request: request.text,
        }
    }
}

/// A reply, with its languages and the names in it.
struct Survey<'a> {
    reading: Reading<'a>,
    languages: Vec<&'static Language>,
    mentions: Mentions,
}

/// A slip, and the further language whose patterns found it.
type Finding = (Range<usize>, Option<&'static Language>);

impl Guard {
    /// A guard for an agent that goes by `own_names`, with the operator's `extra` patterns.
    pub fn new<'a>(own_names: impl IntoIterator<Item = &'a str>, extra: GuardConfig) -> Self {
        Self { own: Names::new(own_names), not_names: extra.not_names(), extra }
    }

    /// The agent's own names.
    pub(super) fn own(&self) -> &Names {
        &self.own
    }

    /// The byte ranges of `reply` in which it misnames itself.
    pub fn slips(&self, scene: &Scene, reply: &str) -> Vec<Range<usize>> {
        let found = self.findings(scene, &self.survey(scene, reply));
        found.into_iter().map(|(range, _)| range).collect()
    }

    /// The byte ranges of `reply` that hold a member's name, unless it holds the agent's too. Such
    /// a reply may slip in words that no pattern knows.
    pub fn doubts(&self, scene: &Scene, reply: &str) -> Vec<Range<usize>> {
        let Survey { reading, mentions, .. } = self.survey(scene, reply);
        if !mentions.own.is_empty() {
            return Vec::new();
        }
        let found = mentions.of_members().chain(scene.members.traces_in(&reading));
        found.map(|range| reading.origin(range)).collect()
    }

    /// The further language that `reply` is in, if it is in one.
    pub(super) fn language_of(&self, scene: &Scene, reply: &str) -> Option<&'static Language> {
        let survey = self.survey(scene, reply);
        let Survey { reading, languages, mentions } = &survey;
        let is_name =
            |at: usize| mentions.members.contains_key(&at) || mentions.is_inside_a_name(at);
        let words: Vec<_> = reading.spaced_words().filter(|word| !is_name(word.start)).collect();
        let signs = |language: &Language| {
            words.iter().filter(|&word| language.knows(reading, word.clone())).count()
        };
        let slipped_in = self.findings(scene, &survey).into_iter().filter_map(|(_, it)| it);
        // A bare name is in the language of the question.
        let is_likely = |language: &&Language| match words.len() {
            0 => language.patterns().asks_identity.is_match(&scene.request),
            count => signs(language) * 4 >= count,
        };
        let likely = || languages.iter().copied().filter(is_likely).max_by_key(|it| signs(it));
        slipped_in.max_by_key(|it| signs(it)).or_else(likely)
    }

    fn survey<'a>(&self, scene: &Scene, reply: &'a str) -> Survey<'a> {
        let reading = Reading::new(reply);
        let is_new =
            |it: &&Language| !scene.languages.iter().any(|known| std::ptr::eq(*known, *it));
        let languages: Vec<_> = Language::used_in(&reading)
            .filter(is_new)
            .chain(scene.languages.iter().copied())
            .collect();
        let files: Vec<_> = languages.iter().map(|it| it.patterns()).collect();
        let mentions = Mentions::find(&reading, &self.own, &scene.members, &files);
        Survey { reading, languages, mentions }
    }

    fn findings(&self, scene: &Scene, survey: &Survey<'_>) -> Vec<Finding> {
        let Survey { reading, languages, mentions } = survey;
        let reply = reading.written;
        let files: Vec<&Patterns> =
            [&*BUILT_IN].into_iter().chain(languages.iter().map(|it| it.patterns())).collect();
        let asked = files.iter().any(|it| it.asks_identity.is_match(&scene.request));
        let writing = files.iter().any(|it| it.asks_for_writing.is_match(&scene.request));
        let hearing = Hearing {
            own: &self.own,
            files: &files,
            not_names: &self.not_names,
            request: &scene.request,
            reading,
            mentions,
            masked: mentions.masked(reading),
            asked,
            writing,
            unanswered: asked && mentions.own.is_empty(),
            lower_case: !reply.contains(char::is_uppercase),
        };
        let built_in: Vec<_> = BUILT_IN.claims.iter().chain(self.extra.claims()).collect();
        let mut found: Vec<Finding> =
            hearing.claims(&BUILT_IN, &built_in).into_iter().map(|it| (it, None)).collect();
        for &language in languages {
            let file = language.patterns();
            let claims = hearing.claims(file, &Vec::from_iter(&file.claims));
            found.extend(claims.into_iter().map(|it| (it, Some(language))));
        }
        let set_off = LazyCell::new(|| SetOff::find(reply));
        // A reply that is nothing but a quotation is the model speaking, unless it was asked to write.
        let framed = LazyCell::new(|| writing || set_off.has_frame(reply));
        let written = found.into_iter().map(|(claim, language)| (reading.origin(claim), language));
        let spoken = written.filter(|(claim, _)| match set_off.around(claim) {
            Some(Kind::Code) => asked && !*framed,
            Some(Kind::Quotation) => !*framed,
            None => true,
        });
        spoken.collect()
    }
}
