//! What Waybill takes while it does nothing.

use serde_json::json;

use crate::browser::Browser;
use crate::corpus::Corpus;
use crate::figures::peak_memory;
use crate::support::*;

pub fn run(corpus: &Corpus) {
    let user = User::new();
    user.run(&["allow", &corpus.site.origin]).exits(0);
    let _browser = Browser::start(&user);
    let mut agent = user.personal_agent(&[]);
    agent.call("status", json!({}));
    std::thread::sleep(std::time::Duration::from_secs(3));
    let memory = |process| peak_memory(process).unwrap();
    println!(
        "The host of the person's browser: {:.0} MB",
        memory(user.personal_host().as_raw_pid() as u32)
    );
    println!("`waybill mcp`: {:.0} MB", memory(agent.server.id()));
    let module = std::fs::metadata(user.path("waybill/extension/waybill_bg.wasm")).unwrap();
    println!("The extension's WASM: {:.3} MB", module.len() as f64 / 1e6);
}
