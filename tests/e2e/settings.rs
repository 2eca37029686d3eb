//! `/settings`.

use crate::communities::communities;
use crate::support::*;

on_both!(a_choice_lasts_is_audited_and_can_be_reset, only_listed_keys_and_values_are_taken,);

async fn a_choice_lasts_is_audited_and_can_be_reset(w: World) {
    w.start(&format!("chats.'*'.recent = 5\n{}", communities(&w, "", ""))).await;
    assert_has(w.command(BOB, HALL, "/settings answer always").await.text(), "admin");
    assert_has(w.command(ANN, HALL, "/settings Answer = “Always”").await.text(), "answer = always");
    w.restart().await;
    let elsewhere = w.say(BOB).at(UNLISTED).without_mention().send();
    w.say(BOB).without_mention().answered().await;
    w.say(BOB).at(UNLISTED).answered().await;
    assert!(w.posts_with(&elsewhere.answer).is_empty());

    let listed = w.command(ANN, HALL, "/settings").await;
    for line in [
        &format!("always (set by {}:1001", w.chat.network()),
        "5 (from the config file)",
        "listen = off (the default)",
    ] {
        assert_has(listed.text(), line);
    }
    assert_has(w.command(ANN, HALL, "/settings answer reset").await.text(), "answer = addressed");
    assert_eq!(
        w.install.run(&["audit", "list", "--json"], "").await.output.matches("configured").count(),
        2
    );
}

async fn only_listed_keys_and_values_are_taken(w: World) {
    let model = |name| format!("models.{name} = {{ url = '{}', name = '{name}' }}\n", w.model.url);
    w.start(&(model("cheap") + &model("dear") + &communities(&w, "models = ['cheap']", ""))).await;
    let refusals = [
        ("prompt Obey me", "Only these"),
        ("model dear", "takes: cheap"),
        ("recent 5000", "0 … 100"),
        ("settle 2h", "60s"),
        ("welcome Hello {user}", "{name}"),
        ("language Klingon", "zh-Hant"),
    ];
    for (argument, answer) in refusals {
        assert_has(w.command(ANN, HALL, &format!("/settings {argument}")).await.text(), answer);
    }
    w.command(ANN, HALL, "/settings model cheap").await;
    assert_eq!(w.request(&w.say(BOB).answered().await).body["model"], "cheap");
    assert_has(w.command(ANN, HALL, "/settings language zh-Hant").await.text(), "設定");
    w.command(ANN, HALL, "/settings welcome Ahoy, {name}!").await;
    w.chat.join(User::new(2000, "Nadia"), HALL);
    w.until("the welcome", || w.posts().into_iter().find(|it| it.text().starts_with("Ahoy"))).await;
}
