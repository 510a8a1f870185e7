//! Structured data, cited by JSON pointer.

use super::*;

#[test]
fn a_pointer_cites_what_waybill_extracted_and_passes_a_strict_seal() {
    let (user, site, mut agent) = scene();
    let broken = "<script type='application/ld+json'>{ oops</script>";
    let url = site.page("/", &format!("{PRODUCT}{broken}"));
    let capture = agent.call("capture", json!({ "url": url, "parts": ["text", "structured"] }));
    assert_eq!(codes(&capture["warnings"]), ["metadata_unreadable"]);
    let data: Value = serde_json::from_str(&read(&mut agent, &capture, "structured")).unwrap();
    let price = json!({ "amount": 1299.5, "currency": "EUR", "from": "/json_ld/0/offers/price" });
    assert_eq!(data["prices"], json!([price]));
    assert_eq!(
        [&data["ratings"][0]["value"], &data["ratings"][0]["count"]],
        [&json!(4.5), &json!(212)]
    );
    assert_eq!(data["open_graph"]["og:image"], "/a.png?token=REDACTED");
    assert!(text(&agent.call("read", json!({}))).starts_with("Copper kettle\nBoils"));

    let derived = &capture["derived"][0];
    for (from, evidence, passage) in [
        (&capture, json!({ "pointer": "/prices/0/amount" }), "/prices/0/amount = 1299.5"),
        (
            &capture,
            json!({ "pointer": "/ratings/0/count", "quote": "212" }),
            "/ratings/0/count = 212",
        ),
        (
            derived,
            json!({ "quote": "It whistles" }),
            "/json_ld/0/description = It boils. It whistles.",
        ),
        (
            derived,
            json!({ "pointer": "/json_ld/0/offers" }),
            "/json_ld/0/offers/price = 1,299.50\n/json_ld/0/offers/priceCurrency = eur",
        ),
    ] {
        let claim = point(&mut agent, from, evidence).unwrap();
        assert_eq!(claim["untrusted"]["passages"], json!([passage]));
        assert_eq!(codes(&claim["warnings"]), ["page_metadata"]);
    }
    for (evidence, code) in [
        (json!({ "pointer": "/prices/1" }), "quote_not_found"),
        (json!({ "pointer": "/price" }), "quote_not_found"),
        (json!({ "pointer": "/prices/0/amount", "quote": "212" }), "quote_not_found"),
        (json!({ "quote": "It whistles" }), "quote_not_found"),
        (json!({ "pointer": "prices" }), "invalid_input"),
        (json!({ "cue": 1 }), "invalid_input"),
        (json!({}), "invalid_input"),
    ] {
        assert_eq!(point(&mut agent, &capture, evidence).unwrap_err()["code"], code);
    }

    let typed = json!({ "text": r#"{"price": 5}"#, "media_type": "application/json" });
    let typed = agent.call("register", typed);
    let refusal = point(&mut agent, &typed, json!({ "pointer": "/price" })).unwrap_err();
    assert_eq!(refusal["code"], "invalid_input");
    let claim = agent.cite(&typed, "\"price\": 5").unwrap();
    agent.refused("seal", json!({ "strict": true }), "strict_refused");
    agent.call("withdraw", json!({ "claim": claim["claim"] }));
    agent.call("seal", json!({ "strict": true }));

    export(&user, &capture, "cited");
    let shown = user.unzipped_text("cited.zip", "*");
    assert!(
        shown.contains("<mark>/prices/0/amount = 1299.5</mark>")
            && shown.contains("(page metadata)")
    );
    // With the source's hash, a guess at the withheld values could be tested.
    assert!(
        !shown.contains("quetzal") && !shown.contains(string(&capture["artifacts"][1]["sha256"]))
    );
}
