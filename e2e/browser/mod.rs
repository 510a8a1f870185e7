//! The person's own browser: real Chromium on a profile in the user's folder, driven from outside as
//! a person or an in-browser agent would drive it.

// Each test uses its own part of this.
#![allow(dead_code)]

mod accessibility;
mod devtools;
mod display;
mod input;
mod launch;
mod likeness;
mod tab;
mod webmcp;

use std::sync::Arc;

use serde_json::{Value, json};

use self::devtools::DevTools;
pub use self::display::Display;
#[allow(unused_imports)]
pub use self::launch::Launch;
use self::launch::Process;
#[allow(unused_imports)]
pub use self::likeness::Picture;
pub use self::tab::Tab;
pub use self::webmcp::WebMcp;
use crate::support::*;

/// It ends when dropped. To restart it, launch another for the same user.
pub struct Browser {
    devtools: Arc<DevTools>,
    pub process: Process,
    pub extension_id: String,
}

impl Browser {
    /// Installs Waybill if need be, starts a headless browser, and waits for its host.
    pub fn start(user: &User) -> Self {
        Launch::default().start(user).connected()
    }

    pub fn connected(self) -> Self {
        let page = self.own("popup.html");
        page.until("document.querySelector('.state.good')");
        page.close();
        self
    }

    /// Opens a tab in front, as the person would, and waits for it to load.
    pub fn open(&self, url: &str) -> Tab {
        let target = self.call("Target.createTarget", json!({ "url": "about:blank" }));
        let tab = Tab::attach(&self.devtools, &target["targetId"]).unwrap();
        tab.go(url);
        tab
    }

    /// The same, with a viewport of this size and no scrollbars, as an isolated browser has.
    pub fn open_at_size(&self, url: &str, width: u32, height: u32) -> Tab {
        let target = self.call("Target.createTarget", json!({ "url": "about:blank" }));
        let tab = Tab::attach(&self.devtools, &target["targetId"]).unwrap();
        tab.resize(width, height);
        tab.call("Emulation.setScrollbarsHidden", json!({ "hidden": true }));
        tab.go(url);
        tab
    }

    /// Opens one of the extension's pages in a tab.
    pub fn own(&self, page: &str) -> Tab {
        let tab = self.open(&self.url_of(page));
        tab.until("document.querySelector('main')");
        tab
    }

    /// An agent on the desk.
    pub fn desk(&self) -> WebMcp {
        self.own("desk.html").agent()
    }

    /// Opens the toolbar's popup over the tab in front.
    pub fn popup(&self) -> Tab {
        let is_popup = |target: &Value| target["url"] == self.url_of("popup.html");
        let before: Vec<_> = self.targets().iter().map(|old| old["targetId"].clone()).collect();
        let worker = self.worker();
        // The small window for a request may be the one in focus.
        let open =
            "chrome.windows.getLastFocused({ windowTypes: ['normal'] }).then(async ({ id }) => {
            await chrome.windows.update(id, { focused: true });
            await chrome.action.openPopup({ windowId: id });
        })";
        eventually("the popup opens", || worker.try_eval(open).ok());
        worker.detach();
        let popup =
            self.find("the popup", |new| is_popup(new) && !before.contains(&new["targetId"]));
        popup.until("document.querySelector('main')");
        popup
    }

    /// The small window that a request raises.
    pub fn request_window(&self) -> Tab {
        self.tab_at(&self.url_of("popup.html?window"))
    }

    pub fn worker(&self) -> Tab {
        self.tab_at(&self.url_of("worker.js"))
    }

    /// Ends the worker, as the browser may at any time, and waits for the next.
    pub fn kill_worker(&self) {
        self.in_worker("globalThis.isOld = true").unwrap();
        let page = self.own("library.html");
        page.call("ServiceWorker.enable", json!({}));
        page.call("ServiceWorker.stopAllWorkers", json!({}));
        page.close();
        self.own("library.html").close();
        eventually("another worker runs", || {
            self.in_worker("!globalThis.isOld").filter(|is_new| *is_new == true)
        });
    }

    /// Evaluates in the worker without keeping hold of it.
    pub fn in_worker(&self, script: &str) -> Option<Value> {
        let worker = self.worker();
        let value = worker.try_eval(script).ok();
        worker.detach();
        value
    }

    /// Waits for a tab that something else opens.
    pub fn tab_at(&self, url: &str) -> Tab {
        self.find(url, |target| target["url"] == url)
    }

    pub fn has_tab_at(&self, url: &str) -> bool {
        self.targets().iter().any(|target| target["url"] == url)
    }

    pub fn url_of(&self, page: &str) -> String {
        format!("chrome-extension://{}/{page}", self.extension_id)
    }

    /// Any DevTools command for the browser as a whole.
    #[track_caller]
    pub fn call(&self, method: &str, parameters: Value) -> Value {
        self.devtools.call(&Value::Null, method, parameters).unwrap()
    }

    pub fn targets(&self) -> Vec<Value> {
        serde_json::from_value(self.call("Target.getTargets", json!({}))["targetInfos"].take())
            .unwrap()
    }

    fn find(&self, what: &str, wanted: impl Fn(&Value) -> bool) -> Tab {
        eventually(&format!("{what} is open"), || {
            let target = self.targets().into_iter().find(&wanted)?;
            Tab::attach(&self.devtools, &target["targetId"]).ok()
        })
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.devtools.call(&Value::Null, "Browser.close", json!({}));
    }
}

impl User {
    /// The host of the user's own browser, which is found by its socket.
    pub fn personal_host(&self) -> rustix::process::Pid {
        use interprocess::local_socket::prelude::*;
        use interprocess::local_socket::{GenericFilePath, Stream};
        eventually("a host is listening", || {
            std::fs::read_dir(self.path("waybill/hosts")).ok()?.flatten().find_map(|entry| {
                let stream =
                    Stream::connect(entry.path().to_fs_name::<GenericFilePath>().ok()?).ok()?;
                rustix::process::Pid::from_raw(stream.peer_creds().ok()?.pid()?)
            })
        })
    }

    /// An MCP agent on the personal browser.
    pub fn personal_agent(&self, flags: &[&str]) -> Agent {
        Agent::start(self.command(&["mcp"]).args(flags))
    }
}
