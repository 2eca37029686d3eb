//! Reads what the operator has typed into a filter: who or which chat a name or an id stands for.

use std::collections::BTreeSet;

use maud::{Markup, html};
use unicode_normalization::UnicodeNormalization;

use crate::chat::{Address, NativeId, Network, UserId};
use crate::gate::BadTime;
use crate::store::{Db, StoreError};

/// The most people or chats that one name may stand for in a filter. Each makes the query slower.
pub const MOST_MATCHES: usize = 50;

/// Why a filter gives no list.
#[derive(Debug, thiserror::Error)]
pub enum BadFilter {
    #[error("Nobody is known as “{0}”. Give a part of a name, or an id such as telegram:1001.")]
    Nobody(String),
    #[error(
        "No chat is known as “{0}”. Give a part of a title, or an id such as telegram:-100123."
    )]
    NoChat(String),
    #[error("More than {MOST_MATCHES} go by “{0}”. Give more of the name, or an id.")]
    Vague(String),
    #[error("“{0}” holds no word to search for.")]
    NoWords(String),
    #[error("“{0}” is not an outcome. Choose one from the list.")]
    Outcome(String),
    #[error("“{0}” is not a time: {1}.")]
    Time(String, BadTime),
    #[error(
        "No time is both since “{0}” and before “{1}”. For one whole day, end at the next day."
    )]
    EmptyPeriod(String, String),
    #[error("“{0}” is not the number of a row.")]
    Row(String),
    #[error("{0}.")]
    Tool(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// The list, or else the sentence that says what is wrong with the filter.
pub fn or_complaint(list: Result<Markup, BadFilter>) -> Result<Markup, StoreError> {
    match list {
        Ok(list) => Ok(list),
        Err(BadFilter::Store(error)) => Err(error),
        Err(mistake) => Ok(html! { p.deny role="alert" { (mistake) } }),
    }
}

/// What was typed into a field, unless it was left blank.
pub fn typed(field: &str) -> Option<&str> {
    Some(field.trim()).filter(|it| !it.is_empty())
}

/// `text` in lower case and without accents, as names are compared.
pub fn plain(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let bare = text.nfkd().filter(|c| !('\u{300}'..'\u{370}').contains(c));
    bare.flat_map(char::to_lowercase).collect()
}

/// The people that `text` stands for: an id, with or without its platform, or a part of a name among
/// the `known` ones. Where too many have that part, only those whose whole name it is.
pub fn people(
    text: &str,
    known: impl FnOnce() -> Result<Vec<(UserId, String)>, StoreError>,
) -> Result<Vec<UserId>, BadFilter> {
    if let Ok(id) = text.parse() {
        return Ok(vec![id]);
    }
    let wanted = plain(text.trim_start_matches('@'));
    let known: Vec<_> = known()?.into_iter().map(|(id, name)| (id, plain(&name))).collect();
    let those = |fits: &dyn Fn(&str) -> bool| -> BTreeSet<_> {
        known.iter().filter(|(_, name)| fits(name)).map(|&(id, _)| id).collect()
    };
    let mut found = those(&|name| name.contains(&wanted));
    let is_vague = found.len() > MOST_MATCHES;
    if is_vague {
        found = those(&|name| name == wanted);
    }
    if let Ok(id) = text.parse::<NativeId>() {
        found.extend(Network::all().map(|network| UserId { network, id }));
    }
    match found.len() {
        0 if !is_vague => Err(BadFilter::Nobody(text.to_owned())),
        1..=MOST_MATCHES => Ok(Vec::from_iter(found)),
        _ => Err(BadFilter::Vague(text.to_owned())),
    }
}

/// The chats and threads that `text` stands for: an id, with or without its platform, or words of a
/// title. A chat stands for its threads too.
pub fn chats(db: &Db<'_>, text: &str) -> Result<BTreeSet<Address>, BadFilter> {
    if let Ok(address) = text.parse() {
        return Ok(BTreeSet::from([address]));
    }
    let wanted = plain(text.trim_start_matches('#'));
    let fits = |title: &str| {
        let title = plain(title);
        wanted.split_whitespace().all(|word| title.contains(word))
    };
    let number = text.parse::<NativeId>().ok();
    let mut found = BTreeSet::new();
    for (session, title) in db.catalogue().titles()? {
        if number == Some(session.chat.id) || fits(&title.chat) {
            found.insert(session.chat.into());
        } else if session.thread.is_some() && (number == session.thread || fits(&title.to_string()))
        {
            found.insert(session);
        }
    }
    if found.is_empty() { Err(BadFilter::NoChat(text.to_owned())) } else { Ok(found) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Result<Vec<String>, BadFilter> {
        let names = (0..60).map(|it| format!("Anna {it}")).chain(["Ann".into(), "JOSÉ".into()]);
        let known = (1..).map(|id| format!("telegram:{id}").parse().unwrap()).zip(names);
        Ok(people(text, || Ok(known.collect()))?.iter().map(UserId::to_string).collect())
    }

    #[test]
    fn a_name_stands_for_a_few_people_or_is_refused() {
        assert_eq!(found("@jose").unwrap(), ["telegram:62"]);
        assert_eq!(found("ann").unwrap(), ["telegram:61"]);
        assert!(found("1001").unwrap().contains(&"discord:1001".to_owned()));
        assert!(matches!(found("anna"), Err(BadFilter::Vague(_))));
        assert!(matches!(found("bob"), Err(BadFilter::Nobody(_))));
    }
}
