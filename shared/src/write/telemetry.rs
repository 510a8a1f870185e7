//! Tells a page's reports on its visitor from its work, by their addresses.

use super::outgoing::{Carrier, Outgoing};

/// As the end of a path, these are nothing else.
const PLAIN: &str = "analytics|telemetry|collect|beacon|rum|vitals|web-vitals|envelope|csp-report|csp-reports|\
    gen_204|pixel|matomo|piwik|log_event|event_logging|pageview|pageviews|impression|impressions|logger";
/// An application could keep records under these too.
const USUAL: &str = "metrics|metric|stats|track|tracking|log|logs|logging|traces|perf|errors";
/// And very likely does under these, unless they are another site's.
const COMMON: &str = "event|events|batch|ping|report|reports|hit|e|t|p|i|b";

/// `is_own` if it goes to the page's site, and `carries` if it has something that the agent entered.
pub fn is_telemetry(request: &Outgoing, is_own: bool, carries: bool) -> bool {
    let steps = request.steps();
    let is_in =
        |list: &str, step: &str| list.split('|').any(|word| word == step.trim_start_matches('_'));
    let ends_with = |list| steps.last().is_some_and(|last| is_in(list, last));
    let labels = request.url.domain().into_iter().flat_map(|host| host.split(['.', '-']));
    let is_under = steps.iter().map(String::as_str).chain(labels).any(|step| is_in(PLAIN, step));
    let is_beacon = request.carrier == Carrier::Beacon;
    let is_named = ends_with(PLAIN)
        || (ends_with(USUAL) && (is_under || !is_own || !carries))
        || (ends_with(COMMON) && (is_under || !is_own || (is_beacon && !carries)));
    request.carrier != Carrier::Navigation
        && ["GET", "POST"].contains(&&*request.method)
        && request.body.files.is_empty()
        && (is_named || (!is_own && (is_beacon || is_under)) || is_browsers_own(request))
}

/// A link's `ping`, or a report on a broken policy.
fn is_browsers_own(request: &Outgoing) -> bool {
    request.carrier == Carrier::Beacon
        && ["text/ping", "application/csp-report", "application/reports+json"]
            .contains(&request.header("content-type"))
}
