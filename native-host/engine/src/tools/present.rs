//! Standard verifiers: by a request URI that an agent brings, or by a page's own call. Both pass the
//! firewall and the person like any other proof.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use waybill_shared::catalogue::export::{Exported, Screened};
use waybill_shared::firewall::{Reason, ReasonCode, inquiry};
use waybill_shared::id::RequestId;
use waybill_shared::openid::Inquiry;
use waybill_shared::refusal::{Answer, Code, Refusal};
use waybill_shared::request::{Ask, Presentation, State};
use waybill_shared::wallet::Mismatch;
use waybill_system::sync::GLANCE;

use super::screening::{finds_taken_back, may_ask, of_verifier, spend, turn_away};
use crate::call::ask::not_allowed;
use crate::call::tabs::unexpected;
use crate::call::{Arrival, Call};
use crate::consent::requests;
use crate::openid::request::{self, Link};
use crate::openid::response;
use crate::session::admit::Cost;
use crate::wallet::Wallet;
use crate::wallet::web::Web;
use crate::{Caller, Control, Engine};

/// `waybill_request_export`, for a request URI.
pub fn request(call: &Call, uri: &str, purpose: &str) -> Result<Screened, Refusal> {
    let blocked = |reasons: Vec<Reason>| {
        turn_away(call, "blocked", &reasons);
        Ok(Screened::Blocked { reasons })
    };
    let asked = match read(call, uri)? {
        Ok(asked) => asked,
        Err(reason) => return blocked(vec![reason]),
    };
    let ask = loop {
        let ask = match screen(call, &asked, Some(purpose))? {
            Ok(ask) => ask,
            Err(reasons) => return blocked(reasons),
        };
        if !finds_taken_back(call, ask.credentials(), Wallet::RECENT)? {
            break ask;
        }
    };
    let request = call.commit(|tx| requests::ask(tx, &call.session.config, &call.session, &ask))?;
    Ok(Screened::Pending { request, reasons: Vec::new() })
}

/// `waybill_export`, once the grant is spent.
pub fn send(call: &Call, presentation: &Presentation) -> Result<Exported, Refusal> {
    let to = presentation.inquiry.response_uri.as_ref().ok_or_else(unexpected)?;
    let (web, response) =
        (web(call)?, response::build(presentation, &Wallet::open(&call.engine.home))?);
    call.has_done(format!("the proof was sent to {}", to.origin()));
    Ok(Exported::Sent {
        redirect_uri: response::send(&response, to, &web)?,
        sent_to: to.origin().clone(),
    })
}

/// The grant for a page's own call is that call's to spend.
pub fn ensure_not_awaited(call: &Call, id: &RequestId) -> Result<(), Refusal> {
    match call.read(|tx| Ok(tx.request(id)?))?.map(|row| row.request) {
        Some(own)
            if own.session == call.session.id
                && matches!(&own.ask, Ask::Presentation(asked) if asked.inquiry.response_uri.is_none()) =>
        {
            Err(Refusal::new(
                Code::NotGranted,
                "that request is answered to navigator.credentials.get",
                "Await its promise.",
            ))
        }
        _ => Ok(()),
    }
}

impl Engine {
    /// A page's `navigator.credentials.get`. The answer is null if its requests are for the browser.
    ///
    /// Only `invalid_input` says anything. Every other refusal is the same to the page.
    pub fn present(&self, caller: &Caller, requests: &str, control: &Control) -> Answer {
        let (started, mut is_ours) = (Instant::now(), false);
        let outcome = Arrival::new(self, caller, "credentials.get", &json!({}), control).carry_out(
            Cost::Call,
            true,
            |call| {
                let Some(origin) = caller.page().filter(|origin| may_ask(call, origin)) else {
                    return Ok(Value::Null);
                };
                let read = request::of_page(requests, origin).map_err(|reason| {
                    Refusal::new(Code::InvalidInput, reason.message, "Correct the request.")
                })?;
                let Some((protocol, asked)) = read else { return Ok(Value::Null) };
                is_ours = true;
                Ok(json!({ "protocol": protocol, "data": answer_page(call, &asked, started)? }))
            },
        );
        outcome.or_else(|refusal| match refusal.code {
            Code::OriginNotAllowed if !is_ours => Ok(Value::Null),
            Code::InvalidInput if !is_ours => Err(refusal),
            _ => Err(Refusal::new(Code::AccessDenied, "the request was not allowed", "")),
        })
    }
}

/// The person is asked whatever the wallet holds, and no issuer is consulted before that. So when this
/// ends depends on the person alone.
fn answer_page(call: &Call, asked: &Inquiry, started: Instant) -> Answer {
    let (ledger, session) = (&call.engine.ledger, &call.session);
    let refused = |why: String| Refusal::new(Code::NotGranted, why, "");
    let ask = screen(call, asked, None)?.map_err(|reasons| {
        refused(Vec::from_iter(reasons.into_iter().map(|reason| reason.message)).join("; "))
    })?;
    let (mut news, deadline) = (
        ledger.news(),
        started + Duration::from_secs(session.config.requests.answer_seconds.get().into()),
    );
    let id = ledger.write(|tx| requests::ask(tx, &session.config, session, &ask))?;
    let mut wait = || loop {
        call.proceed()?;
        match call.read(|tx| Ok(tx.request(&id)?))?.map(|row| row.request.state) {
            Some(State::Granted) => return spend(call, &id),
            Some(State::Pending | State::Expired) if Instant::now() < deadline => {
                news.wait(GLANCE);
            }
            Some(State::Denied) => return Err(refused("the person denied it".to_owned())),
            _ => return Err(refused("it was not answered in time".to_owned())),
        }
    };
    match wait().inspect_err(|_| drop(ledger.write(|tx| requests::withdraw(tx, &id))))?.request.ask
    {
        Ask::Presentation(approved) => response::build(&approved, &Wallet::open(&call.engine.home)),
        _ => Err(unexpected()),
    }
}

fn read(call: &Call, uri: &str) -> Result<Result<Inquiry, Reason>, Refusal> {
    if call.engine.browser.isolated().is_some() {
        return Ok(Err(ReasonCode::WrongAudience
            .because("the wallet can be asked only from the person's own browser")));
    }
    let (place, link) = match Link::parse(uri).and_then(|link| Ok((link.reference()?, link))) {
        Ok(both) => both,
        Err(reason) => return Ok(Err(reason)),
    };
    let fetched = place.map(|place| match call.session.allowed().names(place.origin()) {
        true => web(call)?.text("request", &place, request::MEDIA_TYPE),
        false => Err(not_allowed(call, place.origin(), None)),
    });
    Ok(link.inquiry(fetched.transpose()?.as_deref()))
}

/// What to put to the person, or why not to. `purpose` is an agent's, who is told at once if the names
/// of the claims show that there is no answer. Nobody is told so for the sake of a value.
fn screen(
    call: &Call,
    asked: &Inquiry,
    purpose: Option<&str>,
) -> Result<Result<Ask, Vec<Reason>>, Refusal> {
    let situation = call.read(|tx| of_verifier(tx, call, &asked.verifier, &asked.nonce))?;
    let wallet = Wallet::open(&call.engine.home);
    let answer = |mismatches: &[Mismatch]| {
        inquiry::answer(asked, &situation, mismatches).map_err(|mut reasons| {
            if let (Some(last), Ok(true)) =
                (reasons.last_mut(), wallet.has_taken_back(&asked.query))
            {
                last.message.push_str("; one of that type was revoked or suspended by its issuer");
            }
            reasons
        })
    };
    let mut bars = inquiry::bars(asked, purpose, &situation);
    if purpose.is_some() && situation.may_ask_wallet {
        bars.extend(answer(&[]).err().into_iter().flatten());
    }
    if !bars.is_empty() {
        return Ok(Err(bars));
    }
    let found = answer(&wallet.mismatches(&asked.query)?);
    let (answers, reasons) =
        found.map_or_else(|reasons| (Vec::new(), reasons), |answers| (answers, Vec::new()));
    Ok(Ok(Ask::Presentation(Box::new(Presentation {
        inquiry: asked.clone(),
        purpose: purpose.map(str::to_owned),
        answers,
        reasons,
    }))))
}

fn web(call: &Call) -> Result<Web, Refusal> {
    Web::under(call.rules(), call.session.config.fetch.patience())
}
