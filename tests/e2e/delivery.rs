//! Getting a reply into the chat.

use std::time::Duration;

use crate::support::*;

on_both!(
    a_long_reply_is_split_with_nothing_lost,
    a_refused_send_is_retried_in_order,
    a_send_with_an_unknown_outcome_is_sent_once_more,
    a_reply_that_can_never_be_sent_blocks_nothing,
    the_model_pings_nobody,
);
on!([telegram] markdown_becomes_entities);
on!([discord] a_nonce_keeps_a_retry_from_doubling);

async fn a_long_reply_is_split_with_nothing_lost(w: World) {
    w.start("").await;
    // Each key is two UTF-16 units, which is what Telegram counts.
    let text: String = (0..1500).map(|n| format!("🔑{n}门 ")).collect();
    w.say(ANN).model([Reply::Text(text.clone())]).send();
    let next = w.say(ANN).answered().await;
    let squeeze = |text: &str| text.split_whitespace().collect::<String>();
    let shown: String = w.posts().iter().map(|post| squeeze(post.text())).collect();
    assert_eq!(shown, squeeze(&text) + &next.answer);
}

async fn a_refused_send_is_retried_in_order(w: World) {
    w.start("").await;
    w.fail(Op::Send, Fault::RetryAfter(1));
    w.fail(Op::Send, Fault::Status(502));
    let first = w.say(ANN).send();
    let second = w.say(BOB).answered().await;
    let shown: Vec<_> = w.posts().iter().map(|post| post.text().to_owned()).collect();
    assert_eq!(shown, [first.answer, second.answer]);
    assert_eq!(w.model.requests().len(), 2);
}

async fn a_send_with_an_unknown_outcome_is_sent_once_more(w: World) {
    w.start("").await;
    w.fail(Op::Send, Fault::HangUp);
    w.say(ANN).answered().await;
    assert_eq!(w.calls(Op::Send).len(), 2);
}

async fn a_nonce_keeps_a_retry_from_doubling(w: World) {
    w.start("").await;
    for fault in [Fault::EffectThenHangUp, Fault::EffectThenStatus(502)] {
        w.fail(Op::Send, fault);
        let question = w.say(ANN).send();
        w.settle().await;
        assert_eq!(w.posts_with(&question.answer).len(), 1);
    }
}

async fn a_reply_that_can_never_be_sent_blocks_nothing(w: World) {
    w.start("").await;
    w.fail(Op::Send, Fault::Status(403));
    let lost = w.say(ANN).send();
    w.say(BOB).answered().await;
    assert_lacks(&w.ever_shown(), &lost.answer);
}

async fn the_model_pings_nobody(w: World) {
    w.start("").await;
    let text = "Hear me, @everyone and @here and <@&2001> and <@1002> and @member1002 \
                and [you](tg://user?id=1002). That is all";
    w.say(ANN).model([Reply::Slowly(text.into(), Duration::from_millis(20))]).send();
    w.shown("That is all").await;
    for version in w.posts().iter().flat_map(|post| &post.versions) {
        assert!(version.pings.is_empty(), "{version:#?}");
    }
}

async fn markdown_becomes_entities(w: World) {
    w.start("").await;
    w.say(ANN).model([Reply::Text("🔑 **bold** 1 < 2".into())]).send();
    let post = w.shown("1 < 2").await;
    assert_eq!(post.text(), "🔑 bold 1 < 2");
    let bold = serde_json::json!([{"type": "bold", "offset": 3, "length": 4}]);
    assert_eq!(post.latest().params["entities"], bold);
}
