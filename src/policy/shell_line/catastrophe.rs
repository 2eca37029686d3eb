//! The commands that no rule and no approver can permit. The sandbox would contain them, but
//! nobody should be asked to approve one.

const SYSTEM_FOLDERS: [&str; 13] = [
    "bin", "boot", "dev", "etc", "home", "lib", "lib64", "opt", "root", "sbin", "srv", "usr", "var",
];
const HOMES: [&str; 3] = ["~", "$HOME", "${HOME}"];
const DISKS: [&str; 9] = ["sd", "hd", "vd", "xvd", "nvme", "mmcblk", "dm-", "disk", "mapper"];

/// Whether this command is one that no rule can permit.
pub(super) fn is_listed(program: &str, arguments: &[String]) -> bool {
    let any = |test: fn(&str) -> bool| arguments.iter().any(|it| test(it));
    match program {
        "rm" | "chmod" | "chown" | "chgrp" => any(is_recursive) && any(is_vital),
        "find" => any(|it| it == "-delete") && arguments.first().is_some_and(|it| is_vital(it)),
        "dd" => any(|it| it.strip_prefix("of=").is_some_and(is_disk)),
        "shred" | "tee" => any(is_disk),
        "mkfs" | "mke2fs" | "wipefs" | "shutdown" | "reboot" | "halt" | "poweroff" => true,
        _ => program.starts_with("mkfs."),
    }
}

/// A function that starts two of itself at once.
pub(super) fn is_fork_bomb(name: &str, definition: &str) -> bool {
    let dense: String = definition.split_whitespace().collect();
    let twice = |between| format!("{name}{between}{name}");
    ["|", "&"].map(twice).iter().any(|calls| {
        dense.match_indices(calls).any(|(at, _)| {
            dense.get(..at).is_some_and(|before| before.ends_with(['{', '(', ';', '&']))
        })
    })
}

/// Whether `path` is a disk's device.
pub(super) fn is_disk(path: &str) -> bool {
    let names = names(path);
    let ["dev", device, ..] = names[..] else { return false };
    path.starts_with('/') && DISKS.iter().any(|disk| device.starts_with(disk))
}

fn is_recursive(option: &str) -> bool {
    match option.strip_prefix("--") {
        Some(long) => !long.is_empty() && "recursive".starts_with(long),
        None => option.starts_with('-') && option.contains(['r', 'R']),
    }
}

/// The root, a system folder or the home folder, or all that is in one.
fn is_vital(path: &str) -> bool {
    let mut names = names(path);
    while names.pop_if(|name| name.chars().all(|c| c == '*')).is_some() {}
    match (path.starts_with('/'), &names[..]) {
        (true, []) => true,
        (true, [folder]) => SYSTEM_FOLDERS.contains(folder),
        (false, [folder]) => HOMES.contains(folder),
        _ => false,
    }
}

fn names(path: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()),
            _ => names.push(name),
        }
    }
    names
}
