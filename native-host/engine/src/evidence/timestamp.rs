//! An authority's timestamp of a seal.

use std::time::Duration;

use serde::Deserialize;
use waybill_browser::egress::Rules;
use waybill_capture::obtain::Failure;
use waybill_ledger::{Ledger, Sealed};
use waybill_shared::digest::Sha256;
use waybill_shared::net::{AllowList, Pattern, WebUrl};
use waybill_shared::person::Stamp;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::random;
use waybill_verifier::time::Token;

const PATIENCE: Duration = Duration::from_secs(20);
const MAX_REPLY: usize = 1 << 20;

/// `[time]` in `config.toml`.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The authority that is asked about every seal.
    pub tsa: Option<WebUrl>,
}

/// Has an RFC 3161 authority sign the hash of a seal, unless one has, and returns its time. The
/// seal is on disk before this is called, so a failure loses nothing.
pub fn stamp(ledger: &Ledger, sealed: &Sealed, authority: &WebUrl) -> Result<Stamp, Refusal> {
    let failed = |why: &str| {
        let run = &sealed.seal.run;
        let hint = format!(
            "The run is sealed. Seal it again later, or run `waybill export {run} --tsa URL -o FILE`."
        );
        Refusal::new(Code::TimestampFailed, format!("the seal has no timestamp: {why}"), hint)
    };
    let kept = ledger.read(|tx| Ok(tx.timestamp(&sealed.seal.run)?))?;
    if let Some(token) = kept.as_deref().and_then(|reply| Token::parse(reply).ok()) {
        return Ok(described(&token));
    }
    // The person named this origin, and nothing else is reached.
    let allow = AllowList(vec![Pattern::Origin(authority.origin().clone())]);
    let (client, _) = crate::http::client(Rules { allow, strict: true }, PATIENCE)?;
    let mut nonce: [u8; 16] = random::bytes();
    // As a DER integer it must be positive, with no leading zero.
    nonce[0] = 0x40;
    let query = waybill_verifier::time::query(Sha256::of(&sealed.json), &nonce);
    let reply = client
        .post(authority, &[("Content-Type", "application/timestamp-query")], &query)
        .map_err(|failure| match failure {
            Failure::Refused(refusal) => failed(&refusal.message),
            Failure::NotAllowed(origin) => failed(&format!("origin {origin} is not allowed")),
        })?;
    if reply.status != 200 {
        return Err(failed(&format!("the authority answered with HTTP status {}", reply.status)));
    }
    let unusable = |why: &str| failed(&format!("the authority's reply {why}"));
    let token = Token::parse(&reply.body).map_err(|why| unusable(&why))?;
    if !token.is_for(sealed.json.as_bytes()) || !token.has_nonce(&nonce) {
        return Err(unusable("answers another request"));
    }
    if reply.body.len() > MAX_REPLY {
        return Err(unusable("has more than 1 MiB"));
    }
    ledger.write(|tx| Ok(tx.add_timestamp(&sealed.seal.run, &reply.body)?))?;
    Ok(described(&token))
}

fn described(token: &Token) -> Stamp {
    let doubt = |why| {
        format!(
            "The timestamp {why}, so `verify --tsa-root` will fail. Try `openssl ts -verify`, or use another authority for later runs."
        )
    };
    Stamp { time: token.time.to_string(), doubt: token.check_signature().err().map(doubt) }
}

/// The refusal for an authority that `--strict-network` rules out.
pub fn unnamed(authority: &WebUrl) -> Refusal {
    let message = format!(
        "the authority {} in config.toml is not named, as --strict-network requires",
        authority.origin()
    );
    Refusal::new(Code::TimestampFailed, message, "Name it with --tsa or --allow.")
}
