//! MCP servers over both transports, and servers that misbehave.

use serde_json::json;

use crate::support::*;

on!([telegram] a_tool_runs_over_either_transport);
on!([telegram] calls_in_one_answer_each_get_a_result);
on!([telegram] a_server_that_dies_is_restarted);
on!([telegram] a_slow_call_times_out_and_is_not_repeated);
on!([telegram] a_server_that_cannot_start_stops_nothing_else);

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
