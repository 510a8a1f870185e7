//! The whole page, and the page at other sizes. Each is masked as the screenshot is.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use waybill_shared::parts::{Picture, Viewport};
use waybill_shared::settling::Need;

use super::super::probe::{self, Walk, messages};
use super::super::settle::settle;
use super::super::{devtools, load, screenshot};
use super::{Job, Missing, Result, ask};
use crate::chrome;

/// In CSS pixels. Graphics cards draw no taller picture.
const MAX_HEIGHT: u64 = 16_000;
const PANE: Missing = Missing("a pane scrolls by itself, and the picture has only a part of it");

messages! {
    /// Scrolls, if it is told where to, and answers once that has been drawn.
    Measure { to: Option<[f64; 2]> } -> Layout;
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Layout {
    /// How much more there is in the wide pane that scrolls furthest by itself.
    in_panes: u64,
    width: u64,
    height: u64,
    scrolled: [f64; 2],
}

impl Job<'_> {
    pub(super) async fn full_page(&mut self) -> Result<()> {
        let Layout { width, height, in_panes, .. } = self.ask_top(&Measure { to: None }).await?;
        // A pane that fills the window grows with it.
        let whole = height + in_panes;
        let (usual, height) = (height.min(MAX_HEIGHT), whole.min(MAX_HEIGHT));
        if height > usual {
            let (png, left) = self.at_size(width, height).await?;
            if left < in_panes {
                self.add("full_page.png".to_owned(), &png, whole > height);
                return if left == 0 || whole > height { Ok(()) } else { Err(PANE) };
            }
        }
        let (whole, height, mut png) = (whole - in_panes, usual, None);
        if !self.needs_masks().await? {
            let clip = json!({ "x": 0, "y": 0, "width": width, "height": height, "scale": 1 });
            let options = json!({ "captureBeyondViewport": true, "clip": clip });
            let shot = screenshot::take(&self.lease.tab, options).await?;
            // A frame may have loaded as it came into view.
            if !self.needs_masks().await? {
                png = Some(shot);
            }
        }
        // Masks go by what the probe measures, and it can measure only a layout that lasts.
        let png = match png {
            Some(png) => png,
            None => self.at_size(width, height).await?.0,
        };
        self.add("full_page.png".to_owned(), &png, whole > height);
        if in_panes == 0 { Ok(()) } else { Err(PANE) }
    }

    pub(super) async fn viewports(&mut self, viewports: &[Viewport]) -> Result<()> {
        for Viewport { name, width, height } in viewports {
            let (png, _) = self.at_size((*width).into(), (*height).into()).await?;
            self.add(format!("viewport-{name}.png"), &png, false);
        }
        Ok(())
    }

    /// The viewport as it is now.
    pub(super) async fn screenshot(&self) -> Result<Vec<u8>> {
        let (tab, reach) = (&self.lease.tab, &self.lease.reach);
        if !reach.masks_pictures() {
            return Ok(screenshot::of_viewport(tab).await?);
        }
        let (top, frames) = (&self.page.top, &self.page.frames);
        let read = || load::answered(probe::read(reach, Walk::Content, top, frames));
        let before = read().await.map_err(|_| unmeasured())?;
        Ok(screenshot::masked(&screenshot::of_viewport(tab).await?, &before, read()).await?)
    }

    pub(super) fn add(&mut self, name: String, png: &[u8], truncated: bool) {
        self.gathered.pictures.push(Picture { name, png: screenshot::hashed(png), truncated });
    }

    /// Has the lease owe `undo`, and after it the scroll position that the page has now.
    pub(super) async fn owe_place<F: Future<Output = chrome::Result<()>> + 'static>(
        &self,
        undo: F,
    ) -> Result<impl Future<Output = chrome::Result<()>> + use<F>> {
        let to = Some(self.ask_top(&Measure { to: None }).await?.scrolled);
        let (tab, top) = (self.lease.tab.id, self.page.top.document_id.clone());
        Ok(self.lease.owe(async move {
            undo.await?;
            ask(tab, &top, &Measure { to }).await.map(drop)
        }))
    }

    /// The top of the page in a viewport of this size, and what its panes then still hide. The size
    /// and the scroll position are restored.
    async fn at_size(&self, width: u64, height: u64) -> Result<(Vec<u8>, u64)> {
        let cleared = devtools::undo(self.lease.tab.id, "Emulation.clearDeviceMetricsOverride");
        let restored = self.owe_place(cleared).await?;
        let size =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        let png = async {
            devtools::tell(&self.lease.tab, "Emulation.setDeviceMetricsOverride", size).await?;
            self.ask_top(&Measure { to: Some([0.0, 0.0]) }).await?;
            let settled = settle(&self.lease.tab, &self.lease.reach, Need::Evidence).await;
            settled.map_err(|_| Missing("the page moved on"))?;
            Ok((self.screenshot().await?, self.ask_top(&Measure { to: None }).await?.in_panes))
        }
        .await;
        restored.await?;
        png
    }

    async fn needs_masks(&self) -> Result<bool> {
        let reach = &self.lease.reach;
        if !reach.masks_pictures() {
            return Ok(false);
        }
        let read = probe::read(reach, Walk::Content, &self.page.top, &self.page.frames);
        Ok(!load::answered(read).await.map_err(|_| unmeasured())?.unread_boxes().is_empty())
    }
}

fn unmeasured() -> Missing {
    Missing("the page did not say where to mask it")
}
