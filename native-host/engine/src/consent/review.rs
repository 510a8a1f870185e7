//! What an export would carry away, read afresh each time: to show, to approve, and before signing.

use waybill_ledger::Ledger;
use waybill_shared::digest::Sha256;
use waybill_shared::id::RunId;
use waybill_shared::person::{BundlePreview, CapturePreview, Leaving, Review};
use waybill_shared::record::{CaptureRecord, Contents, Disclosure};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::request::Ask;
use waybill_system::home::Home;
use waybill_system::keys::SigningKey;
use waybill_verifier::sentences::SentenceTree;

use crate::evidence::seal::passages_by_capture;
use crate::evidence::texts::stored_text;
use crate::evidence::{Pace, damaged, read_run, secrets};
use crate::wallet::Wallet;

/// Bytes of whole pages that one review shows. Cited sentences are always shown.
const PAGES_ROOM: usize = 2 << 20;

pub fn of(ledger: &Ledger, home: &Home, ask: &Ask, pace: Pace) -> Result<Review, Refusal> {
    let leaving = match ask {
        Ask::Proof { proof, .. } if proof.claims.is_empty() => {
            return Err(Refusal::new(
                Code::InvalidInput,
                "a proof needs at least one claim",
                "Tick one, or deny the request.",
            ));
        }
        Ask::Proof { credential, proof, .. } => {
            Leaving::Proof(Box::new(Wallet::open(home).preview(credential, &proof.claims)?))
        }
        Ask::Bundle { bundle, .. } => {
            Leaving::Bundle(Box::new(preview(ledger, home, &bundle.run, bundle.disclose, pace)?))
        }
        Ask::Origin { .. } | Ask::Submission(_) => {
            return Err(Refusal::new(
                Code::InvalidInput,
                "the request is not for an export",
                "Open the popup again.",
            ));
        }
    };
    let digest = Sha256::of(serde_json::json!([ask, leaving]).to_string());
    Ok(Review { digest, leaving })
}

fn preview(
    ledger: &Ledger,
    home: &Home,
    run: &RunId,
    disclosure: Disclosure,
    pace: Pace,
) -> Result<BundlePreview, Refusal> {
    let (claims, leaves, plan) =
        read_run(ledger, run, |tx| Ok((tx.claims(run)?, tx.leaves(run)?, tx.plan(run)?)))?;
    let claims: Vec<_> = claims.into_iter().map(|row| row.claim).collect();
    let cited = passages_by_capture(claims.iter());
    let (mut captures, mut room) = (Vec::new(), PAGES_ROOM);
    for leaf in &leaves {
        let CaptureRecord { id, provenance, .. } =
            serde_json::from_str(&leaf.record).map_err(|_| damaged(run))?;
        let contents: Contents = serde_json::from_str(&leaf.contents).map_err(|_| damaged(run))?;
        let text =
            || read_run(ledger, run, |tx| stored_text(tx, &id)).map(Option::unwrap_or_default);
        captures.push(match (disclosure, cited.get(&id)) {
            (Disclosure::Cited, None) => continue,
            (Disclosure::Cited, Some(quoted)) => {
                let text = text()?;
                let tree = SentenceTree::new(&text, contents.seed, &contents.sentence_lengths)
                    .ok_or_else(|| damaged(&id))?;
                let sentences = tree.disclose(quoted.iter().map(|passage| passage.range()));
                let passages = sentences.into_iter().map(|sentence| sentence.text).collect();
                CapturePreview { provenance, passages, unshown: 0, files: Vec::new() }
            }
            (Disclosure::Full, _) => {
                let mut text = text()?;
                let unshown = text.split_off(text.floor_char_boundary(room)).len();
                room -= text.len();
                CapturePreview {
                    provenance,
                    passages: vec![text],
                    unshown,
                    files: contents.artifacts,
                }
            }
        });
    }
    let signer = SigningKey::load(home)?.signer().fingerprint();
    let secrets = secrets::scan(ledger, run, disclosure, pace)?;
    Ok(BundlePreview {
        signer,
        withheld: leaves.len() - captures.len(),
        claims,
        captures,
        plan,
        secrets,
    })
}
