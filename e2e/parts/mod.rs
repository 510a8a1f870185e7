//! A capture's optional parts.

mod documents;
mod metadata;
mod obstructions;
mod personal;
mod pictures;
mod tls;
mod video;
mod whole;

use base64::prelude::*;
use serde_json::{Value, json};

use crate::browser::Picture;
use crate::support::*;

const PRODUCT: &str = r#"<title>Copper kettle</title>
<meta property="og:title" content="Copper kettle"><meta property="og:image" content="/a.png?token=s3cret">
<script type="application/ld+json">{"@type": "Product", "name": "Copper kettle", "description": "It boils. It whistles.",
  "sku": "quetzal-7", "offers": {"price": "1,299.50", "priceCurrency": "eur"},
  "aggregateRating": {"ratingValue": "4,5", "bestRating": 5, "reviewCount": "212"}}</script>
<h1>Copper kettle</h1><p>Boils a litre in three minutes.</p>"#;

/// A user, a site, and an agent that can reach only that.
fn scene() -> (User, Site, Agent) {
    let (user, site) = (User::new(), Site::start());
    let agent = user.isolated_agent(&[&site.origin]);
    (user, site, agent)
}

fn names(capture: &Value) -> Vec<&str> {
    capture["artifacts"].as_array().unwrap().iter().map(|file| string(&file["name"])).collect()
}

/// A short text artifact.
fn read(agent: &mut Agent, capture: &Value, artifact: &str) -> String {
    let read = agent.call("read", json!({ "capture": capture["capture"], "artifact": artifact }));
    text(&read).to_owned()
}

fn lines(jsonl: &str) -> Vec<Value> {
    jsonl.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Claims what `evidence` points at in the result of a capture.
fn point(agent: &mut Agent, capture: &Value, mut evidence: Value) -> Result<Value, Value> {
    evidence["capture"] = capture["capture"].clone();
    agent.try_call("claim", json!({ "statement": "The page gives this.", "evidence": [evidence] }))
}

/// Seals the capture's run, and writes and verifies its bundle, `DISCLOSURE.zip`.
fn export(user: &User, capture: &Value, disclosure: &str) {
    let zip = format!("{disclosure}.zip");
    user.run(&["export", string(&capture["run"]), "--disclose", disclosure, "-o", &zip]).exits(0);
    user.run(&["verify", &zip]).exits(0);
}
