//! The parts of a capture beyond its text, HTML and screenshot: what the extension is asked to
//! gather for them, and what it hands over. The host makes the artifacts from that.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::digest::Hashed;
use crate::spelling::shown_as_serialized;

/// The most frames that one capture takes of a video.
pub const MAX_FRAMES: usize = 20;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Options {
    pub viewports: Vec<Viewport>,
    /// How many frames to take at even intervals.
    pub frames: u8,
    /// Take more where a cue starts and where the scene changes.
    pub dense: bool,
    pub expand: bool,
}

/// A size in CSS pixels, and the name of its picture.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Viewport {
    pub name: String,
    pub width: u32,
    pub height: u32,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Gathered {
    pub pictures: Vec<Picture>,
    /// What the browser or the probe said for a part: MHTML as it is, and otherwise JSON.
    pub material: Vec<(Part, Hashed<String>)>,
    /// The parts that could not be had. Each reason is in Waybill's own words.
    pub missing: Vec<(String, String)>,
    /// Milliseconds by stage.
    pub timings: Vec<(String, u32)>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Picture {
    pub name: String,
    /// A PNG in base64. The hash is of the PNG.
    pub png: Hashed<String>,
    /// The page goes on below it.
    pub truncated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Text,
    Html,
    Screenshot,
    FullPage,
    Markdown,
    Accessibility,
    Console,
    Network,
    Mhtml,
    Structured,
    Video,
    Ocr,
    Tls,
}

shown_as_serialized!(Part);

impl Part {
    /// What a capture has unless it is told otherwise.
    pub const USUAL: &[Self] = &[Self::Text, Self::Html, Self::Screenshot];
}
