//! Who registered the host of a URL.

use std::collections::HashSet;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::LazyLock;

const SUFFIXES: &str = include_str!("../../data/suffixes.txt");
static RULES: LazyLock<HashSet<&str>> = LazyLock::new(|| SUFFIXES.lines().collect());
/// More than any rule has.
const MAX_LABELS: usize = 16;

/// By the Public Suffix List. An address, or a name that has none, stands for itself. None unless
/// the URL is http or https, and its host is spelled as browsers and Waybill write one.
pub fn of(url: &str) -> Option<String> {
    let url = url.to_ascii_lowercase();
    let rest = url.strip_prefix("https://").or(url.strip_prefix("http://"))?;
    let host = rest.split(['/', '\\', '?', '#']).next()?.rsplit('@').next()?;
    if let Some(address) = host.strip_prefix('[') {
        return Some(address.split_once(']')?.0.parse::<Ipv6Addr>().ok()?.to_string());
    }
    let is_plain = |c: char| c.is_ascii_graphic() && !"%*<>[]^|".contains(c);
    let name = host.split(':').next().filter(|it| !it.is_empty() && it.chars().all(is_plain))?;
    let name = name.trim_end_matches('.');
    if name.rsplit('.').next()?.starts_with(|c: char| c.is_ascii_digit()) {
        return Some(name.parse::<Ipv4Addr>().ok()?.to_string());
    }
    let mut suffix = name.rmatch_indices('.').nth(MAX_LABELS).map_or(name, |(at, _)| &name[at..]);
    let mut longer = suffix;
    while let Some((_, parent)) = suffix.split_once('.') {
        // As in `psl`, a wildcard does not stand for a label that has rules of its own below it.
        let is_wild = || {
            RULES.contains(&*format!("*.{parent}")) && !SUFFIXES.contains(&format!(".{suffix}\n"))
        };
        if RULES.contains(&*format!("!{suffix}")) {
            return Some(suffix.to_owned());
        } else if RULES.contains(suffix) || is_wild() {
            break;
        }
        (longer, suffix) = (suffix, parent);
    }
    Some(longer.to_owned())
}

#[cfg(test)]
mod tests {
    use waybill_shared::digest::Sha256;

    use super::*;

    #[test]
    fn a_domain_is_what_someone_registered() {
        for (host, registered) in [
            ("www.news.example.co.uk", Some("example.co.uk")),
            ("Example.COM.:8080", Some("example.com")),
            ("a.example:pw@b.example/c@d.example", Some("b.example")),
            ("alice.github.io", Some("alice.github.io")),
            ("a.b.xn--55qx5d.cn", Some("b.xn--55qx5d.cn")),
            ("a.city.kobe.jp", Some("city.kobe.jp")),
            ("8.8.4.4", Some("8.8.4.4")),
            ("[0::1]:81", Some("::1")),
            ("localhost", Some("localhost")),
            // Each would be a second spelling of another host.
            ("bücher.example", None),
            ("%61.example", None),
            ("0x7f.1", None),
        ] {
            assert_eq!(of(&format!("https://{host}")).as_deref(), registered, "{host}");
        }
        assert_eq!(of("ftp://example.com"), None);
    }

    /// The digest is of the answers that Waybill 0.1.0 had from `psl` 2.1.281.
    #[test]
    fn every_rule_gives_what_it_gave() {
        let mut answers = String::new();
        for rule in SUFFIXES.lines().filter(|line| !line.starts_with("//")) {
            let rule = rule.replace('!', "").replace('*', "any");
            let parent = rule.split_once('.').map_or("example", |(_, parent)| parent);
            for host in
                [format!("b.a.{rule}"), format!("b.a.{parent}"), parent.into(), rule.clone()]
            {
                answers += &(of(&format!("https://{host}/")).unwrap() + "\n");
            }
        }
        assert_eq!(
            Sha256::of(answers).to_string(),
            "efb7ea1b8d1bcca8c7e74000648a5128fe781efce765efe108d9f85dabef2e2e"
        );
    }
}
