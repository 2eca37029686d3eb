//! What the fuzzer runs: each parser and check of ours, with what must hold of its result.
//!
//! An input is the name of a subject, a line break, and the bytes for it. The tests replay
//! `tests/fuzzed`, which holds the seeds and every input that has found a fault.

use std::sync::LazyLock;

use serde_json::json;

use crate::chat::text::{fold, is_line_break};
use crate::chat::{Address, Name, SenderKind, Untrusted};
use crate::config::{Schedule, Settings, Zone, parse_env};
use crate::context::{Author, Entry, Said, without_echoes, without_reasoning};
use crate::identity::{Persona, PersonaConfig, Scene};
use crate::policy::{Arguments, Decision, JudgedCall, Masker, Policy, Roles, screen};
use crate::skills::SkillText;
use crate::store::Query;
use crate::{backend, platform, text_file, tools};

const SECRET: &str = "hunter2hunter2";

static MASKER: LazyLock<Masker> = LazyLock::new(|| Masker::new([&SECRET.into()]));
static PERSONA: LazyLock<Persona> = LazyLock::new(|| {
    let config = PersonaConfig { name: "Juniper".into(), ..PersonaConfig::default() };
    Persona::new(&config, "", Default::default())
});
static ONLY_LS: LazyLock<Option<Policy>> = LazyLock::new(|| {
    let rule = json!({"tools": ["shell"], "action": "allow", "args": {"command": "ls( [a-z]+)*"}});
    serde_json::from_value(json!([rule])).ok()
});

/// Panics on a fault. `None` if the input names no subject.
pub fn fuzz(input: &[u8]) -> Option<()> {
    let mut halves = input.splitn(2, |&byte| byte == b'\n');
    let subject = halves.next()?;
    let bytes = halves.next()?;
    let text = &*String::from_utf8_lossy(bytes);
    match subject {
        b"prefix" => prefix(text)?,
        b"reply" => reply(text),
        b"secret" => secret(text),
        b"shell" => shell(text)?,
        b"typed" => typed(text),
        b"skill" => skill(text),
        b"config" => config(bytes),
        b"markup" => platform::fuzzing::markup(text),
        b"telegram" => platform::fuzzing::telegram(text),
        b"discord" => platform::fuzzing::discord(text),
        b"stream" => backend::fuzzing::stream(bytes),
        b"page" => tools::fuzzing::page(bytes)?,
        b"link" => tools::fuzzing::link(text),
        b"path" => tools::fuzzing::path(text),
        _ => return None,
    }
    Some(())
}

/// The first line is a name, and the rest a message.
fn prefix(text: &str) -> Option<()> {
    let (name, body) = text.split_once('\n').unwrap_or((text, ""));
    let author =
        Author { id: "local:2".parse().ok()?, name: Name::new(name), kind: SenderKind::Person };
    let entry = Entry::Said(Said::addressed(author, Untrusted::new(body)));
    for shared in [true, false] {
        let message = entry.render(shared);
        let lines = || message.text().split(is_line_break).map(fold);
        let count = |opening| lines().filter(|line| line.trim().starts_with(opening)).count();
        assert_eq!((count("message from user"), count("gateway note")), (shared.into(), 0));
        assert!(!message.text().contains("<|"));
    }
    Some(())
}

/// The first line is a member's name, and the rest a model's reply.
fn reply(text: &str) {
    let (name, raw) = text.split_once('\n').unwrap_or((text, ""));
    let scene = Scene::new([&Name::new(name)], "");
    let spoken = without_reasoning(raw);
    let own = without_echoes(&spoken);
    let mended = PERSONA.repair(&scene, PERSONA.guard().without_label(&scene, &own));
    assert!(PERSONA.guard().slips(&scene, &mended).is_empty(), "{mended}");
}

fn secret(text: &str) {
    let masked = MASKER.mask(text);
    assert!(!masked.contains(SECRET));
    assert!(masked == text || (MASKER.finds_in(&text.into()) && screen(text, &MASKER).is_err()));
}

/// Where only `ls` with plain words is allowed, nothing that passes names another program.
fn shell(line: &str) -> Option<()> {
    let arguments = Arguments::from_iter([("command".to_owned(), line.into())]);
    let call = JudgedCall { chat: "local:1".parse().ok()?, tool: "shell", arguments: &arguments };
    let allowed = ONLY_LS.as_ref()?.decide(&Roles::of([]), &[], call).decision == Decision::Allow;
    // Telling comments and quoted text from commands takes a second parser.
    if allowed && !line.contains(['#', '\'', '"', '\\']) {
        let keywords = "if then elif else fi while until do done ! { }";
        for command in line.split([';', '&', '|', '\n', '(', ')', '`']) {
            let mut words = command.split([' ', '\t']).filter(|word| !word.is_empty());
            let program = words.find(|word| keywords.split(' ').all(|it| it != *word));
            let is_header =
                line.contains("case") || line.contains("function") || line.contains('(');
            assert!(is_header || program.is_none_or(|it| it == "ls"), "{program:?}");
        }
    }
    Some(())
}

fn typed(text: &str) {
    let schema = json!({"properties": {"a": {"type": "string"}, "b": {}}, "required": ["a"]});
    let _ = (crate::calls::typed_arguments(&[text.to_owned()], &schema), Query::parse(text));
    if let Ok(address) = text.parse::<Address>() {
        assert_eq!(address.to_string().parse().ok(), Some(address));
    }
}

fn skill(text: &str) {
    let Ok(skill) = SkillText::parse(text) else { return };
    let changed = SkillText { description: "Other: \"it\"".into(), ..skill };
    if let Ok(composed) = changed.compose(Some(text)) {
        let read = SkillText::parse(&composed).map(|it| (it.name, it.description));
        assert_eq!(read, Ok((changed.name, changed.description)));
    }
}

fn config(bytes: &[u8]) {
    let Ok(text) = text_file::decode(bytes) else { return };
    let _ = (toml::from_str::<Settings>(&text), parse_env(&text));
    if let Ok(schedule) = Schedule::try_from(text) {
        let epoch = jiff::Timestamp::UNIX_EPOCH;
        assert!(schedule.next_after(epoch, &Zone::default()).is_none_or(|next| next > epoch));
    }
}

#[test]
fn every_kept_input_passes() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzzed");
    for file in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        println!("{}", file.display());
        assert_eq!(fuzz(&std::fs::read(file).unwrap()), Some(()));
    }
}
