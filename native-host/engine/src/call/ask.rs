//! Asking the person.

use waybill_shared::net::Origin;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::request::Ask;
use waybill_shared::session::Surface;

use super::Call;
use crate::consent::requests;

/// The refusal for an origin, which the person is asked about if they can be.
pub fn not_allowed(call: &Call, origin: &Origin, via: Option<&Origin>) -> Refusal {
    call.session.touch(&origin.to_string());
    let refusal = |hint| {
        Refusal::new(Code::OriginNotAllowed, format!("origin {origin} is not allowed"), hint)
    };
    if call.session.spot.is_some() {
        return refusal("The tab has moved on to another site.".to_owned());
    }
    if call.engine.is_strict() {
        return refusal(format!("Ask the person to start Waybill with --allow {origin}"));
    }
    // A command or a job ends before anyone could answer.
    if call.session.terms.surface == Surface::Cli {
        return refusal(format!("Give it again, with --allow {origin}"));
    }
    let ask =
        Ask::Origin { origin: origin.clone(), via: via.filter(|via| *via != origin).cloned() };
    match call
        .engine
        .ledger
        .write(|tx| requests::ask(tx, &call.session.config, &call.session, &ask))
    {
        Ok(request) => Refusal { request: Some(request), ..refusal(how_to_wait(call)) },
        Err(unasked) => {
            refusal(format!("The person was not asked: {}. {}", unasked.message, unasked.hint))
        }
    }
}

pub fn how_to_wait(call: &Call) -> String {
    let place = if call.engine.browser.isolated().is_some() {
        "with `waybill approve`"
    } else {
        "in Waybill's popup"
    };
    format!(
        "The person has been asked, and answers {place}. Wait with waybill_receipt, and once it is granted, call again."
    )
}
