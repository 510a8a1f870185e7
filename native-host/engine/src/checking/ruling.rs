//! The verdict on one statement of an answer, and the claim that holds its passages.

use waybill_capture::answer::Statement;
use waybill_models::support::{Judge, Judged, Source};
use waybill_shared::catalogue::evidence::{Claim, Quote};
use waybill_shared::gate::{Caution, Index};
use waybill_shared::id::RunId;
use waybill_shared::record::{ClaimRecord, Reason, Ruling, Support};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::{PageText, shorten};

use super::sources::{Page, Sources};
use crate::call::Call;
use crate::evidence::{self, claim};

/// In bytes. No model reads a longer one whole.
const LONGEST: usize = 1500;
/// What a capture's warning can say of words that it lacks.
const INCOMPLETE: [&str; 6] = [
    "truncated",
    "pages_unread",
    "partial_list",
    "sections_closed",
    "not_scrolled",
    "consent_overlay",
];

pub struct Bench<'a> {
    pub call: &'a Call<'a>,
    pub run: &'a RunId,
    pub judge: Judge<'a>,
    pub sources: &'a Sources,
}

impl Bench<'_> {
    pub fn rule(&self, said: &Statement) -> Result<(Support, Option<ClaimRecord>), Refusal> {
        let (pages, mut gaps) = self.cited(said);
        let (mut support, mut evidence) = match &pages[..] {
            [] if gaps.is_empty() => (Support::unread(Ruling::Uncited, Vec::new()), Vec::new()),
            [] => (Support::unread(Ruling::SourceUnavailable, Vec::new()), Vec::new()),
            _ if said.text.len() > LONGEST => {
                let reason =
                    Reason::new("too_long", "It is too long to judge. Split it into sentences.");
                (Support::unread(Ruling::Unchecked, vec![reason]), Vec::new())
            }
            _ => self.read(&said.text, &pages)?,
        };
        for words in said.quotations.iter().filter(|_| !pages.is_empty()) {
            match self.quotation(words, &pages)? {
                Ok(quote) => evidence.extend(quote.filter(|it| !is_among(it, &evidence))),
                Err(reason) => {
                    support.verdict = Ruling::Misquoted;
                    support.reasons.insert(0, reason);
                }
            }
        }
        if support.verdict != Ruling::Supported {
            // What the other sources lack may well be in the one that could not be read.
            if !gaps.is_empty() && support.verdict != Ruling::Contradicted {
                support.verdict = Ruling::SourceUnavailable;
            }
            support.reasons.extend(incomplete(&pages));
            support.reasons.extend(self.elsewhere(&said.text, &pages)?);
        }
        gaps.append(&mut support.reasons);
        support.reasons = gaps;
        let mut claim = self.claim(&said.text, evidence)?;
        if let Some(claim) = &mut claim {
            let doubts = [Caution::AgentSupplied, Caution::Uncertain, Caution::ThirdPartyFrame];
            let is_doubt = |code: &str| doubts.iter().any(|doubt| doubt.to_string() == code);
            claim.support = Some(support.clone());
            let warnings = claim.warnings.iter().filter(|warning| is_doubt(&warning.code));
            support.reasons.extend(warnings.map(|it| Reason::new(&it.code, &it.message)));
        }
        Ok((support, claim))
    }

    /// Its sources, and why any of them is missing.
    fn cited(&self, said: &Statement) -> (Vec<&Page>, Vec<Reason>) {
        let (mut pages, mut gaps) = (Vec::<&Page>::new(), Vec::new());
        for url in &said.urls {
            match self.sources.page_of(url) {
                Ok(page) if pages.iter().any(|other| other.id == page.id) => {}
                Ok(page) => pages.push(page),
                Err(why) => {
                    let message = format!("{} could not be read: {why}.", shorten(url, 200));
                    gaps.push(Reason::new("source_unavailable", message));
                }
            }
        }
        let loose =
            |marker| Reason::new("no_address", format!("The marker {marker} leads to no address."));
        gaps.extend(said.dangling.iter().map(loose));
        (pages, gaps)
    }

    fn read(&self, statement: &str, pages: &[&Page]) -> Result<(Support, Vec<Quote>), Refusal> {
        let sources = pages.iter().map(|page| page.source(self.call));
        let sources = sources.collect::<Result<Vec<&Source>, _>>()?;
        let Judged { support, passages, .. } = self.judge.judge(statement, &sources);
        let quotes = passages.into_iter().filter_map(|(place, range)| {
            let index = sources[place].index();
            let (at, words) = (Some(range.start), &index.text()[range]);
            index
                .find(words)
                .ok()
                .map(|_| Quote { at, ..Quote::of(pages[place].id.clone(), words) })
        });
        Ok((support, quotes.collect()))
    }

    /// The quote that passes the gate, or none if the words are a page's title.
    fn quotation(
        &self,
        words: &str,
        pages: &[&Page],
    ) -> Result<Result<Option<Quote>, Reason>, Refusal> {
        let mut nearest = None;
        for page in pages {
            let index = page.source(self.call)?.index();
            let title =
                Index::new(PageText { text: page.provenance.title.clone(), ..PageText::default() });
            for spelling in spellings(words) {
                match index.find(&spelling) {
                    Ok(_) => return Ok(Ok(Some(Quote::of(page.id.clone(), &spelling)))),
                    Err(_) if title.find(&spelling).is_ok() => return Ok(Ok(None)),
                    Err(mut refusal) => nearest = nearest.or(refusal.untrusted.remove("nearest")),
                }
            }
        }
        let message = format!("No source has the words “{}”.", shorten(words, 300));
        Ok(Err(match nearest {
            Some(nearest) => Reason::new("quote_not_found", message + " Other words come nearest.")
                .showing(&nearest),
            None => Reason::new("quote_not_found", message),
        }))
    }

    /// The run's likeliest other source, if it supports the statement.
    fn elsewhere(&self, statement: &str, cited: &[&Page]) -> Result<Option<Reason>, Refusal> {
        let others =
            self.sources.pages.iter().filter(|page| cited.iter().all(|it| it.id != page.id));
        let others: Vec<_> = others.filter(|_| statement.len() <= LONGEST).collect();
        let sources = others.iter().map(|page| page.source(self.call));
        let sources = sources.collect::<Result<Vec<_>, _>>()?;
        Ok(self.judge.holder(statement, &sources).map(|place| {
            let page = others[place];
            let message = format!("A source that it does not cite supports it ({}).", page.id);
            Reason::new("other_source", message)
                .showing(page.provenance.url.as_deref().unwrap_or_default())
        }))
    }

    fn claim(&self, statement: &str, evidence: Vec<Quote>) -> Result<Option<ClaimRecord>, Refusal> {
        if evidence.is_empty() {
            return Ok(None);
        }
        let claim = Claim { statement: statement.to_owned(), evidence, kind: None };
        let gated = self.call.read(|tx| {
            let run = evidence::find_run(tx, self.run)?;
            claim::gate(tx, &self.call.engine.texts, &run, claim, None)
        });
        match gated {
            Err(refusal) if refusal.code == Code::TooLarge => Ok(None),
            gated => gated.map(Some),
        }
    }
}

/// A writer fits the first letter of a quotation to the sentence around it.
fn spellings(words: &str) -> [String; 2] {
    let mut letters = words.chars();
    let other = match letters.next() {
        Some(first) if first.is_uppercase() => first.to_lowercase().collect(),
        first => first.into_iter().flat_map(char::to_uppercase).collect::<String>(),
    };
    [words.to_owned(), other + letters.as_str()]
}

fn is_among(quote: &Quote, others: &[Quote]) -> bool {
    let words = quote.quote.as_deref().unwrap_or_default();
    others
        .iter()
        .any(|it| it.capture == quote.capture && it.quote.iter().any(|all| all.contains(words)))
}

fn incomplete(pages: &[&Page]) -> Option<Reason> {
    let mut warnings = pages.iter().flat_map(|page| &page.provenance.warnings);
    let warning = warnings.find(|warning| INCOMPLETE.contains(&warning.code.as_str()))?;
    let message =
        format!("Waybill may not have read all of the source: {}.", warning.code.replace('_', " "));
    Some(Reason::new("source_incomplete", message))
}
