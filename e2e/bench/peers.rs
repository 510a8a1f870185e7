//! Starting, snapshots, clicks, fills and captures beside Playwright MCP and chrome-devtools-mcp, each over MCP.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::browser;
use crate::corpus::Corpus;
use crate::figures::{median, timed};
use crate::support::*;

const ROUNDS: usize = 5;
/// Put at the top of each page, since the pages' own controls lead to other sites.
const WIDGET: &str = "<div style='position: fixed; top: 0; z-index: 2147483647; background: white'>\
    <input aria-label=BenchField><button type=button popovertarget=benchNote>BenchButton</button>\
    <p id=benchNote popover=manual>Clicked</p></div>";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Waybill,
    Playwright,
    DevTools,
}

struct Driver {
    kind: Kind,
    agent: Agent,
}

/// Milliseconds for a snapshot, its bytes, and milliseconds for a click, a fill and a capture.
/// The peers capture nothing, so their snapshot stands in.
type Figures = [f64; 5];

pub fn run(corpus: &Corpus) {
    let user = User::new();
    let starts = [(); ROUNDS].map(|()| {
        [Kind::Waybill, Kind::Playwright].map(|kind| {
            let (mut driver, start) = timed(|| Driver::start(kind, &user, corpus));
            start + timed(|| driver.agent.request("tools/list", &json!({}))).1
        })
    });
    let [ours, theirs] = [0, 1].map(|at| median(starts.map(|start| start[at])));
    println!(
        "From start to tools/list: {ours:.0} ms, {:.3} of Playwright MCP's {theirs:.0} ms\n",
        ours / theirs
    );

    let mut drivers = [Kind::Waybill, Kind::Playwright, Kind::DevTools]
        .map(|kind| Driver::start(kind, &user, corpus));
    println!("Each cell: Waybill / Playwright MCP / chrome-devtools-mcp\n");
    println!(
        "| Page | Snapshot, ms | Its first page, bytes | Click, ms | Fill, ms | Capture, ms |\n|---|--:|--:|--:|--:|--:|"
    );
    let mut ratios: [Vec<f64>; 5] = Default::default();
    let mut pages: [Vec<Figures>; 3] = Default::default();
    for page in &corpus.pages {
        let url = corpus.serve_with(page, WIDGET);
        let mut rounds: [Vec<Figures>; 3] = Default::default();
        // They take turns, so that other load on the machine hits all alike.
        for round in 0..ROUNDS {
            for (driver, rounds) in drivers.iter_mut().zip(&mut rounds) {
                rounds.push(driver.round(&url, round));
            }
        }
        let figures = rounds.map(|rounds| medians(&rounds));
        print_row(&page.name, &figures);
        for (column, ratios) in ratios.iter_mut().enumerate() {
            let [ours, playwright, devtools] = figures.map(|figures| figures[column]);
            ratios.push(ours / if column == 4 { playwright } else { playwright.min(devtools) });
        }
        pages.iter_mut().zip(figures).for_each(|(pages, figures)| pages.push(figures));
    }
    print_row("Median", &pages.map(|pages| medians(&pages)));
    println!("\nWaybill as a part of the better peer on each page:");
    for (name, ratios) in
        ["snapshot", "bytes", "click", "fill", "capture, of Playwright MCP's snapshot"]
            .iter()
            .zip(ratios)
    {
        let worst = ratios.iter().copied().fold(0.0, f64::max);
        println!("  {name}: median {:.2}, worst {worst:.2}", median(ratios));
    }
    let lists =
        drivers.map(|mut driver| driver.agent.request("tools/list", &json!({})).to_string().len());
    println!("tools/list, bytes: {lists:?}");
}

impl Driver {
    fn start(kind: Kind, user: &User, corpus: &Corpus) -> Self {
        let chromium = browser::program().display().to_string();
        let is_root = rustix::process::geteuid().is_root();
        let peer = |name: &str| {
            let mut command = user.program(repository(&format!("node_modules/.bin/{name}")));
            command.args(["--headless", "--isolated"]).stderr(Stdio::null());
            command
        };
        // Their browsers can reach the pages and nothing else.
        let nowhere = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
        let agent = match kind {
            Kind::Waybill => user.agent_that_may("act", &[&corpus.site.origin]),
            Kind::Playwright => {
                let launch = json!({ "executablePath": chromium, "args": [nowhere], "chromiumSandbox": !is_root });
                let config =
                    json!({ "browser": { "browserName": "chromium", "launchOptions": launch } });
                std::fs::write(user.path("playwright.json"), config.to_string()).unwrap();
                Agent::start(peer("playwright-mcp").args([
                    "--config",
                    "playwright.json",
                    "--viewport-size",
                    "1280x800",
                ]))
            }
            Kind::DevTools => Agent::start(
                peer("chrome-devtools-mcp")
                    .args(["--no-usage-statistics", "--no-performance-crux", "--viewport=1280x800"])
                    .args([
                        format!("--executablePath={chromium}"),
                        format!("--chromeArg={nowhere}"),
                    ])
                    .args(is_root.then_some("--chromeArg=--no-sandbox"))
                    .env("CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS", "1"),
            ),
        };
        Self { kind, agent }
    }

    /// Loads the page anew, so that nothing is measured twice on one document.
    fn round(&mut self, url: &str, round: usize) -> Figures {
        let [open, snapshot, click, fill] = match self.kind {
            Kind::Waybill => ["waybill_open", "waybill_snapshot", "waybill_click", "waybill_fill"],
            Kind::Playwright => {
                ["browser_navigate", "browser_snapshot", "browser_click", "browser_type"]
            }
            Kind::DevTools => ["navigate_page", "take_snapshot", "click", "fill"],
        };
        let (reference, value) = match self.kind {
            Kind::Waybill => ("ref", "value"),
            Kind::Playwright => ("target", "text"),
            Kind::DevTools => ("uid", "value"),
        };
        self.timed(open, json!({ "url": url }));
        let (listing, listed) = self.timed(snapshot, json!({}));
        let whole = match self.kind {
            Kind::Waybill => self.agent.snapshot(json!({ "find": "bench" })),
            _ => listed.clone(),
        };
        let (button, field) =
            (self.reference(&whole, "BenchButton"), self.reference(&whole, "BenchField"));
        let (clicking, _) = self.timed(click, json!({ reference: button }));
        let (filling, _) =
            self.timed(fill, json!({ reference: field, value: format!("Round number {round}") }));
        let mut capturing = listing;
        if self.kind == Kind::Waybill {
            self.timed(open, json!({ "url": url }));
            capturing = self.timed("waybill_capture", json!({})).0;
        }
        [listing, listed.len() as f64, clicking, filling, capturing]
    }

    fn timed(&mut self, tool: &str, mut input: Value) -> (f64, String) {
        if self.kind == Kind::DevTools {
            input["pageId"] = 1.into();
        }
        let call = json!({ "name": tool, "arguments": input });
        let (reply, milliseconds) = timed(|| self.agent.request("tools/call", &call));
        assert!(reply["isError"] != true, "{tool}: {reply}");
        (milliseconds, string(&reply["content"][0]["text"]).to_owned())
    }

    fn reference(&self, snapshot: &str, name: &str) -> String {
        let line = snapshot.lines().find(|line| line.contains(&format!("\"{name}\""))).expect(name);
        let mark = match self.kind {
            Kind::Waybill => "",
            Kind::Playwright => "ref=",
            Kind::DevTools => "uid=",
        };
        line.split_once(mark).unwrap().1.split([' ', ']']).next().unwrap().to_owned()
    }
}

fn print_row(name: &str, figures: &[Figures; 3]) {
    let cell = |column: usize| figures.map(|figures| format!("{:.0}", figures[column])).join(" / ");
    println!("| {name} | {} |", [0, 1, 2, 3, 4].map(cell).join(" | "));
}

fn medians(rows: &[Figures]) -> Figures {
    [0, 1, 2, 3, 4].map(|column| median(rows.iter().map(|row| row[column])))
}
