//! The host's word that nobody waits for a command any more.

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{LocalBoxFuture, Shared};
use waybill_shared::refusal::Refusal;

use crate::time::{sleep, unless};

/// How long what a page has been given may still take to play out, in milliseconds.
const GRACE: f64 = 1000.0;

#[derive(Clone)]
pub struct Cancel {
    pub arrival: Shared<LocalBoxFuture<'static, ()>>,
    end_of_grace: Shared<LocalBoxFuture<'static, ()>>,
}

impl Cancel {
    /// It arrives when the sender is dropped.
    pub fn new(receiver: oneshot::Receiver<()>) -> Self {
        let arrival = receiver.map(drop).boxed_local().shared();
        let end_of_grace = arrival.clone().then(|()| sleep(GRACE)).boxed_local().shared();
        Self { arrival, end_of_grace }
    }

    pub fn check(&self) -> Result<(), Refusal> {
        self.arrival.clone().now_or_never().map_or(Ok(()), |()| Err(Refusal::cancelled()))
    }

    /// If this succeeds, no cancel has arrived, and none can before the next `await`.
    pub async fn unless<T>(&self, work: impl Future<Output = T>) -> Result<T, Refusal> {
        unless(self.arrival.clone(), work).await.map_err(|()| Refusal::cancelled())
    }

    /// For the waits that follow input, whose outcome is still wanted if it is quick.
    pub async fn with_grace<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        unless(self.end_of_grace.clone(), work).await.ok()
    }
}
