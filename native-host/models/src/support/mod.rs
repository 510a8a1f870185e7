//! Whether sources support a statement: by its words and figures, and by a model's reading of the
//! few sentences that bear on it.

mod comparison;
mod language;
mod lists;
mod passages;
mod signals;
mod source;
mod terms;

use std::ops::Range;
use std::sync::Arc;

use waybill_shared::record::{Reason, Ruling, Support};

use self::comparison::Comparison;
use self::language::Language;
pub use self::signals::{Signals, Weights};
pub use self::source::Source;
use crate::{CrossEncoder, Models, Settings};

/// The share of a statement's terms that a source must have together to be worth a reading.
const PROMISING: f32 = 0.6;

/// It uses the best models that are installed, and words alone if none is.
pub struct Judge<'a> {
    models: &'a Models,
    settings: &'a Settings,
}

pub struct Judged {
    pub support: Support,
    /// Best first, each with the place of its source.
    pub passages: Vec<(usize, Range<usize>)>,
    pub signals: Signals,
}

struct Reader {
    model: Arc<CrossEncoder>,
    name: String,
    weights: Weights,
}

impl<'a> Judge<'a> {
    pub fn new(models: &'a Models, settings: &'a Settings) -> Self {
        Self { models, settings }
    }

    pub fn judge(&self, statement: &str, sources: &[&Source]) -> Judged {
        let language = language_of(statement, sources);
        let is_foreign = |source: &&Source| source.language.is_some_and(|own| own != language);
        let is_english = language == Language::ENGLISH && !sources.iter().any(is_foreign);
        let mut comparison = Comparison::by_words(statement, language, sources);
        let mut reader = self.reader(is_english);
        // A page may hold several languages.
        if sources.iter().any(is_foreign) && comparison.signals.closeness < PROMISING {
            match self
                .models
                .multilingual(self.settings)
                .ok()
                .flatten()
                .filter(|_| reader.is_some())
            {
                Some(embedder) => comparison = comparison.by_meaning(&embedder),
                None => return untranslated(),
            }
        }
        if let Some(own) = reader.as_ref().filter(|_| !comparison.places.is_empty())
            && self.read(own, &mut comparison).is_none()
        {
            reader = None;
        }
        let weights = reader.as_ref().map_or(signals::BY_WORDS, |reader| reader.weights);
        let (verdict, mut reasons) = comparison.ruling(weights);
        let words_only = "No model read it: only its words and figures were compared.";
        reasons.extend(reader.is_none().then(|| Reason::new("words_only", words_only)));
        let method = Some(reader.map_or_else(|| Support::WORDS.to_owned(), |reader| reader.name));
        let passages = comparison.passages(verdict);
        Judged {
            support: Support { verdict, reasons, method },
            passages,
            signals: comparison.signals,
        }
    }

    /// The place of the likeliest of these sources, if it supports the statement.
    pub fn holder(&self, statement: &str, sources: &[&Source]) -> Option<usize> {
        let language = language_of(statement, sources);
        let terms = terms::of_statement(statement, language);
        let promise = |(place, source): (usize, &&Source)| {
            let present = terms.iter().filter(|term| source.has(&term.key)).count();
            let signals = (present as f32 >= PROMISING * terms.len() as f32)
                .then(|| Comparison::by_words(statement, language, &[source]).signals)?;
            (signals.coverage >= PROMISING && !signals.lacks_figure)
                .then_some((signals.coverage + signals.closeness, place))
        };
        let (_, place) =
            sources.iter().enumerate().filter_map(promise).max_by(|a, b| a.0.total_cmp(&b.0))?;
        // Among many pages, one may well have its words by chance.
        let Judged { support, signals, .. } = self.judge(statement, &[sources[place]]);
        let is_clear = signals.entailment.map_or(signals.is_close(), |odds| odds > 0.0);
        (support.verdict == Ruling::Supported && is_clear).then_some(place)
    }

    fn reader(&self, is_english: bool) -> Option<Reader> {
        let Self { models, settings } = self;
        let of = |(model, name), weights| Reader { model, name, weights };
        let english = || Some(of(models.english_reader(settings).ok()??, signals::BY_ENGLISH));
        let multilingual =
            || Some(of(models.multilingual_reader(settings).ok()??, signals::BY_CROSS_ENCODER));
        let small = || {
            Some(of(
                (self.cross_encoder()?, settings.cross_encoder.to_string()),
                signals::BY_CROSS_ENCODER,
            ))
        };
        if is_english { english().or_else(small) } else { multilingual() }
    }

    fn cross_encoder(&self) -> Option<Arc<CrossEncoder>> {
        let Self { models, settings } = self;
        models.has_cross_encoder(settings).then(|| models.cross_encoder(settings).ok())?
    }

    /// None if the model fails.
    fn read(&self, reader: &Reader, comparison: &mut Comparison) -> Option<()> {
        let statement = comparison.statement;
        let ask =
            |model: &CrossEncoder, premise: &str| model.judge(&[(premise, statement)]).ok()?.pop();
        let entailment = ask(&reader.model, &comparison.premise())?.entailment();
        comparison.signals.entailment = Some(entailment);
        let Signals { is_translated, .. } = comparison.signals;
        if entailment < if is_translated { 0.0 } else { -3.0 } && comparison.signals.is_close() {
            let own = Some(Arc::clone(&reader.model)).filter(|model| model.tells_contradiction());
            let verdict = own
                .or_else(|| self.cross_encoder())
                .and_then(|model| ask(&model, &comparison.best()));
            comparison.signals.contradiction = verdict.map(|verdict| verdict.contradiction());
            // Across languages, other sentences distract the model more.
            let alone = verdict.filter(|_| is_translated).map_or(entailment, |it| it.entailment());
            comparison.signals.entailment = Some(entailment.max(alone));
        }
        Some(())
    }
}

fn language_of(statement: &str, sources: &[&Source]) -> Language {
    let likely = sources.iter().find_map(|source| source.language);
    let own = Language::of(statement, likely).or(likely).unwrap_or(Language::ENGLISH);
    // A few words of a language without a list may be on another's.
    if likely == Some(Language::Unlisted) && own != Language::ENGLISH {
        Language::Unlisted
    } else {
        own
    }
}

fn untranslated() -> Judged {
    let message = "Its source is in another language, which takes the multilingual models. `waybill models fetch` gets them.";
    let support = Support::unread(Ruling::Unchecked, vec![Reason::new("other_language", message)]);
    Judged { support, passages: Vec::new(), signals: Signals::default() }
}
