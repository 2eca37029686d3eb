//! A gateway that puts an AI agent into chats whose members do not all trust each other.

mod agent;
mod app;
mod backend;
mod backoff;
mod bisect;
mod calls;
mod chat;
mod child;
mod cli;
mod commands;
mod config;
mod console;
mod context;
mod delivery;
mod documents;
mod domain;
mod gate;
mod health;
mod i18n;
mod identity;
mod intake;
mod jobs;
mod json;
mod knowledge;
mod net;
mod networks;
mod platform;
mod policy;
mod room;
mod schema;
mod services;
mod sessions;
mod skills;
mod store;
#[cfg(any(test, feature = "fuzzing"))]
mod testing;
mod text_file;
mod time;
mod token;
mod tools;

pub use cli::main;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use testing::fuzzing::fuzz;
// For the doctests which show that no tool runs without a permit.
#[doc(hidden)]
pub use {gate::Permit, tools::Tool, tools::ToolContext};
