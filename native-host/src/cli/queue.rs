//! `waybill queue add`, `list`, `retry` and `rm`.

use std::collections::BTreeSet;
use std::path::Path;

use clap::builder::TypedValueParser;
use encoding_rs::Encoding;
use serde_json::json;
use waybill_engine::{Person, queue};
use waybill_ledger::{Batch, Job, Ledger, Tx};
use waybill_shared::catalogue::bulk::{JobReceipt, JobState};
use waybill_shared::id::JobId;
use waybill_shared::net::{AllowList, Origin, Pattern};
use waybill_shared::parts::Part;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Workspace;
use waybill_shared::wording::count;
use waybill_system::home::Home;

use super::browser_flags::BrowserFlags;
use super::input_file::{Wanted, file_or_stdin};
use super::terminal::{note, say, say_json};
use super::worker::described;
use super::{Exit, name_of, spreadsheet, worker};
use crate::url_list::{self, Entry, List, MAX_BYTES, Options};

/// A batch's allow-list goes with each of its commands, and the browser takes 5,000 rules in all.
const SITES_PER_BATCH: usize = 1000;

const LIST: Wanted = Wanted {
    name: "list of URLs",
    hint: "Give text or Markdown with URLs, a CSV or XLSX file with a column of them, JSON, a sitemap or exported bookmarks.",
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
        /// Print a table for a spreadsheet, with the columns that each URL came with
        #[arg(long, conflicts_with = "json")]
        csv: bool,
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
    /// A file with URLs, - for standard input, or a URL
    #[arg(required = true, value_name = "LIST")]
    lists: Vec<String>,
    /// The heading or number of the column with the URLs, if several have some
    #[arg(long)]
    column: Option<String>,
    /// That of a text file that is not UTF-8, like windows-1252
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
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
        Action::List { state, json, csv } => print(&person.ledger, state, json, csv),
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
    let waybill_browser::Options { headed, rules, .. } = args.browser.options();
    if headed {
        let message = "--headed is for a worker";
        return Err(Refusal::new(Code::InvalidInput, message, "Give it to `waybill queue run`."));
    }
    let (mut entries, mut repeated, mut skipped) = (Vec::new(), 0, 0);
    for source in &args.lists {
        let list = read(source, args)?;
        (repeated, skipped) = (repeated + list.repeated, skipped + list.skipped);
        entries.extend(list.entries);
    }
    let origins: BTreeSet<_> = entries.iter().map(|entry| entry.url.origin()).collect();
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
        let own: Vec<_> = entries
            .iter()
            .filter(|entry| sites.binary_search(&entry.url.origin()).is_ok())
            .collect();
        let added = queue::add(
            tx,
            &batch,
            &Vec::from_iter(own.iter().map(|entry| entry.url.clone())),
            None,
        )?;
        for (job, entry) in
            added.jobs.iter().zip(own).filter(|(_, entry)| !entry.columns.is_empty())
        {
            tx.set_columns(job, &entry.columns)?;
        }
        Ok::<_, Refusal>(added.new as usize)
    };
    let arguments = json!({ "workspace": args.workspace, "urls": entries.len() });
    let new: usize = person.act("queue_add", &arguments, |tx| {
        origins.chunks(SITES_PER_BATCH).map(|sites| add_for(tx, sites)).sum()
    })?;
    repeated += entries.len() - new;
    say(format_args!(
        "Added {}; {} repeated or queued already, {} skipped.",
        count(new, "job"),
        count(repeated, "URL"),
        count(skipped, "line")
    ));
    note("`waybill queue run` works on them.");
    Ok(0)
}

fn read(source: &str, args: &AddArgs) -> Result<List, Refusal> {
    let path = Path::new(source);
    if source.contains("://") {
        let url = source.parse().map_err(|error| LIST.unusable(path, error))?;
        return Ok(List { entries: vec![Entry { url, columns: Vec::new() }], ..List::default() });
    }
    let bytes = file_or_stdin(path, MAX_BYTES).map_err(|error| LIST.unusable(path, error))?;
    let is_csv = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"));
    let list = url_list::read(
        &bytes,
        &Options { is_csv, column: args.column.as_deref(), encoding: args.encoding },
    )
    .map_err(|why| LIST.unusable(path, why))?;
    let most = if list.entries.is_empty() { 5 } else { usize::MAX };
    list.remarks.iter().take(most).for_each(|remark| note(format_args!("{source} {remark}")));
    if list.entries.is_empty() { Err(LIST.unusable(path, "it has no URL")) } else { Ok(list) }
}

fn print(ledger: &Ledger, state: Option<JobState>, as_json: bool, as_csv: bool) -> Exit {
    ledger.write(|tx| Ok(tx.expire_jobs()?))?;
    ledger.read(|tx| {
        let jobs = tx.jobs(state)?;
        if jobs.is_empty() {
            note(if state.is_some() { "No job is in that state." } else { "The queue is empty." });
        }
        if as_csv {
            return print_table(tx, &jobs).map(|()| 0);
        }
        for job in &jobs {
            if as_json {
                let mut receipt = json!(queue::receipt(tx, job)?);
                if !job.columns.is_empty() {
                    receipt["columns"] = job.columns.iter().cloned().collect();
                }
                say_json(&receipt);
            } else {
                say(described(job));
            }
        }
        Ok(0)
    })
}

fn print_table(tx: &Tx, jobs: &[Job]) -> Result<(), Refusal> {
    const OWN: [&str; 11] = [
        "url",
        "state",
        "page_title",
        "final_url",
        "captured_at",
        "warnings",
        "cause",
        "attempts",
        "run",
        "capture",
        "job",
    ];
    // A heading may stand twice in a row, so each goes with how many of its name came before it.
    let keyed = |job: &Job| {
        Vec::from_iter(job.columns.iter().enumerate().map(|(index, (name, cell))| {
            (
                (
                    name.clone(),
                    job.columns[..index].iter().filter(|(other, _)| other == name).count(),
                ),
                cell.clone(),
            )
        }))
    };
    let mut theirs = Vec::new();
    for (key, _) in jobs.iter().flat_map(keyed) {
        theirs.extend((!theirs.contains(&key)).then_some(key));
    }
    let row = |job: &Job| {
        let JobReceipt { url, state, attempts, warnings, cause, .. } = queue::receipt(tx, job)?;
        let (run, capture) = job
            .capture
            .as_ref()
            .map(|(run, capture)| (run.to_string(), capture.to_string()))
            .unwrap_or_default();
        let page = job
            .capture
            .as_ref()
            .map(|(_, id)| tx.capture(id))
            .transpose()?
            .flatten()
            .map(|row| row.provenance)
            .unwrap_or_default();
        let warnings =
            Vec::from_iter(warnings.into_iter().flatten().map(|warning| warning.code)).join(" ");
        let cause = cause.map(|cause| cause.message).unwrap_or_default();
        let own = [
            url,
            name_of(&state),
            page.title,
            page.url.unwrap_or_default(),
            page.captured_at,
            warnings,
            cause,
            attempts.to_string(),
            run,
            capture,
            job.id.to_string(),
        ];
        let cells = keyed(job);
        Ok(own
            .into_iter()
            .chain(theirs.iter().map(|key| {
                cells
                    .iter()
                    .find(|(own, _)| own == key)
                    .map(|(_, cell)| cell.clone())
                    .unwrap_or_default()
            }))
            .collect())
    };
    let headings = Vec::from_iter(theirs.iter().map(|(name, _)| {
        if OWN.contains(&name.as_str()) { format!("{name} (list)") } else { name.clone() }
    }));
    spreadsheet::say(
        OWN.into_iter().chain(headings.iter().map(String::as_str)),
        jobs.iter().map(row).collect::<Result<Vec<_>, Refusal>>()?,
    );
    Ok(())
}

fn encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .ok_or("give a name like windows-1252, macintosh or shift_jis")
}

fn part(name: &str) -> serde_json::Result<Part> {
    serde_json::from_value(name.trim().into())
}

fn state() -> impl TypedValueParser<Value = JobState> {
    super::named(&["pending", "running", "done", "dead"])
}
