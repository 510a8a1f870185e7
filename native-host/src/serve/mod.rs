//! The tools over HTTP. It guards the door and translates; each session's engine does the rest.

mod door;
mod download;
mod guard;
mod openapi;
mod reply;
mod routes;
mod sessions;
mod streamable;

use std::collections::HashMap;
use std::convert::Infallible;
use std::io;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use rmcp::model::RequestId;
use tokio::sync::Semaphore;
use waybill_engine::Control;
use waybill_ledger::Ledger;
use waybill_shared::refusal::Refusal;

pub use self::guard::Guard;
pub use self::sessions::Settings;
use self::sessions::{Sessions, Whose};

const MAX_CONNECTIONS: usize = 512;
/// How long a connection may take over a request's head, or lie idle before the next.
const HEAD_LIMIT: Duration = Duration::from_secs(30);
const TICK: Duration = Duration::from_millis(500);
const SESSION: &str = "waybill-session";
const TOOLS: &str = "/v1/tools/";

pub struct Service {
    guard: Guard,
    sessions: Sessions,
    ledger: Ledger,
    started: Instant,
    /// The MCP calls under way, by their sessions and ids.
    calls: Mutex<HashMap<(Whose, RequestId), Control>>,
}

impl Service {
    pub fn new(guard: Guard, settings: Settings) -> Result<Self, Refusal> {
        let ledger = Ledger::open(&settings.home)?;
        Ok(Self {
            guard,
            sessions: Sessions::new(settings),
            ledger,
            started: Instant::now(),
            calls: Mutex::default(),
        })
    }

    /// Serves until the process ends. Its browsers end with it.
    pub fn run(self, listener: std::net::TcpListener) -> io::Result<Infallible> {
        let service = Arc::new(self);
        let sweeper = Arc::clone(&service);
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(TICK);
                sweeper.sessions.sweep(&sweeper.ledger);
            }
        });
        listener.set_nonblocking(true)?;
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(listener)?;
            // `axum::serve` limits neither the connections nor the wait for a request's head.
            let routes = TowerToHyperService::new(routes::all(service));
            let room = Arc::new(Semaphore::new(MAX_CONNECTIONS));
            loop {
                let place = Arc::clone(&room).acquire_owned().await;
                // Running out of descriptors passes.
                let Ok((stream, _)) = listener.accept().await else {
                    tokio::time::sleep(TICK).await;
                    continue;
                };
                let _ = stream.set_nodelay(true);
                let connection = http1::Builder::new()
                    .timer(TokioTimer::new())
                    .header_read_timeout(HEAD_LIMIT)
                    .serve_connection(TokioIo::new(stream), routes.clone());
                tokio::spawn(async move { (connection.await, place) });
            }
        })
    }
}
