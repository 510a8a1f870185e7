//! What is measured of a statement, and the decision that follows from it.

/// In a logistic regression over [`Signals::values`]. `docs/checking.md` says how they are fitted.
#[derive(Clone, Copy, Debug)]
pub struct Weights(pub [f32; Signals::COUNT]);

pub const BY_WORDS: Weights = Weights([-1.87, 0.0, 3.49, -1.38]);
/// Also for the multilingual reader, which has the same three labels.
pub const BY_CROSS_ENCODER: Weights = Weights([-1.57, 0.10, 3.13, -1.29]);
pub const BY_ENGLISH: Weights = Weights([-1.91, 0.11, 3.86, -1.10]);

/// Log-odds of entailment from which a paraphrase needs none of the source's words.
const ENTAILED: f32 = 1.5;
/// Log-odds from which a sentence says otherwise.
const CONTRADICTED: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Signals {
    /// The log-odds that the passages entail it. None without a model.
    pub entailment: Option<f32>,
    /// The log-odds that the best passage contradicts it, where that was asked.
    pub contradiction: Option<f32>,
    /// The share of its terms that the passages have.
    pub coverage: f32,
    /// The share that the best passage has.
    pub closeness: f32,
    pub terms: usize,
    /// The passages lack one of its figures.
    pub lacks_figure: bool,
    /// The sources lack one of its names.
    pub lacks_name: bool,
    /// It has a word like "always" that the passages lack.
    pub adds_absolute: bool,
    /// Either it or the best passage has a negation, and the other has none.
    pub flips_negation: bool,
    /// The best passage is a table's row.
    pub is_of_row: bool,
    /// It is in another language than its sources, so its words say nothing.
    pub is_translated: bool,
}

impl Signals {
    pub const COUNT: usize = 4;

    pub fn values(&self) -> [f32; Self::COUNT] {
        [1.0, self.entailment.unwrap_or(0.0), self.coverage, self.lacks_name.into()]
    }

    pub fn odds(&self, weights: Weights) -> f32 {
        self.values().iter().zip(weights.0).map(|(value, weight)| value * weight).sum()
    }

    pub fn is_supported(&self, weights: Weights) -> bool {
        self.settled().unwrap_or_else(|| self.odds(weights) > 0.0)
    }

    /// Whether it is supported, where that takes no weighing.
    pub fn settled(&self) -> Option<bool> {
        let terms = self.terms as f32;
        match self.entailment {
            _ if self.lacks_figure || self.is_contradicted() => Some(false),
            Some(entailment) if self.is_translated => Some(entailment > 0.0),
            Some(entailment) if entailment > ENTAILED && !self.lacks_name => Some(true),
            // A row says all that it has to say.
            Some(entailment) if self.is_of_row && entailment < -1.0 => Some(false),
            // A model doubts most long statements, which draw on a whole page. Its doubt counts where
            // a statement is short, or one sentence has nearly all its words.
            Some(entailment) => {
                (entailment < 8.0 * self.closeness - 0.6 * terms - 4.0).then_some(false)
            }
            None => {
                // A long page has the few words of any short statement somewhere.
                let is_scattered = self.closeness < 1.0 - 0.075 * terms;
                (is_scattered || self.adds_absolute || (self.flips_negation && self.is_close()))
                    .then_some(false)
            }
        }
    }

    /// Whether the best passage is about the same thing, so that it could contradict the statement.
    pub(super) fn is_close(&self) -> bool {
        self.closeness >= 0.6 || self.is_translated
    }

    pub(super) fn is_contradicted(&self) -> bool {
        self.contradiction.is_some_and(|odds| odds > CONTRADICTED)
    }
}
