//! What a page's headers and address may change, though its markup does not say so.

use std::collections::BTreeSet;

use waybill_shared::text::MarkKind;

use super::super::content::Document;
use super::doubt::{self, Doubt};
use super::survey::restricts_styles;

/// The headers that tell a browser how to show a page. Each is empty if it was not sent.
#[derive(Default)]
pub struct Directions {
    pub refresh: String,
    /// Every `Content-Security-Policy`, with commas between them.
    pub policy: String,
}

impl Directions {
    /// Puts the document that was read from `html` in doubt, if these or its `url` do.
    pub(in crate::obtain) fn apply(&self, url: &str, html: &[u8], document: &mut Document) {
        let has = |word: &[u8]| html.windows(word.len()).any(|own| own.eq_ignore_ascii_case(word));
        let found = [
            (!self.refresh.is_empty(), Doubt::Refresh),
            (restricts_styles(&self.policy) && has(b"style"), Doubt::Policy),
            (url.contains('#') && has(b":target"), Doubt::Target),
        ];
        let doubts: BTreeSet<_> =
            found.into_iter().filter_map(|(holds, doubt)| holds.then_some(doubt)).collect();
        if !doubts.is_empty() {
            let warning = doubt::warning(&doubts, &BTreeSet::new());
            document.page = document.page.take().map(|page| page.marked(MarkKind::Uncertain));
            document.warnings.retain(|earlier| earlier.code != warning.code);
            document.warnings.insert(0, warning);
        }
    }
}
