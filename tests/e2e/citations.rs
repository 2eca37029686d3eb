//! The links and quotations of an answer that used a source. An answer that is sent back ends in a
//! gateway note, so the model's next words are the untagged ones.

use std::time::Duration;

use serde_json::json;

use crate::support::*;
use crate::web_search::{ALLOWED, Engine, LINK, SNIPPET, search_for};

on_both!(an_invented_link_is_sent_back_and_leaves_no_trace);
on!([telegram] a_second_fault_is_removed_or_marked);
on!([telegram] a_draft_is_mended_if_the_model_gives_no_other);
on!([telegram] what_the_turn_was_given_may_be_cited);
on!([telegram] the_answer_after_an_approved_search_is_checked);
on!([telegram] a_search_by_a_delegate_counts);
on!([telegram] a_turn_without_a_source_is_left_alone);

const INVENTED: &str = "https://ferry.example/fares";

async fn start(w: &World, rules: &str) {
    w.start(&(Engine::start().await.config("searxng") + rules)).await;
}

fn says(text: &str) -> Reply {
    Reply::Text(text.into())
}

async fn an_invented_link_is_sent_back_and_leaves_no_trace(w: World) {
    start(&w, ALLOWED).await;
    let draft = format!("See {INVENTED} for that. {}", "And so it goes on. ".repeat(4));
    w.model.script_untagged([says(&format!("See {LINK} instead."))]);
    w.say(ANN)
        .model([search_for("boats"), Reply::Slowly(draft, Duration::from_millis(100))])
        .send();
    assert_has(w.shown("instead.").await.text(), LINK);
    assert_has(&w.model.ever_saw(), &format!("no tool returned this address: {INVENTED}"));
    assert_lacks(&w.ever_shown(), "fares");
    let later = w.request(&w.say(ANN).answered().await).text();
    assert_has(&later, "instead.");
    ["fares", "was not shown"].iter().for_each(|it| assert_lacks(&later, it));
}

async fn a_second_fault_is_removed_or_marked(w: World) {
    start(&w, ALLOWED).await;
    let faulty =
        says(&format!("The [price list]({INVENTED}) says “boats run all through the night”. Bye."));
    w.model.otherwise(faulty.clone());
    w.say(ANN).model([search_for("boats"), faulty]).send();
    assert_eq!(
        w.shown("Bye.").await.text(),
        "The price list (unverified link removed) says “boats run all through the night” (not found in the sources). Bye."
    );
    assert_eq!(w.model.requests().len(), 3);
    assert_lacks(&w.request(&w.say(ANN).answered().await).text(), INVENTED);
}

async fn a_draft_is_mended_if_the_model_gives_no_other(w: World) {
    start(&w, ALLOWED).await;
    w.model.otherwise(Reply::Overflow);
    w.say(ANN).model([search_for(INVENTED), says(&format!("See {INVENTED}. Bye."))]).send();
    assert_eq!(w.shown("Bye.").await.text(), "See (unverified link removed). Bye.");
}

async fn what_the_turn_was_given_may_be_cited(w: World) {
    let notes = "[[rules]]\ntools = ['file_read']\naction = 'allow'\n";
    start(&w, &format!("{ALLOWED}{notes}")).await;
    let file = format!("config/data/workspaces/telegram_{}/a.md", w.chat.chat_id(HALL));
    w.install.write(&file, "https://notes.example/a");
    let own = "https://ann.example/plan";
    let answer = format!("{own} and https://notes.example/a agree with {LINK}: “{SNIPPET}” Bye.");
    let replies = [call("file_read", json!({"path": "a.md"})), search_for(own), says(&answer)];
    w.say(ANN).text(&format!("Is {own} right?")).model(replies).send();
    assert_eq!(w.shown("Bye.").await.text(), answer);
    assert_eq!(w.model.requests().len(), 3);
}

async fn the_answer_after_an_approved_search_is_checked(w: World) {
    start(&w, "[[rules]]\ntools = ['web_search']\naction = 'ask'\napprovers = ['admin']").await;
    let own = "https://ann.example/plan";
    w.model.otherwise(says(&format!("{own} {LINK} {INVENTED} Bye.")));
    let card = w.say(ANN).text(own).model([search_for("boats")]).card().await;
    w.press(ADMIN, &card, "Approve").await;
    assert_eq!(
        w.shown("Bye.").await.text(),
        format!("{own} {LINK} (unverified link removed) Bye.")
    );
}

async fn a_search_by_a_delegate_counts(w: World) {
    start(&w, "[[rules]]\ntools = ['web_search', 'delegate']\naction = 'allow'").await;
    let faulty = says(&format!("{LINK} {INVENTED} Bye."));
    w.model.script_untagged([search_for("boats")]);
    w.model.otherwise(faulty.clone());
    w.say(ANN).model([call("delegate", json!({"task": "Find the boats."})), faulty]).send();
    assert_eq!(w.shown("Bye.").await.text(), format!("{LINK} (unverified link removed) Bye."));
}

async fn a_turn_without_a_source_is_left_alone(w: World) {
    start(&w, ALLOWED).await;
    w.say(ANN).model([search_for("boats")]).answered().await;
    w.say(ANN).model([says(&format!("{INVENTED} Bye."))]).send();
    assert_has(w.shown("Bye.").await.text(), INVENTED);
    assert_eq!(w.model.requests().len(), 3);
}
