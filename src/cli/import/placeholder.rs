//! Hermes's `${NAME}` and `${env:NAME}`, which stand for the values of variables.

/// `text` with each placeholder replaced by what `value_of` gives. The others stay as they are.
pub fn fill(text: &str, mut value_of: impl FnMut(&str) -> Option<String>) -> String {
    let mut pieces = text.split("${");
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let value = piece.split_once('}').and_then(|(name, rest)| {
            Some(value_of(name.trim().trim_start_matches("env:").trim())? + rest)
        });
        filled += &value.unwrap_or_else(|| format!("${{{piece}"));
    }
    filled
}

/// The variables that `text` stands for.
pub fn names(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    fill(text, |name| {
        names.push(name.to_owned());
        None
    });
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_known_is_filled() {
        let filled = fill("${A}/${env:A}/${B}/${A", |name| (name == "A").then(|| "a".into()));
        assert_eq!(filled, "a/a/${B}/${A");
        assert_eq!(names(&filled), ["B"]);
    }
}
