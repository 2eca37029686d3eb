//! Imports point one way, as docs/architecture.md lists the folders.

use std::path::{Path, PathBuf};

use regex::Regex;

const FOLDERS: [&str; 15] = [
    "schema", "chat", "policy", "identity", "context", "config", "store", "gate", "tools",
    "backend", "turn", "platform", "jobs", "console", "cli",
];

/// Files at the root that any folder may use.
const HELPERS: [&str; 6] = ["backoff.rs", "bisect.rs", "child.rs", "json.rs", "net", "token.rs"];
/// The wiring and its tests, which no folder uses.
const ON_TOP: [&str; 4] = ["fuzzing.rs", "lib.rs", "main.rs", "simulation"];

fn src() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn source(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| source(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn no_folder_imports_one_below_it() {
    for (index, folder) in FOLDERS.iter().enumerate() {
        let source = source(&src().join(folder));
        for below in &FOLDERS[index + 1..] {
            let import = Regex::new(&format!(r"crate::(\{{[^}}]*)?\b{below}\b")).unwrap();
            assert!(!import.is_match(&source), "{folder} imports {below}");
        }
    }
}

#[test]
fn every_module_has_a_place_and_no_helper_imports_one() {
    for entry in src().read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if HELPERS.contains(&&*name) {
            assert!(!source(&entry.path()).contains("crate::"), "{name} imports a module");
        } else {
            assert!(FOLDERS.iter().chain(&ON_TOP).any(|it| *it == name), "{name} has no place");
        }
    }
}
