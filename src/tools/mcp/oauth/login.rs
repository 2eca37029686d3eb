//! The operator's login: finds the authorization server, and trades the browser's code for tokens.

use std::collections::BTreeSet;
use std::sync::Arc;

use reqwest::header::{ACCEPT, WWW_AUTHENTICATE};
use rmcp::transport::auth::{
    AuthError, AuthorizationCallback, AuthorizationManager, AuthorizationMetadata, CredentialStore,
    InMemoryCredentialStore, OAuthClientConfig,
};
use serde_json::json;
use url::Url;

use super::redirect::Redirects;
use super::store::{Grant, Record};
use super::{LoginError, Session, web};
use crate::config::Config;
use crate::token;
use crate::tools::mcp::endpoint::Endpoint;
use crate::tools::mcp::fault::{Fault, root_cause};
use crate::tools::mcp::{http, http_client};

/// A login that waits for the operator's browser.
pub struct PendingLogin {
    session: Arc<Session>,
    manager: AuthorizationManager,
    authority: AuthorizationMetadata,
    /// The secret that came with a registration.
    client_secret: Option<String>,
    page: Url,
    redirects: Redirects,
}

impl PendingLogin {
    /// Prepares a login to the server `name`. The old one stays until `finish` succeeds.
    pub async fn begin(name: &str, config: &Config) -> Result<Self, LoginError> {
        let (endpoint, session) = find(name, config)?;
        let settings = &endpoint.config.oauth;
        // A damaged record is about to be replaced.
        let earlier = session.file.read().unwrap_or_default();
        let challenge = challenge(&endpoint, &session.url).await?;
        let mut manager = web::manager(&session.url).await?;
        let found = manager.resolve_metadata_from_challenge(challenge.as_deref()).await?;
        if challenge.is_none() && !found.source.is_discovered() {
            return Err(LoginError::NotOffered);
        }
        let authority = found.metadata;
        let moved =
            earlier.grant.as_ref().is_some_and(|it| it.authority.issuer != authority.issuer);
        if moved && session.client_secret.is_some() {
            return Err(LoginError::IssuerChanged);
        }
        manager.set_metadata(authority.clone());

        let mut scopes: BTreeSet<_> = settings.scopes.iter().cloned().collect();
        if scopes.is_empty() {
            scopes.extend(manager.select_initial_scopes(&[]).await);
            scopes.extend(earlier.wanted_scopes);
            let kept = earlier.grant.filter(|_| !moved);
            scopes.extend(kept.into_iter().flat_map(|grant| grant.credentials.granted_scopes));
        }
        // Some servers give a refresh token only for this scope.
        let offline =
            authority.scopes_supported.iter().flatten().find(|it| *it == "offline_access");
        scopes.extend(offline.filter(|_| !scopes.is_empty()).cloned());
        let scopes: Vec<_> = scopes.iter().map(String::as_str).collect();

        let redirects = Redirects::listen(settings.port).await?;
        let client_secret = if let Some(id) = &settings.client_id {
            let mut client = OAuthClientConfig::new(id, &redirects.address);
            let secret = settings.client_secret_env.as_ref().map(|it| endpoint.secret(it));
            client.client_secret = secret.transpose()?.map(str::to_owned);
            manager.configure_client(client)?;
            None
        } else if authority.registration_endpoint.is_some() {
            manager.register_client("doorkeep", &redirects.address, &scopes).await?.client_secret
        } else {
            return Err(LoginError::NoRegistration);
        };
        let page = Url::parse(&manager.get_authorization_url(&scopes).await?).ok();
        let page =
            page.filter(|it| web::may_visit(&session.url, it)).ok_or(LoginError::UnsafePage)?;
        Ok(Self { session, manager, authority, client_secret, page, redirects })
    }

    /// The address for the operator to open.
    pub fn page(&self) -> &Url {
        &self.page
    }

    /// The address of the next visit that a browser on this machine pays.
    pub async fn redirected(&mut self) -> Option<String> {
        self.redirects.next().await
    }

    /// Stores the login, given the address at which the browser ended. After
    /// [`LoginError::ForeignAddress`] another may be tried.
    pub async fn finish(&mut self, address: &str) -> Result<(), LoginError> {
        let address = Url::parse(address.trim()).map_err(|_| LoginError::ForeignAddress)?;
        if parameter(&address, "state") != parameter(&self.page, "state") {
            return Err(LoginError::ForeignAddress);
        }
        if let Some(error) = parameter(&address, "error") {
            return Err(LoginError::Denied(error));
        }
        let AuthorizationCallback { code, csrf_token, issuer, .. } =
            AuthorizationCallback::from_redirect_url(address.as_str())?;
        let store = InMemoryCredentialStore::new();
        self.manager.set_credential_store(store.clone());
        let issuer = issuer.as_deref();
        self.manager.exchange_code_for_token_with_issuer(&code, &csrf_token, issuer).await?;
        let mut record = Record::default();
        record.grant = Some(Grant {
            id: token::random(12),
            authority: self.authority.clone(),
            client_secret: self.client_secret.take(),
            credentials: store.load().await?.ok_or(AuthError::AuthorizationRequired)?,
        });
        self.session.file.lock().await?.write(record)
    }
}

/// Deletes the login to the server `name`. The server is not told.
pub async fn log_out(name: &str, config: &Config) -> Result<(), LoginError> {
    let (_, session) = find(name, config)?;
    session.file.lock().await?.remove()
}

fn find(name: &str, config: &Config) -> Result<(Endpoint, Arc<Session>), LoginError> {
    let server = config.mcp.get(name).ok_or_else(|| LoginError::NoSuchServer(name.into()))?;
    let endpoint = Endpoint::new(name, server, config);
    let session = endpoint.oauth.clone().ok_or(LoginError::NotForOAuth)?;
    Ok((endpoint, session))
}

/// How the server refuses a request with no token, which tells where to log in and for what.
async fn challenge(endpoint: &Endpoint, url: &Url) -> Result<Option<String>, Fault> {
    let request = http_client::client(url, http_client::within_origin())
        .await?
        .post(url.clone())
        .timeout(web::REQUEST_WAIT)
        .headers(http::headers(endpoint)?.into_iter().collect())
        .header(ACCEPT, "application/json, text/event-stream")
        .json(&json!({"jsonrpc": "2.0", "id": 0, "method": "tools/list"}));
    let unreachable = |error: reqwest::Error| Fault::Unreachable(root_cause(&error.without_url()));
    let response = request.send().await.map_err(unreachable)?;
    let header = response.headers().get(WWW_AUTHENTICATE).and_then(|it| it.to_str().ok());
    let bare = (response.status() == reqwest::StatusCode::UNAUTHORIZED).then_some("Bearer");
    Ok(header.or(bare).map(str::to_owned))
}

fn parameter(address: &Url, name: &str) -> Option<String> {
    address.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}
