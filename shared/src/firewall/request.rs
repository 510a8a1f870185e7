//! The input of `request_export`. A field's doc comment is the description that an agent reads.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use url::Url;

use crate::id::RunId;
use crate::net::Origin;
use crate::record::Disclosure;
use crate::refusal::{Code, Refusal};
use crate::wallet::Format;

// A person has to read all of a request, and a counterproposal has to fit in one result.
pub(crate) const MAX_NAME: usize = 128;
pub(super) const MAX_CLAIMS: usize = 50;
const MAX_ISSUERS: usize = 16;
const MAX_LABEL: usize = 256;
const MAX_PURPOSE: usize = 1000;
const MAX_URI: usize = 100_000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RequestExport {
    /// Why it is needed, in a sentence that the person will read.
    #[serde(default, deserialize_with = "text_or_empty")]
    #[schemars(!default)]
    pub purpose: String,
    /// Ask for a proof from the person's wallet. Give this, `bundle` or `openid4vp`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proof: Option<ProofRequest>,
    /// Ask for a run's evidence bundle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bundle: Option<BundleRequest>,
    /// A verifier's OpenID4VP request URI, like openid4vp://?client_id=…. Waybill sends it the proof.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub openid4vp: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProofRequest {
    /// The origin of the site that will verify the proof, like https://example.com.
    #[serde(default, deserialize_with = "text_or_empty")]
    #[schemars(!default)]
    pub audience: String,
    /// That site's one-time challenge: 8 to 128 letters, digits, "-", "_", "." or "~".
    #[serde(default, deserialize_with = "text_or_empty")]
    #[schemars(!default)]
    pub nonce: String,
    /// How long the proof lasts once approved, at most 600.
    pub ttl_seconds: u64,
    /// The names of the fewest claims that answer the need. Join nested names with dots.
    pub claims: Vec<String>,
    /// Only a credential of this type. Default: any.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// Only a credential from one of these issuers. Default: any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub issuers: Option<Vec<String>>,
    /// Only a credential in this format. Default: either.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<Format>,
    /// Whether the proof would be submitted without the person. If so, the request is blocked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub auto_submit: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BundleRequest {
    /// The run whose bundle it is.
    pub run: RunId,
    /// Only the sentences that claims quote, or whole pages.
    #[schemars(with = "String", extend("enum" = ["cited", "full"]))]
    pub disclose: Disclosure,
    /// Who will get it: a name, an address or an origin.
    #[serde(default, deserialize_with = "text_or_empty")]
    #[schemars(!default)]
    pub recipient: String,
}

impl RequestExport {
    /// Refuses what is no request at all, and so has no place among the firewall's reasons.
    pub fn validate(&self) -> Result<(), Refusal> {
        let fault = match (&self.proof, &self.bundle, &self.openid4vp) {
            _ if self.purpose.len() > MAX_PURPOSE => {
                Some(format!("purpose may have at most {MAX_PURPOSE} bytes"))
            }
            (None, None, Some(uri)) => {
                (uri.len() > MAX_URI).then(|| format!("openid4vp may have at most {MAX_URI} bytes"))
            }
            (Some(proof), None, None) => proof.fault(),
            (None, Some(bundle), None) => (bundle.recipient.len() > MAX_LABEL)
                .then(|| format!("recipient may have at most {MAX_LABEL} bytes")),
            _ => Some("a request has exactly one of proof, bundle and openid4vp".into()),
        };
        let hint = "Correct the input and ask again.";
        fault.map_or(Ok(()), |message| Err(Refusal::new(Code::InvalidInput, message, hint)))
    }
}

impl ProofRequest {
    /// The audience in its one spelling, if it is an origin with nothing more.
    ///
    /// A path or a user name would let `https://bank.example@evil.example` pass for another site.
    pub fn origin(&self) -> Option<Origin> {
        let url =
            Url::parse(&self.audience).ok().filter(|_| self.audience.len() <= 2 * MAX_LABEL)?;
        let origin: Origin = url.as_str().parse().ok()?;
        (url.as_str() == format!("{origin}/")).then_some(origin)
    }

    pub(crate) fn takes_issuer(&self, issuer: &str) -> bool {
        let issuers = self.issuers.as_deref().unwrap_or_default();
        issuers.is_empty() || issuers.iter().any(|named| named == issuer)
    }

    pub(crate) fn takes_type(&self, kind: &str) -> bool {
        self.kind.as_ref().is_none_or(|named| named == kind)
    }

    pub(crate) fn takes_format(&self, format: Format) -> bool {
        self.format.is_none_or(|named| named == format)
    }

    fn fault(&self) -> Option<String> {
        let issuers = self.issuers.as_deref().unwrap_or_default();
        Some(if self.ttl_seconds == 0 {
            "ttl_seconds must be at least 1".into()
        } else if !(1..=MAX_CLAIMS).contains(&self.claims.len()) {
            format!("claims must have 1 to {MAX_CLAIMS} names")
        } else if self.claims.iter().any(|name| name.len() > MAX_NAME) {
            format!("a claim's name may have at most {MAX_NAME} bytes")
        } else if issuers.len() > MAX_ISSUERS {
            format!("issuers may have at most {MAX_ISSUERS} entries")
        } else if issuers.iter().chain(&self.kind).any(|label| label.len() > MAX_LABEL) {
            format!("a type or an issuer may have at most {MAX_LABEL} bytes")
        } else {
            return None;
        })
    }
}

/// Whether `text` is 8 to 128 of the characters that a URL never escapes.
pub(crate) fn is_nonce(text: &str) -> bool {
    (8..=128).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte))
}

/// Lets a null or a number reach the firewall, which then lists it with every other reason.
fn text_or_empty<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(serde_json::Value::deserialize(deserializer)?.as_str().unwrap_or_default().to_owned())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_schema_requires_what_the_parser_forgives_and_has_no_alternatives() {
        let settings = schemars::generate::SchemaSettings::draft2020_12();
        let generator = settings.with(|it| it.inline_subschemas = true).into_generator();
        let schema = generator.into_root_schema_for::<RequestExport>().to_value();
        assert_eq!(schema["required"], json!(["purpose"]));
        let required = |part: &str| &schema["properties"][part]["required"];
        assert_eq!(required("proof"), &json!(["audience", "nonce", "ttl_seconds", "claims"]));
        assert_eq!(required("bundle"), &json!(["run", "disclose", "recipient"]));
        for keyword in ["oneOf", "anyOf", "\"default\""] {
            assert!(!schema.to_string().contains(keyword), "{keyword} in {schema}");
        }
    }
}
