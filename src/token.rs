//! Random ids and digests.

use sha2::{Digest, Sha256};

/// Lower-case letters and digits that are hard to mistake for each other: five bits each.
const ALPHABET: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";

/// A random id of `length` characters.
pub fn random(length: usize) -> String {
    let mut bytes = vec![0; length];
    #[expect(clippy::expect_used, reason = "no id is safe on a system without randomness")]
    getrandom::fill(&mut bytes).expect("the operating system gives no random bytes");
    bytes.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect()
}

/// SHA-256 in hex. Each part is hashed with its length, so that no boundary can shift unseen.
pub fn digest(parts: &[&str]) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_be_bytes());
        hash.update(part);
    }
    let digits = hash.finalize().into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}
