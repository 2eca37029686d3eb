//! Jobs: stages, checks, crashes, and reviews on a rule.

use serde_json::{Value, json};

use crate::support::*;

on_both!(a_job_earns_each_stage, a_denied_draft_drops_a_stage_and_tells_the_approvers);
on!([telegram] l1_posts_nothing_and_only_reads);
on!([telegram] an_invented_citation_is_blocked_whatever_the_checker_thinks);
on!([telegram] the_checker_sees_none_of_the_makers_history);
on!([telegram] validators_judge_the_metadata);
on!([telegram] state_is_carried_from_run_to_run);
on!([telegram] a_changed_prompt_drops_a_stage);
on!([telegram] a_crash_in_a_run_posts_at_most_once);
on!([telegram] a_jobs_card_goes_to_its_approvers_and_the_run_goes_on);
on!([telegram] a_post_that_cannot_be_delivered_is_reported);
on!([telegram] the_example_digest_quotes_the_chat);
on!([telegram] a_rules_review_comes_before_the_card);

const NEVER: &str = "schedule = '0 0 1 1 *'";
const OFTEN: &str = "schedule = 'every 1s'";

fn job(keys: &str) -> String {
    format!("[[jobs]]\nname = 'news'\nchat = '$HALL'\nprompt = 'Report.'\n{keys}\n")
}

fn says(text: &str) -> Reply {
    Reply::Text(text.into())
}

fn scores(each: u32) -> Reply {
    let scores = json!({"accuracy": each, "completeness": each, "relevance": each, "clarity": each, "tone": each});
    says(&json!({"scores": scores, "findings": "Too dull"}).to_string())
}

async fn cli(w: &World, action: &str) -> (Option<i32>, String) {
    let done = w.install.run(&["job", action, "news"], "").await;
    (done.code, done.output)
}

async fn stage(w: &World) -> Value {
    let listed = w.install.run(&["job", "list", "--json"], "").await.output;
    serde_json::from_str::<Value>(&listed).unwrap()[0]["stage"].clone()
}

async fn start_at(w: &World, promotions: usize, config: &str) {
    w.configure(config);
    for _ in 0..promotions {
        assert_eq!(cli(w, "promote").await.0, Some(0));
    }
    w.restart().await;
}

async fn runs(w: &World, outcome: &str, count: usize) {
    let logged = || w.install.log().matches(&format!("outcome={outcome}")).count();
    w.until(&format!("{count} runs that end {outcome}"), || (logged() >= count).then_some(()))
        .await;
}

fn draft_card(w: &World) -> Option<Post> {
    w.cards().into_iter().find(|card| card.text().contains("wants to post"))
}

async fn l1_posts_nothing_and_only_reads(w: World) {
    let rules = "[[rules]]\ntools = ['file_*', 'send_message', 'home__*']\naction = 'allow'\n";
    let attempts = [
        unlock("front"),
        call("file_write", json!({"path": "a", "text": "b"})),
        call("file_list", json!({})),
    ];
    w.model.script_untagged(attempts.into_iter().chain([says("All is well")]));
    w.start(&(job(OFTEN) + rules)).await;
    runs(&w, "Reported", 2).await;
    let last = &w.model.requests()[3];
    assert_eq!(last.tools(), ["file_read", "file_list"]);
    assert!(
        last.said_by("tool").iter().map(|it| it.starts_with("[BLOCKED]")).eq([true, true, false])
    );
    let reports = std::fs::read_dir(w.install.path("config/data/reports/news")).unwrap();
    assert_has(
        &reports.map(|it| std::fs::read_to_string(it.unwrap().path()).unwrap()).collect::<String>(),
        "All is well",
    );
    assert!(w.calls(Op::Send).is_empty() && w.door.calls().is_empty());
}

async fn a_job_earns_each_stage(w: World) {
    w.configure(&job(&format!("{NEVER}\nclean_runs = 1")));
    let (code, why) = cli(&w, "promote").await;
    assert!(code == Some(1) && why.contains("0 of the 1 clean runs"), "{why}");
    assert_eq!(cli(&w, "run").await.0, Some(0));
    start_at(&w, 1, &job(&format!("{OFTEN}\nclean_runs = 1"))).await;

    let card = w.until("the draft", || draft_card(&w)).await;
    assert_eq!(cli(&w, "promote").await.0, Some(1));
    w.press(ANN, &card, "Approve").await;
    w.restart().await;
    w.press(ADMIN, &card, "Approve").await;
    let posted = || w.posts().iter().filter(|post| post.text() == "Noted.").count();
    let next = w.until("the next draft", || draft_card(&w).filter(|it| it.id != card.id)).await;
    assert_eq!(posted(), 1);
    assert_eq!(cli(&w, "promote").await.0, Some(0));
    w.press(ADMIN, &next, "Approve").await;
    w.until("posts without a card", || (posted() >= 4).then_some(())).await;
}

async fn a_denied_draft_drops_a_stage_and_tells_the_approvers(w: World) {
    start_at(&w, 1, &job(&format!("{OFTEN}\nclean_runs = 0"))).await;
    w.press(ADMIN, &w.until("the draft", || draft_card(&w)).await, "Deny").await;
    assert!(!w.shown("down to L1").await.latest().pings.is_empty());
    assert_eq!(stage(&w).await, "L1");
}

async fn a_changed_prompt_drops_a_stage(w: World) {
    let config = job(&format!("{OFTEN}\nclean_runs = 0"));
    start_at(&w, 2, &config).await;
    w.shown("Noted.").await;
    w.start(&config.replace("Report.", "Gossip.")).await;
    assert_has(w.shown("down to L2").await.text(), "changed");
}

async fn an_invented_citation_is_blocked_whatever_the_checker_thinks(w: World) {
    w.model.script_untagged(vec![says("See https://example.com/invented"); 3]);
    w.model.script_role("You check a draft", vec![scores(10); 9]);
    w.model.script_role("Drafts of a scheduled job", [says("It has no source to cite")]);
    start_at(&w, 2, &job(&format!("{OFTEN}\nclean_runs = 0\nrubric = 'default'"))).await;
    w.shown("down to L2").await;
    assert_lacks(&w.ever_shown(), "invented");
    let drafts: Vec<_> =
        w.model.requests().into_iter().filter(|it| it.text().contains("was not posted")).collect();
    assert_eq!(drafts.len(), 2, "three attempts in all");
    assert_has(&drafts[1].text(), "It has no source to cite");
    assert_has(&cli(&w, "state").await.1, "It has no source to cite");
}

async fn the_checker_sees_none_of_the_makers_history(w: World) {
    let workspace = format!("config/data/workspaces/telegram_{}", w.chat.chat_id(HALL));
    w.install.write(&format!("{workspace}/a.txt"), "The roof is at https://example.com/roof");
    let read = call("file_read", json!({"path": "a.txt"}));
    w.model.script_untagged([
        read,
        says("<think>Musing</think>First try"),
        says("See https://example.com/roof"),
    ]);
    w.model.script_role("You check a draft", [says("Lovely!"), scores(8)]);
    let judge = format!("models.judge = {{ url = '{}', name = 'stern' }}\n", w.model.url);
    let rules = "[[rules]]\ntools = ['file_read']\naction = 'allow'";
    w.configure(
        &(judge + &job(&format!("{NEVER}\nrubric = 'default'\nchecker = 'judge'")) + rules),
    );
    let (code, report) = cli(&w, "run").await;
    assert!(code == Some(0) && report.contains("lacks a score"), "{report}");

    let checker = w.model.requests().pop().unwrap();
    assert_eq!(checker.body["model"], "stern");
    assert_has(&checker.text(), "The roof is at");
    for makers in ["Musing", "First try", "old manor", "was not posted"] {
        assert_lacks(&checker.text(), makers);
    }
    assert_eq!(cli(&w, "promote").await.0, Some(1));
}

async fn validators_judge_the_metadata(w: World) {
    w.model.script_role("Describe the text", [says("{}"), says("{\"topic\": \"roofs\"}")]);
    let validators = "validators.shape.schema = { type = 'object', required = ['topic'] }\n\
                      validators.grep.command = ['grep', '-q', 'roofs']\n";
    w.configure(
        &(validators.to_owned() + &job(&format!("{NEVER}\nvalidators = ['shape', 'grep']"))),
    );
    let (code, report) = cli(&w, "run").await;
    assert!(
        code == Some(0) && report.contains("validator shape") && report.contains("validator grep"),
        "{report}"
    );
    assert_eq!(
        w.model.requests()[1].body["response_format"]["json_schema"]["schema"]["required"][0],
        "topic"
    );
}

async fn state_is_carried_from_run_to_run(w: World) {
    w.model.script_untagged([says(
        "News.\n```state\n{\"cursor\": \"page 7\", \"keys\": [\"roof-1\"]}\n```",
    )]);
    w.configure(&job(NEVER));
    assert_lacks(&cli(&w, "run").await.1, "page 7");
    cli(&w, "run").await;
    for told in [w.model.requests()[1].text(), cli(&w, "state").await.1] {
        assert!(told.contains("- page 7") && told.contains("- roof-1"), "{told}");
    }
}

async fn a_crash_in_a_run_posts_at_most_once(w: World) {
    w.model.script_untagged([says("First"), Latch::default().hold()]);
    start_at(&w, 2, &job(&format!("{OFTEN}\nclean_runs = 0"))).await;
    w.until("the second run", || w.model.requests().get(1).cloned()).await;
    assert_has(&cli(&w, "run").await.1, "is running now");
    assert_eq!(w.model.requests().len(), 2, "runs never overlap");
    w.start(&job(&format!("{NEVER}\nclean_runs = 0"))).await;
    w.settle().await;
    assert_eq!((w.posts_with("First").len(), w.posts_with("Noted.").len()), (1, 0));
    assert_has(&cli(&w, "history").await.1, "cut off by a restart");
}

async fn a_jobs_card_goes_to_its_approvers_and_the_run_goes_on(w: World) {
    w.model.script_untagged([unlock("front"), says("It is open")]);
    let keys = format!(
        "{OFTEN}\nclean_runs = 0\nhistory = '1h'\nroles = ['admin']\napprovers = ['warden']"
    );
    let rest = format!("{ALLOW}\nroles = ['admin']\n[roles]\nwarden = ['$NET:1002']");
    w.start("").await;
    w.say(ANN).answered().await;
    w.install.kill();
    start_at(&w, 2, &(job(&keys) + &rest)).await;
    let card = w.until("a card", || w.cards().pop()).await;
    w.press(ADMIN, &card, "Approve").await;
    assert!(w.door.calls().is_empty());
    w.press(BOB, &card, "Approve").await;
    w.shown("It is open").await;
    assert_eq!(w.door.unlocked(), ["front"]);
}

async fn a_post_that_cannot_be_delivered_is_reported(w: World) {
    w.model.script_untagged([says("Lost news")]);
    w.fail(Op::Send, Fault::Status(403));
    start_at(
        &w,
        2,
        &format!("approvals.chat = '$YARD'\n{}", job(&format!("{OFTEN}\nclean_runs = 0"))),
    )
    .await;
    assert_eq!(w.shown("could not post").await.room, YARD);
    assert_lacks(&w.ever_shown(), "Lost news");
}

async fn the_example_digest_quotes_the_chat(w: World) {
    w.install
        .write("skills/daily-digest/SKILL.md", include_str!("../../skills/daily-digest/SKILL.md"));
    let example = include_str!("../../docs/jobs.md")
        .split("```toml")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    w.start(&example.replace("telegram:-1001234567890", "$HALL").replace("\"digest\"", "'news'"))
        .await;
    w.say(ANN).text("The roof will be mended in May.").without_mention().send();
    let elsewhere = w.say(ADMIN).at(ADMIN.dm()).answered().await;
    w.settle().await;
    w.model.script_untagged([says("Ann: \"The roof will be mended in May\"")]);
    w.model.script_role("You check a draft", [scores(9)]);
    let (code, report) = cli(&w, "run").await;
    assert!(code == Some(0) && !report.contains("Draft 2"), "{report}");
    let maker = w.prompted("Write a digest").await.text();
    assert_has(&maker, "user \"Ann\" (id 1001) wrote:\n> > The roof");
    assert_lacks(&maker, &elsewhere.tag);
}

async fn a_rules_review_comes_before_the_card(w: World) {
    w.model.script_role("You check a draft", [scores(2), scores(10)]);
    w.start(&format!("{ASK}\nreview = {{ rubric = 'default' }}")).await;
    let blocked =
        w.say(ANN).model([unlock("https://example.com/a"), unlock("dull")]).answered().await;
    let told = w.request(&blocked).said_by("tool").join("\n");
    assert!(told.contains("no tool returned this address") && told.contains("Too dull"), "{told}");
    assert!(w.cards().is_empty());
    w.say(ANN).model([unlock("fine")]).card().await;
    assert!(w.door.calls().is_empty());
}
