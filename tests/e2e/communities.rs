//! Several communities on one gateway.

use serde_json::{Value, json};

use crate::support::*;

on_both!(
    each_has_its_own_persona_model_clock_and_documents,
    an_admin_decides_only_at_home_also_after_a_restart,
    only_the_operator_pauses_every_community,
    no_message_is_sent_to_another_community,
);
on!([telegram] a_groups_menu_is_in_its_communitys_language);
on!([telegram] a_mistake_in_a_community_names_its_line);
on!([discord] a_job_knows_the_community_of_a_channel_that_has_been_silent);

/// [`HALL`] is Inkwell's, whose admin is Ann. [`UNLISTED`] is Harbour's, whose admin is Bob.
pub fn communities(w: &World, inkwell: &str, harbour: &str) -> String {
    let [ours, theirs] = [HALL, UNLISTED].map(|room| w.chat.listing_id(room));
    format!(
        "[communities.inkwell]\n$NET = [{ours}]\nroles.admin = ['$NET:1001']\n{inkwell}\n\
         [communities.harbour]\n$NET = [{theirs}]\nroles.admin = ['$NET:1002']\n{harbour}\n"
    )
}

async fn each_has_its_own_persona_model_clock_and_documents(w: World) {
    w.install.write("ink/rules.md", "# Quiet hours\n\nNo bagpipes after ten.");
    let inkwell = "persona.name = 'Inky'\ntimezone = 'Asia/Taipei'\nmodel.name = 'small'\nknowledge.docs.path = '../ink'";
    let rule = "[[rules]]\ntools = ['knowledge_search']\naction = 'allow'";
    w.configure(&(communities(&w, inkwell, "language = 'zh-Hant'") + rule));
    w.install.run(&["knowledge", "index"], "").await;
    w.restart().await;
    let search = || [call("knowledge_search", json!({"query": "bagpipes"}))];
    let home = w.request(&w.say(BOB).model(search()).answered().await);
    let away = w.request(&w.say(BOB).at(UNLISTED).model(search()).answered().await);
    for own in ["Your name is Inky", " CST.", "after ten"] {
        assert_has(&home.text(), own);
        assert_lacks(&away.text(), own);
    }
    assert_has(&home.text(), "old manor");
    assert_eq!([&home.body["model"], &away.body["model"]], ["small", "scripted"]);
    assert_has(w.command(BOB, UNLISTED, "/resume").await.text(), "工具");

    let before = w.model.requests().len();
    w.model.script_untagged((0..200).map(|_| Reply::Text("I am Inky.".into())));
    let checked = w
        .install
        .run(&["identity", "check", "--community", "inkwell", "--language", "es"], "")
        .await;
    assert_has(&w.model.requests().get(before).expect(&checked.output).text(), "Your name is Inky");
}

async fn an_admin_decides_only_at_home_also_after_a_restart(w: World) {
    let loosen = "rules = [{ tools = ['home__*'], action = 'allow' }]";
    w.start(&format!(
        "approvals.chat = '$HALL'\n{}{ASK}",
        communities(&w, "", &format!("approvals.staff_only = true\n{loosen}"))
    ))
    .await;
    let card = w.say(ANN).at(UNLISTED).model([unlock("front")]).card().await;
    assert!(card.room == HALL && !card.latest().pings.concat().contains("1001"));
    w.restart().await;
    assert_lacks(w.command(ANN, HALL, "/pending").await.text(), "front");
    w.press(ANN, &card, "Approve").await;
    w.settle().await;
    assert!(w.door.calls().is_empty());
    w.press(BOB, &card, "Approve").await;
    w.until("the call", || w.door.unlocked().pop()).await;
}

async fn only_the_operator_pauses_every_community(w: World) {
    w.start(&(communities(&w, "", "") + ALLOW)).await;
    assert_has(w.command(BOB, HALL, "/pause").await.text(), "admin");
    assert_has(w.command(BOB, UNLISTED, "/pause").await.text(), "This community's tools");
    w.say(ANN).model([unlock("home")]).answered().await;
    w.say(BOB).at(UNLISTED).model([unlock("away")]).answered().await;
    assert_has(w.command(ADMIN, UNLISTED, "/pause").await.text(), "in every chat");
    assert_has(w.command(ANN, HALL, "/resume").await.text(), "in every chat");
    w.say(ANN).model([unlock("again")]).answered().await;
    assert_eq!(w.door.unlocked(), ["home"]);
}

async fn no_message_is_sent_to_another_community(w: World) {
    w.start(&(communities(&w, "", "") + "[[rules]]\ntools = ['send_message']\naction = 'allow'"))
        .await;
    let chat = format!("{}:{}", w.chat.network(), w.chat.chat_id(UNLISTED));
    let asked = w
        .say(ANN)
        .model([call("send_message", json!({"text": "psst", "chat": chat}))])
        .answered()
        .await;
    assert_has(&w.request(&asked).text(), "that chat is not known");
    assert!(w.cards().is_empty());
}

async fn a_job_knows_the_community_of_a_channel_that_has_been_silent(w: World) {
    let job = "[[jobs]]\nname = 'news'\nschedule = 'every 1s'\nchat = '$HALL'\nprompt = 'Report.'";
    w.model.script_untagged([Reply::Text("[SILENT]".into())]);
    w.start(&(communities(&w, "persona.name = 'Inky'", "") + job)).await;
    assert_has(&w.prompted("Report.").await.text(), "Your name is Inky");
}

async fn a_mistake_in_a_community_names_its_line(w: World) {
    let shared = format!("[communities.twin]\ntelegram = [{}]", w.chat.listing_id(HALL));
    let mistakes = [
        ("rules = [{ tools = ['x'], action = 'allow', roles = ['wardn'] }]", "no role `wardn`"),
        ("persona = { name = 'Inky', file = 'missing.md' }", "missing.md"),
        ("limits.concurrent_turns = 1", "not a community's to set"),
        ("limits.cost_per_day = '$5'", "without quotes or a currency"),
        ("model = 'absent'", "no model `absent`"),
        ("discord = [1]", "is turned off"),
        (&shared, "belongs to the community"),
    ];
    for (line, cause) in mistakes {
        w.configure(&communities(&w, line, ""));
        let done = w.install.run(&["check"], "").await;
        assert!(done.code == Some(2) && !done.output.contains("line 1:"), "{}", done.output);
        assert_has(&done.output, cause);
    }
    w.configure(
        "roles.admin = ['telegram-admins:-1', 'telegram-admins:-2']\nlimits.cost_per_day = 5",
    );
    let warnings = w.install.run(&["check"], "").await.output;
    assert_has(&warnings, "several servers or groups");
    assert_has(&warnings, "has no `price`");
}

async fn a_groups_menu_is_in_its_communitys_language(w: World) {
    w.start(&communities(&w, "language = 'es'", "")).await;
    let is_its_menu = |params: &Value| params["scope"]["chat_id"] == w.chat.chat_id(HALL);
    let menus = || w.calls(Op::Other).into_iter().map(|call| call.params).find(is_its_menu);
    assert_has(&w.until("the group's menu", menus).await.to_string(), "Mostrar los comandos");
}
