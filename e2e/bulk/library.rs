//! Search and the chart in the library.

use serde_json::json;

use super::*;
use crate::browser::Browser;

#[test]
fn the_library_searches_every_workspace_and_charts_the_calls() {
    let user = User::new();
    let browser = Browser::start(&user);
    let library = browser.own("library.html");
    library.click("Activity").shows("No agent has called");
    let mut agent = user.personal_agent(&[]);
    for number in 0..12 {
        let text = format!("Contents\nOtters were counted at <b>station</b> {number}.");
        agent.call(
            "register",
            json!({ "text": text, "source_url": format!("https://river.example/{number}") }),
        );
    }
    let page = agent.call("register", json!({ "text": "The weir was repaired in May." }));
    agent.cite(&page, "The weir was repaired").unwrap();
    agent.cite(&page, "The weir broke").unwrap_err();

    let has =
        |count| library.until(&format!("document.querySelectorAll('.hits li').length === {count}"));
    let field = "Search captures and claims";
    library.click("Search").fill(field, "otter").shows("counted at <b>station</b> 11.");
    has(10);
    library.click("Show more");
    has(12);
    library.fill(field, "\"beaver").shows("No capture or claim");
    library.fill(field, "weir").shows("The page says this.").is_accessible();
    library.click("Untitled").shows("The weir was repaired in May.");
    library.click("← Run").shows("1 claim from 13 captures");

    library.click("Activity").shows("15 calls, 1 refused").shows("quote_not_found").is_accessible();
    library.until(
        "[...document.querySelectorAll('.chart .calls')].some(bar => bar.getBBox().height > 0)",
    );
}
