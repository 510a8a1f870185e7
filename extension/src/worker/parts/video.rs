//! Frames of the page's largest video, and its cues. The page's own player fetches what it shows.

use base64::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use waybill_shared::net::Origin;
use waybill_shared::parts::{MAX_FRAMES, Options, Part};

use super::super::devtools;
use super::super::probe::messages;
use super::{Job, Missing, Result, ask};
use crate::time::now;

/// How long to watch a video that cannot seek, in seconds.
const WATCHED: f64 = 10.0;
/// How many moments to look at for a change of scene.
const SCANS: usize = 40;
/// The mean difference of two thumbnails' channels, out of 255, that makes a new scene.
const NEW_SCENE: usize = 12;
/// Milliseconds after which no more frames are taken.
const TIME_LIMIT: f64 = 40_000.0;

messages! {
    /// That of the largest, in pixels.
    VideoArea {} -> f64;
    /// Takes hold of the largest, until it is released.
    HoldVideo {} -> Option<Video>;
    /// Goes to a moment, by seeking or else by playing.
    VideoAt { seconds: f64 } -> Option<Moment>;
    /// That moment's PNG, in base64.
    VideoFrame {} -> String;
    ReleaseVideo {} -> ();
}

/// Why a moment is looked at.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Reason {
    Interval,
    Cue,
    Scene,
}

#[derive(Deserialize, JsonSchema)]
struct Video {
    ready: bool,
    seeks: bool,
    start: f64,
    duration: Option<f64>,
    /// When each starts.
    cues: Vec<f64>,
    /// JSON.
    subtitles: String,
}

#[derive(Deserialize, JsonSchema)]
struct Moment {
    seconds: f64,
    /// Empty if the page may not read the video's pixels.
    thumbnail: Vec<u8>,
}

impl Job<'_> {
    pub(super) async fn video(&mut self, options: &Options) -> Result<()> {
        // A tab in the background plays nothing without it.
        devtools::attach(&self.lease.tab).await?;
        let mut largest = (0.0, None);
        for frame in &self.page.frames {
            let area = self.ask(&frame.document_id, &VideoArea {}).await;
            if let Some(area) = area.ok().filter(|area| *area > largest.0) {
                largest = (area, Some(frame.clone()));
            }
        }
        let no_video = || Missing("the page shows no video");
        let frame = largest.1.ok_or_else(no_video)?;
        let [own, top] = [&frame.url, &self.page.top.url].map(|url| url.parse::<Origin>().ok());
        let (document, is_foreign) = (frame.document_id, own.is_some() && own != top);
        let (tab, holder) = (self.lease.tab.id, document.clone());
        let released = async move { ask(tab, &holder, &ReleaseVideo {}).await };
        let restored = self.owe_place(released).await?;
        let video = self.ask(&document, &HoldVideo {}).await?.ok_or_else(no_video)?;
        let mut frames = Vec::new();
        let taken = self.frames(&document, &video, options, &mut frames).await;
        restored.await?;
        let found = json!({ "duration": video.duration, "frames": frames, "subtitles": video.subtitles, "is_foreign": is_foreign });
        self.keep(Part::Video, found.to_string());
        taken
    }

    async fn frames(
        &mut self,
        document: &str,
        video: &Video,
        options: &Options,
        frames: &mut Vec<Value>,
    ) -> Result<()> {
        if !video.ready {
            return Err(Missing("the video would not play"));
        }
        let (plan, deadline) = (plan(video, options), now() + TIME_LIMIT);
        let planned = plan.iter().filter(|(_, reason)| *reason != Reason::Scene).count();
        let (mut scenes_left, mut previous) = (MAX_FRAMES.saturating_sub(planned), Vec::new());
        for (seconds, reason) in plan {
            let moment = self.ask(document, &VideoAt { seconds }).await?;
            let Moment { seconds, thumbnail } = moment
                .filter(|_| now() < deadline)
                .ok_or(Missing("the video was too slow for all of its frames"))?;
            let pairs = thumbnail.iter().zip(&previous);
            let change: usize = pairs.map(|(new, old)| usize::from(new.abs_diff(*old))).sum();
            previous = thumbnail;
            if reason == Reason::Scene {
                if change <= NEW_SCENE * previous.len() || scenes_left == 0 {
                    continue;
                }
                scenes_left -= 1;
            }
            let png = if previous.is_empty() {
                self.screenshot().await?
            } else {
                let png = self.ask(document, &VideoFrame {}).await?;
                BASE64_STANDARD.decode(png).map_err(|_| Missing("a frame could not be read"))?
            };
            let milliseconds = (seconds * 1000.0).round() as u64;
            let name = format!("frame-{:02}-{milliseconds}ms.png", frames.len() + 1);
            let of = if previous.is_empty() { "viewport" } else { "video" };
            frames.push(
                json!({ "name": name, "milliseconds": milliseconds, "reason": reason, "of": of }),
            );
            self.add(name, &png, false);
        }
        Ok(())
    }
}

/// The moments to look at, in order, each with its reason.
fn plan(video: &Video, options: &Options) -> Vec<(f64, Reason)> {
    let limit = if video.seeks { f64::MAX } else { video.start + WATCHED };
    let (start, end) = (video.start, video.duration.unwrap_or(limit).min(limit));
    let spread = |count: usize| {
        (0..count).map(move |i| start + (end - start) * (i as f64 + 0.5) / count as f64)
    };
    let mut plan: Vec<_> = spread(options.frames.into()).map(|at| (at, Reason::Interval)).collect();
    if options.dense {
        // Just inside the cue, so that the frame is one that it is shown over.
        let cues = video.cues.iter().map(|cue| cue + 0.1).filter(|at| (start..end).contains(at));
        let room = (MAX_FRAMES.saturating_sub(options.frames.into()) / 2).max(1);
        let step = cues.clone().count().div_ceil(room).max(1);
        plan.extend(cues.step_by(step).map(|at| (at, Reason::Cue)));
        plan.extend(spread(SCANS).map(|at| (at, Reason::Scene)));
    }
    plan.sort_by(|(one, _), (other, _)| one.total_cmp(other));
    plan
}
