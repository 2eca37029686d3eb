//! Which addresses may be fetched from.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use crate::config::PrivateHost;

/// Whether `host` may be reached at `at`: the address is public, or the operator listed it.
pub(super) fn is_permitted(host: &str, at: SocketAddr, listed: &[PrivateHost]) -> bool {
    is_public(at.ip()) || listed.iter().any(|entry| entry.covers(host, at.ip(), at.port()))
}

/// Whether `address` belongs to the internet at large.
pub(super) fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    let reserved = match address.octets() {
        // "This network", multicast and the reserved rest.
        [0 | 224..=255, ..] => true,
        // Carrier-grade NAT, and benchmarks.
        [100, 64..=127, ..] | [198, 18 | 19, ..] => true,
        // Protocol assignments, 6to4 relays, and Azure's host agent.
        [192, 0, 0, _] | [192, 88, 99, _] | [168, 63, 129, 16] => true,
        _ => address.is_loopback() || address.is_link_local() || address.is_documentation(),
    };
    !reserved && !address.is_private()
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    let [.., a, b, c, d] = address.octets();
    match address.segments() {
        // NAT64 leads to the IPv4 address at its end.
        [0x64, 0xff9b, 0, 0, 0, 0, ..] => is_public_v4(Ipv4Addr::new(a, b, c, d)),
        // Protocol assignments with Teredo, documentation, and 6to4.
        [0x2001, 0..0x200 | 0xdb8, ..] | [0x3fff, 0..0x1000, ..] | [0x2002, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_global_addresses_are_public() {
        let private = "0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.1.1 172.31.0.1 192.0.0.8 \
            192.168.0.1 198.19.0.1 203.0.113.1 224.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 \
            ::ffff:127.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2001::1 2001:db8::1 2002:a00:1:: \
            fd00::1 fe80::1 fec0::1 ff02::1";
        for address in private.split_whitespace() {
            assert!(!is_public(address.parse().unwrap()), "{address}");
        }
        for address in ["100.128.0.1", "172.32.0.1", "2600::1", "64:ff9b::172.32.0.1"] {
            assert!(is_public(address.parse().unwrap()), "{address}");
        }
    }

    #[test]
    fn the_operator_lists_hosts_addresses_and_ranges() {
        let entry = |text: &str| PrivateHost::try_from(text.to_owned());
        let listed = ["Wiki.LAN.", "10.1.0.0/16", "192.168.0.5:81", "fd00::1", "[fd00::2]:81"]
            .map(|text| entry(text).unwrap());
        for (host, at, expected) in [
            ("wiki.lan", "10.9.9.9:80", true),
            ("my.wiki.lan", "10.9.9.9:80", false),
            ("x", "[::ffff:10.1.2.3]:80", true),
            ("x", "192.168.0.5:81", true),
            ("x", "192.168.0.5:80", false),
            ("x", "[fd00::1]:80", true),
            ("x", "[fd00::2]:80", false),
        ] {
            assert_eq!(is_permitted(host, at.parse().unwrap(), &listed), expected, "{host} {at}");
        }
        for text in ["", "*.lan", "http://wiki.lan", "10.0.0.0/33", "a b"] {
            assert!(entry(text).is_err(), "{text}");
        }
    }
}
