//! Adds the ordered parts to a capture. A part that fails gives a warning, and costs no other.

use std::time::Instant;

use base64::prelude::*;
use waybill_shared::capture::{File, NewCapture};
use waybill_shared::digest::Sha256;
use waybill_shared::net::Origin;
use waybill_shared::parts::{Gathered, Part, Picture};
use waybill_shared::record::{Derived, PAGE_ARTIFACT as HTML, TEXT_ARTIFACT, Warning};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::MarkKind;
use waybill_shared::wire::{Reach, Tenure};
use waybill_verifier::derive;
use waybill_verifier::derive::{Method, cap};

use super::material::{Missing, parse};
use super::offshoot::Offshoot;
use super::order::Order;
use super::{accessibility, console, cues, mhtml, network, structured, tls};

impl Order {
    /// Returns the captures to derive from this one.
    pub fn complete(
        &self,
        capture: &mut NewCapture,
        gathered: Gathered,
        reach: &Reach,
    ) -> Result<Vec<Offshoot>, Refusal> {
        let Gathered { pictures, material, mut missing, timings } = gathered;
        capture.provenance.timings.extend(timings);
        let mut offshoots = Vec::new();
        for (part, hashed) in material {
            ensure_same(Sha256::of(&hashed.content), hashed.sha256, &part.to_string())?;
            match add(capture, part, &hashed.content, reach) {
                Ok(offshoot) => offshoots.extend(offshoot),
                Err(why) => missing.push((part.to_string(), why.to_owned())),
            }
        }
        for Picture { name, png, truncated } in pictures {
            let bytes = BASE64_STANDARD.decode(png.content).unwrap_or_default();
            let mut file = File::new(&name, "image/png", bytes);
            ensure_same(file.artifact.sha256, png.sha256, &name)?;
            file.artifact.truncated = truncated;
            match cap::whole(file) {
                Ok(file) => capture.files.push(file),
                Err(why) => missing.push((name, why.to_owned())),
            }
        }
        if let Some(html) = named(capture, HTML).filter(|_| self.wants(&[Part::Markdown])) {
            capture.files.push(derive::make(Method::markdown_of(&html.content), html));
        }
        if let Some((reader, wanted)) = &self.ocr {
            let started = Instant::now();
            let (read, failure) = reader.read_all(capture, wanted.as_deref());
            offshoots.extend(read);
            missing.extend(failure.map(|refusal| (Part::Ocr.to_string(), refusal.message)));
            capture.provenance.timings.insert(Part::Ocr.to_string(), elapsed(started));
        }

        for (part, name) in [(Part::Text, TEXT_ARTIFACT), (Part::Html, HTML)] {
            capture.files.retain(|file| file.artifact.name != name || self.wants(&[part]));
        }
        capture.resources.retain(|_| self.wants(&[Part::Html]));
        if !self.wants(&[Part::Text]) {
            capture.page = Default::default();
        }
        let cut = capture.files.iter().map(|file| &file.artifact).filter(|file| file.truncated);
        let missed = missing.iter().map(|(part, why)| {
            Warning::new("part_missing", format!("Part {part} is missing or incomplete: {why}."))
        });
        capture.provenance.warnings.extend(cut.map(cap::warning).chain(missed));
        Ok(offshoots)
    }
}

fn add(
    capture: &mut NewCapture,
    part: Part,
    material: &str,
    reach: &Reach,
) -> Result<Option<Offshoot>, Missing> {
    let may_show = |address: &str| {
        reach.tenure == Tenure::Isolated
            || address.parse().is_ok_and(|origin: Origin| reach.allow.admits(&origin))
    };
    let mut offshoot = None;
    let files = match part {
        Part::Structured => {
            let (file, unreadable) = structured::file(&parse(material)?);
            offshoot = derive(Derived::METADATA, Method::Pointers, &file);
            if unreadable > 0 {
                let message =
                    format!("JSON-LD blocks that are not JSON were left out: {unreadable}.");
                capture.provenance.warnings.push(Warning::new("metadata_unreadable", message));
            }
            vec![file]
        }
        Part::Accessibility => vec![accessibility::file(&parse(material)?, named(capture, HTML))],
        Part::Console => {
            vec![console::file(parse(material)?, reach.tenure == Tenure::Isolated, &may_show)]
        }
        Part::Network => {
            let (file, was_recorded) = network::file(parse(material)?, &may_show);
            if !was_recorded {
                let message = "The page was already loaded, so the requests are those that it \
                    remembers, without methods or headers. Give the url to record them.";
                capture.provenance.warnings.push(Warning::new("network_not_recorded", message));
            }
            vec![file]
        }
        Part::Tls => {
            let (certificate, file) = tls::of(&parse::<Vec<_>>(material)?)?;
            capture.provenance.tls = Some(certificate);
            vec![file]
        }
        Part::Mhtml => vec![cap::whole(mhtml::file(material)?)?],
        Part::Video => {
            let video: cues::Video = parse(material)?;
            let (index, subtitles) = cues::files(&video)?;
            offshoot =
                subtitles.as_ref().and_then(|file| derive(Derived::SUBTITLES, Method::Cues, file));
            if video.is_foreign {
                offshoot = offshoot.map(|offshoot| offshoot.marked(MarkKind::ThirdParty));
            }
            [index].into_iter().chain(subtitles).collect()
        }
        // These come with the page or as pictures, or are made here from others.
        Part::Text
        | Part::Html
        | Part::Screenshot
        | Part::FullPage
        | Part::Markdown
        | Part::Ocr => Vec::new(),
    };
    capture.files.extend(files);
    Ok(offshoot)
}

fn derive(kind: &'static str, method: Method, source: &File) -> Option<Offshoot> {
    Offshoot::new(kind, &source.artifact.name, derive::make(method, source))
}

fn named<'a>(capture: &'a NewCapture, name: &str) -> Option<&'a File> {
    capture.files.iter().find(|file| file.artifact.name == name)
}

/// Refuses an artifact that is not what the extension hashed.
pub fn ensure_same(found: Sha256, expected: Sha256, name: &str) -> Result<(), Refusal> {
    if found == expected { Ok(()) } else { Err(changed_on_its_way(name)) }
}

pub fn changed_on_its_way(name: &str) -> Refusal {
    let message = format!("{name} changed on its way from the browser");
    Refusal::new(Code::BrowserUnavailable, message, "Capture the page again.")
}

/// In milliseconds, for a capture's timings.
pub fn elapsed(started: Instant) -> u32 {
    started.elapsed().as_millis().try_into().unwrap_or(u32::MAX)
}
