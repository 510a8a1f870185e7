//! `waybill_wait`.

use waybill_shared::catalogue::acting::{Aftermath, Wait, Waited};
use waybill_shared::id::TabId;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wire::Command;

use crate::call::aftermath::{APPEARED_ROOM, appeared};
use crate::call::{Call, Work, listing, tabs};
use crate::paging::{flag, heading};

const USUAL_SECONDS: f64 = 10.0;
const MAX_SECONDS: f64 = 60.0;
/// In bytes.
const MAX_WORDS: usize = 500;

impl Work for Wait {
    fn run(self, call: &Call) -> Result<Waited, Refusal> {
        let gone = self.gone.is_some();
        let Some(words) = self
            .text
            .xor(self.gone)
            .filter(|words| !words.trim().is_empty() && words.len() <= MAX_WORDS)
        else {
            let message = format!("give either text or gone, of 1 to {MAX_WORDS} bytes");
            return Err(Refusal::new(
                Code::InvalidInput,
                message,
                "Give a few words as the page has them.",
            ));
        };
        let seconds = self.seconds.unwrap_or(USUAL_SECONDS).clamp(0.0, MAX_SECONDS);
        call.step("Waiting for the page")?;
        let controls = listing::after(call, self.tab.as_ref(), |reach| Command::Wait {
            reach,
            words: words.clone(),
            gone,
            seconds,
        });
        let controls =
            controls.map_err(|refusal| with_awaited(call, self.tab.as_ref(), refusal))?;
        let (appeared, mut warnings) = (appeared(call, &controls, APPEARED_ROOM), Vec::new());
        let untrusted = Aftermath {
            page: Some(heading(&controls.page.url, &controls.page.title, (1000, 200))),
            flagged: flag(appeared.as_deref().unwrap_or_default(), &mut warnings),
            appeared,
            ..Aftermath::default()
        };
        Ok(Waited { tab: controls.tab, untrusted, warnings })
    }
}

/// The page may be waiting too.
fn with_awaited(call: &Call, tab: Option<&TabId>, refusal: Refusal) -> Refusal {
    let last = || Some(tabs::all(call).ok()?.first()?.id.clone());
    let request = tab.cloned().or_else(last).and_then(|tab| call.engine.writes.awaited(&tab));
    if refusal.code != Code::Timeout || request.is_none() {
        return refusal;
    }
    let hint = "A write of the page's waits for the person. Wait with waybill_receipt, and then here again.";
    Refusal { request, hint: hint.to_owned(), ..refusal }
}
