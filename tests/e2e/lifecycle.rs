//! Starting, refusing to start, stopping, and the log.

use std::path::Path;

use crate::support::*;

on_both!(a_signal_ends_it_cleanly, a_wrong_token_ends_it, no_secret_is_logged_or_shown);
on!([telegram] a_second_process_on_one_data_folder_is_refused);
on!([telegram] a_database_from_a_newer_release_is_refused);
on!([telegram] it_serves_while_one_platform_lives);
on!([telegram] the_containers_entry_point_passes_signals_on_and_pauses_after_a_failure);

const RUN: &[&str] = &["run", "--config", Install::CONFIG];

async fn a_signal_ends_it_cleanly(w: World) {
    for signal in ["TERM", "INT"] {
        w.start("").await;
        w.say(ANN).answered().await;
        w.install.signal(signal);
        assert!(w.until("the exit", || w.install.exited()).await.success());
    }
}

async fn a_wrong_token_ends_it(mut w: World) {
    let ((variable, _), wrong) = (w.chat.token(), "900:a-wrong-token-for-tests-only");
    w.install.env.insert(variable.into(), wrong.into());
    w.configure("");
    let refused = w.install.run(RUN, "").await;
    assert_eq!(refused.code, Some(1), "{refused:?}");
    assert_has(&refused.output.to_lowercase(), "token");
    assert_lacks(&refused.output, wrong);
}

async fn it_serves_while_one_platform_lives(mut w: World) {
    let other = World::discord().await;
    w.install.env.insert(other.chat.token().0.into(), "a.wrong.token-for-tests-only".into());
    w.start(&other.chat.config()).await;
    w.until("Discord to stop", || w.install.log().contains("has stopped").then_some(())).await;
    w.say(ANN).answered().await;
}

#[tokio::test]
async fn it_does_not_start_without_a_platform() {
    let install = Install::new();
    let config = "persona.name = 'Juniper'\nmodel = { url = 'http://127.0.0.1:1', name = 'any' }";
    install.write(Install::CONFIG, config);
    let refused = install.run(RUN, "").await;
    assert_eq!(refused.code, Some(2), "{refused:?}");
    assert_has(&refused.output, "[telegram]");
}

async fn no_secret_is_logged_or_shown(mut w: World) {
    w.install.env.insert("RUST_LOG".into(), "trace,serenity::gateway=trace".into());
    w.install.env.insert("NO_COLOR".into(), String::new());
    w.start("").await;
    let (_, token) = w.chat.token();
    w.fail(Op::Send, Fault::HangUp);
    let leak = Reply::Text(format!("The keys are {token} and {}", World::MODEL_KEY));
    w.say(ANN).model([leak]).send();
    let rejected = w.say(ANN).model([Reply::Status(401)]).heard().await;
    w.settle().await;
    assert_eq!(w.request(&rejected).authorization, format!("Bearer {}", World::MODEL_KEY));
    assert!(!w.install.log().is_empty());
    for unwanted in ["serenity::", "\u{1B}"] {
        assert_lacks(&w.install.log(), unwanted);
    }
    for secret in [token, World::MODEL_KEY] {
        assert_lacks(&w.install.log(), secret);
        assert_lacks(&w.ever_shown(), secret);
    }
}

async fn a_second_process_on_one_data_folder_is_refused(w: World) {
    w.start("").await;
    let second = w.install.run(RUN, "").await;
    assert!(matches!(second.code, Some(1 | 2)), "{second:?}");
    assert_has(&second.output, "data");
    w.say(ANN).answered().await;
}

async fn a_database_from_a_newer_release_is_refused(w: World) {
    w.start("").await;
    w.install.kill();
    let database = || w.install.database();
    database().pragma_update(None, "user_version", 9999).unwrap();
    let refused = w.install.run(RUN, "").await;
    assert!(matches!(refused.code, Some(1 | 2)), "{refused:?}");
    assert_has(&refused.output, "newer");
    let version = database().pragma_query_value(None, "user_version", |row| row.get::<_, i64>(0));
    assert_eq!(version.unwrap(), 9999);
}

async fn the_containers_entry_point_passes_signals_on_and_pauses_after_a_failure(mut w: World) {
    let programs = Path::new(env!("CARGO_BIN_EXE_doorkeep")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    w.install.env.insert("PATH".into(), path);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/deploy/container-start");
    let logged = async |text| w.until(text, || w.install.log().contains(text).then_some(())).await;
    let stop = async || {
        w.install.signal("TERM");
        w.until("the exit", || w.install.exited()).await.code()
    };

    w.configure("");
    w.install.start_program("sh".as_ref(), &[script, "run"]);
    w.say(ANN).answered().await;
    w.install.signal("HUP");
    logged("reloaded").await;
    assert_eq!(stop().await, Some(0));

    w.configure("no_such_key = 1");
    w.install.start_program("sh".as_ref(), &[script, "run"]);
    logged("before the next start").await;
    assert_eq!(w.install.exited(), None);
    assert_eq!(stop().await, Some(2));
}
