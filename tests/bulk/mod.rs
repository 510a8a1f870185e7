//! The queue, search, statistics and the HTTP service, as far as they need no browser.

mod queue;
mod search;
mod serve;
mod stats;
