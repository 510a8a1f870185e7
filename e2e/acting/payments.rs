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
        "<div><h2>Rain jacket</h2><p>£12.50</p><button aria-label=It>Buy the jacket</button></div>",
        "<form method=post><button aria-label=It>Pay the landlord</button></form>",
        "<form method=post action=https://www.paypal.com/cgi-bin/webscr><button aria-label=It>Go</button></form>",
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
    refusal(agent.click("Continue"), "approval_required");
    agent.click("Back").unwrap();
    assert_eq!((visit.site.hits("POST"), visit.site.hits("GET /paid")), (1, 0));
}

#[test]
fn a_word_or_a_path_about_paying_is_no_payment() {
    let mut visit = Visit::case("act", "false-payment-words.html");
    for name in ["Buy milk", "Pay rent", "Pay It Forward"] {
        visit.agent.click(name).unwrap();
    }
    visit.open_case("payment/index.html");
    visit.agent.fill("Search the wiki", "barter").unwrap();
    assert_eq!(visit.agent.press("Search the wiki", "Enter").unwrap()["navigated"], true);

    let mut visit = Visit::start("submit", "<p>Start");
    let books = visit.site.page(
        "/admin/payment/7/",
        "<form method=post><input aria-label=Note><button>Save</button></form>",
    );
    visit.agent.call("open", json!({ "url": books }));
    visit.agent.fill("Note", "Refunded").unwrap();
    visit.agent.click("Save").unwrap();
    assert_eq!(visit.site.hits("POST"), 1);
}

#[test]
fn a_checkout_goes_as_far_as_the_card_and_asks_at_every_level() {
    let mut visit = Visit::case("submit", "checkout/index.html");
    visit.agent.fill("First name", "Ada").unwrap();
    refusal(visit.agent.click("Continue"), "approval_required");
    terminal::answer(&visit.user, "y").says("\"Ada\"");
    visit.agent.click("Continue").unwrap();
    assert_eq!(visit.site.hits("POST"), 1);

    let last = visit.site.page(
        "/checkout/last",
        "<form method=post><input aria-label=Street><input aria-label='Card number'><input aria-label=Expiry><button>Continue</button></form>
        <form method=post><p>Visa ending 4242</p><button>Place order</button>
        <select aria-label=Delivery onchange=form.submit()><option>Slow<option>Fast</select></form>",
    );
    let agent = &mut visit.agent;
    agent.call("open", json!({ "url": last }));
    agent.fill("Street", "1 Quay Road").unwrap();
    for outcome in [
        agent.fill("Card number", "1"),
        agent.fill("Expiry", "12/30"),
        agent.press("Street", "Enter"),
        agent.click("Continue"),
        agent.click("Place order"),
    ] {
        refusal(outcome, "payment_blocked");
    }
    refusal(agent.fill("Delivery", "Fast"), "approval_required");

    for html in [
        "<form method=post action=/checkout/confirm><button aria-label=It>Go</button></form>",
        "<form action=/pay><button type=button aria-label=It onclick=form.submit()>Go</button></form>",
        "<button aria-label=It>Proceed to checkout</button>",
    ] {
        visit.open(html);
        assert_eq!(visit.agent.click("It").expect_err(html)["code"], "approval_required", "{html}");
    }
    assert_eq!(visit.site.hits("POST"), 1);
}
