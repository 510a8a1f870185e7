//! Tells when two addresses name one page.

use url::Url;

use crate::text::lists;

const TRACKING: &str = "dclid fbclid gbraid gclid igshid mc_cid mc_eid mkt_tok msclkid msockid \
    ref_src srsltid twclid wbraid yclid _ga _gl _hsenc _hsmi";

/// `url` without tracking parameters, and without a fragment that only names a place in the page.
pub fn without_tracking(url: &str) -> String {
    let Ok(mut url) = Url::parse(url) else { return url.to_owned() };
    // An application's routes are pages of their own.
    let route = url.fragment().filter(|fragment| fragment.starts_with(['/', '!']));
    let route = route.and_then(|route| route.split(":~:").next()).map(str::to_owned);
    url.set_fragment(route.as_deref());
    let is_kept = |pair: &&str| {
        let name = pair.split('=').next().unwrap_or_default().to_ascii_lowercase();
        !name.starts_with("utm_") && !lists(TRACKING, &name)
    };
    let query = url.query().unwrap_or_default().split('&').filter(is_kept);
    let query = query.collect::<Vec<_>>().join("&");
    url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
    url.into()
}

/// The same for all spellings of a page's address. It cannot be loaded.
pub fn page_key(url: &str) -> String {
    let plain = without_tracking(url);
    let (path, rest) = plain.split_at(plain.find(['?', '#']).unwrap_or(plain.len()));
    let path = path.trim_end_matches('/').replace("%28", "(").replace("%29", ")");
    super::redact(&format!("{path}{rest}")).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tracking_and_places_do_not_count_but_queries_and_routes_do() {
        let is_same = |other| page_key("https://a.example/b_(c)?id=1") == page_key(other);
        assert!(is_same("https://A.example/b_%28c%29/?utm_source=chatgpt.com&id=1#:~:text=x"));
        assert!(!is_same("https://a.example/b_(c)?id=2"));
        assert!(!is_same("https://a.example/b_(c)?id=1#/other"));
        assert_eq!(without_tracking("http://a.example/?gclid=1#top"), "http://a.example/");
    }
}
