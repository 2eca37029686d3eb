//! `doorkeep check`.

use regex::Regex;

use crate::support::*;

const GOOD: &str = "\
[persona]
name = 'Juniper'

[model]
url = 'http://127.0.0.1:1/v1'
name = 'any'

[telegram]
api_url = 'http://127.0.0.1:1'
chats = [-1001]

[roles]
admin = ['telegram:1001']

[[rules]]
tools = ['file_write']
action = 'ask'
approvers = ['admin']
";

fn with_token(config: &str) -> Install {
    let mut install = Install::new();
    install.env.insert("TELEGRAM_BOT_TOKEN".into(), "900:fake-token-for-tests-only".into());
    install.write(Install::CONFIG, config);
    install
}

async fn assert_accepted(install: &Install) {
    let checked = install.check().await;
    assert_eq!(checked.code, Some(0), "{}", checked.output);
}

/// Returns the complaint, which must name the file and the line.
async fn complaint(config: &str, line: usize) -> String {
    let checked = with_token(config).check().await;
    assert_eq!(checked.code, Some(2), "{}", checked.output);
    let place = Regex::new(&format!(r"doorkeep\.toml(:|,? line ){line}\b")).unwrap();
    assert!(place.is_match(&checked.output), "expected line {line} in:\n{}", checked.output);
    checked.output.to_lowercase()
}

#[tokio::test]
async fn a_bom_crlf_and_ids_in_quotes_are_fine() {
    assert_accepted(&with_token(GOOD)).await;
    assert_accepted(&with_token(&format!("\u{feff}{}", GOOD.replace('\n', "\r\n")))).await;
    assert_accepted(&with_token(&GOOD.replace("[-1001]", "['-1001', -1002]"))).await;
}

#[tokio::test]
async fn a_misspelt_key_gets_a_suggestion() {
    for (right, wrong, line) in [("chats", "chtas", 10), ("approvers", "aprovers", 18)] {
        let output = complaint(&GOOD.replace(right, wrong), line).await;
        assert_has(&output, wrong);
        let (_, suggestion) = output.split_once("did you mean").expect(&output);
        assert_has(suggestion, right);
    }
}

#[tokio::test]
async fn a_bom_and_crlf_do_not_shift_the_line() {
    complaint(&format!("\u{feff}{}", GOOD.replace("chats", "chtas").replace('\n', "\r\n")), 10)
        .await;
}

#[tokio::test]
async fn other_mistakes_get_their_line() {
    complaint(&GOOD.replace("'Juniper'", "'Juniper"), 2).await;
    complaint(&GOOD.replace("[-1001]", "['the hall']"), 10).await;
    complaint(&GOOD.replace("'ask'", "'aks'"), 17).await;
    assert_has(&complaint(&GOOD.replace("['admin']", "['admni']"), 18).await, "did you mean");
    complaint(&format!("{GOOD}args = {{ path = '(' }}\n"), 19).await;
}

#[tokio::test]
async fn a_missing_token_names_its_variable_and_dot_env_supplies_it() {
    let install = Install::new();
    install.write(Install::CONFIG, GOOD);
    let checked = install.check().await;
    assert_eq!(checked.code, Some(2), "{}", checked.output);
    assert_has(&checked.output, "TELEGRAM_BOT_TOKEN");
    install.write("config/.env", "TELEGRAM_BOT_TOKEN=900:fake-token-for-tests-only\n");
    assert_accepted(&install).await;
}

#[tokio::test]
async fn a_missing_file_is_named() {
    let checked = Install::new().check().await;
    assert_eq!(checked.code, Some(2), "{}", checked.output);
    assert_has(&checked.output, "doorkeep.toml");
}

on_both!(it_contacts_nobody);

async fn it_contacts_nobody(w: World) {
    w.configure(ASK);
    assert_accepted(&w.install).await;
    assert!(w.chat.ledger().lock().calls.is_empty() && w.model.requests().is_empty());
}
