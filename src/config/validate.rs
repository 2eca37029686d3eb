//! The mistakes that show only when keys are read together.

use std::time::Duration;

use super::chats::{ChatConfig, MOST_RECENT};
use super::mistake::{Mistake, suggest};
use super::secrets::is_variable_name;
use super::tables::{Access, Approvals};
use super::welcome::Welcome;
use super::{Settings, fallback};
use crate::chat::{Address, Name};
use crate::identity::PersonaConfig;
use crate::policy::{Action, EVERYONE, GrantScope, OUTSIDE, Roster, Rule};

/// Every mistake that shows in `settings` alone.
pub(super) fn mistakes(settings: &Settings) -> Vec<Mistake> {
    let mut inspection = Inspection { settings, found: Vec::new() };
    inspection.persona(&settings.persona);
    for (table, model) in settings.all_models() {
        inspection.found.extend(fallback::mistakes(settings, &table, model));
        inspection.model(&table, model);
    }
    inspection.roles();
    for (key, chat) in &settings.chats {
        inspection.chat(&key.to_string(), chat);
    }
    for (name, server) in &settings.mcp {
        inspection.mcp(name, server);
    }
    for (index, rule) in settings.rules.rules().iter().enumerate() {
        inspection.rule(&index.to_string(), rule);
    }
    inspection.approvals(&settings.approvals);
    inspection.communities();
    inspection.known_model(&["guard", "judge"], settings.guard.judge.as_deref());
    inspection.jobs();
    inspection.found
}

/// A variable that the config names, and where.
pub(super) struct Variable<'a> {
    pub name: &'a str,
    pub keys: Vec<&'a str>,
    pub for_platform: bool,
}

/// Every variable whose secret `settings` requires.
pub(super) fn variables(settings: &Settings) -> Vec<Variable<'_>> {
    let mut found = Vec::new();
    let tokens = [
        ("telegram", settings.telegram.as_ref().map(|it| &it.token_env)),
        ("discord", settings.discord.as_ref().map(|it| &it.token_env)),
    ];
    for (table, name) in tokens {
        found.extend(name.map(|name| Variable {
            name,
            keys: vec![table, "token_env"],
            for_platform: true,
        }));
    }
    let claim = settings.access.claim_env.as_ref();
    found.extend(claim.map(|name| Variable {
        name,
        keys: vec!["access", "claim_env"],
        for_platform: true,
    }));
    let console = settings.console.as_ref().and_then(|it| it.token_env.as_ref());
    found.extend(console.map(|name| Variable {
        name,
        keys: vec!["console", "token_env"],
        for_platform: true,
    }));
    let mut add = |name, keys| found.push(Variable { name, keys, for_platform: false });
    for (table, model) in settings.all_models() {
        model.key_env.iter().for_each(|name| add(name, [&table[..], &["key_env"]].concat()));
        model.secret_env.iter().for_each(|name| add(name, [&table[..], &["secret_env"]].concat()));
        for name in model.secret_headers.values() {
            add(name, [&table[..], &["secret_headers"]].concat());
        }
    }
    if let Some(name) = settings.transcription.as_ref().and_then(|it| it.key_env.as_ref()) {
        add(name, vec!["transcription", "key_env"]);
    }
    if let Some(name) = settings.search.as_ref().and_then(|it| it.key_env.as_ref()) {
        add(name, vec!["search", "key_env"]);
    }
    if let Some(name) = settings.embeddings.as_ref().and_then(|it| it.key_env.as_ref()) {
        add(name, vec!["embeddings", "key_env"]);
    }
    for (server, it) in &settings.mcp {
        it.variables().for_each(|(key, name)| add(name, vec!["mcp", server, key]));
    }
    found
}

impl Variable<'_> {
    /// The mistake to report if this variable has no value.
    pub fn missing(&self) -> Mistake {
        let name = self.name;
        if !is_variable_name(name) {
            let remedy =
                "put the secret in a .env file beside the config, as NAME=value, and NAME here";
            return Mistake::at(
                &self.keys,
                "this must be the name of a variable, not its value",
                remedy,
            );
        }
        let remedy = format!(
            "set it in the environment, or add {name}=... to a .env file beside the config"
        );
        Mistake::at(&self.keys, format!("the variable {name} is not set"), remedy)
    }
}

/// Collects the mistakes in one config.
pub(super) struct Inspection<'a> {
    pub settings: &'a Settings,
    pub found: Vec<Mistake>,
}

impl Inspection<'_> {
    /// Records a mistake at `keys` unless `holds` is true.
    pub(super) fn require(&mut self, holds: bool, keys: &[&str], cause: &str, remedy: &str) {
        if !holds {
            self.found.push(Mistake::at(keys, cause, remedy));
        }
    }

    pub(super) fn approvals(&mut self, approvals: &Approvals) {
        approvals.chat.iter().for_each(|&chat| self.destination(&["approvals", "chat"], chat));
        self.require(
            !approvals.staff_only || approvals.chat.is_some(),
            &["approvals", "staff_only"],
            "`staff_only` has no chat to send cards to",
            "set `chat` under [approvals] to the staff's chat; /whoami there shows its id",
        );
    }

    pub(super) fn persona(&mut self, persona: &PersonaConfig) {
        let aliases = persona.aliases.iter().map(|alias| ("aliases", alias.trim()));
        for (key, name) in aliases.chain([("name", persona.name.trim())]) {
            let plain = name.chars().any(char::is_alphanumeric) && Name::new(name).as_str() == name;
            let remedy = "write up to 64 visible characters on one line, without double quotes or joined emoji";
            self.require(plain, &["persona", key], "the agent needs a plain name", remedy);
        }
        let blank = persona.introduction.as_ref().is_some_and(|it| it.trim().is_empty());
        let remedy = "write one sentence that gives the agent's name, or remove the key";
        self.require(!blank, &["persona", "introduction"], "the introduction is empty", remedy);
    }

    pub(super) fn role_names(&mut self, roles: &Roster) {
        for name in roles.names() {
            let plain = name.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c));
            let free = plain && !name.is_empty() && name != EVERYONE && name != OUTSIDE;
            let remedy =
                "`everyone` and `outside` are built in; use other letters, digits, `_` or `-`";
            self.require(
                free,
                &["roles", name],
                &format!("a role cannot be named `{name}`"),
                remedy,
            );
        }
    }

    pub(super) fn access(&mut self, access: &Access) {
        self.known_roles(&["access", "group"], &access.group);
        self.known_roles(&["access", "dm"], &access.dm);
        self.known_roles(&["access", "blocked"], &access.blocked);
    }

    fn roles(&mut self) {
        let settings = self.settings;
        self.role_names(&settings.roles);
        self.access(&settings.access);
        for (command, roles) in &settings.commands {
            self.known_roles(&["commands", command.as_str()], roles);
        }
    }

    /// Checks that the roles exist. A misspelt role would quietly turn a `deny` or an `except` off.
    pub(super) fn known_roles(&mut self, keys: &[&str], roles: &[String]) {
        let settings = self.settings;
        let known = || settings.role_names();
        for role in roles.iter().filter(|role| known().all(|name| name != *role)) {
            let remedy = format!("{} Or define it under [roles].", suggest(role, known()));
            self.found.push(Mistake::at(keys, format!("there is no role `{role}`"), remedy));
        }
    }

    /// Checks that `name` is one of `[models]`.
    pub(super) fn known_model(&mut self, keys: &[&str], name: Option<&str>) {
        let known = &self.settings.models;
        if let Some(name) = name.filter(|name| !known.contains_key(*name)) {
            let guess = suggest(name, known.keys().map(String::as_str));
            let remedy = format!("add a [models.{name}] table, or {guess}");
            self.found.push(Mistake::at(keys, format!("there is no model `{name}`"), remedy));
        }
    }

    /// Checks that each of `names` is one of `[validators]`.
    pub(super) fn known_validators(&mut self, keys: &[&str], names: &[String]) {
        let known = &self.settings.validator_tables;
        for name in names.iter().filter(|name| !known.contains_key(*name)) {
            let guess = suggest(name, known.keys().map(String::as_str));
            let remedy = format!("add a [validators.{name}] table, or {guess}");
            self.found.push(Mistake::at(keys, format!("there is no validator `{name}`"), remedy));
        }
    }

    /// Checks that the gateway can post to `to`.
    pub(super) fn destination(&mut self, keys: &[&str], to: Address) {
        let on = self.settings.list(to.chat.network).is_some();
        let cause = format!("{to} is on a platform that is turned off");
        self.require(on, keys, &cause, "add that platform's table, or name another chat");
    }

    fn chat(&mut self, table: &str, chat: &ChatConfig) {
        self.known_model(&["chats", table, "model"], chat.model.as_deref());
        self.found.extend(chat.welcome.as_deref().and_then(|it| Welcome(it.into()).mistake(table)));
        let remedy = format!("use {MOST_RECENT} or less, or `listen = true` to keep every message");
        self.require(
            chat.recent <= Some(MOST_RECENT),
            &["chats", table, "recent"],
            "`recent` is too high",
            &remedy,
        );
        let is_brief = chat.settle <= Some(Duration::from_secs(60));
        self.require(
            is_brief,
            &["chats", table, "settle"],
            "every answer would wait over a minute",
            "use a few seconds, such as \"2s\"",
        );
    }

    pub(super) fn rule(&mut self, index: &str, rule: &Rule) {
        let key = |key| ["rules", index, key];
        for (name, empty) in [
            ("tools", rule.tools.is_empty()),
            ("roles", rule.roles.is_empty()),
            ("chats", rule.chats.as_ref().is_some_and(Vec::is_empty)),
        ] {
            let cause = format!("`{name}` is empty, so the rule matches nothing");
            self.require(!empty, &key(name), &cause, "list at least one, or remove the rule");
        }
        self.known_validators(&key("validators"), &rule.validators);
        rule.review.iter().for_each(|review| self.checker(&key("review"), review));
        self.known_roles(&key("roles"), &rule.roles);
        self.known_roles(&key("except"), &rule.except);
        let approvers = rule.approvers.as_deref().unwrap_or_default();
        self.known_roles(&key("approvers"), approvers);
        let widens = !rule.free_args.is_empty() || rule.grant != GrantScope::Call || rule.lend;
        self.require(
            !widens || rule.action != Action::Deny,
            &key("action"),
            "`free_args`, `grant` and `lend` mean nothing in a rule that denies",
            "move them to the rule that allows or asks",
        );
        if rule.action == Action::Ask {
            let remedy = "add the roles that may approve, such as approvers = [\"admin\"]";
            self.require(
                !approvers.is_empty(),
                &key("action"),
                "an `ask` rule needs `approvers`",
                remedy,
            );
            self.require(
                rule.quorum != Some(0),
                &key("quorum"),
                "`quorum` is zero",
                "use 1 or more",
            );
        } else {
            let unused =
                rule.approvers.is_some() || rule.quorum.is_some() || rule.self_approve.is_some();
            let cause =
                "`approvers`, `quorum` and `self_approve` mean nothing unless the rule asks";
            self.require(!unused, &key("action"), cause, "remove them, or write action = \"ask\"");
        }
    }
}
