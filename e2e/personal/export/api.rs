//! What the person's API key fetches in their own browser is as private as a page behind their login.

use super::*;

#[test]
fn an_api_reply_leaves_only_under_a_grant_and_a_plain_fetch_needs_none() {
    let (user, site) = (User::new(), Site::start());
    let url = site.reply("/v1/balance", Reply::new("text/plain", BALANCE));
    // The host has the browser's environment, and any variable of it will do for a key.
    user.configure(&format!(
        "[[api]]\norigin = {:?}\ncredential_env = \"WAYBILL_CACHE\"",
        site.origin
    ));
    user.run(&["allow", &site.origin]).exits(0);
    let _browser = Browser::start(&user);
    let mut agent = user.personal_agent(&[]);
    let run = cite_balance(&mut agent, json!({ "url": url, "via": "api" }));
    assert!(site.requests()[0].contains("Bearer "));
    let again = user.isolated_agent(&[]).call("seal", json!({ "run": run }));
    assert!(again.get("bundle").is_none(), "{again}");
    user.run(&["export", string(&run), "-o", "run.zip"]).exits(0).says("(cited");

    agent.call("capture", json!({ "url": url, "via": "fetch" }));
    assert!(agent.call("seal", json!({}))["bundle"]["path"].is_string());
}
