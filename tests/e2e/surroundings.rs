//! What the model is told of a message besides its words.

use serde_json::json;

use crate::support::discord::payload::{self, GUILD, ROLE, with};
use crate::support::*;

on_both!(a_message_comes_with_its_time_id_roles_and_refusals, a_threads_title_is_outside_text);
on!([discord] channels_and_roles_have_names_unless_they_are_hidden);
on!([telegram] check_warns_of_keys_that_match_nothing);

const FOR_ADMINS: &str =
    "[[rules]]\ntools = ['home__unlock_door']\naction = 'allow'\nroles = ['admin']\n";

async fn a_message_comes_with_its_time_id_roles_and_refusals(w: World) {
    w.start(&format!("timezone = 'Asia/Tokyo'\n{FOR_ADMINS}")).await;
    let first = w.say(ANN).answered().await;
    let second = w.say(ADMIN).replying_to(&first.post).answered().await;
    let [ann, admin] = w.request(&second).said_by("user").try_into().unwrap();
    let day = first.post.at.in_tz("Asia/Tokyo").unwrap().strftime("%Y-%m-%d").to_string();
    for fact in [&format!("(id {})", first.post.id), &day, "JST", "refused: home__unlock_door"] {
        assert_has(&ann, fact);
    }
    assert_has(&admin, &format!("wrote in message {}", first.post.id));
    assert_has(&admin, "roles: admin.\n");
    assert_eq!(w.request(&first).said_by("user"), [ann]);
}

async fn a_threads_title_is_outside_text(w: World) {
    w.start(FOR_ADMINS).await;
    let card = w.say(ADMIN).at(Room::Thread(1)).model([unlock("front")]).card().await;
    assert_has(card.text(), "outside text");
    let [first, replay] = w.model.requests().try_into().unwrap();
    assert_has(&first.said_by("user").concat(), THREAD_TITLE);
    assert_lacks(&replay.text(), THREAD_TITLE);
}

async fn channels_and_roles_have_names_unless_they_are_hidden(w: World) {
    w.start("").await;
    w.say(ANN).at(YARD).answered().await;
    let hidden = json!({"permission_overwrites": [{"id": GUILD.to_string(), "type": 0, "allow": "0", "deny": "1024"}]});
    w.chat.raw_event("CHANNEL_UPDATE", with(payload::channel(FORUM), hidden));
    w.chat.raw_event(
        "CHANNEL_UPDATE",
        with(payload::channel(HALL), json!({"topic": "Mind the step"})),
    );
    let [yard, forum, far] = [YARD, FORUM, UNLISTED].map(|room| w.chat.chat_id(room));
    let asked =
        w.say(ANN).text(&format!("<#{yard}> <#{forum}> <#{far}> <@&{ROLE}>")).answered().await;
    let prompt = w.request(&asked).text();
    assert_has(
        &prompt,
        &format!("#Courtyard (id {yard}) <#{forum}> <#{far}> @Wardens (id {ROLE})"),
    );
    assert_has(&prompt, "> Mind the step");
}

async fn check_warns_of_keys_that_match_nothing(w: World) {
    w.configure("chats.'telegram:-42'.listen = true\nchats.'*'.recent = 3\n[[rules]]\ntools = ['file_raed', 'home__*', 'file_*']\naction = 'allow'");
    let done = w.install.run(&["check"], "").await;
    assert_eq!(
        (done.code, done.output.matches("warning").count()),
        (Some(0), 2),
        "{}",
        done.output
    );
    assert_has(&done.output, "`file_read`");
    assert_has(&done.output, "not in `telegram.chats`");
}
