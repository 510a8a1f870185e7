//! What is checked before a request is routed: where it is from, its token, and its rate.

use std::net::IpAddr;
use std::sync::{Arc, Mutex};

use axum::http::header::{AUTHORIZATION, HOST, HeaderMap, HeaderName, ORIGIN};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use url::Host;
use waybill_shared::digest::Sha256;
use waybill_shared::net::Origin;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::rate::Rate;
use waybill_system::sync::lock;

const AT_ONCE: usize = 64;
/// How many seconds' worth of requests may come in one burst.
const BURST: f64 = 4.0;

pub struct Guard {
    /// Digests are compared, so the time that takes says nothing of the token.
    token: Sha256,
    listening: IpAddr,
    /// Where a proxy publishes the server.
    public: Option<Origin>,
    per_second: f64,
    rate: Mutex<Rate>,
    under_way: Arc<Semaphore>,
}

impl Guard {
    pub fn new(token: &str, listening: IpAddr, public: Option<Origin>, per_second: u32) -> Self {
        let per_second = f64::from(per_second);
        Self {
            token: Sha256::of(token),
            listening,
            public,
            per_second,
            rate: Mutex::new(Rate::new(per_second, per_second * BURST)),
            under_way: Arc::new(Semaphore::new(AT_ONCE)),
        }
    }

    pub(super) fn has_token(&self, headers: &HeaderMap) -> bool {
        only(headers, &AUTHORIZATION).and_then(|value| value.split_once(' ')).is_some_and(
            |(scheme, token)| {
                scheme.eq_ignore_ascii_case("bearer") && Sha256::of(token.trim()) == self.token
            },
        )
    }

    /// The origin under which the client knows the server.
    pub(super) fn origin(&self, headers: &HeaderMap) -> Result<Origin, Refusal> {
        let foreign = |header| {
            let message = format!("the {header} header does not name this server");
            let hint = "To serve under another name, start `waybill serve` with --url.";
            Refusal::new(Code::AccessDenied, message, hint)
        };
        let host = only(headers, &HOST).filter(|host| !host.contains(['@', '/', '\\', '?', '#']));
        let direct = host
            .and_then(|host| format!("http://{host}").parse::<Origin>().ok())
            .filter(|direct| self.is_own(direct.host()))
            .ok_or_else(|| foreign("Host"))?;
        let is_own = |origin: Origin| origin == direct || Some(&origin) == self.public.as_ref();
        if headers.contains_key(ORIGIN)
            && !only(headers, &ORIGIN).and_then(|origin| origin.parse().ok()).is_some_and(is_own)
        {
            return Err(foreign("Origin"));
        }
        Ok(self.public.clone().unwrap_or(direct))
    }

    /// Counts a request that has shown its token or signature, so that strangers use up nothing.
    pub(super) fn enter(&self) -> Result<OwnedSemaphorePermit, Refusal> {
        match Arc::clone(&self.under_way).try_acquire_owned() {
            Ok(turn) if lock(&self.rate).admits() => Ok(turn),
            _ => {
                let hint =
                    format!("Send at most {} a second, and {AT_ONCE} at once.", self.per_second);
                Err(Refusal::new(Code::RateLimited, "there are too many requests", hint))
            }
        }
    }

    /// DNS rebinding needs a name. Ports go unchecked, since a container's is published as another.
    fn is_own(&self, host: &Host) -> bool {
        let address = match host {
            _ if self.public.as_ref().is_some_and(|public| public.host() == host) => return true,
            Host::Domain(name) => return name == "localhost",
            Host::Ipv4(address) => IpAddr::from(*address),
            Host::Ipv6(address) => IpAddr::from(*address),
        };
        address.is_loopback() || address == self.listening || self.listening.is_unspecified()
    }
}

/// A header that is there just once.
fn only<'a>(headers: &'a HeaderMap, name: &HeaderName) -> Option<&'a str> {
    let mut values = headers.get_all(name).iter();
    values.next().filter(|_| values.next().is_none())?.to_str().ok()
}
