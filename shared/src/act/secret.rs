//! Where a secret of the person's may be typed, and what may be done to a field that holds one.

use super::payment::words_of;
use super::{Filling, Gesture, Key, Place, Target};
use crate::element::Entry;
use crate::net::Origin;
use crate::refusal::{Code, Refusal};

const CODE_FIELD: &str = "current password|new password|one time|onetime|otp|totp|2fa|mfa|two factor|passcode|\
    verification code|authentication code|authenticator|backup code|recovery code|access code|pin";

pub(super) fn screen(target: &Target, gesture: &Gesture) -> Result<(), Refusal> {
    let is_hidden = target.is_secret_field();
    let is_partial = match gesture {
        Gesture::Fill(filling @ Filling { secret_of: Some(origin), .. }) => {
            return admit(target, filling, origin);
        }
        Gesture::Fill(Filling { place, .. }) => {
            *place != Place::Whole && (is_hidden || target.holds_secret)
        }
        Gesture::Drag { .. } => is_hidden || target.holds_secret,
        Gesture::Press(chord) => {
            target.holds_secret && !matches!(chord.key, Key::Enter | Key::Tab | Key::Escape)
        }
        Gesture::Click(_) | Gesture::Hover | Gesture::Upload(_) => false,
    };
    if is_partial {
        let message = "the field is for a secret, and can only be replaced whole";
        return Err(Refusal::new(
            Code::NotActionable,
            message,
            "Use waybill_fill with `value` or `secret` alone.",
        ));
    }
    Ok(())
}

fn admit(target: &Target, filling: &Filling, bound: &Origin) -> Result<(), Refusal> {
    let is_for_code = target.own_field().is_some_and(|field| {
        let words = words_of(field);
        words.has(CODE_FIELD)
            && !words.is_about_search()
            && !words.has("postal|zip|address|pin code|pincode")
    });
    let is_fit = target.facts.is_password || is_for_code || target.boxes_for(filling).is_some();
    // A sandboxed frame has no origin of its own, and gets none here.
    let (message, hint) = if target.origin.parse().ok().as_ref() != Some(bound) {
        (
            format!("that secret is only for {bound}"),
            "Check the page's address. Only the person can bind a secret to another origin.",
        )
    } else if target.control.entry != Some(Entry::Line) || !is_fit {
        (
            "a secret goes only into a field for a password or a code".to_owned(),
            "Give that field's ref.",
        )
    } else {
        return Ok(());
    };
    Err(Refusal::new(Code::AccessDenied, message, hint))
}
