//! A stored login in use: its token for each request, renewed when it runs out.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rmcp::transport::auth::{
    AuthError, CredentialStore, InMemoryCredentialStore, OAuthClientConfig, WWWAuthenticateParams,
};
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use super::store::{Grant, LoginFile, Tokens};
use super::{LoginError, web};
use crate::config::{Config, McpConfig};
use crate::policy::Masker;
use crate::tools::mcp::fault::Fault;

/// A token is renewed this many seconds before its end, or halfway if it is short-lived.
const EARLY_SECONDS: u64 = 60;
const LOGIN_POLL: Duration = Duration::from_secs(1);
/// How many tokens stay hidden. Older ones have long been replaced.
const REMEMBERED_TOKENS: usize = 16;
const MAX_SCOPES: usize = 100;

/// One server's login. The file is read for each request, so a new login or a logout counts at once.
pub struct Session {
    pub(super) url: Url,
    pub(super) file: LoginFile,
    /// That of a client which the operator registered.
    pub(super) client_secret: Option<SecretString>,
    seen: Mutex<VecDeque<SecretString>>,
}

impl Session {
    /// The login session of one server. `None` for a server that is not on the web, or that has a
    /// key in the config.
    pub fn new(name: &str, server: &McpConfig, config: &Config) -> Option<Self> {
        let url = server.url.as_ref().filter(|_| !server.has_own_authorization())?.as_url();
        let variable = server.oauth.client_secret_env.as_ref();
        Some(Self {
            url: url.clone(),
            file: LoginFile::new(&config.logins_dir(), name, url),
            client_secret: variable.and_then(|variable| config.secrets.get(variable)).cloned(),
            seen: Mutex::default(),
        })
    }

    /// The token to send now, if there is a login.
    pub async fn token(self: &Arc<Self>) -> Result<Option<String>, Fault> {
        let Some(grant) = self.file.read().map_err(unusable)?.grant else { return Ok(None) };
        let Some(tokens) = self.tokens_of(&grant) else { return Ok(None) };
        let now = u64::try_from(jiff::Timestamp::now().as_second()).unwrap_or_default();
        let age = now.saturating_sub(grant.credentials.token_received_at.unwrap_or(now));
        // Some servers say 0 for a token that has no end.
        let life = tokens.expires_in.filter(|life| *life > 0);
        let is_due = life.is_some_and(|life| age >= life - EARLY_SECONDS.min(life / 2));
        // If renewing fails, the server is the judge of whether the old token still serves.
        if is_due
            && tokens.refresh_token.is_some()
            && let Ok(Some(fresh)) = self.replace(tokens.access_token.clone()).await
        {
            return Ok(Some(fresh));
        }
        Ok(Some(tokens.access_token))
    }

    /// A token in place of `stale`, or `None` if only a new login can give one.
    pub async fn replace(self: &Arc<Self>, stale: String) -> Result<Option<String>, Fault> {
        let session = self.clone();
        // In a task of its own: a cancelled call must not lose the next refresh token.
        let renewal = tokio::spawn(async move { session.renew(&stale).await });
        renewal.await.map_err(|_| Fault::Closed)?.map_err(unusable)
    }

    /// Records the scopes that a refusal names, for the next login to ask for.
    pub async fn note_challenge(&self, challenge: &str) {
        let Some(scopes) = WWWAuthenticateParams::parse(challenge, &self.url).scope else { return };
        if let Err(error) = self.want_scopes(&scopes).await {
            tracing::warn!("cannot record the scopes that an MCP server wants: {error}");
        }
    }

    /// Ends once the operator has logged in or out, counting from this call.
    pub fn next_login(&self) -> impl Future<Output = ()> {
        let current = || Some(self.file.read().ok()?.grant?.id);
        let before = current();
        async move {
            while current() == before {
                tokio::time::sleep(LOGIN_POLL).await;
            }
        }
    }

    /// `text` without any token that has been in use.
    pub fn hide_tokens(&self, text: &str) -> String {
        let seen = self.seen.lock();
        if seen.is_empty() { text.into() } else { Masker::new(&*seen).mask(text).into_owned() }
    }

    fn tokens_of(&self, grant: &Grant) -> Option<Tokens> {
        let tokens = grant.tokens()?;
        let mut seen = self.seen.lock();
        for token in std::iter::once(&tokens.access_token).chain(&tokens.refresh_token) {
            if seen.iter().all(|known| known.expose_secret() != token) {
                seen.push_front(token.as_str().into());
            }
        }
        seen.truncate(REMEMBERED_TOKENS);
        Some(tokens)
    }

    async fn want_scopes(&self, scopes: &str) -> Result<(), LoginError> {
        let locked = self.file.lock().await?;
        let mut record = self.file.read()?;
        let before = record.wanted_scopes.len();
        let room = MAX_SCOPES.saturating_sub(before);
        record.wanted_scopes.extend(scopes.split_whitespace().take(room).map(str::to_owned));
        if record.wanted_scopes.len() == before { Ok(()) } else { locked.write(record) }
    }

    async fn renew(&self, stale: &str) -> Result<Option<String>, LoginError> {
        let locked = self.file.lock().await?;
        let mut record = self.file.read()?;
        let Some(grant) = &mut record.grant else { return Ok(None) };
        match self.tokens_of(grant) {
            // Another call or process was quicker.
            Some(tokens) if tokens.access_token != stale => return Ok(Some(tokens.access_token)),
            Some(tokens) if tokens.refresh_token.is_some() => {}
            _ => return Ok(None),
        }
        self.refresh(grant).await?;
        let fresh = self.tokens_of(grant).map(|tokens| tokens.access_token);
        locked.write(record)?;
        Ok(fresh)
    }

    /// Trades the refresh token for new tokens, or for none if the login has been ended.
    async fn refresh(&self, grant: &mut Grant) -> Result<(), LoginError> {
        let mut manager = web::manager(&self.url).await?;
        // Only so that the library learns the server's name for itself. Failing that, it uses `url`.
        let _ = manager.resolve_metadata().await;
        manager.set_metadata(grant.authority.clone());
        let mut client = OAuthClientConfig::new(&grant.credentials.client_id, self.url.as_str());
        let configured = self.client_secret.as_ref().map(|it| it.expose_secret().to_owned());
        client.client_secret = grant.client_secret.clone().or(configured);
        manager.configure_client(client)?;
        let store = InMemoryCredentialStore::new();
        store.save(grant.credentials.clone()).await?;
        manager.set_credential_store(store.clone());
        match manager.refresh_token().await {
            Ok(_) => grant.credentials = store.load().await?.ok_or(AuthError::TokenExpired)?,
            Err(AuthError::TokenRefreshRejected(_)) => grant.credentials.token_response = None,
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }
}

fn unusable(error: LoginError) -> Fault {
    Fault::Login(error.to_string())
}
