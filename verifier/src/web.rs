//! The verifier as WASM, for a site's server or page. It only translates.

use js_sys::{Date, Function, JSON, Promise, TypeError};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use waybill_shared::credential::{Verdict, Verifier};

use crate::bundle::Inspection;
use crate::time::Roots;
use crate::trust::Trust;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export type Verdict =
  | { ok: false; problems: { code: string; message: string }[] }
  | {
      ok: true;
      problems: [];
      claims: Record<string, unknown>;
      credential: {
        format: "merkle" | "sd-jwt";
        issuer: string;
        type: string;
        issued_at: number | null;
        not_before: number | null;
        expires_at: number | null;
      };
      audience: string;
      nonce: string;
      approved_at: number;
      expires_at: number;
      /** Its issuer can revoke the credential, and this verifier has not asked. */
      status?: "unchecked";
    };
"#;

/// Checks a proof against the request that it should answer and the issuer's JWK or JWK Set.
///
/// `spend` is called only for a proof that is otherwise sound. It must record the nonce in one
/// atomic step, and return true only the first time. A bad proof gives a verdict; a bad request or
/// key, or a failure in `spend`, rejects the promise.
#[wasm_bindgen(js_name = verifyProof, unchecked_return_type = "Verdict")]
pub async fn verify_proof(
    #[wasm_bindgen(unchecked_param_type = "unknown")] proof: JsValue,
    #[wasm_bindgen(unchecked_param_type = "string | object")] request: JsValue,
    #[wasm_bindgen(unchecked_param_type = "string | object")] issuer: JsValue,
    #[wasm_bindgen(unchecked_param_type = "(nonce: string) => boolean | Promise<boolean>")]
    spend: JsValue,
) -> Result<JsValue, JsValue> {
    let spend: Function = spend.dyn_into().map_err(|_| wrong("spend", "not a function"))?;
    let issuers = text(&issuer).parse().map_err(|error| wrong("issuer", error))?;
    let verifier =
        Verifier::new(&text(&request), issuers).map_err(|error| wrong("request", error))?;

    let mut verdict = verifier.verify(&text(&proof), (Date::now() / 1000.0) as i64);
    if let Some(accepted) = verdict.accepted() {
        let answer = spend.call1(&JsValue::NULL, &accepted.nonce.as_str().into())?;
        // A truthy answer is not enough: `Set.add` and most database calls give one every time.
        match JsFuture::from(Promise::resolve(&answer)).await?.as_bool() {
            Some(true) => {}
            Some(false) => verdict = Verdict::replayed(),
            None => return Err(wrong("spend", "it must return true or false")),
        }
    }
    JSON::parse(&serde_json::json!(verdict).to_string())
}

/// Checks a bundle's ZIP, and answers as `waybill verify --json` does. `signer` is the text of a
/// `.pub` or `allowed_signers` file; without it no key is trusted. With `root`, a certificate in PEM
/// or DER, the bundle must have a timestamp under it. A bad key or certificate throws.
#[wasm_bindgen(js_name = verifyBundle)]
pub fn verify_bundle(
    zip: Vec<u8>,
    signer: Option<String>,
    root: Option<Vec<u8>>,
) -> Result<JsValue, JsValue> {
    let trust = signer.map_or(Ok(Trust::default()), |text| Trust::given(&text));
    let trust = trust.map_err(|refusal| wrong("signer", refusal.message))?;
    let roots = root.map(|root| Roots::parse(&root).ok_or_else(|| wrong("root", "no certificate")));
    let verdict = crate::bundle::verify_bytes(zip, &trust, roots.transpose()?.as_ref());
    JSON::parse(&serde_json::json!(verdict).to_string())
}

/// A bundle in the page that `waybill verifier` writes. It is for that page alone.
#[wasm_bindgen(skip_typescript)]
pub struct Inspected {
    inspection: Inspection,
    /// Whether one was given, or why it is none.
    key: Result<bool, String>,
}

#[wasm_bindgen]
impl Inspected {
    #[wasm_bindgen(constructor)]
    pub fn new(zip: Vec<u8>, key: &str) -> Self {
        let trust = if key.trim().is_empty() { Ok(Trust::default()) } else { Trust::given(key) };
        let key = trust.as_ref().map(|trust| !trust.0.is_empty());
        let key = key.map_err(|refusal| {
            format!("That key is not used: {}. It should start with ssh-ed25519.", refusal.message)
        });
        Self { inspection: Inspection::of(zip, &trust.unwrap_or_default()), key }
    }

    #[wasm_bindgen(js_name = keyProblem)]
    pub fn key_problem(&self) -> Option<String> {
        self.key.clone().err()
    }

    pub fn standing(&self) -> String {
        crate::report::standing(&self.inspection.verdict, self.key == Ok(true)).into_string()
    }

    pub fn report(&mut self) -> Option<String> {
        self.inspection.report()
    }

    pub fn view(&mut self, name: &str) -> Option<String> {
        self.inspection.view(name)
    }

    pub fn file(&mut self, name: &str) -> Option<Vec<u8>> {
        self.inspection.file(name)
    }
}

/// A string as it is, and anything else as JSON.
fn text(value: &JsValue) -> String {
    value.as_string().or_else(|| JSON::stringify(value).ok()?.as_string()).unwrap_or_default()
}

fn wrong(argument: &str, why: impl std::fmt::Display) -> JsValue {
    TypeError::new(&format!("{argument}: {why}")).into()
}
