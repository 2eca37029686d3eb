//! One request, sent only to addresses that were checked.

use std::io;
use std::net::SocketAddr;

use reqwest::header::{
    ACCEPT, ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_TYPE, HeaderName, LOCATION,
};
use reqwest::{Response, StatusCode, redirect};
use url::{Host, Url};

use super::page::Page;
use super::route::{self, Route};
use super::{encoding, link};
use crate::config::WebConfig;
use crate::i18n::plain_network_cause;
use crate::net::{self, PinError};
use crate::tools::{Retry, ToolError};

/// What a server answered: a page, or a redirect.
pub(super) enum Answer {
    Page(Page),
    Moved(Url),
}

/// Asks for `url` once, and follows no redirect, since that could lead anywhere.
pub(super) async fn get(url: &Url, config: &WebConfig) -> Result<Answer, ToolError> {
    let proxy = net::proxy_for(url)
        .map_err(|mistake| ToolError::new("connect", mistake, "only the operator can mend it"))?;
    let route = route::choose(url, resolve(url).await, proxy, config)?;
    let client = net::client_for(url).redirect(redirect::Policy::none());
    let client = client.gzip(true).brotli(true).zstd(true);
    let (request, _tunnel) = match route {
        Route::Pinned { addresses, proxy } => {
            net::pinned_get(client, url, &addresses, proxy).await.map_err(not_pinned)?
        }
        Route::LeftToProxy => (client.build().map_err(failed("connect"))?.get(url.clone()), None),
    };
    let request = request
        .header(ACCEPT, "text/html, text/*;q=0.9, */*;q=0.5")
        .header(ACCEPT_ENCODING, "gzip, deflate, br, zstd");
    let response = request.send().await.map_err(failed("connect"))?;

    let status = response.status();
    if let Some(target) = header(&response, LOCATION).filter(|_| status.is_redirection()) {
        let refused = |why| ToolError::new("redirect", why, "try another page");
        return link::normalise(&target, Some(url)).map(Answer::Moved).map_err(refused);
    }
    if !status.is_success() {
        let passing = status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS;
        let error = ToolError::new("fetch", format!("HTTP {status}"), "try another page");
        return Err(error.retry(if passing { Retry::MayHelp } else { Retry::Useless }));
    }
    let content_type = header(&response, CONTENT_TYPE).unwrap_or_default().to_ascii_lowercase();
    let limit = (config.download_kib.get() as usize).saturating_mul(1024);
    let packing = header(&response, CONTENT_ENCODING).unwrap_or_default().to_ascii_lowercase();
    let (body, cut) = net::read_up_to(response, limit).await.map_err(failed("read"))?;
    let (body, cut) = encoding::unpack(&packing, body, cut, limit)?;
    Ok(Answer::Page(Page { url: url.clone(), content_type, body, cut }))
}

async fn resolve(url: &Url) -> io::Result<Vec<SocketAddr>> {
    let port = url.port_or_known_default().unwrap_or_default();
    match url.host() {
        Some(Host::Ipv4(address)) => Ok(vec![(address, port).into()]),
        Some(Host::Ipv6(address)) => Ok(vec![(address, port).into()]),
        Some(Host::Domain(name)) => {
            tokio::net::lookup_host((name, port)).await.map(Iterator::collect)
        }
        None => Ok(Vec::new()),
    }
}

fn not_pinned(error: PinError) -> ToolError {
    let hint = match error {
        PinError::Refused(407) => "the operator must correct the proxy's user name and password",
        PinError::Refused(400..500) => {
            "try https; if the proxy takes only names, the operator can set trust_proxy under [web]"
        }
        _ => {
            let cause = match error {
                PinError::Refused(_) => error.to_string(),
                _ => format!("through the proxy, {}", plain_network_cause(&error)),
            };
            return ToolError::new("connect", cause, "the site or the proxy may be down")
                .retry(Retry::MayHelp);
        }
    };
    ToolError::new("connect", error, hint)
}

fn header(response: &Response, name: HeaderName) -> Option<String> {
    response.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into())
}

/// A TLS error quotes the names in the server's certificate.
fn failed(step: &'static str) -> impl Fn(reqwest::Error) -> ToolError {
    move |error| {
        from_server(step, plain_network_cause(&net::describe(error)), "the site may be down")
            .retry(Retry::MayHelp)
    }
}

/// An error whose cause may hold a server's words.
pub(super) fn from_server(
    step: &'static str,
    cause: impl ToString,
    hint: &'static str,
) -> ToolError {
    ToolError { outside: true, ..ToolError::new(step, cause, hint) }
}
