use proptest::prelude::*;
use serde_json::{Value, json};

use super::inbound::{edit, message, migration, press};
use super::wire::{Me, Update};
use crate::chat::{AttachmentKind, CommandName, Incoming, SenderKind};
use crate::platform::test_payloads::{damaged, seeded};
use crate::platform::typed::Heard;

fn me() -> Me {
    Me {
        id: 1,
        username: "our_bot".into(),
        active_usernames: Some(vec!["second".into()]),
        ..Me::default()
    }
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
fn a_name_that_the_client_filled_in_shows_as_an_id() {
    let mention = |offset| json!({ "type": "text_mention", "offset": offset, "length": 3, "user": { "id": 8, "first_name": "Eve" } });
    let message =
        incoming(json!({ "text": "ask Eve or her", "entities": [mention(4), mention(11)] }));
    assert_eq!(message.text.raw(), "ask <@8> or her");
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
    assert_eq!((topical.place.address.thread, topical.addressed), (Some(4.into()), false));
    assert_eq!(topical.quote, None);
}

#[test]
fn an_anonymous_admin_is_the_chat_and_a_dm_is_named_after_its_person() {
    let chat = json!({ "id": -100, "type": "supergroup", "title": "Ops" });
    let sender = incoming(json!({ "text": "a", "sender_chat": chat })).sender;
    assert_eq!((sender.id.id.number(), sender.kind), (-100, SenderKind::Anonymous));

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
        assert_eq!((forward.sender.id.id.number(), forward.forwarded), (5, true));
    }
}

#[test]
fn a_linked_channels_post_is_the_channels_and_is_no_command() {
    let post = incoming(json!({
        "text": "/new", "from": { "id": 777_000, "first_name": "Telegram" },
        "sender_chat": { "id": -7, "type": "channel" }, "is_automatic_forward": true,
    }));
    assert_eq!((post.sender.id.id.number(), post.sender.kind), (-7, SenderKind::Anonymous));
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
        (json!({ "document": typed("a.wav", "audio/wav") }), "a.wav", AttachmentKind::Audio),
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

#[test]
fn a_linked_channels_post_addresses_nobody() {
    let mention = json!([{ "type": "mention", "offset": 0, "length": 8 }]);
    let post =
        json!({ "text": "@our_bot /new", "entities": mention, "is_automatic_forward": true });
    assert!(!incoming(post).addressed);
    assert!(!incoming(json!({ "text": "/x@our_bot", "is_automatic_forward": true })).addressed);
}

#[test]
fn every_username_is_the_bots() {
    let mention = json!([{ "type": "mention", "offset": 0, "length": 7 }]);
    assert!(incoming(json!({ "text": "@Second hi", "entities": mention })).addressed);
    assert!(matches!(hear(json!({ "text": "/new@second" })), Some(Heard::Command(_))));
}

#[test]
fn a_link_shows_its_address_in_captions_and_quotes() {
    let link =
        |offset, url| json!({ "type": "text_link", "offset": offset, "length": 3, "url": url });
    let links = [link(3, "https://a.test/"), link(7, "https://b.test/")];
    let parent = json!({ "caption": "😀 one two", "caption_entities": links });
    let whole = "😀 one (https://a.test/) two (https://b.test/)";
    assert_eq!(incoming(parent.clone()).text.raw(), whole);

    let mut reply = json!({ "text": "a", "reply_to_message": wire(parent) });
    assert_eq!(incoming(reply.clone()).quote.unwrap().text.raw(), whole);
    reply["quote"] = json!({ "text": "two" });
    assert_eq!(incoming(reply).quote.unwrap().text.raw(), "two (https://b.test/)");
}

#[test]
fn a_quote_brings_its_file_even_with_no_text() {
    let photo = json!([{ "file_id": "f" }]);
    let here = json!({ "text": "a", "reply_to_message": wire(json!({ "photo": photo })) });
    let elsewhere = json!({ "text": "a", "external_reply": { "origin": {}, "photo": photo } });
    for reply in [here, elsewhere] {
        let [file] = &incoming(reply).quote.unwrap().attachments[..] else { panic!("not one") };
        assert_eq!((file.kind, file.handle.as_str()), (AttachmentKind::Image, "f"));
    }
}

fn rich() -> Value {
    let mention = json!({ "type": "mention", "text": "@our_bot", "username": "our_bot" });
    let link = json!({ "type": "url", "text": { "type": "bold", "text": "this" }, "url": "https://a.test/" });
    let item = json!({ "label": "1.", "has_checkbox": true, "blocks": [{ "text": link }] });
    json!({ "blocks": [
        { "type": "heading", "text": ["😀 ", mention, " Plan"] },
        { "type": "list", "items": [item] },
        { "type": "table", "cells": [[{ "text": "a" }, {}, { "text": "b" }], [{ "text": "c" }]] },
        { "type": "pre", "language": "sh", "text": "ls" },
        { "type": "from_the_future", "summary": "More", "blocks": [7, { "expression": "x^2" }] },
        { "type": "photo", "photo": [{ "file_id": "f" }], "caption": { "text": "A cat" } },
    ] })
}

#[test]
fn a_rich_message_is_read_when_sent_edited_forwarded_or_quoted() {
    let rest = "Plan\n1. [ ] this (https://a.test/)\na |  | b\nc\n```sh\nls\n```\nMore\nx^2\nA cat";
    let fields = json!({ "rich_message": rich() });
    let sent = incoming(fields.clone());
    assert_eq!((sent.text.raw(), sent.addressed), (&*format!("😀 {rest}"), true));
    assert_eq!(sent.attachments[0].handle, "f");
    assert_eq!(edit(&serde_json::from_value(wire(fields.clone())).unwrap(), &me()), Some(sent));

    let origin = json!({ "sender_user_name": "Bo" });
    let forward = incoming(json!({ "rich_message": rich(), "forward_origin": origin }));
    assert_eq!(forward.text.raw(), format!("Forwarded from Bo (account hidden):\n😀 {rest}"));

    let mut reply = json!({ "text": "a", "reply_to_message": wire(fields) });
    assert_eq!(incoming(reply.clone()).quote.unwrap().text.raw(), format!("😀 @our_bot {rest}"));
    reply["quote"] = json!({ "rich_texts": [{ "type": "bold", "text": "this" }] });
    assert_eq!(incoming(reply).quote.unwrap().text.raw(), "this (https://a.test/)");
}

#[test]
fn a_rich_message_that_is_too_deep_is_cut_or_cannot_be_read() {
    let nested = |depth| {
        let tree = format!(r#"{{"blocks":["a",{}"b"{}]}}"#, "[".repeat(depth), "]".repeat(depth));
        let raw = wire(json!({ "rich_message": "TREE" })).to_string().replace("\"TREE\"", &tree);
        edit(&serde_json::from_str(&raw).unwrap(), &me()).unwrap()
    };
    assert_eq!(nested(110).text.raw(), "a\n…");
    assert_eq!(nested(10_000).attachments[0].kind, AttachmentKind::Unsupported);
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
    fn a_damaged_rich_message_is_still_its_senders_message(tree in damaged(rich())) {
        prop_assume!(!tree.is_null());
        prop_assert_eq!(incoming(json!({ "rich_message": tree })).sender.id.id.number(), 5);
    }

    #[test]
    fn a_damaged_update_never_panics_or_changes_its_speaker(raw in damaged(full_update())) {
        let Ok(update) = serde_json::from_value::<Update>(raw.clone()) else { return Ok(()) };
        if let Some(press) = update.callback_query.as_ref().and_then(press) {
            prop_assert_eq!(&raw["callback_query"]["from"]["id"], press.sender.id.id.number());
        }
        let Some(wire) = &update.message else { return Ok(()) };
        let speaker = message(wire, &me()).map(|heard| match heard {
            Heard::Message(it) => it.sender,
            Heard::Command(it) => it.sender,
        });
        for sender in speaker.into_iter().chain(edit(wire, &me()).map(|it| it.sender)) {
            prop_assert_eq!(&raw["message"]["from"]["id"], sender.id.id.number());
        }
        prop_assert_eq!(migration(wire).is_some(), raw["message"]["migrate_to_chat_id"].is_i64());
    }
}
