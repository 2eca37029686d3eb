//! What real model servers demand, and what their faults mean.

use std::sync::Arc;

use axum::http::{HeaderMap, StatusCode};
use axum::routing::post;
use axum::{Json, Router};
use base64::prelude::{BASE64_STANDARD, Engine};
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::support::*;

on!([telegram] a_chat_config_moves_to_responses_when_the_server_demands_it);
on!([telegram] thinking_that_uses_up_the_default_cap_gets_more_room);
on!([telegram] wrong_request_settings_are_config_mistakes);
on!([telegram] a_tool_that_the_server_refuses_is_left_out);
on!([telegram] the_last_tools_go_when_the_server_takes_too_few);
on!([telegram] a_quoted_number_is_converted_before_the_rules_see_it);
on!([telegram] a_fault_of_the_set_up_erases_nothing);
on!([telegram] only_the_refused_result_is_set_aside);
on!([telegram] only_the_refused_remarks_are_set_aside);
on!([telegram] only_the_refused_picture_is_set_aside);
on!([telegram] pictures_that_are_too_many_together_cost_only_the_oldest);
on!([telegram] a_prompt_that_is_cut_silently_is_made_to_fit);
on!([telegram] an_undercounted_chat_is_summarised_earlier);
on!([telegram] markup_for_the_server_is_never_shown);
on!([telegram] a_picture_from_a_tool_reaches_the_model);
on_both!(a_quoted_picture_is_seen_until_its_sender_is_forgotten);

const TABOO: &str = "hemlock";

fn holds(body: &Value, text: &str) -> bool {
    body.to_string().contains(text)
}

fn picture(pixels: &str) -> Upload {
    Upload::new("a.png", "image/png", [b"\x89PNG\r\n\x1a\n", pixels.as_bytes()].concat())
}

fn encoded(picture: &Upload) -> String {
    BASE64_STANDARD.encode(&picture.bytes)
}

/// Sends a picture and waits for the answer. The scripted model finds no tag beside a picture.
async fn show(w: &World, pictures: &[&Upload]) -> Value {
    let before = w.posts_with("Noted.").len();
    pictures.iter().fold(w.say(ANN), |draft, it| draft.attach(Upload::clone(it))).send();
    w.until("an answer", || (w.posts_with("Noted.").len() > before).then_some(())).await;
    w.model.requests().pop().unwrap().body
}

/// A server that answers each POST to `path` with what `answer` makes of its body.
fn route(path: &str, answer: impl Fn(Value) -> Value + Clone + Send + Sync + 'static) -> Router {
    Router::new()
        .route(path, post(move |Json(body): Json<Value>| async move { Json(answer(body)) }))
}

async fn a_chat_config_moves_to_responses_when_the_server_demands_it(w: World) {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let record = seen.clone();
    let respond = move |headers: HeaderMap, Json(body): Json<Value>| async move {
        let output = match holds(&body, "function_call_output") {
            false => json!([
                {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"},
                {"type": "function_call", "call_id": "c", "name": UNLOCK, "arguments": r#"{"door": "front"}"#},
            ]),
            true => {
                json!([{"type": "message", "content": [{"type": "output_text", "text": "It is open."}]}])
            }
        };
        record.lock().push((headers, body));
        let end = json!({"type": "response.completed", "response": {"status": "completed", "output": output}});
        format!("data: {end}\n\n")
    };
    let demand = "Function tools with reasoning_effort are not supported for m in \
                  /v1/chat/completions. To use function tools, use /v1/responses.";
    let refuse =
        async move || (StatusCode::BAD_REQUEST, Json(json!({"error": {"message": demand}})));
    let routes = Router::new()
        .route("/v1/responses", post(respond))
        .route("/v1/chat/completions", post(refuse));
    let address = serve(|_| routes).await;
    w.start(&format!(
        "[model]\nurl = 'http://{address}/v1'\nreasoning_effort = 'low'\n\
         extra = {{ top_k = 20, reasoning = {{ summary = 'auto' }} }}\n\
         headers = {{ X-Title = 'manor' }}\nsecret_headers = {{ api-key = 'MODEL_KEY' }}\n{ALLOW}"
    ))
    .await;
    w.say(ANN).send();
    w.shown("It is open.").await;
    assert_eq!(w.door.unlocked(), ["front"]);
    let (headers, body) = seen.lock().pop().unwrap();
    assert_eq!(headers["x-title"], "manor");
    assert_eq!(headers["api-key"], World::MODEL_KEY);
    assert_eq!(body["store"], false);
    assert_eq!(body["top_k"], 20);
    assert_eq!(body["reasoning"], json!({"effort": "low", "summary": "auto"}));
    assert_eq!(body["input"][1]["encrypted_content"], "sealed");
}

async fn thinking_that_uses_up_the_default_cap_gets_more_room(w: World) {
    let routes = route("/v1/messages", |body| {
        let (block, stop) = match body["max_tokens"].as_u64().unwrap() {
            ..6000 => (json!({"type": "thinking", "thinking": "", "signature": "s"}), "max_tokens"),
            _ => (json!({"type": "text", "text": "Forty-two."}), "end_turn"),
        };
        json!({"type": "message", "content": [block], "stop_reason": stop})
    });
    let model = format!("[model]\napi = 'anthropic'\nurl = 'http://{}'\n", serve(|_| routes).await);
    w.start(&model).await;
    assert_eq!(w.notice(&w.say(ANN).send()).await.text(), "Forty-two.");

    w.start(&format!("{model}max_tokens = 100")).await;
    assert_has(w.notice(&w.say(ANN).send()).await.text(), "length limit");
    assert_has(&w.install.log(), "raise `max_tokens`");
}

async fn wrong_request_settings_are_config_mistakes(w: World) {
    for (config, complaint) in [
        ("model.extra = { messages = [] }", "`extra` cannot set `messages`"),
        ("model.headers = { 'X Title' = 'a' }", "the header `X Title` cannot be sent"),
        ("model.secret_headers = { api-key = 'NO_SUCH' }", "NO_SUCH is not set"),
    ] {
        w.configure(config);
        assert_has(&w.install.check().await.output, complaint);
    }
}

async fn a_tool_that_the_server_refuses_is_left_out(w: World) {
    w.model.refuse_when("Cannot convert a schema.", |body| holds(&body["tools"], INTERCOM));
    w.start(ALLOW).await;
    let first = w.say(ANN).model([unlock("front")]).answered().await;
    assert_eq!(w.door.unlocked(), ["front"]);
    assert!(!w.request(&first).tools().contains(&INTERCOM.into()));
    assert_has(&w.install.log(), "not offered this tool");
    assert_eq!(w.requests(&w.say(ANN).answered().await).len(), 1);

    let doctor = w.install.run(&["doctor"], "").await;
    assert_has(&doctor.output, &format!("Tool {INTERCOM}"));
}

async fn the_last_tools_go_when_the_server_takes_too_few(w: World) {
    let complaint = "Invalid 'tools': array too long. Expected an array with maximum length 2.";
    w.model.refuse_when(complaint, |body| body["tools"].get(2).is_some());
    w.start(&format!("{ALLOW}[[rules]]\ntools = ['file_read']\naction = 'allow'")).await;
    let tools = w.request(&w.say(ANN).answered().await).tools();
    assert_eq!((tools.len(), tools[0].as_str()), (2, "file_read"));
}

async fn a_quoted_number_is_converted_before_the_rules_see_it(w: World) {
    w.start("[[rules]]\ntools = ['history_read']\naction = 'ask'\napprovers = ['admin']").await;
    let card = w.say(ANN).model([call("history_read", json!({"id": "12"}))]).card().await;
    assert_has(card.text(), "id: 12");
}

async fn a_fault_of_the_set_up_erases_nothing(w: World) {
    w.start(ALLOW).await;
    let faults: [fn(&Value) -> bool; 3] =
        [|_| true, |body| body["tools"].is_array(), |body| body["messages"].get(2).is_some()];
    w.say(ANN).answered().await;
    for is_bad in faults {
        w.model.refuse_when("Something that no table of ours knows.", is_bad);
        let failed = w.say(ANN).send();
        let notice = w.notice(&failed).await;
        assert_has(notice.text(), "set-up");
        assert_lacks(notice.text(), "again");
        w.model.refuse_when("", |_| false);
        let request = w.request(&w.say(BOB).answered().await);
        assert_has(&request.text(), &failed.tag);
        assert!(request.tools().contains(&UNLOCK.into()));
    }
}

async fn only_the_refused_result_is_set_aside(w: World) {
    w.model.refuse_when("Flagged by moderation.", |body| holds(body, "The hemlock door"));
    w.start(ALLOW).await;
    let question = w.say(ANN).model([unlock("front"), unlock(TABOO)]).answered().await;
    let prompt = w.request(&w.say(BOB).answered().await).text();
    assert_has(&prompt, &question.tag);
    assert_has(&prompt, "The front door is unlocked");
    assert_has(&prompt, "provider refused this");
    assert_eq!(w.door.unlocked(), ["front", TABOO]);
}

async fn only_the_refused_remarks_are_set_aside(w: World) {
    w.model.refuse_when("A filter with words of its own.", |body| holds(body, TABOO));
    w.start("chats.'$HALL'.listen = true").await;
    let remarks =
        [TABOO, "pears", TABOO, "plums"].map(|it| w.say(BOB).without_mention().text(it).send());
    let prompt = w.request(&w.say(ANN).answered().await).text();
    assert_eq!(remarks.map(|it| prompt.contains(&it.tag)), [false, true, false, true]);
    assert_eq!(w.posts().len(), 1);
}

async fn only_the_refused_picture_is_set_aside(w: World) {
    let [tall, good, later] = ["tall", "good", "later"].map(picture);
    let refused = encoded(&tall);
    w.model.refuse_when("An image is too tall.", move |body| holds(body, &refused));
    w.start("").await;
    let first = show(&w, &[&tall, &good]).await;
    assert!(holds(&first, &encoded(&good)) && holds(&first, "a picture that your server refused"));
    let before = w.model.requests().len();
    let second = show(&w, &[&later]).await;
    assert!(holds(&second, &encoded(&good)) && holds(&second, &encoded(&later)));
    assert_eq!(w.model.requests().len(), before + 1);
}

async fn pictures_that_are_too_many_together_cost_only_the_oldest(w: World) {
    let too_many = |body: &Value| body.to_string().matches("data:image").count() > 1;
    w.model.refuse_when("At most 1 image may be provided.", too_many);
    w.start("").await;
    show(&w, &[&picture("old")]).await;
    let new = picture("new");
    assert!(holds(&show(&w, &[&new]).await, &encoded(&new)));
}

/// A server that reports what `count` makes of the words in a prompt. Returns its config, and the
/// number of words in each prompt.
async fn counting(count: fn(usize) -> usize) -> (String, Arc<Mutex<Vec<usize>>>) {
    let sizes = Arc::new(Mutex::new(Vec::new()));
    let record = sizes.clone();
    let routes = route("/v1/chat/completions", move |body| {
        let words = body["messages"].to_string().split(' ').count();
        record.lock().push(words);
        json!({"choices": [{"message": {"content": "Fine."}}], "usage": {"prompt_tokens": count(words)}})
    });
    (format!("model.url = 'http://{}/v1'\n", serve(|_| routes).await), sizes)
}

async fn chatter(w: &World, messages: usize) {
    for _ in 0..messages {
        let question = w.say(ANN).text(&"the boats came in ".repeat(100)).send();
        assert_eq!(w.notice(&question).await.text(), "Fine.");
    }
}

async fn a_prompt_that_is_cut_silently_is_made_to_fit(w: World) {
    let (config, sizes) = counting(|words| words.min(4000)).await;
    w.start(&config).await;
    chatter(&w, 16).await;
    assert_has(&w.install.log(), "OLLAMA_CONTEXT_LENGTH");
    assert!(sizes.lock().last().unwrap() < &4000);
}

async fn an_undercounted_chat_is_summarised_earlier(w: World) {
    let (config, sizes) = counting(|words| words * 4).await;
    w.start(&format!("{config}model.context_tokens = 12000")).await;
    chatter(&w, 12).await;
    assert!(sizes.lock().iter().all(|words| words * 4 < 12_000), "{:?}", sizes.lock());
}

async fn markup_for_the_server_is_never_shown(w: World) {
    w.start(&format!("chats.'$HALL'.answer = 'always'\n{ALLOW}")).await;
    let says = |text: &str| [Reply::Text(text.into())];
    let written =
        format!(r#"<tool_call>{{"name": "{UNLOCK}", "arguments": {{"door": "a"}}}}</tool_call>"#);
    let garbled = w.say(ANN).model(says(&written)).send();
    assert_has(w.notice(&garbled).await.text(), "nothing ran");
    for silence in ["**[SILENT]**", "*Silent.*"] {
        w.say(ANN).without_mention().model(says(silence)).send();
    }
    let stopped = w.say(ANN).model(says("It is shut.<|im_end|>")).send();
    assert_eq!(w.notice(&stopped).await.text(), "It is shut.");
    assert_eq!(w.posts().len(), 2);
    assert_eq!(w.door.unlocked(), [""; 0]);
}

async fn a_picture_from_a_tool_reaches_the_model(w: World) {
    let routes = route("/mcp", |request| {
        let result = match request["method"].as_str().unwrap() {
            "initialize" => json!({
                "protocolVersion": "2025-11-25", "capabilities": {"tools": {}},
                "serverInfo": {"name": "camera", "version": "1"},
            }),
            "tools/list" => json!({"tools": [{"name": "look", "inputSchema": {"type": "object"}}]}),
            "tools/call" => {
                let data =
                    encoded(&picture(request["params"]["arguments"]["at"].as_str().unwrap()));
                json!({"content": [{"type": "image", "mimeType": "image/png", "data": data}]})
            }
            _ => {
                return json!({"jsonrpc": "2.0", "id": request["id"], "error": {"code": -32601, "message": "no"}});
            }
        };
        json!({"jsonrpc": "2.0", "id": request["id"], "result": result})
    });
    let server =
        format!("[mcp.home]\nurl = 'http://{}/mcp'\ntrusted = true\n", serve(|_| routes).await);
    let look = |at| [call("home__look", json!({"at": at}))];
    let is_seen = |at| {
        w.model.requests().iter().any(|it| holds(&it.body, &encoded(&picture(at)))).then_some(())
    };

    w.start(&format!("{server}{ASK}")).await;
    let card = w.say(ANN).model(look("gate")).card().await;
    w.press(ADMIN, &card, "Approve").await;
    w.until("the approved call's picture", || is_seen("gate")).await;

    w.start(&format!("{server}{ALLOW}")).await;
    w.say(ANN).at(YARD).model(look("well")).send();
    w.until("the allowed call's picture", || is_seen("well")).await;
}

async fn a_quoted_picture_is_seen_until_its_sender_is_forgotten(w: World) {
    w.start("").await;
    let beetle = picture("beetle");
    let posted = w.say(BOB).without_mention().attach(beetle.clone()).send();
    w.say(ANN).replying_to(&posted.post).send();
    w.shown("Noted.").await;
    assert!(holds(&w.model.requests()[0].body, &encoded(&beetle)));

    w.command(BOB, HALL, "/forget").await;
    let later = w.request(&w.say(ANN).answered().await).body;
    assert!(!holds(&later, &encoded(&beetle)) && !holds(&later, "a.png"));
}
