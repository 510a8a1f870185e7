//! Which IP addresses belong to the public internet.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// What kind of network an address leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressClass {
    Public,
    Loopback,
    Private,
    LinkLocal,
    /// An IPv4 address in IPv6 form. No public site needs one, whatever it wraps.
    Ipv4Mapped,
    /// Multicast, documentation, benchmarking and unassigned ranges.
    Reserved,
}

impl AddressClass {
    pub fn of(address: IpAddr) -> Self {
        match address {
            IpAddr::V4(address) => Self::of_v4(address),
            IpAddr::V6(address) => Self::of_v6(address),
        }
    }

    fn of_v4(address: Ipv4Addr) -> Self {
        match address.octets() {
            // Connecting to 0.0.0.0 reaches this machine.
            [0 | 127, ..] => Self::Loopback,
            [10, ..] | [172, 16..=31, ..] | [192, 168, ..] | [100, 64..=127, ..] => Self::Private,
            // Azure's platform address looks public, but answers only inside a virtual machine.
            [169, 254, ..] | [168, 63, 129, 16] => Self::LinkLocal,
            [192, 0, 0 | 2, _] | [192, 88, 99, _] | [198, 18 | 19, ..] => Self::Reserved,
            [198, 51, 100, _] | [203, 0, 113, _] | [224..=255, ..] => Self::Reserved,
            _ => Self::Public,
        }
    }

    fn of_v6(address: Ipv6Addr) -> Self {
        let wrapped =
            |high: u16, low: u16| Self::of_v4((u32::from(high) << 16 | u32::from(low)).into());
        match address.segments() {
            [0, 0, 0, 0, 0, 0, 0, 0 | 1] => Self::Loopback,
            [0, 0, 0, 0, 0, 0 | 0xffff, ..] | [0, 0, 0, 0, 0xffff, 0, ..] => Self::Ipv4Mapped,
            // NAT64 and 6to4 lead wherever the wrapped address does.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => wrapped(high, low),
            [0xfc00..=0xfdff | 0xfec0..=0xfeff, ..] => Self::Private,
            [0xfe80..=0xfebf, ..] => Self::LinkLocal,
            [0x2001, 0..=0x1ff | 0xdb8, ..] | [0x3fff, 0..=0xfff, ..] => Self::Reserved,
            [0x2000..=0x3fff, ..] => Self::Public,
            _ => Self::Reserved,
        }
    }
}

impl fmt::Display for AddressClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Public => "public",
            Self::Loopback => "loopback",
            Self::Private => "private",
            Self::LinkLocal => "link-local",
            Self::Ipv4Mapped => "IPv4-mapped",
            Self::Reserved => "reserved",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::AddressClass::{self, *};

    #[test]
    fn classes_follow_the_special_purpose_registries() {
        for (class, addresses) in [
            (Loopback, "127.0.0.1 127.255.0.9 0.0.0.0 ::1 :: 64:ff9b::7f00:1"),
            (Private, "10.0.0.1 172.16.0.0 172.31.255.255 192.168.1.1 100.100.100.200"),
            (Private, "fc00::1 fd00:ec2::254 fec0::1 2002:c0a8:101::"),
            (LinkLocal, "169.254.169.254 168.63.129.16 fe80::1 febf::1 64:ff9b::a9fe:a9fe"),
            (Ipv4Mapped, "::ffff:127.0.0.1 ::ffff:8.8.8.8 ::10.0.0.1 ::ffff:0:10.0.0.1"),
            (Reserved, "192.0.0.192 192.0.2.1 198.18.0.1 203.0.113.5 224.0.0.1 255.255.255.255"),
            (Reserved, "ff02::1 2001:db8::1 2001::1 64:ff9b:1::1 100::1"),
            (Public, "8.8.8.8 172.15.255.255 172.32.0.0 100.63.0.1 100.128.0.1 223.1.1.1"),
            (Public, "2606:4700::1111 2001:4860::1 64:ff9b::808:808"),
        ] {
            for address in addresses.split(' ') {
                assert_eq!(AddressClass::of(address.parse().unwrap()), class, "{address}");
            }
        }
    }
}
