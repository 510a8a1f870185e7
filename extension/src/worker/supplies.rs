//! Gets the pictures, fonts and sheets of a page from what the browser has already.
//!
//! `Page.getResourceContent` would ask the site again for each sheet, and has no fonts. So they come
//! from the HTTP cache, through the page, and from the browser's MHTML, which it writes from memory.

use std::collections::{BTreeMap, HashSet};

use base64::prelude::*;
use futures::future::join_all;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use waybill_shared::page::{Frame, MAX_FILE_BYTES, MAX_PAGE_BYTES, Supplies, Wanted};
use waybill_shared::wire::Tenure;

use super::devtools::{self, Data};
use super::lease::Lease;
use super::probe::{self, messages};
use crate::time::within;

/// For each source, in milliseconds.
const PATIENCE: f64 = 5000.0;
/// MHTML has every picture of the page, whatever the budget.
const MAX_ARCHIVED_BYTES: f64 = 80e6;

messages! {
    /// Each in base64, if the browser's cache has it.
    Cached { urls: Vec<String>, max_file: usize, max_all: usize } -> Vec<Option<String>>;
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listing {
    frame_tree: Listed,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    frame: ListedFrame,
    resources: Vec<ListedResource>,
    #[serde(default)]
    child_frames: Vec<Listed>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ListedFrame {
    security_origin: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ListedResource {
    url: String,
    r#type: String,
    content_size: f64,
    failed: bool,
    canceled: bool,
}

/// A page's own tools get none.
pub async fn gather(lease: &Lease, page: &Frame) -> Option<Supplies> {
    if matches!(lease.reach.tenure, Tenure::Page { .. }) {
        return None;
    }
    let (listed, bytes) = listed(lease).await;
    let wanted = Wanted::all(page, &listed);
    let mut supplies = Supplies::of(&wanted);
    private(lease, &wanted).await.into_iter().for_each(|url| supplies.withhold(url));

    let is_cached = |one: &&Wanted| one.is_own || one.is_anonymous;
    let mut by_document = BTreeMap::<_, Vec<_>>::new();
    for one in wanted.iter().filter(is_cached).filter(|one| supplies.lacks(one)) {
        by_document.entry(&one.document).or_default().push(one.url.clone());
    }
    let asked = by_document.into_iter().map(|(document, urls)| async move {
        lease.tab.state.borrow_mut().supplies.extend(urls.iter().cloned());
        let message = Cached { urls, max_file: MAX_FILE_BYTES, max_all: MAX_PAGE_BYTES };
        let files = within(PATIENCE, probe::ask(lease.tab.id, document, &message)).await;
        message.urls.into_iter().zip(files.and_then(Result::ok).unwrap_or_default())
    });
    for (url, file) in join_all(asked).await.into_iter().flatten() {
        if let Some(Ok(content)) = file.map(|file| BASE64_STANDARD.decode(file)) {
            supplies.add(&url, content, &lease.reach.veil);
        }
    }

    if wanted.iter().any(|one| supplies.lacks(one)) && bytes <= MAX_ARCHIVED_BYTES {
        let archive = devtools::send::<Data>(&lease.tab, "Page.captureSnapshot", json!({}));
        if let Some(Ok(Data { data })) = within(PATIENCE, archive).await {
            // Nothing tells of what a sheet of another origin has imported.
            let is_allowed = |url: &str| lease.reach.reads_frame(url);
            supplies.add_archive(&data, &lease.reach.veil, is_allowed);
        }
    }
    Some(supplies)
}

/// The pictures and fonts of the frames in the tab's own process, and their size together. A document
/// remembers only its first requests, and its script can make it forget those.
async fn listed(lease: &Lease) -> (Vec<(String, String, bool)>, f64) {
    let listing = devtools::send::<Listing>(&lease.tab, "Page.getResourceTree", json!({})).await;
    let mut frames = Vec::from_iter(listing.ok().map(|listing| listing.frame_tree));
    let (mut all, mut bytes) = (Vec::new(), 0.0);
    while let Some(Listed { frame, resources, child_frames }) = frames.pop() {
        for one in resources.into_iter().filter(|one| !one.failed && !one.canceled) {
            if ["Image", "Font"].contains(&one.r#type.as_str()) && !one.url.starts_with("data:") {
                bytes += one.content_size;
                all.push((frame.security_origin.clone(), one.url, one.r#type == "Font"));
            }
        }
        frames.extend(child_frames);
    }
    (all, bytes)
}

/// What an origin that is not allowed may have served to the person's login.
async fn private<'a>(lease: &Lease, wanted: &'a [Wanted]) -> HashSet<&'a str> {
    #[derive(Deserialize)]
    struct Jar {
        cookies: Vec<IgnoredAny>,
    }

    if lease.reach.tenure == Tenure::Isolated {
        return HashSet::new();
    }
    let (mut private, mut by_origin) = (HashSet::new(), BTreeMap::<_, Vec<_>>::new());
    for one in wanted {
        match one.origin() {
            _ if one.is_diverted => _ = private.insert(one.url.as_str()),
            Some(origin) if one.is_anonymous || lease.reach.allow.admits(&origin) => {}
            Some(origin) if one.is_on_the_internet() => {
                by_origin.entry(origin.to_string()).or_default().push(one.url.as_str())
            }
            _ => _ = private.insert(one.url.as_str()),
        }
    }
    let asked = by_origin.into_values().map(|urls| async {
        let jar =
            devtools::send::<Jar>(&lease.tab, "Network.getCookies", json!({ "urls": urls })).await;
        if jar.is_ok_and(|jar| jar.cookies.is_empty()) { Vec::new() } else { urls }
    });
    private.extend(join_all(asked).await.into_iter().flatten());
    private
}
