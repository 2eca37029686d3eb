//! Random ids.

/// Lower-case letters and digits that are hard to mistake for each other: five bits each.
const ALPHABET: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";

pub fn random(length: usize) -> String {
    let mut bytes = vec![0; length];
    #[expect(clippy::expect_used, reason = "no id is safe on a system without randomness")]
    getrandom::fill(&mut bytes).expect("the operating system gives no random bytes");
    bytes.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect()
}
