//! `waybill queue run`.

use std::collections::BTreeSet;
use std::sync::Mutex;

use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use waybill_engine::queue;
use waybill_engine::queue::lease::Manners;
use waybill_ledger::{Job, Ledger};
use waybill_shared::catalogue::bulk::JobState;
use waybill_shared::id::RunId;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wording::count;
use waybill_system::home::Home;
use waybill_system::sync::lock;

use super::browser_flags::BrowserFlags;
use super::terminal::{note, say};
use super::{Exit, name_of};
use crate::worker;
use crate::worker::{Progress, Settings};

/// Capture the waiting pages; several of these can run at once
///
/// Each job has the allow-list that it was added with. Here --allow only chooses which jobs to take.
#[derive(clap::Args)]
pub struct Args {
    /// Use your own browser, for the jobs whose sites are on your standing list
    #[arg(long)]
    personal: bool,
    /// Which browser profile to use, if Waybill runs in several
    #[arg(long, value_name = "NAME", requires = "personal")]
    profile: Option<String>,
    /// How many pages to load at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u8).range(1..=32))]
    concurrency: u8,
    /// The pause between two pages of one site; with 0, several may load at once
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = milliseconds)]
    delay: i64,
    /// How often to try a page
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..=100))]
    attempts: u32,
    /// The wait before the second attempt, which doubles from there
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = milliseconds)]
    backoff: i64,
    /// Wait for more jobs when none is left
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    browser: BrowserFlags,
}

/// A bar on a terminal, and elsewhere a line for each attempt.
struct Shown {
    bar: ProgressBar,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Tally {
    done: u64,
    dead: u64,
    runs: BTreeSet<RunId>,
}

pub fn run(home: &Home, ledger: &Ledger, args: Args) -> Exit {
    if let Some(flag) = args.browser.only_for_isolated().filter(|_| args.personal) {
        let message = format!("{flag} is for an isolated browser");
        return Err(Refusal::new(Code::InvalidInput, message, "Leave it or --personal out."));
    }
    let settings = Settings {
        personal: args.personal.then_some(args.profile),
        browser: args.browser.options(),
        concurrency: args.concurrency.into(),
        manners: Manners { delay: args.delay, attempts: args.attempts, backoff: args.backoff },
        watch: args.watch,
    };
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left");
    let bar =
        ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let shown = Shown { bar, tally: Mutex::default() };
    let worked = worker::run(home, ledger, &settings, &shown);
    shown.bar.finish_and_clear();

    let Tally { done, dead, runs } = &*lock(&shown.tally);
    say(format_args!("Captured {}; {} died.", count(done, "page"), count(dead, "job")));
    runs.iter()
        .for_each(|run| note(format_args!("`waybill export {run} -o FILE` writes their bundle.")));
    if *dead > 0 {
        note(
            "`waybill queue list --state dead` says why, and `waybill queue retry` puts them back.",
        );
    }
    worked?;
    let left: u32 = ledger.read(|tx| Ok(tx.open_jobs(false)?))?.iter().map(|(_, jobs)| jobs).sum();
    if left > 0 {
        note(format_args!(
            "{} left, for sites that are not allowed here or for an isolated browser.",
            count(left, "job")
        ));
    }
    Ok(0)
}

impl Progress for Shown {
    fn left(&self, jobs: u32) {
        self.bar.set_length(self.bar.position() + u64::from(jobs));
    }

    fn attempted(&self, job: &Job) {
        let mut tally = lock(&self.tally);
        tally.done += u64::from(job.state == JobState::Done);
        tally.dead += u64::from(job.state == JobState::Dead);
        tally.runs.extend(job.capture.iter().map(|(run, _)| run.clone()));
        self.bar.set_position(tally.done + tally.dead);
        if self.bar.is_hidden() || job.state != JobState::Done {
            self.bar.suspend(|| note(described(job)));
        }
    }
}

pub fn described(job: &Job) -> String {
    let outcome = match (&job.capture, &job.cause) {
        (Some((run, capture)), _) => format!("  {run} {capture}"),
        (_, Some(cause)) => format!("  ({} [{}])", cause.message, cause.code),
        _ => String::new(),
    };
    format!("{}  {:<7}  {}{outcome}", job.id, name_of(&job.state), queue::shown_url(job))
}

fn milliseconds(seconds: &str) -> Result<i64, &'static str> {
    let seconds = seconds.parse::<f64>().ok().filter(|seconds| (0.0..=3600.0).contains(seconds));
    Ok((seconds.ok_or("give 0 to 3600 seconds, like 0.5")? * 1000.0).ceil() as i64)
}
