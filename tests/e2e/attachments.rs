//! Files that people send, and replies that become one.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::support::discord::payload;
use crate::support::*;

on_both!(
    a_text_file_reaches_the_model_and_the_token_does_not,
    several_files_are_one_turn,
    a_picture_reaches_the_model_as_a_data_url,
    what_cannot_be_read_gets_a_notice,
    a_download_stops_at_its_limit_whatever_size_was_stated,
    a_very_long_reply_is_a_file,
);
on!([telegram] an_album_that_is_still_arriving_survives_a_crash);
on!([discord] no_file_is_fetched_from_another_host);

async fn a_text_file_reaches_the_model_and_the_token_does_not(w: World) {
    w.start("").await;
    let file = Upload::text("notes.txt", "The cellar is 北 of the well.");
    let prompt = w.request(&w.say(ANN).attach(file).answered().await).text();
    assert_has(&prompt, "notes.txt");
    assert_has(&prompt, "The cellar is 北 of the well.");
    assert_lacks(&prompt, w.chat.token().1);
}

async fn several_files_are_one_turn(w: World) {
    w.start("").await;
    let texts = ["first leaf", "second leaf", "third leaf"];
    let files = texts.map(|text| Upload::text("leaf.txt", text));
    files.into_iter().fold(w.say(ANN), |draft, it| draft.attach(it)).answered().await;
    let [request] = &w.model.requests()[..] else { panic!("not one request") };
    texts.iter().for_each(|it| assert_has(&request.text(), it));
    w.settle().await;
    assert_eq!(w.model.requests().len(), 3);
}

async fn a_picture_reaches_the_model_as_a_data_url(w: World) {
    w.start("model.vision = true").await;
    let bytes = b"\x89PNG\r\n\x1a\n and then the pixels";
    w.say(ANN).attach(Upload::new("picture.png", "image/png", *bytes)).send();
    let request = w.until("a request", || w.model.requests().pop()).await.body.to_string();
    assert_has(&request, &format!("data:image/png;base64,{}", STANDARD.encode(bytes)));
    assert_lacks(&request, w.chat.token().1);
}

async fn an_album_that_is_still_arriving_survives_a_crash(w: World) {
    w.start("").await;
    let polls = w.calls(Op::Poll).len();
    let files = [Upload::text("a.txt", "first leaf"), Upload::text("b.txt", "second leaf")];
    let question = files.into_iter().fold(w.say(ANN), |draft, it| draft.attach(it)).send();
    w.until("the next poll", || (w.calls(Op::Poll).len() > polls).then_some(())).await;
    w.restart().await;
    w.answer(&question).await;
    let prompt = w.request(&question).text();
    assert_has(&prompt, "first leaf");
    assert_has(&prompt, "second leaf");
}

async fn what_cannot_be_read_gets_a_notice(w: World) {
    w.start("").await;
    let cases = [
        (Upload::text("tome.txt", &"word ".repeat(5 << 20)), "tome.txt is too large"),
        (Upload::new("video", "video/mp4", [0; 9]), "I cannot read video"),
        (
            Upload::new("a.zip", "application/zip", *b"PK\x03\x04\x14\0\0\0\x08\0\xFF"),
            "I cannot read a.zip",
        ),
        (Upload::new("voice.ogg", "audio/ogg", *b"OggS"), "I cannot listen to voice.ogg"),
    ];
    for (file, notice) in cases {
        w.say(ANN).attach(file).answered().await;
        assert_has(&w.ever_shown(), notice);
    }
    assert_lacks(&w.model.ever_saw(), "word word");
}

async fn a_download_stops_at_its_limit_whatever_size_was_stated(w: World) {
    w.start("").await;
    let file = Upload { endless: true, ..Upload::text("short.txt", &"word ".repeat(9999)) };
    w.say(ANN).attach(file).answered().await;
    assert_has(&w.ever_shown(), "short.txt is too large");
}

async fn no_file_is_fetched_from_another_host(w: World) {
    w.start("").await;
    let elsewhere = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    elsewhere.set_nonblocking(true).unwrap();
    let url = format!("http://{}/a.txt", elsewhere.local_addr().unwrap());
    let post = w.chat.ledger().lock().add(ANN, HALL, None, Version::plain("Read this"));
    let mut event = payload::message_event(&w.chat.ledger().lock(), &post, true);
    event["attachments"] = vec![payload::attachment(&Upload::text("a.txt", "a"), &url)].into();
    w.chat.raw_event("MESSAGE_CREATE", event);
    w.shown("I could not open a.txt").await;
    assert!(elsewhere.accept().is_err());
}

async fn a_very_long_reply_is_a_file(w: World) {
    w.start("").await;
    let text = (0..300).map(|n| format!("{n}门{}", "o".repeat(90))).collect::<Vec<_>>().join(" ");
    let question = w.say(ANN).at(Room::Thread(1)).model([Reply::Text(text.clone())]).send();
    let post = w.shown("in this file").await;
    let upload = &post.latest().params["upload"];
    assert_eq!((&upload["name"], &upload["text"]), (&"answer.md".into(), &text.into()));
    assert_eq!(post.room, question.post.room);
}
