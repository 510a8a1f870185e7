//! Acting on a page. Each check is made at the moment of acting, on the page as it is then.

mod aftermath;
mod aim;
mod answer;
mod attempt;
mod consent;
mod download;
mod drag;
mod fill;
mod gesture;
mod input;
mod release;
mod scroll;
mod site;

use waybill_shared::act::{Acted, Deed, Risk, Weight};
use waybill_shared::digest::Sha256;
use waybill_shared::net::{Access, Origin};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wire::{Failure, Reach};
use waybill_shared::write::Fate;

pub use self::consent::refuse as refuse_consent;
pub use self::scroll::scroll;
pub use self::site::tools as site_tools;
use super::lease::Lease;
use super::watch::Posting;
use super::{dialog, load, snapshot, writes};
use crate::chrome;
use crate::time::within;

/// How long a page may take to list its controls after a deed, in milliseconds.
const LISTING_LIMIT: f64 = 3000.0;

/// `approved` is the seal of a submission that the person has approved.
pub async fn perform(
    lease: &Lease,
    deed: &Deed,
    approved: Option<Sha256>,
) -> Result<Acted, Failure> {
    // Boxed, since the gestures together would outgrow the stack.
    let mut acted = Box::pin(carry_out(lease, deed, approved)).await;
    writes::end_deed(&lease.tab, acted.as_mut().ok()).await;
    let mut acted = acted?;
    if acted.dialog.is_none() && !acted.closed && acted.new_tabs.is_empty() {
        let listed = async {
            let (top, frames, _) = load::allowed_frames(&lease.tab, &lease.reach).await?;
            snapshot::glance_again(&lease.reach, &top, &frames).await
        };
        acted.listing =
            within(LISTING_LIMIT, lease.attend(listed)).await.and_then(Result::ok).flatten();
    }
    Ok(acted)
}

async fn carry_out(lease: &Lease, deed: &Deed, approved: Option<Sha256>) -> Result<Acted, Failure> {
    let open = lease.tab.state.borrow().dialog.clone();
    match (deed, open) {
        (Deed::Release { writes: held, .. }, Some(open)) => {
            writes::send(&lease.tab, held, Fate::Approved).await;
            Ok(Acted { dialog: Some(dialog::readable(&open, &lease.reach)), ..Acted::default() })
        }
        (Deed::Release { writes, keeps_download }, None) => {
            release::release(lease, writes, *keeps_download).await
        }
        (Deed::Answer { accept, text }, Some(open)) => {
            answer::answer(lease, &open, *accept, text.as_deref(), approved).await
        }
        (Deed::Answer { .. }, None) => {
            Err(Refusal::new(Code::NotFound, "no dialog is open", "Go on with the page.").into())
        }
        (_, Some(open)) => Err(dialog::in_the_way(&open, &lease.reach).into()),
        (Deed::Gesture(handle, gesture), None) => {
            gesture::perform(lease, handle.as_ref(), gesture, approved).await
        }
        (Deed::Call { name, input }, None) => site::call(lease, name, input, approved).await,
    }
}

/// On what terms a deed goes ahead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leave {
    /// It is no submission, and what it sends all the same is held.
    ToAct,
    /// Only its words say that it is one. Whatever it asks of its site is held.
    OnSuspicion,
    Approved,
    /// The person lets this kind of submission be made.
    Allowed,
    /// The person has approved the writes that it set off.
    Released,
    /// The person lets this origin be sent anything.
    ToSubmit,
}

impl Leave {
    fn ensure_acts(reach: &Reach, origin: &Origin) -> Result<(), Failure> {
        if reach.powers.levels.acts(origin) {
            Ok(())
        } else {
            Err(Failure::ReadOnly(origin.clone()))
        }
    }

    fn take(
        reach: &Reach,
        Risk { deed, weight, is_checkout }: Risk,
        approved: Option<Sha256>,
    ) -> Result<Self, Failure> {
        Self::ensure_acts(reach, &deed.origin)?;
        match weight {
            _ if reach.powers.levels.of(&deed.origin) == Access::Submit && !is_checkout => {
                Ok(Self::ToSubmit)
            }
            Weight::None => Ok(Self::ToAct),
            Weight::Faint if !writes::is_blind(reach.tab) => Ok(Self::ToAct),
            _ if approved == Some(deed.seal) => Ok(Self::Approved),
            _ if deed.kinds.iter().any(|kind| reach.powers.allowed.contains(kind)) => {
                Ok(Self::Allowed)
            }
            Weight::Hint if !writes::is_blind(reach.tab) => Ok(Self::OnSuspicion),
            _ => Err(Failure::Submission(Box::new(deed))),
        }
    }

    fn posting(self) -> Posting {
        match self {
            Self::ToAct => Posting::Nowhere,
            Self::OnSuspicion | Self::Released => Posting::InOwnTab,
            Self::Approved | Self::Allowed | Self::ToSubmit => Posting::Anywhere,
        }
    }

    /// Tells the holding of the tab's writes.
    fn take_effect(self, reach: &Reach) {
        match self {
            Self::OnSuspicion => writes::suspect(reach.tab),
            Self::Approved => writes::cover(reach.tab, Fate::Approved),
            Self::Allowed => writes::cover(reach.tab, Fate::Allowed),
            Self::ToAct | Self::Released | Self::ToSubmit => {}
        }
    }
}

fn stale(why: &str) -> Failure {
    Refusal::new(Code::StaleRef, why, "Nothing was done. Take a new snapshot.").into()
}

fn not_actionable(why: &str, hint: &str) -> Refusal {
    Refusal::new(Code::NotActionable, why, hint)
}

fn no_input(error: &chrome::Error) -> Failure {
    let message = "the browser would not let Waybill use the mouse and keyboard in this tab";
    let hint = "The person may have cancelled debugging, or another extension keeps a frame in the page. Try again.";
    Refusal::new(Code::BrowserUnavailable, message, hint).with_untrusted("detail", &error.0).into()
}
