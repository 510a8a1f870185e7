//! `document.modelContext`, which web-sys does not have yet.

use js_sys::{JSON, Object, Promise, Reflect};
use serde_json::Value;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{AbortController, AbortSignal};

use crate::chrome::Result;
use crate::pages::screen::dom;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["document", "modelContext"], js_name = registerTool)]
    fn register_tool(tool: &JsValue, options: &Object) -> std::result::Result<JsValue, JsValue>;
}

pub fn is_on() -> bool {
    Reflect::get(&dom::document(), &"modelContext".into()).is_ok_and(|context| context.is_object())
}

/// A tool is registered for as long as this lives.
pub struct Registration(AbortController);

impl Registration {
    /// `execute` is given the input as JSON text and the signal by which its caller gives up, within
    /// the caller's turn. The future that is returned tells whether the browser took the tool.
    pub fn new<F: Future<Output = Value> + 'static>(
        declaration: &Value,
        execute: impl Fn(String, Option<AbortSignal>) -> F + 'static,
    ) -> Result<(Self, JsFuture)> {
        let execute = Closure::<dyn Fn(JsValue, JsValue) -> Promise>::new(move |input, call| {
            let signal = Reflect::get(&call, &"signal".into()).and_then(JsValue::dyn_into).ok();
            let input = JSON::stringify(&input).ok().and_then(|text| text.as_string());
            let result = execute(input.unwrap_or_else(|| "null".to_owned()), signal);
            future_to_promise(async move { JSON::parse(&result.await.to_string()) })
        });
        let (tool, options) = (JSON::parse(&declaration.to_string())?, Object::new());
        let registration = Self(AbortController::new()?);
        Reflect::set(&tool, &"execute".into(), &execute.into_js_value())?;
        Reflect::set(&options, &"signal".into(), &registration.0.signal())?;
        Ok((registration, Promise::resolve(&register_tool(&tool, &options)?).into()))
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        self.0.abort();
    }
}
