//! The tools' part of `crate::testing::fuzzing`.

use super::web::link::normalise;
use super::web::page::Page;
use super::workspace::WorkspacePath;

pub fn page(body: &[u8]) -> Option<()> {
    let url = "http://a.test".parse().ok()?;
    let content_type = "text/html".into();
    let _ = Page { url, content_type, body: body.to_vec(), cut: false }.into_text();
    Some(())
}

/// An approved call is normalised once more before it runs, and must come out as it was shown.
pub fn link(text: &str) {
    if let Ok(url) = normalise(text, None) {
        assert_eq!(normalise(url.as_str(), None), Ok(url));
    }
}

pub fn path(text: &str) {
    let Ok(path) = WorkspacePath::parse(text).map(|it| it.to_string()) else { return };
    assert!(path.split('/').all(|name| !matches!(name, "" | "..")));
    assert_eq!(WorkspacePath::parse(&path).map(|it| it.to_string()), Ok(path));
}
