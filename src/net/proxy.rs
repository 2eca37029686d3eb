//! Which proxy the environment names for an address.
//!
//! reqwest reads the same variables, but does not say what it chose, and connects directly when it
//! cannot read one.

use std::net::IpAddr;
use std::sync::LazyLock;

use ipnet::IpNet;
use percent_encoding::percent_decode_str;
use secrecy::SecretString;
use url::{Host, Url};

const SOCKS_PORT: u16 = 1080;

/// The proxies that the process was started with.
pub(super) static PROXIES: LazyLock<Proxies> =
    LazyLock::new(|| Proxies::read(|name| std::env::var(name).ok()));

/// A proxy variable that cannot be used. Its value is left out, since that may hold a password.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error(
    "the variable {0} does not name a proxy; write one such as http://HOST:3128 or \
     socks5h://USER:PASSWORD@HOST:1080, with any / # or ? in the password percent-encoded"
)]
/// A proxy variable that cannot be read. It holds the name, since the value may be secret.
pub struct BadProxy(String);

/// What `HTTP_PROXY`, `HTTPS_PROXY`, `ALL_PROXY` and `NO_PROXY` say.
pub(super) struct Proxies {
    http: Result<Option<Url>, BadProxy>,
    https: Result<Option<Url>, BadProxy>,
    exempt: String,
}

impl Proxies {
    fn read(variable: impl Fn(&str) -> Option<String>) -> Self {
        let find = |name: &str| {
            [name.to_owned(), name.to_lowercase()].into_iter().find_map(|name| {
                let value = variable(&name).filter(|value| !value.trim().is_empty())?;
                Some((name, value))
            })
        };
        let proxy = |name| {
            let found = find(name).or_else(|| find("ALL_PROXY"));
            found.map(|(name, value)| parse(value.trim()).ok_or(BadProxy(name))).transpose()
        };
        let exempt = find("NO_PROXY").map(|(_, list)| list.to_lowercase()).unwrap_or_default();
        Self { http: proxy("HTTP_PROXY"), https: proxy("HTTPS_PROXY"), exempt }
    }

    /// The proxy that leads to `target`, or `None` if it is reached directly.
    pub fn to(&self, target: &Url) -> Result<Option<Url>, BadProxy> {
        if self.exempt.split([',', ' ']).any(|entry| exempts(entry.trim(), target)) {
            return Ok(None);
        }
        if target.scheme() == "http" { self.http.clone() } else { self.https.clone() }
    }

    /// Each password, as it is written and as it is sent.
    pub fn passwords(&self) -> Vec<SecretString> {
        let proxies = [&self.http, &self.https].into_iter().flatten().flatten();
        let written = proxies.filter_map(Url::password);
        written.flat_map(|it| [it.into(), unescape(it).into()]).collect()
    }
}

/// A user name or password as it was before it was put into a URL.
pub(super) fn unescape(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn parse(value: &str) -> Option<Url> {
    let (scheme, rest) = value.split_once("://").unwrap_or(("http", value));
    let scheme = match &*scheme.to_lowercase() {
        // Desktops write this for their SOCKS setting.
        "socks" => "socks5h".to_owned(),
        known @ ("http" | "https" | "socks4" | "socks4a" | "socks5" | "socks5h") => known.into(),
        _ => return None,
    };
    let mut url = Url::parse(&format!("{scheme}://{rest}")).ok()?;
    if url.port_or_known_default().is_none() {
        url.set_port(Some(SOCKS_PORT)).ok()?;
    }
    // An unescaped password can end the host early, which leaves the real one behind it.
    let ends_at_host = url.path().len() <= 1 && url.query().or(url.fragment()).is_none();
    (url.has_host() && ends_at_host).then_some(url)
}

/// Whether one entry of `NO_PROXY` covers `target`.
fn exempts(entry: &str, target: &Url) -> bool {
    let address = address_of(target);
    let range = entry.parse::<IpNet>().or_else(|_| entry.parse::<IpAddr>().map(IpNet::from));
    if let Ok(range) = range {
        return address.is_some_and(|address| range.contains(&address));
    }
    let (name, port) = match entry.rsplit_once(':').filter(|_| !entry.ends_with(']')) {
        Some((name, port)) => (name, port.parse().ok()),
        None => (entry, target.port_or_known_default()),
    };
    let host = target.host_str().unwrap_or_default().trim_end_matches('.');
    let domain = name.trim_start_matches('*').trim_matches('.');
    let is_within = address.is_none() && host.ends_with(&format!(".{domain}"));
    port == target.port_or_known_default() && (name == "*" || host == domain || is_within)
}

/// Whether `url` names this machine, which to a proxy would mean the proxy's own.
pub(super) fn is_local(url: &Url) -> bool {
    let name = url.domain().unwrap_or_default().trim_end_matches('.');
    name.rsplit('.').next() == Some("localhost")
        || address_of(url).is_some_and(|it| it.is_loopback() || it.is_unspecified())
}

fn address_of(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.to_canonical()),
        Host::Domain(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn proxy(variables: &[(&str, &str)], target: &str) -> Result<Option<String>, BadProxy> {
        let value = |name: &str| variables.iter().find(|it| it.0 == name).map(|it| it.1.into());
        Ok(Proxies::read(value).to(&target.parse().unwrap())?.map(String::from))
    }

    #[test]
    fn the_schemes_own_variable_comes_first_in_either_case() {
        let set = [("HTTPS_PROXY", " "), ("https_proxy", "a:81"), ("all_proxy", "socks://u:p@b")];
        assert_eq!(proxy(&set, "https://x.test").unwrap().unwrap(), "http://a:81/");
        assert_eq!(proxy(&set, "http://x.test").unwrap().unwrap(), "socks5h://u:p@b:1080");
        assert_eq!(proxy(&[("HTTP_PROXY", "a:81")], "https://x.test"), Ok(None));
    }

    #[test]
    fn a_value_that_is_no_proxy_is_an_error_where_it_applies() {
        for value in ["ftp://a", "http://", "a:b", "http://ann:12/34@a:81", "socks5://"] {
            let set = [("all_proxy", value), ("HTTPS_PROXY", "a:81")];
            assert_eq!(proxy(&set, "http://x.test"), Err(BadProxy("all_proxy".into())), "{value}");
            assert!(proxy(&set, "https://x.test").is_ok());
        }
    }

    #[tokio::test]
    async fn a_request_fails_with_the_cause_rather_than_go_around_a_bad_proxy() {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let peer: Url = format!("http://{}", listener.local_addr().unwrap()).parse().unwrap();
        let client = super::super::client(&peer, |_| Err(BadProxy("ALL_PROXY".into())));
        let request = client.build().unwrap().get(peer).send();
        let cause = tokio::select! {
            answer = request => super::super::describe(answer.unwrap_err()),
            _ = listener.accept() => panic!("the request went directly"),
        };
        assert!(cause.contains("ALL_PROXY does not name a proxy"), "{cause}");
    }

    #[test]
    fn no_proxy_takes_domains_addresses_ranges_and_ports() {
        for (list, target, is_exempt) in [
            ("*", "http://10.0.0.1", true),
            ("a.test, B.test", "https://www.b.test", true),
            (".b.test", "https://b.test", true),
            ("*.b.test", "https://www.b.test", true),
            ("b.test,", "https://ab.test", false),
            ("b.test:81", "http://b.test:81", true),
            ("b.test:81", "http://b.test", false),
            ("10.0.0.0/8", "http://10.1.2.3:81", true),
            ("2.3", "http://10.1.2.3", false),
            ("fd00::1", "http://[fd00::1]", true),
            ("[fd00::1]:81", "http://[fd00::1]:81", true),
        ] {
            let chosen = proxy(&[("ALL_PROXY", "a:81"), ("no_proxy", list)], target).unwrap();
            assert_eq!(chosen.is_none(), is_exempt, "{list} {target}");
        }
    }

    #[test]
    fn only_this_machine_is_local() {
        let is_local = |host| is_local(&format!("http://{host}").parse().unwrap());
        let own = ["LOCALHOST.", "a.localhost", "127.8.0.1", "[::1]", "[::ffff:7f00:1]", "0.0.0.0"];
        assert!(own.into_iter().all(is_local));
        assert!(!["localhost.test", "notlocalhost", "10.0.0.1"].into_iter().any(is_local));
    }
}
