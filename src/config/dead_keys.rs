//! Keys that are valid, but can match nothing. They get a warning and are no error, since what they
//! name may come later.

use super::chats::ChatKey;
use super::mistake::suggest;
use super::settings::Settings;
use crate::chat::{Address, ChatId, Network};
use crate::policy::{Glob, SHELL_TOOL};

impl Settings {
    /// Each chat that a key is about, with that key.
    pub fn named_chats(&self) -> Vec<(String, Address)> {
        let tables = self.chats.keys().filter_map(|key| match key {
            ChatKey::All => None,
            ChatKey::One(chat) => Some((format!("[chats.\"{chat}\"]"), *chat)),
        });
        let of_rules = (1..).zip(self.rules.rules()).flat_map(|(number, rule)| {
            rule.chats.iter().flatten().map(move |chat| (format!("{chat} in rule {number}"), *chat))
        });
        tables.chain(of_rules).collect()
    }

    /// Why the bot can serve no chat at `address`, as far as the config alone shows that.
    pub fn why_never_served(&self, address: Address) -> Option<String> {
        let ChatId { network, id } = address.chat;
        let key = network.facts().list_key;
        match (network, self.list(network)) {
            (Network::LOCAL, _) => None,
            (_, None) => Some(format!("{network:?} is turned off; add its table, or remove this")),
            (Network::DISCORD, Some(list)) if list.names(id.number()) => {
                Some("that is a server's id; give a channel's, which /whoami shows".into())
            }
            (Network::TELEGRAM, Some(list)) if list.names(-id.number()) => {
                Some("a group's id begins with a minus sign".into())
            }
            (Network::TELEGRAM, Some(list)) if id.number() < 0 && !list.contains(id.number()) => {
                Some(format!("that group is not in `{key}`; add it there, or mend the id"))
            }
            _ => None,
        }
    }

    /// A warning for each pattern in a rule that matches none of `tools`. One that may be about an MCP
    /// server in `unread` is passed over.
    pub fn dead_tool_patterns(&self, tools: &[&str], unread: &[&str]) -> Vec<String> {
        let may_be_theirs = |pattern: &str| {
            let literal = pattern.split(['*', '?']).next().unwrap_or_default();
            let prefixes = unread.iter().map(|server| format!("{server}__"));
            prefixes.into_iter().any(|it| {
                literal.starts_with(&it) || (literal != pattern && it.starts_with(literal))
            })
        };
        let own =
            self.communities.iter().map(|(name, table)| (format!(" of {name}"), &table.rules));
        let rules =
            std::iter::once((String::new(), &self.rules)).chain(own).flat_map(|(of, rules)| {
                (1..).zip(rules.rules()).map(move |(number, rule)| (format!("{number}{of}"), rule))
            });
        let patterns = rules
            .flat_map(|(number, rule)| rule.tools.iter().map(move |glob| (number.clone(), glob)));
        let dead = patterns.filter(|(_, glob)| {
            !tools.iter().any(|tool| glob.matches(tool)) && !may_be_theirs(&glob.to_string())
        });
        let warn = |(number, glob): (String, &Glob)| {
            let guess = match &*glob.to_string() {
                "web_search" => "add a [search] table".into(),
                "knowledge_search" => "add a [knowledge.NAME] table".into(),
                SHELL_TOOL => "it needs a rule that permits it, and a working bubblewrap; \
                    `doorkeep doctor` tests that"
                    .into(),
                pattern => suggest(pattern, tools.iter().copied()),
            };
            format!("`{glob}` in rule {number} matches no tool that is loaded; {guess}")
        };
        dead.map(warn).collect()
    }
}
