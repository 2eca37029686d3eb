//! The settings that hold in one place. The core reads these only through `Config::at`.

use std::time::Duration;

use jiff::Timestamp;

use super::chats::{AnswerMode, ChatConfig, ChatKey};
use super::knowledge::KnowledgeSource;
use super::schedule::Zone;
use super::settings::{Access, Approvals};
use super::welcome::Welcome;
use super::{Config, Limits, Settings};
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
    written: &'a Settings,
}

impl Config {
    /// The settings for `address`.
    pub fn at(&self, address: Address) -> PlaceSettings<'_> {
        PlaceSettings {
            address,
            language: self.language,
            timezone: &self.timezone,
            persona: &self.persona,
            roles: &self.roles,
            rules: &self.rules,
            access: &self.access,
            limits: &self.limits,
            approvals: &self.approvals,
            written: &self.settings,
        }
    }

    /// The limits on what all chats share: the slots for turns, and each person's rate.
    pub fn gateway_limits(&self) -> &Limits {
        &self.limits
    }
}

impl<'a> PlaceSettings<'a> {
    /// Whether `enabled = false` turns the bot off here.
    pub fn is_off(&self) -> bool {
        self.chat(|chat| chat.enabled) == Some(false)
    }

    /// The name of one of `[models]`, or `None` for `[model]`.
    pub fn model(&self) -> Option<&'a str> {
        self.chat(|chat| chat.model.as_deref())
    }

    /// What follows the common system prompt.
    pub fn prompt(&self) -> String {
        let prompt = self.chat(|chat| chat.prompt.as_deref());
        prompt.map(|prompt| format!("\n\n{}", prompt.trim())).unwrap_or_default()
    }

    /// The knowledge sources that may be searched here, with their names.
    pub fn knowledge(&self) -> Vec<(&'a String, &'a KnowledgeSource)> {
        self.written.knowledge.iter().filter(|(_, source)| source.serves(self.address)).collect()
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
    pub fn welcome(&self) -> Option<Welcome<'a>> {
        self.chat(|chat| chat.welcome.as_deref()).map(Welcome)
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
        use CommandName::{Context, Identity, New, Pause, Resume, Revoke, Save, Saved, Stop};
        let is_for_admins = matches!(
            command,
            New | Stop | Identity | Context | Pause | Resume | Revoke | Save | Saved
        );
        let default = if is_for_admins { ADMIN } else { EVERYONE };
        self.written.commands.get(&command).cloned().unwrap_or_else(|| vec![default.to_owned()])
    }

    /// One key of `[chats]`, from the thread's own table, or else its chat's, or else the defaults.
    fn chat<T>(&self, key: impl Fn(&'a ChatConfig) -> Option<T>) -> Option<T> {
        let own =
            [self.address, self.address.shortest(), self.address.chat.into()].map(ChatKey::One);
        own.iter()
            .chain([&ChatKey::All])
            .find_map(|table| self.written.chats.get(table).and_then(&key))
    }
}
