//! Links between the pages of a long list.

use maud::{Markup, html};
use url::form_urlencoded::Serializer;

/// A list's address with its filters, from which those of its pages are made.
pub struct Pages {
    path: String,
    filters: Vec<(&'static str, String)>,
}

impl Pages {
    /// For the list at `path`. Empty `filters` are left out of its links.
    pub fn new<'a>(path: &str, filters: impl IntoIterator<Item = (&'static str, &'a str)>) -> Self {
        let set = filters.into_iter().filter(|(_, value)| !value.is_empty());
        Self { path: path.to_owned(), filters: set.map(|(key, it)| (key, it.to_owned())).collect() }
    }

    /// Links to the `newer` and the `older` page, where there is one. Each is the query parameter
    /// that leads there, with its value.
    pub fn links(&self, newer: Option<(&str, i64)>, older: Option<(&str, i64)>) -> Markup {
        let link = |(key, value): (&str, i64)| {
            let mut query = Serializer::new(String::new());
            query.extend_pairs(&self.filters).append_pair(key, &value.to_string());
            format!("{}?{}", self.path, query.finish())
        };
        html! {
            @if newer.is_some() || older.is_some() {
                nav.paging aria-label="Pages" {
                    @if let Some(newer) = newer { a rel="prev" href=(link(newer)) { "Newer" } }
                    @if let Some(older) = older { a rel="next" href=(link(older)) { "Older" } }
                }
            }
        }
    }

    /// The items of the page that is `asked` for by its number, with links to its neighbours. A
    /// number that no page has gives the nearest page.
    pub fn numbered<'a, T>(&self, items: &'a [T], size: usize, asked: &str) -> (&'a [T], Markup) {
        let count = items.len().div_ceil(size).max(1);
        let number = asked.trim().parse().unwrap_or(1_usize).clamp(1, count);
        let page = |number: usize| (1..=count).contains(&number).then_some(("page", number as i64));
        let links = html! {
            (self.links(page(number - 1), page(number + 1)))
            @if count > 1 { p.quiet { "Page " (number) " of " (count) "." } }
        };
        (items.chunks(size).nth(number - 1).unwrap_or_default(), links)
    }
}
