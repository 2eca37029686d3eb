//! The harness. A scenario is an `async fn` that takes a [`World`], named in `on_both!`.
//!
//! Nothing here sleeps for a result. Wait for a condition, and to show that something did not
//! happen, wait for a later answer in the same session ([`World::settle`]).

pub mod anthropic;
mod browser;
mod cast;
mod chat;
pub mod discord;
mod door;
mod form;
pub mod house;
mod ledger;
mod model;
mod process;
mod question;
mod server;
mod telegram;
mod upload;
mod visitor;
mod world;

pub use browser::{Browser, http};
pub use cast::*;
pub use chat::Chat;
pub use door::*;
pub use ledger::{Fault, Op, Post, Version};
pub use model::{Latch, Model, Reply, Request, SUMMARISER, call};
pub use process::Install;
pub use question::Question;
pub use server::serve;
pub use upload::Upload;
pub use visitor::Visitor;
pub use world::World;

/// Makes the tests `NAME::telegram` and `NAME::discord` from each scenario.
macro_rules! on_both {
    ($($scenario:ident),+ $(,)?) => { $(on!([telegram, discord] $scenario);)+ };
}

/// Makes one test of a scenario for each platform named: `on!([discord] resumes)`. One that
/// needs another program ends in `#[ignore = "needs PROGRAM"]`, by which `.ci/run` finds it.
macro_rules! on {
    ([$($platform:ident),+] $scenario:ident #[$attribute:meta]) => {
        mod $scenario {$(
            #[tokio::test]
            #[$attribute]
            async fn $platform() {
                super::$scenario($crate::support::World::$platform().await).await;
            }
        )+}
    };
    ([$($platform:ident),+] $scenario:ident) => {
        mod $scenario {$(
            #[tokio::test]
            async fn $platform() {
                super::$scenario($crate::support::World::$platform().await).await;
            }
        )+}
    };
}

/// `assert!(text.contains(part))`, showing both when it fails.
#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "did not expect {part:?} in:\n{text}");
}
