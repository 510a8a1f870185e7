//! Ranking on this machine: an embedding for every contender, and the cross-encoder for the few
//! that could still win. A softmax over their scores and "none of them" gives the confidences.

use std::sync::Arc;

use waybill_shared::catalogue::ranking::Method;
use waybill_shared::refusal::Refusal;

use super::contender::Contender;
use super::instruction::Instruction;
use super::language::is_english;
use super::overlap::Account;
use super::score;
use crate::{Embedder, Embedding, Models, Settings};

const SHORTLIST: usize = 8;
/// A contender this far behind seldom catches up, so it is not worth a pass of the cross-encoder.
const MARGIN: f32 = 3.0;
/// The log-odds of entailment for a typical wrong control.
const UNJUDGED: f32 = -4.0;
/// Only a whole name is certain, so a threshold of 1 acts on nothing else.
const SUREST: f32 = 0.999;

pub type Scored<'a> = Vec<(&'a Contender, f32)>;

/// The embedder for the language of an instruction and a page.
pub struct Reader {
    pub embedder: Arc<Embedder>,
    pub is_english: bool,
}

impl Reader {
    pub fn choose(
        models: &Models,
        settings: &Settings,
        instruction: &Instruction,
        contenders: &[Contender],
    ) -> Result<Self, Refusal> {
        let english = models.embedder(settings)?;
        let multilingual = match is_english(&english, instruction, contenders) {
            true => None,
            false => models.multilingual(settings)?,
        };
        Ok(Self { is_english: multilingual.is_none(), embedder: multilingual.unwrap_or(english) })
    }

    /// Each with its name's cosine with the instruction, the likeliest first.
    fn order<'a>(
        &self,
        instruction: &Instruction,
        contenders: &'a [Contender],
    ) -> Result<Scored<'a>, Refusal> {
        let asked: Vec<_> = contenders.iter().map(|one| asked_of(instruction, one)).collect();
        let pairs = asked.iter().zip(contenders).map(|(asked, one)| [&**asked, &*one.name]);
        let mut all: Scored = contenders.iter().zip(self.cosines(pairs)?).collect();
        let rough = |(one, cosine): &(&Contender, f32)| score::rough(one, *cosine);
        all.sort_by(|one, other| rough(other).total_cmp(&rough(one)));
        Ok(all)
    }

    /// Scores the shortlist by all but the cross-encoder. Best first.
    fn score<'a>(
        &self,
        instruction: &Instruction,
        mut shortlist: Scored<'a>,
    ) -> Result<Scored<'a>, Refusal> {
        // What words leave over on either side may yet be said in other words.
        let leftovers = |(one, _): &(&Contender, f32)| {
            let missing = instruction.only(one.overlap.places(Account::Missing));
            [[missing, one.name.clone()], [one.overlap.unsaid.clone(), asked_of(instruction, one)]]
        };
        let leftovers: Vec<_> = shortlist.iter().flat_map(leftovers).collect();
        let cosines = self.cosines(leftovers.iter().map(|[left, other]| [&**left, &**other]))?;
        let gap = |at: usize| if leftovers[at][0].is_empty() { 0.0 } else { 1.0 - cosines[at] };
        let weights = if self.is_english { score::ENGLISH } else { score::MULTILINGUAL };
        for (at, (one, score)) in shortlist.iter_mut().enumerate() {
            *score = weights.base
                + weights.cosine * *score
                + score::of_words(instruction, one)
                + score::UNANSWERED * gap(2 * at)
                + score::UNASKED * gap(2 * at + 1);
        }
        shortlist.sort_by(|one, other| other.1.total_cmp(&one.1));
        Ok(shortlist)
    }

    fn cosines<'a>(&self, pairs: impl Iterator<Item = [&'a str; 2]>) -> Result<Vec<f32>, Refusal> {
        let embeddings = self.embedder.embed(&pairs.flatten().collect::<Vec<_>>())?;
        Ok(embeddings.chunks(2).map(|pair: &[Embedding]| pair[0].cosine(&pair[1])).collect())
    }
}

pub fn rank<'a>(
    (models, settings): (&Models, &Settings),
    reader: &Reader,
    instruction: &Instruction,
    contenders: &'a [Contender],
) -> Result<(Scored<'a>, Method), Refusal> {
    let mut shortlist = reader.order(instruction, contenders)?;
    shortlist.truncate(SHORTLIST);
    let mut scored = reader.score(instruction, shortlist)?;
    if !reader.is_english {
        return Ok((softmax(scored), Method::Embedding));
    }
    let close = scored.iter().take_while(|(_, score)| *score >= scored[0].1 - MARGIN);
    let pairs: Vec<_> = close.map(|(one, _)| (&*one.description, &*instruction.text)).collect();
    let verdicts = models.cross_encoder(settings)?.judge(&pairs)?;
    let judged: Vec<_> = verdicts.into_iter().map(|verdict| verdict.entailment()).collect();
    let unjudged = judged.iter().copied().fold(UNJUDGED, f32::min);
    for (at, (_, score)) in scored.iter_mut().enumerate() {
        *score += score::ENTAILMENT * judged.get(at).unwrap_or(&unjudged);
    }
    Ok((softmax(scored), Method::CrossEncoder))
}

/// The likeliest first, for a ranker that reads only so many. Without a model, by words alone.
pub fn order<'a>(
    models: &Models,
    settings: &Settings,
    instruction: &Instruction,
    contenders: &'a [Contender],
) -> Vec<&'a Contender> {
    let reader = Reader::choose(models, settings, instruction, contenders);
    if let Ok(scored) = reader.and_then(|reader| reader.order(instruction, contenders)) {
        return scored.into_iter().map(|(contender, _)| contender).collect();
    }
    let mut all: Vec<_> = contenders.iter().collect();
    all.sort_by(|one, other| score::rough(other, 0.0).total_cmp(&score::rough(one, 0.0)));
    all
}

/// The instruction less the words that picked the row, which would make all its controls look right.
fn asked_of(instruction: &Instruction, one: &Contender) -> String {
    if one.overlap.shared() == 0 || one.overlap.count(Account::Place) == 0 {
        return instruction.text.clone();
    }
    let places = 0..instruction.words.len();
    instruction.only(places.filter(|at| one.overlap.words[*at] != Account::Place))
}

fn softmax(mut scored: Scored) -> Scored {
    let total: f32 = scored.iter().map(|(_, score)| score.exp()).sum::<f32>() + 1.0;
    scored.iter_mut().for_each(|(_, score)| *score = (score.exp() / total).min(SUREST));
    scored
}
