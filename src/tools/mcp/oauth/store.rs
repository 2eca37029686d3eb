//! The private file that holds one server's login.

use std::collections::BTreeSet;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rmcp::transport::auth::{AuthorizationMetadata, StoredCredentials};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tempfile::NamedTempFile;
use url::Url;

use super::LoginError;
use crate::token::digest;

/// What is known of a login. It has no `Debug`, so that it cannot be logged.
#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    /// A digest of the server's address, so that no token follows the name to another server.
    server: String,
    /// What the server has asked for, and so what the next login asks for.
    pub wanted_scopes: BTreeSet<String>,
    pub grant: Option<Grant>,
}

/// The tokens of a login, with all that renewing them takes.
#[derive(Serialize, Deserialize)]
pub struct Grant {
    /// Tells this login from the next, while its tokens change.
    pub id: String,
    /// As at the login, so that the server cannot have the refresh token sent elsewhere later.
    pub authority: AuthorizationMetadata,
    /// The secret that came with a registration. One from the config is not stored.
    pub client_secret: Option<String>,
    pub credentials: StoredCredentials,
}

/// The parts of a token response that the gateway reads.
#[derive(Deserialize)]
pub struct Tokens {
    pub access_token: String,
    pub refresh_token: Option<String>,
    pub expires_in: Option<u64>,
}

impl Grant {
    /// The stored tokens. `None` once the authorization server has ended the login.
    pub fn tokens(&self) -> Option<Tokens> {
        serde_json::from_value(json!(self.credentials.token_response)).ok()
    }
}

/// Where one server's login is kept. It is not in a subfolder, since backups copy those.
#[derive(Clone)]
pub struct LoginFile {
    folder: PathBuf,
    path: PathBuf,
    server: String,
}

/// The right to change a login, held against other tasks and processes. A refresh token may be
/// good for one use only.
pub struct Locked<'a> {
    file: &'a LoginFile,
    _lock: File,
}

impl LoginFile {
    /// The file of the server `name`, which is at `url`.
    pub fn new(data_dir: &Path, name: &str, url: &Url) -> Self {
        let path = data_dir.join(format!("mcp-login-{name}.json"));
        Self { folder: data_dir.into(), path, server: digest(&[url.as_str()]) }
    }

    /// The record, which is empty if there is none for this address.
    pub fn read(&self) -> Result<Record, LoginError> {
        let bytes = match fs::read(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Record::default()),
            read => read.map_err(|cause| self.failed(cause))?,
        };
        // The parser's own error could quote a token.
        let record: Record =
            serde_json::from_slice(&bytes).map_err(|_| LoginError::Damaged(self.path.clone()))?;
        Ok(if record.server == self.server { record } else { Record::default() })
    }

    /// Waits until nobody else is changing the login.
    pub async fn lock(&self) -> Result<Locked<'_>, LoginError> {
        let file = self.clone();
        let taken = tokio::task::spawn_blocking(move || file.take_lock()).await;
        let lock = taken.map_err(io::Error::other).flatten().map_err(|cause| self.failed(cause))?;
        Ok(Locked { file: self, _lock: lock })
    }

    fn take_lock(&self) -> io::Result<File> {
        let mut folder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&self.folder)?;
        let lock = File::create(self.path.with_extension("lock"))?;
        lock.lock()?;
        Ok(lock)
    }

    fn failed(&self, cause: io::Error) -> LoginError {
        LoginError::File { path: self.path.clone(), cause }
    }
}

impl Locked<'_> {
    /// Replaces the record in one step, so that a crash leaves the old one or the new.
    pub fn write(&self, record: Record) -> Result<(), LoginError> {
        let record = Record { server: self.file.server.clone(), ..record };
        let write = || {
            // Only its owner can read a temporary file.
            let mut draft = NamedTempFile::new_in(&self.file.folder)?;
            draft.write_all(&serde_json::to_vec(&record)?)?;
            draft.as_file().sync_all()?;
            draft.persist(&self.file.path)?;
            Ok(())
        };
        write().map_err(|cause| self.file.failed(cause))
    }

    /// Deletes the record, if there is one.
    pub fn remove(&self) -> Result<(), LoginError> {
        match fs::remove_file(&self.file.path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(self.file.failed(cause)),
            _ => Ok(()),
        }
    }
}
