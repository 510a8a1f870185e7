//! One of a worker's places: a session with one tab, on the terms of one batch.

use std::sync::Arc;

use waybill_engine::queue::lease::Lease;
use waybill_engine::{Caller, Control, Engine, jobs};
use waybill_ledger::Batch;
use waybill_shared::refusal::Refusal;
use waybill_shared::session::{Access, Surface, Terms};
use waybill_system::home::Home;
use waybill_system::presence::Presence;

use crate::personal::Client;

pub(super) struct Post {
    pub batch: i64,
    caller: Caller,
    way: Way,
    _presence: Presence,
}

pub(super) enum Way {
    Isolated(Arc<Engine>),
    Personal(Box<Client>),
}

impl Post {
    pub fn open(
        home: &Home,
        id: i64,
        batch: Batch,
        way: impl FnOnce(&Caller) -> Result<Way, Refusal>,
    ) -> Result<Self, Refusal> {
        let Batch { workspace, allow, .. } = batch;
        let caller =
            Caller::new(Terms { surface: Surface::Cli, workspace, access: Access::Read, allow });
        let _presence = Presence::hold(home, &caller.holder)?;
        Ok(Self { batch: id, way: way(&caller)?, caller, _presence })
    }

    /// A refusal means that this worker cannot go on. What came of the job is in the ledger.
    pub fn work(&self, lease: &Lease) -> Result<(), Refusal> {
        match &self.way {
            Way::Isolated(engine) => jobs::work(engine, &self.caller, lease, &Control::default()),
            Way::Personal(client) => client.work(lease),
        }
    }
}

impl Drop for Post {
    /// The personal browser's host tidies up by itself once the presence has gone.
    fn drop(&mut self) {
        if let Way::Isolated(engine) = &self.way {
            engine.leave(&self.caller);
        }
    }
}
