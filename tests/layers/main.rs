//! The shape of the source, as docs/architecture.md describes it.

#![cfg(test)]

mod imports;

use regex::Regex;

use self::imports::{Module, Source};

/// Each folder may import only those before it.
const FOLDERS: [&str; 28] = [
    "schema",
    "chat",
    "policy",
    "identity",
    "context",
    "domain",
    "i18n",
    "skills",
    "config",
    "documents",
    "store",
    "knowledge",
    "gate",
    "room",
    "tools",
    "backend",
    "platform",
    "services",
    "delivery",
    "calls",
    "agent",
    "sessions",
    "commands",
    "intake",
    "jobs",
    "console",
    "app",
    "cli",
];

/// Modules that any folder may use, and that use no folder.
const HELPERS: [&str; 10] = [
    "backoff",
    "bisect",
    "child",
    "health",
    "json",
    "net",
    "networks",
    "text_file",
    "time",
    "token",
];

/// The folders that handle a message, from its arrival to the delivery of its answer.
const CORE: [&str; 14] = [
    "chat", "policy", "context", "domain", "store", "gate", "room", "services", "delivery",
    "calls", "agent", "sessions", "commands", "intake",
];

fn layer(module: &Module) -> usize {
    let folder = module.folder();
    if HELPERS.contains(&folder) {
        return 0;
    }
    1 + FOLDERS
        .iter()
        .position(|it| *it == folder)
        .unwrap_or_else(|| panic!("{module} has no place"))
}

#[test]
fn no_folder_imports_one_above_it() {
    let source = Source::read();
    let mut upward = Vec::new();
    for module in source.modules() {
        let above = source.imports(module).into_iter().filter(|it| layer(it) > layer(module));
        upward.extend(above.map(|imported| format!("{module} imports {imported}")));
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let circles = Source::read().circles();
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn a_circle_is_found_through_a_re_export() {
    let source = Source::of(&[
        ("shop", "pub use till::Till; pub use shelf::Shelf;"),
        ("shop::till", "use super::Shelf; pub struct Till;"),
        ("shop::shelf", "pub struct Shelf(crate::shop::Till);"),
    ]);
    assert_eq!(source.circles(), ["shop::shelf -> shop::till -> shop::shelf"]);
}

#[test]
fn the_core_names_no_platform() {
    // That tool shows the model an example of a chat's id.
    assert_eq!(core_files_matching("(?i)discord|telegram"), ["agent::send_message"]);
}

#[test]
fn the_core_looks_settings_up_by_place() {
    let direct = r"config\s*\.(language|persona|roles|rules|access|limits|approvals)\b";
    assert_eq!(core_files_matching(direct), [""; 0]);
}

fn core_files_matching(pattern: &str) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    let source = Source::read();
    let core = source.modules().filter(|module| CORE.contains(&module.folder()));
    core.filter(|module| pattern.is_match(source.text(module))).map(Module::to_string).collect()
}
