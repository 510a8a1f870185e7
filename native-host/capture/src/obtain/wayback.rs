//! The Wayback Machine's latest copy of a public page that is down. It is never a way past a wall.

use std::net::{IpAddr, ToSocketAddrs};

use jiff::civil::DateTime;
use serde::Deserialize;
use url::{Host, Url};
use waybill_shared::capture::NewCapture;
use waybill_shared::net::{AddressClass, Origin, WebUrl};
use waybill_shared::record::{Obtained, Provenance, TEXT_ARTIFACT, Warning};
use waybill_shared::refusal::{Code, Refusal};

use super::http::{Client, Failure, Reply};
use super::record::{capture_of, stored};
use crate::parts::obstruction::Kind;

const AVAILABILITY_API: &str = "https://archive.org/wayback/available";
const ARCHIVE: &str = "https://web.archive.org";
/// How the browser says that nobody answered. Any other failure may be a wall.
const SILENCES: &[&str] = &[
    "ERR_ADDRESS_UNREACHABLE",
    "ERR_CONNECTION_",
    "ERR_EMPTY_RESPONSE",
    "ERR_NAME_NOT_RESOLVED",
    "ERR_TIMED_OUT",
];

#[derive(Deserialize)]
struct Availability {
    archived_snapshots: Option<Snapshots>,
}

#[derive(Deserialize)]
struct Snapshots {
    closest: Option<Snapshot>,
}

#[derive(Deserialize)]
struct Snapshot {
    available: bool,
    url: WebUrl,
    status: String,
}

/// Whether a page is gone or its server is failing, as against turning Waybill away.
pub fn is_down(live: Result<&NewCapture, &Refusal>) -> bool {
    match live {
        // Bot checks and login walls also come with 503 and 404, and only their text tells them.
        Ok(NewCapture { provenance, files, .. }) => {
            provenance.http_status.is_some_and(is_failing)
                && provenance.obstruction.as_deref() == Some(Kind::ErrorPage.name())
                && files.iter().any(|file| file.artifact.name == TEXT_ARTIFACT)
        }
        Err(refusal) => refusal.is_outage,
    }
}

/// Whether a browser's failure to load a page is an outage. It fails on a status that has no page.
pub fn is_outage(error: &str, http_status: Option<u16>) -> bool {
    http_status.map_or_else(|| SILENCES.iter().any(|silence| error.contains(silence)), is_failing)
}

fn is_failing(status: u16) -> bool {
    matches!(status, 404 | 410 | 500..=510 | 520..=530)
}

/// `endpoint` is the person's choice of archive.
pub fn latest(
    client: &Client,
    endpoint: Option<&WebUrl>,
    url: &WebUrl,
) -> Result<NewCapture, Failure> {
    let mut query = Url::parse(endpoint.map_or(AVAILABILITY_API, WebUrl::as_str))
        .map_err(|_| no_copy("the archive's address is not a URL"))?;
    query.query_pairs_mut().append_pair("url", url.as_str().split('#').next().unwrap_or_default());
    let query: WebUrl = query.as_str().parse().map_err(|_| no_copy("the address is too long"))?;
    if stored(url) != url.as_str() {
        return Err(no_copy("an address with a credential in it is not told to an archive").into());
    }
    if has_public_name(query.origin()) && !is_public(url.origin()) {
        return Err(no_copy("a private address is not told to a public archive").into());
    }
    let archive = endpoint.map_or_else(|| ARCHIVE.to_owned(), |own| own.origin().to_string());
    let answer = client.get(&query, None)?;
    let copy =
        available(answer).or_else(|refusal| indexed(client, &archive, url).ok_or(refusal))?;

    let unreadable = || no_copy("the archive named its copy in an unknown way");
    let raw = as_archived(&copy, query.origin().is_https()).ok_or_else(unreadable)?;
    let reply = successful(client.get(&raw, None)?)?;
    // The archive redirects to a nearer time, and along the redirects that it recorded.
    let (archived_at, original) = parts_of(&reply.url)
        .filter(|_| reply.url.origin() == raw.origin())
        .and_then(|(_, time, original)| Some((rfc3339(time)?, original.parse().ok()?)))
        .ok_or_else(unreadable)?;
    let message = format!(
        "The page was down. This is an archive's copy of {}.",
        waybill_verifier::time::readable(&archived_at)
    );
    let obtained = Obtained {
        basis: "public_archive".to_owned(),
        statement: "A public archive's copy, taken because the page itself was down.".to_owned(),
        archive_url: Some(stored(&reply.url)),
        archived_at: Some(archived_at),
        ..Obtained::default()
    };
    let reply = Reply { url: original, ..reply };
    let mut capture = capture_of(url, reply, Provenance::WAYBACK, obtained, client.patience)?;
    capture.provenance.warnings.insert(0, Warning::new("archived_copy", message));
    Ok(capture)
}

fn available(answer: Reply) -> Result<WebUrl, Refusal> {
    let Availability { archived_snapshots } = serde_json::from_slice(&successful(answer)?.body)
        .map_err(|_| no_copy("the archive's answer is not that of an availability API"))?;
    let snapshot = archived_snapshots
        .and_then(|all| all.closest)
        .filter(|copy| copy.available && copy.status == "200");
    Ok(snapshot.ok_or_else(|| no_copy("the archive has no copy"))?.url)
}

/// The latest copy by the CDX API, which is slow, but knows of pages that the availability API denies.
fn indexed(client: &Client, archive: &str, url: &WebUrl) -> Option<WebUrl> {
    let parameters = [
        ("url", url.as_str().split('#').next()?),
        ("output", "json"),
        ("filter", "statuscode:200"),
        ("limit", "-1"),
    ];
    let query = Url::parse_with_params(&format!("{archive}/cdx/search/cdx"), parameters)
        .ok()?
        .as_str()
        .parse()
        .ok()?;
    let rows: Vec<Vec<String>> =
        serde_json::from_slice(&client.get(&query, None).ok()?.body).ok()?;
    let (names, last) = (rows.first()?, rows.get(1..)?.last()?);
    let field = |name: &str| last.get(names.iter().position(|own| own == name)?);
    format!("{archive}/web/{}/{}", field("timestamp")?, field("original")?).parse().ok()
}

/// `id_` asks for the bytes that were archived, without the archive's toolbar. The API names its
/// copies with http.
fn as_archived(copy: &WebUrl, https: bool) -> Option<WebUrl> {
    let (archive, time, original) = parts_of(copy)?;
    let archive = if https { archive.replacen("http://", "https://", 1) } else { archive.into() };
    format!("{archive}/web/{time}id_/{original}").parse().ok()
}

/// The archive, the time and the page in `ARCHIVE/web/20130919044612/PAGE`.
fn parts_of(copy: &WebUrl) -> Option<(&str, &str, &str)> {
    let (archive, rest) = copy.as_str().split_once("/web/")?;
    let (time, original) = rest.split_once('/')?;
    Some((archive, time.get(..14)?, original))
}

fn rfc3339(time: &str) -> Option<String> {
    Some(format!("{}Z", DateTime::strptime("%Y%m%d%H%M%S", time).ok()?))
}

fn successful(reply: Reply) -> Result<Reply, Refusal> {
    match reply.status {
        200 => Ok(reply),
        status => Err(no_copy(&format!("the archive answered with HTTP status {status}"))),
    }
}

fn is_public(origin: &Origin) -> bool {
    let addresses = || (origin.host().to_string(), origin.port()).to_socket_addrs();
    has_public_name(origin) && addresses().into_iter().flatten().all(|found| is_routed(found.ip()))
}

fn has_public_name(origin: &Origin) -> bool {
    match origin.host() {
        Host::Ipv4(address) => is_routed((*address).into()),
        Host::Ipv6(address) => is_routed((*address).into()),
        Host::Domain(name) => psl::domain(name.as_bytes())
            .is_some_and(|domain| domain.suffix().is_known() && !name.ends_with(".arpa")),
    }
}

fn is_routed(address: IpAddr) -> bool {
    AddressClass::of(address) == AddressClass::Public
}

fn no_copy(why: &str) -> Refusal {
    Refusal::new(Code::NavigationFailed, why, "Try again later.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_of_the_public_internet_are_public() {
        let is_public = |host| has_public_name(&format!("http://{host}").parse().unwrap());
        assert!(["archive.org", "www.example.co.uk", "8.8.8.8"].into_iter().all(is_public));
        let private = ["wiki", "wiki.corp", "a.internal", "nas.home.arpa", "10.0.0.1", "[::1]"];
        assert!(!private.into_iter().any(is_public));
    }

    #[test]
    fn a_copy_is_asked_for_as_archived_and_over_https() {
        let copy = "http://web.archive.org/web/20130919044612/http://example.com/web/?a=1";
        assert_eq!(
            as_archived(&copy.parse().unwrap(), true).unwrap().as_str(),
            "https://web.archive.org/web/20130919044612id_/http://example.com/web/?a=1"
        );
    }
}
