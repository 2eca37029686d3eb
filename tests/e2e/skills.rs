//! Skills in the prompt, in `skill_view` and in rules.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::support::*;

on_both!(the_index_is_in_the_prompt_where_a_skill_may_be_viewed);
on!([telegram] a_skill_brings_its_files_and_no_voice);
on!([telegram] no_path_leaves_a_skill_or_reaches_one);
on!([telegram] a_rule_holds_a_call_until_its_skill_is_read);
on!([telegram] a_skill_counts_only_where_it_was_read_and_as_it_is_now);
on!([telegram] a_skill_that_compaction_took_must_be_read_again);
on!([telegram] a_skill_loaded_through_a_card_counts);
on!([telegram] a_small_window_shortens_the_index_and_pages_a_skill);
on!([telegram] skills_are_read_as_people_write_them);
on!([telegram] check_names_the_file_and_the_cause);
on!([telegram] a_blemish_is_warned_of_and_the_skill_is_used);
on!([telegram] a_broken_skill_is_skipped_unless_it_is_needed);
on!([telegram] a_skill_that_opts_out_is_loaded_only_by_name);

pub const DOORS: &str = "skills/house/doors/SKILL.md";
pub const VIEW: &str = "[[rules]]\ntools = ['skill_view']\naction = 'allow'\n";
const NEEDS_DOORS: &str = "[[rules]]\ntools = ['home__*']\naction = 'allow'\nskill = 'doors'\n";
const UNREAD: &str = "load the skill \"doors\" with skill_view";

pub fn skill(name: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: All about {name}.\nlicense: MIT\n---\n\n{body}\n")
}

pub fn view(name: &str) -> Reply {
    call("skill_view", json!({"name": name}))
}

/// Has the model make the calls, one a round, and returns what it was told last.
pub async fn told(w: &World, calls: impl IntoIterator<Item = Reply>) -> String {
    let question = w.say(ANN).model(calls).answered().await;
    w.request(&question).said_by("tool").pop().unwrap()
}

pub async fn system_prompt(w: &World, room: Room) -> String {
    w.request(&w.say(ANN).at(room).answered().await).said_by("system").remove(0)
}

pub async fn reload(w: &World) {
    let reloads = || w.install.log().matches("reloaded").count();
    let before = reloads();
    w.install.signal("HUP");
    w.until("the reload", || (reloads() > before).then_some(())).await;
}

async fn start(w: &World, config: &str) {
    w.install.write(DOORS, &skill("doors", "Knock twice."));
    w.start(config).await;
}

async fn file(w: &World, path: &str) -> String {
    told(w, [call("skill_view", json!({"name": "doors", "file": path}))]).await
}

async fn the_index_is_in_the_prompt_where_a_skill_may_be_viewed(w: World) {
    start(&w, &format!("{VIEW}chats = ['$HALL']")).await;
    let prompt = system_prompt(&w, HALL).await;
    assert_has(&prompt, "\n- doors: All about doors.");
    assert_lacks(&prompt, "Knock");
    assert_lacks(&system_prompt(&w, YARD).await, "doors");
}

async fn a_skill_brings_its_files_and_no_voice(w: World) {
    w.install.write("skills/house/doors/references/keys.md", "\u{FEFF}Brass\r\nIron");
    start(&w, &format!("{VIEW}{ALLOW}except = ['outside']")).await;
    let expected = "Skill: doors\nIts files: references/keys.md\n\nKnock twice.";
    assert_eq!(told(&w, [view("doors")]).await, expected);
    assert_eq!(file(&w, "./SKILL.md").await, expected);
    assert_eq!(file(&w, "references").await, "references/keys.md");
    assert_eq!(file(&w, "references/keys.md").await, "Brass\nIron");
    assert_has(&told(&w, [view("windows")]).await, "no such skill");
    told(&w, [unlock("front")]).await;
    assert_eq!(w.door.unlocked(), ["front"]);
}

async fn no_path_leaves_a_skill_or_reaches_one(w: World) {
    w.install.write("skills/house/will.txt", "heirloom");
    w.install.write("skills/house/doors/.env", "heirloom");
    symlink("../will.txt", w.install.path("skills/house/doors/link.txt")).unwrap();
    symlink("..", w.install.path("skills/house/doors/up")).unwrap();
    start(&w, &format!("{VIEW}[[rules]]\ntools = ['file_read']\naction = 'allow'")).await;
    let absolute = w.install.path("skills/house/will.txt");
    for path in ["../will.txt", absolute.to_str().unwrap(), "link.txt", "up/will.txt", ".env"] {
        assert_lacks(&file(&w, path).await, "heirloom");
    }
    let read = call("file_read", json!({"path": format!("../../../../{DOORS}")}));
    assert_has(&told(&w, [read]).await, "leaves the workspace");
}

async fn a_rule_holds_a_call_until_its_skill_is_read(w: World) {
    start(&w, &format!("{VIEW}{NEEDS_DOORS}")).await;
    let unread = Reply::Calls(vec![
        ("skill_view".into(), json!({"name": "doors"})),
        (UNLOCK.into(), json!({"door": "front"})),
    ]);
    let question = w.say(ANN).model([unlock("front"), unread, unlock("front")]).answered().await;
    let results = w.request(&question).said_by("tool");
    assert_has(&results[0], UNREAD);
    assert_has(&results[2], UNREAD);
    assert_eq!(w.door.unlocked(), ["front"]);

    w.command(ANN, YARD, &format!("/run {UNLOCK} door=back")).await;
    assert_eq!(w.door.unlocked(), ["front", "back"]);
}

async fn a_skill_counts_only_where_it_was_read_and_as_it_is_now(w: World) {
    start(&w, &format!("{VIEW}{NEEDS_DOORS}")).await;
    let skipped = call("skill_view", json!({"name": "doors", "skip": 999}));
    assert_has(&told(&w, [skipped, unlock("a")]).await, UNREAD);
    told(&w, [view("doors")]).await;
    told(&w, [unlock("b")]).await;
    w.say(ANN).at(YARD).model([unlock("c")]).answered().await;

    w.install.write(DOORS, &skill("doors", "Knock thrice."));
    reload(&w).await;
    assert_has(&told(&w, [unlock("d")]).await, UNREAD);
    told(&w, [view("doors"), unlock("e")]).await;
    w.command(ADMIN, HALL, "/new").await;
    assert_has(&told(&w, [unlock("f")]).await, UNREAD);
    assert_eq!(w.door.unlocked(), ["b", "e"]);
}

async fn a_skill_that_compaction_took_must_be_read_again(w: World) {
    start(&w, &format!("model.context_tokens = 4096\n{VIEW}{NEEDS_DOORS}")).await;
    w.settle().await;
    told(&w, [view("doors")]).await;
    for _ in 0..12 {
        w.say(ANN).text(&"The fence needs paint. ".repeat(45)).answered().await;
    }
    assert_has(&told(&w, [unlock("front")]).await, UNREAD);
    told(&w, [view("doors"), unlock("back")]).await;
    assert_eq!(w.door.unlocked(), ["back"]);
}

async fn a_skill_loaded_through_a_card_counts(w: World) {
    let ask = "[[rules]]\ntools = ['skill_view']\naction = 'ask'\napprovers = ['admin']\n";
    start(&w, &format!("{ask}{NEEDS_DOORS}")).await;
    w.press(ADMIN, &w.say(ANN).model([view("doors")]).card().await, "Approve").await;
    w.prompted("Knock twice.").await;
    told(&w, [unlock("front")]).await;
    assert_eq!(w.door.unlocked(), ["front"]);
}

async fn a_small_window_shortens_the_index_and_pages_a_skill(w: World) {
    let about = "word ".repeat(200);
    let body = "step ".repeat(1000);
    for name in ["a", "b", "c"] {
        let text = format!("---\nname: {name}\ndescription: {about}\n---\n{body}The end.");
        w.install.write(&format!("skills/{name}/SKILL.md"), &text);
    }
    w.start(&format!("model.context_tokens = 4096\n{VIEW}")).await;
    assert_has(&system_prompt(&w, HALL).await, &format!("- c: {}…", "word ".repeat(50)));
    assert_has(&told(&w, [view("a")]).await, "[cut: the first");
    let rest = told(&w, [call("skill_view", json!({"name": "a", "skip": 5005}))]).await;
    assert_eq!(rest, "step The end.");
}

async fn skills_are_read_as_people_write_them(w: World) {
    let folded = "---\nname: folded\ndescription: >\n  Two\n  lines\nmetadata:\n  tags: [a]\n---";
    w.install.write("skills/deep/er/other-name/SKILL.md", folded);
    w.install
        .write("skills/colon/skill.md", "\n--- \nname: colon\ndescription: Use when: x\n---\n");
    w.install.write("skills/.hub/old/SKILL.md", "not a skill");
    w.install.write("elsewhere/SKILL.md", "");
    let windows = "\u{FEFF}---\r\nname: 门\r\ndescription: 开门\r\n---\r\n";
    let bytes: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(w.install.path("elsewhere/SKILL.md"), bytes).unwrap();
    symlink("../elsewhere", w.install.path("skills/linked")).unwrap();
    symlink("..", w.install.path("skills/deep/loop")).unwrap();
    w.configure("");
    let listed = w.install.run(&["skill", "list", "--json"], "").await;
    let rows: Vec<Value> = serde_json::from_str(&listed.output).expect(&listed.output);
    let read: Vec<_> = rows.iter().map(|it| json!([it["name"], it["description"]])).collect();
    assert_eq!(
        json!(read),
        json!([["colon", "Use when: x"], ["folded", "Two lines"], ["门", "开门"]])
    );
}

async fn check_names_the_file_and_the_cause(w: World) {
    let complaint = async |config: &str| {
        w.configure(config);
        let checked = w.install.check().await;
        assert_eq!(checked.code, Some(2), "{}", checked.output);
        checked.output
    };
    w.install.write(DOORS, &skill("doors", ""));
    assert_has(&complaint("skills_dir = 'nowhere'").await, "config/nowhere");
    assert_has(&complaint("skills_dir = '..'").await, "overlaps the members' workspaces");
    assert_has(&complaint(NEEDS_DOORS).await, "no rule lets the model load");
    assert_has(&complaint(&NEEDS_DOORS.replace("'doors", "'door")).await, "did you mean `doors`");
}

async fn a_blemish_is_warned_of_and_the_skill_is_used(w: World) {
    let long = format!("name: long\ndescription: {}", "x".repeat(1025));
    let cases = [
        ("long", long.as_str(), "long", "1025 characters"),
        ("moved", "name: other\ndescription: x", "other", "`other` is not its folder's"),
        ("colon", "name: colon\ndescription: Use when: x", "colon", "not valid YAML"),
        ("nameless", "description: x", "nameless", "goes by its folder's"),
        ("Loud", "name: Loud\ndescription: x", "Loud", "a-z and 0-9"),
    ];
    for (folder, front, ..) in cases {
        w.install.write(&format!("skills/{folder}/SKILL.md"), &format!("---\n{front}\n---\n"));
    }
    w.start(VIEW).await;
    let checked = w.install.check().await;
    assert_eq!(checked.code, Some(0), "{}", checked.output);
    let prompt = system_prompt(&w, HALL).await;
    for (_, _, name, warning) in cases {
        assert_has(&prompt, &format!("\n- {name}: "));
        assert_has(&checked.output, warning);
        assert_has(&w.install.log(), warning);
    }
}

async fn a_broken_skill_is_skipped_unless_it_is_needed(w: World) {
    let check = async |config: &str, code| {
        w.configure(config);
        let checked = w.install.check().await;
        assert_eq!(checked.code, Some(code), "{}", checked.output);
        checked.output
    };
    start(&w, VIEW).await;
    let rule = format!("{VIEW}{}", NEEDS_DOORS.replace("doors", "stray"));
    let job = "[[jobs]]\nname = 'a'\nschedule = 'every 1h'\nchat = '$HALL'\nskill = 'stray'";
    for (text, cause) in [
        ("# Just Markdown", "must begin with"),
        ("---\nname: stray\n", "not closed"),
        ("---\nname: stray\n---\n", "`description`"),
        (&skill("doors", "Kick it in."), "both named `doors`"),
    ] {
        w.install.write("skills/stray/SKILL.md", text);
        for output in [check(&rule, 2).await, check(job, 2).await, check(VIEW, 0).await] {
            assert_has(&output, "skills/stray/SKILL.md");
            assert_has(&output, cause);
        }
    }
    reload(&w).await;
    assert_has(&w.install.log(), "both named `doors`");
    assert_has(&told(&w, [view("doors")]).await, "Knock twice.");
}

async fn a_skill_that_opts_out_is_loaded_only_by_name(w: World) {
    let text = skill("doors", "Knock.").replace("license: MIT", "disable-model-invocation: true");
    w.install.write(DOORS, &text);
    w.start(&format!("{VIEW}{NEEDS_DOORS}")).await;
    assert_lacks(&system_prompt(&w, HALL).await, "doors");
    told(&w, [view("doors"), unlock("front")]).await;
    assert_eq!(w.door.unlocked(), ["front"]);
}
