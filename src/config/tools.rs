//! `[shell]` and `[web]`.

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::time::Duration;

use ipnet::IpNet;
use serde::Deserialize;
use url::Host;

use super::values::duration;

/// The `[shell]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct ShellConfig {
    #[serde(deserialize_with = "duration")]
    pub timeout: Duration,
    pub output_kib: NonZeroU32,
    pub file_mib: NonZeroU32,
    pub memory_mib: NonZeroU32,
    pub processes: NonZeroU32,
}

impl Default for ShellConfig {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(30),
            output_kib: positive(32),
            file_mib: positive(64),
            memory_mib: positive(1024),
            processes: positive(128),
        }
    }
}

/// The `[web]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct WebConfig {
    #[serde(deserialize_with = "duration")]
    pub timeout: Duration,
    pub download_kib: NonZeroU32,
    pub redirects: u8,
    pub allow_private: Vec<PrivateHost>,
    /// Lets the proxy look names up, which leaves it to the proxy to refuse private addresses.
    pub trust_proxy: bool,
}

impl Default for WebConfig {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(20),
            download_kib: positive(2048),
            redirects: 5,
            allow_private: Vec::new(),
            trust_proxy: false,
        }
    }
}

fn positive(number: u32) -> NonZeroU32 {
    NonZeroU32::new(number).unwrap_or(NonZeroU32::MIN)
}

/// One entry of `allow_private`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct PrivateHost {
    hosts: Hosts,
    port: Option<u16>,
}

#[derive(Clone, Debug, PartialEq)]
enum Hosts {
    Name(String),
    Range(IpNet),
}

impl PrivateHost {
    /// Whether this entry allows a request. `name` is the URL's host, and `address` one that it
    /// resolved to.
    pub fn covers(&self, name: &str, address: IpAddr, port: u16) -> bool {
        let listed = match &self.hosts {
            Hosts::Name(listed) => listed == name,
            Hosts::Range(range) => range.contains(&address.to_canonical()),
        };
        listed && self.port.is_none_or(|listed| listed == port)
    }

    fn parse(text: &str) -> Option<Self> {
        let one = |address: IpAddr| IpNet::from(address.to_canonical());
        if let Some(range) = text.parse().ok().or_else(|| text.parse().ok().map(one)) {
            return Some(Self { hosts: Hosts::Range(range), port: None });
        }
        let (host, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
            Some((host, port)) => (host, Some(port.parse().ok()?)),
            None => (text, None),
        };
        let hosts = match Host::parse(host.trim_end_matches('.')).ok()? {
            Host::Domain(name) if name.contains(['*', ',']) => return None,
            Host::Domain(name) => Hosts::Name(name),
            Host::Ipv4(address) => Hosts::Range(one(address.into())),
            Host::Ipv6(address) => Hosts::Range(one(address.into())),
        };
        Some(Self { hosts, port })
    }
}

/// An entry of `allow_private` that cannot be read.
#[derive(Debug, thiserror::Error)]
#[error(
    "`{0}` is not a host, an address or a range; write one such as \"wiki.lan\", \
     \"192.168.1.5:8080\" or \"10.0.0.0/8\", without http:// or wildcards"
)]
pub struct BadHost(String);

impl TryFrom<String> for PrivateHost {
    type Error = BadHost;

    fn try_from(text: String) -> Result<Self, BadHost> {
        Self::parse(text.trim()).ok_or(BadHost(text))
    }
}
