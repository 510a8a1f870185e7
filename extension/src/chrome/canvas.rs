//! `OffscreenCanvas`, which a worker has.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;

use super::Result;

#[wasm_bindgen]
extern "C" {
    type Blob;
    #[wasm_bindgen(constructor)]
    fn new(parts: &Array) -> Blob;
    #[wasm_bindgen(method, catch, js_name = arrayBuffer)]
    async fn array_buffer(this: &Blob) -> std::result::Result<JsValue, JsValue>;

    type ImageBitmap;
    #[wasm_bindgen(catch, js_name = createImageBitmap)]
    async fn decode(image: &Blob) -> std::result::Result<JsValue, JsValue>;
    #[wasm_bindgen(method, getter)]
    fn width(this: &ImageBitmap) -> f32;
    #[wasm_bindgen(method, getter)]
    fn height(this: &ImageBitmap) -> f32;

    type OffscreenCanvas;
    #[wasm_bindgen(constructor)]
    fn new(width: f32, height: f32) -> OffscreenCanvas;
    #[wasm_bindgen(method, js_name = getContext)]
    fn context(this: &OffscreenCanvas, kind: &str) -> Context;
    #[wasm_bindgen(method, catch, js_name = convertToBlob)]
    async fn to_png(this: &OffscreenCanvas) -> std::result::Result<JsValue, JsValue>;

    type Context;
    #[wasm_bindgen(method, js_name = drawImage)]
    fn draw(this: &Context, image: &ImageBitmap, x: f32, y: f32);
    #[wasm_bindgen(method, setter = fillStyle)]
    fn set_colour(this: &Context, colour: &str);
    #[wasm_bindgen(method, js_name = fillRect)]
    fn fill(this: &Context, x: f32, y: f32, width: f32, height: f32);
}

/// Paints grey over boxes of a PNG. Their edges are given on a scale where it is `width` wide.
pub async fn paint_over(png: &[u8], boxes: &[[f32; 4]], width: f32) -> Result<Vec<u8>> {
    let image: ImageBitmap =
        decode(&Blob::new(&Array::of1(&Uint8Array::from(png)))).await?.unchecked_into();
    let canvas = OffscreenCanvas::new(image.width(), image.height());
    let context = canvas.context("2d");
    context.draw(&image, 0.0, 0.0);
    context.set_colour("#808080");
    for edges in boxes {
        // The edges were rounded, so one more pixel is covered all round.
        let [left, top, right, bottom] = edges.map(|edge| (edge * image.width() / width).round());
        context.fill(left - 1.0, top - 1.0, right - left + 2.0, bottom - top + 2.0);
    }
    let painted: Blob = canvas.to_png().await?.unchecked_into();
    Ok(Uint8Array::new(&painted.array_buffer().await?).to_vec())
}
