//! SIGHUP, SIGTERM, and what one chat may set for itself.

use crate::support::*;

on!([telegram] sighup_applies_a_sound_config_and_keeps_the_old_one_otherwise);
on!([telegram] sigterm_lets_the_answer_in_progress_finish);
on_both!(a_chat_has_its_own_prompt_or_is_off, the_model_may_stay_silent_when_not_addressed);
on!([discord] two_bots_stop_answering_each_other);

async fn hang_up(w: &World, logged: &str) {
    w.install.signal("HUP");
    w.until("the reload", || w.install.log().contains(logged).then_some(())).await;
}

async fn sighup_applies_a_sound_config_and_keeps_the_old_one_otherwise(w: World) {
    w.start(ASK).await;
    w.settle().await;
    w.configure(ALLOW);
    w.install.write("persona/SOUL.md", "You keep a lighthouse.");
    hang_up(&w, "reloaded").await;
    w.configure(&format!("console.listen = '127.0.0.1:0'\n{ALLOW}"));
    hang_up(&w, "the console takes effect only after a restart").await;
    w.configure("no_such_key = 1");
    hang_up(&w, "no_such_key").await;
    let question = w.say(ANN).model([unlock("front")]).answered().await;
    assert_has(&w.request(&question).text(), "lighthouse");
    assert_eq!(w.door.unlocked(), ["front"]);
}

async fn sigterm_lets_the_answer_in_progress_finish(w: World) {
    w.start("").await;
    let latch = Latch::default();
    let question = w.say(ANN).model([latch.hold()]).heard().await;
    w.install.signal("TERM");
    w.until("the drain", || w.install.log().contains("stopping").then_some(())).await;
    latch.release();
    assert!(w.until("the exit", || w.install.exited()).await.success());
    assert_eq!(w.posts_with(&question.answer).len(), 1);
}

async fn a_chat_has_its_own_prompt_or_is_off(w: World) {
    w.start("chats.'$HALL'.prompt = 'Speak in rhyme.'\nchats.'$YARD'.enabled = false").await;
    let ignored = w.say(ANN).at(YARD).send();
    assert_has(&w.request(&w.settle().await).said_by("system")[0], "Speak in rhyme.");
    assert_lacks(&w.request(&w.say(ANN).at(FORUM).answered().await).text(), "rhyme");
    assert_lacks(&w.model.ever_saw(), &ignored.tag);
}

async fn the_model_may_stay_silent_when_not_addressed(w: World) {
    w.start("chats.'$HALL'.answer = 'always'").await;
    w.say(ANN).without_mention().model([Reply::Text("[SILENT]".into())]).send();
    w.say(BOB).without_mention().answered().await;
    assert_eq!(w.posts().len(), 1);
}

async fn two_bots_stop_answering_each_other(w: World) {
    w.start("access.bots = ['$NET:901']").await;
    let questions = [OTHER_BOT; 7].map(|bot| w.say(bot).send());
    w.settle().await;
    assert_eq!(questions.iter().filter(|it| !w.requests(it).is_empty()).count(), 5);
    w.say(OTHER_BOT).answered().await;
}
