//! Proof that the gate let one call through.

use super::{Arguments, Event, audit};
use crate::chat::Place;
use crate::store::{CallState, Db, Result, StoredCall};

/// Holds the call that it permits. Only the gate makes one, only once the claim is on the disk,
/// and running a tool uses it up.
///
/// ```
/// async fn once(tool: &dyn doorkeep::Tool, permit: doorkeep::Permit) {
///     let (_call, _arguments) = (permit.call().clone(), permit.arguments().clone());
///     let _ = tool.run(permit).await;
/// }
/// ```
///
/// Arguments alone run nothing:
///
/// ```compile_fail,E0308
/// async fn bare(tool: &dyn doorkeep::Tool, permit: doorkeep::Permit) {
///     let _ = tool.run(permit.arguments().clone()).await;
/// }
/// ```
///
/// A permit cannot be made outside the gate:
///
/// ```compile_fail,E0624
/// async fn made(tool: &dyn doorkeep::Tool, permit: doorkeep::Permit) {
///     let _ = tool.run(doorkeep::Permit::new(permit.call().clone())).await;
/// }
/// ```
///
/// ```compile_fail,E0451
/// async fn built(tool: &dyn doorkeep::Tool, permit: doorkeep::Permit) {
///     let _ = tool.run(doorkeep::Permit { call: permit.call().clone() }).await;
/// }
/// ```
///
/// Nor can it be copied, to run a call twice:
///
/// ```compile_fail,E0599
/// async fn twice(tool: &dyn doorkeep::Tool, permit: doorkeep::Permit) {
///     let _ = tool.run(permit.clone()).await;
///     let _ = tool.run(permit).await;
/// }
/// ```
#[derive(Debug)]
pub struct Permit {
    call: StoredCall,
}

impl Permit {
    pub(super) fn new(claimed: StoredCall) -> Self {
        Self { call: claimed }
    }

    pub fn tool(&self) -> &str {
        &self.call.tool
    }

    pub fn arguments(&self) -> &Arguments {
        &self.call.arguments
    }

    /// Where the call was asked for, which sets its audience.
    pub fn place(&self) -> &Place {
        &self.call.place
    }

    pub fn call(&self) -> &StoredCall {
        &self.call
    }
}

/// Records how a running call ended: `Done`, `Failed` or `Unknown`.
pub fn finish(db: &Db<'_>, call: &StoredCall, outcome: Event) -> Result<()> {
    let state = if outcome == Event::Unknown { CallState::Unknown } else { CallState::Done };
    if db.move_call(call, CallState::Running, state)? {
        audit::call(db, call, outcome, None, "")?;
    }
    Ok(())
}
