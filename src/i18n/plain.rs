//! Plain words in place of what the system or a library says. The log keeps the original.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};

/// Marks of a cause that a library or the system wrote, each with what it comes to. The first that
/// is found counts.
const CONNECTION_FAULTS: [(&str, &str); 9] = [
    ("certificate", "its TLS certificate cannot be trusted"),
    ("tunnel", "the proxy did not let the request through"),
    ("dns error", "the host's name could not be looked up"),
    ("connection refused", "the connection was refused"),
    ("timed out", "it timed out"),
    ("error sending request", "the connection failed"),
    ("error decoding", "the answer broke off or could not be read"),
    ("body error", "the answer broke off or could not be read"),
    ("os error", "the connection failed"),
];

/// Why a file or a program could not be used, with no error number.
pub fn plain_io_cause(error: &io::Error) -> String {
    let words = match error.kind() {
        ErrorKind::NotFound => "it does not exist",
        ErrorKind::IsADirectory => "it is a folder, not a file",
        ErrorKind::NotADirectory => "a file stands where the path needs a folder",
        ErrorKind::PermissionDenied => "the bot has no permission to use it",
        ErrorKind::ReadOnlyFilesystem => "the disk is read-only",
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            "the disk has no room for it"
        }
        ErrorKind::InvalidFilename => "a name in the path is too long",
        // The system never gives this kind, so the words are the gateway's own.
        ErrorKind::Other => return error.to_string(),
        _ => {
            tracing::warn!(%error, "a file or a program could not be used");
            "the system failed; the operator's log has the cause"
        }
    };
    words.to_owned()
}

/// Why a request failed, without the words of the HTTP library. Platforms give their failures as
/// text, and what the other side itself said is kept.
pub fn plain_network_cause(error: &impl ToString) -> String {
    let cause = error.to_string();
    let folded = cause.to_lowercase();
    let Some((_, words)) = CONNECTION_FAULTS.iter().find(|(mark, _)| folded.contains(mark)) else {
        return cause;
    };
    tracing::warn!("a request failed: {cause}");
    (*words).to_owned()
}

/// `names` in their order, each once, with `separator` between them.
pub fn join_distinct(names: &[impl AsRef<str>], separator: &str) -> String {
    let mut met = BTreeSet::new();
    let firsts = names.iter().map(AsRef::as_ref).filter(|name| met.insert(*name));
    firsts.collect::<Vec<&str>>().join(separator)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_error_number_is_shown() {
        for number in 1..135 {
            let cause = plain_io_cause(&io::Error::from_raw_os_error(number));
            assert!(!cause.contains("os error"), "{cause}");
        }
    }

    #[test]
    fn a_librarys_words_go_and_a_platforms_stay() {
        let raw = "error sending request: tcp connect error: Connection refused (os error 111)";
        assert_eq!(plain_network_cause(&raw), "the connection was refused");
        assert_eq!(plain_network_cause(&"Missing Permissions"), "Missing Permissions");
    }

    #[test]
    fn a_name_is_listed_once() {
        assert_eq!(join_distinct(&["mod", "admin", "mod"], " / "), "mod / admin");
    }
}
