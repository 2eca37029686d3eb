//! One HTTP exchange with a platform, and what a failure says about its effect.

use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::{Client, RequestBuilder, StatusCode, redirect};

use crate::chat::{SendError, Stopped};
use crate::config::WebUrl;
use crate::net;

pub const TIMEOUT: Duration = Duration::from_secs(15);
/// Well above a full batch of the largest updates.
const BODY_LIMIT: usize = 32 << 20;
const LONGEST_WAIT: Duration = Duration::from_secs(24 * 3600);

/// A client for a platform's API or files at `api`.
pub fn client(api: &WebUrl) -> Result<Client, Stopped> {
    net::proxy_for(api.as_url()).map_err(|mistake| Stopped(mistake.to_string()))?;
    // A redirect would carry the token to another address.
    let builder =
        net::platform_client(api.as_url()).redirect(redirect::Policy::none()).timeout(TIMEOUT);
    builder
        .build()
        .map_err(|error| Stopped(format!("cannot set up HTTP: {}", net::describe(error))))
}

/// A platform's whole response.
pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    /// Sends `request` and reads its response.
    pub async fn fetch(request: RequestBuilder) -> Result<Self, SendError> {
        let mut response = request.send().await.map_err(|error| {
            if error.is_connect() {
                SendError::Busy { reason: net::describe(error), retry_after: None }
            } else {
                SendError::Unknown(net::describe(error))
            }
        })?;
        let status = response.status();
        let headers = std::mem::take(response.headers_mut());
        let body = match net::read_up_to(response, BODY_LIMIT).await {
            Ok((_, true)) if status.is_success() => {
                return Err(SendError::Unknown(format!(
                    "the answer is longer than {BODY_LIMIT} bytes"
                )));
            }
            Ok((body, _)) => body,
            Err(error) if status.is_success() => {
                return Err(SendError::Unknown(net::describe(error)));
            }
            // The status alone says what happened.
            Err(_) => Vec::new(),
        };
        Ok(Self { status, headers, body })
    }

    /// The header `name`, if it is text.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The header `name`, read as a number of seconds.
    pub fn header_seconds(&self, name: &str) -> Option<Duration> {
        seconds(self.header(name)?.parse().ok()?)
    }

    /// For a 429: the wait that the body states, or else the header, or else a second.
    pub fn retry_after(&self, stated: Option<f64>) -> Option<Duration> {
        (self.status == StatusCode::TOO_MANY_REQUESTS).then(|| {
            let wait = stated.and_then(seconds).or_else(|| self.header_seconds("retry-after"));
            wait.unwrap_or(Duration::from_secs(1))
        })
    }
}

fn seconds(count: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(count).ok().map(|wait| wait.min(LONGEST_WAIT))
}

/// What an answer with a failing `status` means for a send.
pub fn refusal(status: StatusCode, reason: String, retry_after: Option<Duration>) -> SendError {
    let passing = matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::REQUEST_TIMEOUT);
    if passing || status.is_server_error() {
        SendError::Busy { reason, retry_after }
    } else if status == StatusCode::UNAUTHORIZED {
        SendError::Unauthorized(reason)
    } else {
        SendError::Rejected(reason)
    }
}

/// A success whose body is not what was promised. The body stays out of the message.
pub fn unreadable(error: &serde_json::Error) -> SendError {
    SendError::Unknown(format!("the answer cannot be read at column {}", error.column()))
}
