//! Requests that go out without a browser, and under a browser's rules.

use std::sync::Arc;
use std::time::Duration;

use waybill_browser::egress::{self, Rules};
use waybill_capture::obtain::{Client, Proxy};
use waybill_shared::net::Origin;
use waybill_shared::refusal::{Code, Refusal};

/// The function that comes with it breaks off its requests.
pub fn client(rules: Rules, patience: Duration) -> Result<(Client, impl FnOnce() + Send), Refusal> {
    let allow = rules.allow.clone();
    let proxy = egress::Proxy::start(rules).map(Arc::new).map_err(|error| {
        let message = format!("cannot prepare a connection: {error}");
        Refusal::new(Code::NavigationFailed, message, "Try again.")
    })?;
    let (address, judge) = (proxy.address, Arc::clone(&proxy));
    let refusal_for = Box::new(move |origin: &Origin| judge.refusal_for(origin));
    Ok((Client::new(Proxy { address, refusal_for }, allow, patience), move || proxy.stop()))
}
