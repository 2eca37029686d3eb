//! Holds every language's file against the English one and against the code.

use std::collections::{BTreeMap, BTreeSet};

use fluent_bundle::{FluentArgs, FluentResource};

use super::{Language, Phrase};
use crate::chat::CommandName;

/// Discord's limits. Telegram takes a summary of 256 characters.
const SUMMARY_CHARS: usize = 100;
const MENU_ENTRY_CHARS: usize = 32;

/// The placeholders of each message in a language's file.
fn placeholders(language: Language) -> BTreeMap<&'static str, BTreeSet<&'static str>> {
    let mut messages = BTreeMap::<_, BTreeSet<_>>::new();
    let mut id = "";
    for line in language.source().lines().filter(|it| !it.is_empty() && !it.starts_with('#')) {
        if !line.starts_with(' ') {
            id = line.split_once(" =").unwrap().0;
            assert!(!messages.contains_key(id), "{language:?} has {id} twice");
        }
        let names = line.split('$').skip(1).filter_map(|it| it.split([' ', '}']).next());
        messages.entry(id).or_default().extend(names);
    }
    messages
}

/// Each label's id, with the text that is shown.
fn labels(language: Language) -> Vec<(String, &'static str)> {
    let mut labels = vec![("menu-report".to_owned(), language.report_entry())];
    for &command in CommandName::ALL {
        labels.push((format!("command-{}", command.as_str()), language.command_summary(command)));
        for (name, _) in command.arguments() {
            labels.push((format!("argument-{name}"), language.argument_name(name)));
        }
    }
    labels
}

#[test]
fn english_has_what_the_code_says_and_no_more() {
    let phrases = Phrase::SAMPLES.iter().map(|it| it.parts().0.to_owned());
    let labels = labels(Language::English).into_iter().map(|(id, _)| id);
    let used: BTreeSet<_> = phrases.chain(labels).collect();
    let written = placeholders(Language::English).into_keys().map(str::to_owned).collect();
    let odd: Vec<_> = used.symmetric_difference(&written).collect();
    assert!(odd.is_empty(), "missing or surplus: {odd:?}");
}

#[test]
fn every_language_has_the_messages_and_placeholders_of_english() {
    let english = placeholders(Language::English);
    for language in Language::ALL {
        assert!(FluentResource::try_new(language.source().into()).is_ok(), "{language:?}");
        let theirs = placeholders(language);
        for id in english.keys().chain(theirs.keys()) {
            assert_eq!(theirs.get(id), english.get(id), "{language:?}, {id}");
        }
    }
}

#[test]
fn every_translation_takes_the_same_values() {
    for language in Language::ALL {
        for phrase in Phrase::SAMPLES {
            let (id, arguments) = phrase.parts();
            let text = language.written(id, &arguments.iter().copied().collect());
            let text = text.unwrap_or_else(|| panic!("{language:?} lacks {id}"));
            let has_all = arguments.iter().all(|(_, value)| text.contains(value));
            assert!(has_all && !text.contains('{'), "{language:?}, {id}: {text}");
        }
    }
}

#[test]
fn labels_are_plain_lines_that_the_platforms_take() {
    for language in Language::ALL {
        for (id, text) in labels(language) {
            let parsed = language.written(&id, &FluentArgs::new());
            assert_eq!(parsed.as_deref(), Some(text), "{language:?}, {id}");
            let most = if id.starts_with("command-") { SUMMARY_CHARS } else { MENU_ENTRY_CHARS };
            assert!((1..=most).contains(&text.chars().count()), "{language:?}, {id}: {text}");
        }
    }
}

#[test]
fn a_tag_may_have_a_region() {
    for language in Language::ALL {
        assert_eq!(language.tag().parse().ok(), Some(language));
    }
    for (written, tag) in [
        ("pt-BR", "pt"),
        ("es-419", "es"),
        ("de_AT", "de"),
        ("zh-cn", "zh-Hans"),
        ("zh-Hant-HK", "zh-Hant"),
    ] {
        assert_eq!(written.parse::<Language>().unwrap().tag(), tag);
    }
    for written in ["", "zh", "it", "en-", "pt-Brazil"] {
        let error = written.parse::<Language>().unwrap_err().to_string();
        assert!(error.ends_with("en, zh-Hans, zh-Hant, es, pt, ru, de, fr, ja"), "{error}");
    }
}

#[test]
fn a_value_is_never_read_as_a_placeholder() {
    let phrase = Phrase::CardMoreVoices { names: "{ $count }", count: "2" };
    assert_eq!(Language::English.say(phrase), "{ $count } and 2 more");
}
