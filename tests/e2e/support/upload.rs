//! Files that people attach.

use axum::body::Body;
use axum::response::{IntoResponse, Response};

#[derive(Clone, Debug)]
pub struct Upload {
    pub name: String,
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
    /// The download repeats `bytes` for ever, whatever size the message stated.
    pub endless: bool,
}

impl Upload {
    pub fn new(name: &str, media_type: &'static str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), media_type, bytes: bytes.into(), endless: false }
    }

    pub fn text(name: &str, text: &str) -> Self {
        Self::new(name, "text/plain", text)
    }

    pub fn download(self) -> Response {
        if !self.endless {
            return self.bytes.into_response();
        }
        let chunks = futures_util::stream::repeat(Ok::<_, std::convert::Infallible>(self.bytes));
        Body::from_stream(chunks).into_response()
    }
}
