//! Ranking on this machine: an embedding for every contender, and the cross-encoder for the few
//! that could still win. A softmax over their scores and "none of them" gives the confidences.
//!
//! The weights are a logistic fit to `tests/cases/grounding.jsonl` and `grounding-forms.jsonl`.

use waybill_shared::catalogue::ranking::Method;
use waybill_shared::refusal::Refusal;

use super::contender::Contender;
use super::instruction::{Instruction, Mention};
use super::words::Word;
use crate::{Embedder, Models, Settings};

const COSINE: f32 = 10.9;
const ENTAILMENT: f32 = 0.96;
const OBJECT: f32 = 3.4;
const MARKED: f32 = 1.0;
const LEAVES_A_NAME: f32 = -1.5;
const UNUSUAL: f32 = -4.2;
const NONE: f32 = 1.9;
/// The cross-encoder reads only English, so other languages go by the embedding alone.
const NONE_WITHOUT_ENTAILMENT: f32 = 4.6;

const SHORTLIST: usize = 5;
/// A contender this far behind seldom catches up, so it is not worth a pass of the cross-encoder.
const MARGIN: f32 = 2.0;
/// The log-odds of entailment for a typical wrong control.
const UNJUDGED: f32 = -4.0;

pub type Scored<'a> = Vec<(&'a Contender, f32)>;

pub fn rank<'a>(
    models: &Models,
    settings: &Settings,
    instruction: &Instruction,
    contenders: &'a [Contender],
) -> Result<(Scored<'a>, Method), Refusal> {
    let (mut scored, is_english) = by_embedding(models, settings, instruction, contenders)?;
    scored.truncate(SHORTLIST);
    if !is_english {
        return Ok((softmax(scored, NONE_WITHOUT_ENTAILMENT), Method::Embedding));
    }
    let close = scored.iter().take_while(|(_, score)| *score >= scored[0].1 - MARGIN);
    let pairs: Vec<_> = close.map(|(one, _)| (&*one.description, &*instruction.text)).collect();
    let verdicts = models.cross_encoder(settings)?.judge(&pairs)?;
    let judged: Vec<_> = verdicts.into_iter().map(|verdict| verdict.entailment()).collect();
    let unjudged = judged.iter().copied().fold(UNJUDGED, f32::min);
    for (at, (_, score)) in scored.iter_mut().enumerate() {
        *score += ENTAILMENT * judged.get(at).unwrap_or(&unjudged);
    }
    Ok((softmax(scored, NONE), Method::CrossEncoder))
}

/// The likeliest first, for a ranker that reads only so many. Without a model, by shared words.
pub fn order<'a>(
    models: &Models,
    settings: &Settings,
    instruction: &Instruction,
    contenders: &'a [Contender],
) -> Vec<&'a Contender> {
    if let Ok((scored, _)) = by_embedding(models, settings, instruction, contenders) {
        return scored.into_iter().map(|(contender, _)| contender).collect();
    }
    let mut all: Vec<_> = contenders.iter().collect();
    all.sort_by_key(|contender| std::cmp::Reverse((contender.mention, contender.shared)));
    all
}

/// Best first, and whether they were read as English.
fn by_embedding<'a>(
    models: &Models,
    settings: &Settings,
    instruction: &Instruction,
    contenders: &'a [Contender],
) -> Result<(Scored<'a>, bool), Refusal> {
    let english = models.embedder(settings)?;
    let multilingual = match is_english(&english, instruction, contenders) {
        true => None,
        false => models.multilingual(settings)?,
    };
    let is_english = multilingual.is_none();
    // The grammar that finds an instruction's object is English too.
    let object = if is_english { Mention::Object } else { Mention::InPassing };
    // Against a control that is named outright, one without a word in common has no chance.
    let is_named = contenders.iter().any(|contender| contender.mention >= Mention::Object);
    let has_chance = |one: &&Contender| !is_named || one.shared > 0 || one.mention >= object;
    let contenders: Vec<_> = contenders.iter().filter(has_chance).collect();

    let names = contenders.iter().map(|contender| contender.name.as_str());
    let texts: Vec<_> = [instruction.text.as_str()].into_iter().chain(names).collect();
    let embeddings = multilingual.unwrap_or(english).embed(&texts)?;
    let score = |(contender, embedding): (&'a Contender, _)| {
        let signs = [
            (contender.mention >= object, OBJECT),
            (contender.mention >= Mention::Marked, MARKED),
            (contender.leaves_a_name, LEAVES_A_NAME),
            (contender.is_unusual, UNUSUAL),
        ];
        let signs: f32 = signs.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum();
        (contender, signs + COSINE * embeddings[0].cosine(embedding))
    };
    let mut scored: Scored = contenders.into_iter().zip(&embeddings[1..]).map(score).collect();
    scored.sort_by(|one, other| other.1.total_cmp(&one.1));
    Ok((scored, is_english))
}

/// Whether the English vocabulary has most words whole, both of the page and of the instruction.
/// Short words are in every language.
fn is_english(english: &Embedder, instruction: &Instruction, contenders: &[Contender]) -> bool {
    let share = |words: &[Word]| {
        let words = words.iter().filter(|word| !word.is_number()).map(Word::as_str);
        let telling = words.filter(|word| word.len() > 3 || !word.is_ascii());
        mean(telling.map(|word| f32::from(word.is_ascii() && english.knows(word))))
    };
    let page = mean(contenders.iter().filter_map(|contender| share(&contender.words)));
    page.is_none_or(|share| share > 0.52)
        && share(&instruction.words).is_none_or(|share| share >= 0.5)
}

fn mean(numbers: impl Iterator<Item = f32>) -> Option<f32> {
    let (count, sum) = numbers.fold((0.0, 0.0), |(count, sum), one| (count + 1.0, sum + one));
    (count > 0.0).then_some(sum / count)
}

fn softmax(mut scored: Scored, none: f32) -> Scored {
    let total: f32 = scored.iter().map(|(_, score)| score.exp()).sum::<f32>() + none.exp();
    scored.iter_mut().for_each(|(_, score)| *score = score.exp() / total);
    scored
}
