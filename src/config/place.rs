//! The settings that hold in one place. The core reads these only through `Config::at`.

use std::time::Duration;

use jiff::Timestamp;

use super::chats::{AnswerMode, ChatConfig, ChatKey};
use super::choices::Choices;
use super::communities::Community;
use super::community_table::own_model;
use super::knowledge::KnowledgeSource;
use super::schedule::Zone;
use super::tables::{Access, Approvals};
use super::welcome::Welcome;
use super::{Api, Config, Limits, ModelConfig, Price};
use crate::chat::{Address, CommandName, MessageId, Place, Sender, SenderKind};
use crate::context::Stamp;
use crate::i18n::Language;
use crate::identity::Persona;
use crate::policy::{ADMIN, EVERYONE, Member, Policy, Roster};

/// Everything that may differ from one chat to another.
#[derive(Clone, Copy)]
pub struct PlaceSettings<'a> {
    pub address: Address,
    pub language: Language,
    pub timezone: &'a Zone,
    pub persona: &'a Persona,
    pub roles: &'a Roster,
    pub rules: &'a Policy,
    pub access: &'a Access,
    pub limits: &'a Limits,
    pub approvals: &'a Approvals,
    own: Option<&'a Community>,
    config: &'a Config,
}

impl Config {
    /// The settings for `address`.
    pub fn at(&self, address: Address) -> PlaceSettings<'_> {
        let own = self.community_of(address);
        let chosen = [address, address.chat.into()]
            .into_iter()
            .find_map(|chat| self.learnt.chosen(chat, |it| it.language));
        PlaceSettings {
            address,
            language: chosen.or(own.and_then(|it| it.language)).unwrap_or(self.language),
            timezone: own.and_then(|it| it.timezone.as_ref()).unwrap_or(&self.timezone),
            persona: own.and_then(|it| it.persona.as_ref()).unwrap_or(&self.persona),
            roles: own.and_then(|it| it.roles.as_ref()).unwrap_or(&self.roles),
            rules: own.and_then(|it| it.rules.as_ref()).unwrap_or(&self.rules),
            access: own.and_then(|it| it.access.as_ref()).unwrap_or(&self.access),
            limits: own.and_then(|it| it.limits.as_ref()).unwrap_or(&self.limits),
            approvals: own.and_then(|it| it.approvals.as_ref()).unwrap_or(&self.approvals),
            own,
            config: self,
        }
    }

    /// The limits on what all chats share: the slots for turns, and each person's rate.
    pub fn gateway_limits(&self) -> &Limits {
        &self.limits
    }
}

impl<'a> PlaceSettings<'a> {
    /// The name of the community that this place belongs to.
    pub fn community(&self) -> Option<&'a str> {
        self.own.map(|it| it.name.as_str())
    }

    /// What that community may spend in a day, if it has a limit of its own.
    pub fn community_budget(&self) -> Option<f64> {
        self.own?.limits?.cost_per_day.limit()
    }

    /// Whether `enabled = false` turns the bot off here.
    pub fn is_off(&self) -> bool {
        self.written_chat(|chat| chat.enabled) == Some(false)
    }

    /// The name of one of `[models]`, or `None` for `[model]`. A choice counts only while it is on offer.
    pub fn model(&self) -> Option<&'a str> {
        let on_offer = |it: &Choices| {
            let chosen = it.chat.model.as_deref()?;
            self.choosable_models().find(|name| *name == chosen)
        };
        let chosen = [self.address, self.address.chat.into()]
            .into_iter()
            .find_map(|chat| self.config.learnt.chosen(chat, on_offer));
        let of_community = self.own.and_then(|it| it.model.as_deref());
        let default = self.config.chats.get(&ChatKey::All).and_then(|chat| chat.model.as_deref());
        let written = self.own_tables().find_map(|chat| chat.model.as_deref());
        chosen.or(written).or(of_community).or(default)
    }

    /// The table of the model that answers here.
    pub(super) fn model_table(&self) -> &'a ModelConfig {
        self.model().and_then(|name| self.config.models.get(name)).unwrap_or(&self.config.model)
    }

    /// The price of the model that its server calls `name`.
    pub fn price_of(&self, name: &str) -> Option<Price> {
        let all = self.config.all_models().map(|(_, model)| model);
        std::iter::once(self.model_table()).chain(all).find(|model| model.name == name)?.price
    }

    /// Those of `[models]` that `/settings` may choose. An outside agent acts beyond the gate, so only the file may choose one.
    pub(super) fn choosable_models(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let listed = self.own.and_then(|it| it.models.as_ref());
        let is_offered = move |(name, model): &(&String, &ModelConfig)| {
            model.api != Api::Acp
                && listed.map_or_else(|| !name.starts_with(&own_model("")), |it| it.contains(name))
        };
        self.config.models.iter().filter(is_offered).map(|(name, _)| name.as_str())
    }

    /// What follows the common system prompt.
    pub fn prompt(&self) -> String {
        let prompt = self.written_chat(|chat| chat.prompt.as_deref());
        prompt.map(|prompt| format!("\n\n{}", prompt.trim())).unwrap_or_default()
    }

    /// The knowledge sources that may be searched here, with their names.
    pub fn knowledge(&self) -> Vec<(&'a String, &'a KnowledgeSource)> {
        self.config
            .knowledge
            .iter()
            .filter(|(_, source)| source.serves(self.address, self.community()))
            .collect()
    }

    /// Whether the agent may answer a message that is not addressed to it.
    pub fn answers_everything(&self) -> bool {
        self.chat(|chat| chat.answer) == Some(AnswerMode::Always)
    }

    /// Whether messages that are not addressed to the bot are kept as context.
    pub fn listens(&self, place: &Place) -> bool {
        !place.is_dm() && self.chat(|chat| chat.listen) == Some(true)
    }

    /// How many messages from before a mention the model sees.
    pub fn recent(&self) -> u32 {
        self.chat(|chat| chat.recent).unwrap_or(0)
    }

    /// How long messages that are not addressed to the bot are stored for reading back.
    pub fn keep(&self) -> Duration {
        self.chat(|chat| chat.keep).unwrap_or_default()
    }

    /// How long a turn waits for more from the same sender.
    pub fn settle(&self) -> Duration {
        self.chat(|chat| chat.settle).unwrap_or_default()
    }

    /// How long whoever was just answered needs no mention.
    pub fn follow_up(&self) -> Duration {
        self.chat(|chat| chat.follow_up).unwrap_or_default()
    }

    /// What is posted when someone joins.
    pub fn welcome(&self) -> Option<Welcome> {
        self.chat(|chat| chat.welcome.clone()).filter(|it| !it.is_empty()).map(Welcome)
    }

    /// `at` as the model is told it.
    pub fn local_time(&self, at: Timestamp) -> String {
        at.to_zoned_datetime(self.timezone.0.clone()).strftime("%a %Y-%m-%d %H:%M %Z").to_string()
    }

    /// What the model is told of a message besides its words.
    pub fn stamp(&self, speaker: &Member, message: Option<MessageId>, at: Timestamp) -> Stamp {
        Stamp {
            at,
            time: self.local_time(at),
            message,
            roles: speaker.roles.named().map(str::to_owned).collect(),
            tools: None,
            replies_to: None,
        }
    }

    /// Whether `sender` is a person, or a bot or webhook that is listed.
    pub fn hears(&self, sender: &Sender) -> bool {
        match sender.kind {
            SenderKind::Person | SenderKind::Anonymous => true,
            SenderKind::Bot | SenderKind::Webhook => self.access.bots.contains(&sender.id),
        }
    }

    /// Whether `person` holds a role in `access.blocked`.
    pub fn blocks(&self, person: &Member) -> bool {
        person.roles.has_any(&self.access.blocked)
    }

    /// Whether `person` is an admin, or holds a role that some rule names as approver.
    pub fn is_staff(&self, person: &Member) -> bool {
        let approvers = self.rules.rules().iter().flat_map(|rule| rule.approvers.iter().flatten());
        let mut staff = approvers.map(String::as_str).chain([ADMIN]);
        staff.any(|role| role != EVERYONE && person.roles.has(role))
    }

    /// Whether `at` is `approvals.chat`.
    pub fn is_staff_chat(&self, at: Address) -> bool {
        self.approvals.chat.is_some_and(|chat| chat.same_place(at))
    }

    /// The roles that may address the bot in `place`.
    pub fn speakers(&self, place: &Place) -> &'a [String] {
        if place.is_dm() { &self.access.dm } else { &self.access.group }
    }

    /// Who may use `command` where it affects other people.
    pub fn command_roles(&self, command: CommandName) -> Vec<String> {
        use CommandName::{
            Context, Identity, New, Pause, Resume, Revoke, Save, Saved, Settings, Stop, Usage,
        };
        let is_for_admins = matches!(
            command,
            New | Stop
                | Identity
                | Context
                | Pause
                | Resume
                | Revoke
                | Save
                | Saved
                | Settings
                | Usage
        );
        let default = if is_for_admins { ADMIN } else { EVERYONE };
        self.config.commands.get(&command).cloned().unwrap_or_else(|| vec![default.to_owned()])
    }

    /// One key of `[chats]`: the thread's own, or else its chat's, or else the default. For each, what
    /// `/settings` has chosen comes before the file.
    pub(super) fn chat<T>(&self, key: impl Fn(&ChatConfig) -> Option<T>) -> Option<T> {
        let written = |table| self.config.chats.get(&table).and_then(&key);
        let of = |chat| {
            self.config
                .learnt
                .chosen(chat, |it| key(&it.chat))
                .or_else(|| written(ChatKey::One(chat)))
        };
        self.lineage().find_map(of).or_else(|| written(ChatKey::All))
    }

    /// As `chat`, from the file alone.
    pub(super) fn written_chat<T>(&self, key: impl Fn(&'a ChatConfig) -> Option<T>) -> Option<T> {
        self.own_tables().chain(self.config.chats.get(&ChatKey::All)).find_map(key)
    }

    fn own_tables(&self) -> impl Iterator<Item = &'a ChatConfig> {
        self.lineage().filter_map(|chat| self.config.chats.get(&ChatKey::One(chat)))
    }

    /// The ways to name this place, and then its chat.
    fn lineage(&self) -> impl Iterator<Item = Address> + use<> {
        [self.address, self.address.shortest(), self.address.chat.into()].into_iter()
    }
}
