//! `SERVER__TOOL`, in the letters and the length that every provider accepts.

use std::collections::HashSet;

use sha2::{Digest, Sha256};

use crate::chat::text::first_chars;

const MAX_CHARS: usize = 64;
const DIGEST_BYTES: usize = 4;

/// A different name for each of `tools`, which must differ themselves.
///
/// A name that needs no change keeps its spelling, so no other tool can take over its rules.
pub fn assign(server: &str, tools: &[&str]) -> Vec<String> {
    let full: Vec<_> = tools.iter().map(|tool| format!("{server}__{tool}")).collect();
    let plain: Vec<_> = full.iter().map(|name| name.replace(is_foreign, "_")).collect();
    let mut taken: HashSet<_> = plain.iter().cloned().collect();
    let choose = |(full, name): (&String, &String)| {
        let alone = || plain.iter().filter(|other| *other == name).count() == 1;
        if name.len() <= MAX_CHARS && (name == full || alone()) {
            return name.clone();
        }
        let stem = first_chars(name, MAX_CHARS - 1 - 2 * DIGEST_BYTES);
        let mut digest = Sha256::digest(full);
        loop {
            let tag: String =
                digest.iter().take(DIGEST_BYTES).map(|it| format!("{it:02x}")).collect();
            let tagged = format!("{stem}_{tag}");
            if taken.insert(tagged.clone()) {
                return tagged;
            }
            digest = Sha256::digest(digest);
        }
    };
    full.iter().zip(&plain).map(choose).collect()
}

fn is_foreign(c: char) -> bool {
    !c.is_ascii_alphanumeric() && c != '_' && c != '-'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_valid_distinct_and_plain_where_they_can_be() {
        let long = "x".repeat(70);
        let longer = "x".repeat(71);
        let tools = ["get-sum", "a.b", "c.d", "c_d", "c d", "天", "地", &long, &longer];
        let names = assign("s", &tools);
        assert_eq!([&names[0], &names[1], &names[3]], ["s__get-sum", "s__a_b", "s__c_d"]);
        assert!(names.iter().all(|name| name.len() <= 64 && !name.contains(is_foreign)));
        assert_eq!(names.iter().collect::<HashSet<_>>().len(), tools.len());
    }

    #[test]
    fn a_tool_named_like_a_tagged_one_keeps_its_name() {
        let tagged = assign("s", &["c.d", "c_d"]).remove(0);
        let names = assign("s", &["c.d", "c_d", tagged.strip_prefix("s__").unwrap()]);
        assert_eq!(names[2], tagged);
        assert_ne!(names[0], tagged);
    }
}
