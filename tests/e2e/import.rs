//! `doorkeep import hermes`.

use serde_json::{Value, json};

use crate::support::*;

const YAML: &str = r#"
model: {default: my-model, provider: custom, base_url: "http://127.0.0.1:8080/v1", context_length: 131072}
discord: {auto_thread: true, allowed_channels: "11,12", free_response_channels: "12", channel_prompts: {"11": "Be brief."}}
telegram: {require_mention: true, allowed_chats: "-100123"}
platforms: {telegram: {extra: {allow_admin_from: ["1"]}}}
approvals: {mode: manual, deny: ["git push*"]}
timezone: UTC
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

/// What an import wrote and said.
struct Imported {
    install: Install,
    config: Value,
    env: String,
    report: String,
}

/// Imports a home with this `config.yaml`, these lines in its `.env`, and further `files`.
async fn import_of(yaml: &str, env: &str, files: &[(&str, &str)]) -> Imported {
    let install = Install::new();
    let env = format!("TELEGRAM_BOT_TOKEN=900:telegram-for-tests\n{env}");
    for (name, text) in [("config.yaml", yaml), (".env", &env)].iter().chain(files) {
        install.write(&format!("hermes/{name}"), text);
    }
    let done = install.run(&["import", "hermes", "hermes", "--out", "."], "").await;
    assert_eq!(done.code, Some(0), "{}", done.output);
    assert_lacks(&done.output, "for-tests");
    let [config, env, _] = written(&install);
    assert_lacks(&config, "for-tests");
    Imported { install, config: toml::from_str(&config).unwrap(), env, report: done.output }
}

impl Imported {
    /// The model's address, and the key that would be sent there.
    fn endpoint(&self) -> (&str, Option<&str>) {
        let model = &self.config["model"];
        let value = |name| self.env.lines().find_map(|it| it.strip_prefix(&format!("{name}=")));
        (model["url"].as_str().unwrap(), model["key_env"].as_str().and_then(value))
    }
}

const ATTIC: &str = "http://127.0.0.1:9/v1";
const KEYS: &str = "ANTHROPIC_API_KEY=anthropic-for-tests\nOPENAI_API_KEY=openai-for-tests\n\
    OPENROUTER_API_KEY=router-for-tests\nATTIC_KEY=attic-for-tests\nOPENAI_BASE_URL=http://127.0.0.1:7/v1";

#[tokio::test]
async fn a_key_goes_only_to_the_address_that_it_is_for() {
    let anthropic = ("https://api.anthropic.com/v1", Some("anthropic-for-tests"));
    for (model, expected, note) in [
        (
            "provider: anthropic, base_url: ATTIC, api_key: old-for-tests",
            anthropic,
            "`base_url` names http://127.0.0.1:9",
        ),
        (
            "provider: anthropic, base_url: 'https://api.anthropic.com'",
            anthropic,
            "OPENAI_BASE_URL",
        ),
        (
            "provider: auto",
            ("https://openrouter.ai/api/v1", Some("router-for-tests")),
            "OPENAI_BASE_URL",
        ),
        ("provider: custom, base_url: ATTIC", (ATTIC, None), "not at OpenAI's address"),
        (
            "base_url: ATTIC, api_key: own-for-tests",
            (ATTIC, Some("own-for-tests")),
            "OPENAI_API_KEY",
        ),
    ] {
        let yaml = format!("model: {{default: m, {}}}", model.replace("ATTIC", ATTIC));
        let it = import_of(&yaml, KEYS, &[]).await;
        assert_eq!(it.endpoint(), expected, "{model}");
        assert_has(&it.report, note);
    }
}

#[tokio::test]
async fn a_named_provider_brings_its_address_key_and_model() {
    for (provider, table) in [
        ("attic", "providers: {attic: {api: ATTIC, key_env: ATTIC_KEY, default_model: m}}"),
        (
            "custom:my-attic",
            "custom_providers: [{name: My Attic, base_url: ATTIC, api_key: '${ATTIC_KEY}', model: m}]",
        ),
    ] {
        let model = format!("model: {{provider: '{provider}', base_url: 'http://127.0.0.1:7/v1'}}");
        let table = table.replace(": ATTIC,", &format!(": {ATTIC},"));
        let it = import_of(&format!("{model}\n{table}"), KEYS, &[]).await;
        assert_eq!(it.endpoint(), (ATTIC, Some("attic-for-tests")));
        assert_eq!(it.config["model"]["name"], "m");
    }
}

#[tokio::test]
async fn only_secrets_become_secrets_and_an_unknown_one_is_asked_for() {
    let yaml = "mcp_servers:
      shed: {command: shed, env: {TZ: Europe/Lisbon, SHED_KEY: shed-for-tests, OTHER: '${ATTIC_KEY}'}}
      wiki:
        url: http://127.0.0.1:9/mcp
        headers: {X-Team: garden, X-Api-Key: wiki-for-tests, Authorization: 'Bearer ${env:FROM_SHELL}'}";
    let it = import_of(yaml, KEYS, &[]).await;
    let expected = json!({
        "shed": {"command": ["shed"], "env": {"TZ": "Europe/Lisbon"}, "secret_env": ["OTHER", "SHED_KEY"]},
        "wiki": {
            "url": "http://127.0.0.1:9/mcp",
            "key_env": "MCP_WIKI_TOKEN",
            "headers": {"X-Team": "garden"},
            "secret_headers": {"X-Api-Key": "MCP_WIKI_X_API_KEY"},
        },
    });
    assert_eq!(it.config["mcp"], expected);
    assert_has(&it.env, "MCP_WIKI_TOKEN=\nMCP_WIKI_X_API_KEY=wiki-for-tests\n");
    assert_has(&it.report, "${FROM_SHELL}");
    assert_has(&it.report, ".env: MCP_WIKI_TOKEN");
    assert_has(&it.install.check().await.output, "MCP_WIKI_TOKEN");
}

#[tokio::test]
async fn a_disabled_skill_arrives_archived() {
    let text = "---\ndescription: Any.\n---\n";
    let files = ["skills/poker/SKILL.md", "skills/recap/SKILL.md", "skills/weeds/SKILL.md"];
    let mut files = files.map(|name| (name, text)).to_vec();
    files.push(("cron/jobs.json", JOBS));
    let yaml = "skills: {disabled: [recap], platform_disabled: {telegram: poker}}";
    let it = import_of(yaml, KEYS, &files).await;
    let listed = it.install.run(&["skill", "list", "--json"], "").await.output;
    let rows: Vec<Value> = serde_json::from_str(&listed).unwrap();
    let states: Vec<_> = rows.iter().map(|it| [&it["name"], &it["state"]]).collect();
    assert_eq!(
        json!(states),
        json!([["weeds", "active"], ["poker", "archived"], ["recap", "archived"]])
    );
    assert_eq!(it.config["jobs"][0]["skill"], Value::Null);
}

#[tokio::test]
async fn a_name_that_is_not_found_is_asked_for() {
    assert_has(&import_of("", KEYS, &[("SOUL.md", "Eres Paloma.")]).await.report, "--name");
}

#[tokio::test]
#[ignore = "needs tzdata"]
async fn a_job_keeps_its_time_zone() {
    let it = import_of("timezone: Europe/Berlin", KEYS, &[("cron/jobs.json", JOBS)]).await;
    assert_eq!(it.config["jobs"][0]["timezone"], "Europe/Berlin");
}
