//! Walks the tools that the gateway really loads, so that a new one is covered without an edit.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{config_in, scratch};
use crate::app::assemble;
use crate::chat::Name;
use crate::config::Config;
use crate::context::{Author, ToolSpec};
use crate::domain::{Capacity, Origin, Request, Turn, TurnId, Work};
use crate::gate::{
    CurrentConfig, Directory, Gate, NoInspection, Proposal, Refusal, Submission, Verdict,
};
use crate::platform::Local;
use crate::policy::{ADMIN, Denial, Member, Roles};
use crate::store::Store;

/// It goes to the gate unchecked, so that no tool passes only because its schema refused it.
fn proposal(spec: &ToolSpec) -> Proposal {
    let keys = spec.schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let arguments = keys.map(|key| (key.to_owned(), json!("true"))).collect();
    Proposal::attempt(&spec.name, arguments)
}

impl CurrentConfig for Arc<Config> {
    fn config(&self) -> Arc<Config> {
        self.clone()
    }
}

fn admins_turn(store: &Store, config: &Config) -> Turn {
    let requester =
        Member { sender: Local::person(0, Name::new("Odile")), roles: Roles::of([ADMIN]) };
    let place = Local::room(0, "Room");
    let opener = Author::from(&requester.sender);
    let transcript =
        store.write(|db| db.transcripts().begin_side(&place, &opener, &config.persona)).unwrap();
    let request = Request::new(requester, place, None, Work::TestIdentity);
    Turn { id: TurnId::NONE, transcript, started: true, request }
}

#[tokio::test]
async fn no_tool_gets_a_permit_under_an_empty_policy() {
    let folder = scratch();
    let store = Arc::new(Store::blank().unwrap());
    let empty = &Arc::new(config_in(folder.path()));
    let mut open = config_in(folder.path());
    open.settings.rules =
        serde_json::from_value(json!([{"tools": ["*"], "action": "allow"}])).unwrap();
    let open = Arc::new(open);
    // Some tools load only if a rule names them.
    let services = assemble(None, Config::clone(&open), &store).unwrap();
    let turn = admins_turn(&store, empty);
    let gate = Gate::new(store, Directory::new(&[]).into());

    assert!(services.tools.offered(empty.at(turn.address()), &Capacity::Chat).await.is_empty());
    let mut permitted_by_a_rule = 0;
    for tool in services.tools.all().await {
        for origin in [Origin::Model, Origin::Command] {
            let submit = async |config: &Arc<Config>| {
                gate.submit(
                    config,
                    &turn,
                    Submission::alone(origin, proposal(tool.spec())),
                    &NoInspection,
                )
                .await
            };
            let verdict = submit(empty).await.unwrap();
            let refused = matches!(verdict, Verdict::Refuse(Refusal::Policy(Denial::NoRule)));
            assert!(refused, "{}: {verdict:?}", tool.spec().name);
            permitted_by_a_rule += u32::from(matches!(submit(&open).await, Ok(Verdict::Run(_))));
        }
    }
    assert!(permitted_by_a_rule > 0, "this walk could not have got a permit under any policy");
}
