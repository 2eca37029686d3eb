//! Imports point one way, as docs/architecture.md lists the folders.

use std::path::Path;

use regex::Regex;

const FOLDERS: [&str; 14] = [
    "chat", "policy", "identity", "context", "config", "store", "gate", "tools", "backend", "turn",
    "platform", "jobs", "console", "cli",
];

fn source(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| source(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn no_folder_imports_one_below_it() {
    for (index, folder) in FOLDERS.iter().enumerate() {
        let source = source(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder));
        for below in &FOLDERS[index + 1..] {
            let import = Regex::new(&format!(r"crate::(\{{[^}}]*)?\b{below}\b")).unwrap();
            assert!(!import.is_match(&source), "{folder} imports {below}");
        }
    }
}
