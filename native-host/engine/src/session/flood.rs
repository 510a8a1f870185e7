//! Keeps a page that floods its tools from filling the log or the disk, or starving other callers.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use waybill_ledger::Tx;
use waybill_shared::net::Origin;
use waybill_shared::person::LogLine;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::rate::Rate;
use waybill_system::sync::lock;

use super::{Caller, Session};
use crate::audit;

const BURST: f64 = 100.0;
const PER_SECOND: f64 = 5.0;
const AT_ONCE: u32 = 32;
/// A page that is turned away is logged once in this time for each reason, with a count.
const REPORT_INTERVAL: Duration = Duration::from_secs(60);
const BYTES_PER_SITE: i64 = 64 << 20;
const BYTES_FOR_ALL_SITES: i64 = 1 << 30;

#[derive(Default)]
pub struct Floodgate(Mutex<HashMap<Origin, Flow>>);

struct Flow {
    rate: Rate,
    under_way: u32,
    /// For each reason: when it was last logged, and how often it has been given since.
    reported: Vec<(Code, Instant, u64)>,
}

/// A page's call under way.
pub struct Turn<'a>(&'a Floodgate, &'a Origin);

impl Floodgate {
    pub fn enter<'a>(&'a self, caller: &'a Caller) -> Result<Option<Turn<'a>>, Refusal> {
        let Some(origin) = caller.page() else { return Ok(None) };
        self.with(origin, |flow| {
            if flow.under_way >= AT_ONCE || !flow.rate.admits() {
                let hint =
                    format!("Make at most {PER_SECOND} calls a second, and {AT_ONCE} at once.");
                return Err(Refusal::new(
                    Code::RateLimited,
                    "this site is calling too often",
                    hint,
                ));
            }
            flow.under_way += 1;
            Ok(Some(Turn(self, origin)))
        })
    }

    /// The line to log for a caller that was turned away, unless one has just been.
    pub fn report(&self, caller: &Caller, line: &LogLine, refusal: &Refusal) -> Option<LogLine> {
        let mut line = audit::ended::<()>(line.clone(), &Err(refusal.clone()));
        let Some(origin) = caller.page() else { return Some(line) };
        self.with(origin, |flow| {
            match flow.reported.iter_mut().find(|(code, ..)| *code == refusal.code) {
                None => flow.reported.push((refusal.code, Instant::now(), 0)),
                Some((_, at, unlogged)) if at.elapsed() < REPORT_INTERVAL => {
                    *unlogged += 1;
                    return None;
                }
                Some((_, at, unlogged)) => {
                    line.message = Some(format!(
                        "{} ({unlogged} more since the last such line)",
                        refusal.message
                    ));
                    (*at, *unlogged) = (Instant::now(), 0);
                }
            }
            Some(line)
        })
    }

    fn with<T>(&self, origin: &Origin, work: impl FnOnce(&mut Flow) -> T) -> T {
        let fresh =
            || Flow { rate: Rate::new(PER_SECOND, BURST), under_way: 0, reported: Vec::new() };
        work(lock(&self.0).entry(origin.clone()).or_insert_with(fresh))
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.with(self.1, |flow| flow.under_way -= 1);
    }
}

/// Called after a page has added to a run, whose transaction a refusal undoes.
pub fn check_room(tx: &Tx, session: &Session) -> Result<(), Refusal> {
    // An origin has brackets only around an IPv6 address, and no other character special to GLOB.
    let own = session.terms.workspace.as_str().replace('[', "[[]");
    if session.is_page()
        && (tx.stored_bytes(&own)? > BYTES_PER_SITE
            || tx.stored_bytes("http*://*")? > BYTES_FOR_ALL_SITES)
    {
        let hint = "Ask the person to delete some of this site's runs in the library.";
        return Err(Refusal::new(
            Code::BudgetExhausted,
            "this site has used all its storage",
            hint,
        ));
    }
    Ok(())
}
