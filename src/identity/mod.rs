//! Who the agent is. No I/O.

mod persona;

pub use persona::Persona;
