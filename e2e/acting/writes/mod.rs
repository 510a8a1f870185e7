//! What a page sends once an agent has given it input.

mod allowing;
mod closed;
mod holding;
mod personal;
mod reads;
mod review;

use super::*;

/// A button that posts, and shows the answer as the page's title.
const MOVER: &str = "<button onclick=\"fetch('/api/order', { method: 'POST', body: '2,1', headers: { 'X-Mark': 'm' } })
    .then((answer) => answer.text(), () => 'Failed').then((text) => document.title = text)\">Move down</button>";

impl Visit {
    /// At one of `tests/cases/writes`.
    fn writing(access: &str, case: &str) -> Self {
        let mut visit = Self::start(access, "<p>Start");
        visit.site.folder("/", &repository("tests/cases/writes"));
        visit.open_case(case);
        visit
    }
}

/// The requests so far that are no GET.
fn writes(site: &Site) -> Vec<String> {
    let is_write = |head: &String| {
        ["POST", "PUT", "PATCH", "DELETE"].iter().any(|method| head.starts_with(method))
    };
    site.requests().into_iter().filter(is_write).collect()
}

fn pending(agent: &mut Agent) -> Vec<Value> {
    let open = agent.call("status", json!({}))["pending_requests"].take();
    open.as_array()
        .into_iter()
        .flatten()
        .filter(|request| request["state"] == "pending")
        .cloned()
        .collect()
}

/// Waits until the person is asked.
fn asked(agent: &mut Agent) -> Value {
    eventually("the person is asked", || pending(agent).pop())["request"].take()
}

fn reaches(agent: &mut Agent, request: &Value, state: &str) {
    eventually(state, || {
        (agent.call("receipt", json!({ "request": request }))["state"] == state).then_some(())
    });
}

/// Waits until the log has a write with this fate.
fn logged(user: &User, fate: &str) -> Value {
    eventually(fate, || user.log(&[]).into_iter().find(|line| line["arguments"]["fate"] == fate))
}
