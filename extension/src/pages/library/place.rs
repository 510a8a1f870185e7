//! Where the person is. It is the URL's fragment, so links and the Back button work.

use std::ops::Range;

use waybill_shared::id::{CaptureId, RunId};

use crate::pages::screen::dom;

/// The id of what a link marks in a capture's text.
pub const MARK: &str = "marked";

#[derive(Clone, Default, PartialEq)]
pub enum Place {
    #[default]
    Runs,
    Run(RunId),
    /// Its text, with these ranges marked.
    Capture(CaptureId, Vec<Range<usize>>),
    Check,
    Search,
    Activity,
    Log,
    Wallet,
    Sharing,
}

impl Place {
    pub fn now() -> Self {
        match dom::window().location().hash().unwrap_or_default().trim_start_matches('#') {
            "runs" => Self::Runs,
            "check" => Self::Check,
            "search" => Self::Search,
            "activity" => Self::Activity,
            "log" => Self::Log,
            "wallet" => Self::Wallet,
            "sharing" => Self::Sharing,
            other => Self::capture(other)
                .or_else(|| other.parse().ok().map(Self::Run))
                .unwrap_or_default(),
        }
    }

    fn capture(fragment: &str) -> Option<Self> {
        let (capture, ranges) = fragment.split_once('/')?;
        let range = |range: &str| {
            range
                .split_once('-')
                .and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?))
        };
        Some(Self::Capture(capture.parse().ok()?, ranges.split(',').filter_map(range).collect()))
    }
}

/// To a capture's text. An empty range is only gone to.
pub fn link(capture: &CaptureId, ranges: impl IntoIterator<Item = Range<usize>>) -> String {
    let ranges: Vec<_> =
        ranges.into_iter().map(|range| format!("{}-{}", range.start, range.end)).collect();
    format!("#{capture}/{}", ranges.join(","))
}
