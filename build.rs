//! Asks the linker for a binary of which less must be in memory, where it can be done.

use std::env;
use std::path::PathBuf;
use std::process::Command;

/// The functions that a gateway runs, which `tests/e2e/link_order.rs` lists. Linux loads code 64 KiB
/// at a time, so they take half the memory when they lie together.
const LINK_ORDER: &str = "link-order.ld";
/// The first that can load packed relocations. Unpacked they are over 1 MiB, all read at the start.
const FIRST_GLIBC: [u32; 2] = [2, 36];

fn main() {
    println!("cargo::rerun-if-changed={LINK_ORDER}");
    let setting = |name| env::var(name).unwrap_or_default();
    if setting("HOST") != setting("TARGET") || !setting("TARGET").ends_with("linux-gnu") {
        return;
    }
    if glibc().is_some_and(|it| it >= FIRST_GLIBC) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
    // Some linkers that people choose, such as mold, cannot read the script.
    let has_usual_linker =
        setting("RUSTC_LINKER").is_empty() && !setting("CARGO_ENCODED_RUSTFLAGS").contains("link");
    if setting("PROFILE") == "release" && has_usual_linker {
        let script = PathBuf::from(setting("CARGO_MANIFEST_DIR")).join(LINK_ORDER);
        println!("cargo::rustc-link-arg-bins=-T{}", script.display());
    }
}

fn glibc() -> Option<[u32; 2]> {
    let output = Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    let mut numbers = text.trim().strip_prefix("glibc ")?.split('.').map(str::parse);
    Some([numbers.next()?.ok()?, numbers.next()?.ok()?])
}
