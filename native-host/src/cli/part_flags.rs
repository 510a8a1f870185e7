//! The flags of `waybill capture` that ask for optional parts.

use waybill_shared::catalogue::capture::{Capture, Ocr};
use waybill_shared::parts::Part;

use super::named;

const PARTS: &[&str] = &[
    "markdown",
    "accessibility",
    "console",
    "network",
    "full_page",
    "mhtml",
    "structured",
    "video",
    "ocr",
    "tls",
];

#[derive(clap::Args)]
pub struct PartFlags {
    /// Keep these too, beside the text, the HTML and the screenshot
    #[arg(long = "part", value_name = "PART", value_delimiter = ',', value_parser = named::<Part>(PARTS))]
    parts: Vec<Part>,
    /// First scroll through each page and open its collapsed sections
    #[arg(long)]
    expand: bool,
    /// A screenshot at this size too: mobile, tablet, desktop, or like 800x600
    #[arg(long = "viewport", value_name = "SIZE", value_delimiter = ',')]
    viewports: Vec<String>,
    /// Take this many frames of the page's video [default with --part video: 4]
    #[arg(long, value_name = "COUNT")]
    frames: Option<u8>,
    /// Take more frames where a cue starts and where the scene changes
    #[arg(long)]
    dense: bool,
    /// Read the pictures in this language of tesseract's [default with --part ocr: eng]
    #[arg(long, value_name = "CODE")]
    ocr_language: Option<String>,
}

impl PartFlags {
    pub fn input(&self) -> Capture {
        Capture {
            parts: (!self.parts.is_empty()).then(|| [Part::USUAL, &self.parts].concat()),
            viewports: (!self.viewports.is_empty()).then(|| self.viewports.clone()),
            expand: self.expand.then_some(true),
            frames: self.frames,
            dense: self.dense.then_some(true),
            ocr: self
                .ocr_language
                .clone()
                .map(|code| Ocr { language: Some(code), ..Ocr::default() }),
            ..Capture::default()
        }
    }
}
