//! OAuth for web servers: the operator logs in once, and the gateway keeps the token fresh.

mod login;
mod redirect;
mod session;
mod store;
mod web;

use std::io;
use std::path::PathBuf;

use rmcp::transport::AuthError;

pub use self::login::{PendingLogin, log_out};
pub use self::session::Session;
use super::fault::{Fault, root_cause};

/// Why a login could not be made, read or renewed.
#[derive(Debug, thiserror::Error)]
pub enum LoginError {
    #[error("the config has no [mcp.{0}]")]
    NoSuchServer(String),
    #[error("a login is only for a server with a `url`, and no `key_env` or Authorization header")]
    NotForOAuth,
    #[error("the server has no login that can be found; if it takes a key, set `key_env`")]
    NotOffered,
    #[error(
        "the server does not register clients; register doorkeep with it, and set `oauth.client_id`"
    )]
    NoRegistration,
    #[error(
        "the server now names another authorization server, which must not get the old client's \
         secret; check `oauth.client_id`, then log out and in"
    )]
    IssuerChanged,
    #[error("the server's login page is at an address that is not safe to open; it needs https")]
    UnsafePage,
    #[error("cannot listen on port {0} ({1}); free it, or change `oauth.port`")]
    Listen(u16, io::Error),
    #[error("that is not the address that this login ended at; copy the whole of it")]
    ForeignAddress,
    #[error("the login was refused ({0})")]
    Denied(String),
    #[error("cannot use {}: {cause}", .path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("{} is damaged; log in again", .0.display())]
    Damaged(PathBuf),
    #[error("{0}")]
    Services(String),
    #[error("the server failed: {0}")]
    Server(String),
    #[error("{0}")]
    Protocol(String),
}

impl From<AuthError> for LoginError {
    fn from(error: AuthError) -> Self {
        Self::Protocol(match std::error::Error::source(&error) {
            Some(source) => format!("{error}: {}", root_cause(source)),
            None => error.to_string(),
        })
    }
}

impl From<Fault> for LoginError {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Services(cause) => Self::Services(cause),
            fault => Self::Server(fault.to_string()),
        }
    }
}
