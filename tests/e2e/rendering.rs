//! What people are shown of a model's Markdown.

use serde_json::json;

use crate::support::*;

on_both!(signs_in_an_answer_are_not_taken_for_markup);
on!([telegram] a_link_to_localhost_is_written_out);
on!([telegram] a_refused_link_costs_no_other_formatting);

async fn shown_for(w: &World, answer: &str) -> Post {
    w.start("").await;
    w.say(ANN).model([Reply::Text(answer.into())]).send();
    w.shown("Done").await
}

async fn signs_in_an_answer_are_not_taken_for_markup(w: World) {
    let post = shown_for(&w, "**体积：**3*4*5 in shop/__main__.py. Done").await;
    let expected = match w.chat.network() {
        "telegram" => "体积：3*4*5 in shop/__main__.py. Done",
        _ => r"**体积：**3\*4\*5 in shop/\_\_main\_\_.py. Done",
    };
    assert_eq!(post.text(), expected);
}

async fn a_link_to_localhost_is_written_out(w: World) {
    let post = shown_for(&w, "Open [it](http://localhost:5000/). Done").await;
    assert_eq!(post.text(), "Open it http://localhost:5000/. Done");
    assert_eq!(w.calls(Op::Send).len(), 1);
}

async fn a_refused_link_costs_no_other_formatting(w: World) {
    let post = shown_for(&w, "`@app` [it](https://a.invalid/) Done").await;
    assert_eq!(post.text(), "@app it Done\nhttps://a.invalid/");
    let code = |offset, length| json!({"type": "code", "offset": offset, "length": length});
    assert_eq!(post.latest().params["entities"], json!([code(0, 4), code(13, 18)]));
}
