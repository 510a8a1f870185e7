//! Cuts a capture's text into passages that the gate accepts as they stand.

use std::ops::Range;

use waybill_shared::record::sentence_lengths;

use super::terms::is_unspaced;

/// In bytes. Sentences of one line are put together up to the first, and one is cut at the second.
const USUAL: usize = 500;
const LONGEST: usize = 1000;

pub fn passages(text: &str) -> Vec<Range<usize>> {
    let (mut passages, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let mut pending = 0;
        let lengths =
            if line.len() <= USUAL { vec![line.len()] } else { sentence_lengths(line, &[]) };
        for length in lengths {
            if pending + length > USUAL {
                add(&mut passages, text, start..start + pending);
                (start, pending) = (start + pending, 0);
            }
            pending += length;
        }
        add(&mut passages, text, start..start + pending);
        start += pending;
    }
    passages
}

/// Whether it is more than a menu's entry or a cell.
pub fn is_sentence(passage: &str) -> bool {
    passage.split_whitespace().nth(3).is_some()
}

fn add(passages: &mut Vec<Range<usize>>, text: &str, mut range: Range<usize>) {
    loop {
        let rest = text[range.clone()].trim_start();
        range.start = range.end - rest.len();
        if rest.is_empty() {
            return;
        }
        let length = if rest.len() > LONGEST { pause(rest) } else { rest.len() };
        passages.push(range.start..range.start + rest[..length].trim_end().len());
        range.start += length;
    }
}

/// Where to cut a long sentence: between two words if it can be, since a number goes with its neighbours.
fn pause(sentence: &str) -> usize {
    let start = &sentence[..sentence.floor_char_boundary(LONGEST)];
    let is_letter = |c: char| c.is_alphabetic() || ",;".contains(c);
    let between_words = start
        .rmatch_indices(' ')
        .map(|(at, _)| at)
        .find(|&at| start[..at].ends_with(is_letter) && start[at + 1..].starts_with(is_letter));
    let after = |is_pause: fn(char) -> bool| {
        start.rmatch_indices(is_pause).next().map(|(at, pause)| at + pause.len())
    };
    let choices = between_words.into_iter().chain(after(|c| "，、；".contains(c)));
    let mut choices = choices.chain(after(char::is_whitespace)).chain(after(is_unspaced));
    choices.find(|at| *at > LONGEST / 2).unwrap_or(start.len())
}

#[cfg(test)]
mod tests {
    use waybill_shared::gate::Index;
    use waybill_shared::text::PageText;

    use super::*;

    #[test]
    fn every_word_is_in_a_passage_and_every_passage_is_a_quote() {
        let lines = [
            "Short line.\n\n  \tIndented\t1,204.50 euros\n".to_owned(),
            "Revenue was 4.7 million, or 15 % of 10 000. Dr. Lee said so. ".repeat(40),
            "costs of -3 and 4.7 million rose by 15 % ".repeat(90),
            "東京の人口は約1400万人です。".repeat(80),
            "北京是中国的首都，人口二千万，".repeat(80),
        ];
        let page = PageText::supplied(&lines.join("\n"));
        let (text, index) = (page.text.clone(), Index::new(page));
        let passages: Vec<_> = passages(&text).into_iter().map(|range| &text[range]).collect();
        let squeezed = |text: &str| text.replace(char::is_whitespace, "");
        assert_eq!(squeezed(&passages.concat()), squeezed(&text));
        for passage in passages {
            assert!(passage.len() <= LONGEST && index.find(passage).is_ok(), "{passage}");
        }
    }
}
