//! Which of the desk's tools are registered. A one-use tool only mirrors the grant in the ledger.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value;
use wasm_bindgen_futures::spawn_local;
use waybill_shared::catalogue::Tool;
use waybill_shared::session::{Surface, Workspace};
use web_sys::AbortSignal;

use super::webmcp::{self, Registration};
use crate::chrome::Error;
use crate::message::{Board, ToWorker};

pub struct Registry {
    registered: RefCell<HashMap<&'static str, Registration>>,
    /// A one-use tool is being called, so the board may show a grant that is already spent.
    is_spending: Cell<bool>,
    report: Box<dyn Fn(Error)>,
}

pub fn is_granted(board: &Board) -> bool {
    matches!(board, Board::Connected(overview) if overview.may_export(&Workspace::desk()))
}

impl Registry {
    /// Registers at once, host or no host: a refusal that names the fix is better than no tools.
    pub fn start(report: impl Fn(Error) + 'static) -> Rc<Self> {
        let registry = Rc::new(Self {
            registered: RefCell::default(),
            is_spending: Cell::new(false),
            report: Box::new(report),
        });
        registry.mirror(&Board::Connecting);
        registry
    }

    pub fn mirror(self: &Rc<Self>, board: &Board) {
        let is_offered = is_granted(board) && !self.is_spending.get();
        for tool in Tool::all(Surface::Desk).filter(|_| webmcp::is_on()) {
            if tool.once && !is_offered {
                self.registered.borrow_mut().remove(tool.name);
            } else if !self.registered.borrow().contains_key(tool.name) {
                self.register(tool);
            }
        }
    }

    fn register(self: &Rc<Self>, tool: &'static Tool) {
        let registry = Rc::clone(self);
        let execute = move |input, signal| {
            // Before any await: a future starts too late to keep a concurrent call out.
            if tool.once {
                registry.is_spending.set(true);
                registry.registered.borrow_mut().remove(tool.name);
            }
            Rc::clone(&registry).call(tool, input, signal)
        };
        match Registration::new(&tool.for_webmcp(), execute) {
            Ok((registration, taken)) => {
                self.registered.borrow_mut().insert(tool.name, registration);
                let registry = Rc::clone(self);
                spawn_local(async move {
                    // Unregistering before the browser has answered also rejects.
                    if let Err(error) = taken.await
                        && registry.registered.borrow().contains_key(tool.name)
                    {
                        (registry.report)(error.into());
                    }
                });
            }
            Err(error) => (self.report)(error),
        }
    }

    async fn call(
        self: Rc<Self>,
        tool: &'static Tool,
        input: String,
        signal: Option<AbortSignal>,
    ) -> Value {
        let answer = ToWorker::Call { tool: tool.name.to_owned(), input }.send_until(signal).await;
        if tool.once {
            // Read afresh, since the event for a change can arrive after the answer.
            let board = Board::current().await;
            self.is_spending.set(false);
            self.mirror(&board);
        }
        answer.unwrap_or_else(|refusal| refusal.to_result())
    }
}
