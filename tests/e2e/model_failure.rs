//! A model that fails leaves the session usable.

use crate::support::*;

on_both!(a_passing_fault_is_retried, a_rejected_request_gets_a_notice);
on!([telegram] a_refused_message_does_not_stay_in_the_prompt);
on!([telegram] a_message_outlives_a_wrong_key);
on!([telegram] arguments_that_nest_too_deep_are_refused);
on!([telegram] a_model_that_repeats_a_failing_call_is_stopped);
on!([telegram] silence_times_out_and_is_retried);
on!([telegram] a_server_that_only_keeps_the_line_alive_times_out);
on!([telegram] a_garbled_stream_leaves_the_session_usable);

async fn a_passing_fault_is_retried(w: World) {
    w.start("").await;
    let question = w.say(ANN).model([Reply::Status(503)]).answered().await;
    assert_eq!(w.requests(&question).len(), 2);
    assert_eq!(w.posts().len(), 1);
}

async fn a_rejected_request_gets_a_notice(w: World) {
    w.start("").await;
    let failed = w.say(ANN).model(vec![Reply::Status(401); 9]).send();
    assert_lacks(w.notice(&failed).await.text(), &failed.answer);
    w.say(ANN).answered().await;
    assert_eq!(w.requests(&failed).len(), 1);
}

async fn silence_times_out_and_is_retried(w: World) {
    w.start("model.timeout = '2s'").await;
    w.say(ANN).model([Latch::default().hold()]).answered().await;
}

async fn a_server_that_only_keeps_the_line_alive_times_out(w: World) {
    w.start("model.timeout = '1s'").await;
    w.say(ANN).model([Reply::KeepAlive]).answered().await;
}

async fn a_garbled_stream_leaves_the_session_usable(w: World) {
    w.start("").await;
    let question = w.say(ANN).model([Reply::Raw("data: {\"choices\": [{\"del".into())]).send();
    assert_lacks(w.notice(&question).await.text(), "choices");
    w.say(BOB).answered().await;
}

async fn a_refused_message_does_not_stay_in_the_prompt(w: World) {
    w.start("").await;
    w.model.refuse_when("No.", |body| body.to_string().contains("hemlock"));
    let refused = w.say(ANN).text("hemlock").send();
    w.notice(&refused).await;
    assert_lacks(&w.request(&w.say(BOB).answered().await).text(), &refused.tag);
}

async fn a_model_that_repeats_a_failing_call_is_stopped(w: World) {
    w.start("").await;
    let stuck = w.say(ANN).model(vec![unlock("front"); 20]).send();
    assert_has(w.notice(&stuck).await.text(), "5 rounds");
}

async fn a_message_outlives_a_wrong_key(w: World) {
    w.start("").await;
    let failed = w.say(ANN).model([Reply::Status(401)]).send();
    w.notice(&failed).await;
    assert_has(&w.request(&w.say(BOB).answered().await).text(), &failed.tag);
}

/// Just within what the JSON reader takes, and so beyond it once stored.
async fn arguments_that_nest_too_deep_are_refused(w: World) {
    w.start(ASK).await;
    let deep = format!(r#"{{"door": "front", "a": {}{}}}"#, "[".repeat(126), "]".repeat(126));
    let reply = call("home__unlock_door", serde_json::from_str(&deep).unwrap());
    let question = w.say(ANN).model([reply]).answered().await;
    assert_has(&w.request(&question).text(), "at most 32 levels");
    let typed = w.command(ANN, HALL, &format!("/run home__unlock_door {deep}")).await;
    assert_has(typed.text(), "deeper than 32");
    let listed = w.install.run(&["audit", "list"], "").await;
    assert_eq!(listed.output.matches("refused").count(), 2, "{}", listed.output);
}
