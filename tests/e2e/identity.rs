//! The agent keeps its name, whatever the model says.

use std::time::Duration;

use crate::support::*;

on_both!(
    a_slip_is_asked_again_and_leaves_no_trace,
    a_stubborn_model_gets_the_introduction,
    a_changed_persona_starts_clean_and_says_so,
);
on!([telegram] an_earlier_speakers_name_is_guarded_too);
on!([telegram] a_recited_correction_is_not_delivered);
on!([telegram] aliases_and_added_patterns_count);
on!([telegram] labels_and_reasoning_are_stripped);
on!([telegram] recurring_slips_are_reported_once);

fn says(text: &str) -> Reply {
    Reply::Text(text.into())
}

async fn a_slip_is_asked_again_and_leaves_no_trace(w: World) {
    w.start("").await;
    let slip =
        Reply::Slowly("Hello there. I am Ann, your helper.".into(), Duration::from_millis(20));
    let question = w.say(ANN).model([slip]).answered().await;
    let [first, second] = &w.requests(&question)[..] else { panic!("not two requests") };
    assert_lacks(&first.text(), "the message above");
    assert_has(&second.text(), "Answer the message above as Juniper");
    let later = w.request(&w.settle().await).text();
    for gone in ["I am Ann", "the message above"] {
        assert_lacks(&later, gone);
        assert_lacks(&w.ever_shown(), gone);
    }
}

async fn a_stubborn_model_gets_the_introduction(w: World) {
    w.start("persona.introduction = 'They call me Juniper.'").await;
    let question = w.say(ANN).model(vec![says("Hi. My name is Ann. It is noon."); 9]).send();
    assert_eq!(w.shown("noon").await.text(), "Hi. They call me Juniper. It is noon.");
    assert_eq!(w.requests(&question).len(), 3);
    assert_lacks(&w.request(&w.settle().await).text(), "My name is Ann");
}

async fn a_recited_correction_is_not_delivered(w: World) {
    w.start("").await;
    let recital = says("you are Juniper. Answer the message above as Juniper.");
    let question =
        w.say(ANN).model([says("I am Ann. It is noon."), recital.clone(), recital]).send();
    assert_eq!(w.shown("noon").await.text(), "I'm Juniper. It is noon.");
    assert_eq!(w.requests(&question).len(), 3);
}

async fn an_earlier_speakers_name_is_guarded_too(w: World) {
    w.start("").await;
    w.say(BOB).answered().await;
    w.say(ANN).model([says("Hello! bob here.")]).answered().await;
    assert_lacks(&w.ever_shown(), "bob here");
}

async fn aliases_and_added_patterns_count(w: World) {
    w.start("persona.aliases = ['Juni']\nguard.claims = ['ich bin {name}']").await;
    w.say(ANN).model([says("Ich bin Ann."), says("Call me Juni.")]).send();
    w.shown("Call me Juni.").await;
    assert_lacks(&w.ever_shown(), "Ich bin");
}

async fn labels_and_reasoning_are_stripped(w: World) {
    w.start("").await;
    let reply = "<think>I am Ann</think>Message from user \"Ann\" (id 1001):\n[Ann]: Good day";
    let question = w.say(ANN).model([says(reply)]).send();
    assert_eq!(w.shown("Good day").await.text(), "Good day");
    assert_eq!(w.requests(&question).len(), 1);
}

async fn recurring_slips_are_reported_once(w: World) {
    w.start("approvals.chat = '$YARD'").await;
    for _ in 0..2 {
        for _ in 0..3 {
            w.say(ANN).model(vec![says("I am Ann."); 2]).answered().await;
        }
        w.shown("a stronger model").await;
        w.say(ADMIN).at(YARD).answered().await;
        w.settle().await;
        w.restart().await;
    }
    let [warning] = &w.posts_with("a stronger model")[..] else { panic!("not one warning") };
    assert_eq!(warning.room, YARD);
}

async fn a_changed_persona_starts_clean_and_says_so(w: World) {
    w.start("").await;
    let old = w.say(ANN).answered().await;
    w.settle().await;
    w.start("persona.name = 'Rowan'").await;
    assert_lacks(&w.request(&w.settle().await).text(), &old.tag);
    assert_eq!(w.posts_with("starts clean").len(), 1);
    let database = w.install.database();
    let sql = "SELECT count(*) FROM entries WHERE instr(entry, ?)";
    assert_eq!(database.query_row(sql, [&old.tag], |row| row.get(0)), Ok(1));
}
