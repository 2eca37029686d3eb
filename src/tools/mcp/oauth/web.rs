//! The HTTP requests of OAuth. They go to addresses that the server names, so each is checked.

use std::sync::Arc;
use std::time::Duration;

use reqwest::redirect::Policy;
use rmcp::transport::auth::{
    AuthorizationManager, OAuthAddressPolicy, OAuthHttpClient, OAuthHttpClientFuture,
    OAuthHttpRedirectPolicy, OAuthHttpRequest,
};
use url::Url;

use super::LoginError;
use crate::net;
use crate::tools::mcp::fault::root_cause;
use crate::tools::mcp::http_client;

/// How long one request may take.
pub const REQUEST_WAIT: Duration = Duration::from_secs(30);
const ANSWER_BYTES: usize = 1 << 20;

/// The library's OAuth client for `server`, on the gateway's own HTTP.
pub async fn manager(server: &Url) -> Result<AuthorizationManager, LoginError> {
    let web = Arc::new(Web { server: server.clone() });
    Ok(AuthorizationManager::new_with_oauth_http_client(server.clone(), web).await?)
}

/// Whether `server` may send us to `target`. Over https, a name that points into the local
/// network is of no use to it, since nothing there has a certificate for that name.
pub fn may_visit(server: &Url, target: &Url) -> bool {
    let is_safe = target.scheme() == "https" || target.scheme() == server.scheme();
    is_safe && OAuthAddressPolicy::new(server).allows_url(target)
}

struct Web {
    server: Url,
}

impl OAuthHttpClient for Web {
    fn execute(&self, asked: OAuthHttpRequest) -> OAuthHttpClientFuture<'_> {
        Box::pin(async move {
            let mut request = reqwest::Request::try_from(asked.request)?;
            if !may_visit(&self.server, request.url()) {
                let origin = request.url().origin().ascii_serialization();
                return Err(format!("{origin} is a private address, or lacks https").into());
            }
            *request.timeout_mut() = Some(asked.timeout.unwrap_or(REQUEST_WAIT));
            let redirects = match asked.redirect_policy {
                OAuthHttpRedirectPolicy::Follow => http_client::within_origin(),
                _ => Policy::none(),
            };
            let client = http_client::client(request.url(), redirects).await?;
            let plain = |error: reqwest::Error| root_cause(&error.without_url());
            let response = client.execute(request).await.map_err(plain)?;
            let mut answer = axum::http::Response::new(Vec::new());
            *answer.status_mut() = response.status();
            *answer.headers_mut() = response.headers().clone();
            let (body, cut) = net::read_up_to(response, ANSWER_BYTES).await.map_err(plain)?;
            if cut {
                return Err("the answer is too large".into());
            }
            *answer.body_mut() = body;
            Ok(answer)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_server_cannot_send_a_login_inward_or_into_the_clear() {
        let may = |server: &str, target: &str| {
            may_visit(&server.parse().unwrap(), &target.parse().unwrap())
        };
        assert!(may("https://mcp.example/", "https://login.example/token"));
        assert!(may("http://127.0.0.1:1/", "http://127.0.0.1:2/token"));
        for target in ["http://login.example/", "https://10.0.0.1/", "https://[::1]/", "file:///a"]
        {
            assert!(!may("https://mcp.example/", target), "{target}");
        }
    }
}
