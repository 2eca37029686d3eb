//! One request, sent only to addresses that were checked.

use std::net::SocketAddr;

use reqwest::header::{ACCEPT, ACCEPT_ENCODING, CONTENT_TYPE, HeaderName, LOCATION};
use reqwest::{Response, StatusCode, redirect};
use url::{Host, Url};

use super::page::Page;
use super::{address, from_server, link};
use crate::config::WebConfig;
use crate::net;
use crate::tools::{Retry, ToolError};

pub(super) enum Answer {
    Page(Page),
    Moved(Url),
}

pub(super) async fn get(url: &Url, config: &WebConfig) -> Result<Answer, ToolError> {
    let host = url.host_str().unwrap_or_default();
    let addresses = resolve(url).await?;
    if !addresses.iter().all(|&at| address::is_permitted(host, at, &config.allow_private)) {
        let hint = "only the operator can permit it, with allow_private under [web]";
        return Err(ToolError::new("check", format!("{host} is not a public address"), hint));
    }
    // A second look-up, a proxy or a redirect could each lead somewhere else.
    let client = net::client_for(url)
        .resolve_to_addrs(host, &addresses)
        .no_proxy()
        .redirect(redirect::Policy::none());
    let request = (client.build().map_err(failed("connect"))?.get(url.clone()))
        .header(ACCEPT, "text/html, text/*;q=0.9, */*;q=0.5")
        .header(ACCEPT_ENCODING, "identity");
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
    let (body, cut) = net::read_up_to(response, limit).await.map_err(failed("read"))?;
    Ok(Answer::Page(Page { url: url.clone(), content_type, body, cut }))
}

async fn resolve(url: &Url) -> Result<Vec<SocketAddr>, ToolError> {
    let port = url.port_or_known_default().unwrap_or_default();
    let found = match url.host() {
        Some(Host::Ipv4(address)) => Ok(vec![(address, port).into()]),
        Some(Host::Ipv6(address)) => Ok(vec![(address, port).into()]),
        Some(Host::Domain(name)) => {
            tokio::net::lookup_host((name, port)).await.map(Iterator::collect)
        }
        None => Ok(Vec::new()),
    };
    match found {
        Ok(addresses) if !addresses.is_empty() => Ok(addresses),
        Ok(_) => Err(ToolError::new("resolve", "the host has no address", "check its spelling")),
        Err(error) => Err(ToolError::new("resolve", error, "check the host's spelling")),
    }
}

fn header(response: &Response, name: HeaderName) -> Option<String> {
    response.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into())
}

/// A TLS error quotes the names in the server's certificate.
fn failed(step: &'static str) -> impl Fn(reqwest::Error) -> ToolError {
    move |error| {
        from_server(step, net::describe(error), "the site may be down").retry(Retry::MayHelp)
    }
}
