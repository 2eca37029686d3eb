//! `init`, the claim code, `doctor`, `backup` and `completions`.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::*;

on_both!(
    init_and_a_claim_lead_to_a_working_bot,
    doctor_passes_a_sound_set_up_and_names_each_remedy
);
on!([telegram] init_asks_again_after_a_wrong_answer);
on!([telegram] init_asks_only_for_what_was_refused);
on!([telegram] init_goes_back_and_knows_providers);
on_both!(init_adds_a_platform_and_keeps_the_rest);
on!([telegram] a_backup_taken_while_running_restores);

fn api_url(w: &World) -> String {
    let table: toml::Table = w.chat.config().parse().unwrap();
    table[w.chat.network()]["api_url"].as_str().unwrap().to_owned()
}

fn read(w: &World, file: &str) -> String {
    std::fs::read_to_string(w.install.path(file)).unwrap()
}

async fn init_and_a_claim_lead_to_a_working_bot(mut w: World) {
    w.install.env.clear();
    let flags = format!(
        "init --platform {} --token {} --api-url {} --model-url {} --model scripted --name Juniper --moderation",
        w.chat.network(),
        w.chat.token().1,
        api_url(&w),
        w.model.url
    );
    let flags: Vec<_> = flags.split(' ').collect();
    let done = w.install.run(&flags, "").await;
    assert_eq!(done.code, Some(0), "{}", done.output);
    assert!(
        done.output.contains("permissions=") || done.output.contains("t.me/"),
        "{}",
        done.output
    );
    assert_eq!(
        w.install.path("config/.env").metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
    assert_has(&read(&w, "persona/SOUL.md"), "old manor");
    assert_has(&w.install.run(&flags, "").await.output, "exists already");

    assert_has(&read(&w, "skills/daily-digest/SKILL.md"), "digest");
    w.install.write("knowledge/rules.md", "# Quiet hours\n\nNo bagpipes after ten.");
    assert_has(&read(&w, "config/doorkeep.toml"), "member_timeout");
    let checked = w.install.run(&["check"], "").await.output;
    assert_lacks(&checked, "warning");
    assert_has(&w.install.run(&["knowledge", "search", "bagpipes"], "").await.output, "rules.md");

    let code = done.output.split_whitespace().last().unwrap();
    w.restart().await;
    w.say(BOB).text("wrong-code").send();
    w.say(ANN).text(code).without_mention().send();
    w.shown("admin").await;
    w.say(BOB).text(code).send();
    w.say(BOB).answered().await;
    w.restart().await;
    assert_has(w.command(ANN, HALL, "/whoami").await.text(), "admin");
    assert_lacks(w.command(BOB, HALL, "/whoami").await.text(), "admin");
    assert_lacks(&w.model.ever_saw(), code);
}

async fn init_asks_again_after_a_wrong_answer(mut w: World) {
    w.install.env.clear();
    let token = w.chat.token().1;
    let url = api_url(&w);
    let typed = format!(
        "irc\nTelegram\n900:wrong\ntelegram\n {token} \r\nnowhere\n{}\nm\n\n\"\nRowan\nmissing\n'{}' \n",
        w.model.url,
        w.install.path("persona").display()
    );
    let done = w.install.run(&["init", "new", "--api-url", &url], &typed).await;
    assert_eq!(done.code, Some(0), "{}", done.output);
    for complaint in [
        "answer telegram or discord",
        "does not accept the token",
        "not a web address",
        "plain name",
        "missing is not a folder",
    ] {
        assert_has(&done.output, complaint);
    }
    assert_eq!(w.install.run(&["check", "-c", "new/config/doorkeep.toml"], "").await.code, Some(0));

    assert_has(&read(&w, "new/config/doorkeep.toml"), "/persona\"");

    let cut_short = w.install.run(&["init", "other", "--platform", "telegram"], "").await;
    assert!(
        cut_short.code == Some(2)
            && cut_short.output.contains("--token")
            && !w.install.path("other").exists()
    );
}

async fn init_asks_only_for_what_was_refused(mut w: World) {
    w.install.env.clear();
    let token = w.chat.token().1;
    let url = api_url(&w);
    for (status, answers) in [(401, "right\nbad-key\ngood-key"), (404, "wrong\ngood-key\nright")] {
        w.model.otherwise(Reply::Status(status));
        let folder = status.to_string();
        let typed = format!("telegram\n900:wrong\n{token}\n{}\n{answers}\n", w.model.url);
        let done = w.install.run(&["init", &folder, "--api-url", &url], &typed).await;
        let asked = |question| done.output.matches(question).count();
        assert_eq!((asked("Platform, "), asked("server's address")), (1, 1), "{}", done.output);
        let expected = if status == 401 { (1, 3) } else { (3, 1) };
        assert_eq!((asked("The model's name"), asked("Its key")), expected, "{}", done.output);
        assert_lacks(&done.output, "good-key");
        assert!(!w.install.path(&folder).exists());
    }
}

async fn init_goes_back_and_knows_providers(mut w: World) {
    w.install.env.clear();
    let token = w.chat.token().1;
    let typed = format!(
        "back\ntelegram\n{token}\nGroq\nm\ngroq-key\nback\nback\nback\nAnthropic\n\n\nRowan\nback\n\n"
    );
    let done = w.install.run(&["init", "new", "--offline"], &typed).await;
    assert_eq!(done.code, Some(0), "{}", done.output);
    let config = read(&w, "new/config/doorkeep.toml");
    assert_has(
        &config,
        "api = \"anthropic\"\nurl = \"https://api.anthropic.com/v1\"\nname = \"m\"",
    );
    assert_has(&config, "Rowan");
    assert_lacks(&read(&w, "new/config/.env"), "groq-key");
}

async fn init_adds_a_platform_and_keeps_the_rest(mut w: World) {
    w.install.env.clear();
    let (variable, token) = w.chat.token();
    let first = if w.chat.network() == "telegram" { "discord" } else { "telegram" };
    let config = format!(
        "# Mine.\r\n[persona]\r\nname = 'Rowan'\r\n[model]\r\nurl = '{}'\r\nname = 'm'\r\n[{first}] # too",
        w.model.url
    );
    let env = format!("# Secrets.\n{}_BOT_TOKEN=1:first\n{variable}=another", first.to_uppercase());
    w.install.write(Install::CONFIG, &config);
    w.install.write("config/.env", &env);
    let private = std::fs::Permissions::from_mode(0o600);
    std::fs::set_permissions(w.install.path("config/.env"), private).unwrap();
    let url = api_url(&w);
    let flags = ["init", "--api-url", &url];

    assert_eq!(w.install.run(&flags, "\n900:wrong\n").await.code, Some(2));
    assert_eq!((read(&w, Install::CONFIG), read(&w, "config/.env")), (config.clone(), env.clone()));

    let done = w.install.run(&flags, &format!("\n{token}\n")).await;
    assert_eq!(done.code, Some(0), "{}", done.output);
    assert_has(&done.output, "/whoami");
    assert!(read(&w, Install::CONFIG).starts_with(&config));
    assert_has(&read(&w, Install::CONFIG), &format!("token_env = \"{variable}_2\"\r\n"));
    assert_eq!(read(&w, "config/.env"), format!("{env}\n{variable}_2={token}\n"));
    assert_eq!(
        w.install.path("config/.env").metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
    assert_eq!(w.install.check().await.code, Some(0));
    assert_has(&w.install.run(&flags, "").await.output, "both platforms");
}

async fn doctor_passes_a_sound_set_up_and_names_each_remedy(mut w: World) {
    w.configure(ALLOW);
    w.model.otherwise(call("get_time", json!({})));
    let sound = w.install.run(&["doctor", "--json"], "").await;
    let findings: Vec<Value> = serde_json::from_str(&sound.output).unwrap();
    assert!(
        findings.len() > 6 && findings.iter().all(|it| it["health"] == "ok"),
        "{}",
        sound.output
    );

    w.model.otherwise(Reply::Text("It is noon.".into()));
    w.configure("mcp.broken.command = ['./missing']");
    w.install.env.insert(w.chat.token().0.into(), "900:a-wrong-token".into());
    w.install.write("config/data/doorkeep.db", &"not a database".repeat(100));
    let ill = w.install.run(&["doctor"], "").await;
    assert_eq!(ill.code, Some(1));
    for remedy in [
        "does not accept the token",
        "did not call a tool",
        "check its `command`",
        "restore a backup",
    ] {
        assert_has(&ill.output, remedy);
    }
}

async fn a_backup_taken_while_running_restores(w: World) {
    w.start(&format!("{ASK}[[rules]]\ntools = ['file_*']\naction = 'allow'")).await;
    let kept = w
        .say(ANN)
        .model([call("file_write", json!({"path": "a.txt", "text": "candles"}))])
        .answered()
        .await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    assert_eq!(w.install.run(&["backup", "copy"], "").await.code, Some(0));
    assert_eq!(w.install.run(&["backup", "copy"], "").await.code, Some(1));
    w.press(ADMIN, &card, "Approve").await;
    let lost = w.settle().await;

    w.install.kill();
    std::fs::remove_dir_all(w.install.path("config/data")).unwrap();
    std::fs::rename(w.install.path("copy"), w.install.path("config/data")).unwrap();
    w.restart().await;
    w.press(ADMIN, &card, "Approve").await;
    let prompt = w
        .request(&w.say(ANN).model([call("file_read", json!({"path": "a.txt"}))]).answered().await);
    assert!(prompt.text().contains(&kept.tag) && !prompt.text().contains(&lost.tag));
    assert_eq!(prompt.said_by("tool").last().unwrap(), "candles");
    assert_eq!(w.door.unlocked(), ["front"]);
    assert_eq!(w.install.run(&["audit", "verify"], "").await.code, Some(0));
}

#[tokio::test]
async fn completions_name_the_subcommands() {
    assert_has(&Install::new().run(&["completions", "bash"], "").await.output, "doctor");
}
