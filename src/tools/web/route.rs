//! The way that a request takes to a host, or why it takes none. No I/O.

use std::io;
use std::net::SocketAddr;

use url::Url;

use super::address;
use crate::config::WebConfig;
use crate::tools::ToolError;

/// The last labels of names that only a private network answers to.
const PRIVATE_ENDINGS: [&str; 8] =
    ["arpa", "corp", "home", "internal", "lan", "local", "localdomain", "localhost"];

/// How a host is reached.
#[derive(Debug, PartialEq)]
pub(super) enum Route {
    /// At one of these addresses, which have been checked.
    Pinned { addresses: Vec<SocketAddr>, proxy: Option<Url> },
    /// Wherever the environment's proxy finds its name.
    LeftToProxy,
}

/// `found` is this machine's look-up of the host, and `proxy` what the environment names for `url`.
pub(super) fn choose(
    url: &Url,
    found: io::Result<Vec<SocketAddr>>,
    proxy: Option<Url>,
    config: &WebConfig,
) -> Result<Route, ToolError> {
    let host = url.host_str().unwrap_or_default();
    let may_leave_it = proxy.is_some() && config.trust_proxy;
    let addresses = match found {
        Ok(addresses) if !addresses.is_empty() => addresses,
        _ if may_leave_it && looks_public(host) => return Ok(Route::LeftToProxy),
        unknown => {
            let cause = match unknown {
                Ok(_) => "the host has no address",
                Err(_) => "the host's name could not be looked up",
            };
            let hint = match proxy {
                Some(_) if !config.trust_proxy => {
                    "check the host's spelling; if only the proxy can look names up, the operator \
                     can set trust_proxy under [web]"
                }
                _ => "check the host's spelling",
            };
            return Err(ToolError::new("resolve", cause, hint));
        }
    };
    if !addresses.iter().all(|&at| address::is_permitted(host, at, &config.allow_private)) {
        let hint = "only the operator can permit it, with allow_private under [web]";
        return Err(ToolError::new("check", format!("{host} is not a public address"), hint));
    }
    // A listed private address is one of this machine's network, and not of the proxy's.
    if !addresses.iter().all(|at| address::is_public(at.ip())) {
        return Ok(Route::Pinned { addresses, proxy: None });
    }
    Ok(if may_leave_it { Route::LeftToProxy } else { Route::Pinned { addresses, proxy } })
}

fn looks_public(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| !PRIVATE_ENDINGS.contains(&ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PUBLIC: &str = "172.32.0.1:80";
    const PRIVATE: &str = "10.0.0.1:80";

    fn proxy() -> Option<Url> {
        "http://proxy.test".parse().ok()
    }

    fn addresses(found: &[&str]) -> Vec<SocketAddr> {
        found.iter().map(|it| it.parse().unwrap()).collect()
    }

    fn route(host: &str, found: &[&str], table: &str) -> Option<Route> {
        let url = format!("http://{host}/").parse().unwrap();
        choose(&url, Ok(addresses(found)), proxy(), &toml::from_str(table).unwrap()).ok()
    }

    #[test]
    fn a_proxy_gets_only_an_address_that_was_checked() {
        let pinned = Route::Pinned { addresses: addresses(&[PUBLIC]), proxy: proxy() };
        assert_eq!(route("site.test", &[PUBLIC], ""), Some(pinned));
        assert_eq!(route("site.test", &[PUBLIC, PRIVATE], ""), None);
        assert_eq!(route("site.test", &[], ""), None);
    }

    #[test]
    fn a_listed_private_address_is_reached_directly() {
        let direct = Route::Pinned { addresses: addresses(&[PRIVATE]), proxy: None };
        let table = "allow_private = ['wiki.lan']\ntrust_proxy = true";
        assert_eq!(route("wiki.lan", &[PRIVATE], table), Some(direct));
    }

    #[test]
    fn a_trusted_proxy_gets_no_name_that_is_known_to_be_private() {
        let route = |host, found| route(host, found, "trust_proxy = true");
        assert_eq!(route("site.test", &[PUBLIC]), Some(Route::LeftToProxy));
        assert_eq!(route("site.test", &[]), Some(Route::LeftToProxy));
        assert_eq!(route("site.test", &[PRIVATE]), None);
        assert_eq!(route("wiki", &[]), None);
        assert_eq!(route("wiki.internal", &[]), None);
    }
}
