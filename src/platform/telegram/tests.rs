use proptest::prelude::*;
use serde_json::{Value, json};

use super::inbound::{edit, message, migration, press};
use super::wire::{Me, Update};
use crate::chat::{AttachmentKind, CommandName, Incoming, SenderKind};
use crate::platform::mutate::{damaged, seeded};
use crate::platform::typed::Heard;

fn me() -> Me {
    Me { id: 1, username: "our_bot".into(), can_read_all_group_messages: None }
}

fn wire(fields: Value) -> Value {
    let mut wire = json!({
        "message_id": 9, "date": 1, "from": { "id": 5, "first_name": "Ann" },
        "chat": { "id": -100, "type": "supergroup", "title": "Ops" },
    });
    wire.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    wire
}

fn hear(fields: Value) -> Option<Heard> {
    message(&serde_json::from_value(wire(fields)).unwrap(), &me())
}

fn incoming(fields: Value) -> Incoming {
    let Some(Heard::Message(message)) = hear(fields) else { panic!("not a message") };
    message
}

#[test]
fn a_mention_is_found_by_utf16_offset_and_whole_name() {
    let at = |length| json!([{ "type": "mention", "offset": 3, "length": length }]);
    let ours = incoming(json!({ "caption": "😀 @OUR_bot hi", "caption_entities": at(8) }));
    assert_eq!((ours.text.raw(), ours.addressed), ("😀 hi", true));
    assert!(!incoming(json!({ "text": "😀 @our_bot2", "entities": at(9) })).addressed);
    assert!(!incoming(json!({ "text": "😀", "entities": at(usize::MAX) })).addressed);
}

#[test]
fn only_our_own_unforwarded_commands_are_commands() {
    let command = |text| match hear(json!({ "text": text })) {
        Some(Heard::Command(it)) => Some((it.name, it.argument.raw().to_owned())),
        _ => None,
    };
    assert_eq!(command("/deny@Our_Bot  a b"), Some((CommandName::Deny, "a b".into())));
    assert_eq!(command("/start"), Some((CommandName::Help, String::new())));
    assert!(hear(json!({ "text": "/new@other_bot" })).is_none());
    assert_eq!(incoming(json!({ "text": "/shrug" })).text.raw(), "/shrug");
    assert!(incoming(json!({ "text": "/new", "forward_origin": {} })).forwarded);
}

#[test]
fn a_topics_root_is_no_quote_and_a_reply_chain_is_no_topic() {
    let ours = wire(json!({ "message_id": 4, "from": { "id": 1, "is_bot": true } }));
    let mut reply = json!({ "text": "a", "message_thread_id": 4, "reply_to_message": ours });
    let chained = incoming(reply.clone());
    assert_eq!((chained.place.address.thread, chained.addressed), (None, true));

    let mut from_a_bot = reply.clone();
    from_a_bot["from"] = json!({ "id": 6, "is_bot": true });
    assert!(!incoming(from_a_bot).addressed);

    reply["is_topic_message"] = true.into();
    let topical = incoming(reply);
    assert_eq!((topical.place.address.thread, topical.addressed), (Some(4), false));
    assert_eq!(topical.quote, None);
}

#[test]
fn an_anonymous_admin_is_the_chat_and_a_dm_is_named_after_its_person() {
    let chat = json!({ "id": -100, "type": "supergroup", "title": "Ops" });
    let sender = incoming(json!({ "text": "a", "sender_chat": chat })).sender;
    assert_eq!((sender.id.id, sender.kind), (-100, SenderKind::Anonymous));

    let dm = incoming(json!({ "text": "a", "chat": { "id": 5, "type": "private" } }));
    assert_eq!((dm.place.title.as_str(), dm.addressed), ("Ann", true));
    assert_eq!(dm.sender.badges, Some(Vec::new()));
}

#[test]
fn a_forward_names_who_wrote_it_and_stays_the_forwarders_message() {
    let channel = json!({ "id": -7, "type": "channel", "title": "News" });
    let cases = [
        (json!({ "sender_user": { "id": 6, "first_name": "Bo" } }), "Bo (telegram:6)"),
        (json!({ "sender_user_name": "Bo\nBo" }), "Bo Bo (account hidden)"),
        (json!({ "chat": channel }), "News (telegram:-7)"),
    ];
    for (origin, author) in cases {
        let forward = incoming(json!({ "text": "a", "forward_origin": origin }));
        assert_eq!(forward.text.raw(), format!("Forwarded from {author}:\na"));
        assert_eq!((forward.sender.id.id, forward.forwarded), (5, true));
    }
}

#[test]
fn a_linked_channels_post_is_the_channels_and_is_no_command() {
    let post = incoming(json!({
        "text": "/new", "from": { "id": 777_000, "first_name": "Telegram" },
        "sender_chat": { "id": -7, "type": "channel" }, "is_automatic_forward": true,
    }));
    assert_eq!((post.sender.id.id, post.sender.kind), (-7, SenderKind::Anonymous));
    assert!(post.forwarded && !post.addressed);
}

#[test]
fn a_quote_is_the_part_picked_out_if_its_author_wrote_that() {
    let quoted = |part| {
        let parent = wire(json!({ "text": "one two" }));
        let reply = json!({ "text": "a", "reply_to_message": parent, "quote": { "text": part } });
        incoming(reply).quote.unwrap().text.raw().to_owned()
    };
    assert_eq!([quoted("two"), quoted("three")], ["two", "one two"]);

    let origin = json!({ "sender_user": { "id": 1, "first_name": "Us" } });
    let reply = incoming(json!({
        "text": "a", "external_reply": { "origin": origin }, "quote": { "text": "b" },
    }));
    let quote = reply.quote.unwrap();
    assert_eq!(quote.text.raw(), "Forwarded from Us (telegram:1):\nb");
    assert!(quote.forwarded && !reply.addressed);
}

#[test]
fn each_kind_of_media_is_one_attachment() {
    let sizes = json!([{ "file_id": "f", "width": 800 }, { "file_id": "small", "width": 90 }]);
    let file = json!({ "file_id": "f" });
    let typed = |name, kind| json!({ "file_id": "f", "file_name": name, "mime_type": kind });
    let cases = [
        (json!({ "photo": sizes }), "photo.jpg", AttachmentKind::Image),
        (json!({ "voice": file }), "voice.ogg", AttachmentKind::Voice),
        (json!({ "document": typed("a.wav", "audio/wav") }), "a.wav", AttachmentKind::Voice),
        (json!({ "document": typed("a.ts", "video/mp2t") }), "a.ts", AttachmentKind::File),
        (json!({ "animation": {}, "document": file }), "animation", AttachmentKind::Unsupported),
        (json!({ "poll": {} }), "poll", AttachmentKind::Unsupported),
    ];
    for (fields, name, kind) in cases {
        let [found] = &incoming(fields).attachments[..] else { panic!("not one {name}") };
        assert_eq!((found.name.as_str(), found.kind), (name, kind));
        assert!(kind == AttachmentKind::Unsupported || found.handle == "f");
    }
}

#[test]
fn notices_and_what_the_group_cannot_see_are_passed_over() {
    let inbox = json!({ "id": -100, "type": "supergroup", "is_direct_messages": true });
    assert!(hear(json!({ "new_chat_members": [] })).is_none());
    assert!(hear(json!({ "text": "a", "message_id": 0 })).is_none());
    assert!(hear(json!({ "text": "a", "chat": inbox })).is_none());
}

fn full_update() -> Value {
    let user = json!({ "id": 1, "is_bot": true, "first_name": "Us" });
    let full = wire(json!({
        "text": "😀 @our_bot hi", "message_thread_id": 4, "is_topic_message": true,
        "entities": [
            { "type": "mention", "offset": 3, "length": 8 },
            { "type": "text_mention", "offset": 12, "length": 2, "user": user },
        ],
        "reply_to_message": wire(json!({ "caption": "a b", "from": user })), "quote": { "text": "b" },
        "forward_origin": { "sender_user_name": "Bo" }, "migrate_to_chat_id": -5,
        "photo": [{ "file_id": "f", "width": 9, "file_size": 9 }],
    }));
    let query = json!({ "id": "q", "from": user, "message": wire(json!({})), "data": "d" });
    json!({ "message": full, "callback_query": query })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_update_never_panics_or_changes_its_speaker(raw in damaged(full_update())) {
        let Ok(update) = serde_json::from_value::<Update>(raw.clone()) else { return Ok(()) };
        if let Some(press) = update.callback_query.as_ref().and_then(press) {
            prop_assert_eq!(&raw["callback_query"]["from"]["id"], press.sender.id.id);
        }
        let Some(wire) = &update.message else { return Ok(()) };
        let speaker = message(wire, &me()).map(|heard| match heard {
            Heard::Message(it) => it.sender,
            Heard::Command(it) => it.sender,
        });
        for sender in speaker.into_iter().chain(edit(wire, &me()).map(|it| it.sender)) {
            prop_assert_eq!(&raw["message"]["from"]["id"], sender.id.id);
        }
        prop_assert_eq!(migration(wire).is_some(), raw["message"]["migrate_to_chat_id"].is_i64());
    }
}
