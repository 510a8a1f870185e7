//! `OffscreenCanvas`, which a worker has.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsCast;
use web_sys::{
    Blob, ImageBitmap, OffscreenCanvas, OffscreenCanvasRenderingContext2d, WorkerGlobalScope,
};

use super::Result;

/// Paints grey over boxes of a PNG. Their edges are given on a scale where it is `width` wide.
pub async fn paint_over(png: &[u8], boxes: &[[f32; 4]], width: f32) -> Result<Vec<u8>> {
    let file = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(png)))?;
    let worker: WorkerGlobalScope = js_sys::global().unchecked_into();
    let image: ImageBitmap = worker.create_image_bitmap_with_blob(&file)?.await?.unchecked_into();
    let canvas = OffscreenCanvas::new(image.width(), image.height())?;
    let context: OffscreenCanvasRenderingContext2d =
        canvas.get_context("2d")?.unwrap_or_default().unchecked_into();
    context.draw_image_with_image_bitmap(&image, 0.0, 0.0)?;
    context.set_fill_style_str("#808080");
    for edges in boxes {
        // The edges were rounded, so one more pixel is covered all round.
        let [left, top, right, bottom] =
            edges.map(|edge| f64::from(edge * image.width() as f32 / width).round());
        context.fill_rect(left - 1.0, top - 1.0, right - left + 2.0, bottom - top + 2.0);
    }
    let painted: Blob = canvas.convert_to_blob()?.await?.unchecked_into();
    Ok(Uint8Array::new(&painted.array_buffer().await?).to_vec())
}
