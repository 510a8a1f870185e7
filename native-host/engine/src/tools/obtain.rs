//! Which way `waybill_capture` gets its page.

use waybill_browser::egress::Rules;
use waybill_capture::obtain;
use waybill_capture::obtain::{Client, Credential, Failure, wayback};
use waybill_capture::parts::check_parts;
use waybill_shared::capture::NewCapture;
use waybill_shared::catalogue::capture::{Capture, Via};
use waybill_shared::net::WebUrl;
use waybill_shared::parts::Part;
use waybill_shared::record::{Provenance, Warning};
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::sync::interruptible;

use super::browse::browse;
use crate::call::ask::not_allowed;
use crate::call::intake::Taken;
use crate::call::{Call, own_words};
use crate::evidence::reuse::{self, Wanted};
use crate::session::scope;

/// All that there is without a browser.
const PLAIN_PARTS: &[Part] = &[Part::Text, Part::Html];

pub fn obtain(call: &Call, input: &Capture) -> Result<Taken, Refusal> {
    let via = input.via.unwrap_or(Via::Browser);
    let (may_reuse, may_archive) = (input.reuse == Some(true), input.wayback == Some(true));
    let way = (!is_plain(input)).then(|| checked(input, via)).transpose()?;
    // A wrong run is refused before the page is loaded.
    call.read(|tx| scope::run_to_extend(tx, &call.session, input.run.as_ref()))?;
    let Some((url, via)) = way else { return browse(call, input) };
    let Rules { allow, strict } = call.rules();
    if !allow.admits(url.origin()) || (strict && !allow.names(url.origin())) {
        return Err(not_allowed(call, url.origin(), None));
    }
    let bound = || Credential::bound_to(url.origin(), &call.session.config.api);
    let credential = (via == Via::Api).then(bound).transpose()?;

    let earlier = if may_reuse { earlier(call, &url, via, input)? } else { None };
    let live = || match (via, &credential) {
        (_, Some(credential)) => {
            over_http(call, &url, |web| credential.fetch(web, &url)).map(Taken::from)
        }
        (Via::Browser, _) => browse(call, input),
        _ => match over_http(call, &url, |web| obtain::fetch(web, &url)) {
            fetched if via == Via::Auto && is_worth_a_browser(fetched.as_ref()) => {
                browse(call, input)
            }
            Ok(fetched) if via == Via::Auto && obtain::is_in_doubt(&fetched) => {
                match browse(call, input) {
                    // The copy says what is in doubt, and so is better than none.
                    Err(refusal) if refusal.code == Code::BrowserUnavailable => Ok(fetched.into()),
                    browsed => browsed,
                }
            }
            fetched => fetched.map(Taken::from),
        },
    };
    match earlier.map(Taken::from).map_or_else(live, Ok) {
        live if may_archive && wayback::is_down(live.as_ref().map(|live| &live.capture)) => {
            archived(call, &url, input, live)
        }
        live => live,
    }
}

/// Whether it asks for the browser, and for no other way.
pub fn is_plain(input: &Capture) -> bool {
    input.via.is_none_or(|via| via == Via::Browser)
        && input.reuse != Some(true)
        && input.wayback != Some(true)
}

fn over_http(
    call: &Call,
    url: &WebUrl,
    get: impl FnOnce(&Client) -> Result<NewCapture, Failure>,
) -> Result<NewCapture, Refusal> {
    call.step("Fetching the page")?;
    own_words::note_url(call, url, url.as_str())?;
    let (client, hang_up) =
        crate::http::client(call.rules(), call.session.config.fetch.patience())?;
    let fetched = interruptible(call.halted(), hang_up, || get(&client));
    call.proceed()?;
    fetched.map_err(|failure| match failure {
        Failure::NotAllowed(other) => not_allowed(call, &other, Some(url.origin())),
        Failure::Refused(refusal) => refusal,
    })
}

fn earlier(
    call: &Call,
    url: &WebUrl,
    via: Via,
    input: &Capture,
) -> Result<Option<NewCapture>, Refusal> {
    if !asks_only_for(input, Part::USUAL) {
        return Ok(None);
    }
    let browser = call.session.source();
    let (sources, usual_parts): (&[_], &[_]) = match via {
        Via::Browser => (&[browser], Part::USUAL),
        Via::Auto => (&[browser, Provenance::FETCH], &[Part::Text]),
        Via::Fetch => (&[Provenance::FETCH], &[]),
        Via::Api => (&[Provenance::API], &[]),
    };
    let parts = input.parts.as_deref().unwrap_or(usual_parts);
    let (workspace, allow) = (&call.session.terms.workspace, &call.session.allowed());
    let wanted = Wanted { workspace, url, sources, parts, allow };
    let falls_short = |earlier: &NewCapture| {
        earlier.provenance.source == Provenance::FETCH
            && (obtain::wants_browser(earlier) || obtain::is_in_doubt(earlier))
    };
    let earlier = call.read(|tx| reuse::find(tx, &wanted))?;
    Ok(earlier.filter(|earlier| via != Via::Auto || !falls_short(earlier)))
}

/// The archive's copy. Without one, what the page itself came to, and why.
fn archived(
    call: &Call,
    url: &WebUrl,
    input: &Capture,
    live: Result<Taken, Refusal>,
) -> Result<Taken, Refusal> {
    let endpoint = call.session.config.fetch.wayback.as_ref();
    match (over_http(call, url, |web| wayback::latest(web, endpoint, url)), live) {
        (Ok(mut copy), _) => {
            let message = "An archived copy has only text and HTML, so other parts are missing.";
            let is_short = !asks_only_for(input, PLAIN_PARTS);
            copy.provenance
                .warnings
                .extend(is_short.then(|| Warning::new("part_missing", message)));
            Ok(copy.into())
        }
        (Err(refusal), _) if refusal.code == Code::OriginNotAllowed => {
            let message = format!("the page is down, and the archive's {}", refusal.message);
            Err(Refusal { message, ..refusal })
        }
        (Err(why), Ok(mut error_page)) => {
            let message = format!("No archived copy was taken: {}.", why.message);
            error_page.capture.provenance.warnings.push(Warning::new("no_archived_copy", message));
            Ok(error_page)
        }
        (Err(why), Err(refusal)) => {
            let message = format!("{}; no archived copy: {}", refusal.message, why.message);
            Err(Refusal { message, ..refusal })
        }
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
            "without a browser there is no tab, nothing to expand, and no part but text and html",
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
        && input.expand != Some(true)
        && viewports.as_ref().is_none_or(Vec::is_empty)
        && (frames.is_none() && *dense != Some(true) && ocr.is_none())
}

/// A browser would be refused the same origins, and could not hold a larger file.
fn is_worth_a_browser(fetched: Result<&NewCapture, &Refusal>) -> bool {
    match fetched {
        Ok(capture) => obtain::wants_browser(capture),
        Err(refusal) => !matches!(refusal.code, Code::OriginNotAllowed | Code::TooLarge),
    }
}
