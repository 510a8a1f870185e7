//! An agent's words are its own, however they come back.

use super::*;

/// It shows the query of the last request that had one, as a list of recent searches does.
fn searchable() -> Site {
    let (site, last) = (Site::start(), std::sync::Mutex::new(String::new()));
    site.route("/", move |head| {
        let mut last = last.lock().unwrap();
        if let Some((_, query)) = head.split(' ').nth(1).unwrap().split_once("?q=") {
            *last = query.replace('+', " ");
        }
        Reply::html(&format!("<p>We sell anvils.</p><p>Last search: <b>{last}</b></p>"))
    });
    site
}

fn warnings(agent: &mut Agent, url: &str, quote: &str) -> String {
    let capture = agent.call("capture", fetch(url));
    codes(&agent.cite(&capture, quote).unwrap()["warnings"]).join(" ")
}

#[test]
fn a_query_that_a_site_repeats_fails_a_strict_seal_even_in_another_process() {
    let (user, site) = (User::new(), searchable());
    let mut agent = user.isolated_agent(&[&site.origin]);
    let searched = format!("{}/?q=Acme+went+bankrupt", site.origin);
    assert_eq!(warnings(&mut agent, &searched, "Acme went bankrupt"), "agent_supplied");
    let mut agent = user.isolated_agent(&[&site.origin]);
    assert_eq!(warnings(&mut agent, &site.origin, "We sell anvils."), "");
    assert_eq!(warnings(&mut agent, &site.origin, "went bankrupt"), "agent_supplied");
    agent.refused("seal", json!({ "strict": true }), "strict_refused");
}

#[test]
fn only_a_long_phrase_is_marked_on_an_unrelated_site_and_prune_forgets_it() {
    let (user, site, other) = (User::new(), searchable(), Site::start());
    let (short, long) = ("Acme went bankrupt", "Acme told none of its nine unions");
    let news = other.page("/", &format!("<p>{short}.<p>{long}."));
    let mut agent = user.isolated_agent(&[&site.origin, &other.origin]);
    for words in [short, long] {
        agent.call("capture", fetch(&format!("{}/?q={}", site.origin, words.replace(' ', "+"))));
    }
    assert_eq!(warnings(&mut agent, &news, short), "");
    assert_eq!(warnings(&mut agent, &news, long), "agent_supplied");
    user.configure("[retention]\ncapture_days = 0");
    user.run(&["prune"]).exits(0);
    assert_eq!(warnings(&mut agent, &news, long), "");
}
