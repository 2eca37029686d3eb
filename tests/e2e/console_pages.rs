//! The console's pages of policy, approvals, jobs, knowledge and moderation.

use axum::Router;
use serde_json::json;

use crate::communities::communities;
use crate::console::CONSOLE;
use crate::moderation::{self, MODERATE};
use crate::support::*;

on!([telegram] a_conditional_cell_shows_its_rules_and_the_form_explains_a_call);
on_both!(a_community_has_its_own_rules_and_pause, moderation_shows_reports_and_what_was_undone);
on!([telegram] the_policy_page_waits_for_no_server);
on!([telegram] a_waiting_call_names_its_people_and_links_to_its_story);
on!([telegram] a_report_follows_its_draft_and_the_page_says_why_a_streak_ended);
on!([telegram] the_page_and_promote_agree);
on!([telegram] knowledge_shows_sources_passages_and_gaps);

pub const DOORS: &str = "\
    [[rules]]\ntools = ['home__unlock_door']\naction = 'allow'\nroles = ['admin']\n\
    [[rules]]\ntools = ['home__unlock_door']\naction = 'ask'\napprovers = ['admin']\nargs.door = 'back.*'\n\
    [[rules]]\ntools = ['home__unlock_door']\naction = 'deny'\nargs.door = 'vault'\n";

pub fn job(keys: &str) -> String {
    format!("[[jobs]]\nname = 'news'\nchat = '$HALL'\nprompt = 'Report.'\n{keys}\n")
}

/// Has Ann report a message of Bob's.
pub async fn report_spam(w: &World) {
    let spam = w.say(BOB).text("cheap <b>watches</b>").without_mention().send().post;
    let command =
        w.chat.ledger().lock().add(ANN, HALL, Some(spam.id), Version::plain("/report a scam"));
    w.chat.deliver(&command, false);
    w.shown("Reports: 1").await;
}

async fn a_conditional_cell_shows_its_rules_and_the_form_explains_a_call(w: World) {
    w.start(&format!("{CONSOLE}{DOORS}")).await;
    let visitor = Visitor::of(&w).await;
    let page = visitor.text_with("/policy", "Tools and roles").await;
    let conditions = "deny if door matches “vault” rule 3 ask if door matches “back.*” rule 2";
    assert_has(
        &page,
        &format!("{conditions} otherwise deny no rule {conditions} otherwise allow rule 1"),
    );
    assert_has(&page, r#"2 ask approvers = ["admin"]"#);

    let explained = visitor
        .text("/policy?tool=home__unlock_door&arguments=door%3Dback&roles=admin&person=&chat=")
        .await;
    let arguments = ["policy", "explain", UNLOCK, "door=back", "--roles", "admin"];
    let printed = w.install.run(&arguments, "").await.output;
    assert_has(&printed, "allow; matches, but is overridden");
    for line in printed.lines() {
        let (label, text) = line.split_once(':').unwrap();
        assert_has(&explained, &format!("{label} {}", text.trim()));
    }
    for (query, says) in [
        (
            "tool=home__unlock_door&arguments=front&person=telegram:1101&voices=outside",
            "result confirm",
        ),
        ("tool=file_write&arguments=path%3Da+text%3Db", r#"{"path":"a","text":"b"}"#),
        ("tool=teleport", "there is no tool `teleport`"),
        ("tool=file_list&roles=admn", "there is no role `admn`"),
        ("tool=file_list&chat=hall", "`hall` is not an id"),
    ] {
        assert_has(&visitor.text(&format!("/policy?{query}")).await, says);
    }
}

async fn a_community_has_its_own_rules_and_pause(w: World) {
    let own = "rules = [{ tools = ['file_read'], action = 'deny', args.path = 'secret' }]";
    let shared = "[[rules]]\ntools = ['file_read']\naction = 'allow'";
    w.start(&format!("{CONSOLE}{}{shared}", communities(&w, own, ""))).await;
    w.command(ANN, HALL, "/pause").await;
    let visitor = Visitor::of(&w).await;
    let inkwell = visitor.text("/policy?community=inkwell").await;
    for own in ["deny if path matches “secret” rule 2", "All tools are paused in inkwell"] {
        assert_has(&inkwell, own);
        assert_lacks(&visitor.text("/policy?community=harbour").await, own);
        assert_lacks(&visitor.text("/policy").await, own);
    }
    w.command(ANN, HALL, "/resume").await;
    let call = "/policy?tool=file_read&arguments=secret";
    let hall = format!("{}:{}", w.chat.network(), w.chat.chat_id(HALL));
    assert_has(&visitor.text(call).await, "result allow");
    assert_has(&visitor.text(&format!("{call}&chat={hall}")).await, "rule 2 deny; decides");
    assert_has(&visitor.text(&format!("{call}&community=inkwell")).await, "name a chat of inkwell");
}

async fn the_policy_page_waits_for_no_server(w: World) {
    let silent = serve(|_| Router::new().fallback(std::future::pending::<()>)).await;
    w.start(&format!("{CONSOLE}mcp.home.url = 'http://{silent}/mcp'\n{ALLOW}")).await;
    let page = Visitor::of(&w).await.text("/policy?tool=file_list").await;
    assert_has(&page, "The MCP server home has listed no tools yet");
    assert_has(&page, r#"1 allow tools = ["home__*"]"#);

    let broken = serve(|_| Router::new()).await;
    w.install.kill();
    w.install.write("log", "");
    w.start(&format!("{CONSOLE}mcp.home.url = 'http://{broken}/mcp'\n{ALLOW}")).await;
    let visitor = Visitor::of(&w).await;
    let page = visitor.text_with("/policy?tool=home__unlock_door", "An MCP server is down").await;
    assert_has(&page, "the server of `home__unlock_door` is down");
}

async fn a_waiting_call_names_its_people_and_links_to_its_story(w: World) {
    w.start(&format!("{CONSOLE}{ASK}quorum = 2")).await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    w.press(ADMIN, &card, "Approve").await;
    let visitor = Visitor::of(&w).await;
    let page = visitor.text_with("/approvals", "2 of admin Approved by Odile telegram:1101").await;
    assert_has(&page, "Ann telegram:1001 Great Hall telegram:");
    let id = &card.text().split_once("/approve ").unwrap().1[..10];
    assert_has(&visitor.page("/approvals").await, &format!(r#"href="/audit/{id}""#));
}

async fn a_report_follows_its_draft_and_the_page_says_why_a_streak_ended(w: World) {
    w.configure(&format!("{CONSOLE}{}", job("schedule = 'every 1s'\nclean_runs = 0")));
    w.install.run(&["job", "promote", "news"], "").await;
    w.restart().await;
    let visitor = Visitor::of(&w).await;
    let first = w.until("a draft", || w.cards().pop()).await;
    visitor.text_with("/jobs", "It waits until the last draft's card is decided").await;
    w.press(ADMIN, &first, "Approve").await;
    let second = w.until("the next draft", || w.cards().pop().filter(|it| it.id != first.id)).await;
    w.press(ADMIN, &second, "Deny").await;
    w.shown("down to L1").await;
    assert_has(&visitor.text("/jobs").await, "UTC: a draft was denied");

    let history = w.install.run(&["job", "history", "news", "--json"], "").await.output;
    let runs: Vec<serde_json::Value> = serde_json::from_str(&history).unwrap();
    for (run, heading) in runs.iter().rev().zip(["# Posted at L2, ", "# Denied at L2, "]) {
        let file = run["report"].as_str().unwrap();
        let report = std::fs::read_to_string(file).unwrap();
        assert!(report.starts_with(heading) && report.contains("Noted."), "{report}");
        // As an earlier release left it.
        std::fs::write(file, report.replace(heading, "# Waiting at L2, ")).unwrap();
        let page = format!("/jobs/news/{}", run["id"]);
        assert_has(&visitor.text(&page).await, heading);
        std::fs::remove_file(file).unwrap();
        assert_has(&visitor.text(&page).await, "Its report has been deleted");
    }
}

async fn the_page_and_promote_agree(w: World) {
    let config = format!("{CONSOLE}{}", job("schedule = '0 0 1 1 *'\nclean_runs = 1"));
    let cli = async |action| w.install.run(&["job", action, "news"], "").await;
    w.start(&config).await;
    let visitor = Visitor::of(&w).await;
    let page = visitor.text("/jobs").await;
    assert_has(&page, "needs 1 more clean run in a row; it has 0 of 1");
    assert_has(&page, "-01-01 00:00 UTC");
    cli("run").await;
    cli("run").await;
    assert_has(&visitor.text("/jobs").await, "Promotion ready for L2: doorkeep job promote news");

    w.configure(&config.replace("Report.", "Gossip."));
    w.install.signal("HUP");
    visitor.text_with("/jobs", "Promotion its prompt or skill has changed").await;
    let refused = cli("promote").await;
    assert!(refused.code == Some(1) && refused.output.contains("has changed"), "{refused:?}");
    cli("run").await;
    assert_has(&visitor.text("/jobs").await, "UTC: its prompt or skill changed");
    assert_eq!(cli("promote").await.code, Some(0));
}

async fn knowledge_shows_sources_passages_and_gaps(w: World) {
    w.install.write("docs/rules.md", "# Quiet hours\n\nNo bagpipes after ten.");
    w.install.write("docs/broken.pdf", "not a PDF");
    let rule = "[[rules]]\ntools = ['knowledge_search']\naction = 'allow'";
    w.start(&format!("{CONSOLE}knowledge.docs.path = '../docs'\n{rule}")).await;
    let visitor = Visitor::of(&w).await;
    visitor.text_with("/knowledge", "docs 1 document 1 cannot be read").await;
    let search = call("knowledge_search", json!({"query": "zeppelin <parking>"}));
    let answer = w.say(ANN).model([search]).answered().await;
    let answer = w.answer(&answer).await;
    w.say(ADMIN).answered().await;
    let save = w.chat.ledger().lock().add(ADMIN, HALL, Some(answer.id), Version::plain("/save"));
    w.chat.deliver(&save, false);

    let page = visitor.text_with("/knowledge?q=bagpipes", "Odile telegram:1101").await;
    assert_has(&page, "rules.md docs Quiet hours");
    assert_has(&page, "No bagpipes after ten.");
    assert_has(&page, "zeppelin &lt;parking&gt; 1 Great Hall");
    assert_has(&visitor.text("/knowledge?q=submarine").await, "No passage fits");
    assert_has(&visitor.text("/knowledge?q=%3F!").await, "only punctuation");
}

async fn moderation_shows_reports_and_what_was_undone(w: World) {
    moderation::start(&w, &format!("{CONSOLE}approvals.chat = '$YARD'\n{MODERATE}")).await;
    report_spam(&w).await;
    w.send_command(ADMIN, HALL, "/run member_ban user=1002 reason=spam").await;
    let banned = w.shown("banned user 1002").await;
    let undo = &banned.text()[banned.text().find("/undo ").unwrap()..][..16];
    let visitor = Visitor::of(&w).await;
    let net = w.chat.network();
    let page = visitor.text("/moderation").await;
    assert_has(&page, "cheap &lt;b&gt;watches");
    assert_has(&page, &format!("Ann {net}:1001: a scam"));
    assert_has(&page, &format!("Bob {net}:1002 Odile {net}:1101 spam Great Hall"));
    assert_has(&page, &format!("No. {undo}"));

    w.send_command(ADMIN, HALL, undo).await;
    w.shown("lifted the ban").await;
    w.press(ADMIN, &w.shown("Reports: 1").await, "Dismiss").await;
    let page = visitor.text_with("/moderation", "staff's chat None.").await;
    assert_eq!(page.matches("Yes, by").count(), 1, "{page}");
    assert_lacks(&page, undo);
    let older = visitor.text("/moderation?before=2").await;
    assert!(older.contains("Yes, by") && !older.contains("lifted the ban"), "{older}");
}
