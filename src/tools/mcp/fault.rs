//! What can go wrong with a server, in plain words. The library's own errors name its types.

use std::error::Error;

use reqwest::StatusCode;
use rmcp::model::{ErrorCode, ProtocolVersion};
use rmcp::service::ClientInitializeError;
use rmcp::transport::streamable_http_client::StreamableHttpError;
use rmcp::{ErrorData, ServiceError};

/// A failure of the library's HTTP transport.
pub type HttpError = StreamableHttpError<reqwest::Error>;

/// Why a server did not do what it was asked. It may quote the server, so redact it before use.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    Services(String),
    #[error("cannot start `{program}` ({cause})")]
    CannotStart { program: String, cause: String },
    #[error("it cannot be reached ({0})")]
    Unreachable(String),
    #[error("it exited or closed the connection")]
    Closed,
    #[error("it did not answer in time")]
    Silent,
    #[error("it has forgotten the session")]
    SessionGone,
    #[error("it wants credentials, or refused those that it got (HTTP 401)")]
    Unauthorized,
    #[error("it wants more rights than it was given (HTTP 403)")]
    MissingScope,
    #[error("its login cannot be used ({0})")]
    Login(String),
    #[error("it answered HTTP {0}")]
    Status(StatusCode),
    #[error("it refused: {}", .0.message)]
    Refused(ErrorData),
    #[error("it speaks only these revisions of MCP: {0}")]
    Revisions(String),
    #[error("its answer is too large")]
    TooLarge,
    #[error("its answer is not valid MCP")]
    Unreadable,
}

impl Fault {
    /// Whether the operator has to log in, or to mend a key.
    pub fn is_about_credentials(&self) -> bool {
        matches!(self, Self::Unauthorized | Self::MissingScope | Self::Login(_))
    }

    /// Whether the server certainly did not act on the request.
    pub fn left_request_undone(&self) -> bool {
        match self {
            Self::Unreachable(_) | Self::SessionGone => true,
            Self::Status(status) => status.is_redirection() || is_plain_refusal(*status),
            _ => self.is_about_credentials(),
        }
    }

    /// Whether only a new connection can help. Slowness is no reason: the session would be lost.
    pub fn needs_new_connection(&self) -> bool {
        match self {
            Self::Unreachable(_) | Self::Closed | Self::SessionGone => true,
            Self::Status(status) => matches!(status.as_u16(), 400 | 404 | 405 | 410),
            Self::Refused(error) => error.code == ErrorCode::UNSUPPORTED_PROTOCOL_VERSION,
            _ => false,
        }
    }

    /// Reads a failure of HTTP.
    pub fn of_http(error: &HttpError) -> Self {
        match error {
            HttpError::AuthRequired(_) => Self::Unauthorized,
            HttpError::InsufficientScope(_) => Self::MissingScope,
            HttpError::SessionExpired => Self::SessionGone,
            HttpError::HttpStatus(error) => Self::of_status(error.status),
            HttpError::ResponseBodyTooLarge { .. } => Self::TooLarge,
            HttpError::Client(error) if error.is_connect() => Self::Unreachable(root_cause(error)),
            HttpError::Client(error) if error.is_redirect() => Self::Unreadable,
            HttpError::Io(error) => {
                let carried = error.get_ref().and_then(|inner| inner.downcast_ref::<Self>());
                carried.cloned().unwrap_or(Self::Closed)
            }
            // The library gives most statuses only as text, such as `HTTP 404 Not Found: …`.
            HttpError::UnexpectedServerResponse(text) => {
                let status = text.strip_prefix("HTTP ").and_then(|it| it.get(..3)?.parse().ok());
                status.map_or(Self::Unreadable, Self::of_status)
            }
            HttpError::UnexpectedContentType(_) | HttpError::Deserialize(_) => Self::Unreadable,
            _ => Self::Closed,
        }
    }

    /// Wraps the fault so that it passes through the library, and `of_http` finds it again.
    pub fn into_http(self) -> HttpError {
        HttpError::Io(std::io::Error::other(self))
    }

    fn of_status(status: u16) -> Self {
        match StatusCode::from_u16(status) {
            Ok(StatusCode::UNAUTHORIZED) => Self::Unauthorized,
            Ok(status) => Self::Status(status),
            Err(_) => Self::Unreadable,
        }
    }

    fn of_transport(error: &(dyn Error + 'static)) -> Self {
        let mut causes = std::iter::successors(Some(error), |&cause| cause.source());
        causes.find_map(|cause| cause.downcast_ref()).map_or(Self::Closed, Self::of_http)
    }
}

impl From<ServiceError> for Fault {
    fn from(error: ServiceError) -> Self {
        match error {
            ServiceError::McpError(refusal) => Self::Refused(refusal),
            ServiceError::TransportSend(error) => Self::of_transport(&error),
            ServiceError::TransportClosed | ServiceError::Cancelled { .. } => Self::Closed,
            ServiceError::Timeout { .. } => Self::Silent,
            ServiceError::ResponseTooLarge { .. } | ServiceError::ListPaginationExceeded { .. } => {
                Self::TooLarge
            }
            _ => Self::Unreadable,
        }
    }
}

impl From<ClientInitializeError> for Fault {
    fn from(error: ClientInitializeError) -> Self {
        match error {
            ClientInitializeError::LegacyFallbackFailed { fallback, .. } => Self::from(*fallback),
            ClientInitializeError::TransportError { error, .. } => Self::of_transport(&error),
            ClientInitializeError::ConnectionClosed(_) => Self::Closed,
            ClientInitializeError::JsonRpcError(refusal) => Self::Refused(refusal),
            ClientInitializeError::ResponseTooLarge { .. } => Self::TooLarge,
            ClientInitializeError::NoCompatibleProtocolVersion { server_supported, .. } => {
                let names: Vec<_> = server_supported.iter().map(ProtocolVersion::as_str).collect();
                Self::Revisions(names.join(", "))
            }
            _ => Self::Unreadable,
        }
    }
}

/// The innermost cause, which names neither a type nor an address.
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    let causes = std::iter::successors(Some(error), |&cause| cause.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}

/// A proxy may send a timeout of either number after it has passed the request on.
fn is_plain_refusal(status: StatusCode) -> bool {
    status.is_client_error() && !matches!(status.as_u16(), 408 | 499)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_refusal_proves_that_nothing_ran() {
        let undone = |text: &'static str| {
            Fault::of_http(&HttpError::UnexpectedServerResponse(text.into())).left_request_undone()
        };
        assert!(undone("HTTP 401 Unauthorized: no"));
        assert!(undone("HTTP 404 Not Found: "));
        assert!(!undone("HTTP 408 Request Timeout: "));
        assert!(!undone("HTTP 502 Bad Gateway: "));
        assert!(!undone("empty sse stream"));
    }
}
