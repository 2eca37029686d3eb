//! Gives every `toml` example to `doorkeep check`. Most are only a part of a config, so each is laid
//! over the one in `base/`, which also holds the files that examples name.

use std::fs;

use regex::Regex;
use toml::{Table, Value};

use super::page::Page;
use super::{files_under, root};
use crate::support::*;

/// A model or an MCP server with one of these keys is complete, and takes nothing from the base.
const SOURCE_KEYS: [&str; 3] = ["api", "url", "command"];

/// Valid as a Telegram token, and long enough for every other secret.
const SECRET: &str = "900:fake-token-for-tests-only";

fn lay_over(base: &mut Table, example: Table) {
    for (key, value) in example {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(under)), Value::Table(over))
                if !SOURCE_KEYS.iter().any(|it| over.contains_key(*it)) =>
            {
                lay_over(under, over);
            }
            (_, value) => {
                base.insert(key, value);
            }
        }
    }
}

/// The base folder, with the skill that `doorkeep init` writes and the platforms' tokens.
fn base_install() -> Install {
    let mut install = Install::new();
    let base = root().join("tests/e2e/manual/base");
    for (origin, folder) in [(base.clone(), base), (root(), root().join("skills"))] {
        for file in files_under(&folder) {
            let relative = file.strip_prefix(&origin).unwrap().to_str().unwrap();
            install.write(relative, &fs::read_to_string(&file).unwrap());
        }
    }
    for variable in ["TELEGRAM_BOT_TOKEN", "DISCORD_BOT_TOKEN"] {
        install.env.insert(variable.into(), SECRET.into());
    }
    install
}

/// What `doorkeep check` holds against `example`. A warning counts, since a misspelt tool gets one.
async fn complaint(example: &str) -> Option<String> {
    let table = match example.parse() {
        Ok(table) => table,
        Err(error) => return Some(format!("this is not TOML: {error}")),
    };
    let mut install = base_install();
    let variable = Regex::new(r#""([A-Z][A-Z0-9]*_[A-Z0-9_]+)""#).unwrap();
    for found in variable.captures_iter(example) {
        install.env.insert(found[1].into(), SECRET.into());
    }
    let mut config = fs::read_to_string(install.path(Install::CONFIG)).unwrap().parse().unwrap();
    lay_over(&mut config, table);
    install.write(Install::CONFIG, &config.to_string());
    let checked = install.check().await;
    (checked.code != Some(0) || checked.output.contains("warning:")).then_some(checked.output)
}

/// The shell tool is loaded only where its sandbox works.
fn uses_the_shell(example: &str) -> bool {
    example.contains("\"shell\"")
}

async fn assert_examples_pass(chosen: fn(&str) -> bool) {
    let all = Page::all().into_iter().flat_map(|page| page.examples);
    let examples: Vec<_> = all.filter(|it| chosen(&it.text)).collect();
    assert!(!examples.is_empty());
    let mut faults = Vec::new();
    for example in examples {
        if let Some(complaint) = complaint(&example.text).await {
            faults.push(format!("{}: {complaint}", example.place));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[tokio::test]
async fn every_toml_example_without_the_shell_passes_check() {
    assert_examples_pass(|example| !uses_the_shell(example)).await;
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn every_toml_example_with_the_shell_passes_check() {
    assert_examples_pass(uses_the_shell).await;
}

#[tokio::test]
async fn a_misspelt_key_or_tool_is_noticed() {
    let key = complaint("[model]\ntemperatur = 1.0").await;
    assert_has(&key.unwrap(), "temperatur");
    let tool = complaint("[[rules]]\ntools = ['file_wrte']\naction = 'allow'").await;
    assert_has(&tool.unwrap(), "file_wrte");
}
