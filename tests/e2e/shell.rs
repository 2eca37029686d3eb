//! The shell tool, in the real sandbox.

#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::path::PathBuf;

use axum::Router;
use serde_json::json;

use crate::support::*;

on!([telegram, discord] a_command_runs_in_its_audiences_workspace #[ignore = "needs bubblewrap"]);
on!([telegram, discord] every_command_of_a_line_is_judged #[ignore = "needs bubblewrap"]);
on!([telegram] the_sandbox_shows_and_keeps_nothing_else #[ignore = "needs bubblewrap"]);
on!([telegram] time_output_and_resources_are_capped #[ignore = "needs bubblewrap"]);
on!([telegram] nothing_outlives_its_call_or_the_gateway #[ignore = "needs bubblewrap"]);
on!([telegram] a_catastrophe_is_refused_whatever_the_rules_say #[ignore = "needs bubblewrap"]);
on!([telegram] output_is_outside_text #[ignore = "needs bubblewrap"]);
on!([telegram] file_tools_do_not_follow_what_the_shell_made #[ignore = "needs bubblewrap"]);
on!([telegram] without_a_sandbox_the_tool_is_off);

const ALLOW: &str = "[[rules]]\ntools = ['shell', 'file_*']\naction = 'allow'\n";

fn shell(line: &str) -> Reply {
    call("shell", json!({"command": line}))
}

async fn told(w: &World, room: Room, call: Reply) -> String {
    let question = w.say(ANN).at(room).model([call]).answered().await;
    w.request(&question).said_by("tool").pop().unwrap()
}

async fn run(w: &World, line: &str) -> String {
    told(w, HALL, shell(line)).await
}

fn in_workspace(w: &World, name: &str) -> Option<PathBuf> {
    let workspaces = fs::read_dir(w.install.path("config/data/workspaces")).ok()?;
    workspaces.flatten().map(|it| it.path().join(name)).find(|path| path.exists())
}

async fn a_command_runs_in_its_audiences_workspace(w: World) {
    w.start(ALLOW).await;
    let result = run(&w, "echo 蜂蜜 | tee list.txt; echo oops >&2; exit 3").await;
    assert_has(&result, "exit status: 3\n蜂蜜\noops");
    assert_has(&told(&w, HALL, call("file_read", json!({"path": "list.txt"}))).await, "蜂蜜");
    assert_has(&told(&w, YARD, shell("cat list.txt")).await, "No such file");
}

async fn every_command_of_a_line_is_judged(w: World) {
    w.start(
        "[[rules]]\ntools = ['shell']\naction = 'allow'\nargs = { command = 'echo .*' }\n\
         [[rules]]\ntools = ['shell']\naction = 'ask'\napprovers = ['admin']\n\
         args = { command = 'touch .*' }",
    )
    .await;
    assert_has(&run(&w, "echo a && echo b").await, "a\nb");
    for line in ["echo a; mkdir made", "echo $(mkdir made)", "touch a | mkdir made"] {
        assert_has(&run(&w, line).await, "[BLOCKED]");
    }
    let card = w.say(ANN).model([shell("echo a; touch made")]).card().await;
    assert_eq!(in_workspace(&w, "made"), None);
    w.press(ADMIN, &card, "Approve").await;
    w.until("the file", || in_workspace(&w, "made")).await;
}

async fn the_sandbox_shows_and_keeps_nothing_else(w: World) {
    w.start(ALLOW).await;
    let folder = w.install.folder().display();
    assert_has(&run(&w, &format!("ls {folder}")).await, "No such file");
    let environment = run(&w, "env; cat /proc/[0-9]*/environ").await;
    assert_has(&environment, "HOME=/workspace");
    assert_lacks(&environment, "MODEL_KEY");
    let writable = "for d in / /usr /etc /dev /tmp /workspace; do test -w $d && echo $d; done";
    assert_has(&run(&w, writable).await, "0\n/tmp\n/workspace");
    assert_has(&run(&w, "echo pid $$").await, "pid 2");

    let ours = serve(|_| Router::new()).await.replace(':', "/");
    assert_has(&run(&w, &format!("echo > /dev/tcp/{ours}")).await, "refused");
}

async fn time_output_and_resources_are_capped(w: World) {
    let caps = "[shell]\noutput_kib = 1\nfile_mib = 1\nmemory_mib = 100\nprocesses = 50\n";
    w.start(&format!("{caps}{ALLOW}")).await;
    let long = run(&w, "seq 100000 && touch finished").await;
    assert_has(&long, "cut: these are the first 1024 bytes");
    assert!(in_workspace(&w, "finished").is_some());
    assert_has(&run(&w, "yes").await, "printing too much");
    run(&w, "head -c 2000000 /dev/zero > big").await;
    assert_eq!(fs::metadata(in_workspace(&w, "big").unwrap()).unwrap().len(), 1 << 20);
    assert_has(&run(&w, "ulimit -Hd; ulimit -Hu").await, "102400\n50");

    w.start(&format!("[shell]\ntimeout = '2s'\n{ALLOW}")).await;
    assert_has(&run(&w, "echo begun; sleep 600").await, "timed out after 2s\nbegun");
}

/// Each command holds a lock for as long as it lives.
async fn nothing_outlives_its_call_or_the_gateway(w: World) {
    w.start(&format!("[shell]\ntimeout = '10m'\n{ALLOW}")).await;
    let hold =
        |name: &str| format!("exec 9> {name}; flock 9; setsid sleep 600 & touch {name}.held");
    let is_free = |name| File::open(in_workspace(&w, name).unwrap()).unwrap().try_lock().is_ok();

    run(&w, &hold("ended")).await;
    w.until("the background job to end", || is_free("ended").then_some(())).await;

    for name in ["stopped", "killed"] {
        w.say(ANN).model([shell(&format!("{}; wait", hold(name)))]).send();
        w.until("the lock", || in_workspace(&w, &format!("{name}.held"))).await;
        assert!(!is_free(name));
        if name == "stopped" {
            w.send_command(ANN, HALL, "/stop").await;
        } else {
            w.install.signal("KILL");
            w.until("the gateway to end", || w.install.exited()).await;
            w.restart().await;
        }
        w.until("the command to end", || is_free(name).then_some(())).await;
    }
}

async fn a_catastrophe_is_refused_whatever_the_rules_say(w: World) {
    w.start(ALLOW).await;
    let result = run(&w, "touch made; env sh -c '\"mkfs.none\" --help'").await;
    assert_has(&result, "no rule can permit it");
    assert_eq!(in_workspace(&w, "made"), None);
}

async fn output_is_outside_text(w: World) {
    w.start(&format!("{ALLOW}except = ['outside']")).await;
    run(&w, "echo words").await;
    w.say(ANN).model([shell("touch made")]).card().await;
    assert_eq!(in_workspace(&w, "made"), None);
}

async fn file_tools_do_not_follow_what_the_shell_made(w: World) {
    w.start(ALLOW).await;
    w.install.write("config/data/outside.txt", "heirloom");
    let outside = w.install.path("config/data/outside.txt");
    let make = format!("ln -s {} link; ln -s ../.. up; mkfifo pipe", outside.display());
    assert_has(&run(&w, &make).await, "exit status: 0");
    for path in ["link", "up/outside.txt", "pipe"] {
        assert_has(&told(&w, HALL, call("file_read", json!({"path": path}))).await, "error:");
        let write = call("file_write", json!({"path": path, "text": "lost"}));
        assert_has(&told(&w, HALL, write).await, "error:");
    }
    assert_has(&run(&w, "touch /tmp/other; ln /tmp/other hard").await, "cross-device");
    assert_has(&run(&w, "ln -L link hard").await, "No such file");
    assert_eq!(fs::read_to_string(outside).unwrap(), "heirloom");
}

async fn without_a_sandbox_the_tool_is_off(mut w: World) {
    w.install.env.insert("PATH".into(), w.install.path("empty").display().to_string());
    w.start("").await;
    assert_lacks(&w.install.log(), "bubblewrap");
    w.start(ALLOW).await;
    let question = w.say(ANN).model([shell("touch made")]).answered().await;
    assert!(!w.request(&question).tools().contains(&"shell".into()));
    assert_has(&w.request(&question).text(), "no such tool");
    assert_eq!(w.install.log().matches("install bubblewrap").count(), 1);
    assert_has(&w.install.check().await.output, "a working bubblewrap");
}
