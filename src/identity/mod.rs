//! Who the agent is, and the guard that keeps it so. No I/O.

mod guard;
mod names;
mod patterns;
mod persona;
mod reading;
mod repair;
mod set_off;
#[cfg(test)]
mod tests;

pub use guard::{Guard, Scene};
pub use patterns::GuardConfig;
pub use persona::{Persona, PersonaConfig};
