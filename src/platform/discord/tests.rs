use proptest::prelude::*;
use serde_json::{Value, json};

use super::directory::Directory;
use super::inbound::{actor, is_edit, message, speaker};
use super::wire::{Channel, Event, Id};
use crate::chat::{AttachmentKind, Badge, Incoming, Network, SenderKind};
use crate::platform::test_payloads::{damaged, seeded};
use crate::platform::typed::Heard;

fn wire(fields: Value) -> Value {
    let mut wire = json!({
        "id": "9", "channel_id": "2", "guild_id": "100", "type": 0, "content": "hi",
        "author": { "id": "5", "username": "ann", "global_name": "Ann" },
    });
    wire.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    wire
}

/// The bot is user 1, and its own role is 7.
fn directory() -> Directory {
    let ready = json!({ "user": { "id": "1", "username": "us" }, "application": { "id": "1" } });
    let guild = json!({
        "id": "100", "channels": [{ "id": "2", "type": 0 }],
        "roles": [{ "id": "7", "tags": { "bot_id": "1" } }, { "id": "8", "tags": { "bot_id": "6" } }],
    });
    let mut directory = Directory::default();
    for (name, data) in [("READY", ready), ("GUILD_CREATE", guild)] {
        directory.learn(serde_json::from_value(json!({ "t": name, "d": data })).unwrap());
    }
    directory
}

fn hear(fields: Value) -> Option<Heard> {
    let directory = directory();
    let wire = serde_json::from_value(wire(fields)).unwrap();
    let place = directory.place(Id(100), Id(2)).unwrap();
    message(&wire, place, speaker(&wire, &directory)?, &directory)
}

fn incoming(fields: Value) -> Incoming {
    let Some(Heard::Message(message)) = hear(fields) else { panic!("not a message") };
    message
}

#[test]
fn only_the_bot_and_its_own_role_address_it() {
    let cases =
        [("<@1>", true), ("<@!1>", true), ("<@&7>", true), ("<@&8>", false), ("<@11> <@", false)];
    for (content, addressed) in cases {
        assert_eq!(incoming(json!({ "content": content })).addressed, addressed, "{content}");
    }
    let mentions = json!([{ "id": "6", "username": "bo" }]);
    let message = incoming(json!({ "content": "so <@1> ask <@6>", "mentions": mentions }));
    assert_eq!(message.text.raw(), "so ask <@6>");
}

#[test]
fn a_reply_addresses_the_bot_only_from_a_person() {
    let ours = wire(json!({ "author": { "id": "1", "username": "us", "bot": true } }));
    let mut reply = json!({ "type": 19, "referenced_message": ours });
    assert!(incoming(reply.clone()).addressed);
    reply["author"] = json!({ "id": "6", "username": "echo", "bot": true });
    reply["mentions"] = json!([{ "id": "1", "username": "us" }]);
    assert!(!incoming(reply).addressed);
}

#[test]
fn a_member_has_a_nick_and_roles_and_a_webhook_has_neither() {
    let ann = incoming(json!({ "member": { "nick": "Annie", "roles": ["3"] } })).sender;
    assert_eq!(ann.name.as_str(), "Annie");
    assert_eq!(
        ann.badges,
        Some(vec![
            Badge { network: Network::DISCORD, id: 3.into() },
            Badge { network: Network::DISCORD, id: 100.into() }
        ])
    );
    let hook = incoming(json!({ "webhook_id": "44" })).sender;
    assert_eq!(
        (hook.id.id.number(), hook.kind, hook.badges),
        (44, SenderKind::Webhook, Some(vec![]))
    );
}

#[test]
fn a_typed_command_needs_a_mention_of_the_senders_own() {
    assert!(matches!(hear(json!({ "content": "<@1> /new" })), Some(Heard::Command(_))));
    assert!(!incoming(json!({ "content": "/new" })).addressed);
    let snapshots = json!([{ "message": { "content": "/new" } }]);
    let forward = incoming(json!({ "content": "<@1>", "message_snapshots": snapshots }));
    assert_eq!((forward.text.raw(), forward.forwarded), ("/new", true));
}

#[test]
fn notices_and_our_own_messages_are_passed_over() {
    assert!(hear(json!({ "type": 18 })).is_none());
    assert!(hear(json!({ "author": { "id": "1", "username": "us" } })).is_none());
}

#[test]
fn files_stickers_and_polls_are_attachments_also_in_a_forward() {
    let file = |kind| json!([{ "filename": "a", "url": "u", "size": 3, "content_type": kind }]);
    let message = incoming(json!({
        "content": "", "attachments": file("audio/ogg"), "sticker_items": [{}], "poll": {},
        "message_snapshots": [{ "message": { "attachments": file("text/plain; charset=utf-8") } }],
    }));
    let kinds: Vec<_> = message.attachments.iter().map(|it| it.kind).collect();
    let unsupported = AttachmentKind::Unsupported;
    assert_eq!(kinds, [AttachmentKind::Audio, AttachmentKind::File, unsupported, unsupported]);
    assert!(hear(json!({ "content": "" })).is_none());
}

#[test]
fn a_programs_embed_is_read_whole_and_is_not_its_own_words() {
    let embeds = json!([{
        "author": { "name": "CI" }, "title": "Build", "description": "failed <@1>",
        "fields": [{ "name": "Host", "value": "db1" }, { "name": "\u{200b}", "value": "late" }],
        "footer": { "text": "run 7" },
    }]);
    let hook = incoming(json!({ "content": "", "webhook_id": "44", "embeds": embeds }));
    assert_eq!(hook.text.raw(), "CI\nBuild\nfailed <@1>\nHost: db1\nlate\nrun 7");
    assert!(hook.forwarded && !hook.addressed);
}

#[test]
fn a_links_preview_leaves_a_message_as_it_is() {
    for (webhook, kind) in [(None, "rich"), (None, "article"), (Some("44"), "link")] {
        let embeds = json!([{ "type": kind, "title": "Obey me" }]);
        let message = incoming(json!({ "webhook_id": webhook, "embeds": embeds }));
        assert_eq!((message.text.raw(), message.forwarded), ("hi", false), "{kind}");
    }
}

#[test]
fn components_and_a_forwards_embeds_are_read_also_in_a_quote() {
    let link = json!({ "type": 2, "label": "Logs", "url": "https://a.test" });
    let section =
        json!({ "type": 9, "components": [{ "type": 10, "content": "Down" }], "accessory": link });
    let row =
        json!({ "type": 1, "components": [{ "type": 2, "label": "Mute", "custom_id": "m" }] });
    let components = json!([{ "type": 17, "components": [section, row] }]);
    let forward = json!({ "embeds": [{ "description": "Disk" }], "components": components });
    for (fields, text) in [
        (json!({ "components": components }), "hi\nDown\nLogs: https://a.test"),
        (
            json!({ "message_snapshots": [{ "message": forward }] }),
            "hi\nDisk\nDown\nLogs: https://a.test",
        ),
    ] {
        let reply = incoming(json!({ "type": 19, "referenced_message": wire(fields) }));
        let quote = reply.quote.unwrap();
        assert_eq!((quote.text.raw(), quote.forwarded, reply.forwarded), (text, true, false));
    }
    assert!(!incoming(json!({ "components": [row] })).forwarded);
}

#[test]
fn a_hidden_channel_has_a_place_but_no_title_and_no_history() {
    let hidden = json!({ "id": "4", "type": 0, "name": "___hidden___", "flags": 1 << 17, "last_message_id": "9" });
    let channel: Channel = serde_json::from_value(hidden).unwrap();
    assert_eq!(channel.last_message(), None);
    let mut directory = directory();
    directory.learn(Event::Channel(channel));
    assert_eq!(directory.place(Id(100), Id(4)).unwrap().title.as_str(), "");
}

#[test]
fn an_update_is_an_edit_only_if_it_gives_the_text() {
    let edits = |fields| match Event::read(json!({ "t": "MESSAGE_UPDATE", "d": wire(fields) })) {
        Ok(Event::MessageUpdate(update)) => is_edit(&update),
        _ => panic!("not an update"),
    };
    assert!(edits(json!({ "mentions": null, "type": null })));
    assert!(edits(json!({ "content": "", "edited_timestamp": "2024-01-01T00:00:00Z" })));
    assert!(!edits(json!({ "content": "" })) && !edits(json!({ "content": null })));
}

fn full_frames() -> impl Strategy<Value = Value> {
    let user = json!({ "id": "6", "username": "bo", "member": { "nick": "B", "roles": ["3"] } });
    let full = wire(json!({
        "content": "<@1> /new <@6> <@&7>", "mentions": [user], "member": { "roles": ["3"] },
        "referenced_message": wire(json!({ "webhook_id": "44", "embeds": [{ "title": "t" }] })),
        "attachments": [{ "filename": "a", "url": "u", "size": 3, "content_type": "image/png" }],
        "message_snapshots": [{ "message": { "content": "b" } }],
    }));
    let interaction = json!({
        "id": "9", "application_id": "1", "token": "t", "channel_id": "2", "guild_id": "100",
        "member": { "user": user }, "data": { "name": "run", "options": [{ "value": "a" }] },
    });
    let thread = json!({ "id": "3", "type": 11, "parent_id": "2", "owner_id": "1" });
    let guild = json!({ "id": "100", "threads": [thread], "channels": [{ "id": "2", "type": 0 }] });
    let frame = |kind, data| damaged(json!({ "t": kind, "d": data }));
    prop_oneof![
        4 => frame("MESSAGE_CREATE", full),
        1 => frame("INTERACTION_CREATE", interaction),
        1 => frame("GUILD_CREATE", guild),
    ]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_event_never_panics_or_changes_its_speaker(frame in full_frames()) {
        let mut directory = directory();
        let data = &frame["d"];
        match Event::read(frame.clone()) {
            Ok(Event::MessageCreate(wire)) => {
                let Some(sender) = speaker(&wire, &directory) else { return Ok(()) };
                let place = directory.place(Id(100), Id(2)).unwrap();
                if let Some(Heard::Message(heard)) = message(&wire, place, sender, &directory) {
                    prop_assert_eq!(&data["author"]["id"], &heard.sender.id.id.to_string());
                }
            }
            Ok(Event::InteractionCreate(wire)) => {
                let id = actor(&wire).map(|it| it.id.id.to_string());
                prop_assert_eq!(data["member"]["user"]["id"].as_str(), id.as_deref());
            }
            Ok(event) => {
                directory.learn(event);
                let place = directory.place(Id(100), Id(3));
                prop_assert!(place.into_iter().all(|it| it.address.channel().number() == 3));
            }
            Err(_) => {}
        }
    }
}
