//! Proof that the gate let one call through.

use super::{Arguments, Event, audit};
use crate::domain::{Call, CallState};
use crate::store::{Db, Result};

/// Holds the call that it permits. Only the gate makes one, only once the claim is on the disk,
/// and running a tool uses it up.
///
/// ```
/// async fn once(tool: &dyn doorkeep::Tool, permit: doorkeep::Permit, context: &doorkeep::ToolContext<'_>) {
///     let (_call, _arguments) = (permit.call().clone(), permit.arguments().clone());
///     let _ = tool.run(permit, context).await;
/// }
/// ```
///
/// Arguments alone run nothing:
///
/// ```compile_fail,E0308
/// async fn bare(tool: &dyn doorkeep::Tool, permit: doorkeep::Permit, context: &doorkeep::ToolContext<'_>) {
///     let _ = tool.run(permit.arguments().clone(), context).await;
/// }
/// ```
///
/// A permit cannot be made outside the gate:
///
/// ```compile_fail,E0624
/// async fn made(tool: &dyn doorkeep::Tool, permit: doorkeep::Permit, context: &doorkeep::ToolContext<'_>) {
///     let _ = tool.run(doorkeep::Permit::new(permit.call().clone()), context).await;
/// }
/// ```
///
/// ```compile_fail,E0451
/// async fn built(tool: &dyn doorkeep::Tool, permit: doorkeep::Permit, context: &doorkeep::ToolContext<'_>) {
///     let _ = tool.run(doorkeep::Permit { call: permit.call().clone() }, context).await;
/// }
/// ```
///
/// Nor can it be copied, to run a call twice:
///
/// ```compile_fail,E0599
/// async fn twice(tool: &dyn doorkeep::Tool, permit: doorkeep::Permit, context: &doorkeep::ToolContext<'_>) {
///     let _ = tool.run(permit.clone(), context).await;
///     let _ = tool.run(permit, context).await;
/// }
/// ```
#[derive(Debug)]
pub struct Permit {
    call: Call,
}

impl Permit {
    /// For a call whose claim is on the disk.
    pub(super) fn new(claimed: Call) -> Self {
        Self { call: claimed }
    }

    /// The name of the tool.
    pub fn tool(&self) -> &str {
        &self.call.tool
    }

    /// The arguments that the gate judged.
    pub fn arguments(&self) -> &Arguments {
        &self.call.arguments
    }

    /// The whole call.
    pub fn call(&self) -> &Call {
        &self.call
    }
}

/// Records how a running call ended: `Done`, `Failed` or `Unknown`.
pub fn finish(db: &Db<'_>, call: &Call, outcome: Event) -> Result<()> {
    let state = if outcome == Event::Unknown { CallState::Unknown } else { CallState::Done };
    if db.calls().advance(call, CallState::Running, state)? {
        audit::call(db, call, outcome, None, "")?;
    }
    Ok(())
}
