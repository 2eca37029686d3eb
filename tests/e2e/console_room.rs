//! The trial room of `doorkeep try --web`, over HTTP.

use crate::console::logged;
use crate::support::*;

on!([telegram] it_takes_as_and_a_bare_approve_and_no_press_by_nobody);
on!([telegram] it_shows_that_the_agent_is_working);

/// Starts the room.
pub async fn open(w: &World) -> Visitor {
    w.install.start_with(&["try", "--web", "--listen", "127.0.0.1:0", "--model-url", &w.model.url]);
    let link = logged(w, r"http://\S+#\w+\n").await;
    let (base, token) = link.trim().split_once("/signin#").unwrap();
    Visitor { base: base.to_owned(), token: token.to_owned() }
}

async fn send(visitor: &Visitor, path: &str, name: &str, text: &str) {
    let bearer = format!("Bearer {}", visitor.token);
    let sent =
        visitor.post(path, &[("name", name), ("text", text)], &[("authorization", &bearer)]).await;
    assert_eq!(sent.status(), 303);
}

async fn it_takes_as_and_a_bare_approve_and_no_press_by_nobody(w: World) {
    let visitor = open(&w).await;
    for (line, says) in [
        ("/approve", "Nothing is waiting"),
        ("/as", "Usage: /as NAME"),
        ("/dance", "no command /dance"),
    ] {
        send(&visitor, "/room", "Ann", line).await;
        assert_has(&visitor.text("/room").await, says);
    }
    send(&visitor, "/room", "Ann", "/run file_write path=note.txt text=hello").await;
    let card = visitor.text_with("/room/log", "/approve ").await;
    send(&visitor, "/room", "Ann", "/as admin").await;
    assert_has(&visitor.page("/room").await, r#"name="name" value="admin""#);

    let id = &card.split_once("/approve ").unwrap().1[..10];
    send(&visitor, "/room/press", " ", &format!("deny:{id}")).await;
    assert_has(&visitor.text("/room").await, "Nobody pressed that");
    send(&visitor, "/room", "admin", "/approve").await;
    visitor.text_with("/room/log", "Approved by admin").await;
    assert!(w.model.requests().is_empty());
}

async fn it_shows_that_the_agent_is_working(w: World) {
    let latch = Latch::default();
    w.model.script_role("", [latch.hold()]);
    let visitor = open(&w).await;
    assert_lacks(&visitor.text("/room/log").await, "is working");
    send(&visitor, "/room", "Ann", "Hello").await;
    visitor.text_with("/room/log", "Juniper is working").await;
}
