//! Writes `link-order.ld`, from the functions that valgrind sees a gateway run.
//! docs/releases.md says when and how to do that.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::Duration;

use regex::Regex;

use crate::support::*;

/// So much of a name tells most functions apart, and seldom changes.
const NAME_CHARS: usize = 48;

#[derive(Clone, Copy, PartialEq)]
enum Load {
    Idle,
    Busy,
}

#[tokio::test]
#[ignore = "writes link-order.ld"]
async fn record() {
    let idle = functions_run(Load::Idle).await;
    let busy = &functions_run(Load::Busy).await - &idle;
    assert!(idle.len() > 1000, "DOORKEEP must name a release binary that has its symbols");
    // A star anywhere but at the end of a pattern keeps GNU ld busy for many minutes.
    let [idle, busy] = [idle, busy]
        .map(|names| names.iter().map(|name| format!(".text.{name}*\n")).collect::<String>());
    let script = format!(
        "/* Written by tests/e2e/link_order.rs: what an idle gateway has run, then what a busy one adds. */\n\
         SECTIONS {{ .text.hot : {{\n*(\n.text.unlikely.*\n{idle})\n*(\n{busy})\n}} }} INSERT BEFORE .text;\n"
    );
    fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join("link-order.ld"), script).unwrap();
}

async fn functions_run(load: Load) -> BTreeSet<String> {
    let binary = std::env::var("DOORKEEP").expect("DOORKEEP must name a release binary");
    let mut names = BTreeSet::new();
    for w in [World::telegram().await, World::discord().await] {
        w.configure("");
        let tool = ["--tool=callgrind", "--demangle=no", "--callgrind-out-file=calls"];
        let flags = ["--compress-strings=no", &binary, "run"];
        w.install.start_program("valgrind".as_ref(), &[&tool[..], &flags].concat());
        w.until("the bot to listen", || w.install.log().find("listening on")).await;
        if load == Load::Busy {
            chat(&w).await;
        }
        w.install.signal("TERM");
        w.until("the exit", || w.install.exited()).await;
        names.extend(beginnings(&fs::read_to_string(w.install.path("calls")).unwrap(), &binary));
    }
    names
}

/// Enough for the search index and the write-ahead log to do their work too.
async fn chat(w: &World) {
    for _ in 0..70 {
        w.say(ANN).text("How are the roses?").answered().await;
    }
    let long = "Prune the **roses** in March.\n\n- Keep the `hose` dry.\n".repeat(5) + "Done.";
    w.say(BOB).model([Reply::Slowly(long, Duration::from_millis(60))]).send();
    w.shown("Done.").await;
}

/// The beginning of the name of each function of `binary` in a profile, without any hash. The standard
/// library's names have theirs at the front, so `_R` stands for them all.
fn beginnings(profile: &str, binary: &str) -> Vec<String> {
    let hash = Regex::new(r"(^_R).*|17h[0-9a-f]{16}E.*|'\d+$").unwrap();
    // valgrind cannot tell which file the ordered functions are from.
    let own = profile.split("\nob=").filter(|it| it.starts_with(binary) || it.starts_with("???"));
    let names = own.flat_map(str::lines).filter_map(|line| line.strip_prefix("fn="));
    let names = names.filter(|name| !name.starts_with(['0', '(']));
    names.map(|name| hash.replace(name, "$1").chars().take(NAME_CHARS).collect()).collect()
}
