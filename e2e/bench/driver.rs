//! Waybill and three other drivers, each over MCP on the same Chromium.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::apps;
use crate::figures::timed;
use crate::support::*;

/// The peers' browsers can reach the pages and nothing else.
pub const NOWHERE: &str = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
const AGENT_BROWSER: &str = "agent-browser@0.41.2";

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Waybill,
    AgentBrowser,
    Playwright,
    DevTools,
}

pub struct Driver {
    kind: Kind,
    pub agent: Agent,
}

/// Its milliseconds, and its text.
pub type Called = (f64, String);

impl Driver {
    pub fn start(kind: Kind, user: &User, origins: &[&str]) -> Self {
        let chromium = chromium().display().to_string();
        let is_root = rustix::process::geteuid().is_root();
        let peer = |name: &str| {
            let mut command = user.program(repository(&format!("node_modules/.bin/{name}")));
            command.args(["--headless", "--isolated"]).stderr(Stdio::null());
            command
        };
        let agent = match kind {
            Kind::Waybill => user.agent_that_may("act", origins),
            Kind::AgentBrowser => Agent::start(
                user.program(agent_browser())
                    .arg("mcp")
                    .env("AGENT_BROWSER_EXECUTABLE_PATH", &chromium)
                    .env("AGENT_BROWSER_NO_VERSION_CHECK", "1")
                    .env(
                        "AGENT_BROWSER_ARGS",
                        format!("{NOWHERE}{}", if is_root { "\n--no-sandbox" } else { "" }),
                    ),
            ),
            Kind::Playwright => {
                let launch = json!({ "executablePath": chromium, "args": [NOWHERE], "chromiumSandbox": !is_root });
                let config =
                    json!({ "browser": { "browserName": "chromium", "launchOptions": launch } });
                fs::write(user.path("playwright.json"), config.to_string()).unwrap();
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
                        format!("--chromeArg={NOWHERE}"),
                    ])
                    .args(is_root.then_some("--chromeArg=--no-sandbox"))
                    .env("CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS", "1"),
            ),
        };
        Self { kind, agent }
    }

    pub fn open(&mut self, url: &str) -> Called {
        self.call(
            ["waybill_open", "agent_browser_open", "browser_navigate", "navigate_page"],
            json!({ "url": url }),
        )
    }

    /// For agent-browser that of the controls alone, as it advises.
    pub fn snapshot(&mut self) -> Called {
        let input = if self.kind == Kind::AgentBrowser {
            json!({ "interactive": true })
        } else {
            json!({})
        };
        self.call(
            ["waybill_snapshot", "agent_browser_snapshot", "browser_snapshot", "take_snapshot"],
            input,
        )
    }

    pub fn click(&mut self, control: Value) -> Called {
        self.call(["waybill_click", "agent_browser_click", "browser_click", "click"], control)
    }

    pub fn fill(&mut self, mut control: Value, text: &str) -> Called {
        control[["value", "text", "text", "value"][self.kind as usize]] = text.into();
        self.call(["waybill_fill", "agent_browser_fill", "browser_type", "fill"], control)
    }

    /// The peers capture nothing.
    pub fn capture(&mut self) -> Called {
        self.call(["waybill_capture"; 4], json!({}))
    }

    /// The input that names a control of a snapshot.
    pub fn control(&self, snapshot: &str, name: &str) -> Value {
        let snapshot = match self.kind {
            Kind::Waybill => {
                &serde_json::from_str::<Value>(snapshot).unwrap()["untrusted"]["elements"]
            }
            _ => &json!(snapshot),
        };
        let line = string(snapshot)
            .lines()
            .find(|line| line.contains(&format!("\"{name}\"")))
            .expect(name);
        let (key, mark, prefix) = match self.kind {
            Kind::Waybill => ("ref", "", ""),
            Kind::AgentBrowser => ("selector", "ref=", "@"),
            Kind::Playwright => ("target", "ref=", ""),
            Kind::DevTools => ("uid", "uid=", ""),
        };
        json!({ key: format!("{prefix}{}", line.split_once(mark).unwrap().1.split([' ', ']']).next().unwrap()) })
    }

    /// `tools` are in the order of the kinds.
    fn call(&mut self, tools: [&str; 4], mut input: Value) -> Called {
        if self.kind == Kind::DevTools {
            input["pageId"] = 1.into();
        }
        let call = json!({ "name": tools[self.kind as usize], "arguments": input });
        let (reply, milliseconds) = timed(|| self.agent.request("tools/call", &call));
        assert!(reply["isError"] != true, "{call}: {reply}");
        (milliseconds, string(&reply["content"][0]["text"]).to_owned())
    }
}

impl Drop for Driver {
    /// agent-browser's browser would outlive it.
    fn drop(&mut self) {
        if self.kind == Kind::AgentBrowser {
            self.agent
                .request("tools/call", &json!({ "name": "agent_browser_close", "arguments": {} }));
        }
    }
}

/// Installs it under `target` if it is not there.
fn agent_browser() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(AGENT_BROWSER);
    let system = if cfg!(target_os = "macos") { "darwin" } else { "linux" };
    let processor = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
    let program = folder.join(format!("bin/agent-browser-{system}-{processor}"));
    if !program.exists() {
        apps::unpack(AGENT_BROWSER, &folder);
    }
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    program
}
