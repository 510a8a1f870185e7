//! Roles and names, against Chromium's own accessibility tree.

use serde_json::json;

use crate::browser::Browser;
use crate::corpus::Corpus;
use crate::support::*;

/// How many disagreements are printed for a page.
const EXAMPLES: usize = 4;

pub fn run(corpus: &Corpus) {
    let user = User::new();
    let browser = Browser::start(&user);
    let mut agent = user.isolated_agent(&[&corpus.site.origin]);
    let (mut all, mut agreed, mut extra) = (0, 0, 0);
    for page in &corpus.pages {
        let tab = browser.open(&page.url);
        let mut theirs = tab.accessible_controls();
        tab.close();
        agent.call("open", json!({ "url": page.url }));
        let mut ours = lines(&agent.snapshot(json!({})));
        ours.retain(|line| line.role != "clickable");
        let count = theirs.len();
        theirs.retain(|(role, name)| {
            let same = ours.iter().position(|line| line.role == *role && line.name == *name);
            same.map(|index| ours.remove(index)).is_none()
        });
        println!("{}: {} of {count}, and {} others", page.name, count - theirs.len(), ours.len());
        theirs
            .iter()
            .take(EXAMPLES)
            .for_each(|(role, name)| println!("  only Chromium: {role} {name:?}"));
        ours.iter()
            .take(EXAMPLES)
            .for_each(|line| println!("  only Waybill: {} {:?}", line.role, line.name));
        (all, agreed, extra) = (all + count, agreed + count - theirs.len(), extra + ours.len());
    }
    let share = |whole: usize| 100.0 * agreed as f64 / whole as f64;
    println!(
        "\n{agreed} of Chromium's {all} controls ({:.1}%) have the same role and name",
        share(all)
    );
    println!(
        "They are {:.1}% of the {} that Waybill lists with a role",
        share(agreed + extra),
        agreed + extra
    );
}
