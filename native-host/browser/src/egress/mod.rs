//! The proxy that an isolated browser sends everything through.
//!
//! It judges the address that it actually connects to. Redirects, DNS names for private addresses,
//! WebSockets and workers then need no special cases.

mod route;
mod serve;

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex};

pub use route::Rules;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use waybill_shared::net::{AllowList, Origin};
use waybill_shared::refusal::Refusal;
use waybill_system::sync::lock;

use self::route::Router;

/// A running proxy. It stops when dropped.
pub struct Proxy {
    pub address: SocketAddr,
    router: Arc<Router>,
    runtime: Mutex<Option<Runtime>>,
}

impl Proxy {
    pub fn start(rules: Rules) -> io::Result<Self> {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let listener = {
            let _context = runtime.enter();
            TcpListener::from_std(listener)?
        };
        let router = Arc::new(Router::new(rules));
        runtime.spawn(serve::serve(listener, Arc::clone(&router)));
        Ok(Self { address, router, runtime: Mutex::new(Some(runtime)) })
    }

    pub fn set_allowed(&self, allow: &AllowList) {
        lock(&self.router.rules).allow.clone_from(allow);
    }

    /// Why the last connection to `origin` was not made. The browser is told only that it was not.
    pub fn refusal_for(&self, origin: &Origin) -> Option<Refusal> {
        self.router.last_obstacle(origin).map(|obstacle| obstacle.refusal(origin))
    }

    /// Breaks off every connection.
    pub fn stop(&self) {
        // A plain drop would wait for name lookups that are still under way.
        if let Some(runtime) = lock(&self.runtime).take() {
            runtime.shutdown_background();
        }
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.stop();
    }
}
