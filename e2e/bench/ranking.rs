//! What a ranking costs, against `nli-deberta-v3-small` over a page's first 40 controls.

use serde_json::{Value, json};
use waybill::models::{Cache, Models};

use crate::corpus::Corpus;
use crate::figures::{self, timed};
use crate::grounding;
use crate::support::*;

const BASELINE_CONTROLS: usize = 40;
/// One instruction in this many is timed, since the baseline is slow.
const SAMPLE: usize = 3;

/// Milliseconds for one instruction. They are taken in a row, so that load hits each alike.
struct Times {
    used_cross_encoder: bool,
    seen: f64,
    round_trip: f64,
    baseline: f64,
    new: f64,
}

pub fn run(corpus: &Corpus) {
    let settings = toml::from_str("cross_encoder = 'nli-deberta-v3-small'").unwrap();
    let baseline = Models::of(Cache::at(model_cache())).cross_encoder(&settings).unwrap();
    let user = User::new().with_models();
    let mut agent = user.isolated_agent(&[&corpus.site.origin]);
    let tiny = corpus.site.page("/tiny", "<button>Start</button>");
    let tiny = agent.call("open", json!({ "url": tiny }))["tab"].take();
    let embedder =
        [model_cache(), user.path("cache")].map(|cache| model_folder(&cache, "all-MiniLM-L6-v2"));

    let mut all = Vec::new();
    for cases in grounding::parse(grounding::NEWS).chunk_by(|one, other| one.page == other.page) {
        let Some(url) = grounding::url_of(corpus, &cases[0].page) else { continue };
        let tab = agent.call("open", json!({ "url": url, "tab": "new" }))["tab"].take();
        let controls = first_controls(&mut agent);
        for case in cases.iter().step_by(SAMPLE) {
            // An embedder from another folder has seen nothing.
            let folder = embedder[all.len() % 2].display();
            user.configure(&format!("[models]\nembedder = '{folder}'"));
            glance(&mut agent, &tiny);
            let new = find(&mut agent, &tab, &case.action, &case.instruction);
            let pairs: Vec<_> = controls.iter().map(|one| (&**one, &*case.instruction)).collect();
            let (_, baseline) = timed(|| baseline.judge(&pairs).unwrap());
            // The page is known now, but the instruction must not be.
            let anew = format!("{}.", case.instruction);
            let (seen, round_trip) = timed(|| find(&mut agent, &tab, &case.action, &anew));
            let inference = |found: &Value| found["inference_ms"].as_f64().unwrap();
            all.push(Times {
                used_cross_encoder: seen["method"] == "cross_encoder",
                seen: inference(&seen),
                round_trip,
                baseline,
                new: inference(&new),
            });
        }
        agent.call("close", json!({ "tab": tab }));
    }
    report(&all);
}

/// Has the models loaded, so that this is not timed.
fn glance(agent: &mut Agent, tab: &Value) {
    find(agent, tab, "click", "Look around");
}

fn find(agent: &mut Agent, tab: &Value, action: &str, instruction: &str) -> Value {
    agent.call("find", json!({ "instruction": instruction, "action": action, "tab": tab }))
}

fn first_controls(agent: &mut Agent) -> Vec<String> {
    let all = lines(&agent.snapshot(json!({})));
    all.iter().take(BASELINE_CONTROLS).map(|line| format!("{} {}", line.name, line.role)).collect()
}

fn report(all: &[Times]) {
    let median = |only_cross_encoder: bool, time: fn(&Times) -> f64| {
        let counted = all.iter().filter(|times| times.used_cross_encoder || !only_cross_encoder);
        let times: Vec<_> = counted.map(time).collect();
        if times.is_empty() { f64::NAN } else { figures::median(times) }
    };
    let used = all.iter().filter(|times| times.used_cross_encoder).count();
    println!("{used} of {} steps run the cross-encoder.\n", all.len());
    println!("| Steps | Median | Baseline | Faster by |\n|---|--:|--:|--:|");
    let row = |name: &str, only_cross_encoder, time| {
        let (ours, baseline) =
            (median(only_cross_encoder, time), median(only_cross_encoder, |times| times.baseline));
        println!("| {name} | {ours:.1} ms | {baseline:.0} ms | {:.1}× |", baseline / ours);
    };
    row("With the cross-encoder, page seen before", true, |times| times.seen);
    row("With the cross-encoder, new page", true, |times| times.new);
    row("All, page seen before", false, |times| times.seen);
    println!(
        "\nA whole `find`, which also reads the page: {:.0} ms.",
        median(false, |times| times.round_trip)
    );
}
