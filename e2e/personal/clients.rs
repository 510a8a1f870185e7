//! Clients that others wrote.

use super::*;
use crate::browser::Launch;

#[test]
fn the_official_mcp_sdk_cites_a_page_behind_a_login() {
    let (user, bank, _browser) = allowed_bank();
    let mut node = user.program("node");
    node.arg(repository("e2e/personal/sdk_client.mjs")).args([
        env!("CARGO_BIN_EXE_waybill"),
        string(&statement(&bank)["url"]),
        BALANCE,
    ]);
    let seen = Ran::from(&mut node).exits(0).json();
    assert!(seen["tools"].to_string().len() < 24_000);
    assert_eq!(
        (&seen["refused"]["isError"], &seen["refused"]["error"]["code"]),
        (&json!(true), &json!("quote_not_found"))
    );
    assert_eq!(seen["claimed"]["untrusted"]["passages"], json!([BALANCE]));
    user.run(&["export", string(&seen["sealed"]["run"]), "-o", "cited.zip"]).exits(0);
    assert_eq!(
        user.run(&["verify", "cited.zip", "--json"]).exits(0).json()["root"],
        seen["sealed"]["root"]
    );
}

/// chrome-devtools-mcp, with a browser of its own, calling the WebMCP tools of one page.
struct DevToolsMcp {
    server: Agent,
    page: u64,
}

impl DevToolsMcp {
    fn run(&mut self, tool: &str, input: &Value) -> String {
        let reply = self.server.request("tools/call", &json!({ "name": tool, "arguments": input }));
        string(&reply["content"][0]["text"]).to_owned()
    }

    fn open(&mut self, url: &str) {
        let pages = self.run("new_page", &json!({ "url": url }));
        let selected = pages.lines().find(|line| line.contains("[selected]")).expect(&pages);
        self.page = selected.split(':').next().unwrap().parse().unwrap();
        eventually("it lists Waybill's tools", || {
            self.run("list_webmcp_tools", &json!({ "pageId": self.page }))
                .contains("waybill_seal")
                .then_some(())
        });
    }
}

impl Tools for DevToolsMcp {
    fn try_call(&mut self, tool: &str, input: Value) -> Result<Value, Value> {
        let call = json!({ "pageId": self.page, "toolName": format!("waybill_{tool}"), "input": input.to_string() });
        let said = self.run("execute_webmcp_tool", &call);
        let json = &said[said.find('{').expect(&said)..];
        let response: Value =
            serde_json::Deserializer::from_str(json).into_iter().next().unwrap().expect(&said);
        outcome(&response["output"].to_string())
    }
}

#[test]
fn chrome_devtools_mcp_cites_through_page_tools_and_the_desk() {
    let (user, bank) = (User::new(), bank());
    user.run(&["allow", &bank.origin]).exits(0);
    let installed = Launch::default().install(&user);
    let mut node = user.program("node");
    node.arg(repository("node_modules/.bin/chrome-devtools-mcp"))
        .env("CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS", "1");
    // It installs extensions only from under its temporary folder.
    node.env("TMPDIR", user.path(""));
    node.args([
        "--no-usage-statistics",
        "--no-performance-crux",
        "--categoryExperimentalWebmcp",
        "--categoryExtensions",
        "--headless",
    ]);
    node.arg("--executablePath").arg(chromium()).arg("--userDataDir").arg(user.path("profile"));
    node.args(Launch::default().flags().iter().map(|flag| format!("--chromeArg={flag}")));
    let mut client =
        DevToolsMcp { server: Agent::start(node.stderr(std::process::Stdio::null())), page: 0 };
    let said = client.run("install_extension", &json!({ "path": installed["extension_dir"] }));
    assert!(said.contains(string(&installed["extension_id"])), "{said}");

    client.open(&format!("{}/login", bank.origin));
    cite_balance(&mut client, json!({}));
    client.open(&format!("chrome-extension://{}/desk.html", string(&installed["extension_id"])));
    cite_balance(&mut client, statement(&bank));
}
