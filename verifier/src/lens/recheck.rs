//! Holds a bundle's claims to their rules again, one capture at a time.

use std::collections::HashMap;
use std::rc::Rc;

use waybill_shared::id::CaptureId;
use waybill_shared::record::{CaptureRecord, ClaimRecord, Plan};

use super::independence::{Shingles, Source};
use super::rule::{self, MAX_SOURCES};

pub struct Recheck<'a> {
    claims: &'a [ClaimRecord],
    /// The claims that count each capture among their independent sources.
    counting: HashMap<&'a CaptureId, Vec<usize>>,
    sources: HashMap<usize, Vec<Source>>,
}

impl<'a> Recheck<'a> {
    pub fn new(claims: &'a [ClaimRecord]) -> Self {
        let mut counting: HashMap<_, Vec<_>> = HashMap::new();
        for (position, claim) in claims.iter().enumerate() {
            if claim.lens.as_ref().is_some_and(|lens| lens.rule.sources > 1) {
                counted(claim).for_each(|id| counting.entry(id).or_default().push(position));
            }
        }
        Self { claims, counting, sources: HashMap::new() }
    }

    /// `text` is the capture's whole text, if the bundle shows it.
    pub fn add_capture(&mut self, record: &CaptureRecord, text: Option<&str>) {
        let Some(claims) = self.counting.remove(&record.id) else { return };
        let page = text.map(|text| (text, Rc::new(Shingles::of([text]))));
        for position in claims {
            let passages = rule::passages(&self.claims[position], &record.id);
            let source = Source::new(&record.provenance, &passages, page.clone());
            self.sources.entry(position).or_default().push(source);
        }
    }

    /// A sentence for each claim that does not meet its rule.
    pub fn problems(&self, plan: Option<&Plan>) -> Vec<String> {
        let wanted = plan.and_then(|plan| plan.lens.as_ref());
        let problem = |(position, claim): (usize, &ClaimRecord)| {
            let name = claim.lens.as_ref().map(|lens| &lens.name);
            let why = if wanted.is_some() && name != wanted {
                "it has no type of the run's lens".to_owned()
            } else {
                self.shortfall(position, claim)?
            };
            Some(format!("claim {} does not meet its lens: {why}", claim.id))
        };
        self.claims.iter().enumerate().filter_map(problem).collect()
    }

    fn shortfall(&self, position: usize, claim: &ClaimRecord) -> Option<String> {
        let rule = &claim.lens.as_ref()?.rule;
        let sources = self.sources.get(&position).map_or(&[][..], Vec::as_slice);
        let count = match rule.sources {
            0 | 1 => counted(claim).count(),
            _ => sources.iter().filter(|source| source.domain.is_some()).count(),
        };
        if count < rule.sources {
            return Some("it has too few sources".to_owned());
        }
        if !rule::takes_statement(rule, &claim.statement) {
            return Some("its statement has none of the words asked for".to_owned());
        }
        let alone = counted(claim).find_map(|id| rule::shortfall(rule, &rule::passages(claim, id)));
        let clash = sources.iter().enumerate().find_map(|(later, source)| {
            sources[..later].iter().find_map(|earlier| source.depends_on(earlier))
        });
        alone
            .map(|why| format!("a source {why}"))
            .or(clash.map(|why| format!("a source {why} another")))
    }
}

fn counted(claim: &ClaimRecord) -> impl Iterator<Item = &CaptureId> {
    let positions = claim.lens.iter().flat_map(|lens| &lens.counted).take(MAX_SOURCES);
    positions.filter_map(|position| Some(&claim.evidence.get(*position)?.capture))
}
