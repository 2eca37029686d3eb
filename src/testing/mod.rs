//! Code that is compiled only for tests and for the fuzzer.

pub mod fuzzing;
#[cfg(test)]
mod simulation;
