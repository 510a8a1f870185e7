//! The claims of a run or a bundle with their passages in context: all that a recheck needs.

use std::collections::HashMap;
use std::path::Path;

use waybill_shared::gate::Former;
use waybill_shared::id::CaptureId;
use waybill_shared::record::{BundleIndex, CaptureRecord, ClaimRecord, Disclosure, Provenance};
use waybill_shared::verdict::{Cause, Problem};

use super::bag::Bag;
use super::layout::{INDEX, RECORD, capture_folder};
use super::problems::Names;
use super::reread;
use super::source::Source;
use super::verify::check;
use crate::sentences::Excerpts;
use crate::trust::Trust;

pub struct Citations {
    /// Those that stand.
    pub claims: Vec<ClaimRecord>,
    /// The captures that they quote.
    pub pages: Vec<(CaptureId, Provenance)>,
    /// For each capture, the places of its quotes: in `claims`, and in that claim's evidence.
    quotes: HashMap<CaptureId, Vec<(usize, usize)>>,
    passages: HashMap<CaptureId, Vec<(usize, Former)>>,
}

impl Citations {
    pub fn of(claims: impl Iterator<Item = ClaimRecord>) -> Self {
        let claims: Vec<_> = claims.filter(|claim| claim.withdrawn_at.is_none()).collect();
        let mut quotes = HashMap::<_, Vec<_>>::new();
        for (i, claim) in claims.iter().enumerate() {
            for (j, evidence) in claim.evidence.iter().enumerate() {
                quotes.entry(evidence.capture.clone()).or_default().push((i, j));
            }
        }
        Self { claims, pages: Vec::new(), quotes, passages: HashMap::new() }
    }

    /// Of a bundle that is intact and grounded, whoever signed it.
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let (verdict, bag) = check(Source::open(path, Names::Shown), &Trust::default(), None);
        let mut problems = verdict.problems.into_iter();
        if let Some(problem) = problems.find(|problem| problem.code != Cause::UntrustedSigner) {
            return Err(problem);
        }
        let read = bag.and_then(|mut bag| Self::in_bag(&mut bag));
        read.ok_or_else(|| Cause::Unreadable.because("the bundle changed while it was being read"))
    }

    pub fn cites(&self, capture: &CaptureId) -> bool {
        self.quotes.contains_key(capture)
    }

    /// With `is_excerpt`, the text is only the cited sentences.
    pub fn add(
        &mut self,
        id: CaptureId,
        provenance: Provenance,
        text: &Excerpts,
        is_excerpt: bool,
    ) {
        let former = |&(i, j): &(usize, usize)| {
            let evidence = &self.claims[i].evidence[j];
            let (text, range) = text.locate(evidence.passages.first()?)?;
            Some((i, Former::new(evidence, text, range, is_excerpt)))
        };
        let passages = self.quotes.get(&id).into_iter().flatten().filter_map(former).collect();
        self.passages.insert(id.clone(), passages);
        self.pages.push((id, provenance));
    }

    /// Each with the place of its claim.
    pub fn passages_of(&self, capture: &CaptureId) -> &[(usize, Former)] {
        self.passages.get(capture).map_or(&[], Vec::as_slice)
    }

    fn in_bag(bag: &mut Bag) -> Option<Self> {
        let (index, _): (BundleIndex, _) = bag.record(INDEX)?;
        let mut citations = Self::of(reread::claims(bag)?.into_iter());
        for entry in &index.captures {
            let folder = capture_folder(&entry.folder);
            let (record, _): (CaptureRecord, _) = bag.record(&format!("{folder}{RECORD}"))?;
            if citations.cites(&record.id) {
                let text = reread::excerpts(bag, &folder, index.disclosure)?;
                let is_excerpt = index.disclosure == Disclosure::Cited;
                citations.add(record.id, record.provenance, &text, is_excerpt);
            }
        }
        Some(citations)
    }
}
