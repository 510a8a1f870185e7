//! What `verify` answers.

use serde::Serialize;
use waybill_shared::digest::Sha256;
use waybill_shared::record::Disclosure;
use waybill_shared::refusal::shorten;

use super::time::{Logged, Stamped};

/// With these, a verdict always fits into a tool's result.
const MAX_PROBLEMS: usize = 20;
pub(super) const MAX_IGNORED: usize = 12;

/// Three answers, kept apart: intact, signed by whom, quotes grounded.
#[derive(Default, Serialize)]
pub struct Verdict {
    pub ok: bool,
    pub format: Option<u32>,
    pub intact: bool,
    pub signer: SignerVerdict,
    pub root: Option<Sha256>,
    pub disclosure: Option<Disclosure>,
    pub claims: ClaimCounts,
    pub captures: CaptureCounts,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<Logged>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timestamp: Option<Stamped>,
    /// Entries that archivers add, which no signature covers.
    pub ignored: Vec<String>,
    pub problems: Vec<Problem>,
}

#[derive(Default, Serialize)]
pub struct SignerVerdict {
    /// None without a valid signature.
    pub fingerprint: Option<String>,
    pub trusted: bool,
    /// The key that sealed the run, when another signed the bundle, as after a rotation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sealed_by: Option<String>,
}

/// Withdrawn claims count only in `withdrawn`.
#[derive(Default, Serialize)]
pub struct ClaimCounts {
    pub total: usize,
    pub grounded: usize,
    pub warned: usize,
    pub withdrawn: usize,
    /// How many were held to a lens's rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lensed: Option<usize>,
}

#[derive(Default, Serialize)]
pub struct CaptureCounts {
    pub total: u64,
    pub withheld: u64,
}

#[derive(Debug, Serialize)]
pub struct Problem {
    pub code: Cause,
    pub message: String,
}

/// What is wrong with a bundle, most basic first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Unreadable,
    NotABundle,
    Truncated,
    DamagedArchive,
    DuplicateName,
    UnsafeName,
    TooLarge,
    NewerFormat,
    SignatureMissing,
    SignatureInvalid,
    FileMissing,
    FileChanged,
    FileExtra,
    Malformed,
    ClaimChanged,
    CaptureChanged,
    SealInvalid,
    DerivationMismatch,
    LogInvalid,
    TimestampInvalid,
    PassageNotFound,
    LensUnmet,
    TimestampUntrusted,
    UntrustedSigner,
}

impl Cause {
    pub(super) fn because(self, message: impl AsRef<str>) -> Problem {
        Problem { code: self, message: shorten(message.as_ref(), 240) }
    }
}

impl Verdict {
    pub fn exit_code(&self) -> u8 {
        match self.problems.first().map(|problem| problem.code) {
            None => 0,
            Some(Cause::Unreadable | Cause::NotABundle) => 2,
            Some(Cause::UntrustedSigner) => 3,
            Some(_) => 1,
        }
    }

    /// Draws the conclusions from `problems`, keeping the first few of each cause.
    pub(super) fn conclude(mut self, mut problems: Vec<Problem>) -> Self {
        problems.sort_by_key(|problem| problem.code);
        self.ok = problems.is_empty();
        self.intact = problems.iter().all(|problem| problem.code >= Cause::PassageNotFound);
        let causes = problems.chunk_by(|a, b| a.code == b.code).count();
        let share = (MAX_PROBLEMS / causes.max(1)).max(2);
        for alike in problems.chunk_by(|a, b| a.code == b.code) {
            let shown = if alike.len() > share { share - 1 } else { share };
            self.problems.extend(
                alike.iter().take(shown).map(|problem| problem.code.because(&problem.message)),
            );
            if alike.len() > share {
                self.problems.push(
                    alike[0].code.because(format!("and {} more like that", alike.len() - shown)),
                );
            }
        }
        self
    }
}

/// A name from a bundle, made safe to print.
pub(super) fn shown(name: &str) -> String {
    shorten(&name.escape_debug().to_string(), 120)
}
