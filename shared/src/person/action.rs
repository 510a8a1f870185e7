//! What the popup and the library ask of the host.

use serde::{Deserialize, Serialize};

use crate::act::Attachment;
use crate::digest::Sha256;
use crate::id::{CaptureId, ClaimId, CredentialId, RequestId, RunId, SessionId};
use crate::net::{Origin, Pattern};
use crate::openid::Offered;
use crate::record::{Extent, Warning};
use crate::request::Choice;
use crate::session::{Access, Surface};
use crate::tab::BrowserTab;
use crate::wallet::Marks;

/// Something that the person does. Unless its comment names an answer, that is `null`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Adds a site, or changes it.
    Allow {
        pattern: Pattern,
        access: Access,
        wallet: bool,
    },
    Disallow {
        pattern: Pattern,
    },
    /// Answers the `Review` of an export, as `choice` narrows it.
    Review {
        request: RequestId,
        choice: Choice,
    },
    Approve {
        request: RequestId,
        digest: Sha256,
        choice: Choice,
    },
    /// Turns a request down, or revokes its grant.
    Deny {
        request: RequestId,
    },
    /// Gives a session a tab, and with it the origin that the person sees in it.
    Share {
        session: SessionId,
        tab: BrowserTab,
        origin: Origin,
    },
    Unshare {
        tab: BrowserTab,
    },
    /// Takes back an origin that one session was let read.
    Ungrant {
        session: SessionId,
        origin: Origin,
    },
    /// Takes back an `Allowance`.
    AskAgain {
        allowance: i64,
    },
    /// Gives a session a file that it may upload.
    Attach {
        session: SessionId,
        file: Attachment,
    },
    Detach {
        session: SessionId,
        name: String,
    },
    Stop {
        session: SessionId,
    },
    Renew {
        session: SessionId,
    },
    /// Captures a tab, and claims the quote if there is one. Answers [`Cited`].
    Cite {
        tab: BrowserTab,
        origin: Origin,
        /// That of the frame in which the quote is selected, which is then read too.
        #[serde(default)]
        frame: Option<Origin>,
        quote: Option<String>,
        statement: Option<String>,
    },
    /// Answers `Destinations`.
    Destinations,
    /// Has the next capture by hand join this run, or with none, start one.
    CaptureInto {
        run: Option<RunId>,
    },
    RenameProfile {
        name: String,
    },
    DismissEvictions,
    /// Answers some `RunSummary`s, newest first.
    Runs {
        skip: u32,
    },
    /// Answers `RunDetail`.
    Run {
        run: RunId,
    },
    NameRun {
        run: RunId,
        name: String,
    },
    /// As `CaptureInto`.
    Resume {
        run: RunId,
    },
    /// Answers the `CaptureText` around an offset.
    Text {
        capture: CaptureId,
        at: usize,
    },
    /// Claims words of a capture's text. Answers [`Cited`].
    CiteText {
        capture: CaptureId,
        quote: String,
        at: Option<usize>,
        statement: String,
    },
    Withdraw {
        claim: ClaimId,
    },
    RemoveCapture {
        capture: CaptureId,
    },
    /// Answers `Copies`.
    Copies {
        run: RunId,
    },
    /// Answers `PublicKey`.
    Key,
    /// Writes the page that verifies bundles. Answers its path.
    SaveVerifier,
    /// Answers some `Hit`s of every workspace, best first, each with its passage's range in its capture.
    Search {
        words: String,
        skip: u32,
    },
    /// Answers `Stats`.
    Stats,
    /// Answers a PNG in base64.
    Screenshot {
        capture: CaptureId,
    },
    /// Answers some `LogLine`s, newest first.
    Log {
        refused: bool,
        /// Only the lines that have all of them.
        #[serde(default)]
        words: String,
        before: Option<i64>,
    },
    /// Answers the `BundlePreview` of what `Save` would write.
    Preview {
        run: RunId,
        extent: Extent,
    },
    /// Seals the run if need be, and writes its bundle. Answers `Saved`.
    Save {
        run: RunId,
        extent: Extent,
        as_archive: bool,
        /// How many captures and claims the person was shown.
        shown: Option<(usize, usize)>,
    },
    Delete {
        run: RunId,
    },
    /// Checks a written answer in a new run, whose id is the answer.
    Check {
        document: String,
        /// Pages of the standing list load in the person's own browser.
        with_logins: bool,
    },
    /// Copies runs into a new one, whose id is the answer.
    Join {
        runs: Vec<RunId>,
    },
    /// Answers the wallet's `Listing`.
    Wallet,
    /// Answers the public JWK of a fresh holder key, as text.
    NewHolderKey,
    ImportCredential {
        text: String,
    },
    /// Answers what is [`Offered`].
    LookAtOffer {
        uri: String,
    },
    Receive {
        offered: Box<Offered>,
        code: Option<String>,
    },
    CheckStatus {
        credential: CredentialId,
    },
    MarkCredential {
        credential: CredentialId,
        marks: Marks,
    },
    RemoveCredential {
        credential: CredentialId,
    },
}

impl Action {
    /// The only page from which it is taken.
    pub fn surface(&self) -> Surface {
        match self {
            Self::Runs { .. }
            | Self::Run { .. }
            | Self::NameRun { .. }
            | Self::Resume { .. }
            | Self::Text { .. }
            | Self::CiteText { .. }
            | Self::Withdraw { .. }
            | Self::RemoveCapture { .. }
            | Self::Copies { .. }
            | Self::Key
            | Self::SaveVerifier
            | Self::Search { .. }
            | Self::Stats
            | Self::Screenshot { .. }
            | Self::Log { .. }
            | Self::Preview { .. }
            | Self::Save { .. }
            | Self::Delete { .. }
            | Self::Join { .. }
            | Self::Check { .. }
            | Self::Wallet
            | Self::NewHolderKey
            | Self::ImportCredential { .. }
            | Self::LookAtOffer { .. }
            | Self::Receive { .. }
            | Self::CheckStatus { .. }
            | Self::MarkCredential { .. }
            | Self::RemoveCredential { .. } => Surface::Library,
            _ => Surface::Popup,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cited {
    pub run: RunId,
    pub capture: CaptureId,
    pub claim: Option<ClaimId>,
    pub warnings: Vec<Warning>,
}
