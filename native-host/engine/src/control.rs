//! A transport's hold on a call that is under way.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};

/// What a call says before its answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// What it is about to do. It holds no words of a page.
    Progress(String),
    /// A picture that goes with the answer.
    Picture { media_type: String, base64: String },
}

/// Its clones are about the same call. The default is for a caller that simply waits.
#[derive(Clone, Default)]
pub struct Control {
    is_cancelled: Arc<AtomicBool>,
    listener: Option<Arc<dyn Fn(Event) + Send + Sync>>,
}

impl Control {
    #[must_use]
    pub fn heard_by(self, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// Ends the call before its next action.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }

    /// For a future that is dropped when its connection closes.
    pub fn cancel_on_drop(&self) -> impl Send + use<> {
        struct Guard(Control);
        impl Drop for Guard {
            fn drop(&mut self) {
                self.0.cancel();
            }
        }
        Guard(self.clone())
    }

    pub fn tell(&self, event: Event) {
        self.listener.as_ref().inspect(|listener| listener(event));
    }
}
