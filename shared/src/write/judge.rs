//! What a request would come to, once an agent has given its page some input.

use url::Host;

use super::entered::Entered;
use super::graphql;
use super::outgoing::{Carrier, Outgoing};
use super::polls::Polls;
use super::telemetry::is_telemetry;
use crate::act::{Kind, Write, has_one_time_token, payment};
use crate::card::has_card_number;
use crate::label::Label;
use crate::net::{Origin, is_credential_name};
use crate::veil::Veil;

/// The methods that HTTP and WebDAV define as only reading.
const SAFE: [&str; 7] = ["GET", "HEAD", "OPTIONS", "QUERY", "PROPFIND", "REPORT", "SEARCH"];

pub struct Situation<'a> {
    /// The address of the tab's page.
    pub page: &'a str,
    /// The origins that count as the page's own, beside its own.
    pub near: &'a dyn Fn(&Origin) -> bool,
    pub entered: &'a Entered,
    pub polls: &'a Polls,
    pub moment: Moment,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Moment {
    #[default]
    BetweenDeeds,
    Deed,
    /// That of a control whose words say that it changes something, which it may do by GET.
    Suspect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Read,
    /// It may not pass, and is not worth a question. `is_own` if it is for the page's site.
    Telemetry {
        is_own: bool,
    },
    Payment,
    Write {
        is_checkout: bool,
    },
}

pub fn judge(request: &Outgoing, situation: &Situation) -> Verdict {
    let Situation { page, entered, polls, moment, .. } = *situation;
    let is_script = request.carrier != Carrier::Navigation;
    let is_get = SAFE.contains(&&*request.method) && !stands_for_another(request);
    // The person's own typing in the address bar has no referrer.
    let is_followed = moment != Moment::BetweenDeeds || !request.header("referer").is_empty();
    let spends_token = !is_script && is_followed && has_one_time_token(request.url.as_str());
    let is_own = situation.is_own(request);
    let is_suspect = moment == Moment::Suspect && is_own && request.method == "GET";
    let is_query = is_script && graphql::only_reads(request) && !stands_for_another(request);
    if (is_get && !spends_token && !is_suspect) || is_query {
        return Verdict::Read;
    }
    let carries = entered.is_carried_by(request);
    let is_telemetry = is_telemetry(request, is_own, carries);
    let is_from_processor =
        request.sender().is_some_and(|from| payment::is_processor(&from.to_string()));
    let is_to_processor = payment::is_processor(request.url.as_str());
    if pays(request) || (is_to_processor && !is_from_processor && !is_telemetry) {
        return Verdict::Payment;
    }
    let is_anonymous = !is_own && !carries && !is_to_processor && !request.has_credentials();
    let is_poll = || polls.has(request, entered, moment != Moment::BetweenDeeds);
    if is_script && !request.is_upload() && (is_anonymous || (is_get && is_telemetry) || is_poll())
    {
        Verdict::Read
    } else if is_telemetry || is_to_processor {
        Verdict::Telemetry { is_own }
    } else {
        let is_checkout = payment::is_checkout(page) || payment::is_checkout(request.url.as_str());
        Verdict::Write { is_checkout }
    }
}

impl Situation<'_> {
    fn is_own(&self, request: &Outgoing) -> bool {
        let Some(to) = request.destination() else { return true };
        // A frame's business with its own site may be the deed's doing.
        let frame = request.sender().filter(|_| self.moment != Moment::BetweenDeeds);
        (self.near)(&to)
            || self.page.parse().into_iter().chain(frame).any(|own| is_same_site(&own, &to))
    }
}

impl Outgoing {
    /// As the person is shown it.
    pub fn shown(&self, entered: &Entered, veil: &Veil) -> Write {
        let mut write = Write::new(&self.method, &covered(self.url.as_str(), veil));
        for (name, value) in &self.body.members {
            let is_secret =
                name.rsplit('.').next().is_some_and(is_credential_name) || entered.is_secret(value);
            write.add(&covered(name, veil), (!is_secret).then(|| covered(value, veil)).as_deref());
        }
        for (name, file) in &self.body.files {
            write.add(&covered(name, veil), Some(&format!("The file {}", covered(file, veil))));
        }
        write.has_unread = self.body.is_opaque;
        write
    }

    /// None for a link or a form, which only the control that sends it tells from others.
    pub fn kind(&self, site: &Origin) -> Option<Kind> {
        let named = self.body.members.iter().find(|(name, value)| Kind::is_operation(name, value));
        let name = graphql::mutation(self).or(named.map(|(_, value)| value.clone()));
        Kind::new(site, &self.method, self.url.as_str(), &name.unwrap_or_default())
            .filter(|_| self.carrier != Carrier::Navigation)
    }
}

fn covered(text: &str, veil: &Veil) -> String {
    let mut text = text.to_owned();
    veil.cover(&mut text);
    text
}

/// Some servers take a GET for the method that it names.
fn stands_for_another(request: &Outgoing) -> bool {
    let named = request.url.query_pairs().filter(|(name, _)| name == "_method");
    let mut named =
        named.map(|(_, method)| method).chain([request.header("x-http-method-override").into()]);
    named.any(|method| !method.is_empty() && !method.eq_ignore_ascii_case("get"))
        || graphql::mutation(request).is_some()
}

fn pays(request: &Outgoing) -> bool {
    // One long number in ten passes for a card's by chance.
    let is_card = |(name, value): &(String, String)| {
        has_card_number(value)
            && Label::of_identifier(name).has("card|cardnumber|cc|ccnum|pan|number")
    };
    let orders = |name: String| Label::of_identifier(&name).charges(false);
    request.body.members.iter().any(is_card)
        || (request.method == "POST"
            && request.carrier != Carrier::Navigation
            && payment::is_till(&request.steps()))
        || graphql::mutation(request).is_some_and(orders)
}

/// By the last two labels. Under a suffix like `co.uk` that joins too many, which only holds more.
fn is_same_site(one: &Origin, other: &Origin) -> bool {
    match (one.host(), other.host()) {
        (Host::Domain(one), Host::Domain(other)) => {
            one.rsplit('.').take(2).eq(other.rsplit('.').take(2))
        }
        (one, other) => one == other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WRITE: Verdict = Verdict::Write { is_checkout: false };

    /// On `https://app.a.example/notes`, where the agent has typed "High water".
    fn at(moment: Moment, request: &Outgoing) -> Verdict {
        let mut entered = Entered::default();
        entered.note("High water");
        let (page, polls) = ("https://app.a.example/notes", &Polls::default());
        judge(request, &Situation { page, near: &|_| false, entered: &entered, polls, moment })
    }

    fn verdict(line: &str, body: &str) -> Verdict {
        at(Moment::Deed, &Outgoing::sample(line, body))
    }

    fn by(carrier: Carrier, line: &str, body: &str) -> Outgoing {
        let mut request = Outgoing::sample(line, body);
        request.carrier = carrier;
        request
    }

    #[test]
    fn a_get_is_a_read_unless_something_says_otherwise() {
        let plain = Outgoing::sample("GET https://app.a.example/notes/5/trash", "");
        assert_eq!((at(Moment::Deed, &plain), at(Moment::Suspect, &plain)), (Verdict::Read, WRITE));
        assert_eq!(verdict("GET https://a.example/5?_method=DELETE", ""), WRITE);
        assert_eq!(verdict("GET https://a.example/gql?query=mutation{wipe}", ""), WRITE);
        let link =
            by(Carrier::Navigation, "GET https://a.example/?action=undo&token=8f3a9c1d2e7b", "");
        assert_eq!(
            (at(Moment::Deed, &link), at(Moment::BetweenDeeds, &link)),
            (WRITE, Verdict::Read)
        );
    }

    #[test]
    fn another_site_gets_only_what_is_nobodys() {
        let line = "POST https://maps.b.example/tiles";
        assert_eq!(verdict(line, "x=1"), Verdict::Read);
        assert_eq!(verdict("POST https://api.a.example/tiles", "x=1"), WRITE);
        for request in [
            Outgoing::sample(line, r#"{"q":"HIGH WATER"}"#),
            Outgoing::sample(line, "q=Hig"),
            Outgoing::sample(&format!("{line}/High%20water"), ""),
            Outgoing::sample(line, "\0"),
            Outgoing::sample(line, "x=1").with("x-note", "high water"),
            Outgoing::sample(line, "x=1").with("cookie", "id=1"),
            Outgoing::sample(line, "x=1").with("authorization", "Bearer 1"),
            Outgoing::sample(&format!("{line}?access_token=1"), "x=1"),
            Outgoing::sample(line, "x").with("content-type", "image/png"),
            by(Carrier::Navigation, line, "x=1"),
        ] {
            assert_eq!(at(Moment::Deed, &request), WRITE, "{request:?}");
        }
    }

    #[test]
    fn telemetry_is_never_a_question_and_records_are_not_taken_for_it() {
        let own = Verdict::Telemetry { is_own: true };
        assert_eq!(verdict("POST https://a.example/g/collect", "q=High+water"), own);
        assert_eq!(verdict("POST https://a.example/_analytics/events", "q=High+water"), own);
        assert_eq!(verdict("POST https://a.example/api/metrics", "lcp=1"), own);
        let beacon = by(Carrier::Beacon, "POST https://b.example/x", "q=High+water");
        assert_eq!(at(Moment::Deed, &beacon), Verdict::Telemetry { is_own: false });
        for (line, body) in [
            ("POST https://a.example/api/events", "day=1"),
            ("POST https://a.example/api/logs", "note=High+water"),
            ("POST https://a.example/analytics/dashboards", "n=1"),
            ("DELETE https://a.example/api/logs", ""),
        ] {
            assert_eq!(verdict(line, body), WRITE, "{line}");
        }
        assert_eq!(
            at(Moment::Deed, &by(Carrier::Beacon, "POST https://a.example/save", "")),
            WRITE
        );
    }

    #[test]
    fn a_query_in_the_body_does_not_cover_a_write_in_the_address() {
        let query = r#"{"query":"{ me { id } }"}"#;
        assert_eq!(verdict("POST https://a.example/gql", query), Verdict::Read);
        for address in ["?query=mutation{leave}", "?_method=DELETE"] {
            assert_eq!(verdict(&format!("POST https://a.example/gql{address}"), query), WRITE);
        }
    }

    #[test]
    fn a_payment_is_told_by_what_leaves() {
        for (line, body) in [
            ("POST https://a.example/api/charge", ""),
            ("POST https://a.example/api/orders/7/pay", ""),
            ("POST https://api.stripe.com/v1/tokens", ""),
            ("PUT https://a.example/me", r#"{"card":{"number":"4242 4242 4242 4242"}}"#),
            ("POST https://a.example/gql", r#"{"query":"mutation { placeOrder { id } }"}"#),
        ] {
            assert_eq!(verdict(line, body), Verdict::Payment, "{line}");
        }
        assert_eq!(verdict("POST https://a.example/admin/charges", ""), WRITE);
        assert_eq!(verdict("POST https://a.example/likes", "id=4242424242424242"), WRITE);
        assert_eq!(
            verdict("POST https://a.example/checkout/address", ""),
            Verdict::Write { is_checkout: true }
        );
    }

    #[test]
    fn secrets_are_masked_in_what_is_shown() {
        let body = r#"{"user":{"name":"Ada","password":"p"},"note":"it is slack-water"}"#;
        let request = Outgoing::sample("POST https://a.example/?token=t0", body);
        let shown = request.shown(&Entered::default(), &Veil::over(["slack-water"]));
        let values: Vec<_> = shown.fields.iter().map(|field| field.value.as_deref()).collect();
        assert_eq!(values, [Some("Ada"), None, Some("it is (secret)")]);
        assert_eq!(shown.url, "https://a.example/?token=REDACTED");
    }
}
