//! The communities that one gateway serves, each with all that holds in it.

use std::collections::HashMap;
use std::path::Path;

use super::mistake::Mistake;
use super::persona_file::read_persona;
use super::schedule::Zone;
use super::tables::{Access, Approvals};
use super::{Limits, Settings};
use crate::chat::{NativeId, Network};
use crate::i18n::Language;
use crate::identity::{Persona, PersonaConfig};
use crate::policy::{Policy, Roster};

/// What holds in one community. Each `None` is the top level's, which is not copied 500 times.
#[derive(Clone, Debug)]
pub struct Community {
    pub name: String,
    pub(super) language: Option<Language>,
    pub(super) timezone: Option<Zone>,
    pub(super) persona: Option<Persona>,
    pub(super) model: Option<String>,
    pub(super) models: Option<Vec<String>>,
    /// The top level's and its own together, as are `rules`.
    pub(super) roles: Option<Roster>,
    pub(super) rules: Option<Policy>,
    pub(super) access: Option<Access>,
    pub(super) approvals: Option<Approvals>,
    pub(super) limits: Option<Limits>,
}

/// All of them, by the servers and groups that they list.
#[derive(Clone, Debug, Default)]
pub(super) struct Communities {
    pub all: Vec<Community>,
    pub by_listed: HashMap<(Network, NativeId), usize>,
}

impl Communities {
    /// Those that `settings` describes. A persona that cannot be read is added to `mistakes`.
    pub fn of(settings: &Settings, folder: &Path, mistakes: &mut Vec<Mistake>) -> Self {
        let mut communities = Self::default();
        for (name, table) in &settings.communities {
            let persona = table.persona.as_ref().and_then(|own| {
                let file = own.file.clone().or_else(|| settings.persona.file.clone());
                let read = read_persona(settings, &PersonaConfig { file, ..own.clone() }, folder);
                read.map_err(|mistake| mistakes.push(mistake.within(name))).ok()
            });
            communities.by_listed.extend(table.listed().map(|id| (id, communities.all.len())));
            communities.all.push(Community {
                name: name.clone(),
                language: table.language,
                timezone: table.timezone.clone(),
                persona,
                model: table.model().map(str::to_owned),
                models: table.models.clone(),
                roles: table.roles.names().next().map(|_| settings.roles.with(&table.roles)),
                rules: table.rules.rules().first().map(|_| settings.rules.with(&table.rules)),
                access: table.access.clone(),
                approvals: table.approvals.clone(),
                limits: table.limits,
            });
        }
        communities
    }

    /// Each roster that holds a copy of the top level's.
    pub fn rosters(&mut self) -> impl Iterator<Item = &mut Roster> {
        self.all.iter_mut().filter_map(|it| it.roles.as_mut())
    }
}
