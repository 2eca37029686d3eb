//! MCP servers over both transports, and servers that misbehave.

use serde_json::json;

use crate::support::*;

on!([telegram] a_tool_runs_over_either_transport);
on!([telegram] calls_in_one_answer_each_get_a_result);
on!([telegram] a_server_that_dies_is_restarted);
on!([telegram] a_slow_call_times_out_and_is_not_repeated);
on!([telegram] a_server_that_cannot_start_stops_nothing_else);
on!([telegram] a_banner_goes_to_the_log);
on!([telegram] a_server_that_dies_on_the_probe_is_usable);
on!([telegram] a_server_that_ignores_the_probe_is_usable);
on!([telegram] a_reload_ends_the_whole_group);
on!([telegram] a_stop_closes_the_input_and_ends_the_whole_group);
on!([telegram] a_server_that_dies_takes_its_group_along);

/// Starts a helper that only a signal ends, and notes when the server has exited by itself.
const WITH_HELPER: &str = r#"sleep 600 & echo $! >>../helpers; "$@"; touch ../exited"#;

async fn a_tool_runs_over_either_transport(w: World) {
    for (server, door) in [(w.door.over_stdio(), "front"), (w.door.over_http(), "back")] {
        w.start(&format!("{server}{ALLOW}")).await;
        let question = w.say(ANN).model([unlock(door)]).answered().await;
        assert_has(&w.request(&question).text(), &format!("The {door} door is unlocked"));
    }
    assert_eq!(w.door.unlocked(), ["front", "back"]);
}

async fn calls_in_one_answer_each_get_a_result(w: World) {
    w.start(ALLOW).await;
    let calls = ["one", "two"].map(|text| (INTERCOM.to_owned(), json!({"text": text})));
    let question = w.say(ANN).model([Reply::Calls(calls.into())]).answered().await;
    let results = w.request(&question).said_by("tool");
    assert_has(&results[0], "one");
    assert_has(&results[1], "two");
}

async fn a_server_that_dies_is_restarted(w: World) {
    w.start(&format!("{}{ALLOW}", w.door.over_stdio())).await;
    w.say(ANN).model([call(BLOW_FUSE, json!({}))]).answered().await;
    w.say(ANN).model([unlock("front")]).answered().await;
    let tools: Vec<_> = w.door.calls().into_iter().map(|call| call["tool"].clone()).collect();
    assert_eq!(tools, ["blow_fuse", "unlock_door"]);
}

async fn a_slow_call_times_out_and_is_not_repeated(w: World) {
    w.start(&format!("{}timeout = '3s'\n{ALLOW}", w.door.over_stdio())).await;
    let slow = call(UNLOCK, json!({"door": "rusty", "seconds": 600}));
    let question = w.say(ANN).model([slow, unlock("front")]).answered().await;
    assert_lacks(&w.request(&question).text(), "The rusty door is unlocked");
    assert_eq!(w.door.unlocked(), ["rusty", "front"]);
}

async fn a_server_that_cannot_start_stops_nothing_else(w: World) {
    w.start(&format!("mcp.cellar.command = ['false']\n{ALLOW}")).await;
    w.say(ANN).model([unlock("front")]).answered().await;
    assert_eq!(w.door.unlocked(), ["front"]);
    w.until("the log to name the server", || w.install.log().find("cellar")).await;
}

async fn a_banner_goes_to_the_log(w: World) {
    let script = r#"echo '== Manor =='; echo '{"level":30}'; printf 'Ready.'; exec "$@""#;
    w.start(&format!("{}{ALLOW}", w.door.through_launcher(script))).await;
    w.say(ANN).model([unlock("front")]).answered().await;
    assert_eq!(w.door.unlocked(), ["front"]);
    assert_has(&w.install.log(), "== Manor ==");
}

async fn a_server_that_dies_on_the_probe_is_usable(w: World) {
    let script = r#"read -r first; case $first in *server/discover*) exit 1;; esac
                    { printf '%s\n' "$first"; cat; } | "$@""#;
    w.start(&format!("{}{ALLOW}", w.door.through_launcher(script))).await;
    w.say(ANN).model([unlock("front")]).answered().await;
    assert_eq!(w.door.unlocked(), ["front"]);
}

async fn a_server_that_ignores_the_probe_is_usable(w: World) {
    w.start(&format!("{}{ALLOW}", w.door.through_launcher(r#"read -r probe; exec "$@""#))).await;
    w.until("the connection", || w.install.log().find("MCP server is connected")).await;
    w.say(ANN).model([unlock("front")]).answered().await;
    assert_eq!(w.door.unlocked(), ["front"]);
}

/// Starts the gateway with [`WITH_HELPER`], and returns the helper's process id.
async fn start_with_helper(w: &World) -> String {
    w.start(&format!("{}{ALLOW}", w.door.through_launcher(WITH_HELPER))).await;
    w.say(ANN).model([unlock("front")]).answered().await;
    let helper = std::fs::read_to_string(w.install.path("helpers")).unwrap().trim().to_owned();
    assert!(runs(&helper));
    helper
}

/// A process that has ended may linger as a zombie, where nothing reaps orphans.
fn runs(id: &str) -> bool {
    match std::fs::read_to_string(format!("/proc/{id}/stat")) {
        Ok(stat) => !stat.contains(") Z"),
        Err(_) => {
            let probe = std::process::Command::new("sh").args(["-c", "kill -0 $0", id]).output();
            probe.unwrap().status.success()
        }
    }
}

async fn a_reload_ends_the_whole_group(w: World) {
    let helper = start_with_helper(&w).await;
    w.configure("");
    w.install.signal("HUP");
    w.until("the helper to end", || (!runs(&helper)).then_some(())).await;
    assert!(w.install.path("exited").exists());
}

async fn a_stop_closes_the_input_and_ends_the_whole_group(w: World) {
    let helper = start_with_helper(&w).await;
    w.install.signal("TERM");
    w.until("the helper to end", || (!runs(&helper)).then_some(())).await;
    assert!(w.install.path("exited").exists());
}

async fn a_server_that_dies_takes_its_group_along(w: World) {
    let helper = start_with_helper(&w).await;
    w.say(ANN).model([call(BLOW_FUSE, json!({}))]).answered().await;
    w.until("the helper to end", || (!runs(&helper)).then_some(())).await;
    w.install.signal("TERM");
    w.until("the gateway to exit", || w.install.exited()).await;
}
