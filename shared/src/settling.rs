//! How long to wait for a page that may still change. All times are in milliseconds.

use schemars::JsonSchema;
use serde::Deserialize;

/// From when the top document is parsed until the page is taken as it is.
pub const LIMIT: f64 = 5000.0;
/// How long a page with scripts must go without a request or a change.
pub const QUIET: f64 = 150.0;
/// The same, while it shows no text: something is probably about to.
const QUIET_WHILE_BLANK: f64 = 1500.0;
/// Longer animations are decoration, not content arriving.
const LONGEST_ENTRANCE: f64 = 1500.0;
/// For what may well go on for ever.
const SHORT_PATIENCE: f64 = 1000.0;
/// A figure that counts up to its value usually takes two seconds.
const COUNTING_PATIENCE: f64 = 2500.0;
/// The words by which the usual libraries name a request that the server leaves open.
const POLLS: [&str; 12] = [
    "bosh",
    "comet",
    "cometd",
    "events",
    "listen",
    "longpoll",
    "longpolling",
    "poll",
    "polling",
    "signalr",
    "sockjs",
    "subscribe",
];

/// What a page is waited for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// To be worked with. It can be looked at again.
    Controls,
    /// To be kept, and so it is worth a longer wait.
    Evidence,
}

/// Whatever says that a document may still change.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Stirring {
    pub loading: bool,
    /// It has a script, a handler or a meta refresh.
    pub scripted: bool,
    pub refreshes: bool,
    /// It has scripts but no text yet.
    pub blank: bool,
    /// It is the top document and says that it is loading, though a timer or a socket may be all that it waits for.
    pub announces: bool,
    pub quiet_for: f64,
    /// Since something last changed for the first time, or grew. A clock does neither.
    pub built_for: f64,
    /// The time left of each animation that will end.
    pub animations: Vec<f64>,
}

/// A request that has not ended.
#[derive(Clone, Copy)]
pub struct Pending {
    started_at: f64,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Resource,
    Data,
    Poll,
}

impl Pending {
    pub fn new(url: &str, is_by_script: bool, now: f64) -> Self {
        let address = url.splitn(4, '/').nth(3).unwrap_or_default().to_ascii_lowercase();
        let mut words = address.split(|c: char| !c.is_ascii_alphabetic());
        let kind = match is_by_script {
            true if words.any(|word| POLLS.contains(&word)) => Kind::Poll,
            true => Kind::Data,
            false => Kind::Resource,
        };
        Self { started_at: now, kind }
    }

    /// How much longer it is worth waiting for, if the page does not say that it waits itself.
    pub fn wait(&self, need: Need, now: f64) -> f64 {
        let patience = match (self.kind, need) {
            (Kind::Poll, _) | (Kind::Data, Need::Controls) => SHORT_PATIENCE,
            (Kind::Resource | Kind::Data, _) => LIMIT,
        };
        self.started_at + patience - now
    }
}

impl Stirring {
    /// How much longer it must stay as it is. With `is_whole_page`, no frame can show text for it.
    pub fn wait(&self, need: Need, since_request: f64, is_whole_page: bool) -> f64 {
        let quiet = if self.blank && is_whole_page { QUIET_WHILE_BLANK } else { QUIET };
        let since_change = match self.only_ticks(need) {
            _ if self.announces => 0.0,
            true => f64::INFINITY,
            false => self.quiet_for,
        };
        let calming = if self.scripted { quiet - since_change.min(since_request) } else { 0.0 };
        let entrances = self.animations.iter().copied().filter(|left| *left <= LONGEST_ENTRANCE);
        entrances.fold(calming, f64::max)
    }

    /// Whether it keeps changing, but has long done so in the same places.
    pub fn only_ticks(&self, need: Need) -> bool {
        let patience = if need == Need::Controls { SHORT_PATIENCE } else { COUNTING_PATIENCE };
        self.scripted && self.quiet_for < QUIET && self.built_for >= patience
    }
}

/// Whether a `Content-Security-Policy` header lets no script run at all.
pub fn forbids_scripts(header: &str) -> bool {
    header.to_ascii_lowercase().split(',').any(|policy| {
        let values = |name: &str| {
            let mut directives = policy.split(';').map(str::split_whitespace);
            directives
                .find_map(|mut words| (words.next() == Some(name)).then(|| Vec::from_iter(words)))
        };
        let allows_none = |kind| {
            [kind, "script-src", "default-src"]
                .into_iter()
                .find_map(values)
                .is_some_and(|sources| sources == ["'none'"])
        };
        values("sandbox").is_some_and(|flags| !flags.contains(&"allow-scripts"))
            || ["script-src-elem", "script-src-attr"].into_iter().all(allows_none)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_policy_that_leaves_no_script_a_way_forbids_them() {
        for (header, forbids) in [
            ("default-src 'none'; style-src 'unsafe-inline'", true),
            ("img-src *, Script-Src 'NONE'", true),
            ("sandbox allow-forms", true),
            ("sandbox allow-scripts", false),
            ("default-src 'none'; script-src 'self'", false),
            ("script-src 'none'; script-src-attr 'unsafe-inline'", false),
            ("default-src 'none' 'self'", false),
            ("", false),
        ] {
            assert_eq!(forbids_scripts(header), forbids, "{header}");
        }
    }

    #[test]
    fn evidence_waits_longer_for_a_request_unless_it_looks_like_a_poll() {
        for (url, is_by_script, waits) in [
            ("https://a.example/socket.io/?EIO=4&transport=polling", true, [1000.0, 1000.0]),
            ("https://a.example/message-bus/3f/Poll", true, [1000.0, 1000.0]),
            ("https://poll.example/api/pollution", true, [1000.0, 5000.0]),
            ("https://a.example/poll.png", false, [5000.0, 5000.0]),
        ] {
            let request = Pending::new(url, is_by_script, 7.0);
            assert_eq!([Need::Controls, Need::Evidence].map(|need| request.wait(need, 7.0)), waits);
        }
    }

    #[test]
    fn a_clock_is_not_waited_out_but_a_page_that_grows_is() {
        let wait = |need, built_for, since_request| {
            let page =
                Stirring { scripted: true, quiet_for: 50.0, built_for, ..Stirring::default() };
            page.wait(need, since_request, true).max(0.0)
        };
        assert_eq!(wait(Need::Controls, 50.0, 4000.0), 100.0);
        assert_eq!(wait(Need::Controls, 1200.0, 4000.0), 0.0);
        assert_eq!(wait(Need::Controls, 1200.0, 10.0), 140.0);
        assert_eq!(wait(Need::Evidence, 1200.0, 4000.0), 100.0);
        assert_eq!(wait(Need::Evidence, 2600.0, 4000.0), 0.0);
    }

    #[test]
    fn a_page_without_scripts_waits_only_for_an_entrance() {
        let page = |animations| Stirring { animations, ..Stirring::default() };
        assert_eq!(page(vec![]).wait(Need::Evidence, 0.0, true), 0.0);
        assert_eq!(page(vec![300.0, 9000.0]).wait(Need::Evidence, 0.0, true), 300.0);
    }
}
