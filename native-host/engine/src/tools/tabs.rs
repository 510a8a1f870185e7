//! `waybill_open` and `waybill_close`.

use waybill_shared::catalogue::NEW;
use waybill_shared::catalogue::session::{Close, Closed, Open, Opened};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wire::{Command, Destination, Failure, Outcome, Purpose, Tenure};

use crate::call::tabs::{ask, forget, go, hold, seen, send, unexpected};
use crate::call::{Call, Work};
use crate::paging::heading;
use crate::session::admit::Cost;

impl Work for Open {
    fn cost(&self) -> Cost {
        if self.url.is_some() || self.history.is_some() { Cost::Navigation } else { Cost::Call }
    }

    fn run(self, call: &Call) -> Result<Opened, Refusal> {
        let wanted = self.tab.as_ref();
        let (tab, page) = match (self.url, self.history) {
            (Some(url), None) => go(call, wanted, &Destination::Url(url), Purpose::Open)?,
            (None, Some(step)) => go(call, wanted, &Destination::History(step), Purpose::Open)?,
            (None, None) if wanted.is_some_and(|tab| tab.as_str() != NEW) => {
                let tab = hold(call, wanted, false)?;
                match ask(call, &tab, Command::Describe { reach: tab.reach.clone() })? {
                    Outcome::Page(page) => (tab, page),
                    _ => return Err(unexpected()),
                }
            }
            _ => {
                let hint = "Send exactly one of the two.";
                return Err(Refusal::new(Code::InvalidInput, "give either url or history", hint));
            }
        };
        seen(call, tab.id.as_ref(), &page)?;
        let warnings = Vec::from_iter(page.warning());
        let untrusted = heading(&page.url, &page.title, (4000, usize::MAX));
        Ok(Opened { tab: tab.id, http_status: page.http_status, untrusted, warnings })
    }
}

impl Work for Close {
    fn run(self, call: &Call) -> Result<Closed, Refusal> {
        let tab = hold(call, self.tab.as_ref(), false)?;
        // The person's own tab is only given back. One that has gone is as closed as it can be.
        if tab.reach.tenure != Tenure::Shared
            && let Err(Failure::Refused(refusal)) =
                send(call, &tab.link, Command::Close { tab: tab.reach.tab })
        {
            return Err(refusal);
        }
        forget(call, tab.id.as_ref())?;
        Ok(Closed { closed: tab.id })
    }
}
