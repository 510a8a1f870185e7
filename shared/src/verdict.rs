//! What verifying a bundle answers. `docs/bundle-format.md` explains each cause.

use schemars::JsonSchema;
use serde::Serialize;

use crate::digest::Sha256;
use crate::record::{Disclosure, Tally, Warning};
use crate::spelling::shown_as_serialized;
use crate::text::shorten;

/// Three answers, kept apart: intact, signed by whom, quotes grounded.
#[derive(Default, Serialize, JsonSchema)]
pub struct Verdict {
    /// Intact, grounded, and signed by a trusted key.
    pub ok: bool,
    /// The bundle's format number. Null if it could not be read.
    pub format: Option<u32>,
    /// The files are those that were sealed and signed, by whichever key.
    pub intact: bool,
    pub signer: SignerVerdict,
    /// The hash that stands for the run. Null if the seal could not be read.
    pub root: Option<Sha256>,
    /// How much of the run the bundle shows. Null if that could not be read.
    pub disclosure: Option<Disclosure>,
    pub claims: ClaimCounts,
    /// The signer's verdicts on whether the claims' quotes support them. They are not worked out again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub support: Option<Tally>,
    /// The same for the statements of a written answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<Tally>,
    pub captures: CaptureCounts,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<Logged>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timestamp: Option<Stamped>,
    /// What is odd, and fails no check: a seal dated before its captures, or in the future.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<Warning>,
    /// Entries that archivers add, which no signature covers.
    pub ignored: Vec<String>,
    /// What is wrong, most basic first. Many of one cause are cut to a few and a count.
    pub problems: Vec<Problem>,
}

/// Who signed the bundle.
#[derive(Default, Serialize, JsonSchema)]
pub struct SignerVerdict {
    /// As `ssh-keygen -l` prints it. Null without a valid signature.
    pub fingerprint: Option<String>,
    /// The key is the one that was given, or else one that the user trusts.
    pub trusted: bool,
    /// The key that sealed the run, when another signed the bundle, as after a rotation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sealed_by: Option<String>,
}

/// The run's claims. Withdrawn ones count only in `withdrawn`.
#[derive(Default, Serialize, JsonSchema)]
pub struct ClaimCounts {
    pub total: usize,
    /// How many have every quote in its capture.
    pub grounded: usize,
    /// How many carry a warning.
    pub warned: usize,
    pub withdrawn: usize,
    /// How many of the withdrawn ones the bundle only counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub withheld: Option<usize>,
    /// How many were held to a lens's rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lensed: Option<usize>,
}

/// The run's captures.
#[derive(Default, Serialize, JsonSchema)]
pub struct CaptureCounts {
    pub total: u64,
    /// How many the seal counts and the bundle does not show.
    pub withheld: u64,
}

/// The seal's place in its signer's own log.
#[derive(Serialize, JsonSchema)]
pub struct Logged {
    /// From 0.
    pub index: u64,
    /// How many seals the log had then.
    pub size: u64,
}

/// An authority's word on when the seal existed.
#[derive(Serialize, JsonSchema)]
pub struct Stamped {
    /// In RFC 3339.
    pub time: String,
    /// Without a root certificate, only the token's own word is known.
    pub checked: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Problem {
    pub code: Cause,
    pub message: String,
}

/// What is wrong with a bundle, most basic first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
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

shown_as_serialized!(Cause);

impl Cause {
    pub fn because(self, message: impl AsRef<str>) -> Problem {
        Problem { code: self, message: shorten(message.as_ref(), 240) }
    }
}

impl Verdict {
    /// What `waybill verify` exits with.
    pub fn exit_code(&self) -> u8 {
        match self.problems.first().map(|problem| problem.code) {
            None => 0,
            Some(Cause::Unreadable | Cause::NotABundle) => 2,
            Some(Cause::UntrustedSigner) => 3,
            Some(_) => 1,
        }
    }
}
