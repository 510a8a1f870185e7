//! A process that works the queue off, a few pages at a time.

mod post;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use waybill_browser::egress::Rules;
use waybill_browser::{Browser, Isolated, Options};
use waybill_engine::Engine;
use waybill_engine::config::Config;
use waybill_engine::consent::sites;
use waybill_engine::queue::lease::{Lease, Manners, Scope};
use waybill_ledger::{Batch, Job, Ledger, Tx};
use waybill_shared::net::AllowList;
use waybill_shared::refusal::Refusal;
use waybill_system::doorbell::Doorbell;
use waybill_system::home::Home;
use waybill_system::presence::Presence;
use waybill_system::random;
use waybill_system::sync::{Bell, lock};

use self::post::{Post, Way};
use crate::personal::Client;

/// How often to look for jobs that have come due, or that other processes have added or settled.
const POLL: Duration = Duration::from_millis(100);
/// With an empty queue it waits for its doorbell, and looks this often in case a ring was lost.
const NAP: Duration = Duration::from_secs(60);

pub struct Settings {
    /// With the name of a profile, if one is wanted.
    pub personal: Option<Option<String>>,
    /// Its allow-list only chooses the jobs. Each has its own.
    pub browser: Options,
    pub concurrency: usize,
    pub manners: Manners,
    /// Go on waiting when no job is left.
    pub watch: bool,
}

/// Whoever shows the work.
pub trait Progress: Sync {
    /// How many jobs are unfinished that this worker could take.
    fn left(&self, jobs: u32);
    /// A job, after one of this worker's attempts at it.
    fn attempted(&self, job: &Job);
}

struct Worker<'a> {
    home: &'a Home,
    ledger: &'a Ledger,
    settings: &'a Settings,
    name: String,
    /// One for each batch, so that no caller's jobs see another's cookies.
    browsers: Mutex<Vec<(i64, Arc<Engine>)>>,
    is_idle: AtomicBool,
    is_ending: AtomicBool,
    /// Rung when either of those changes.
    roused: Bell,
}

/// Returns when no job is left for it. It waits for other workers' jobs too, in case one of them dies.
pub fn run(
    home: &Home,
    ledger: &Ledger,
    settings: &Settings,
    progress: &impl Progress,
) -> Result<(), Refusal> {
    let worker = Worker {
        home,
        ledger,
        settings,
        name: random::token(),
        browsers: Mutex::default(),
        is_idle: false.into(),
        is_ending: false.into(),
        roused: Bell::new(),
    };
    let _presence = Presence::hold(home, &worker.name)?;
    let ending = |outcome: Result<(), Refusal>| {
        worker.is_ending.store(true, Ordering::Relaxed);
        worker.roused.ring();
        outcome
    };
    thread::scope(|scope| {
        let lane = |_| scope.spawn(|| ending(worker.lane(progress)));
        let lanes: Vec<_> = (0..settings.concurrency).map(lane).collect();
        let watched =
            ending(worker.oversee(progress, || lanes.iter().any(|lane| lane.is_finished())));
        let ended = |lane: thread::ScopedJoinHandle<_>| {
            lane.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        lanes.into_iter().try_for_each(ended).and(watched)
    })
}

impl Worker<'_> {
    fn oversee(
        &self,
        progress: &impl Progress,
        has_failed: impl Fn() -> bool,
    ) -> Result<(), Refusal> {
        let mut news = self.ledger.news();
        while !has_failed() {
            let left = self.ledger.read(|tx| {
                let scope = self.scope(tx)?;
                let sites = tx.open_jobs(scope.personal)?.into_iter();
                Ok(sites.filter(|(origin, _)| scope.admits(origin)).map(|(_, jobs)| jobs).sum())
            })?;
            progress.left(left);
            if self.is_idle.swap(left == 0, Ordering::Relaxed) != (left == 0) {
                self.roused.ring();
            }
            match left {
                0 if self.settings.watch && self.nap()? => continue,
                0 if self.settings.watch => {}
                0 => break,
                _ => {}
            }
            // Counting takes a while in a long queue, so only the last jobs wake it early.
            if left as usize > self.settings.concurrency {
                thread::sleep(3 * POLL);
            } else {
                news.wait(3 * POLL);
            }
        }
        Ok(())
    }

    /// Sleeps if the whole queue is empty and its browsers have gone, and says whether it did.
    fn nap(&self) -> Result<bool, Refusal> {
        self.keep_browsers(0);
        let doorbell = Doorbell::hang(self.home)?;
        let is_done = lock(&self.browsers).is_empty()
            && self.ledger.read(|tx| Ok(tx.open_jobs(false)?))?.is_empty();
        if is_done {
            doorbell.wait(NAP);
        }
        Ok(is_done)
    }

    fn lane(&self, progress: &impl Progress) -> Result<(), Refusal> {
        let (mut post, mut news) = (None, self.ledger.news());
        let mut roused = self.roused.listen();
        while !self.is_ending.load(Ordering::Relaxed) {
            let take = |tx: &Tx| {
                Lease::take(tx, self.home, &self.name, &self.scope(tx)?, self.settings.manners)
            };
            // The commit that announces the capture puts the lease on disk too.
            let Some((lease, job)) = self.ledger.jot(take)? else {
                if self.is_idle.load(Ordering::Relaxed) {
                    post = None;
                    roused.wait(NAP);
                } else {
                    news.wait(POLL);
                }
                continue;
            };
            let kept = post.take().filter(|post: &Post| post.batch == job.batch);
            let worked = kept
                .map_or_else(|| self.post(job.batch), Ok)
                .and_then(|it| post.insert(it).work(&lease));
            if worked.is_err() {
                // If this fails too, the lease lapses when the process ends.
                let _ = self.ledger.write(|tx| lease.give_up(tx));
                return worked;
            }
            self.ledger.read(|tx| Ok(tx.job(&job.id)?))?.inspect(|job| progress.attempted(job));
        }
        Ok(())
    }

    fn scope(&self, tx: &Tx) -> Result<Scope, Refusal> {
        let personal = self.settings.personal.is_some();
        let mut limits = vec![self.settings.browser.rules.allow.clone()];
        if personal {
            let standing = sites::standing(tx, &Config::load(self.home)?)?;
            limits.push(AllowList(standing.into_iter().map(|site| site.pattern).collect()));
        }
        Ok(Scope { personal, limits })
    }

    fn post(&self, id: i64) -> Result<Post, Refusal> {
        let batch = self.ledger.read(|tx| Ok(tx.batch(id)?))?;
        Post::open(self.home, id, batch.clone(), |caller| match &self.settings.personal {
            Some(profile) => {
                let client = Client::new(self.home.clone(), caller.clone(), profile.clone());
                Ok(Way::Personal(Box::new(client)))
            }
            None => self.browser(id, batch).map(Way::Isolated),
        })
    }

    fn browser(&self, id: i64, batch: Batch) -> Result<Arc<Engine>, Refusal> {
        let mut browsers = lock(&self.browsers);
        if let Some((_, engine)) = browsers.iter().find(|(other, _)| *other == id) {
            return Ok(Arc::clone(engine));
        }
        let options @ Options { rules, .. } = &self.settings.browser;
        let rules = Rules { allow: batch.allow, strict: batch.strict || rules.strict };
        let browser =
            Browser::Isolated(Box::new(Isolated::new(Options { rules, ..options.clone() })));
        let engine = Arc::new(Engine::new(self.home.clone(), browser)?);
        browsers.push((id, Arc::clone(&engine)));
        drop(browsers);
        self.keep_browsers(self.settings.concurrency);
        Ok(engine)
    }

    /// Destroys those that no lane is using, oldest first, until at most `most` are left.
    fn keep_browsers(&self, most: usize) {
        let mut browsers = lock(&self.browsers);
        let excess = browsers.len().saturating_sub(most);
        browsers.extract_if(.., |(_, it)| Arc::strong_count(it) == 1).take(excess).for_each(drop);
    }
}
