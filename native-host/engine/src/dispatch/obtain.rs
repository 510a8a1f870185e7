//! Which way `waybill_capture` gets its page.

use serde_json::{Value, json};
use waybill_browser::egress::Rules;
use waybill_capture::obtain;
use waybill_capture::obtain::{Client, Credential, Failure, wayback};
use waybill_capture::parts::check_parts;
use waybill_shared::capture::NewCapture;
use waybill_shared::catalogue::input::{Capture, Via};
use waybill_shared::net::WebUrl;
use waybill_shared::parts::Part;
use waybill_shared::record::{Provenance, Warning};
use waybill_shared::refusal::{Code, Refusal};

use super::capture::{Browsed, store};
use super::{Dispatcher, Finish, Session, scope};
use crate::evidence::reuse;
use crate::evidence::reuse::Wanted;

/// All that there is without a browser.
const PLAIN_PARTS: &[Part] = &[Part::Text, Part::Html];

impl Dispatcher {
    pub(super) fn obtain(&self, session: &Session, input: Capture) -> Result<Finish<'_>, Refusal> {
        let via = input.via.unwrap_or(Via::Browser);
        let (may_reuse, may_archive) = (input.reuse == Some(true), input.wayback == Some(true));
        if via == Via::Browser && !may_reuse && !may_archive {
            return self.capture(session, input);
        }
        let (url, via) = checked(&input, via)?;
        let run = input.run.clone();
        self.ledger.read(|tx| scope::run_to_extend(tx, session, run.as_ref()))?;
        let Rules { allow, strict } = self.rules(session);
        if !allow.admits(url.origin()) || (strict && !allow.names(url.origin())) {
            return Err(self.not_allowed(session, url.origin(), None));
        }
        let bound = || Credential::bound_to(url.origin(), &session.config.api);
        let credential = (via == Via::Api).then(bound).transpose()?;

        let earlier = if may_reuse { self.earlier(session, &url, via, &input)? } else { None };
        let mut offshoots = Vec::new();
        // It is not stored yet, since an archive's copy may take its place.
        let mut browse = || {
            let Browsed { capture, offshoots: derived, tab, page } =
                self.browse(session, &input)?;
            self.ledger
                .write(|tx| Ok(tab.iter().try_for_each(|tab| tx.used_tab(tab, &page))?))?;
            offshoots = derived;
            Ok(capture)
        };
        let live = || match (via, &credential) {
            (_, Some(credential)) => {
                self.over_http(session, &url, |web| credential.fetch(web, &url))
            }
            (Via::Browser, _) => browse(),
            _ => {
                let fetched = self.over_http(session, &url, |web| obtain::fetch(web, &url));
                if via == Via::Auto && is_worth_a_browser(&fetched) { browse() } else { fetched }
            }
        };
        let mut capture = match earlier.map_or_else(live, Ok) {
            live if may_archive && wayback::is_down(&live) => self.archived(session, &url, live)?,
            live => live?,
        };
        if capture.provenance.source == Provenance::WAYBACK {
            offshoots.clear();
            let message = "An archived copy has only text and HTML, so other parts are missing.";
            let is_short = !asks_only_for(&input, PLAIN_PARTS);
            capture
                .provenance
                .warnings
                .extend(is_short.then(|| Warning::new("part_missing", message)));
        }
        Ok(Box::new(move |tx, session| {
            session.touch(capture.provenance.url.as_deref().unwrap_or_default());
            store(tx, session, run.as_ref(), &capture, offshoots)
        }))
    }

    /// The rules of the session's browser. In the personal one, every origin must be named.
    fn rules(&self, session: &Session) -> Rules {
        let strict = self.browser.isolated().is_none_or(|isolated| isolated.is_strict());
        Rules { allow: session.allowed(), strict }
    }

    fn over_http(
        &self,
        session: &Session,
        url: &WebUrl,
        get: impl FnOnce(&Client) -> Result<NewCapture, Failure>,
    ) -> Result<NewCapture, Refusal> {
        get(&crate::http::client(self.rules(session), session.config.fetch.patience())?).map_err(
            |failure| match failure {
                Failure::NotAllowed(other) => self.not_allowed(session, &other, Some(url.origin())),
                Failure::Refused(refusal) => refusal,
            },
        )
    }

    fn earlier(
        &self,
        session: &Session,
        url: &WebUrl,
        via: Via,
        input: &Capture,
    ) -> Result<Option<NewCapture>, Refusal> {
        if !asks_only_for(input, Part::USUAL) {
            return Ok(None);
        }
        let browser = session.source();
        let (sources, usual_parts): (&[_], &[_]) = match via {
            Via::Browser => (&[browser], Part::USUAL),
            Via::Auto => (&[browser, Provenance::FETCH], &[Part::Text]),
            Via::Fetch => (&[Provenance::FETCH], &[]),
            Via::Api => (&[Provenance::API], &[]),
        };
        let parts = input.parts.as_deref().unwrap_or(usual_parts);
        let (workspace, allow) = (&session.terms.workspace, &session.allowed());
        let wanted = Wanted { workspace, url, sources, parts, allow };
        let is_shell = |earlier: &NewCapture| {
            earlier.provenance.source == Provenance::FETCH && obtain::wants_browser(earlier)
        };
        let earlier = self.ledger.read(|tx| reuse::find(tx, &wanted))?;
        Ok(earlier.filter(|earlier| via != Via::Auto || !is_shell(earlier)))
    }

    /// The archive's copy. Without one, what the page itself came to, and why.
    fn archived(
        &self,
        session: &Session,
        url: &WebUrl,
        live: Result<NewCapture, Refusal>,
    ) -> Result<NewCapture, Refusal> {
        let endpoint = session.config.fetch.wayback.as_ref();
        match (self.over_http(session, url, |web| wayback::latest(web, endpoint, url)), live) {
            (Ok(copy), _) => Ok(copy),
            (Err(refusal), _) if refusal.code == Code::OriginNotAllowed => {
                let message = format!("the page is down, and the archive's {}", refusal.message);
                Err(Refusal { message, ..refusal })
            }
            (Err(why), Ok(mut error_page)) => {
                let message = format!("No archived copy was taken: {}.", why.message);
                error_page.provenance.warnings.push(Warning::new("no_archived_copy", message));
                Ok(error_page)
            }
            (Err(why), Err(refusal)) => {
                let message = format!("{}; no archived copy: {}", refusal.message, why.message);
                Err(Refusal { message, ..refusal })
            }
        }
    }
}

/// Tells the caller how a capture was obtained.
pub(super) fn describe(result: &mut Value, provenance: &Provenance) {
    result["source"] = json!(provenance.source);
    let Some(obtained) = &provenance.obtained else { return };
    result["basis"] = json!(obtained.basis);
    if let Some(time) = &obtained.archived_at {
        result["archived_at"] = json!(time);
    }
    if let Some(age) = waybill_verifier::time::age_seconds(provenance) {
        result["reused"] = json!({ "captured_at": provenance.captured_at, "age_seconds": age });
    }
}

/// The URL, and the way that can give what was asked for.
fn checked(input: &Capture, via: Via) -> Result<(WebUrl, Via), Refusal> {
    let invalid = |message, hint| Err(Refusal::new(Code::InvalidInput, message, hint));
    check_parts(input.parts.as_deref())?;
    let needs_browser = input.tab.is_some() || !asks_only_for(input, PLAIN_PARTS);
    match (&input.url, via) {
        _ if input.ocr.as_ref().is_some_and(|ocr| ocr.capture.is_some()) => {
            invalid("ocr of an earlier capture loads no page", "Leave via, reuse and wayback out.")
        }
        (None, _) => invalid("via, reuse and wayback need a url", "Give the page's url."),
        (_, Via::Fetch | Via::Api) if needs_browser => invalid(
            "without a browser there is no tab, and no part but text and html",
            "Leave those out, or capture with the browser.",
        ),
        (_, Via::Api) if input.wayback == Some(true) => {
            invalid("an API's reply is not a public page", "Leave wayback out.")
        }
        (Some(url), Via::Auto) if needs_browser => Ok((url.clone(), Via::Browser)),
        (Some(url), _) => Ok((url.clone(), via)),
    }
}

fn asks_only_for(input: &Capture, parts: &[Part]) -> bool {
    let Capture { viewports, frames, dense, ocr, .. } = input;
    input.parts.iter().flatten().all(|part| parts.contains(part))
        && viewports.as_ref().is_none_or(Vec::is_empty)
        && (frames.is_none() && *dense != Some(true) && ocr.is_none())
}

/// A browser would be refused the same origins, and could not hold a larger file.
fn is_worth_a_browser(fetched: &Result<NewCapture, Refusal>) -> bool {
    match fetched {
        Ok(capture) => obtain::wants_browser(capture),
        Err(refusal) => !matches!(refusal.code, Code::OriginNotAllowed | Code::TooLarge),
    }
}
