//! `waybill queue add`, `list`, `retry` and `rm`.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

use clap::builder::TypedValueParser;
use serde_json::json;
use waybill_engine::{Person, queue};
use waybill_ledger::{Batch, Ledger, Tx};
use waybill_shared::catalogue::bulk::JobState;
use waybill_shared::id::JobId;
use waybill_shared::net::{AllowList, Origin, Pattern, WebUrl};
use waybill_shared::parts::Part;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Workspace;
use waybill_shared::wording::count;
use waybill_system::home::Home;
use waybill_system::text_file::text_of;

use super::browser_flags::BrowserFlags;
use super::input_file::Wanted;
use super::terminal::{note, say, say_json};
use super::worker::described;
use super::{Exit, worker};
use crate::url_list;

/// A batch's allow-list goes with each of its commands, and the browser takes 5,000 rules in all.
const SITES_PER_BATCH: usize = 1000;
const MAX_LIST_BYTES: u64 = 64 << 20;

const LIST: Wanted = Wanted {
    name: "list of URLs",
    hint: "Give a text file with one URL a line, or a CSV file with a column of them.",
};

/// Capture many pages: add URLs to a durable queue, and run workers on it
#[derive(clap::Subcommand)]
pub enum Action {
    Add(AddArgs),
    Run(worker::Args),
    /// List the jobs, with the capture or the cause that each ended with
    List {
        /// Only those in this state
        #[arg(long, value_parser = state())]
        state: Option<JobState>,
        /// Print each job's receipt, as JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// Put dead jobs back in the queue
    Retry {
        /// Their ids, from `waybill queue list` [default: all]
        #[arg(value_name = "JOB")]
        jobs: Vec<JobId>,
    },
    /// Delete jobs; their captures stay
    Rm {
        /// Their ids, from `waybill queue list`
        #[arg(value_name = "JOB", required_unless_present = "state", conflicts_with = "state")]
        jobs: Vec<JobId>,
        /// All that are in this state
        #[arg(long, value_parser = state())]
        state: Option<JobState>,
    },
}

/// Add a job for each URL, whose origin is then allowed; their captures will share a run
#[derive(clap::Args)]
pub struct AddArgs {
    /// A text or CSV file, - for standard input, or a URL
    #[arg(required = true, value_name = "LIST")]
    lists: Vec<String>,
    /// The heading or number of the column with the URLs, if several have some
    #[arg(long)]
    column: Option<String>,
    /// What to capture, with commas between [default: text,html,screenshot]
    #[arg(long, value_delimiter = ',', value_parser = part)]
    parts: Option<Vec<Part>>,
    /// Who owns the run
    #[arg(long, value_name = "NAME", default_value = "cli")]
    workspace: Workspace,
    #[command(flatten)]
    browser: BrowserFlags,
}

pub fn run(action: Action) -> Exit {
    let person = Person::open(Home::find()?)?;
    match action {
        Action::Add(args) => add(&person, &args),
        Action::Run(args) => worker::run(&person.home, &person.ledger, args),
        Action::List { state, json } => print(&person.ledger, state, json),
        Action::Rm { jobs, state } => {
            let arguments = json!({ "jobs": jobs, "state": state });
            let removed =
                person.act("queue_rm", &arguments, |tx| queue::remove(tx, jobs, state))?;
            say(format_args!("Deleted {}.", count(removed, "job")));
            Ok(0)
        }
        Action::Retry { jobs } => {
            let retried = person
                .act("queue_retry", &json!({ "jobs": jobs }), |tx| queue::retry(tx, &jobs))?;
            say(format_args!("Put {} back, for `waybill queue run`.", count(retried, "job")));
            Ok(0)
        }
    }
}

fn add(person: &Person, args: &AddArgs) -> Exit {
    if args.browser.options(args.browser.allowed()).headed {
        let message = "--headed is for a worker";
        return Err(Refusal::new(Code::InvalidInput, message, "Give it to `waybill queue run`."));
    }
    let (mut urls, mut repeated, mut skipped) = (Vec::new(), 0, 0);
    for source in &args.lists {
        let list = read(source, args.column.as_deref())?;
        (repeated, skipped) = (repeated + list.repeated, skipped + list.skipped.len());
        urls.extend(list.urls);
    }
    let rules = args.browser.options(args.browser.allowed()).rules;
    let origins: BTreeSet<_> = urls.iter().map(WebUrl::origin).collect();
    let origins: Vec<_> = origins.into_iter().collect();
    let add_for = |tx: &Tx, sites: &[&Origin]| {
        let named = sites.iter().map(|site| Pattern::Origin((*site).clone()));
        let batch = Batch {
            workspace: args.workspace.clone(),
            session: None,
            allow: AllowList(rules.allow.0.iter().cloned().chain(named).collect()),
            strict: rules.strict,
            personal: true,
            parts: args.parts.clone(),
        };
        let own = urls.iter().filter(|url| sites.binary_search(&url.origin()).is_ok());
        Ok::<_, Refusal>(
            queue::add(tx, &batch, &own.cloned().collect::<Vec<_>>(), None)?.new as usize,
        )
    };
    let arguments = json!({ "workspace": args.workspace, "urls": urls.len() });
    let new: usize = person.act("queue_add", &arguments, |tx| {
        origins.chunks(SITES_PER_BATCH).map(|sites| add_for(tx, sites)).sum()
    })?;
    repeated += urls.len() - new;
    say(format_args!(
        "Added {}; {} repeated or queued already, {} skipped.",
        count(new, "job"),
        count(repeated, "URL"),
        count(skipped, "line")
    ));
    note("`waybill queue run` works on them.");
    Ok(0)
}

fn read(source: &str, column: Option<&str>) -> Result<url_list::List, Refusal> {
    let path = Path::new(source);
    if source.contains("://") {
        let url = source.parse().map_err(|error| LIST.unusable(path, error))?;
        return Ok(url_list::List { urls: vec![url], ..url_list::List::default() });
    }
    let mut bytes = Vec::new();
    match source {
        "-" => std::io::stdin().take(MAX_LIST_BYTES + 1).read_to_end(&mut bytes),
        _ => std::fs::File::open(path)
            .and_then(|file| file.take(MAX_LIST_BYTES + 1).read_to_end(&mut bytes)),
    }
    .map_err(|error| LIST.unusable(path, error))?;
    if bytes.len() as u64 > MAX_LIST_BYTES {
        return Err(LIST.unusable(path, "it is larger than 64 MiB; split it"));
    } else if bytes.starts_with(b"PK\x03\x04") {
        return Err(LIST.unusable(path, "it is a workbook or an archive; save the sheet as CSV"));
    }
    let is_csv = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"));
    let list =
        url_list::read(&text_of(&bytes), is_csv, column).map_err(|why| LIST.unusable(path, why))?;
    let most = if list.urls.is_empty() { 5 } else { usize::MAX };
    for (line, why) in list.skipped.iter().take(most) {
        note(format_args!("{source} line {line} skipped: {why}"));
    }
    if list.urls.is_empty() { Err(LIST.unusable(path, "it has no URL")) } else { Ok(list) }
}

fn print(ledger: &Ledger, state: Option<JobState>, as_json: bool) -> Exit {
    ledger.write(|tx| Ok(tx.expire_jobs()?))?;
    ledger.read(|tx| {
        let jobs = tx.jobs(state)?;
        if jobs.is_empty() {
            note(if state.is_some() { "No job is in that state." } else { "The queue is empty." });
        }
        for job in &jobs {
            if as_json { say_json(&queue::receipt(tx, job)?) } else { say(described(job)) }
        }
        Ok(0)
    })
}

fn part(name: &str) -> serde_json::Result<Part> {
    serde_json::from_value(name.trim().into())
}

fn state() -> impl TypedValueParser<Value = JobState> {
    super::named(&["pending", "running", "done", "dead"])
}
