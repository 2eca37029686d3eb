//! What a card says, where it goes, and which calls share one.

use serde_json::json;

use crate::support::*;

on_both!(
    a_card_says_who_wants_what_and_why,
    calls_made_together_share_a_card_and_run_in_order,
    a_denial_passes_its_reason_on,
    staff_only_sends_a_card_away_with_a_link_back,
    pending_in_the_staffs_chat_has_buttons,
    an_expired_card_notifies_its_requester,
    a_message_to_a_chat_that_is_not_served_gets_no_card,
);
on!([telegram] calls_for_different_approvers_get_different_cards);
on!([telegram] a_card_that_a_crash_left_unwritten_is_shown);
on!([telegram] a_groups_admin_decides_its_card_in_the_staffs_chat);
on!([telegram] a_private_answer_is_ephemeral_where_the_bot_may_send_those);
on!([telegram] what_can_only_fail_gets_no_card);
on!([discord] a_card_pulls_nobody_into_a_private_thread);
on!([discord] a_pasted_approve_works);

fn together(calls: &[(&str, &str)]) -> Reply {
    let key = |tool: &str| if tool == UNLOCK { "door" } else { "text" };
    Reply::Calls(
        calls.iter().map(|(tool, value)| (tool.to_string(), json!({key(tool): value}))).collect(),
    )
}

async fn a_card_says_who_wants_what_and_why(w: World) {
    w.start(ASK).await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    let text = card.text().replace('\\', "");
    let first_line = format!("Ann ({}:1001) wants to run {UNLOCK}", w.chat.network());
    assert_has(text.lines().next().unwrap(), &first_line);
    assert!(text.find("door: \"front\"") < text.find("Why: a rule asks"), "{text}");
    let sent = card.latest().params.to_string();
    let marks = match w.chat.network() {
        "discord" => ["\"style\":3", "\"style\":4", "Expires: <t:"],
        _ => ["\"style\":\"success\"", "\"style\":\"danger\"", "\"date_time\""],
    };
    marks.iter().for_each(|mark| assert_has(&sent, mark));
}

async fn calls_made_together_share_a_card_and_run_in_order(w: World) {
    w.start(&format!("limits.pending_approvals = 1\n{ASK}")).await;
    let doors = ["first", "second", "third"];
    let card = w.say(ANN).model([together(&doors.map(|door| (UNLOCK, door)))]).card().await;
    doors.iter().for_each(|door| assert_has(card.text(), door));
    w.press(ADMIN, &card, "Approve").await;
    w.press(DEPUTY, &card, "Approve").await;
    assert_has(
        &w.prompted("The third door is unlocked").await.text(),
        "The first door is unlocked",
    );
    w.settle().await;
    assert_eq!(w.door.unlocked(), doors);
    assert_eq!((card.versions.len(), w.posts_with("Noted").len()), (1, 1));
    let approved = w.install.run(&["audit", "list", "--outcome", "approved"], "").await.output;
    assert_eq!(approved.matches(UNLOCK).count(), 3, "{approved}");
}

async fn calls_for_different_approvers_get_different_cards(w: World) {
    w.start(&format!("{ASK}{ASK}args.door = 'vault'\nquorum = 2")).await;
    w.say(ANN).model([together(&[(UNLOCK, "front"), (UNLOCK, "vault"), (UNLOCK, "back")])]).send();
    let cards = w.until("two cards", || Some(w.cards()).filter(|it| it.len() == 2)).await;
    assert_has(cards[0].text(), "back");
    assert_lacks(cards[0].text(), "vault");
    w.press(ANN, &cards[0], "Deny").await;
    w.shown("Noted").await;
    assert_eq!(w.cards().len(), 1);
}

async fn a_card_that_a_crash_left_unwritten_is_shown(w: World) {
    let slow = "[validators.slow]\ncommand = ['sleep', '20']\ntimeout = '30s'";
    let rules = "rules = [{ tools = ['home__unlock_door'], action = 'ask', approvers = ['admin'] }, \
                 { tools = ['home__intercom'], action = 'allow', validators = ['slow'] }]";
    w.start(&format!("{rules}\n{slow}")).await;
    w.say(ANN).model([together(&[(UNLOCK, "front"), (INTERCOM, "hello")])]).send();
    let waiting = || {
        w.install
            .database()
            .query_row("SELECT id FROM calls", [], |row| row.get::<_, String>(0))
            .ok()
    };
    let id = w.until("the first call", waiting).await;
    assert_has(w.command(ADMIN, HALL, &format!("/approve {id}")).await.text(), "No such call");
    w.restart().await;
    assert_eq!(w.until("the card", || w.cards().pop()).await.card_id(), id);
}

async fn a_denial_passes_its_reason_on(w: World) {
    w.start(ASK).await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    w.send_command(ADMIN, HALL, &format!("/deny {} not after dark", card.card_id())).await;
    assert_has(w.closed(&card).await.text(), "not after dark");
    assert_has(&w.prompted("it was denied").await.text(), "> not after dark");
    w.shown("Noted").await;
    w.command(ADMIN, HALL, "/forget").await;
    assert_lacks(&w.request(&w.say(ANN).answered().await).text(), "after dark");
}

async fn staff_only_sends_a_card_away_with_a_link_back(w: World) {
    w.start(&format!("approvals = {{ chat = '$YARD', staff_only = true }}\n{ASK}")).await;
    w.say(BOB).answered().await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    assert!(card.room == YARD && !card.names(BOB), "{card:?}");
    assert_has(card.text(), TITLES[0]);
    assert_has(
        card.text(),
        if w.chat.network() == "discord" {
            "https://discord.com/channels/"
        } else {
            "https://t.me/c/1000000000/"
        },
    );
    w.press(ADMIN, &card, "Approve").await;
    assert_eq!(w.shown("Noted").await.room, HALL);
    assert!(w.posts_with("front").iter().all(|post| post.room == YARD));
    assert_eq!(w.say(ADMIN).model([unlock("back")]).card().await.room, HALL);
}

async fn a_groups_admin_decides_its_card_in_the_staffs_chat(w: World) {
    w.chat.ledger().lock().badged.push(BOB);
    w.start(&format!(
        "approvals = {{ chat = '$YARD', staff_only = true }}\nroles.admin = ['{}']\n{ASK}",
        w.chat.badge()
    ))
    .await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    w.press(BOB, &card, "Approve").await;
    w.prompted("The front door is unlocked").await;
}

async fn pending_in_the_staffs_chat_has_buttons(w: World) {
    w.start(&format!("approvals.chat = '$YARD'\n{ASK}")).await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    assert_has(w.command(BOB, YARD, "/pending").await.text(), "Nothing");
    let copy = w.command(ADMIN, YARD, "/pending").await;
    assert_has(copy.text(), "door: \"front\"");
    assert!(copy.latest().pings.is_empty());
    w.press(BOB, &copy, "Approve").await;
    w.press(ADMIN, &copy, "Approve").await;
    assert!(w.closed(&card).await.names(ADMIN));
    w.prompted("The front door is unlocked").await;
}

async fn an_expired_card_notifies_its_requester(w: World) {
    w.start(&format!("approvals.timeout = '1s'\n{ASK}")).await;
    w.say(ANN).model([together(&[(UNLOCK, "front"), (UNLOCK, "back")])]).send();
    assert_has(&w.shown("Nobody approved").await.latest().pings.concat(), "1001");
    w.settle().await;
    assert_eq!(w.posts_with("Nobody approved").len(), 1);
}

async fn a_message_to_a_chat_that_is_not_served_gets_no_card(w: World) {
    w.start("[[rules]]\ntools = ['send_message']\naction = 'allow'").await;
    let to = |room| {
        call(
            "send_message",
            json!({"text": "Tea is served.", "chat": format!("{}:{}", w.chat.network(), w.chat.chat_id(room))}),
        )
    };
    let refused = w.say(ADMIN).model([to(UNLISTED)]).answered().await;
    assert_has(&w.request(&refused).said_by("tool")[0], "not known");
    let card = w.say(ADMIN).model([to(YARD)]).card().await;
    assert_eq!(card.text().contains(TITLES[1]), w.chat.network() == "discord");
    w.press(ADMIN, &card, "Approve").await;
    w.until("the post", || w.posts().into_iter().find(|it| it.room == YARD)).await;
}

async fn what_can_only_fail_gets_no_card(w: World) {
    w.start("[[rules]]\ntools = ['memory_*', 'file_write']\naction = 'ask'\napprovers = ['admin']")
        .await;
    let doomed = [
        ("memory_remove", json!({"id": 7}), "no such note"),
        ("memory_add", json!({"text": "Tall.", "about": "4242"}), "has spoken here"),
        ("file_write", json!({"path": ".", "text": ""}), "not a folder"),
    ];
    for (tool, arguments, cause) in doomed {
        let refused = w.say(ANN).model([call(tool, arguments)]).answered().await;
        assert_has(w.request(&refused).said_by("tool").last().unwrap(), cause);
    }
    w.say(ANN).model([call("memory_add", json!({"text": "Tall."}))]).card().await;
    assert_has(w.command(ADMIN, HALL, "/memory").await.text(), "no notes");
}

async fn a_private_answer_is_ephemeral_where_the_bot_may_send_those(w: World) {
    w.start("").await;
    let receiver = |post: Post| {
        post.latest().params["ephemeral_message_parameters"]["receiver_user_id"].as_i64()
    };
    assert_eq!(receiver(w.command(ANN, YARD, "/whoami").await), None);
    w.chat.ledger().lock().badged.push(BOT);
    assert_eq!(receiver(w.command(ANN, HALL, "/whoami").await), Some(ANN.id));
    assert_eq!(receiver(w.command(ADMIN, HALL, "/new").await), None);
}

async fn a_card_pulls_nobody_into_a_private_thread(w: World) {
    let thread = Room::PrivateThread(1);
    w.start(ASK).await;
    let card = w.say(ANN).at(thread).model([unlock("front")]).card().await;
    assert!(card.room == thread && !card.text().contains("<@"), "{card:?}");
    w.start(&format!("approvals.chat = '$YARD'\n{ASK}")).await;
    assert_eq!(w.say(ANN).at(thread).model([unlock("back")]).card().await.room, YARD);
    assert_eq!(w.shown("its arguments are shown").await.room, thread);
}

async fn a_pasted_approve_works(w: World) {
    w.start(ASK).await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    w.say(ADMIN).without_mention().text(&format!("/approve {}", card.card_id())).send();
    w.prompted("The front door is unlocked").await;
}
