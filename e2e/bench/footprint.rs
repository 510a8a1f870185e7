//! What Waybill takes while it does nothing, and how long its worker takes to start.

use serde_json::json;

use crate::browser::Browser;
use crate::corpus::Corpus;
use crate::figures::{median, peak_memory};
use crate::support::*;

pub fn run(corpus: &Corpus) {
    let user = User::new();
    user.run(&["allow", &corpus.site.origin]).exits(0);
    let browser = Browser::start(&user);
    let mut agent = user.personal_agent(&[]);
    agent.call("status", json!({}));
    std::thread::sleep(std::time::Duration::from_secs(3));
    let memory = |process| peak_memory(process).unwrap();
    println!(
        "The host of the person's browser: {:.0} MB",
        memory(user.personal_host().as_raw_pid() as u32)
    );
    println!("`waybill mcp`: {:.0} MB", memory(agent.server.id()));

    let start_up = || {
        let measure = "performance.getEntriesByName('start-up')[0]?.duration";
        eventually("the worker has started", || browser.in_worker(measure)?.as_f64())
    };
    let first = start_up();
    let again = median((0..5).map(|_| {
        browser.kill_worker();
        start_up()
    }));
    println!(
        "From the worker's script to its WASM being ready: {first:.0} ms at first, then {again:.0} ms"
    );
}
