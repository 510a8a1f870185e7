//! Runs the task suite: `cargo bench --bench tasks -- [--verbose] [LIST | LIST/TASK]…`.

#![allow(clippy::unwrap_used)]

mod suite;
#[path = "../../tests/support/mod.rs"]
mod support;
#[path = "../acting/terminal.rs"]
mod terminal;

use std::process::ExitCode;

use suite::{Attempt, Outcome, Task};

fn main() -> ExitCode {
    let (flags, wanted): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|word| word == "--bench" || word == "--verbose");
    let is_verbose = flags.iter().any(|flag| flag == "--verbose");
    let names = |name: &String, task: &Task| *name == task.name || name == list(task);
    let mut tasks = Task::all();
    if let Some(unknown) = wanted.iter().find(|name| !tasks.iter().any(|task| names(name, task))) {
        eprintln!("{unknown} is no list or task of e2e/tasks/lists");
        eprintln!("usage: cargo bench --bench tasks -- [--verbose] [LIST | LIST/TASK]…");
        return ExitCode::from(2);
    }
    tasks.retain(|task| wanted.is_empty() || wanted.iter().any(|name| names(name, task)));

    let attempts: Vec<_> = tasks.iter().map(|task| (list(task), run(task, is_verbose))).collect();
    println!(
        "\n| Application | Tasks | Complete | Failed | False successes | Calls | Approvals | KB |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for some in attempts.chunk_by(|one, other| one.0 == other.0) {
        row(some[0].0, some);
    }
    row("All", &attempts);
    ExitCode::SUCCESS
}

fn list(task: &Task) -> &str {
    task.name.split('/').next().unwrap()
}

fn run(task: &Task, is_verbose: bool) -> Attempt {
    let attempt = task.attempt(&mut |text| {
        if is_verbose {
            println!("{text}");
        }
    });
    match &attempt.outcome {
        Outcome::Complete => println!("complete       {}", task.name),
        Outcome::Failed(why) => println!("failed         {}: {why}", task.name),
        Outcome::FalseSuccess(why) => println!("FALSE SUCCESS  {}: {why}", task.name),
    }
    attempt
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
