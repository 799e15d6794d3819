//! Telling public IP addresses from private and reserved ones.

use ipnet::IpNet;
use std::net::IpAddr;
use std::sync::LazyLock;

/// Whether an address is reachable across the internet, by IANA's special-purpose registries.
pub fn is_public(address: IpAddr) -> bool {
    static SPECIAL: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
        let ranges = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 \
            192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3 \
            ::/3 4000::/2 8000::/1 2001::/23 2001:db8::/32 2002::/16 3fff::/20";
        ranges
            .split_whitespace()
            .map(|range| range.parse().expect("a valid range"))
            .collect()
    });
    !SPECIAL
        .iter()
        .any(|range| range.contains(&address.to_canonical()))
}
