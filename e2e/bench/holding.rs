//! What holding writes adds to loading a page with a hundred resources.

use serde_json::json;

use crate::corpus::Corpus;
use crate::figures::median;
use crate::support::*;

const ROUNDS: usize = 40;
/// Each tag with its number, and with `#` for its address.
const RESOURCES: [(usize, &str); 4] = [
    (60, "<img src=#>"),
    (15, "<link rel=stylesheet href=#>"),
    (20, "<script src=#></script>"),
    (5, "<script>fetched.push(fetch('#'))</script>"),
];

/// Two tabs of one browser take turns. One has just been clicked in, so its requests are being judged.
pub fn run(_: &Corpus) {
    let (user, site) = (User::new(), Site::start());
    user.configure("[session]\nnavigations = 10000");
    let mut page = "<script>const fetched = []</script>".to_owned();
    for (kind, (count, tag)) in RESOURCES.iter().enumerate() {
        let media_type = ["image/svg+xml", "text/css", "text/javascript", "text/plain"][kind];
        let content = if kind == 0 { "<svg xmlns='http://www.w3.org/2000/svg'/>" } else { "" };
        for number in 0..*count {
            let reply = Reply::new(media_type, content).with("Cache-Control", "no-store");
            page += &tag.replace('#', &site.reply(&format!("/{kind}-{number}"), reply));
        }
    }
    page += "<script>onload = () => Promise.all(fetched).then(() => { document.title = performance.now(); document.body.append('Loaded') })</script>";
    let (page, start) = (site.page("/page", &page), site.page("/", "<button>Bold</button>"));
    let mut agent = user.agent_that_may("act", &[&site.origin]);
    let tabs = [false, true].map(|is_held| {
        (is_held, agent.call("open", json!({ "url": start, "tab": "new" }))["tab"].take())
    });
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for ((is_held, tab), times) in tabs.iter().zip(&mut times) {
            agent.call("open", json!({ "url": start, "tab": tab }));
            let button = agent.control("Bold");
            if *is_held {
                agent.call("click", button);
            }
            agent.call("open", json!({ "url": page, "tab": tab }));
            let loaded = agent.call("wait", json!({ "text": "Loaded", "tab": tab }));
            times.push(string(&loaded["untrusted"]["title"]).parse::<f64>().unwrap());
        }
    }
    let [plain, held] = times.map(median);
    println!(
        "A load takes {plain:.0} ms, and {held:.0} ms while writes are held: {:.3} times.",
        held / plain
    );
}
