//! `doorkeep policy`, `[[policy_tests]]`, and the communities in the policy guide.

use serde_json::{Value, json};

use crate::support::*;

on!([telegram] explain_asks_the_server_for_the_schema);
on!([telegram] explain_knows_what_the_gate_adds_to_the_rules);
on!([telegram] coverage_holds_every_loaded_tool_and_flags_idle_rules);
on!([telegram] policy_tests_start_no_server);

const CONFIG: &str = "\
persona.name = 'Juniper'
model = { url = 'http://127.0.0.1:1/v1', name = 'any' }
roles = { admin = ['telegram:1'], muted = ['telegram:2'] }
access.blocked = ['muted']

[[rules]]
tools = ['file_read']
action = 'allow'
except = ['outside']

[[rules]]
tools = ['file_read']
args = { path = 'private/.*' }
action = 'deny'
except = ['admin']

[[rules]]
tools = ['file_write']
chats = ['telegram:-5']
action = 'ask'
approvers = ['admin']
quorum = 2
";

fn install(config: &str) -> Install {
    let install = Install::new();
    install.write(Install::CONFIG, config);
    install
}

async fn policy(install: &Install, line: &str) -> Value {
    let words: Vec<_> = ["policy"].into_iter().chain(line.split(' ')).chain(["--json"]).collect();
    let done = install.run(&words, "").await;
    assert_eq!(done.code, Some(0), "{}", done.output);
    serde_json::from_str(&done.output).unwrap()
}

#[tokio::test]
async fn explain_gives_the_gates_result() {
    let install = install(CONFIG);
    for (call, result) in [
        ("file_read path=a", "allow"),
        ("file_read path=private/a --person telegram:1", "allow"),
        ("file_read path=private/a --roles admin --voice telegram:1", "allow"),
        ("file_read path=private/a --roles admin --voice telegram:3", "confirm"),
        ("file_read path=a --voice outside", "confirm"),
        ("file_read path=a --person telegram:2", "deny"),
        ("file_read path=../a", "invalid"),
        ("file_write path=a text=b", "deny"),
        (r#"file_write {"path":"a","text":"b"} --chat telegram:-5/7"#, "ask"),
        (&format!("file_read path=ghp_{}", "a".repeat(36)), "deny"),
    ] {
        assert_eq!(policy(&install, &format!("explain {call}")).await["result"], result, "{call}");
    }
    assert!(!install.path("config/data").exists());
}

#[tokio::test]
async fn explain_shows_the_normal_form_and_each_rule() {
    let done =
        install(CONFIG).run(&["policy", "explain", "file_read", "path=x/../private/a b"], "").await;
    for part in ["\"private/a b\"", "allow; matches, but is overridden", "deny; decides"] {
        assert_has(&done.output, part);
    }
}

#[tokio::test]
async fn explain_names_what_is_misspelt() {
    for (words, part) in
        [(["file_raed", "path=a"], "policy coverage"), (["file_list", "--roles=admn"], "`admin`?")]
    {
        let done = install(CONFIG).run(&[["policy", "explain"], words].concat(), "").await;
        assert_eq!(done.code, Some(2));
        assert_has(&done.output, part);
    }
}

async fn explain_asks_the_server_for_the_schema(w: World) {
    w.configure(&format!("{ALLOW}args = {{ seconds = '[0-5]' }}"));
    for (seconds, result) in [("3", "allow"), ("9", "deny"), ("soon", "invalid")] {
        let line = format!("explain {UNLOCK} door=front seconds={seconds}");
        assert_eq!(policy(&w.install, &line).await["result"], result);
    }
    assert!(w.door.calls().is_empty());
}

async fn explain_knows_what_the_gate_adds_to_the_rules(w: World) {
    let rule = "[[rules]]\ntools = ['*']\naction = 'allow'\nvalidators = ['short']";
    w.start(&format!("validators.short.schema = {{ maxProperties = 2 }}\n{rule}")).await;
    let line = "explain send_message text=hello chat=telegram:-7 --chat";
    assert_eq!(policy(&w.install, &format!("{line} telegram:-7")).await["result"], "allow");
    let elsewhere = policy(&w.install, &format!("{line} telegram:-8")).await;
    assert_eq!(
        (&elsewhere["result"], &elsewhere["validators"]),
        (&json!("ask"), &json!(["short"]))
    );
    w.command(ADMIN, HALL, "/pause").await;
    assert_eq!(policy(&w.install, "explain file_list").await["result"], "deny");
}

#[tokio::test]
async fn coverage_shows_what_may_depend_on_arguments_or_chat() {
    let install = install(CONFIG);
    let results = |coverage: &Value, tool: &str, role: &str| {
        let row = coverage["tools"].as_array().unwrap().iter().find(|it| it["tool"] == tool);
        row.unwrap()["roles"][role]["results"].clone()
    };
    let all = policy(&install, "coverage").await;
    assert_eq!(results(&all, "file_read", "admin"), json!(["allow"]));
    assert_eq!(results(&all, "file_read", "everyone"), json!(["allow", "deny"]));
    assert_eq!(results(&all, "file_read", "muted"), json!(["deny"]));
    assert_eq!(results(&all, "file_write", "admin"), json!(["ask", "deny"]));
    assert_eq!(results(&all, "file_list", "admin"), json!(["deny"]));
    assert_eq!(all["flags"], json!([]));
    let here = policy(&install, "coverage --chat telegram:-5").await;
    assert_eq!(results(&here, "file_write", "admin"), json!(["ask"]));
}

async fn coverage_holds_every_loaded_tool_and_flags_idle_rules(w: World) {
    w.configure(&format!(
        "roles.vacant = []\n{ALLOW}\
         [[rules]]\ntools = ['file_read', 'home__lock_*']\naction = 'deny'\n\
         [[rules]]\ntools = ['{UNLOCK}']\nargs = {{ dor = 'front' }}\naction = 'allow'\n\
         [[rules]]\ntools = ['*']\nroles = ['vacant']\naction = 'ask'\napprovers = ['vacant']"
    ));
    let text = w.install.run(&["policy", "coverage"], "").await.output;
    for part in [
        BLOW_FUSE,
        "rule 2: `home__lock_*` matches no tool",
        "rule 3: none of its tools has the argument `dor`",
        "rule 4: it applies to nobody",
        "rule 4: nobody holds a role that may approve",
    ] {
        assert_has(&text, part);
    }
    assert_lacks(&text, "rule 1");
}

#[tokio::test]
async fn a_failed_policy_test_gives_its_line() {
    let passing =
        "[[policy_tests]]\ntool = 'file_read'\nargs.path = 'x/../private/a'\nexpect = 'deny'\n";
    let checked = install(&format!("{CONFIG}{passing}")).check().await;
    assert_eq!(checked.code, Some(0), "{}", checked.output);
    assert_has(&checked.output, "passed: 1");
    for (right, wrong, line, part) in [
        ("'deny'", "'allow'", 30, "expected allow, but the result is deny (rule 2)"),
        ("args.path", "args.pth", 30, "the result is invalid"),
        ("file_read", "file_raed", 28, "no tool `file_raed`"),
        ("tool =", "roles = ['admn']\ntool =", 27, "no role `admn`"),
    ] {
        let failing = passing.replace(right, wrong);
        let checked = install(&format!("{CONFIG}{passing}{failing}")).check().await;
        assert_eq!(checked.code, Some(2));
        assert_has(&checked.output, &format!("doorkeep.toml, line {line}: policy test 2"));
        assert_has(&checked.output, part);
    }
}

async fn policy_tests_start_no_server(w: World) {
    w.configure(&format!(
        "mcp.home.command = ['touch', 'started']\n{ASK}\
         [[policy_tests]]\ntool = '{UNLOCK}'\nexpect = 'ask'"
    ));
    assert_has(&w.install.check().await.output, "passed: 1");
    assert!(!w.install.path("config/started").exists());
}

#[tokio::test]
async fn the_guides_communities_pass_their_own_tests() {
    let blocks = include_str!("../../docs/policy.md").split("```toml\n").skip(1);
    let blocks = blocks.map(|rest| rest.split_once("```").unwrap().0);
    let configs: Vec<_> = blocks.filter(|block| block.contains("[persona]")).collect();
    assert_eq!(configs.len(), 3);
    for config in configs {
        let install = install(config);
        install.write("config/.env", "TELEGRAM_BOT_TOKEN=900:fake\nDISCORD_BOT_TOKEN=fake\n");
        let checked = install.check().await;
        assert_eq!(checked.code, Some(0), "{}", checked.output);
        assert_has(&checked.output, "Policy tests passed");
    }
}
