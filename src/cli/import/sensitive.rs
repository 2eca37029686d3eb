//! Tells secrets from plain settings. A secret is masked wherever it appears, so a time zone that
//! was taken for one could never be said again.

use url::Url;

use crate::policy::Masker;

/// A word of a name that ends in one of these marks a secret, as in `PGPASSWORD`.
const ENDINGS: [&str; 7] =
    ["KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "AUTHORIZATION"];
const WORDS: [&str; 13] = [
    "AUTH",
    "BEARER",
    "COOKIE",
    "CREDENTIAL",
    "CREDENTIALS",
    "DSN",
    "KEYS",
    "PASS",
    "PAT",
    "PIN",
    "PWD",
    "SIG",
    "SIGNATURE",
];
/// A name that ends in one of these is about a secret, and does not hold it: `TOKEN_FILE`.
const ABOUT: [&str; 9] = ["DIR", "FILE", "HOST", "METHOD", "MODE", "NAME", "PATH", "TYPE", "URL"];
const RANDOM_CHARS: usize = 16;

/// Whether the setting `name` holds a secret, by its name or by the looks of `value`.
pub fn is_secret(name: &str, value: &str) -> bool {
    let is_switch = matches!(value.to_lowercase().as_str(), "true" | "false");
    let is_path = ["/", "~/", "./"].iter().any(|it| value.starts_with(it));
    // The path of a file of credentials, unless it is base64 that happens to begin with a slash.
    let is_file = is_path && value.contains('.');
    (names_a_secret(name) && !is_switch && !is_file) || looks_secret(value)
}

/// Whether `value` is or holds a key, a password or a random string.
pub fn looks_secret(value: &str) -> bool {
    let has_password = Url::parse(value).is_ok_and(|url| url.password().is_some());
    let assigns_one = value
        .split([';', '&', '?', ','])
        .any(|part| part.split_once(['=', ':']).is_some_and(|(name, _)| names_a_secret(name)));
    has_password
        || assigns_one
        || value.to_lowercase().starts_with("bearer ")
        || value.split(|c: char| !c.is_ascii_alphanumeric()).any(looks_random)
        || Masker::default().mask(value) != value
}

fn names_a_secret(name: &str) -> bool {
    let name = name.to_uppercase();
    let words: Vec<_> = name.split(|c: char| !c.is_ascii_alphanumeric()).collect();
    let marks = |word: &&str| WORDS.contains(word) || ENDINGS.iter().any(|it| word.ends_with(it));
    let is_about_one = words.last().is_some_and(|last| ABOUT.contains(last));
    // Whoever has a webhook's address may post to it.
    words.contains(&"WEBHOOK") || (words.iter().any(marks) && !is_about_one)
}

fn looks_random(word: &str) -> bool {
    word.len() >= RANDOM_CHARS
        && word.contains(|c: char| c.is_ascii_digit())
        && word.contains(|c: char| c.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_plain() {
        for (name, value) in [
            ("TZ", "Europe/Lisbon"),
            ("MAX_TOKENS", "4096"),
            ("AUTH_MODE", "anonymous"),
            ("USE_AUTH", "true"),
            ("GOOGLE_APPLICATION_CREDENTIALS", "/etc/shed/account.json"),
            ("WIKI_URL", "https://wiki.example/api?lang=en"),
            ("X-Workspace", "allotment"),
        ] {
            assert!(!is_secret(name, value), "{name}");
        }
    }

    #[test]
    fn secrets_are_known_by_name_or_by_looks() {
        for (name, value) in [
            ("X-Api-Key", "sesame"),
            ("PGPASSWORD", "sesame"),
            ("DOOR_PIN", "1234"),
            ("ALERT_WEBHOOK_URL", "https://chat.example/hook/a"),
            ("DATABASE_URL", "postgres://shed:sesame@db.example/shed"),
            ("DATABASE", "Server=db;Password=sesame"),
            ("EXTRA", r#"{"Authorization": "Bearer sesame"}"#),
            ("SHED", "9f8e7d6c5b4a39281706"),
        ] {
            assert!(is_secret(name, value), "{name}");
        }
    }
}
