//! A statement beside its passages: what they lack, in words that a reader can check.

use std::ops::Range;

use waybill_shared::gate::{has_negation, unsupported_figures};
use waybill_shared::record::{Reason, Ruling};
use waybill_shared::text::shorten;

use super::language::Language;
use super::passages::{self, Place};
use super::signals::{Signals, Weights};
use super::source::{MAX_EMBEDDED, Source};
use super::terms::{self, Kind, Term};
use crate::Embedder;

/// A clause counts as supported with this share of its terms in the passages.
const COVERED: f32 = 0.7;

pub struct Comparison<'a> {
    pub statement: &'a str,
    pub places: Vec<Place>,
    pub signals: Signals,
    sources: &'a [&'a Source],
    terms: Vec<Term>,
}

impl<'a> Comparison<'a> {
    pub fn by_words(statement: &'a str, language: Language, sources: &'a [&'a Source]) -> Self {
        let terms = terms::of_statement(statement, language);
        let places = passages::by_words(statement, &terms, sources);
        Self { statement, places, signals: Signals::default(), sources, terms }.measured()
    }

    pub fn by_meaning(self, embedder: &Embedder) -> Self {
        let places = passages::by_meaning(self.statement, self.sources, embedder);
        let signals = Signals { is_translated: true, ..self.signals };
        Self { places, signals, ..self }.measured()
    }

    pub fn premise(&self) -> String {
        passages::premise(&self.places, self.sources)
    }

    /// The best passage, as the model reads it.
    pub fn best(&self) -> String {
        self.places
            .first()
            .map(|(source, sentence)| self.sources[*source].aloud(*sentence))
            .unwrap_or_default()
    }

    pub fn ruling(&self, weights: Weights) -> (Ruling, Vec<Reason>) {
        let signals = &self.signals;
        if !self.places.is_empty() && signals.is_supported(weights) {
            return (Ruling::Supported, Vec::new());
        }
        let clauses = terms::clauses(self.statement, &self.terms);
        let (held, loose): (Vec<_>, Vec<_>) =
            clauses.iter().partition(|clause| self.share(&self.places, clause) >= COVERED);
        let verdict = match () {
            () if signals.is_contradicted() => Ruling::Contradicted,
            () if signals.is_translated && signals.entailment.is_some_and(|odds| odds > -3.0) => {
                Ruling::PartlySupported
            }
            () if signals.closeness >= 0.5 || signals.coverage >= COVERED => {
                Ruling::PartlySupported
            }
            () if !held.is_empty() && signals.closeness >= 0.3 => Ruling::PartlySupported,
            () => Ruling::Unsupported,
        };
        let mut reasons = Vec::new();
        if !self.places.is_empty() && signals.is_contradicted() {
            let reason = Reason::new("says_otherwise", "The source says otherwise.");
            reasons.push(reason.showing(&self.best()));
        }
        let mut add = |code, lead: &str, items: Vec<&str>| {
            let items: Vec<_> =
                items.iter().take(6).map(|item| format!("“{}”", shorten(item, 200))).collect();
            reasons.extend(
                (!items.is_empty())
                    .then(|| Reason::new(code, format!("{lead} {}.", items.join(", ")))),
            );
        };
        let figures = self.lacking_figures();
        add(
            "figure_missing",
            "The passages lack the figure",
            figures.iter().map(String::as_str).collect(),
        );
        if !signals.is_translated {
            add("name_missing", "The source does not name", self.lacking_names());
            if verdict == Ruling::PartlySupported {
                add(
                    "overstated",
                    "The passages do not say",
                    terms::absolutes(self.statement, &self.premise()),
                );
            }
            if verdict != Ruling::Contradicted && !held.is_empty() {
                let is_edge = |c: char| c.is_whitespace() || ",;.()—".contains(c);
                let words =
                    loose.into_iter().map(|it| self.statement[it.clone()].trim_matches(is_edge));
                add("clause_unsupported", "Nothing supports", words.collect());
            }
        }
        if reasons.is_empty() || verdict == Ruling::Unsupported {
            reasons.push(self.last_resort(verdict));
        }
        (verdict, reasons)
    }

    /// Of a statement that nothing supports, only the nearest is of any use.
    pub fn passages(&self, verdict: Ruling) -> Vec<(usize, Range<usize>)> {
        let count = if matches!(verdict, Ruling::Unsupported | Ruling::Contradicted) {
            1
        } else {
            usize::MAX
        };
        let range = |&(source, sentence): &Place| {
            (source, self.sources[source].sentences[sentence].clone())
        };
        // Where its words do not tell which sentence carries it, all that the model read are shown.
        let is_paraphrase = self.signals.coverage < COVERED && verdict == Ruling::Supported;
        let mut shown = Vec::new();
        for place in self.places.iter().take(count) {
            let is_new = |term: &&Term| self.is_in(&[*place], term) && !self.is_in(&shown, term);
            let written = self.sources[place.0].written(place.1);
            let is_label = written.split(' ').count() < 4
                && !written.contains(char::is_numeric)
                && written.is_ascii();
            if shown.is_empty()
                || is_paraphrase
                || (self.terms.iter().any(|term| is_new(&term)) && !is_label)
            {
                shown.push(*place);
            }
        }
        shown.iter().map(range).collect()
    }

    fn measured(mut self) -> Self {
        let (whole, best) = (0..self.statement.len(), &self.places[..self.places.len().min(1)]);
        self.signals = Signals {
            coverage: self.share(&self.places, &whole),
            closeness: self.share(best, &whole),
            terms: self.terms.len(),
            is_of_row: best
                .iter()
                .any(|(source, sentence)| self.sources[*source].written(*sentence).contains('\t')),
            lacks_figure: !self.lacking_figures().is_empty(),
            lacks_name: !self.lacking_names().is_empty(),
            adds_absolute: !terms::absolutes(self.statement, &self.premise()).is_empty(),
            flips_negation: has_negation(self.statement) != has_negation(&self.best()),
            ..self.signals
        };
        self
    }

    fn last_resort(&self, verdict: Ruling) -> Reason {
        let words = self.lacking(Kind::Word, |term| !self.is_in(&self.places, term));
        let words: Vec<_> = words.iter().take(6).map(|word| format!("“{word}”")).collect();
        let is_cut = self.sources.iter().any(|source| source.sentences.len() > MAX_EMBEDDED);
        match self.signals {
            Signals { is_translated: true, .. } if is_cut => Reason::new(
                "source_incomplete",
                format!(
                    "Nothing says it in the first {MAX_EMBEDDED} sentences. Across languages, no more are searched."
                ),
            ),
            _ if verdict == Ruling::Unsupported => {
                Reason::new("no_passage", "No passage of the source says this.")
            }
            Signals { entailment: None, flips_negation: true, .. } => Reason::new(
                "negation",
                "Either it or its passage has a negation, and the other has none.",
            ),
            Signals { is_translated: false, .. } if !words.is_empty() => Reason::new(
                "words_missing",
                format!("The passages come near it, but lack {}.", words.join(", ")),
            ),
            _ => Reason::new(
                "not_entailed",
                "The passages come near it, but do not read as saying the same.",
            ),
        }
    }

    /// Of the terms in a part of the statement, the share that these sentences have.
    fn share(&self, places: &[Place], part: &Range<usize>) -> f32 {
        let own = || self.terms.iter().filter(|term| part.contains(&term.place.start));
        own().filter(|term| self.is_in(places, term)).count() as f32 / own().count().max(1) as f32
    }

    fn is_in(&self, places: &[Place], term: &Term) -> bool {
        places.iter().any(|(source, sentence)| self.sources[*source].says(*sentence, &term.key))
    }

    /// As written. Neighbours are one, like the words of a name.
    fn lacking(&self, kind: Kind, is_lacking: impl Fn(&Term) -> bool) -> Vec<&'a str> {
        let lacking: Vec<_> =
            self.terms.iter().filter(|term| term.kind == kind && is_lacking(term)).collect();
        let runs = lacking.chunk_by(|one, next| next.place.start <= one.place.end + 1);
        runs.map(|run| &self.statement[run[0].place.start..run[run.len() - 1].place.end]).collect()
    }

    fn lacking_names(&self) -> Vec<&'a str> {
        self.lacking(Kind::Name, |term| !self.sources.iter().any(|source| source.has(&term.key)))
    }

    fn lacking_figures(&self) -> Vec<String> {
        let mut figures = unsupported_figures(self.statement, &[&self.premise()]);
        // The day of 2016-06-27 is no negative number, and "third" is 3.
        let is_spelled = |figure: &String| {
            let is_it = |term: &&Term| self.statement[term.place.clone()] == *figure;
            let is_plain = |term: &Term| {
                let (before, after) =
                    (&self.statement[..term.place.start], &self.statement[term.place.end..]);
                !before.ends_with(" -")
                    && !before.ends_with('−')
                    && !after.get(..9).unwrap_or(after).contains("illi")
            };
            self.terms
                .iter()
                .find(is_it)
                .is_some_and(|term| is_plain(term) && self.is_whole_in_passages(term))
        };
        figures.retain(|figure| !is_spelled(figure));
        figures.dedup();
        figures
    }

    /// Whether a passage has a number other than as a piece of a longer one, like the 5 of 1.5.
    fn is_whole_in_passages(&self, term: &Term) -> bool {
        let premise = self.premise();
        let is_mark = |c: char| c.is_alphanumeric() || ".,".contains(c);
        let tokens = premise.split(|c| !is_mark(c)).map(|token| token.trim_matches(['.', ',']));
        tokens
            .filter(|token| !token.contains(['.', ',']))
            .flat_map(terms::keys)
            .any(|key| key == term.key)
    }
}
