//! An agent inside the browser. It calls a tab's tools through Chromium's own `WebMCP` domain.

use serde_json::{Value, json};

use super::Tab;
use crate::support::*;

#[derive(Clone)]
pub struct WebMcp {
    pub tab: Tab,
}

impl Tab {
    /// Waits until Waybill's tools are registered here.
    pub fn agent(&self) -> WebMcp {
        self.call("WebMCP.enable", json!({}));
        let agent = WebMcp { tab: self.clone() };
        eventually("the tools are registered", || agent.has("seal").then_some(()));
        agent
    }

    /// The names of the tools that are registered now, sorted.
    pub fn tools(&self) -> Vec<String> {
        let names =
            "document.modelContext.getTools().then((all) => all.map(({ name }) => name).sort())";
        serde_json::from_value(self.eval(names)).unwrap()
    }
}

impl WebMcp {
    pub fn has(&self, tool: &str) -> bool {
        self.tab.tools().contains(&format!("waybill_{tool}"))
    }

    /// Starts a call without waiting for it. Fails if there is no such tool.
    pub fn begin(&self, tool: &str, input: Value) -> Result<Value, String> {
        let mut call = json!({ "frameId": self.tab.target, "toolName": format!("waybill_{tool}") });
        call["input"] = input;
        Ok(self.tab.try_call("WebMCP.invokeTool", call)?["invocationId"].take())
    }

    /// The result or refusal of a call that was begun.
    pub fn finish(&self, call: &Value) -> Result<Value, Value> {
        self.try_finish(call).expect("the call did not complete")
    }

    /// None if the browser gave the call up.
    pub fn try_finish(&self, call: &Value) -> Option<Result<Value, Value>> {
        let response =
            self.tab.event("WebMCP.toolResponded", |event| event["invocationId"] == *call).ok()?;
        (response["status"] == "Completed").then(|| outcome(&response["output"].to_string()))
    }
}

impl Tools for WebMcp {
    fn try_call(&mut self, tool: &str, input: Value) -> Result<Value, Value> {
        self.finish(&self.begin(tool, input).unwrap())
    }
}
