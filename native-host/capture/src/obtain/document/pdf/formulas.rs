//! Finds the formulas in a paragraph. A PDF does not say where one starts or ends.

use std::ops::Range;

/// Each stretch of terms and operators that has some sign of mathematics.
pub fn stretches(text: &str) -> Vec<Range<usize>> {
    let mut start = 0;
    let place = |word| {
        let at = start;
        start += str::len(word) + 1;
        (at, word)
    };
    let words: Vec<_> = text.split(' ').map(place).collect();
    let stretch = |run: &[(usize, &str)]| {
        let is_operand = |(_, word): &&(usize, &str)| !word.chars().all(is_operator);
        let ((start, _), (at, last)) =
            (run.iter().find(is_operand)?, run.iter().rfind(is_operand)?);
        let range = *start..at + last.len();
        is_mathematical(&text[range.clone()]).then(|| without_aside(text, range))
    };
    words.chunk_by(|(_, one), (_, next)| binds(one, next)).filter_map(stretch).collect()
}

fn binds(one: &str, next: &str) -> bool {
    let is_tied = one.ends_with(is_operator)
        || next.starts_with(is_operator)
        || (is_mathematical(one) && is_mathematical(next))
        || (one.starts_with(['(', '[']) && !one.ends_with([')', ']']) && is_mathematical(next));
    is_tied && is_term(one) && is_term(next) && !one.ends_with([',', '.', ';', ':'])
}

/// Brackets around all of it belong to the sentence, as in "(n = 120)".
fn without_aside(text: &str, range: Range<usize>) -> Range<usize> {
    let own = text[range.clone()].trim_end_matches([',', '.', ';', ':']);
    let surplus = own.matches('(').count() as isize - own.matches(')').count() as isize;
    let is_bracketed = surplus == 0 && own.find(')') == Some(own.len().saturating_sub(1));
    let opens = own.starts_with('(') && (surplus > 0 || is_bracketed);
    let closes = own.ends_with(')') && (surplus < 0 || (opens && is_bracketed));
    range.start + usize::from(opens)..range.start + own.len() - usize::from(closes)
}

/// Anything but a plain word.
fn is_term(word: &str) -> bool {
    let mut spelt = word.split(|c: char| !c.is_alphabetic() || is_letter_of_formula(c));
    word.contains(is_letter_of_formula) || spelt.all(|letters| letters.chars().count() < 3)
}

fn is_mathematical(text: &str) -> bool {
    let is_sign = |c| is_letter_of_formula(c) || is_operator(c) || "^⁻".contains(c);
    text.contains(is_sign) && text.split(' ').all(is_term)
}

fn is_operator(c: char) -> bool {
    matches!(c, '=' | '<' | '>' | '+' | '×' | '±' | '·' | '\u{2200}'..='\u{22ff}')
}

fn is_letter_of_formula(c: char) -> bool {
    matches!(c, '\u{1d400}'..='\u{1d7ff}')
}

#[cfg(test)]
mod tests {
    /// `{…}` is a formula.
    #[test]
    fn a_formula_reaches_as_far_as_its_operators_bind() {
        for marked in [
            "The flux is {q = −k∇T}, and the number is {𝜈/𝛼}.",
            "So {(a + b)^(−1/2) ≤ (c)} holds in {[W m⁻¹ K⁻¹]} too.",
            "A {5 × 3} grid ({n = 120}) of {lim_(𝑛→∞) 𝑥 = 0}, in 2019.",
            "Price = 5 dollars, and/or 10 km/h on 1/2/2020 in all.",
        ] {
            let mut text = marked.replace(['{', '}'], "");
            for range in super::stretches(&text).into_iter().rev() {
                text.insert(range.end, '}');
                text.insert(range.start, '{');
            }
            assert_eq!(text, marked);
        }
    }
}
