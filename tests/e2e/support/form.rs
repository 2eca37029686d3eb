//! The parameters of a request, whether it is JSON or a form with an upload.

use axum::body::Bytes;
use axum::extract::{FromRequest, Multipart, Request};
use serde_json::{Value, json};

/// A file in the form becomes the parameter `upload`, with its `field`, `name`, `text` and `bytes`.
pub async fn params(request: Request) -> Value {
    let kind = request.headers().get("content-type");
    if !kind.is_some_and(|it| it.as_bytes().starts_with(b"multipart/")) {
        let body = Bytes::from_request(request, &()).await.unwrap_or_default();
        return serde_json::from_slice(&body).unwrap_or_default();
    }
    let mut form = Multipart::from_request(request, &()).await.unwrap();
    let mut params = serde_json::Map::new();
    while let Some(field) = form.next_field().await.unwrap() {
        let key = field.name().unwrap().to_owned();
        let file = field.file_name().map(str::to_owned);
        let bytes = field.bytes().await.unwrap();
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let (key, value) = match (file, key.as_str()) {
            (Some(name), _) => (
                "upload".into(),
                json!({"field": key, "name": name, "text": text, "bytes": &bytes[..]}),
            ),
            (None, "payload_json") => {
                params.append(&mut serde_json::from_str(&text).unwrap());
                continue;
            }
            (None, "caption") => (key, text.into()),
            (None, _) => (key, serde_json::from_str(&text).unwrap_or(text.into())),
        };
        params.insert(key, value);
    }
    params.into()
}
