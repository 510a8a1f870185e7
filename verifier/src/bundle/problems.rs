//! Keeps a verdict small and safe to print, whatever a bundle holds.

use waybill_shared::text::shorten;
use waybill_shared::verdict::{Cause, Problem, Verdict};

/// With these, a verdict always fits into a tool's result.
const MAX_PROBLEMS: usize = 20;
pub(super) const MAX_IGNORED: usize = 12;

/// Draws the conclusions from `problems`, keeping the first few of each cause.
pub(super) fn conclude(mut verdict: Verdict, mut problems: Vec<Problem>) -> Verdict {
    problems.sort_by_key(|problem| problem.code);
    verdict.ok = problems.is_empty();
    verdict.intact = problems.iter().all(|problem| problem.code >= Cause::PassageNotFound);
    let causes = problems.chunk_by(|a, b| a.code == b.code).count();
    let share = (MAX_PROBLEMS / causes.max(1)).max(2);
    for alike in problems.chunk_by(|a, b| a.code == b.code) {
        let kept = if alike.len() > share { share - 1 } else { alike.len() };
        let more =
            (kept < alike.len()).then(|| format!("and {} more like that", alike.len() - kept));
        let messages = alike[..kept].iter().map(|problem| &problem.message).chain(&more);
        verdict.problems.extend(messages.map(|message| alike[0].code.because(message)));
    }
    verdict
}

/// A name from a bundle, made safe to print.
pub(super) fn shown(name: &str) -> String {
    shorten(&name.escape_debug().to_string(), 120)
}

/// Whether a verdict may name what a folder's listing finds. An agent can give any folder, and
/// must not learn what the person keeps there.
#[derive(Clone, Copy, Default)]
pub(super) enum Names {
    #[default]
    Shown,
    Withheld,
}

impl Names {
    pub fn show(self, name: &str) -> String {
        match self {
            Self::Shown => shown(name),
            Self::Withheld => "[name withheld]".to_owned(),
        }
    }
}
