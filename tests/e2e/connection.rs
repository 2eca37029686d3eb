//! What goes wrong on the connection that events arrive on.

use serde_json::{Value, json};

use crate::support::discord::payload;
use crate::support::*;

on_both!(an_oversized_or_deeply_nested_event_is_skipped);
on!([telegram] a_second_poller_is_named_and_outlasted);
on!([telegram] privacy_mode_is_warned_of);
on!([discord] a_fatal_close_names_its_remedy_and_ends_the_run);
on!([discord] a_demand_for_shards_is_met);
on!([discord] a_session_resumes_at_its_own_address);
on!([discord] a_loop_of_resumes_is_broken);

fn logins(w: &World) -> Vec<Value> {
    w.chat.ledger().lock().logins.clone()
}

async fn an_oversized_or_deeply_nested_event_is_skipped(w: World) {
    w.start("").await;
    let post = w.chat.ledger().lock().add(ADMIN, ADMIN.dm(), None, Version::plain("buried"));
    let (kind, key, message) = match w.chat.network() {
        "discord" => ("MESSAGE_CREATE", "referenced_message", payload::message(&post)),
        _ => {
            let padding = " ".repeat(2 << 20);
            w.chat.deliver(
                &Post { versions: vec![Version::plain(&format!("buried{padding}"))], ..post },
                false,
            );
            let from = json!({"id": ADMIN.id});
            let chat = json!({"id": ADMIN.id, "type": "private"});
            let date = jiff::Timestamp::now().as_second();
            let message = json!({"message_id": 1, "date": date, "from": from, "chat": chat, "text": "buried"});
            ("message", "reply_to_message", message)
        }
    };
    let nest = |inner, _| {
        let mut outer = message.clone();
        outer[key] = inner;
        outer
    };
    w.chat.raw_event(kind, (0..150).fold(Value::Null, nest));
    w.say(ADMIN).at(ADMIN.dm()).answered().await;
    assert_lacks(&w.model.ever_saw(), "buried");
}

async fn a_second_poller_is_named_and_outlasted(w: World) {
    for _ in 0..2 {
        w.fail(Op::Poll, Fault::Status(409));
    }
    w.start("").await;
    w.say(ANN).answered().await;
    assert_has(&w.install.log(), "a second poller");
}

async fn privacy_mode_is_warned_of(w: World) {
    for on in [false, true] {
        w.chat.ledger().lock().privacy_mode = on;
        w.start("").await;
        assert_eq!(w.install.log().contains("/setprivacy"), on);
    }
}

async fn a_fatal_close_names_its_remedy_and_ends_the_run(w: World) {
    let cases = [
        (4004, "Reset Token"),
        (4010, "close code 4010"),
        // Discord asks for more shards, and then recommends no more.
        (4011, "close code 4011"),
        (4012, "version of its API; upgrade"),
        (4013, "invalid; upgrade"),
        (4014, "or set `message_content = false`"),
    ];
    for (code, remedy) in cases {
        w.start("").await;
        w.chat.disconnect(Some(code));
        assert_eq!(w.until("the exit", || w.install.exited()).await.code(), Some(1));
        assert_has(&w.install.log(), remedy);
    }
    assert_eq!(logins(&w).len(), cases.len());
}

async fn a_demand_for_shards_is_met(w: World) {
    w.start("").await;
    w.say(ANN).answered().await;
    w.chat.ledger().lock().shards = Some(2);
    w.chat.disconnect(Some(4011));
    w.say(ANN).answered().await;
    w.until("both shards", || (logins(&w).len() == 3).then_some(())).await;
    assert_eq!(logins(&w), [json!([0, 1]), json!([0, 2]), json!([1, 2])]);
}

/// The fake objects to a Resume at any other.
async fn a_session_resumes_at_its_own_address(w: World) {
    w.start("").await;
    for code in [Some(4000), None] {
        w.say(ANN).answered().await;
        w.chat.disconnect(code);
    }
    w.say(ANN).answered().await;
    assert_eq!(logins(&w).len(), 1);
    // READY and the two servers are the first three events, and each round adds a message.
    let resumed_after = w.chat.ledger().lock().resumed_after.clone();
    assert!(
        matches!(resumed_after[..], [first, second] if 3 < first && first < second),
        "{resumed_after:?}"
    );
}

async fn a_loop_of_resumes_is_broken(w: World) {
    w.start("").await;
    w.until("a new session", || {
        w.chat.disconnect(Some(4000));
        w.install.log().contains("keeps dropping the connection").then_some(())
    })
    .await;
    w.say(ANN).answered().await;
}
