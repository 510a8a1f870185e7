//! Finds a page's own style sheets, and whatever could change any part of it.

use std::collections::BTreeSet;

use super::css::{Embedded, media};
use super::dom::{Dom, Element, Handle, Space};
use super::doubt::Doubt;
use crate::media_type::essence;

/// How the names of the events start that happen only when a person acts.
const ACTS: &str = "click dblclick auxclick contextmenu mouse pointer touch key drag drop wheel \
    input change submit reset blur copy cut paste beforeunload unload beforeprint afterprint";

pub struct Survey {
    pub sheets: Vec<Embedded>,
    pub doubts: BTreeSet<Doubt>,
}

impl Survey {
    pub fn of(dom: &Dom, content_type: &str) -> Self {
        let mut doubts: BTreeSet<_> = dom.handles().flat_map(|own| doubts(&own)).collect();
        doubts.extend(dom.is_flattened.then_some(Doubt::Intricate));
        doubts.extend(
            essence(content_type).is_ok_and(|kind| kind.ends_with("+xml")).then_some(Doubt::Xml),
        );

        let mut sheets = Vec::new();
        // Sheets with titles are alternatives, of which the first title is chosen.
        let mut chosen = None;
        for style in dom.handles().filter(|own| own.tag() == "style" && own.space != Space::Math) {
            let title = style
                .element()
                .attr("title")
                .filter(|title| !title.is_empty() && style.host.is_none());
            let applies = media(style.attr("media").unwrap_or_default());
            if matches!(style.keyword("type").as_str(), "" | "text/css")
                && title.is_none_or(|title| *chosen.get_or_insert(title) == title)
                && applies != Some(false)
            {
                sheets.push(Embedded {
                    css: style.text(),
                    host: style.host,
                    is_doubtful: applies.is_none(),
                });
            }
        }
        if sheets.is_empty() && !dom.handles().any(|element| element.has("style")) {
            doubts.remove(&Doubt::Policy);
        }
        let is_scheme = |own: &Handle| own.is("meta") && own.keyword("name") == "color-scheme";
        let scheme = dom.handles().find(is_scheme).map(|meta| meta.keyword("content"));
        if scheme.is_some_and(|scheme| scheme.contains("dark") && !scheme.contains("light")) {
            let css = "@layer { :root { color-scheme: dark } }".to_owned();
            sheets.insert(0, Embedded { css, host: None, is_doubtful: false });
        }
        Self { sheets, doubts }
    }
}

/// Whether a `Content-Security-Policy` may keep a browser from applying a page's own styles.
pub fn restricts_styles(policy: &str) -> bool {
    let policy = policy.to_ascii_lowercase();
    policy.split(',').any(|policy| {
        let named = |name| policy.split(';').filter(move |own| own.trim_start().starts_with(name));
        let has_own = named("style-src ").next().is_some();
        named("style-src").chain(named("default-src").filter(|_| !has_own)).any(|sources| {
            !sources.contains("'unsafe-inline'")
                || sources.contains("'nonce-")
                || sources.contains("'sha")
        })
    })
}

fn doubts(element: &Element) -> impl Iterator<Item = Doubt> + use<> {
    let header = if element.is("meta") { element.keyword("http-equiv") } else { String::new() };
    let content = element.attr("content").unwrap_or_default();
    let found = [
        (is_linked_sheet(element), Doubt::Sheet),
        (is_script(element) || handles_own_event(element), Doubt::Script),
        (may_reach_parent(element), Doubt::Frame),
        (header == "refresh", Doubt::Refresh),
        (header == "content-security-policy" && restricts_styles(content), Doubt::Policy),
    ];
    found.into_iter().filter_map(|(holds, doubt)| holds.then_some(doubt))
}

fn is_linked_sheet(element: &Element) -> bool {
    let is = |kind| element.keyword("rel").split_ascii_whitespace().any(|own| own == kind);
    element.is("link")
        && is("stylesheet")
        && !is("alternate")
        && !element.has("disabled")
        && !element.keyword("href").is_empty()
        && media(element.attr("media").unwrap_or_default()) != Some(false)
}

fn is_script(element: &Element) -> bool {
    let is_code = |kind: String| {
        matches!(kind.as_str(), "" | "module")
            || ["javascript", "ecmascript", "jscript", "livescript"]
                .iter()
                .any(|name| kind.contains(name))
    };
    element.tag() == "script"
        && is_code(element.keyword("type"))
        && (element.has("src") || element.has("href") || !element.text().trim().is_empty())
}

/// Such as `onload` and `onerror`.
fn handles_own_event(element: &Element) -> bool {
    let mut events = element.attrs.iter().filter_map(|(name, _)| name.strip_prefix("on"));
    events.any(|event| {
        let needs_person = ACTS.split(' ').any(|act| event.starts_with(act));
        !needs_person && (!event.starts_with("focus") || element.has("autofocus"))
    })
}

/// A frame may be of the page's own origin, and then its scripts can rewrite the page.
fn may_reach_parent(element: &Element) -> bool {
    let is_free = || {
        let sandbox = element.keyword("sandbox");
        !(element.is("iframe") && element.has("sandbox"))
            || (sandbox.contains("allow-scripts") && sandbox.contains("allow-same-origin"))
    };
    element.is("iframe frame object embed")
        && ["src", "srcdoc", "data"].iter().any(|source| element.has(source))
        && is_free()
}
