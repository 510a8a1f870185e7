//! Decides whether, and by which way, an origin is reached.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Mutex;
use std::time::Duration;

use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use tokio::net::{TcpStream, lookup_host};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use url::Host;
use waybill_shared::net::{AddressClass, AllowList, Origin};
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::sync::lock;

const CONNECT_LIMIT: Duration = Duration::from_secs(20);
/// How long one address gets before the next is tried beside it.
const STAGGER: Duration = Duration::from_millis(250);
const REMEMBERED: usize = 4096;

#[derive(Clone)]
pub struct Rules {
    pub allow: AllowList,
    /// Refuse every origin that is not named, before any lookup.
    pub strict: bool,
}

/// Why a connection was not made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Obstacle {
    Unnamed,
    NotPublic(AddressClass),
    NoSuchHost,
    Unreachable(String),
    Upstream(String),
    UpstreamAnswered(hyper::StatusCode),
}

impl Obstacle {
    pub fn refusal(self, origin: &Origin) -> Refusal {
        let name_it =
            format!("If you trust it, ask the person to start Waybill with --allow {origin}");
        let is_outage = matches!(self, Self::NoSuchHost | Self::Unreachable(_));
        let (code, why, hint) = match self {
            Self::UpstreamAnswered(status) => {
                let refusal = Self::Upstream(format!("it answered {status}")).refusal(origin);
                return Refusal { is_outage: matches!(status.as_u16(), 500..=509), ..refusal };
            }
            Self::Unnamed => (
                Code::OriginNotAllowed,
                "is not named, as --strict-network requires".to_owned(),
                name_it,
            ),
            Self::NotPublic(class) => {
                (Code::OriginNotAllowed, format!("is not allowed: its address is {class}"), name_it)
            }
            Self::NoSuchHost => (
                Code::NavigationFailed,
                "has a name that could not be looked up".to_owned(),
                "Check the spelling, and the network.".to_owned(),
            ),
            Self::Unreachable(error) => (
                Code::NavigationFailed,
                format!("could not be reached: {error}"),
                "Check the address, or try again later.".to_owned(),
            ),
            Self::Upstream(error) => {
                let hint = "Check HTTPS_PROXY, HTTP_PROXY and NO_PROXY.".to_owned();
                (
                    Code::NavigationFailed,
                    format!("could not be reached through the proxy: {error}"),
                    hint,
                )
            }
        };
        Refusal { is_outage, ..Refusal::new(code, format!("origin {origin} {why}"), hint) }
    }
}

/// An open connection: to the origin itself, or to the user's own proxy.
pub(super) struct Route {
    pub stream: TcpStream,
    pub upstream: Option<Intercept>,
}

pub(super) struct Router {
    /// The person can allow more while the browser runs.
    pub rules: Mutex<Rules>,
    upstream: Matcher,
    obstacles: Mutex<HashMap<(Host, u16), Obstacle>>,
}

impl Router {
    pub fn new(rules: Rules) -> Self {
        Self {
            rules: Mutex::new(rules),
            upstream: Matcher::from_env(),
            obstacles: Mutex::default(),
        }
    }

    /// Connects to the first of `origins`. They differ only in scheme, which a tunnel does not tell.
    pub async fn connect(&self, origins: &[Origin]) -> Result<Route, Obstacle> {
        let (named, strict) = {
            let rules = lock(&self.rules);
            (origins.iter().any(|origin| rules.allow.names(origin)), rules.strict)
        };
        if strict && !named {
            return Err(Obstacle::Unnamed);
        }
        let origin = &origins[0];
        let addresses = permitted(resolve(origin).await, named)?;
        let is_local = addresses
            .iter()
            .any(|address| AddressClass::of(address.ip()) == AddressClass::Loopback);
        let uri = origin.to_string().parse().ok().filter(|_| !is_local);
        match uri.and_then(|uri| self.upstream.intercept(&uri)) {
            // Behind a proxy, outside names often do not resolve here, so an unknown one is passed on.
            Some(upstream) => {
                Ok(Route { stream: connect_upstream(&upstream).await?, upstream: Some(upstream) })
            }
            None if addresses.is_empty() => Err(Obstacle::NoSuchHost),
            None => {
                let stream = first_to_answer(addresses)
                    .await
                    .map_err(|error| Obstacle::Unreachable(error.to_string()))?;
                Ok(Route { stream, upstream: None })
            }
        }
    }

    pub fn record(&self, origin: &Origin, obstacle: Option<Obstacle>) {
        let (mut obstacles, key) = (lock(&self.obstacles), (origin.host().clone(), origin.port()));
        if obstacles.len() >= REMEMBERED {
            obstacles.clear();
        }
        match obstacle {
            Some(obstacle) => obstacles.insert(key, obstacle),
            None => obstacles.remove(&key),
        };
    }

    pub fn last_obstacle(&self, origin: &Origin) -> Option<Obstacle> {
        lock(&self.obstacles).get(&(origin.host().clone(), origin.port())).cloned()
    }
}

/// An origin that was not named must have public addresses only.
fn permitted(addresses: Vec<SocketAddr>, named: bool) -> Result<Vec<SocketAddr>, Obstacle> {
    let classes = addresses.iter().map(|address| AddressClass::of(address.ip()));
    match classes.into_iter().find(|class| !named && *class != AddressClass::Public) {
        Some(class) => Err(Obstacle::NotPublic(class)),
        None => Ok(addresses),
    }
}

async fn resolve(origin: &Origin) -> Vec<SocketAddr> {
    let addresses: Vec<IpAddr> = match origin.host() {
        Host::Ipv4(address) => vec![(*address).into()],
        Host::Ipv6(address) => vec![(*address).into()],
        // RFC 6761 settles these two, whatever a name server says.
        Host::Domain(name) if last_label(name) == "localhost" => {
            vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]
        }
        Host::Domain(name) if last_label(name) == "invalid" => Vec::new(),
        Host::Domain(name) => lookup_host((name.as_str(), 0))
            .await
            .into_iter()
            .flatten()
            .map(|found| found.ip())
            .collect(),
    };
    addresses.into_iter().map(|address| SocketAddr::new(address, origin.port())).collect()
}

fn last_label(name: &str) -> &str {
    name.trim_end_matches('.').rsplit('.').next().unwrap_or_default()
}

async fn connect_upstream(upstream: &Intercept) -> Result<TcpStream, Obstacle> {
    let proxy = upstream.uri().to_string().parse::<Origin>().ok().filter(|proxy| !proxy.is_https());
    let proxy =
        proxy.ok_or_else(|| Obstacle::Upstream("only an http:// proxy can be used".to_owned()))?;
    first_to_answer(resolve(&proxy).await)
        .await
        .map_err(|error| Obstacle::Upstream(error.to_string()))
}

async fn first_to_answer(addresses: Vec<SocketAddr>) -> io::Result<TcpStream> {
    let mut attempts = JoinSet::new();
    for (position, address) in (0..8).zip(addresses) {
        attempts.spawn(async move {
            if position > 0 {
                sleep(STAGGER * position).await;
            }
            timeout(CONNECT_LIMIT, TcpStream::connect(address)).await?
        });
    }
    let mut failure = None;
    while let Some(attempt) = attempts.join_next().await {
        match attempt? {
            Ok(stream) => return stream.set_nodelay(true).map(|()| stream),
            Err(error) => failure = failure.or(Some(error)),
        }
    }
    Err(failure.unwrap_or_else(|| io::Error::other("its name could not be looked up")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_private_answer_refuses_an_unnamed_origin() {
        let addresses = || vec!["8.8.8.8:80".parse().unwrap(), "10.0.0.1:80".parse().unwrap()];
        assert_eq!(permitted(addresses(), false), Err(Obstacle::NotPublic(AddressClass::Private)));
        assert_eq!(permitted(addresses(), true), Ok(addresses()));
        assert!(permitted(addresses()[..1].to_vec(), false).is_ok());
    }
}
