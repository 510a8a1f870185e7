//! Chooses the few sentences that bear on a statement.

use std::collections::BTreeMap;

use super::source::Source;
use super::terms::{Kind, Term};
use crate::Embedder;

const MOST: usize = 6;
/// Bytes of the chosen sentences, and of quoted ones. The model's time grows with them.
const ROOM: usize = 800;
const QUOTED_ROOM: usize = 1600;
/// What a term is still worth once a chosen sentence has it.
const REPEATED: f32 = 0.25;
/// What it is worth in a sentence's heading.
const IN_TOPIC: f32 = 0.6;
/// So many sentences from a chosen one, a single word in common is no accident.
const NEAR: usize = 3;
/// How much likelier the neighbour of a chosen sentence is.
const NEIGHBOUR: f32 = 1.15;
/// A sentence of this many bytes is worth half.
const HALVING: f32 = 1500.0;

/// A source's place among those of the statement, and a sentence's place in it.
pub type Place = (usize, usize);

/// Best first. Each next one is the one that adds most of the statement's rarer terms.
pub fn by_words(statement: &str, terms: &[Term], sources: &[&Source]) -> Vec<Place> {
    let total: usize = sources.iter().map(|source| source.sentences.len()).sum();
    let mut candidates = BTreeMap::<Place, Vec<(usize, f32)>>::new();
    let mut weights = Vec::new();
    for (number, term) in terms.iter().enumerate() {
        let mut count = 0;
        for (place, source) in sources.iter().enumerate() {
            for &(sentence, is_own) in source.having(&term.key) {
                count += usize::from(is_own);
                let worth = if is_own { 1.0 } else { IN_TOPIC };
                candidates.entry((place, sentence)).or_default().push((number, worth));
            }
        }
        weights.push((total as f32 / (count + 1) as f32).ln_1p());
    }
    let beside: Vec<_> = sources.iter().map(|source| source.beside(statement)).collect();
    candidates.retain(|(source, sentence), _| !beside[*source].contains(sentence));
    let written = |(source, sentence): Place| sources[source].written(sentence);
    let (mut chosen, mut used, mut is_covered) = (Vec::<Place>::new(), 0, vec![false; terms.len()]);
    while chosen.len() < MOST {
        let has_row = chosen.iter().any(|place| written(*place).contains('\t'));
        candidates.retain(|place, own| {
            let adds = |kinds: &[Kind]| {
                own.iter().any(|(it, _)| !is_covered[*it] && kinds.contains(&terms[*it].kind))
            };
            // Another row's figure says nothing of this row.
            let is_stray =
                has_row && written(*place).contains('\t') && !adds(&[Kind::Word, Kind::Name]);
            // A long page has any one common word somewhere.
            let bears = own.iter().filter(|(_, worth)| *worth > IN_TOPIC).count() > 1
                || adds(&[Kind::Name, Kind::Number]);
            let is_near = chosen.iter().any(|it| it.0 == place.0 && it.1.abs_diff(place.1) <= NEAR);
            let fits = used + written(*place).len() <= ROOM;
            chosen.is_empty()
                || (fits && (bears || is_near) && !is_stray && !chosen.contains(place))
        });
        let score = |place: &Place, own: &[(usize, f32)]| {
            let is_beside = chosen.iter().any(|it| it.0 == place.0 && it.1.abs_diff(place.1) == 1);
            // Figures tell one row from another only once its name has.
            let sum: f32 = own
                .iter()
                .map(|(term, worth)| {
                    let is_figure =
                        terms[*term].kind == Kind::Number && written(*place).contains('\t');
                    weights[*term] * worth * if is_figure { REPEATED } else { 1.0 }
                })
                .sum();
            sum * if is_beside { NEIGHBOUR } else { 1.0 }
                / (1.0 + written(*place).len() as f32 / HALVING)
        };
        let scored = candidates.iter().rev().map(|(place, own)| (score(place, own), *place));
        let Some((_, best)) = scored.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        for (term, _) in &candidates[&best] {
            weights[*term] *= REPEATED;
            is_covered[*term] = true;
        }
        used += written(best).len();
        chosen.push(best);
        if is_covered.iter().all(|it| *it) {
            break;
        }
    }
    with_quoted(chosen, sources)
}

/// For sources in another language than the statement.
pub fn by_meaning(statement: &str, sources: &[&Source], embedder: &Embedder) -> Vec<Place> {
    let Some(meant) = embedder.embed_passages(&[statement]).ok().and_then(|mut all| all.pop())
    else {
        return Vec::new();
    };
    let mut scored = Vec::new();
    for (place, source) in sources.iter().enumerate() {
        let meanings = source.meanings(embedder).iter().enumerate();
        scored.extend(
            meanings.map(|(sentence, meaning)| (meaning.cosine(&meant), (place, sentence))),
        );
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = scored.first().map_or(0.0, |(score, _)| *score);
    let near =
        scored.into_iter().take(3).filter(|(score, _)| *score > 0.35 && *score > best - 0.15);
    with_quoted(near.map(|(_, place)| place).collect(), sources)
}

/// What the model reads: the sentences in their own order, each run after its topic.
pub fn premise(places: &[Place], sources: &[&Source]) -> String {
    let mut places = places.to_vec();
    places.sort_unstable();
    let (mut pieces, mut said) = (Vec::new(), Vec::new());
    for (place, sentence) in places {
        let source = sources[place];
        let title = Some(source.title.as_str()).filter(|title| !title.is_empty());
        for topic in title.into_iter().chain(source.topic(sentence)) {
            if !said.contains(&topic) {
                said.push(topic);
                pieces.push(format!("{}:", topic.trim_end_matches(':')));
            }
        }
        if !said.contains(&source.written(sentence)) {
            said.push(source.written(sentence));
            let reading = source.aloud(sentence);
            let stop = if reading.ends_with(char::is_alphanumeric) { "." } else { "" };
            pieces.push(reading + stop);
        }
    }
    pieces.join(" ")
}

fn with_quoted(mut chosen: Vec<Place>, sources: &[&Source]) -> Vec<Place> {
    let length = |(source, sentence): &Place| sources[*source].sentences[*sentence].len();
    let mut used: usize = chosen.iter().map(length).sum();
    for (place, source) in sources.iter().enumerate().filter(|(_, source)| source.is_quoted) {
        for quoted in (0..source.sentences.len()).map(|sentence| (place, sentence)) {
            if !chosen.contains(&quoted) && used + length(&quoted) <= QUOTED_ROOM {
                used += length(&quoted);
                chosen.push(quoted);
            }
        }
    }
    chosen
}
