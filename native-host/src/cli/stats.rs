//! `waybill stats`.

use serde_json::{Map, json};
use waybill_ledger::Ledger;
use waybill_shared::person::Stats;
use waybill_system::home::Home;

use super::Exit;
use super::terminal::say;

/// Count the agents' calls in the log: refusals by reason, latencies and the escalation rate
#[derive(clap::Args)]
pub struct Args {
    /// How many days to count, today included
    #[arg(long, value_name = "N", default_value_t = Stats::USUAL_DAYS, value_parser = clap::value_parser!(u32).range(1..=3660))]
    days: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Exit {
    let stats = Ledger::open(&Home::find()?)?.read(|tx| Ok(tx.stats(args.days)?))?;
    let Stats { calls, refused, instructions, escalated, .. } = stats;
    let rate = (instructions > 0).then(|| f64::from(escalated) / f64::from(instructions));
    if args.json {
        let by_reason = stats.refusals.iter().map(|(code, count)| (code.clone(), json!(count)));
        let mut all = json!(stats);
        all["refusals"] = by_reason.collect::<Map<_, _>>().into();
        all["escalation_rate"] = json!(rate);
        say(all);
        return Ok(0);
    }
    say(format_args!("{calls} calls since {}, {refused} refused.", stats.since));
    say(match rate {
        Some(rate) => format!(
            "Escalation rate: {:.1}% ({escalated} of {instructions} instructions went back to the agent).",
            rate * 100.0
        ),
        None => "Escalation rate: none, since no agent has used find or steps.".to_owned(),
    });
    if calls > 0 {
        say("\nTOOL                      CALLS  REFUSED  MEDIAN MS   P95 MS");
    }
    for tool in &stats.tools {
        let [median, slow] = [tool.median_ms, tool.p95_ms]
            .map(|time| time.map_or_else(|| "-".to_owned(), |time| time.to_string()));
        say(format_args!(
            "{:<23} {:>7}  {:>7}  {median:>9}  {slow:>7}",
            tool.tool, tool.calls, tool.refused
        ));
    }
    if refused > 0 {
        say("\nREFUSAL                   CALLS");
    }
    stats.refusals.iter().for_each(|(code, count)| say(format_args!("{code:<23} {count:>7}")));
    Ok(0)
}
