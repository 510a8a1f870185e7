//! Checks what a bundle's records say was made from what, wherever it holds both ends.

use std::collections::HashMap;

use waybill_shared::digest::Sha256;
use waybill_shared::id::CaptureId;
use waybill_shared::record::{Artifact, Provenance, Recipe};
use waybill_shared::verdict::Cause;

use super::bag::Bag;
use super::problems::shown;
use crate::derive::{Method, tls};

struct Capture {
    folder: String,
    source: Option<CaptureId>,
    artifacts: HashMap<String, Sha256>,
}

#[derive(Default)]
pub(super) struct Derivations {
    captures: HashMap<CaptureId, Capture>,
    made: Vec<(CaptureId, Artifact)>,
    /// Each file, with the fingerprint that it must have. None if its capture does not list it.
    certificates: Vec<(String, Option<Sha256>)>,
}

impl Derivations {
    pub fn add(
        &mut self,
        folder: String,
        id: &CaptureId,
        provenance: Provenance,
        artifacts: Vec<Artifact>,
    ) {
        if let Some(certificate) = provenance.tls {
            let is_listed = artifacts.iter().any(|artifact| artifact.name == tls::FILE);
            self.certificates
                .push((format!("{folder}{}", tls::FILE), is_listed.then_some(certificate.sha256)));
        }
        let made = artifacts.iter().filter(|artifact| artifact.derived.is_some());
        self.made.extend(made.map(|artifact| (id.clone(), artifact.clone())));
        let artifacts = artifacts.into_iter().map(|file| (file.name, file.sha256)).collect();
        let source = provenance.derived.map(|derived| derived.capture);
        self.captures.insert(id.clone(), Capture { folder, source, artifacts });
    }

    /// For a bag whose records and files are those that were sealed.
    pub fn check(self, bag: &mut Bag) -> Option<()> {
        let Self { captures, made, certificates } = self;
        for (file, named) in certificates {
            if named.is_none() || tls::fingerprint(&bag.bytes(&file)?) != named {
                mismatch(bag, &file, "is not the certificate that its capture names");
            }
        }
        // Many artifacts could name one large source.
        let mut repeated = HashMap::new();
        for (id, artifact) in made {
            let (capture, Recipe { from, sha256, method }) = (&captures[&id], artifact.derived?);
            let file = format!("{}{}", capture.folder, artifact.name);
            let places = [Some(capture), capture.source.as_ref().and_then(|id| captures.get(id))];
            let source = places.into_iter().flatten().find_map(|place| {
                Some((format!("{}{from}", place.folder), *place.artifacts.get(&from)?))
            });
            let is_right = match (source, Method::named(&method)) {
                // The HTML behind Markdown is kept only if it was asked for.
                (None, _) => capture.source.is_none(),
                (Some((_, found)), _) if found != sha256 => false,
                (Some((source, _)), Some(known)) => {
                    let key = (source, method);
                    if !repeated.contains_key(&key) {
                        repeated
                            .insert(key.clone(), known.apply(&bag.bytes(&key.0)?).artifact.sha256);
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
}

fn mismatch(bag: &mut Bag, file: &str, fault: &str) {
    bag.report(Cause::DerivationMismatch, format!("{} {fault}", shown(file)));
}
