//! The certificate of the connection that delivered a page.

use base64::prelude::*;
use jiff::Timestamp;
use waybill_shared::capture::File;
use waybill_shared::digest::Sha256;
use waybill_shared::record::Certificate;
use waybill_shared::text::shorten;
use waybill_system::clock;
use waybill_verifier::derive::one_line;
use waybill_verifier::derive::tls::{BEGIN, END, FILE};

use super::material::Missing;
use super::network::Event;

pub(super) fn of(events: &[Event]) -> Result<(Certificate, File), Missing> {
    let unseen = "the browser did not report the page's connection";
    let loaded = events.iter().rfind(|event| event.event == "loaded").ok_or(unseen)?;
    let is_page = |event: &&Event| {
        event.event == "Network.responseReceived"
            && event.r#type.as_deref() == Some("Document")
            && event.frame_id == loaded.frame_id
    };
    let response = events.iter().rfind(is_page).ok_or(unseen)?;
    if response.from_disk_cache == Some(true) || response.from_service_worker == Some(true) {
        return Err("the page came from the cache or a service worker, over no connection");
    }
    let details = &response.security_details;
    if details.is_null() {
        return Err("the page did not come over TLS");
    }
    let chain = loaded.chain.iter().flatten().map(|encoded| BASE64_STANDARD.decode(encoded));
    let chain: Vec<_> = chain.collect::<Result<_, _>>().map_err(|_| unseen)?;
    let dates = ["validFrom", "validTo"].map(|name| details[name].as_f64().unwrap_or(0.0) as i64);
    // The browser gives the chain of any connection to the origin, which could be another server's.
    let leaf = chain.first().filter(|leaf| dates.iter().all(|date| has_date(leaf, *date)));
    let leaf = leaf.ok_or("the browser did not give the certificate of that connection")?;
    let name = |field| shorten(&one_line(details[field].as_str().unwrap_or_default()), 200);
    let certificate = Certificate {
        subject: name("subjectName"),
        issuer: name("issuer"),
        valid_from: clock::at(dates[0]),
        valid_to: clock::at(dates[1]),
        protocol: name("protocol"),
        sha256: Sha256::of(leaf),
    };
    let pem: String = chain.iter().map(|der| pem(der)).collect();
    Ok((certificate, File::new(FILE, "text/plain", pem.into_bytes())))
}

/// Both of X.509's forms of a time end like this.
fn has_date(der: &[u8], seconds: i64) -> bool {
    let time = Timestamp::from_second(seconds).unwrap_or_default();
    let written = time.strftime("%m%d%H%M%SZ").to_string();
    der.windows(written.len()).any(|window| window == written.as_bytes())
}

fn pem(der: &[u8]) -> String {
    let lines: String = der.chunks(48).map(|bytes| BASE64_STANDARD.encode(bytes) + "\n").collect();
    format!("{BEGIN}\n{lines}{END}\n")
}
