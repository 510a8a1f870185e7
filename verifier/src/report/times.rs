//! What a bundle has on when its run was sealed.

use maud::{Markup, html};
use waybill_shared::record::{Seal, pretty};

use crate::layout::{CHECKPOINT, CHECKPOINT_SIGNATURE, INCLUSION, TIMESTAMP};
use crate::time::log::Entry;
use crate::time::{Token, readable};

pub struct Times {
    pub entry: Option<Entry>,
    pub timestamp: Option<Vec<u8>>,
}

impl Times {
    pub fn files(&self) -> Vec<(&'static str, Vec<u8>)> {
        let logged = self.entry.iter().flat_map(|entry| {
            [
                (CHECKPOINT, entry.checkpoint.clone().into_bytes()),
                (CHECKPOINT_SIGNATURE, entry.signature.clone().into_bytes()),
                (INCLUSION, pretty(&entry.inclusion).into_bytes()),
            ]
        });
        logged.chain(self.timestamp.clone().map(|reply| (TIMESTAMP, reply))).collect()
    }

    /// The report's section.
    pub(super) fn render(&self, seal: &Seal) -> Markup {
        let token = self.timestamp.as_deref().and_then(|reply| Token::parse(reply).ok());
        html! {
            h2 #time { "When it was sealed" }
            dl {
                dt { "Signer's clock" } dd { (readable(&seal.sealed_at)) }
                @if let Some(entry) = &self.entry {
                    dt { "Signer's log" }
                    dd { "Entry " (entry.inclusion.index + 1) ", under a " a href=(CHECKPOINT) { "signed checkpoint" }
                        ". That fixes its order among the signer's seals, not its time." }
                }
                dt { "Timestamp" }
                dd {
                    @if let Some(token) = token {
                        "An authority's " a href=(TIMESTAMP) { "token" } " says that the seal existed by "
                        (readable(&token.time.to_string())) ". To check it, add "
                        code { "--tsa-root ROOT.pem" } " to the command below, with that authority's root certificate."
                    } @else {
                        "None. Every time in this bundle is the signer's own word."
                    }
                }
            }
        }
    }
}
