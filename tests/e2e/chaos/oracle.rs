//! Judges a finished run by what the peers saw, and holds the audit log against that.

use std::collections::BTreeMap;

use serde_json::Value;

use super::traffic::History;
use crate::support::*;

/// Returns how much of each kind there was to judge.
pub async fn judge(w: &World, history: &History) -> [(&'static str, usize); 6] {
    let posts = w.posts();
    let unlocked = w.door.unlocked();
    let audit = audit(w).await;
    for (question, door) in &history.questions {
        assert!(is_dealt_with(&posts, question, door.as_deref()), "{} was lost", question.tag);
        let Some(door) = door else { continue };
        let outcomes: Vec<_> = (audit.iter().filter(|row| row["arguments"]["door"] == **door))
            .map(|row| row["outcome"].as_str().unwrap())
            .collect();
        let runs = unlocked.iter().filter(|it| *it == door).count();
        check_call(history, door, runs, &outcomes);
    }
    [
        ("kills", history.kills.len()),
        ("messages", history.questions.len()),
        ("tools run", unlocked.len()),
        ("approvals", audit.iter().filter(|row| row["outcome"] == "approved").count()),
        ("unknown outcomes", audit.iter().filter(|row| row["outcome"] == "unknown").count()),
        ("duplicates", count_excusable_duplicates(w, history, &posts)),
    ]
}

async fn audit(w: &World) -> Vec<Value> {
    let verified = w.install.run(&["audit", "verify"], "").await;
    assert_eq!(verified.code, Some(0), "{}", verified.output);
    let rows = w.install.run(&["audit", "export"], "").await.output;
    rows.lines().map(|row| serde_json::from_str(row).unwrap()).collect()
}

fn is_dealt_with(posts: &[Post], question: &Question, door: Option<&str>) -> bool {
    posts.iter().filter(|post| post.room == question.post.room).any(|post| {
        let is_card = post.versions[0].buttons.iter().any(|(label, _)| label == "Approve");
        let cut_off = post.text().to_lowercase().contains("outcome unknown");
        post.text().contains(&question.answer)
            || (is_card && door.is_some_and(|door| post.text().contains(door)))
            || (cut_off && post.reply_to == Some(question.post.id))
    })
}

fn check_call(history: &History, door: &str, runs: usize, outcomes: &[&str]) {
    let count = |among: &[&str]| outcomes.iter().filter(|it| among.contains(it)).count();
    let permitted = door.starts_with("free")
        || (door.starts_with("guarded") && history.approved.iter().any(|it| it.contains(door)));
    let claims = count(&["allowed", "approved"]);
    assert!(claims <= usize::from(permitted), "{door} was let through: {outcomes:?}");
    assert!(runs <= claims, "{door} was unlocked {runs} times: {outcomes:?}");
    assert!(count(&["done"]) <= runs, "{door} is logged as unlocked, and is not");
    assert_eq!(count(&["done", "failed", "unknown"]), claims, "{door} is open: {outcomes:?}");
}

/// Only Telegram may show a message twice, and only if the gateway could not record the first.
fn count_excusable_duplicates(w: &World, history: &History, posts: &[Post]) -> usize {
    let unanswered = w.chat.ledger().lock().unanswered.clone();
    let is_last_before_a_kill = |post: &Post| {
        let kill = history.kills.iter().find(|&&last| last >= post.id);
        let came_next = |it: &Post, last| it.room == post.room && it.id > post.id && it.id <= last;
        kill.is_some_and(|&last| !posts.iter().any(|it| came_next(it, last)))
    };
    let mut earlier = BTreeMap::new();
    let mut duplicates = 0;
    for post in posts {
        // These say which message or call they are about, so two alike are one said twice.
        let text = &post.versions[0].text;
        if !text.contains("answer") && !text.contains("/approve") {
            continue;
        }
        if let Some(first) = earlier.insert(text, post) {
            let in_the_window = unanswered.contains(&first.id) || is_last_before_a_kill(first);
            assert!(w.chat.network() == "telegram" && in_the_window, "{text:?} was sent twice");
            duplicates += 1;
        }
    }
    duplicates
}
