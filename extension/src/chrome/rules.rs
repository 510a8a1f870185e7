//! `chrome.declarativeNetRequest`: rules that last until the browser ends.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Result, call};

pub async fn ids() -> Result<Vec<usize>> {
    #[derive(Deserialize)]
    struct Rule {
        id: usize,
    }

    let rules: Vec<Rule> = call("declarativeNetRequest.getSessionRules", &[]).await?;
    Ok(rules.into_iter().map(|rule| rule.id).collect())
}

/// Both changes are made, or neither.
pub async fn replace(old: &[usize], new: &[Value]) -> Result<()> {
    let change = json!({ "removeRuleIds": old, "addRules": new });
    call("declarativeNetRequest.updateSessionRules", &[change]).await
}
