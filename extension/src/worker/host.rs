//! The port to the native host. While it is open, the browser keeps the worker alive.

use std::cell::RefCell;
use std::collections::HashMap;
use std::future::pending;
use std::pin::pin;

use futures::FutureExt;
use futures::channel::oneshot;
use wasm_bindgen_futures::spawn_local;
use waybill_shared::refusal::{Answer, Code, Refusal};
use waybill_shared::wire::{
    Assembler, HOST_NAME, Hello, Piece, Question, ToBrowser, ToHost, VERSION,
};

use super::cancel::Cancel;
use super::outbox::{self, send};
use super::{alert, page_tools, writes};
use crate::chrome::runtime::{self, Port};
use crate::chrome::{self, Listener, log_error, log_failure, storage, tabs};
use crate::message::Board;
use crate::time::{now, sleep, unless};

// In milliseconds. After the last quick retry, an alarm takes over.
const RETRIES: [f64; 7] = [50.0, 200.0, 500.0, 1000.0, 2000.0, 4000.0, 8000.0];
const CONNECT_PATIENCE: f64 = 5000.0;

thread_local! {
    static HOST: RefCell<Host> = RefCell::default();
}

#[derive(Default)]
struct Host {
    hello: Hello,
    board: Board,
    port: Option<Port>,
    _listeners: Option<[Listener; 2]>,
    failures: usize,
    next_id: u64,
    waiting: HashMap<u64, oneshot::Sender<Answer>>,
    /// Dropping a sender cancels its command.
    running: HashMap<u64, oneshot::Sender<()>>,
}

pub async fn start() {
    let hello = Hello {
        version: VERSION.to_owned(),
        stamp: runtime::version_name(),
        profile: token(storage::LOCAL, "profile").await,
        run: token(storage::SESSION, "run").await,
        brand: runtime::brand(),
    };
    HOST.with_borrow_mut(|host| host.hello = hello);
    tabs::on_removed(|closed| {
        let is_held = HOST.with_borrow(|host| {
            let sessions = host.board.overview().into_iter().flat_map(|all| &all.sessions);
            sessions.flat_map(|session| &session.tabs).any(|tab| tab.number == closed)
        });
        if is_held {
            spawn_local(async move { drop(ask(Question::Closed(closed), pending()).await) });
        }
    });
    // If the browser ends this worker, the alarm starts another.
    let _ = runtime::set_alarm().await;
}

/// Starts the host, unless it is running.
pub fn connect() {
    if HOST.with_borrow(|host| host.port.is_some() || host.board == Board::Isolated) {
        return;
    }
    let port = match Port::to_host(HOST_NAME) {
        Ok(port) => port,
        Err(error) => return disconnected(error.0),
    };
    outbox::use_port(Some(port.clone()));
    let (assembler, replies) = (RefCell::new(Assembler::default()), port.clone());
    let listeners = [
        port.on_message(move |piece: Piece| match assembler.borrow_mut().push(&piece) {
            Ok(Some(message)) => spawn_local(handle(message, replies.clone())),
            Ok(None) => {}
            Err(error) => log_error(&format!("unreadable message from the host: {error}")),
        }),
        port.on_disconnect(disconnected),
    ];
    HOST.with_borrow_mut(|host| {
        // A port that is closed already says so by its event.
        let _ = send(&port, &ToHost::Hello(host.hello.clone()));
        (host.port, host._listeners) = (Some(port), Some(listeners));
    });
}

/// The host's answer, or why there is none. It is told when the caller has `given_up`.
pub async fn ask(question: Question, given_up: impl Future<Output = ()>) -> Answer {
    let mut given_up = pin!(given_up);
    connect();
    let deadline = now() + CONNECT_PATIENCE;
    let is_starting = |host: &Host| {
        host.port.is_some()
            && matches!(host.board, Board::Connecting | Board::HostMissing | Board::HostDown { .. })
    };
    while HOST.with_borrow(is_starting) && now() < deadline {
        unless(&mut given_up, sleep(10.0)).await.map_err(|()| Refusal::cancelled())?;
    }
    let (sender, receiver) = oneshot::channel();
    let receiver = receiver.shared();
    let (port, id) = HOST.with_borrow_mut(|host| {
        let (Some(port), Board::Connected(_)) = (&host.port, &host.board) else {
            return Err(unavailable(&host.board));
        };
        host.next_id += 1;
        if send(port, &ToHost::Ask { id: host.next_id, question }).is_ok() {
            host.waiting.insert(host.next_id, sender);
        }
        Ok((port.clone(), host.next_id))
    })?;
    if unless(receiver.clone(), given_up).await.is_ok() {
        let _ = send(&port, &ToHost::Cancel { id });
    }
    receiver.await.unwrap_or_else(|_| {
        let message = "Waybill's host ended during the call, which may have been carried out";
        Err(Refusal::new(Code::BrowserUnavailable, message, "Check, then call again."))
    })
}

async fn handle(message: ToBrowser, port: Port) {
    match message {
        ToBrowser::Cancel { id } => drop(HOST.with_borrow_mut(|host| host.running.remove(&id))),
        ToBrowser::Command { id, command } => {
            let (sender, receiver) = oneshot::channel();
            HOST.with_borrow_mut(|host| {
                host.running.retain(|_, sender| !sender.is_canceled());
                host.running.insert(id, sender);
            });
            let outcome = super::run(command, Cancel::new(receiver)).await;
            // It is too large to send, unless the port has closed and nothing can be sent.
            let sent = send(&port, &ToHost::Done { id, outcome }).or_else(|error| {
                let message = format!("the browser cannot send its answer: {}", error.0);
                let refusal = Refusal::new(Code::TooLarge, message, "Ask for fewer parts at once.");
                send(&port, &ToHost::Done { id, outcome: Err(refusal.into()) })
            });
            log_failure(sent);
        }
        ToBrowser::Answer { id, answer } => {
            if let Some(caller) = HOST.with_borrow_mut(|host| host.waiting.remove(&id)) {
                // Whoever asked must first see what the answer has changed.
                page_tools::offered().await;
                let _ = caller.send(answer);
            }
        }
        ToBrowser::Overview(overview) => {
            HOST.with_borrow_mut(|host| host.failures = 0);
            page_tools::follow(&overview);
            show(Board::Connected(*overview));
        }
        ToBrowser::Isolated => show(Board::Isolated),
        ToBrowser::Mismatch { version } => show(Board::VersionsDiffer { host: version }),
        ToBrowser::Reload { stamp } => {
            // One that was loaded from another folder would come back the same, for ever.
            let tried = (stamp, runtime::version_name());
            if storage::get(storage::LOCAL, "reloaded").await.as_ref() != Some(&tried) {
                storage::set(storage::LOCAL, "reloaded", &tried).await;
                let _ = runtime::reload().await;
            }
        }
    }
}

fn disconnected(reason: String) {
    outbox::use_port(None);
    writes::abandon_all();
    let (board, retry) = HOST.with_borrow_mut(|host| {
        host.port = None;
        host.waiting.clear();
        host.running.clear();
        host.failures += 1;
        (host.board.clone(), RETRIES.get(host.failures - 1).copied())
    });
    match board {
        _ if reason.contains("not found") => show(Board::HostMissing),
        Board::Isolated | Board::VersionsDiffer { .. } => {}
        _ => show(Board::HostDown { reason }),
    }
    if let Some(delay) = retry {
        spawn_local(async move {
            sleep(delay).await;
            connect();
        });
    }
}

fn show(board: Board) {
    if HOST.with_borrow_mut(|host| std::mem::replace(&mut host.board, board.clone())) != board {
        spawn_local(async move {
            futures::join!(board.publish(), alert::follow(&board));
        });
    }
}

fn unavailable(board: &Board) -> Refusal {
    let (message, hint) = match board {
        Board::Isolated => {
            ("this browser is a throw-away one", "Use the MCP server that started it.")
        }
        Board::HostMissing => {
            ("Waybill's host is not installed", "Ask the person to run `waybill install`.")
        }
        Board::VersionsDiffer { .. } => (
            "Waybill's extension and host are of different versions",
            "Ask the person to run `waybill install`.",
        ),
        _ => (
            "Waybill's host is not running",
            "Try again, or ask the person to run `waybill doctor`.",
        ),
    };
    Refusal::new(Code::BrowserUnavailable, message, hint)
}

/// A random name that lasts as long as the storage area.
async fn token(area: &str, key: &str) -> String {
    if let Some(token) = storage::get(area, key).await {
        return token;
    }
    let token = chrome::random_token();
    storage::set(area, key, &token).await;
    token
}
