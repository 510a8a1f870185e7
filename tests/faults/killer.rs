//! Kills at seeded moments, and a tally of what they hit.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde_json::json;
use waybill_shared::digest::Sha256;

use super::work::{STEPS, Work, audit_home};
use crate::support::*;

pub struct Killer {
    pub kills: usize,
    seed: usize,
    draws: usize,
    tally: BTreeMap<String, usize>,
}

impl Killer {
    /// `WAYBILL_TEST_KILLS` replaces the `usual` count, and `WAYBILL_TEST_SEED` the seed.
    pub fn new(usual: usize) -> Self {
        let number = |name| std::env::var(name).ok().map(|text| text.parse().expect(name));
        let kills = number("WAYBILL_TEST_KILLS").unwrap_or(usual);
        assert!(kills > 0);
        let seed = number("WAYBILL_TEST_SEED").unwrap_or(1);
        Self { kills, seed, draws: 0, tally: BTreeMap::new() }
    }

    /// Waits until some moment of work that `takes` this long, or one just after it.
    pub fn wait(&mut self, takes: Duration) {
        self.draws += 1;
        // The first comes at once, so that an estimate that is too long cannot make them all late.
        if self.draws == 1 {
            return;
        }
        let draw = Sha256::of(format!("{} {}", self.seed, self.draws)).0;
        let share = f64::from(u16::from_be_bytes([draw[0], draw[1]])) / f64::from(u16::MAX);
        std::thread::sleep(takes.mul_f64(share * 1.1));
    }

    pub fn hit(&mut self, work: &str, outcome: &str) {
        *self.tally.entry(format!("{work}: {outcome}")).or_default() += 1;
    }

    /// Kills the host in each step in turn, with an agent and a run for each kill.
    pub fn interrupt_calls(
        &mut self,
        user: &User,
        site: Option<&Site>,
        flags: &[&str],
        kill: impl Fn(&mut Agent),
    ) {
        let (mut takes, mut audited) = ([Duration::ZERO; STEPS.len()], Vec::new());
        // Round 0 is spared, to learn how long each step takes.
        for round in 0..=self.kills {
            let victim = round.checked_sub(1).map_or(STEPS.len(), |kill| kill % STEPS.len());
            let mut work = Work::new(round, site);
            let mut agent = work.agent(user, flags);
            eventually("a host answers", || agent.try_call("status", json!({})).ok());
            for at in 0..victim {
                takes[at] = timed(|| work.take(&mut agent, &STEPS[at..=at]));
            }
            if let Some(&step) = STEPS.get(victim) {
                let (tool, input) = work.call(step);
                let call = json!({ "name": format!("waybill_{tool}"), "arguments": input });
                agent.begin("tools/call", &call);
                self.wait(takes[victim]);
                kill(&mut agent);
                let reply = agent.try_receive();
                let reply = reply.map(|it| outcome(string(&it["result"]["content"][0]["text"])));
                let in_doubt = match reply {
                    Some(Ok(result)) => {
                        work.acknowledge(step, result);
                        None
                    }
                    Some(Err(refusal)) => {
                        assert_eq!(refusal["code"], "browser_unavailable", "{refusal}");
                        Some(step)
                    }
                    None => Some(step),
                };
                let outcome = match (work.audit(user, in_doubt), in_doubt) {
                    (_, None) => "answered",
                    (true, _) => "kept, but not answered",
                    (false, _) => "nothing changed",
                };
                self.hit(tool, outcome);
            }
            audited.push((work.listed(user), work));
        }
        // No later kill has taken anything away.
        audited.iter().for_each(|(listed, work)| assert_eq!(*listed, work.listed(user)));
        audit_home(user);
    }
}

impl Drop for Killer {
    fn drop(&mut self) {
        let (test, mut report) = (std::thread::current(), String::new());
        self.tally.iter().for_each(|(hit, count)| report += &format!("\n{count:>5}  {hit}"));
        println!("{}, seed {}:{report}", test.name().unwrap_or_default(), self.seed);
    }
}

pub fn timed(work: impl FnOnce()) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}
