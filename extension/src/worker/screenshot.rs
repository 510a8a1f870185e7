//! Pictures of a tab, as PNG.

use std::pin::pin;

use base64::prelude::*;
use futures::future::select;
use serde_json::{Value, json};
use waybill_shared::digest::{Hashed, Sha256};
use waybill_shared::page::Frame;
use waybill_shared::refusal::Refusal;

use super::devtools::{self, Data};
use super::tab::Tab;
use crate::chrome::{self, canvas};
use crate::time::sleep;

/// Milliseconds. A screenshot usually takes a thirtieth of this.
const OVERDUE: f64 = 1000.0;

/// A background tab can lose the frame that a request waits for, and draws another only when asked again.
pub async fn of_viewport(tab: &Tab) -> chrome::Result<Vec<u8>> {
    let ask = || take(tab, json!({ "format": "png", "optimizeForSpeed": true }));
    let again = async {
        sleep(OVERDUE).await;
        ask().await
    };
    select(pin!(ask()), pin!(again)).await.factor_first().0
}

pub async fn take(tab: &Tab, options: Value) -> chrome::Result<Vec<u8>> {
    let Data { data } = devtools::send(tab, "Page.captureScreenshot", options).await?;
    BASE64_STANDARD.decode(data).map_err(|error| chrome::Error(error.to_string()))
}

pub fn hashed(png: &[u8]) -> Hashed<String> {
    Hashed { content: BASE64_STANDARD.encode(png), sha256: Sha256::of(png) }
}

/// The screenshot with every unread frame painted over, where it was before and where it is after.
pub async fn masked(
    png: &[u8],
    before: &Frame,
    after: impl Future<Output = Result<Frame, Refusal>>,
) -> chrome::Result<Vec<u8>> {
    let mut boxes = before.unread_boxes();
    if boxes.is_empty() {
        return Ok(png.to_vec());
    }
    boxes.extend(after.await.map_err(|refusal| chrome::Error(refusal.message))?.unread_boxes());
    canvas::paint_over(png, &boxes, before.viewport_width()).await
}
