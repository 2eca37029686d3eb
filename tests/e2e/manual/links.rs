//! Links between pages, and from the program's messages to pages. Web addresses are not fetched.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;
use url::Url;

use super::page::Page;
use super::{files_under, root};

/// Why a link leads nowhere.
#[derive(Debug, PartialEq, thiserror::Error)]
enum Broken {
    #[error("the checkout has no such file")]
    File,
    #[error("the page has no such heading")]
    Heading,
}

/// The file that `link` leads to from the file `from`, or `None` for a web address.
fn follow(pages: &[Page], from: &Path, link: &str) -> Result<Option<PathBuf>, Broken> {
    if Url::parse(link).is_ok() {
        return Ok(None);
    }
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { from.into() } else { from.parent().unwrap().join(file) };
    let target = target.canonicalize().ok().filter(|it| it.starts_with(root()));
    let target = target.ok_or(Broken::File)?;
    let has_heading = |page: &Page| page.path == target && page.anchors.contains(anchor);
    if !anchor.is_empty() && !pages.iter().any(has_heading) {
        return Err(Broken::Heading);
    }
    Ok(Some(target))
}

fn broken_links(pages: &[Page]) -> Vec<String> {
    let mut faults = Vec::new();
    for page in pages {
        for link in &page.links {
            if let Err(cause) = follow(pages, &page.path, &link.text) {
                faults.push(format!("{}: {}: {cause}", link.place, link.text));
            }
        }
    }
    faults
}

/// Messages and comments name pages from the root. Files of unit tests make paths up.
fn broken_mentions(pages: &[Page]) -> Vec<String> {
    let mention = Regex::new(r"\bdocs/[\w-]+\.md(#[\w-]+)?").unwrap();
    let sources = files_under(&root().join("src")).filter(|it| !it.ends_with("tests.rs"));
    let mut faults = Vec::new();
    for source in sources.chain([root().join("config/doorkeep.toml")]) {
        let bytes = fs::read(&source).unwrap();
        for found in mention.find_iter(&String::from_utf8_lossy(&bytes)) {
            if let Err(cause) = follow(pages, &root().join("README.md"), found.as_str()) {
                faults.push(format!("{}: {}: {cause}", source.display(), found.as_str()));
            }
        }
    }
    faults
}

fn unreachable_pages(pages: &[Page]) -> Vec<String> {
    let mut reached = BTreeSet::new();
    let mut ahead = vec![root().join("docs/README.md")];
    while let Some(path) = ahead.pop() {
        if let Some(page) = pages.iter().find(|it| it.path == path)
            && reached.insert(path)
        {
            let targets = page.links.iter().map(|link| follow(pages, &page.path, &link.text));
            ahead.extend(targets.filter_map(Result::ok).flatten());
        }
    }
    let lost = pages.iter().filter(|page| !reached.contains(&page.path));
    lost.map(|page| format!("{}: docs/README.md does not lead here", page.path.display())).collect()
}

#[test]
fn every_link_leads_somewhere_and_every_page_can_be_reached() {
    let pages = Page::all();
    let faults =
        [broken_links(&pages), broken_mentions(&pages), unreachable_pages(&pages)].concat();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn a_missing_file_or_heading_is_noticed() {
    let pages = Page::all();
    let readme = root().join("README.md");
    assert_eq!(follow(&pages, &readme, "docs/missing.md"), Err(Broken::File));
    assert_eq!(follow(&pages, &readme, "docs/guide.md#missing"), Err(Broken::Heading));
    assert_eq!(follow(&pages, &readme, "#licence"), Ok(Some(readme)));
}
