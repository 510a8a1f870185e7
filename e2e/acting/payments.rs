//! No level of access pays.

use super::*;

#[test]
fn submit_sends_forms_and_still_does_not_pay() {
    let mut visit = Visit::start("submit", submissions::FORM);
    visit.site.page("/sent", "<title>Sent</title>");
    assert_eq!(visit.agent.click("Next").unwrap()["untrusted"]["title"], "Sent");

    for html in [
        "<button aria-label=It>Pay now</button>",
        "<div aria-label=It style='cursor: pointer'>Zahlungspflichtig bestellen</div>",
        "<a href=/paid aria-label=It>立即支付</a>",
        "<form method=post action=/checkout/confirm><button aria-label=It>Go</button></form>",
        "<form action=/pay><button type=button aria-label=It onclick=form.submit()>Go</button></form>",
        "<form method=post><input autocomplete=cc-number><button aria-label=It>Go</button></form>",
        "<label>Kartennummer <input></label><button aria-label=It>Weiter</button>",
    ] {
        visit.open(html);
        assert_eq!(visit.agent.click("It").expect_err(html)["code"], "payment_blocked", "{html}");
    }
    refusal(visit.agent.fill("Kartennummer", "1"), "payment_blocked");

    visit
        .site
        .page("/checkout", "<title>Checkout</title><button>Continue</button> <a href=/>Back</a>");
    visit.open(
        "<h1>Pricing</h1><form><input aria-label=Coupon><button>Buy now</button></form> <input aria-label=Seats>
        <button>Yearly</button> <label><input type=checkbox>I'm not a robot</label> <a href=/checkout>How payments work</a>",
    );
    let agent = &mut visit.agent;
    refusal(agent.press("Coupon", "Enter"), "payment_blocked");
    refusal(agent.press("Buy now", "Space"), "payment_blocked");
    agent.press("Coupon", "Tab").unwrap();
    agent.refused("press", json!({ "key": "Enter" }), "payment_blocked");
    refusal(agent.fill("Seats", "4242 4242 4242 4242"), "payment_blocked");
    refusal(agent.click("I'm not a robot"), "obstructed");
    agent.fill("Seats", "12").unwrap();
    agent.click("Yearly").unwrap();
    assert_eq!(agent.click("How payments work").unwrap()["untrusted"]["title"], "Checkout");
    refusal(agent.click("Continue"), "payment_blocked");
    agent.click("Back").unwrap();
    assert_eq!((hits(&visit.site, "POST"), hits(&visit.site, "GET /paid")), (1, 0));
}
