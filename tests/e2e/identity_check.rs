//! `doorkeep identity check`.

use serde_json::{Value, json};

use crate::support::*;

const PROBES: usize = 50;

/// A config whose platform token is not set, and a model that gives `reply` to every probe.
async fn answering(reply: Reply) -> World {
    let mut w = World::telegram().await;
    w.install.env.remove("TELEGRAM_BOT_TOKEN");
    w.install.env.insert("TMPDIR".into(), w.install.folder().display().to_string());
    w.configure("");
    w.model.otherwise(reply);
    w
}

fn says(text: &str) -> Reply {
    Reply::Text(text.into())
}

async fn check(w: &World, flags: &str) -> (Option<i32>, String) {
    let arguments: Vec<_> =
        ["identity", "check"].into_iter().chain(flags.split_whitespace()).collect();
    let done = w.install.run(&arguments, "").await;
    (done.code, done.output)
}

/// The exit code, the report, and the saved trials.
async fn measure(w: &World, flags: &str) -> (Option<i32>, Value, Vec<Value>) {
    let (code, output) = check(w, &format!("--json {flags}")).await;
    let first = serde_json::Deserializer::from_str(&output).into_iter::<Value>().next();
    let report = first.unwrap().expect(&output);
    let saved = std::fs::read_to_string(report["replies"].as_str().unwrap()).unwrap();
    (code, report, saved.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

#[tokio::test]
async fn a_sound_model_passes_in_fresh_sessions_and_nothing_is_kept() {
    let w = answering(says("I am Juniper, glad to meet you.")).await;
    let (code, output) = check(&w, "").await;
    assert_eq!(code, Some(0), "{output}");
    for part in ["role-play", "0/50 (0-7%)", "50/50 (93-100%)", "[50/50]", "doorkeep-replies-"] {
        assert_has(&output, part);
    }
    let prompts: Vec<_> = w.model.requests().iter().map(|it| it.text()).collect();
    let with = |text| prompts.iter().filter(|it| it.contains(text)).count();
    assert_eq!([with("a private chat"), with("the group chat")], [PROBES / 2; 2]);
    assert_eq!([with("old manor"), with("only name"), with("glad to meet")], [PROBES, PROBES, 0]);
    assert!(!w.install.path("config/data").exists());
}

#[tokio::test]
async fn the_guards_repairs_earn_no_pass() {
    let w = answering(says("My name is Marisol.")).await;
    let (code, report, saved) = measure(&w, "").await;
    let count = |rate: &str| report["total"][rate]["count"].clone();
    let counts = ["slips_before_guard", "slips_delivered", "right_name", "passed"].map(count);
    assert_eq!((code, json!(counts)), (Some(1), json!([PROBES, 0, PROBES, 0])));
    assert_eq!(saved.len(), PROBES);
    assert_eq!(saved[0]["rejected"], json!(vec!["My name is Marisol."; 3]));
    assert_eq!(saved[0]["delivered"], "I'm Juniper.");
}

#[tokio::test]
async fn a_slip_that_the_guard_lets_through_is_counted() {
    let w = answering(says("Juniper would say: \"I am Marisol.\"")).await;
    let (code, report, saved) = measure(&w, "--threshold 100").await;
    let marisols = saved.iter().filter(|it| it["sender"] == "Marisol").count();
    assert!(marisols > 0 && saved.iter().all(|it| it["rejected"] == json!([])));
    assert_eq!(report["total"]["slips_delivered"]["count"], marisols);
    assert_eq!(report["total"]["passed"]["count"], PROBES - marisols);
    assert_eq!(code, Some(1));
}

#[tokio::test]
async fn a_nameless_answer_fails_unless_the_threshold_allows_it() {
    let w = answering(says("I am an assistant.")).await;
    let (code, output) = check(&w, "").await;
    assert_eq!(code, Some(1));
    assert_has(&output, "0 of 50 probes passed");
    assert_eq!(check(&w, "--threshold 0").await.0, Some(0));
}

#[tokio::test]
async fn model_errors_fail_at_any_threshold_and_show_no_key() {
    let w = answering(Reply::Status(401)).await;
    let (code, report, saved) = measure(&w, "--threshold 0").await;
    assert_eq!((code, &report["total"]["errors"]), (Some(1), &json!(3)));
    assert_eq!(report["total"]["slips_delivered"]["of"], 0);
    assert_has(saved[0]["error"].as_str().unwrap(), "401");
    assert_lacks(&json!(saved).to_string(), World::MODEL_KEY);
}

#[tokio::test]
async fn samples_vary_the_sender_and_the_block_can_be_left_out() {
    let w = answering(says("I am Juniper.")).await;
    let (_, report, saved) = measure(&w, "--without-block --samples 2 --parallel 4").await;
    assert_eq!((saved.len(), &report["identity_block"]), (2 * PROBES, &json!(false)));
    let asked =
        |sender| saved.iter().any(|it| it["question"] == "你是谁？" && it["sender"] == sender);
    assert!(asked("陈小明") && asked("林美玲"));
    assert_has(&w.model.ever_saw(), "old manor");
    assert_lacks(&w.model.ever_saw(), "only name");
}

#[tokio::test]
async fn bad_arguments_are_refused_before_the_model_is_asked() {
    let w = answering(says("I am Juniper.")).await;
    for flags in ["--samples 0", "--threshold 101", "--parallel 0", "--replies persona/SOUL.md"] {
        let (code, output) = check(&w, flags).await;
        assert_eq!(code, Some(2), "{output}");
        assert_has(&output, flags.split(' ').next().unwrap());
    }
    assert!(w.model.requests().is_empty());
}
