//! Which parts a capture is to have, checked before any page is loaded.

use waybill_shared::catalogue::capture::Capture;
use waybill_shared::parts::{Options, Part, Viewport};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::shorten;

use super::ocr::Reader;

const MAX_VIEWPORTS: usize = 6;
const SIDES: std::ops::RangeInclusive<u32> = 200..=4000;
const FRAMES: std::ops::RangeInclusive<u8> = 1..=12;
const USUAL_FRAMES: u8 = 4;

pub struct Order {
    pub(super) parts: Vec<Part>,
    pub options: Options,
    /// With the one picture to read, if the caller named it.
    pub(super) ocr: Option<(Reader, Option<String>)>,
}

impl Order {
    pub fn of(input: &Capture) -> Result<Self, Refusal> {
        check_parts(input.parts.as_deref())?;
        let mut parts = input.parts.as_deref().unwrap_or(Part::USUAL).to_vec();
        // An option of a part asks for that part.
        parts.extend((input.frames.is_some() || input.dense == Some(true)).then_some(Part::Video));
        parts.extend(input.ocr.as_ref().map(|_| Part::Ocr));

        let frames = input.frames.unwrap_or(USUAL_FRAMES);
        if !FRAMES.contains(&frames) {
            return Err(invalid("frames takes 1 to 12", "Ask for fewer, and set dense for more."));
        }
        let mut viewports = Vec::new();
        for name in input.viewports.iter().flatten() {
            let viewport = viewport(name)?;
            viewports.extend((!viewports.contains(&viewport)).then_some(viewport));
            if viewports.len() > MAX_VIEWPORTS {
                return Err(invalid("a capture takes at most 6 viewports", "Capture it twice."));
            }
        }
        let mut ocr = None;
        if parts.contains(&Part::Ocr) {
            let asked = input.ocr.as_ref();
            let reader = Reader::find(asked.and_then(|ocr| ocr.language.as_deref()))?;
            ocr = Some((reader, asked.and_then(|ocr| ocr.artifact.clone())));
            if ![Part::FullPage, Part::Video].iter().any(|part| parts.contains(part)) {
                parts.push(Part::Screenshot);
            }
        }
        let options = Options {
            viewports,
            frames,
            dense: input.dense == Some(true),
            expand: input.expand == Some(true),
        };
        Ok(Self { parts, options, ocr })
    }

    /// The parts to ask the browser for: these, and what they are made from or judged by.
    pub fn needed(&self) -> Vec<Part> {
        let mut parts = self.parts.clone();
        parts.extend(self.wants(&[Part::Markdown, Part::Accessibility]).then_some(Part::Html));
        // A wall is known by its text, and nothing behind one may be quoted.
        parts.extend(self.parts.iter().any(|part| *part != Part::Screenshot).then_some(Part::Text));
        parts
    }

    pub fn is_usual(&self) -> bool {
        self.options.viewports.is_empty()
            && self.parts.iter().all(|part| Part::USUAL.contains(part))
    }

    /// Whether the debugger must watch the page load.
    pub fn records_load(&self) -> bool {
        self.wants(&[Part::Network, Part::Tls])
    }

    pub(super) fn wants(&self, any: &[Part]) -> bool {
        any.iter().any(|part| self.parts.contains(part))
    }
}

pub fn check_parts(parts: Option<&[Part]>) -> Result<(), Refusal> {
    match parts {
        Some([]) => Err(invalid("parts is empty", "Leave it out, or name at least one part.")),
        _ => Ok(()),
    }
}

fn viewport(name: &str) -> Result<Viewport, Refusal> {
    let name = name.trim().to_lowercase().replace('×', "x");
    let side = |side: &str| side.trim().parse().ok().filter(|side| SIDES.contains(side));
    let (width, height) = match name.as_str() {
        "mobile" => (390, 844),
        "tablet" => (820, 1180),
        "desktop" => (1440, 900),
        size => {
            let sides = size.split_once('x').and_then(|(wide, high)| side(wide).zip(side(high)));
            let (width, height) = sides.ok_or_else(|| {
                invalid(
                    &format!("{:?} is no viewport", shorten(size, 40)),
                    "Give mobile, tablet, desktop, or a size like 800x600 with sides of 200 to 4000.",
                )
            })?;
            return Ok(Viewport { name: format!("{width}x{height}"), width, height });
        }
    };
    Ok(Viewport { name, width, height })
}

fn invalid(message: &str, hint: &str) -> Refusal {
    Refusal::new(Code::InvalidInput, message, hint)
}
