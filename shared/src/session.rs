//! The terms on which a caller works.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::id::SessionId;
pub use crate::net::Access;
use crate::net::{AllowList, Origin};
use crate::spelling::shown_as_serialized;

/// Who owns a run. It outlives sessions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Workspace(String);

#[derive(Debug, thiserror::Error)]
#[error("a workspace's name has 1 to 64 letters, digits, '.', '_' or '-'")]
pub struct BadWorkspace;

// No name that can be typed has '@' or ':', so no agent can choose one of these for itself.
impl Workspace {
    pub fn desk() -> Self {
        Self("@desk".to_owned())
    }

    /// What the person captures or joins by hand.
    pub fn person() -> Self {
        Self("@you".to_owned())
    }

    /// Where commands put their runs, unless they name another.
    pub fn command_line() -> Self {
        Self("cli".to_owned())
    }

    /// For a session over HTTP that shares nothing.
    pub fn of_session(session: &SessionId) -> Self {
        Self(format!("@{session}"))
    }

    pub fn of_page(origin: &Origin) -> Self {
        Self(origin.to_string())
    }

    /// One that was checked before it was stored.
    pub fn stored(name: String) -> Self {
        Self(name)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Workspace {
    type Err = BadWorkspace;

    fn from_str(name: &str) -> Result<Self, BadWorkspace> {
        let plain = name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
        if plain && (1..=64).contains(&name.chars().count()) {
            Ok(Self(name.to_owned()))
        } else {
            Err(BadWorkspace)
        }
    }
}

impl fmt::Display for Workspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// What a session asks for at its start.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Terms {
    pub surface: Surface,
    pub workspace: Workspace,
    /// On the personal browser, this and `allow` only narrow what the person allowed.
    pub access: Access,
    pub allow: AllowList,
}

/// Caps on a session, or what is left of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Budget {
    pub calls: u32,
    pub navigations: u32,
    pub seconds: u32,
}

/// Where a call came in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Surface {
    /// WebMCP, on the extension's own page.
    Desk,
    /// WebMCP, in a web page. The caller is that page's origin.
    Page,
    Mcp,
    /// `waybill serve`, as MCP or as plain JSON.
    Http,
    Cli,
    /// The person, by hand.
    Popup,
    Library,
}

shown_as_serialized!(Surface);
