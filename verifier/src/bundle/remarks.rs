//! Times that do not fit together. They fail no check, since a clock can simply be wrong.

use jiff::{SignedDuration, Timestamp};
use waybill_shared::record::Warning;

use crate::time::readable;

/// Two honest clocks can be this far apart.
const SKEW: SignedDuration = SignedDuration::from_mins(5);

/// `latest` is the time of the last capture.
pub(super) fn on_times(sealed_at: &str, latest: Option<Timestamp>, now: Timestamp) -> Vec<Warning> {
    let Ok(sealed) = sealed_at.parse::<Timestamp>() else {
        return vec![Warning::new("seal_undated", "The seal's time is not a time.")];
    };
    let dated = format!("The seal is dated {}", readable(sealed_at));
    let early = latest.filter(|latest| *latest > sealed).map(|latest| {
        let message = format!(
            "{dated}, before its capture of {}. The signer's clock was wrong, or was changed.",
            readable(&latest.to_string())
        );
        Warning::new("sealed_before_capture", message)
    });
    let late = (sealed.duration_since(now) > SKEW).then(|| {
        Warning::new(
            "sealed_in_future",
            format!(
                "{dated}, which is in the future. The signer's clock was wrong, or this one is."
            ),
        )
    });
    early.into_iter().chain(late).collect()
}

#[cfg(not(target_arch = "wasm32"))]
pub(super) fn now() -> Timestamp {
    Timestamp::now()
}

#[cfg(target_arch = "wasm32")]
pub(super) fn now() -> Timestamp {
    Timestamp::from_millisecond(js_sys::Date::now() as i64).unwrap_or_default()
}
