//! `waybill stats`.

use serde_json::json;

use crate::support::*;

#[test]
fn calls_and_refusals_are_counted_once_each() {
    let user = User::new();
    user.run(&["stats"]).exits(0).says("0 calls");
    user.run(&["allow", "https://a.example"]).exits(0);
    let mut agent = user.isolated_agent(&[]);
    let page = agent.call("register", json!({ "text": "Costs fell." }));
    let cited =
        ["Costs fell.", "Costs rose.", "Sales rose."].map(|it| agent.cite(&page, it).is_ok());
    assert_eq!(cited, [true, false, false]);
    agent.refused("read", json!({ "run": "run_absent" }), "not_found");
    agent.call("seal", json!({}));

    let stats = user.run(&["stats", "--json"]).exits(0).json();
    assert_eq!(
        (&stats["calls"], &stats["refused"], &stats["escalation_rate"]),
        (&json!(6), &json!(3), &json!(null))
    );
    assert_eq!(stats["refusals"], json!({ "quote_not_found": 2, "not_found": 1 }));
    let days = stats["days"].as_array().unwrap();
    assert_eq!(
        (days.len(), days.iter().map(|day| day["calls"].as_u64().unwrap()).sum()),
        (30, 6_u64)
    );
    user.run(&["stats"]).exits(0).says("6 calls").says("waybill_claim").says("quote_not_found");
}

#[test]
fn percentiles_and_the_escalation_rate_are_of_the_calls_that_were_answered() {
    let user = User::new();
    user.run(&["stats"]).exits(0);
    let rows = "WITH RECURSIVE calls(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM calls WHERE n < 120) \
        INSERT INTO log (time, tool, surface, identity, session, arguments, outcome, message, milliseconds, hash) \
        SELECT iif(n > 110, '2020-01-01T00:00:00Z', strftime('%FT%TZ')), 'waybill_find', 'mcp', '', 'ses_a', '{}', \
            iif(n BETWEEN 101 AND 110, 'timeout', 'ok'), iif(n <= 25, 'clarification_needed', NULL), n, '' FROM calls";
    user.ledger().execute(rows, []).unwrap();
    let stats = user.run(&["stats", "--json"]).exits(0).json();
    let find = json!({ "tool": "waybill_find", "calls": 110, "refused": 10, "median_ms": 50, "p95_ms": 95 });
    assert_eq!((&stats["tools"], &stats["escalation_rate"]), (&json!([find]), &json!(0.25)));
}
