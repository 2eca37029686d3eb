//! The mistakes in `[communities]`.

use std::collections::HashMap;

use super::community_table::CommunityTable;
use super::validate::Inspection;

impl Inspection<'_> {
    pub(super) fn communities(&mut self) {
        let settings = self.settings;
        let mut owners = HashMap::new();
        for (name, table) in &settings.communities {
            let mut own = Inspection { settings, found: Vec::new() };
            let is_plain =
                !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
            own.require(
                is_plain,
                &[],
                &format!("a community cannot be named `{name}`"),
                "use letters, digits, `_` or `-`",
            );
            own.require(
                table.listed().next().is_some(),
                &[],
                "the community has no server and no group",
                "add `discord = [SERVER_ID]` or `telegram = [GROUP_ID]`",
            );
            for (network, id) in table.listed() {
                let key = network.as_str();
                own.require(
                    settings.list(network).is_some(),
                    &[key],
                    &format!("{network:?} is turned off"),
                    &format!("add a [{key}] table"),
                );
                if let Some(other) =
                    owners.insert((network, id), name).filter(|other| *other != name)
                {
                    own.require(
                        false,
                        &[key],
                        &format!("{id} belongs to the community `{other}` too"),
                        "list it in only one",
                    );
                }
            }
            own.community(table);
            self.found.extend(own.found.into_iter().map(|it| it.within(name)));
        }
    }

    fn community(&mut self, table: &CommunityTable) {
        table.persona.iter().for_each(|it| self.persona(it));
        self.role_names(&table.roles);
        table.access.iter().for_each(|it| self.access(it));
        table.approvals.iter().for_each(|it| self.approvals(it));
        self.known_model(&["model"], table.model());
        table.models.iter().flatten().for_each(|it| self.known_model(&["models"], Some(it)));
        for (index, rule) in table.rules.rules().iter().enumerate() {
            self.rule(&index.to_string(), rule);
        }
    }
}
