//! A model that fails leaves the session usable.

use crate::support::*;

on_both!(a_passing_fault_is_retried, a_rejected_request_gets_a_notice);
on!([telegram] a_refused_message_does_not_stay_in_the_prompt);
on!([telegram] a_model_that_repeats_a_failing_call_is_stopped);
on!([telegram] it_gives_up_after_three_retries);
on!([telegram] silence_times_out_and_is_retried);
on!([telegram] a_garbled_stream_leaves_the_session_usable);

async fn a_passing_fault_is_retried(w: World) {
    w.start("").await;
    let question = w.say(ANN).model([Reply::Status(503)]).answered().await;
    assert_eq!(w.requests(&question).len(), 2);
    assert_eq!(w.posts().len(), 1);
}

async fn a_rejected_request_gets_a_notice(w: World) {
    assert_fails_after(&w, 1, 401).await;
}

async fn it_gives_up_after_three_retries(w: World) {
    assert_fails_after(&w, 4, 500).await;
}

async fn assert_fails_after(w: &World, attempts: usize, status: u16) {
    w.start("").await;
    let failed = w.say(ANN).model(vec![Reply::Status(status); 9]).send();
    assert_lacks(w.notice(&failed).await.text(), &failed.answer);
    w.say(ANN).answered().await;
    assert_eq!(w.requests(&failed).len(), attempts);
}

async fn silence_times_out_and_is_retried(w: World) {
    w.start("model.timeout = '2s'").await;
    w.say(ANN).model([Latch::default().hold()]).answered().await;
}

async fn a_garbled_stream_leaves_the_session_usable(w: World) {
    w.start("").await;
    let question = w.say(ANN).model([Reply::Raw("data: {\"choices\": [{\"del".into())]).send();
    assert_lacks(w.notice(&question).await.text(), "choices");
    w.say(BOB).answered().await;
}

async fn a_refused_message_does_not_stay_in_the_prompt(w: World) {
    w.start("").await;
    let refused = w.say(ANN).model([Reply::Status(400)]).send();
    w.notice(&refused).await;
    assert_lacks(&w.request(&w.say(BOB).answered().await).text(), &refused.tag);
}

async fn a_model_that_repeats_a_failing_call_is_stopped(w: World) {
    w.start("").await;
    let stuck = w.say(ANN).model(vec![unlock("front"); 20]).send();
    assert_has(w.notice(&stuck).await.text(), "5 rounds");
}
