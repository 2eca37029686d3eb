//! A gateway that puts an AI agent into chats whose members do not all trust each other.

mod backend;
mod backoff;
mod bisect;
mod chat;
mod child;
mod cli;
mod config;
mod console;
mod context;
#[cfg(any(test, feature = "fuzzing"))]
mod fuzzing;
mod gate;
mod identity;
mod jobs;
mod json;
mod net;
mod platform;
mod policy;
mod schema;
#[cfg(test)]
mod simulation;
mod store;
mod token;
mod tools;
mod turn;

pub use cli::main;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use fuzzing::fuzz;
// For the doctests which show that no tool runs without a permit.
#[doc(hidden)]
pub use {gate::Permit, tools::Tool};
