//! A tab, a popup or the worker, and what can be seen in it.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use super::DevTools;
use crate::support::*;

#[derive(Clone)]
pub struct Tab {
    devtools: Arc<DevTools>,
    session: Value,
    /// Also the id of its top frame.
    pub target: Value,
}

impl Tab {
    pub(super) fn attach(devtools: &Arc<DevTools>, target: &Value) -> Result<Self, String> {
        let attach = json!({ "targetId": target, "flatten": true });
        let session =
            devtools.call(&Value::Null, "Target.attachToTarget", attach)?["sessionId"].take();
        Ok(Self { devtools: Arc::clone(devtools), session, target: target.clone() })
    }

    /// Any DevTools command.
    #[track_caller]
    pub fn call(&self, method: &str, parameters: Value) -> Value {
        self.try_call(method, parameters).unwrap()
    }

    pub fn try_call(&self, method: &str, parameters: Value) -> Result<Value, String> {
        self.devtools.call(&self.session, method, parameters)
    }

    /// The parameters of the first such event that has not been taken yet.
    pub fn event(&self, method: &str, wanted: impl Fn(&Value) -> bool) -> Result<Value, String> {
        let event = self.devtools.take(&self.session, |event| {
            event["sessionId"] == self.session
                && event["method"] == method
                && wanted(&event["params"])
        });
        Ok(event?["params"].take())
    }

    pub fn go(&self, url: &str) {
        self.call("Page.navigate", json!({ "url": url }));
        self.until("location.href !== 'about:blank' && document.readyState === 'complete'");
    }

    pub fn bring_to_front(&self) {
        self.call("Page.bringToFront", json!({}));
    }

    pub fn close(&self) {
        let target = || json!({ "targetId": self.target });
        let _ = self.devtools.call(&Value::Null, "Target.closeTarget", target());
        eventually("the tab has closed", || {
            self.devtools.call(&Value::Null, "Target.getTargetInfo", target()).err()
        });
    }

    /// While DevTools is attached to the worker, the browser never ends it.
    pub fn detach(self) {
        let session = json!({ "sessionId": self.session });
        let _ = self.devtools.call(&Value::Null, "Target.detachFromTarget", session);
    }

    /// The value of some JavaScript, awaited.
    #[track_caller]
    pub fn eval(&self, script: &str) -> Value {
        self.try_eval(script).unwrap()
    }

    pub fn try_eval(&self, script: &str) -> Result<Value, String> {
        let script = json!({ "expression": script, "awaitPromise": true, "returnByValue": true });
        let mut reply = self.try_call("Runtime.evaluate", script)?;
        match reply.get("exceptionDetails") {
            Some(thrown) => Err(thrown["exception"].to_string()),
            None => Ok(reply["result"]["value"].take()),
        }
    }

    /// Waits until a JavaScript expression is truthy.
    #[track_caller]
    pub fn until(&self, condition: &str) {
        let script = format!("(async () => Boolean({condition}))()");
        let _shown = ShownOnFailure(self);
        eventually(condition, || self.try_eval(&script).ok().filter(|holds| *holds == true));
    }

    /// The text that is on show.
    pub fn text(&self) -> String {
        string(&self.eval("document.body.innerText")).to_owned()
    }

    /// Waits until these words are on show.
    #[track_caller]
    pub fn shows(&self, words: &str) -> &Self {
        self.until(&format!("document.body.innerText.includes({})", json!(words)));
        self
    }

    #[track_caller]
    pub fn no_longer_shows(&self, words: &str) -> &Self {
        self.until(&format!("!document.body.innerText.includes({})", json!(words)));
        self
    }

    pub fn resize(&self, width: u32, height: u32) {
        let size =
            json!({ "width": width, "height": height, "deviceScaleFactor": 0, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", size);
    }

    /// `light` or `dark`.
    pub fn color_scheme(&self, scheme: &str) {
        let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
        self.call("Emulation.setEmulatedMedia", json!({ "features": features }));
    }

    /// Gives the first file field this file, as the person would in the browser's dialog.
    pub fn choose_file(&self, file: &Path) {
        let find = json!({ "expression": "document.querySelector('input[type=file]')" });
        let field = self.call("Runtime.evaluate", find)["result"]["objectId"].take();
        let files = [file.canonicalize().unwrap()];
        self.call("DOM.setFileInputFiles", json!({ "objectId": field, "files": files }));
    }

    /// Asserts that in light and in dark, nothing sticks out sideways and axe-core finds nothing serious.
    #[track_caller]
    pub fn is_accessible(&self) {
        let axe = std::fs::read_to_string(repository("node_modules/axe-core/axe.min.js"));
        self.eval(&(axe.expect("no axe-core; run scripts/test") + "; null"));
        // axe leaves a disabled button alone, but would measure one that is fading in. A guard can
        // disable and enable its button at any time, so nothing is left to fade.
        self.eval(
            "{ const still = new CSSStyleSheet();
            still.replaceSync('* { transition: none !important }');
            document.adoptedStyleSheets.push(still) }",
        );
        for scheme in ["dark", "light"] {
            self.color_scheme(scheme);
            self.until("!document.querySelector('[data-guard]:disabled') && document.getAnimations().length === 0");
            let serious = self.eval(
                "axe.run({ preload: false }).then(({ violations }) => violations
                    .filter(({ impact }) => ['serious', 'critical'].includes(impact))
                    .map(({ id, nodes }) => [id, nodes.map((node) => node.html + node.failureSummary)]))",
            );
            assert_eq!(serious, json!([]), "in {scheme}: {serious:#}");
        }
        let excess = "document.documentElement.scrollWidth - document.documentElement.clientWidth";
        assert_eq!(self.eval(excess), 0, "pixels too wide");
    }
}

/// Prints what the tab shows if a wait on it fails.
struct ShownOnFailure<'a>(&'a Tab);

impl Drop for ShownOnFailure<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the tab shows: {:?}", self.0.try_eval("document.body.innerText"));
        }
    }
}
