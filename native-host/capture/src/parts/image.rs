//! Pictures for a model to look at.

use std::io::Cursor;

/// Model APIs take no larger picture without scaling it themselves.
const MAX_SIDE: u32 = 2000;
const MAX_BYTES: usize = 1 << 20;
/// Below a quarter of its size, a page cannot be read.
const MAX_FACTOR: u32 = 4;

/// The width and height of a PNG or JPEG. None for anything else.
pub fn size(bytes: &[u8]) -> Option<(u32, u32)> {
    let number = |at: usize, length: usize| {
        Some(bytes.get(at..at + length)?.iter().fold(0, |sum, byte| sum << 8 | u32::from(*byte)))
    };
    if is_png(bytes) {
        return number(16, 4).zip(number(20, 4));
    }
    let mut at = bytes.starts_with(b"\xff\xd8\xff").then_some(2)?;
    while !matches!(number(at, 2)?, 0xffc0..=0xffc2) {
        at += 2 + number(at + 2, 2)? as usize;
    }
    number(at + 7, 2).zip(number(at + 5, 2))
}

pub fn is_png(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG\r\n\x1a\n")
}

/// The picture itself, or a PNG scaled down by the factor given. None if it is too large for that.
pub fn fitted(bytes: &[u8]) -> Option<(Vec<u8>, u32)> {
    let (width, height) = size(bytes)?;
    let least = width.max(height).div_ceil(MAX_SIDE);
    if least <= 1 && bytes.len() <= MAX_BYTES {
        return Some((bytes.to_vec(), 1));
    }
    let mut factors = least.max(2)..=MAX_FACTOR;
    factors.find_map(|factor| {
        scaled(bytes, factor as usize).filter(|png| png.len() <= MAX_BYTES).map(|png| (png, factor))
    })
}

/// Each pixel is the mean of a square. The source is read a row at a time.
fn scaled(bytes: &[u8], factor: usize) -> Option<Vec<u8>> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().ok().filter(|reader| !reader.info().interlaced)?;
    let (colour, _) = reader.output_color_type();
    let (width, height) = (reader.info().width as usize, reader.info().height as usize);
    let (channels, width, height) = (colour.samples(), width / factor, height / factor);
    let mut pixels = Vec::new();
    for _ in 0..height {
        let mut sums = vec![0; width * channels];
        for _ in 0..factor {
            let row = reader.next_row().ok()??;
            for (at, sum) in sums.iter_mut().enumerate() {
                let first = at / channels * channels * factor + at % channels;
                for step in 0..factor {
                    *sum += usize::from(row.data()[first + step * channels]);
                }
            }
        }
        pixels.extend(sums.iter().map(|sum| (sum / (factor * factor)) as u8));
    }
    let mut out = Vec::new();
    let mut encoder = png::Encoder::new(&mut out, width as u32, height as u32);
    encoder.set_color(colour);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels)).ok()?;
    Some(out)
}
