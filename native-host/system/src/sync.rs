//! Locks, and ways to wait.

use std::collections::HashSet;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

/// How often work that is waiting asks whether it should go on.
pub const GLANCE: Duration = Duration::from_millis(25);

/// Locks `mutex` even if a holder panicked: one failed call must not stop every later one.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work`, which blocks. If `is_halted` comes true meanwhile, `interrupt` is called to end it.
pub fn interruptible<T>(
    is_halted: impl Fn() -> bool + Send,
    interrupt: impl FnOnce() + Send,
    work: impl FnOnce() -> T,
) -> T {
    let (working, ended) = mpsc::channel::<()>();
    std::thread::scope(move |scope| {
        let _working = working;
        scope.spawn(move || {
            while ended.recv_timeout(GLANCE) == Err(mpsc::RecvTimeoutError::Timeout) {
                if is_halted() {
                    return interrupt();
                }
            }
        });
        work()
    })
}

/// Wakes the threads that wait for something to change.
#[derive(Default)]
pub struct Bell(Mutex<u64>, Condvar);

/// It hears every ring since it was made, so none is lost between a look and a wait.
pub struct Ear<'a>(&'a Bell, u64);

impl Bell {
    pub const fn new() -> Self {
        Self(Mutex::new(0), Condvar::new())
    }

    pub fn ring(&self) {
        *lock(&self.0) += 1;
        self.1.notify_all();
    }

    pub fn listen(&self) -> Ear<'_> {
        Ear(self, *lock(&self.0))
    }
}

impl Ear<'_> {
    /// Whether it has rung.
    pub fn wait(&mut self, limit: Duration) -> bool {
        let Self(Bell(rings, rung), heard) = self;
        let waited = rung.wait_timeout_while(lock(rings), limit, |rings| rings == heard);
        let rings = *waited.unwrap_or_else(PoisonError::into_inner).0;
        std::mem::replace(heard, rings) != rings
    }
}

/// One lock for each name.
#[derive(Default)]
pub struct Turns {
    taken: Mutex<HashSet<String>>,
    freed: Condvar,
}

impl Turns {
    /// Waits until nobody else holds `name`.
    pub fn take(&self, name: &str) -> Turn<'_> {
        let waited = self.freed.wait_while(lock(&self.taken), |taken| taken.contains(name));
        waited.unwrap_or_else(PoisonError::into_inner).insert(name.to_owned());
        Turn { turns: self, name: name.to_owned() }
    }
}

pub struct Turn<'a> {
    turns: &'a Turns,
    name: String,
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        lock(&self.turns.taken).remove(&self.name);
        self.turns.freed.notify_all();
    }
}
