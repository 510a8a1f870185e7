//! The clock and timers, in milliseconds.

use futures::FutureExt;
use futures::future::{Either, LocalBoxFuture, Shared, select};
use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &Function, milliseconds: f64);

    /// A clock that never goes back.
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;
}

pub async fn sleep(milliseconds: f64) {
    // The promise is never rejected.
    let _ = Promise::new(&mut |resolve, _| set_timeout(&resolve, milliseconds)).await;
}

/// Starts `work`, which runs to its end whether or not it is waited for.
pub fn begin(work: impl Future + 'static) -> Shared<LocalBoxFuture<'static, ()>> {
    let work = work.map(drop).boxed_local().shared();
    spawn_local(work.clone());
    work
}

/// What `work` gives, unless `stop` comes first. Once that has come, `work` goes not a step further.
///
/// They are boxed. An `async fn` would hold each twice, and nested waits would outgrow the stack.
pub fn unless<S, T>(
    stop: impl Future<Output = S>,
    work: impl Future<Output = T>,
) -> impl Future<Output = Result<T, S>> {
    select(Box::pin(stop), Box::pin(work)).map(|first| match first {
        Either::Left((reason, _)) => Err(reason),
        Either::Right((value, _)) => Ok(value),
    })
}

/// What `work` gives, unless it takes longer than this.
pub async fn within<T>(milliseconds: f64, work: impl Future<Output = T>) -> Option<T> {
    unless(work, sleep(milliseconds)).await.err()
}
