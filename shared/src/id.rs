//! Identifiers: a prefix that names the kind, then random letters and digits.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

/// A string that cannot be an identifier of the kind wanted.
#[derive(Debug, thiserror::Error)]
#[error("an id has 1 to 64 letters, digits, '_' or '-', like {0}_4f7k2m9x1q")]
pub struct BadId(&'static str);

macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl $name {
            pub fn from_random(bytes: [u8; 10]) -> Self {
                Self(format!("{}_{}", $prefix, spell(bytes)))
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl TryFrom<String> for $name {
            type Error = BadId;

            fn try_from(text: String) -> Result<Self, BadId> {
                if well_formed(&text) { Ok(Self(text)) } else { Err(BadId($prefix)) }
            }
        }

        impl FromStr for $name {
            type Err = BadId;

            fn from_str(text: &str) -> Result<Self, BadId> {
                text.to_owned().try_into()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "type": "string" })
            }
        }
    };
}

id!(
    /// The captures and claims that become one bundle.
    RunId, "run"
);
id!(
    /// A credential in the wallet. It identifies the person, so no tool result holds one.
    CredentialId, "crd"
);
id!(
    /// One page at one moment.
    CaptureId, "cap"
);
id!(
    /// A statement with the quotes that ground it.
    ClaimId, "clm"
);
id!(
    /// One caller's tabs, access, budget and expiry.
    SessionId, "ses"
);
id!(
    /// A session's name for a browser tab. The browser's own number is never shown.
    TabId, "tab"
);

id!(
    /// Something that the person was asked to approve.
    RequestId, "req"
);

id!(
    /// One URL in the queue.
    JobId, "job"
);

fn spell(bytes: [u8; 10]) -> String {
    const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
    bytes.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect()
}

fn well_formed(text: &str) -> bool {
    (1..=64).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}
