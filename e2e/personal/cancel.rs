//! A call that its caller gives up goes no further.

use std::sync::{Mutex, mpsc};

use waybill_shared::person::LogLine;

use super::*;
use crate::browser::WebMcp;

/// It counts its clicks. When the mouse first comes, it stalls until `/slow` answers.
const STALLING: &str = "<title>Counter</title><button onclick='clicks++'>Count</button><script>
    var clicks = 0;
    addEventListener('mouseover', () => {
      const request = new XMLHttpRequest();
      request.open('GET', '/slow', false);
      request.send();
    }, { once: true });
  </script>";

/// An agent on the desk, which may act on a site whose `/slow` does not answer until it is let go.
struct Scene {
    desk: WebMcp,
    browser: Browser,
    site: Site,
    user: User,
    hold: Option<mpsc::Sender<()>>,
}

impl Scene {
    fn at(html: &str) -> Self {
        let (user, site, (hold, held)) = (User::new(), Site::start(), mpsc::channel());
        let held = Mutex::new(held);
        site.route("/slow", move |_| {
            let _ = held.lock().unwrap().recv();
            Reply::html("<title>At last</title>")
        });
        user.run(&["allow", &site.origin, "--access", "act"]).exits(0);
        let browser = Browser::start(&user);
        let mut desk = browser.desk();
        desk.call("open", json!({ "url": site.page("/", html) }));
        Self { desk, browser, site, user, hold: Some(hold) }
    }

    /// The input `{ref}` for the page's only control.
    fn control(&mut self) -> Value {
        let snapshot = self.desk.call("snapshot", json!({}));
        json!({ "ref": lines(string(&snapshot["untrusted"]["elements"]))[0].reference })
    }

    /// Starts a call that can be aborted, and returns once it has led to a request for `/slow`.
    fn stall(&self, tool: &str, input: &Value) {
        self.desk.tab.eval(&format!(
            "globalThis.calling = new AbortController();
            document.modelContext.getTools().then((all) => {{
                const tool = all.find(({{ name }}) => name === 'waybill_{tool}');
                document.modelContext.executeTool(tool, {input}, {{ signal: calling.signal }}).catch(() => {{}});
            }})"
        ));
        self.is_asked_for("/slow");
    }

    fn is_asked_for(&self, path: &str) {
        eventually(&format!("{path} is asked for"), || {
            (self.site.hits(&format!("GET {path} ")) > 0).then_some(())
        });
    }

    fn abort(&self) {
        self.desk.tab.eval("calling.abort()");
    }

    /// Waits until the latest call of `tool` has ended, and gives its outcome.
    fn outcome(&self, tool: &str) -> Value {
        eventually("the call has ended", || {
            let mut lines = self.user.log(&[]).into_iter();
            let outcome =
                lines.rfind(|line| line["tool"] == format!("waybill_{tool}"))?["outcome"].take();
            (outcome != LogLine::UNFINISHED).then_some(outcome)
        })
    }

    fn page(&self) -> Tab {
        self.browser.tab_at(&format!("{}/", self.site.origin))
    }

    /// Lets the page go on. A click that comes now must be the first that it gets.
    fn has_had_no_click(mut self) {
        self.hold = None;
        self.desk = self.browser.desk();
        let button = self.control();
        self.desk.call("click", button);
        assert_eq!(self.page().eval("clicks"), 1);
    }
}

#[test]
fn an_aborted_click_never_reaches_the_page() {
    let mut scene = Scene::at(STALLING);
    let button = scene.control();
    scene.stall("click", &button);
    scene.abort();
    assert_eq!(scene.outcome("click"), "cancelled");
    scene.has_had_no_click();
}

#[test]
fn closing_the_desk_ends_its_call() {
    let mut scene = Scene::at(STALLING);
    let button = scene.control();
    scene.stall("click", &button);
    scene.desk.tab.close();
    assert_eq!(scene.outcome("click"), "cancelled");
    scene.has_had_no_click();
}

#[test]
fn an_aborted_load_leaves_the_tab_where_it_was() {
    let mut scene = Scene::at("<p>The first page.");
    scene.stall("open", &json!({ "url": format!("{}/slow", scene.site.origin) }));
    scene.abort();
    assert_eq!(scene.outcome("open"), "cancelled");
    assert_eq!(text(&scene.desk.call("capture", json!({}))), "The first page.");
}

#[test]
fn a_click_that_has_landed_does_not_wait_for_its_page() {
    let mut scene = Scene::at("<a href=/slow>Onward</a>");
    let link = scene.control();
    scene.stall("click", &link);
    scene.abort();
    assert_ne!(scene.outcome("click"), "timeout");
    assert_eq!(text(&scene.desk.call("capture", json!({}))), "Onward");
}

#[test]
fn a_sites_own_tool_is_told_of_the_abort() {
    let scene = Scene::at(
        "<p>Tools.<script>
          const execute = (_, { signal }) => fetch('/slow', { signal }).catch(() => fetch('/aborted'));
          document.modelContext.registerTool({ name: 'look_up', description: 'A tool.', annotations: { readOnlyHint: true }, execute });
        </script>",
    );
    scene.stall("site_call", &json!({ "name": "look_up", "input": {} }));
    scene.abort();
    assert_eq!(scene.outcome("site_call"), "cancelled");
    scene.is_asked_for("/aborted");
}
