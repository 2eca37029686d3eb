//! Who the agent is, and the guard that keeps it so. No I/O.

mod guard;
mod hearing;
mod language;
#[cfg(test)]
mod language_tests;
mod mentions;
mod names;
mod patterns;
mod persona;
mod reading;
mod repair;
mod set_off;
mod sound;
#[cfg(test)]
mod tests;

pub use guard::{Guard, Members, Scene};
pub use patterns::GuardConfig;
pub use persona::{Persona, PersonaConfig};
