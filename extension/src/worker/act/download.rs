//! Catches the file that a click leads to, before the browser would write it to the downloads folder.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use base64::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen_futures::spawn_local;
use waybill_shared::act::{Acted, Clicking, Document, Target};
use waybill_shared::digest::{Hashed, Sha256};
use waybill_shared::element::Handle;
use waybill_shared::net::{AllowList, Origin};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::tab::BrowserTab;
use waybill_shared::wire::Failure;

use super::attempt::Attempt;
use super::input;
use crate::chrome::interception::{Pause, Paused};
use crate::chrome::{self, debugger, tabs};
use crate::time::{now, within};
use crate::worker::lease::Lease;
use crate::worker::probe::{self, messages};
use crate::worker::tab::{Phase, Tab};
use crate::worker::watch::{Offer, Testify};
use crate::worker::writes;

// In milliseconds.
/// How long a page may be idle before it starts the download.
const IDLE_LIMIT: f64 = 2000.0;
/// How long its script may work on the file. The probe's watch ends soon after.
const SCRIPT_LIMIT: f64 = 18_000.0;
/// How long a server may take over it.
const SERVER_LIMIT: f64 = 60_000.0;
const POLL: f64 = 50.0;

messages! {
    /// The file that the page has made, or that it has at `url`. Without its content if that is too long.
    TakeFile { url: Option<String>, max_bytes: usize } -> Option<Made>;
    /// Has the page go there.
    Request { url: String } -> ();
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Made {
    media_type: String,
    base64: Option<String>,
}

impl Attempt<'_> {
    pub async fn click_for_file(
        &self,
        handle: &Handle,
        before: &Target,
        how: &Clicking,
    ) -> Result<Acted, Failure> {
        let lease = self.scene.lease;
        let (target, point) = lease.attend(self.scene.point_at(handle, before)).await?;
        let page =
            if target.facts.url.starts_with("http") { &target.facts.url } else { &target.origin };
        let mut file = None;
        let deed = async {
            let net = Net::cast(lease);
            input::click(lease, point, how).await?;
            file = net.haul(lease, (&target.document, page), true).await?;
            Ok(())
        };
        let acted = self.with_input(&target, None, deed).await?.0;
        Ok(Acted { download_denied: acted.download_denied && file.is_none(), file, ..acted })
    }
}

/// While it lasts, each answer to one of the tab's navigations is looked at before the browser has it.
pub struct Net {
    tab: BrowserTab,
    catch: Rc<Catch>,
}

#[derive(Default)]
struct Catch {
    /// The page has called the next answer a download, of this name.
    announced: RefCell<Option<String>>,
    is_reading: Cell<bool>,
    file: RefCell<Option<Result<Document, Failure>>>,
}

impl Net {
    pub fn cast(lease: &Lease) -> Self {
        let (tab, catch) = (lease.tab.id, Rc::<Catch>::default());
        let (shared, allow) = (Rc::clone(&catch), lease.reach.allow.clone());
        let catcher = move |pause, paused| {
            spawn_local(Rc::clone(&shared).look_at(pause, paused, allow.clone()))
        };
        writes::catch_with(tab, Some(Rc::new(catcher)));
        Self { tab, catch }
    }

    /// None if it has led to no file. `page` is the address of `document`, and `is_click` if that was just clicked.
    pub async fn haul(
        &self,
        lease: &Lease,
        (document, page): (&str, &str),
        is_click: bool,
    ) -> Result<Option<Document>, Failure> {
        let (tab, began) = (&lease.tab, now());
        let (mut busy_at, mut has_asked) = (began, false);
        loop {
            let report = within(IDLE_LIMIT, probe::ask_once(tab.id, document, &Testify {})).await;
            let report = report.and_then(Result::ok);
            if let Some(file) = self.catch.file.take() {
                return file.map(Some);
            }
            if writes::has_held(tab.id)
                || report.as_ref().is_some_and(|report| {
                    report.stopped || (is_click && !report.landed) || !report.invalid.is_empty()
                })
            {
                return Ok(None);
            }
            // The fence has kept a new tab from asking for anything, so this one asks in its place.
            let popup = tab.state.borrow_mut().popups.pop();
            if let Some((popup, _)) = &popup {
                let _ = tabs::remove(*popup).await;
            }
            let offer = report.and_then(|report| report.download);
            self.catch.announced.replace_with(|name| {
                offer.as_ref().map(|offer| offer.name.clone()).or(name.take())
            });
            let offer =
                offer.or(popup.map(|(_, url)| Offer { url: Some(url), name: String::new() }));
            if let Some(Offer { url, name }) = offer.filter(|_| !has_asked) {
                match url.as_ref().and_then(|url| {
                    Some((url, url.parse::<Origin>().ok().filter(|_| url.starts_with("http"))?))
                }) {
                    Some((_, origin)) if !lease.reach.allow.admits(&origin) => {
                        return Err(Failure::LeadsOut(origin));
                    }
                    Some((url, _)) => {
                        drop(probe::ask_once(tab.id, document, &Request { url: url.clone() }).await)
                    }
                    None => return made_by(lease, (document, page), url, &name).await,
                }
                (has_asked, busy_at) = (true, now());
            }
            let is_fetching =
                self.catch.is_reading.get() || tab.state.borrow().phase != Phase::Idle;
            if is_fetching || !tab.state.borrow().requests.is_empty() {
                busy_at = now();
            }
            if is_fetching && now() - began > SERVER_LIMIT {
                let message =
                    format!("the file did not arrive within {} seconds", SERVER_LIMIT / 1000.0);
                return Err(Failure::Silent(Refusal::new(
                    Code::Timeout,
                    message,
                    "Try again later.",
                )));
            }
            if !is_fetching && (now() - busy_at > IDLE_LIMIT || now() - began > SCRIPT_LIMIT) {
                return self.catch.file.take().transpose();
            }
            tab.changed(POLL).await;
        }
    }
}

impl Drop for Net {
    fn drop(&mut self) {
        writes::catch_with(self.tab, None);
    }
}

impl Catch {
    async fn look_at(self: Rc<Self>, pause: Pause, paused: Paused, allow: AllowList) {
        let [content_type, mut disposition] =
            ["content-type", "content-disposition"].map(|name| paused.header(name).to_owned());
        let announced = self.announced.borrow().clone();
        let is_page = ["text/html", "application/xhtml"]
            .iter()
            .any(|page| content_type.to_ascii_lowercase().starts_with(page));
        let is_file = paused.response_status_code == Some(200)
            && (!is_page
                || announced.is_some()
                || disposition.to_ascii_lowercase().starts_with("attachment"))
            && paused.request.url.parse().is_ok_and(|origin| allow.admits(&origin));
        if !is_file {
            return pause.go_on(false).await;
        }
        self.is_reading.set(true);
        let body = read(&pause).await;
        pause.abort().await;
        if let Some(name) = announced.filter(|_| !disposition.contains("filename")) {
            disposition = disposition_of(&name);
        }
        let file = match body {
            Ok(body) if body.len() > Document::MAX_BYTES => Err(Document::too_large().into()),
            Ok(body) => Ok(Document {
                url: paused.request.url,
                content_type,
                disposition,
                body: hashed(&body),
                is_made_by_page: false,
            }),
            Err(_) => Err(broken().into()),
        };
        self.file.replace(Some(file));
        self.is_reading.set(false);
        Tab::update(pause.source.tab, |state| state.download_discarded = true);
    }
}

/// The body ends soon after it has passed the limit.
async fn read(Pause { source, id }: &Pause) -> chrome::Result<Vec<u8>> {
    #[derive(Deserialize)]
    struct Opened {
        stream: String,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Chunk {
        #[serde(default)]
        base64_encoded: bool,
        data: String,
        eof: bool,
    }

    let Opened { stream } =
        debugger::send(source, "Fetch.takeResponseBodyAsStream", json!({ "requestId": id }))
            .await?;
    let mut body = Vec::new();
    while body.len() <= Document::MAX_BYTES {
        let chunk: Chunk =
            debugger::send(source, "IO.read", json!({ "handle": stream, "size": 1 << 20 })).await?;
        match chunk.base64_encoded {
            true => BASE64_STANDARD
                .decode_vec(chunk.data, &mut body)
                .map_err(|error| chrome::Error(error.to_string()))?,
            false => body.extend(chunk.data.into_bytes()),
        }
        if chunk.eof {
            break;
        }
    }
    let _ = debugger::tell(source, "IO.close", json!({ "handle": stream })).await;
    Ok(body)
}

async fn made_by(
    lease: &Lease,
    (document, page): (&str, &str),
    url: Option<String>,
    name: &str,
) -> Result<Option<Document>, Failure> {
    if url.as_ref().is_some_and(|url| !url.starts_with("blob:")) {
        return Ok(None);
    }
    let message = TakeFile { url, max_bytes: Document::MAX_BYTES };
    let made = probe::ask_once(lease.tab.id, document, &message).await;
    let Made { media_type, base64 } = made.ok().flatten().ok_or_else(broken)?;
    let body =
        BASE64_STANDARD.decode(base64.ok_or_else(Document::too_large)?).map_err(|_| broken())?;
    Ok(Some(Document {
        url: page.to_owned(),
        content_type: media_type,
        disposition: disposition_of(name),
        body: hashed(&body),
        is_made_by_page: true,
    }))
}

fn disposition_of(name: &str) -> String {
    format!("attachment; filename=\"{}\"", name.replace(['"', '\\'], "_"))
}

fn hashed(body: &[u8]) -> Hashed<String> {
    Hashed { sha256: Sha256::of(body), content: BASE64_STANDARD.encode(body) }
}

fn broken() -> Refusal {
    Refusal::new(
        Code::NavigationFailed,
        "it was clicked, but the file did not arrive whole",
        "Try again.",
    )
}
