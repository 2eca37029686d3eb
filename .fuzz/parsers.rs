//! The one fuzz target. Its subjects are in `src/testing/fuzzing.rs`.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    doorkeep::fuzz(input);
});
