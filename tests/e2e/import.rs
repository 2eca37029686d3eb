//! `doorkeep import hermes`.

use crate::support::*;

const YAML: &str = r#"
model: {default: my-model, provider: custom, base_url: "http://127.0.0.1:8080/v1", context_length: 131072}
discord: {auto_thread: true, allowed_channels: "11,12", free_response_channels: "12", channel_prompts: {"11": "Be brief."}}
telegram: {require_mention: true, allowed_chats: "-100123"}
platforms: {telegram: {extra: {allow_admin_from: ["1"]}}}
approvals: {mode: manual, deny: ["git push*"]}
timezone: Europe/Berlin
voice: {enabled: true}
mcp_servers:
  door: {command: python, args: [door.py], env: {DOOR_PIN: "${PIN}"}, tools: {include: [unlock]}}
  wiki: {url: "http://127.0.0.1:9000/mcp", headers: {Authorization: Bearer wiki-secret-for-tests}}
"#;
const ENV: &str = "TELEGRAM_BOT_TOKEN=900:telegram-for-tests\nDISCORD_BOT_TOKEN=discord.for.tests\n\
    DISCORD_ALLOWED_USERS=7, somename\nPIN=pin-for-tests\nSLACK_BOT_TOKEN=slack-for-tests\n";
const JOBS: &str = r#"{"jobs": [
  {"name": "Weekly digest", "prompt": "Post it", "skills": ["recap"], "schedule": {"kind": "cron", "expr": "0 9 * * 1"},
   "deliver": "origin", "origin": {"platform": "telegram", "chat_id": "-100123", "thread_id": "7"}},
  {"name": "reminder", "prompt": "Tea", "schedule": {"kind": "once", "run_at": "2020-01-01"}}]}"#;
const FILES: [(&str, &str); 7] = [
    ("config.yaml", YAML),
    (".env", ENV),
    ("cron/jobs.json", JOBS),
    ("SOUL.md", "You are Juniper, who keeps 园子.\n"),
    ("memories/MEMORY.md", "The boat is blue.\n§\nTea is at four.\n"),
    ("skills/writing/recap/SKILL.md", "---\nname: recap\ndescription: Sums up.\n---\nBe short.\n"),
    ("skills/broken/SKILL.md", "No front matter.\n"),
];

async fn import(save: impl Fn(&str) -> Vec<u8>) -> (Install, String) {
    let install = Install::new();
    for (name, text) in FILES {
        install.write(&format!("hermes/{name}"), "");
        std::fs::write(install.path(&format!("hermes/{name}")), save(text)).unwrap();
    }
    let done = install.run(&["import", "hermes", "hermes", "--out", "."], "").await;
    assert_eq!(done.code, Some(0), "{}", done.output);
    for (name, text) in FILES {
        assert_eq!(std::fs::read(install.path(&format!("hermes/{name}"))).unwrap(), save(text));
    }
    (install, done.output)
}

fn written(install: &Install) -> [String; 3] {
    [Install::CONFIG, "config/.env", "persona/SOUL.md"]
        .map(|it| std::fs::read_to_string(install.path(it)).unwrap())
}

#[tokio::test]
async fn a_home_becomes_a_config_that_passes_check() {
    let (install, report) = import(|text| text.into()).await;
    assert_eq!(install.check().await.code, Some(0));
    let [config, env, _] = written(&install);
    insta::assert_snapshot!(config);
    assert_has(&env, "DOOR_PIN=pin-for-tests");
    assert_lacks(&(config + &report), "for-tests");
    for left in ["somename", "SLACK_BOT_TOKEN", "voice", "job reminder", "broken"] {
        assert_has(&report, left);
    }
    assert_has(&install.run(&["job", "list"], "").await.output, "L1");
    assert_eq!(install.run(&["memory", "list"], "").await.output.matches("unassigned").count(), 2);
    assert_has(
        &install.run(&["import", "hermes", "hermes", "--out", "."], "").await.output,
        "exists already",
    );
}

#[tokio::test]
async fn files_as_editors_save_them_give_the_same_result() {
    let clean = written(&import(|text| text.into()).await.0);
    let windows = |text: &str| format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    assert_eq!(written(&import(|text| windows(text).into()).await.0), clean);
    assert_eq!(
        written(
            &import(|text| windows(text).encode_utf16().flat_map(u16::to_le_bytes).collect())
                .await
                .0
        ),
        clean
    );
    let typed = |text: &str| {
        text.replace("\"-100123\"}", "“-100123”}")
            .replace("timezone", "Timezone")
            .replace("PIN=", "pin = ")
    };
    assert_eq!(written(&import(|text| typed(text).into()).await.0), clean);
}
