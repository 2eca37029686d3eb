//! Wires the parts together, and starts, reloads and shuts down the gateway.

mod assembly;
mod gateway;
mod health_watch;
mod indexer;
mod janitor;
mod serving;
mod tool_watch;

pub use assembly::assemble;
pub use gateway::Gateway;
pub use serving::{ServeError, listen, start};
