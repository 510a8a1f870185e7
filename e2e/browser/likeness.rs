//! How like a picture a tab looks.

use std::io::Cursor;

use base64::prelude::*;
use serde_json::json;

use super::Tab;
use crate::support::*;

/// Of 255. Text is smoothed a little differently from one drawing to the next.
const TOLERANCE: u8 = 16;

pub struct Picture {
    pub png: Vec<u8>,
    pub width: u32,
    pub height: u32,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub fn of(png: Vec<u8>) -> Self {
        let mut reader = png::Decoder::new(Cursor::new(&png)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        let pixels = bytes
            .chunks(info.color_type.samples())
            .map(|pixel| [pixel[0], pixel[1], pixel[2]])
            .collect();
        Self { width: info.width, height: info.height, pixels, png }
    }

    /// One of the pictures in `full.zip`.
    pub fn in_bundle(user: &User, name: &str) -> Self {
        Self::of(user.unzipped("full.zip", &format!("*/{name}")))
    }

    pub fn size(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    pub fn at(&self, x: u32, y: u32) -> [u8; 3] {
        self.pixels[(y * self.width + x) as usize]
    }

    pub fn has(&self, colour: [u8; 3]) -> bool {
        self.pixels.contains(&colour)
    }

    /// The percentage of its pixels that `other` has too.
    pub fn likeness(&self, other: &Self) -> f64 {
        assert_eq!((self.width, self.height), (other.width, other.height));
        let is_same = |(one, other): &(&[u8; 3], &[u8; 3])| {
            one.iter().zip(*other).all(|(a, b)| a.abs_diff(*b) <= TOLERANCE)
        };
        self.pixels.iter().zip(&other.pixels).filter(is_same).count() as f64 * 100.0
            / self.pixels.len() as f64
    }

    pub fn count(&self, colour: [u8; 3]) -> usize {
        self.pixels.iter().filter(|pixel| **pixel == colour).count()
    }
}

impl Tab {
    /// What is in view, once the fonts are there and nothing fades in.
    pub fn picture(&self) -> Picture {
        self.eval(
            "document.fonts.ready.then(() => Promise.allSettled(document.getAnimations()
                .filter((one) => one.effect.getComputedTiming().endTime < 3000).map((one) => one.finished))).then(() => null)",
        );
        Picture::of(
            BASE64_STANDARD
                .decode(string(&self.call("Page.captureScreenshot", json!({}))["data"]))
                .unwrap(),
        )
    }
}
