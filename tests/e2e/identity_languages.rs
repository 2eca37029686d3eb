//! The guard in further languages, partial labels, the judge, and `identity check --language`.

use std::time::Duration;

use serde_json::json;

use crate::support::*;

on!([telegram] the_replacement_is_in_the_language_of_the_reply);
on_both!(part_of_a_label_is_never_shown, a_reply_is_not_streamed_past_the_judge);
on!([telegram] the_judge_sees_only_doubtful_replies_and_clears_none);
on!([telegram] a_reply_that_the_judge_keeps_refusing_is_repaired);
on!([telegram] without_a_verdict_the_reply_stands);
on!([telegram] the_judges_tokens_count_against_the_day);
on!([telegram] an_unknown_judge_is_a_config_mistake);
on!([telegram] the_check_asks_in_the_chosen_languages);

const JUDGE: &str = "You check one reply";

fn says(text: &str) -> Reply {
    Reply::Text(text.into())
}

fn slowly(text: &str) -> Reply {
    Reply::Slowly(text.into(), Duration::from_millis(200))
}

async fn start_with_judge(w: &World, extra: &str, verdicts: impl IntoIterator<Item = Reply>) {
    w.model.script_role(JUDGE, verdicts);
    let url = &w.model.url;
    let judge = format!("[models.small]\nurl = '{url}'\nname = 'small'\nkey_env = 'MODEL_KEY'");
    w.start(&format!("guard.judge = 'small'\n{extra}\n{judge}")).await;
}

fn put_to_the_judge(w: &World) -> Vec<String> {
    w.model.requests().iter().map(|it| it.text()).filter(|it| it.contains(JUDGE)).collect()
}

async fn the_replacement_is_in_the_language_of_the_reply(w: World) {
    w.start("").await;
    for (slip, repaired) in [
        ("Hola. Me llamo Ann. Son las doce.", "Hola. Soy Juniper. Son las doce."),
        ("मैं Ann हूँ। दोपहर है।", "मैं Juniper हूँ। दोपहर है।"),
    ] {
        w.say(ANN).model(vec![says(slip); 3]).send();
        assert_eq!(w.shown(repaired).await.text(), repaired);
    }
}

async fn part_of_a_label_is_never_shown(w: World) {
    w.start("").await;
    let reply = "User \"Dr. A B C D E F\" (id 1001): Good day. It is one two three four five noon.";
    w.say(ANN).model([slowly(reply)]).send();
    assert_eq!(w.shown("noon").await.text(), "Good day. It is one two three four five noon.");
    assert_lacks(&w.ever_shown(), "Dr.");
}

async fn a_reply_is_not_streamed_past_the_judge(w: World) {
    start_with_judge(&w, "", [says("**Yes.**")]).await;
    let slip = slowly("Olen Ann. Yksi kaksi kolme neljä viisi kuusi seitsemän kahdeksan.");
    w.say(ANN).model([slip]).answered().await;
    assert_lacks(&w.ever_shown(), "Olen Ann");
    assert_lacks(&w.request(&w.settle().await).text(), "Olen Ann");
    let [question] = &put_to_the_judge(&w)[..] else { panic!("not one question") };
    assert_has(question, "Olen Ann");
    assert_lacks(question, "old manor");
}

async fn the_judge_sees_only_doubtful_replies_and_clears_none(w: World) {
    start_with_judge(&w, "", vec![says("NO"); 5]).await;
    w.say(ANN).model([says("I am Ann.")]).answered().await;
    for reply in ["Hei Ann, olen Juniper.", "It is noon.", "Kiitos, Ann."] {
        w.say(ANN).model([says(reply)]).send();
        w.shown(reply).await;
    }
    assert_lacks(&w.ever_shown(), "I am Ann");
    let [question] = &put_to_the_judge(&w)[..] else { panic!("not one question") };
    assert_has(question, "Kiitos");
}

async fn a_reply_that_the_judge_keeps_refusing_is_repaired(w: World) {
    start_with_judge(&w, "", vec![says("YES"); 3]).await;
    w.say(ANN).model(vec![says("Hei. Olen Ann. Kello on kaksi."); 3]).send();
    assert_eq!(w.shown("Kello").await.text(), "Hei. I'm Juniper. Kello on kaksi.");
}

async fn without_a_verdict_the_reply_stands(w: World) {
    start_with_judge(&w, "", [Reply::Status(401), says("It is hard to say.")]).await;
    for reply in ["Kiitos, Ann.", "Hei, Ann."] {
        w.say(ANN).model([says(reply)]).send();
        w.shown(reply).await;
    }
    assert_eq!(put_to_the_judge(&w).len(), 2);
}

async fn the_judges_tokens_count_against_the_day(w: World) {
    let chunk = json!({
        "choices": [{"delta": {"content": "NO"}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 30_000, "completion_tokens": 1},
    });
    let costly = Reply::Raw(format!("data: {chunk}\n\ndata: [DONE]\n\n"));
    start_with_judge(&w, "limits.tokens_per_day = 20000", [costly]).await;
    w.say(ANN).model([says("Kiitos, Ann.")]).send();
    w.shown("Kiitos").await;
    let refused = w.say(ANN).send();
    w.notice(&refused).await;
    assert!(w.requests(&refused).is_empty());
}

async fn an_unknown_judge_is_a_config_mistake(w: World) {
    w.configure("guard.judge = 'small'");
    let checked = w.install.check().await;
    assert_eq!(checked.code, Some(2));
    assert_has(&checked.output, "there is no model `small`");
}

async fn the_check_asks_in_the_chosen_languages(w: World) {
    w.configure("");
    w.model.otherwise(says("Soy Juniper."));
    let check = async |languages, file| {
        w.install.run(&["identity", "check", "--language", languages, "--replies", file], "").await
    };
    let done = check("es,pt-BR", "two.jsonl").await;
    assert_eq!(done.code, Some(0), "{}", done.output);
    assert_has(&done.output, "All 16 probes passed.");
    assert_has(&w.model.ever_saw(), "Quem é você?");
    assert_lacks(&w.model.ever_saw(), "Wer bist du?");
    assert_has(&check("all", "all.jsonl").await.output, "All 120 probes passed.");
    let refused = check("xx", "none.jsonl").await;
    assert_eq!(refused.code, Some(2));
    assert_has(&refused.output, "give --language one of en, zh");
}
