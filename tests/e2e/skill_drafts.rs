//! `skill_propose` and `doorkeep skill`.

use std::fs;

use serde_json::{Value, json};

use crate::skills::{DOORS, VIEW, reload, skill, system_prompt, told, view};
use crate::support::*;

on!([telegram] a_draft_is_inert_until_it_is_accepted);
on!([telegram] a_change_keeps_the_front_matter_and_every_version);
on!([telegram] a_draft_whose_base_changed_is_refused);
on!([telegram] drafts_are_bounded);
on!([telegram] an_archived_skill_comes_back);
on!([telegram] only_old_and_unused_skills_are_suggested_for_the_archive);

async fn start(w: &World) {
    w.install.write(DOORS, &skill("doors", "Knock twice."));
    w.start("[[rules]]\ntools = ['skill_*']\naction = 'allow'").await;
}

fn proposal(name: &str, body: &str) -> Reply {
    call("skill_propose", json!({"name": name, "description": "When: asked", "body": body}))
}

/// Returns the draft's id.
async fn propose(w: &World, name: &str, body: &str) -> String {
    let result = told(w, [proposal(name, body)]).await;
    result.strip_prefix("Stored as draft ").expect(&result)[..8].to_owned()
}

async fn cli(w: &World, line: &str, code: i32) -> String {
    let arguments: Vec<_> = ["skill"].into_iter().chain(line.split(' ')).collect();
    let done = w.install.run(&arguments, "").await;
    assert_eq!(done.code, Some(code), "{line}: {}", done.output);
    done.output
}

fn doors(w: &World) -> String {
    fs::read_to_string(w.install.path(DOORS)).unwrap()
}

async fn a_draft_is_inert_until_it_is_accepted(w: World) {
    start(&w).await;
    w.say(BOB).answered().await;
    let id = propose(&w, "tea", "Warm\u{202E} the pot.\u{1B}[2K").await;
    reload(&w).await;
    assert_lacks(&system_prompt(&w, HALL).await, "- tea");
    assert_has(&told(&w, [view("tea")]).await, "no such skill");
    assert_has(&cli(&w, "list", 0).await, &format!("draft {id}"));

    let diff = cli(&w, &format!("diff {id}"), 0).await;
    for part in ["Author: \"Ann\"", "voices: \"Bob\"", "+Warm⟨U+202E⟩ the pot.⟨U+001B⟩[2K"]
    {
        assert_has(&diff, part);
    }
    w.command(BOB, HALL, "/forget").await;
    assert_lacks(&cli(&w, "diff tea", 0).await, "Bob");

    cli(&w, "accept tea", 1).await;
    cli(&w, &format!("accept {id}"), 0).await;
    cli(&w, &format!("accept {id}"), 1).await;
    reload(&w).await;
    assert_has(&system_prompt(&w, HALL).await, "- tea: When: asked");
    assert_has(&told(&w, [view("tea")]).await, "the pot.");
}

async fn a_change_keeps_the_front_matter_and_every_version(w: World) {
    start(&w).await;
    let first = doors(&w);
    cli(&w, &format!("accept {}", propose(&w, "doors", "Ring.").await), 0).await;
    let second = "---\nname: doors\ndescription: \"When: asked\"\nlicense: MIT\n---\n\nRing.\n";
    assert_eq!(doors(&w), second);

    w.install.write(DOORS, "A slip of the hand");
    assert_has(&cli(&w, "diff doors --to 1", 0).await, "+Knock twice.");
    assert_has(&cli(&w, "rollback doors", 0).await, "version 3 is kept");
    assert_eq!(doors(&w), second);
    cli(&w, "rollback doors", 0).await;
    assert_eq!(doors(&w), first);
    assert_has(&cli(&w, "rollback doors", 1).await, "no earlier version");
    assert_has(&cli(&w, "rollback doors --to 3", 1).await, "is broken");
    cli(&w, "rollback doors --to 2", 0).await;
    assert_eq!(doors(&w), second);
}

async fn a_draft_whose_base_changed_is_refused(w: World) {
    start(&w).await;
    let change = propose(&w, "doors", "Ring.").await;
    let new = propose(&w, "tea", "Brew.").await;
    let category = propose(&w, "house", "Dust.").await;
    w.install.write(DOORS, &skill("doors", "Whistle."));
    w.install.write("skills/kitchen/tea/SKILL.md", &skill("tea", "Steep."));
    for id in [change, new] {
        assert_has(&cli(&w, &format!("accept {id}"), 1).await, "has changed since");
    }
    assert_has(&cli(&w, &format!("accept {category}"), 1).await, "holds something else");
    assert_has(&doors(&w), "Whistle.");
}

async fn drafts_are_bounded(w: World) {
    start(&w).await;
    for unfit in
        [proposal("../up", "x"), proposal("Tea", "x"), proposal("tea", &"x ".repeat(16_001))]
    {
        assert_has(&told(&w, [unfit]).await, "[BLOCKED]");
    }
    let mut id = String::new();
    for step in ["1", "2", "3", "4", "5"] {
        id = propose(&w, "tea", step).await;
    }
    assert_eq!(propose(&w, "tea", "5").await, id);
    assert_has(&told(&w, [proposal("tea", "6")]).await, "too many drafts");
    cli(&w, &format!("reject {id}"), 0).await;
    propose(&w, "tea", "6").await;
}

async fn an_archived_skill_comes_back(w: World) {
    start(&w).await;
    system_prompt(&w, HALL).await;
    cli(&w, "archive doors", 0).await;
    reload(&w).await;
    assert_lacks(&system_prompt(&w, HALL).await, "doors");
    assert_has(&told(&w, [view("doors")]).await, "no such skill");
    assert_has(&cli(&w, "list", 0).await, "archived");

    cli(&w, "restore doors", 0).await;
    reload(&w).await;
    assert_has(&told(&w, [view("doors")]).await, "Knock twice.");
    w.configure(&format!("{VIEW}{ALLOW}skill = 'doors'"));
    assert_has(&cli(&w, "archive doors", 1).await, "a rule or a job requires");
}

async fn only_old_and_unused_skills_are_suggested_for_the_archive(w: World) {
    for name in ["idle", "new"] {
        w.install.write(&format!("skills/{name}/SKILL.md"), &skill(name, ""));
    }
    start(&w).await;
    told(&w, [view("doors"), view("doors")]).await;
    let database = w.install.database();
    let age = "UPDATE skills SET since = since - 100 * 86400000 WHERE name != 'new'";
    database.execute(age, []).unwrap();

    let rows: Vec<Value> = serde_json::from_str(&cli(&w, "list --json", 0).await).unwrap();
    let read: Vec<_> = rows.iter().map(|it| json!([it["name"], it["uses"], it["note"]])).collect();
    let advice = "unused for 100 days; archive it?";
    assert_eq!(json!(read), json!([["doors", 2, ""], ["idle", 0, advice], ["new", 0, ""]]));
}
