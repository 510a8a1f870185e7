//! What an export would carry away, read afresh each time: to show, to approve, and before signing.

use waybill_ledger::{CaptureRow, Ledger};
use waybill_shared::digest::Sha256;
use waybill_shared::id::RunId;
use waybill_shared::person::{BundlePreview, CapturePreview, Leaving, Review};
use waybill_shared::record::{Disclosure, Extent};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::request::Ask;
use waybill_shared::wallet::{Batch, Standing};
use waybill_system::home::Home;
use waybill_system::keys::SigningKey;

use super::sites;
use crate::evidence::seal::passages_by_capture;
use crate::evidence::texts::stored_text;
use crate::evidence::{Pace, disclosed, read_run, secrets};
use crate::wallet::Wallet;

/// Bytes of whole pages that one review shows. Cited sentences are always shown.
const PAGES_ROOM: usize = 2 << 20;

pub fn of(ledger: &Ledger, home: &Home, ask: &Ask, pace: Pace) -> Result<Review, Refusal> {
    let wallet = Wallet::open(home);
    let remarks = remarks(ledger, home, ask)?;
    let leaving = match ask {
        Ask::Proof { proof, .. } if proof.claims.is_empty() => {
            return Err(Refusal::new(
                Code::InvalidInput,
                "a proof needs at least one claim",
                "Tick one, or deny the request.",
            ));
        }
        Ask::Proof { credential, proof, audience, .. } => {
            Leaving::Proofs(vec![wallet.preview(credential, &proof.claims, audience)?])
        }
        Ask::Presentation(presentation) if presentation.answers.is_empty() => {
            return Err(Refusal::new(
                Code::NotGranted,
                "the wallet cannot answer this request",
                "Dismiss it.",
            ));
        }
        Ask::Presentation(presentation) => {
            let previews = presentation.answers.iter().map(|answer| {
                wallet.preview(&answer.credential, &answer.claims, &presentation.inquiry.verifier)
            });
            Leaving::Proofs(previews.collect::<Result<_, _>>()?)
        }
        Ask::Bundle { bundle, .. } => Leaving::Bundle(Box::new(preview(
            ledger,
            home,
            &bundle.run,
            bundle.disclose.into(),
            pace,
        )?)),
        Ask::Origin { .. } | Ask::Submission(_) | Ask::Handover { .. } => {
            return Err(Refusal::new(
                Code::InvalidInput,
                "the request is not for an export",
                "Open the popup again.",
            ));
        }
    };
    let digest = Sha256::of(serde_json::json!([ask, leaving]).to_string());
    Ok(Review { digest, leaving, remarks })
}

/// It refuses for a credential that its issuer has taken back.
fn remarks(ledger: &Ledger, home: &Home, ask: &Ask) -> Result<Vec<String>, Refusal> {
    let (wallet, mut remarks) = (Wallet::open(home), Vec::new());
    for id in ask.credentials() {
        match wallet.check_status(id, &sites::named(ledger, home)?, Wallet::RECENT)? {
            Some(standing) if standing.state.is_taken_back() => {
                return Err(Refusal::new(
                    Code::CredentialRefused,
                    format!("the credential was {standing}"),
                    "Deny the request, and ask the issuer for a new credential.",
                ));
            }
            Some(Standing { reason: Some(why), .. }) => remarks
                .push(format!("Waybill cannot tell whether the credential is revoked: {why}.")),
            _ => {}
        }
        remarks.extend(wallet.listed(id)?.batch.and_then(Batch::warning));
    }
    remarks.dedup();
    Ok(remarks)
}

pub fn preview(
    ledger: &Ledger,
    home: &Home,
    run: &RunId,
    extent: Extent,
    pace: Pace,
) -> Result<BundlePreview, Refusal> {
    let (claims, all, plan) =
        read_run(ledger, run, |tx| Ok((tx.claims(run)?, tx.captures(run)?, tx.plan(run)?)))?;
    let (claims, unshown): (Vec<_>, Vec<_>) =
        claims.into_iter().map(|row| row.claim).partition(|claim| extent.shows(claim));
    let cited = passages_by_capture(claims.iter());
    let (mut captures, mut room) = (Vec::new(), PAGES_ROOM);
    let total = all.len();
    for CaptureRow { id, provenance, .. } in all {
        captures.push(match (extent.disclosure(), cited.get(&id)) {
            (Disclosure::Cited, None) => continue,
            (Disclosure::Cited, Some(quoted)) => {
                let passages = read_run(ledger, run, |tx| disclosed::excerpts(tx, &id, quoted))?;
                CapturePreview { provenance, passages, unshown: 0, files: Vec::new(), resources: 0 }
            }
            (Disclosure::Full, _) => {
                let (text, files) =
                    read_run(ledger, run, |tx| Ok((stored_text(tx, &id)?, tx.artifacts(&id)?)))?;
                let mut text = text.unwrap_or_default();
                let unshown = text.split_off(text.floor_char_boundary(room)).len();
                room -= text.len();
                CapturePreview {
                    provenance,
                    passages: vec![text],
                    unshown,
                    files,
                    resources: read_run(ledger, run, |tx| Ok(tx.resource_names(&id)?.len()))?,
                }
            }
        });
    }
    let signer = SigningKey::load(home)?.signer().fingerprint();
    let secrets = secrets::scan(ledger, run, extent, pace)?;
    let answer = read_run(ledger, run, |tx| Ok(tx.answer(run)?))?;
    Ok(BundlePreview {
        signer,
        withheld: total - captures.len(),
        withheld_claims: unshown.len(),
        claims,
        captures,
        plan,
        answer,
        secrets,
    })
}
