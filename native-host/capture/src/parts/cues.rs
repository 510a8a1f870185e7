//! A video's list of frames, and its subtitles as WebVTT.

use serde::Deserialize;
use serde_json::{Value, json};
use waybill_shared::capture::File;
use waybill_verifier::derive::{cap, one_line};

use super::material::{Missing, parse};

/// As `extension/src/worker/parts/video.rs` reports it.
#[derive(Deserialize)]
pub(super) struct Video {
    duration: Option<f64>,
    frames: Vec<Value>,
    subtitles: String,
    /// It plays in a frame of another origin.
    pub is_foreign: bool,
}

#[derive(Deserialize)]
struct Subtitles {
    language: String,
    cues: Vec<(f64, f64, String)>,
    truncated: bool,
}

/// `video.json`, and `cues.vtt` if the site supplied any.
pub(super) fn files(video: &Video) -> Result<(File, Option<File>), Missing> {
    let Subtitles { language, cues, truncated } = parse(&video.subtitles)?;
    let mut vtt = String::from("WEBVTT\n");
    for (number, (start, end, text)) in (1..).zip(&cues) {
        let text = one_line(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        // An empty line would end the cue early, and take the next one with it.
        if !text.is_empty() {
            vtt += &format!("\n{number}\n{} --> {}\n{text}\n", time(*start), time(*end));
        }
    }
    let language: String = one_line(&language).chars().take(40).collect();
    let index = json!({ "seconds": video.duration, "frames": video.frames, "cues": cues.len(), "language": language });
    let index = File::new("video.json", "application/json", format!("{index:#}\n").into_bytes());
    Ok((index, (!cues.is_empty()).then(|| cap::text("cues.vtt", "text/vtt", vtt, truncated))))
}

fn time(seconds: f64) -> String {
    let all = (seconds * 1000.0).round() as u64;
    format!(
        "{:02}:{:02}:{:02}.{:03}",
        all / 3_600_000,
        all / 60_000 % 60,
        all / 1000 % 60,
        all % 1000
    )
}
