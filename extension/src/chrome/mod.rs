//! Typed bindings for the parts of `chrome.*` that Waybill uses.

pub mod attention;
pub mod canvas;
pub mod debugger;
pub mod downloads;
pub mod interception;
pub mod navigation;
pub mod rules;
pub mod runtime;
pub mod scripting;
pub mod storage;
pub mod tabs;
pub mod windows;

use js_sys::{Array, Function, Promise, Reflect};
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    pub fn log_error(text: &str);

    #[wasm_bindgen(js_namespace = crypto, js_name = randomUUID)]
    pub fn random_token() -> String;
}

/// What the browser said when a call failed. It can hold a page's URL.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);

pub type Result<T> = std::result::Result<T, Error>;

impl From<JsValue> for Error {
    fn from(thrown: JsValue) -> Self {
        let message = lookup(&thrown, "message").as_string().or_else(|| thrown.as_string());
        Self(message.unwrap_or_else(|| "unknown error".to_owned()))
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self(error.to_string())
    }
}

/// A subscription to an event, which ends when this is dropped.
pub struct Listener {
    event: JsValue,
    callback: Closure<dyn Fn(JsValue, JsValue, JsValue)>,
}

impl Listener {
    fn add(event: JsValue, options: &[Value], handler: impl Fn([JsValue; 3]) + 'static) -> Self {
        let callback = Closure::new(move |first, second, third| handler([first, second, third]));
        let arguments: Array =
            [callback.as_ref().clone()].into_iter().chain(options.iter().map(to_js)).collect();
        log_failure(invoke(&event, "addListener", &arguments));
        Self { event, callback }
    }

    /// Listens to an event whose first argument is a `T`.
    fn on<T: DeserializeOwned>(
        event: JsValue,
        options: &[Value],
        handler: impl Fn(T) + 'static,
    ) -> Self {
        Self::add(event, options, move |[details, ..]| log_failure(from_js(details).map(&handler)))
    }

    /// Keeps listening for as long as the worker or page lives.
    pub fn forever(self) {
        std::mem::forget(self);
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = invoke(&self.event, "removeListener", &Array::of1(self.callback.as_ref()));
    }
}

/// For a failure that nobody is there to be told of.
pub fn log_failure<T>(outcome: Result<T>) {
    if let Err(error) = outcome {
        log_error(&error.0);
    }
}

/// Listens to `chrome.<path>` for as long as the worker or page lives.
fn listen<T: DeserializeOwned>(path: &str, handler: impl Fn(T) + 'static) {
    Listener::on(api(path), &[], handler).forever();
}

/// Calls `chrome.<path>` and awaits its result.
async fn call<T: DeserializeOwned>(path: &str, arguments: &[Value]) -> Result<T> {
    let (namespace, method) = path.rsplit_once('.').unwrap_or_default();
    let returned = invoke(&api(namespace), method, &arguments.iter().map(to_js).collect())?;
    from_js(Promise::resolve(&returned).await?)
}

/// The same, where the result does not matter.
async fn perform(path: &str, arguments: &[Value]) -> Result<()> {
    call::<IgnoredAny>(path, arguments).await.map(drop)
}

fn api(path: &str) -> JsValue {
    lookup(&lookup(&js_sys::global(), "chrome"), path)
}

/// Follows a dotted path. Where it breaks off, the result is `undefined`.
fn lookup(object: &JsValue, path: &str) -> JsValue {
    path.split('.').fold(object.clone(), |object, name| {
        Reflect::get(&object, &name.into()).unwrap_or_default()
    })
}

fn invoke(object: &JsValue, method: &str, arguments: &Array) -> Result<JsValue> {
    let function: Function =
        lookup(object, method).dyn_into().map_err(|_| Error(format!("{method} is missing")))?;
    Ok(function.apply(object, arguments)?)
}

/// Chrome takes plain objects only, not the `Map`s that the default serializer makes.
fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_default()
}

fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    serde_wasm_bindgen::from_value(value).map_err(|error| Error(error.to_string()))
}
