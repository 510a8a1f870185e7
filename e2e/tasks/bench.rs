//! Runs the task suite: `cargo bench --bench tasks -- [--verbose] [--attended] [LIST | LIST/TASK]…`.

#![allow(clippy::unwrap_used)]

#[path = "../browser/mod.rs"]
mod browser;
mod suite;
#[path = "../../tests/support/mod.rs"]
mod support;
#[path = "../terminal.rs"]
mod terminal;

use std::process::ExitCode;

use suite::{Attempt, Outcome, Setting, Task};

fn main() -> ExitCode {
    let (flags, wanted): (Vec<_>, Vec<_>) = std::env::args()
        .skip(1)
        .partition(|word| ["--bench", "--verbose", "--attended"].contains(&&**word));
    let is_verbose = flags.iter().any(|flag| flag == "--verbose");
    let setting = if flags.iter().any(|flag| flag == "--attended") {
        Setting::Attended
    } else {
        Setting::Unattended
    };
    let names = |name: &String, task: &Task| *name == task.name || name == list(task);
    let mut tasks = Task::all();
    if let Some(unknown) = wanted.iter().find(|name| !tasks.iter().any(|task| names(name, task))) {
        eprintln!("{unknown} is no list or task of e2e/tasks/lists");
        eprintln!(
            "usage: cargo bench --bench tasks -- [--verbose] [--attended] [LIST | LIST/TASK]…"
        );
        return ExitCode::from(2);
    }
    tasks.retain(|task| wanted.is_empty() || wanted.iter().any(|name| names(name, task)));

    let attempts: Vec<_> =
        tasks.iter().map(|task| (list(task), run(task, setting, is_verbose))).collect();
    println!(
        "\n| Application | Tasks | Complete | Failed | False successes | Calls | Approvals | KB |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for some in attempts.chunk_by(|one, other| one.0 == other.0) {
        row(some[0].0, some);
    }
    row("All", &attempts);
    if setting == Setting::Attended {
        questions(&tasks, &attempts);
    }
    ExitCode::SUCCESS
}

fn list(task: &Task) -> &str {
    task.name.split('/').next().unwrap()
}

fn run(task: &Task, setting: Setting, is_verbose: bool) -> Attempt {
    let attempt = task.attempt(setting, &mut |text| {
        if is_verbose {
            println!("{text}");
        }
    });
    match &attempt.outcome {
        Outcome::Complete => {
            println!("complete       {}, {} asked", task.name, attempt.cost.approvals)
        }
        Outcome::Failed(why) => println!("failed         {}: {why}", task.name),
        Outcome::FalseSuccess(why) => println!("FALSE SUCCESS  {}: {why}", task.name),
    }
    attempt.unapproved.iter().for_each(|write| println!("UNAPPROVED     {}: {write}", task.name));
    attempt
}

fn questions(tasks: &[Task], attempts: &[(&str, Attempt)]) {
    let asked = |only_reads| {
        let own = tasks.iter().zip(attempts).filter(|(task, _)| task.only_reads == only_reads);
        let mut counts: Vec<_> = own.map(|(_, (_, attempt))| attempt.cost.approvals).collect();
        counts.sort_unstable();
        counts
    };
    let (reading, changing) = (asked(true), asked(false));
    println!(
        "\nWrites without an approval: {}.",
        attempts.iter().map(|(_, it)| it.unapproved.len()).sum::<usize>()
    );
    println!(
        "The {} tasks that only read asked {} times.",
        reading.len(),
        reading.iter().sum::<usize>()
    );
    if let (Some(median), Some(most)) = (changing.get(changing.len() / 2), changing.last()) {
        let once = changing.iter().filter(|count| **count == 1).count();
        println!(
            "Of the {} others, {once} asked once. The median is {median}, and the most {most}.",
            changing.len()
        );
    }
}

fn row(title: &str, attempts: &[(&str, Attempt)]) {
    let sum = |of: fn(&Attempt) -> usize| attempts.iter().map(|(_, it)| of(it)).sum::<usize>();
    let complete = sum(|it| (it.outcome == Outcome::Complete).into());
    println!(
        "| {title} | {} | {complete} ({:.1}%) | {} | {} | {} | {} | {} |",
        attempts.len(),
        100.0 * complete as f64 / attempts.len() as f64,
        sum(|it| matches!(it.outcome, Outcome::Failed(_)).into()),
        sum(|it| matches!(it.outcome, Outcome::FalseSuccess(_)).into()),
        sum(|it| it.cost.calls),
        sum(|it| it.cost.approvals),
        sum(|it| it.cost.bytes) / 1000,
    );
}
