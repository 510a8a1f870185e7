//! Starting, opening, snapshots, clicks, fills and captures beside three other drivers.

use std::fs;

use serde_json::json;

use crate::apps;
use crate::corpus::Corpus;
use crate::driver::{Driver, Kind};
use crate::figures::{median, timed};
use crate::support::*;

const ROUNDS: usize = 3;
const KINDS: [Kind; 4] = [Kind::Waybill, Kind::AgentBrowser, Kind::Playwright, Kind::DevTools];
/// Put at the top of each page, since the pages' own controls lead to other sites.
const WIDGET: &str = "<div style='position: fixed; top: 0; z-index: 2147483647; background: white'>\
    <input aria-label=BenchField><button type=button popovertarget=benchNote>BenchButton</button>\
    <p id=benchNote popover=manual>Clicked</p></div>";

/// With their styles, pictures and scripts.
const LIVE: [&str; 7] = [
    "admin-lte/pages/examples/projects.html",
    "django/users-en.html",
    "gentelella/production/form.html",
    "gouvfr-dsfr/example/layout/page/login/1-default/index.html",
    "oscar/catalogue-en.html",
    "startbootstrap-shop-homepage/dist/index.html",
    "tabler-ui/dist/store.html",
];
const WORK: [&str; 7] =
    ["Together", "Open", "Snapshot", "Click", "Fill", "Capture", "Snapshot, bytes"];
const CAPTURE: usize = 5;

/// In the order of [`WORK`]. For a peer's capture, its snapshot stands in.
type Figures = [f64; 7];

pub fn run(corpus: &Corpus) {
    let (user, folder, site) = (User::new(), apps::pages(), apps::serve());
    let start = |kind| Driver::start(kind, &user, &[&corpus.site.origin, &site.origin]);
    let starts = KINDS.map(|kind| {
        let mut bytes = 0;
        let mut listed = || {
            let (mut driver, starting) = timed(|| start(kind));
            let (tools, listing) = timed(|| driver.agent.request("tools/list", &json!({})));
            bytes = tools.to_string().len();
            starting + listing
        };
        format!("{:.0} ms for {bytes} bytes", median([(); ROUNDS].map(|()| listed())))
    });
    println!("Each cell: Waybill / agent-browser / Playwright MCP / chrome-devtools-mcp\n");
    println!("From start to tools/list: {}", starts.join(" / "));

    let mut drivers = KINDS.map(start);
    let saved =
        corpus.pages.iter().map(|page| (page.name.as_str(), corpus.serve_with(page, WIDGET)));
    compare("Saved pages", &mut drivers, saved);
    let live = LIVE.into_iter().map(|path| {
        let html = [fs::read(folder.join(path)).unwrap(), WIDGET.into()].concat();
        (path, site.reply(&format!("/{path}"), Reply::new("text/html; charset=utf-8", html)))
    });
    compare("Live pages", &mut drivers, live);
}

/// `pages` are names and URLs.
fn compare<'a>(
    title: &str,
    drivers: &mut [Driver; 4],
    pages: impl Iterator<Item = (&'a str, String)>,
) {
    println!("\n| {title} | {} |\n|---{}|", WORK.join(" | "), "|--:".repeat(WORK.len()));
    let mut all = Vec::new();
    for (name, url) in pages {
        // They take turns, so that other load on the machine hits all alike.
        let rounds =
            [(); ROUNDS].map(|()| KINDS.map(|kind| round(&mut drivers[kind as usize], kind, &url)));
        all.push(medians(&rounds));
        print_row(name, &medians(&rounds));
    }
    print_row("Median", &medians(&all));
    let ratio = |work: usize| {
        let peers = |page: &[Figures; 4]| match work {
            CAPTURE => page[Kind::Playwright as usize][work],
            _ => page[1..].iter().map(|peer| peer[work]).fold(f64::INFINITY, f64::min),
        };
        let logs: f64 = all.iter().map(|page| (page[0][work] / peers(page)).ln()).sum();
        format!("{:.2}", (logs / all.len() as f64).exp())
    };
    println!("| Over the best peer | {} |", Vec::from_iter((0..WORK.len()).map(ratio)).join(" | "));
}

/// Loads the page anew, so that nothing is measured twice on one document.
fn round(driver: &mut Driver, kind: Kind, url: &str) -> Figures {
    let (open, (snapshot, listing)) = (driver.open(url).0, driver.snapshot());
    let whole = match kind {
        Kind::Waybill if !listing.contains("BenchButton") => {
            driver.agent.call("snapshot", json!({ "find": "bench" })).to_string()
        }
        _ => listing.clone(),
    };
    let click = driver.click(driver.control(&whole, "BenchButton")).0;
    let fill = driver.fill(driver.control(&whole, "BenchField"), "Round number 1").0;
    let mut capture = snapshot;
    if kind == Kind::Waybill {
        driver.open(url);
        capture = driver.capture().0;
    }
    [open + snapshot + click + fill, open, snapshot, click, fill, capture, listing.len() as f64]
}

fn print_row(name: &str, figures: &[Figures; 4]) {
    let cell = |work: usize| figures.map(|figures| format!("{:.0}", figures[work])).join(" / ");
    println!("| {name} | {} |", Vec::from_iter((0..WORK.len()).map(cell)).join(" | "));
}

fn medians(rows: &[[Figures; 4]]) -> [Figures; 4] {
    std::array::from_fn(|driver| {
        std::array::from_fn(|work| median(rows.iter().map(|row| row[driver][work])))
    })
}
