//! A capture's HTML as Markdown. Hidden text is a comment there, so none of it comes along.

mod code;
pub(super) mod first;
mod merged;
pub(super) mod second;
pub(super) mod third;
mod writer;

pub fn heading_level(tag: &str) -> Option<usize> {
    match tag.as_bytes() {
        [b'h', digit @ b'1'..=b'6'] => Some(usize::from(digit - b'0')),
        _ => None,
    }
}
