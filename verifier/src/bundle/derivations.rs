//! Checks what a bundle's records say was made from what, wherever it holds both ends.

use std::collections::HashMap;

use waybill_shared::id::CaptureId;
use waybill_shared::record::{Artifact, BundleIndex, CaptureRecord, Contents, Disclosure, Recipe};
use waybill_shared::verdict::Cause;

use super::bag::Bag;
use super::layout::{CAPTURES, CONTENTS, RECORD};
use super::problems::shown;
use crate::derive::{Method, tls};

struct Capture {
    folder: String,
    source: Option<CaptureId>,
    artifacts: HashMap<String, Artifact>,
}

/// For a bag whose records and files are those that were sealed.
pub(super) fn check(bag: &mut Bag, index: &BundleIndex) -> Option<()> {
    if index.disclosure != Disclosure::Full || !bag.problems.is_empty() {
        return None;
    }
    let (mut captures, mut order) = (HashMap::new(), Vec::new());
    for entry in &index.captures {
        let folder = format!("{CAPTURES}{}/", entry.folder);
        let (CaptureRecord { id, provenance, .. }, _) = bag.record(&format!("{folder}{RECORD}"))?;
        let (Contents { artifacts, .. }, _) = bag.record(&format!("{folder}{CONTENTS}"))?;
        if let Some(certificate) = provenance.tls {
            let file = format!("{folder}{}", tls::FILE);
            let is_listed = artifacts.iter().any(|artifact| artifact.name == tls::FILE);
            if !is_listed || tls::fingerprint(&bag.bytes(&file)?) != Some(certificate.sha256) {
                mismatch(bag, &file, "is not the certificate that its capture names");
            }
        }
        let made = artifacts.iter().filter(|artifact| artifact.derived.is_some());
        order.extend(made.map(|artifact| (id.clone(), artifact.clone())));
        let artifacts = artifacts.into_iter().map(|file| (file.name.clone(), file)).collect();
        let source = provenance.derived.map(|derived| derived.capture);
        captures.insert(id, Capture { folder, source, artifacts });
    }
    // Many artifacts could name one large source.
    let mut repeated = HashMap::new();
    for (id, artifact) in order {
        let (capture, Recipe { from, sha256, method }) = (&captures[&id], artifact.derived?);
        let file = format!("{}{}", capture.folder, artifact.name);
        let places = [Some(capture), capture.source.as_ref().and_then(|id| captures.get(id))];
        let source = places.into_iter().flatten().find_map(|place| {
            Some((format!("{}{from}", place.folder), place.artifacts.get(&from)?.sha256))
        });
        let is_right = match (source, Method::named(&method)) {
            // The HTML behind Markdown is kept only if it was asked for.
            (None, _) => capture.source.is_none(),
            (Some((_, found)), _) if found != sha256 => false,
            (Some((source, _)), Some(known)) => {
                let key = (source, method);
                if !repeated.contains_key(&key) {
                    repeated.insert(key.clone(), known.apply(&bag.bytes(&key.0)?).artifact.sha256);
                }
                repeated[&key] == artifact.sha256
            }
            // Another program made it, or a later Waybill.
            (Some(_), None) => true,
        };
        if !is_right {
            mismatch(bag, &file, &format!("is not what {} gives", shown(&from)));
        }
    }
    Some(())
}

fn mismatch(bag: &mut Bag, file: &str, fault: &str) {
    bag.report(Cause::DerivationMismatch, format!("{} {fault}", shown(file)));
}
