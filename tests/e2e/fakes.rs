//! The fake Discord, held against serenity, which silently drops an event that it cannot parse.

use serde_json::{Value, json};
use serenity::all::{Channel, CurrentUser, Event, GatewayEvent};

use crate::support::discord::{Discord, payload};
use crate::support::*;

#[tokio::test]
async fn serenity_parses_every_discord_event() {
    let fake = Discord::start().await;
    fake.raw_event("READY", payload::ready(1, "ws://127.0.0.1:1"));
    fake.raw_event("GUILD_CREATE", payload::guild(payload::GUILD));
    fake.raw_event("GUILD_CREATE", payload::guild(payload::OTHER_GUILD));
    fake.raw_event("RESUMED", json!({}));
    fake.ledger().lock().badged.push(ANN);
    let run = json!({"id": "7", "name": "run", "options": [{"name": "call"}]});
    fake.ledger().lock().commands.push(run);
    let button = json!({"type": 2, "style": 3, "label": "Approve", "custom_id": "a"});
    let params = json!({"components": [{"type": 1, "components": [button]}]});
    let rooms = [HALL, Room::Thread(2), Room::PrivateThread(1), ANN.dm()];
    for room in rooms {
        let version = Version { params: params.clone(), ..Version::plain("A card") };
        let card = fake.ledger().lock().add(BOT, room, None, version);
        let reply = fake.ledger().lock().add(ANN, room, Some(card.id), Version::plain("Yes"));
        fake.deliver(&card, false);
        fake.deliver(&reply, true);
        fake.command(ANN, room, "run", "file_list");
        fake.press(ANN, &card, "a");
        serde_json::from_value::<Channel>(payload::channel(room)).unwrap();
    }
    serde_json::from_value::<CurrentUser>(payload::user(BOT)).unwrap();

    let events: Vec<Value> = fake.events();
    assert_eq!(events.len(), 4 + 4 * rooms.len());
    for frame in events {
        let parsed: GatewayEvent = serde_json::from_str(&frame.to_string()).unwrap();
        let known =
            matches!(&parsed, GatewayEvent::Dispatch(_, it) if !matches!(it, Event::Unknown(_)));
        assert!(known, "serenity cannot parse {frame}");
    }
}
