//! The requests that a page makes by itself, before any input.

use std::collections::BTreeMap;

use super::entered::Entered;
use super::outgoing::Outgoing;
use crate::digest::Sha256;

const MAX_POLLS: usize = 100;

#[derive(Default)]
pub struct Polls(Vec<Poll>);

struct Poll {
    address: String,
    times: u32,
    members: BTreeMap<String, Member>,
}

struct Member {
    /// Of its latest value.
    digest: Sha256,
    has_varied: bool,
}

impl Polls {
    pub fn note(&mut self, request: &Outgoing) {
        let known = self.0.iter().position(|poll| poll.address == address(request));
        let new = || Poll { address: address(request), times: 0, members: BTreeMap::new() };
        let mut poll = known.map_or_else(new, |at| self.0.remove(at));
        for (name, value) in by_name(request) {
            let (digest, earlier) = (Sha256::of(value), poll.members.get(&name));
            let has_varied =
                earlier.map_or(poll.times > 0, |it| it.has_varied || it.digest != digest);
            poll.members.insert(name, Member { digest, has_varied });
        }
        poll.times = poll.times.saturating_add(1);
        if self.0.len() >= MAX_POLLS {
            self.0.remove(0);
        }
        self.0.push(poll);
    }

    /// Whether it is one of them again, with nothing of the agent's in it. A slow poll has been
    /// seen only once, and counts if nothing `is_prompting` it.
    pub(super) fn has(&self, request: &Outgoing, entered: &Entered, is_prompting: bool) -> bool {
        let Some(poll) = self.0.iter().find(|poll| poll.address == address(request)) else {
            return false;
        };
        let is_as_before = |(name, value): (String, String)| match poll.members.get(&name) {
            Some(earlier) if earlier.digest == Sha256::of(&value) => true,
            _ if entered.is_in(&name, &value) => false,
            Some(earlier) => earlier.has_varied || (poll.times == 1 && is_counter(&value)),
            None => is_counter(&value) || value == "true",
        };
        (poll.times > 1 || !is_prompting)
            && !request.body.is_opaque
            && by_name(request).into_iter().all(is_as_before)
    }
}

fn address(request: &Outgoing) -> String {
    format!("{} {}", request.method, &request.url[..url::Position::AfterPath])
}

fn by_name(request: &Outgoing) -> BTreeMap<String, String> {
    let mut all = BTreeMap::<_, String>::new();
    for (name, value) in request.members() {
        all.entry(name).and_modify(|known| *known += &format!(",{value}")).or_insert(value);
    }
    all
}

/// Or a time.
fn is_counter(value: &str) -> bool {
    value.chars().all(|c| c.is_ascii_digit() || "-+.:TZ".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn post(body: &str) -> Outgoing {
        Outgoing::sample("POST https://a.example/ajax", body)
    }

    fn after(bodies: &[&str]) -> Polls {
        let mut polls = Polls::default();
        bodies.iter().for_each(|body| polls.note(&post(body)));
        polls
    }

    #[test]
    fn only_what_has_varied_may_vary() {
        let polls = after(&["action=beat&id=7&at=a1", "action=beat&id=7&at=b2"]);
        let mut entered = Entered::default();
        entered.note("High water");
        let has = |body| polls.has(&post(body), &entered, true);
        assert!(has("action=beat&id=7&at=c3") && has("action=beat&id=7&at=c3&editing=1"));
        for other in [
            "action=delete&id=7&at=c3",
            "action=beat&id=8&at=c3",
            "action=beat&id=7&at=high+water",
            "action=beat&id=7&at=c3&title=Tides",
        ] {
            assert!(!has(other), "{other}");
        }
    }

    #[test]
    fn one_sighting_is_not_enough_for_what_a_deed_may_have_set_off() {
        let (polls, entered) = (after(&["since=100"]), Entered::default());
        assert!(polls.has(&post("since=160"), &entered, false));
        assert!(!polls.has(&post("since=100"), &entered, true));
    }
}
