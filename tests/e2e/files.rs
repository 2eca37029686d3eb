//! The file tools and the edges of their workspace.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::support::*;

on_both!(
    a_file_is_written_listed_and_read,
    a_workspace_belongs_to_one_audience,
    no_path_leaves_the_workspace,
    a_rule_sees_the_normalised_path,
);

const FILES: &str = "[[rules]]\ntools = ['file_*']\naction = 'allow'\n";

fn write(path: &str, text: &str) -> Reply {
    call("file_write", json!({"path": path, "text": text}))
}

fn read(path: &str) -> Reply {
    call("file_read", json!({"path": path}))
}

/// Has the model make the call in `room`, and returns what it was told.
async fn result(w: &World, room: Room, call: Reply) -> String {
    let question = w.say(ANN).at(room).model([call]).answered().await;
    w.request(&question).said_by("tool").pop().unwrap()
}

fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    fs::read_dir(folder).ok()?.flatten().find_map(|entry| {
        let path = entry.path();
        let descend = entry.file_type().unwrap().is_dir();
        if descend { find(&path, name) } else { path.ends_with(name).then_some(path) }
    })
}

async fn a_file_is_written_listed_and_read(w: World) {
    w.start(FILES).await;
    result(&w, HALL, write("shopping.txt", "candles and 蜂蜜")).await;
    assert_has(&result(&w, HALL, call("file_list", json!({}))).await, "shopping.txt");
    assert_has(&result(&w, HALL, read("shopping.txt")).await, "candles and 蜂蜜");
    let on_disk = find(&w.install.path("config/data"), "shopping.txt").unwrap();
    assert_eq!(fs::read_to_string(on_disk).unwrap(), "candles and 蜂蜜");
}

async fn a_workspace_belongs_to_one_audience(w: World) {
    w.start(FILES).await;
    result(&w, FORUM, write("plan.txt", "repaint")).await;
    assert_has(&result(&w, Room::Thread(1), read("plan.txt")).await, "repaint");
    assert_lacks(&result(&w, YARD, read("plan.txt")).await, "repaint");
}

async fn no_path_leaves_the_workspace(w: World) {
    w.start(FILES).await;
    result(&w, HALL, write("marker.txt", "here")).await;
    let workspace = find(w.install.folder(), "marker.txt").unwrap().parent().unwrap().to_owned();
    let outside = workspace.with_file_name("outside.txt");
    fs::write(&outside, "heirloom").unwrap();
    symlink(&outside, workspace.join("link.txt")).unwrap();
    symlink("..", workspace.join("up")).unwrap();

    let absolute = outside.to_str().unwrap();
    for path in ["../outside.txt", "a/../../outside.txt", absolute, "link.txt", "up/outside.txt"] {
        assert_lacks(&result(&w, HALL, read(path)).await, "heirloom");
        result(&w, HALL, write(path, "overwritten")).await;
        assert_eq!(fs::read_to_string(&outside).unwrap(), "heirloom", "through {path}");
    }
}

async fn a_rule_sees_the_normalised_path(w: World) {
    let deny = "[[rules]]\ntools = ['file_write']\naction = 'deny'\nargs = { path = 'locked.txt' }";
    w.start(&format!("{FILES}{deny}")).await;
    let paths = ["./locked.txt", "a/../locked.txt", "open.txt"];
    w.say(ANN).model(paths.map(|path| write(path, "x"))).answered().await;
    assert_eq!(find(w.install.folder(), "locked.txt"), None);
    assert!(find(w.install.folder(), "open.txt").is_some());
}
