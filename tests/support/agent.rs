//! An MCP client on standard input and output.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

pub struct Agent {
    pub server: Child,
    replies: BufReader<ChildStdout>,
    next_id: u64,
}

/// Calls to Waybill's tools, on any surface. Names are given without `waybill_`.
pub trait Tools {
    /// The result, or the refusal's object.
    fn try_call(&mut self, tool: &str, input: Value) -> Result<Value, Value>;

    #[track_caller]
    fn call(&mut self, tool: &str, input: Value) -> Value {
        self.try_call(tool, input).expect(tool)
    }

    /// Asserts that the call is refused with `code`, and returns the refusal.
    #[track_caller]
    fn refused(&mut self, tool: &str, input: Value, code: &str) -> Value {
        refusal(self.try_call(tool, input), code)
    }

    /// Claims one quote from the result of a capture.
    fn cite(&mut self, capture: &Value, quote: &str) -> Result<Value, Value> {
        let evidence = json!([{ "capture": capture["capture"], "quote": quote }]);
        self.try_call("claim", json!({ "statement": "The page says this.", "evidence": evidence }))
    }
}

impl Agent {
    pub fn start(server: &mut Command) -> Self {
        let mut server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut agent = Self { server, replies, next_id: 0 };
        let client = json!({ "name": "test", "version": "1" });
        agent.request(
            "initialize",
            &json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }),
        );
        agent.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        agent
    }

    /// The `result` of any request.
    pub fn request(&mut self, method: &str, parameters: &Value) -> Value {
        let id = self.begin(method, parameters);
        let mut reply =
            std::iter::repeat_with(|| self.receive()).find(|message| message["id"] == id).unwrap();
        assert!(reply["error"].is_null(), "{reply}");
        reply["result"].take()
    }

    /// Sends a request without waiting, and returns its id.
    pub fn begin(&mut self, method: &str, parameters: &Value) -> u64 {
        self.next_id += 1;
        self.send(&json!({ "jsonrpc": "2.0", "id": self.next_id, "method": method, "params": parameters }));
        self.next_id
    }

    pub fn cancel(&mut self, id: u64) {
        self.send(&json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } }));
    }

    pub fn receive(&mut self) -> Value {
        self.try_receive().expect("the server ended")
    }

    /// None if the server ended before it had written a whole line.
    pub fn try_receive(&mut self) -> Option<Value> {
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        let line = line.strip_suffix('\n')?;
        Some(serde_json::from_str(line).expect("the server wrote something that is not JSON"))
    }

    fn send(&mut self, message: &Value) {
        self.server.stdin.as_ref().unwrap().write_all(format!("{message}\n").as_bytes()).unwrap();
    }
}

impl Tools for Agent {
    fn try_call(&mut self, tool: &str, input: Value) -> Result<Value, Value> {
        let reply = self.request(
            "tools/call",
            &json!({ "name": format!("waybill_{tool}"), "arguments": input }),
        );
        let outcome = outcome(string(&reply["content"][0]["text"]));
        assert_eq!(reply["isError"] == true, outcome.is_err(), "{reply}");
        outcome
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        self.server.stdin.take();
        let _ = self.server.wait();
    }
}

/// Parses a tool's result, which on every surface must stay under 16 KB.
pub fn outcome(text: &str) -> Result<Value, Value> {
    assert!(text.len() <= 16_000, "a result of {} bytes", text.len());
    let mut result: Value =
        serde_json::from_str(text).unwrap_or_else(|error| panic!("{error}: {text}"));
    if result.get("error").is_some() { Err(result["error"].take()) } else { Ok(result) }
}

/// Asserts that a call was refused with `code`, a message and a hint, and returns the refusal.
#[track_caller]
pub fn refusal(outcome: Result<Value, Value>, code: &str) -> Value {
    let error = outcome.expect_err(code);
    assert_eq!(error["code"], code, "{error}");
    assert!(!string(&error["message"]).is_empty() && !string(&error["hint"]).is_empty(), "{error}");
    error
}

#[track_caller]
pub fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

/// The page text in a result.
#[track_caller]
pub fn text(result: &Value) -> &str {
    string(&result["untrusted"]["text"])
}

/// The codes in a list of warnings or problems.
#[track_caller]
pub fn codes(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| string(&item["code"])).collect()
}
