//! Passwords, card numbers and tokens reach neither the agent, the ledger nor a bundle.

use serde_json::json;

use crate::support::*;

const FORM: &str = r#"<title>Checkout</title>
<meta name=csrf-token content=s3cret><meta name=_token content=s3cret><meta name=author content=Kept>
<script>const key = 's3cret'</script><!-- s3cret -->
<body data-api-key=s3cret hx-headers='{"X-CSRF-Token": "s3cret"}'>
<x-app auth-token=s3cret data-feed="/feed?access_token=s3cret"></x-app>
<form action="/pay?session=s3cret">
  <input type=hidden name=state value=s3cret>
  <input name=trap value=s3cret hidden><textarea name=response hidden>s3cret</textarea>
  <input type=password value=s3cret><input type=password id=typed>
  <input name=password value=s3cret><input autocomplete=one-time-code value=s3cret>
  <input style="-webkit-text-security: disc" value=s3cret>
  <input autocomplete=cc-number value=s3cret><input name=n value="4111 1111 1111 1111">
  <label>Security code <input value=s3cret></label>
  <span id=label>Card number</span><input aria-labelledby=label value=s3cret>
  <select autocomplete=cc-exp-year><option>s3cret</select>
  <div><template shadowrootmode=closed><input type=password value=s3cret></template></div>
  <iframe srcdoc="<input type=password value=s3cret>"></iframe>
  <input name=city value=Lisbon>
</form>
<a href="/next?page=2&token=s3cret">Next</a><img src="/pixel?sig=s3cret">
<script>typed.value = 's3cret'</script>"#;

#[test]
fn no_secret_leaves_the_browser() {
    let (user, site) = (User::new(), Site::start());
    let url = site.page("/", FORM);
    let mut agent = user.isolated_agent(&[&site.origin]);
    let capture = agent
        .call("capture", json!({ "url": format!("{url}?q=tea&api_key=s3cret#id_token=s3cret") }));
    assert_eq!(
        capture["untrusted"]["url"],
        format!("{url}?q=tea&api_key=REDACTED#id_token=REDACTED")
    );
    assert!(site.requests()[0].contains("api_key=s3cret"), "the site gets the URL as it was given");
    assert_eq!(codes(&agent.cite(&capture, "Lisbon").unwrap()["warnings"]), ["agent_supplied"]);

    let html = agent.call("read", json!({ "artifact": "html" }));
    for kept in ["content=\"Kept\"", "value=\"Lisbon\"", "/next?page=2&amp;token=REDACTED"] {
        assert!(text(&html).contains(kept), "{kept} in {html}");
    }
    let has_secret = |text: &str| text.contains("s3cret") || text.contains("4111 1111");
    for answer in [html, capture, agent.call("status", json!({}))] {
        assert!(!has_secret(&answer.to_string()), "{answer}");
    }

    let sealed = agent.call("seal", json!({}));
    let bag = user.unzip(string(&sealed["bundle"]["path"]));
    drop(agent);
    let files = [bag, user.path("waybill")].into_iter().flat_map(walkdir::WalkDir::new);
    for file in files.map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
        let content = std::fs::read(file.path()).unwrap();
        assert!(!has_secret(&String::from_utf8_lossy(&content)), "{}", file.path().display());
    }
}
