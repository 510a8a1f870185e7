//! The quote gate's table, on a page that Chromium rendered.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn every_row_of_the_table_holds() {
    let (user, site) = (User::new(), Site::start());
    let url =
        site.reply("/", Reply::new("text/html", include_str!("../../tests/cases/quotes.html")));
    let mut agent = user.isolated_agent(&[&site.origin]);
    let capture = agent.call("capture", json!({ "url": url }));

    let rows: Vec<Value> =
        serde_json::from_str(include_str!("../../tests/cases/quotes.json")).unwrap();
    for row in rows {
        let statement = row["statement"].as_str().unwrap_or("The page says this.");
        let evidence = json!([{ "capture": capture["capture"], "quote": row["quote"] }]);
        let verdict = match agent
            .try_call("claim", json!({ "statement": statement, "evidence": evidence }))
        {
            Ok(claim) if claim["warnings"] == json!([]) => json!(["accept", null]),
            Ok(claim) => json!(["warn", codes(&claim["warnings"]).join(" ")]),
            Err(refusal) => json!(["refuse", refusal["code"]]),
        };
        assert_eq!(verdict, json!([row["expect"], row["code"]]), "{}", row["name"]);
    }

    let sealed = agent.call("seal", json!({}));
    let verdict =
        user.run(&["verify", string(&sealed["bundle"]["path"]), "--json"]).exits(0).json();
    assert_eq!(
        verdict["claims"],
        json!({ "total": 31, "grounded": 31, "warned": 6, "withdrawn": 0 })
    );
}
