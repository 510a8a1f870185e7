//! The flags of `waybill capture` that ask for optional parts.

use serde_json::{Value, json};

const PARTS: [&str; 10] = [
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
    #[arg(long = "part", value_name = "PART", value_delimiter = ',', value_parser = PARTS)]
    parts: Vec<String>,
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
    /// `input` is for `waybill_capture`.
    pub fn added_to(&self, mut input: Value) -> Value {
        let asked = self.parts.iter().map(String::as_str);
        let parts = ["text", "html", "screenshot"].into_iter().chain(asked);
        for (name, value) in [
            ("parts", (!self.parts.is_empty()).then(|| parts.collect())),
            ("viewports", (!self.viewports.is_empty()).then(|| json!(self.viewports))),
            ("frames", self.frames.map(Value::from)),
            ("dense", self.dense.then_some(Value::Bool(true))),
            ("ocr", self.ocr_language.as_ref().map(|code| json!({ "language": code }))),
        ] {
            if let Some(value) = value {
                input[name] = value;
            }
        }
        input
    }
}
