//! How far one approval reaches: over the writes that it sets off, and no further.

use super::Fate;
use super::outgoing::Outgoing;

// In milliseconds.
/// How long a page may gather its changes before it sends the first write.
const FIRST: f64 = 2500.0;
/// How soon after the answer to one write the next is a part of the same change.
const NEXT: f64 = 700.0;
const MAX_WRITES: usize = 50;

/// It ends with the agent's next input.
pub struct Cover {
    pub fate: Fate,
    /// The person was shown the very writes, and not only the control.
    is_of_writes: bool,
    until: f64,
    /// Their methods and paths.
    covered: Vec<(String, String)>,
}

impl Cover {
    /// For a submission that is about to be made.
    pub fn of_deed(fate: Fate, now: f64) -> Self {
        Self { fate, is_of_writes: false, until: now + FIRST, covered: Vec::new() }
    }

    /// For held writes that are about to be sent.
    pub fn of_writes<'a>(writes: impl Iterator<Item = &'a Outgoing>) -> Self {
        let covered = writes.map(address).collect();
        Self { fate: Fate::Approved, is_of_writes: true, until: f64::MIN, covered }
    }

    /// Whether it covers this one too. What is sent again, as an autosave is, is a new change.
    pub fn takes(&mut self, write: &Outgoing, now: f64, is_during_deed: bool) -> bool {
        let deletes = |(method, _): &(String, String)| method == "DELETE";
        let own = address(write);
        let is_more =
            self.covered.contains(&own) || (deletes(&own) && !self.covered.iter().any(deletes));
        let is_open = now < self.until || (is_during_deed && !self.is_of_writes);
        let takes = is_open && self.covered.len() < MAX_WRITES && !(self.is_of_writes && is_more);
        self.covered.extend(takes.then_some(own));
        takes
    }

    /// A write that it covers has been answered.
    pub fn answered(&mut self, now: f64) {
        self.until = now + NEXT;
    }
}

fn address(write: &Outgoing) -> (String, String) {
    (write.method.clone(), write.url[..url::Position::AfterPath].to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(line: &str) -> Outgoing {
        Outgoing::sample(&line.replace(' ', " https://a.example"), "")
    }

    #[test]
    fn a_deed_covers_a_chain_of_writes_until_it_breaks_off() {
        let mut cover = Cover::of_deed(Fate::Approved, 0.0);
        assert!(cover.takes(&write("POST /upload"), 1000.0, false));
        cover.answered(9000.0);
        assert!(cover.takes(&write("POST /upload"), 9100.0, false));
        assert!(!cover.takes(&write("POST /attach"), 9800.0, false));
    }

    #[test]
    fn a_held_write_covers_neither_its_repetition_nor_a_deletion() {
        let mut cover = Cover::of_writes([&write("PUT /draft")].into_iter());
        assert!(!cover.takes(&write("POST /preview"), 0.0, false));
        cover.answered(10.0);
        assert!(cover.takes(&write("POST /preview"), 20.0, false));
        assert!(
            !cover.takes(&write("PUT /draft"), 20.0, false)
                && !cover.takes(&write("DELETE /all"), 20.0, false)
        );
    }
}
