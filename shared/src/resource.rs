//! The style sheets, pictures and fonts of a saved page. Each is named by its hash, and so kept once.

use base64::prelude::*;
use serde::{Deserialize, Serialize};

use crate::digest::Sha256;

/// Where a bundle has them.
pub const FOLDER: &str = "resources/";
/// How a capture's `page.html` refers to that folder.
pub const FROM_PAGE: &str = "../../../resources/";
/// And how one of them, or a view, does.
pub const FROM_BESIDE: &str = "../resources/";

/// Each ending, its media type, and the bytes by which it is known at their offset. SVG is not here:
/// opened by itself, such a file could run a script.
const KINDS: [(&str, &str, usize, &[u8]); 13] = [
    ("png", "image/png", 0, b"\x89PNG"),
    ("jpg", "image/jpeg", 0, b"\xff\xd8\xff"),
    ("gif", "image/gif", 0, b"GIF8"),
    ("webp", "image/webp", 8, b"WEBP"),
    ("avif", "image/avif", 4, b"ftypavi"),
    ("bmp", "image/bmp", 0, b"BM"),
    ("ico", "image/x-icon", 0, b"\0\0\x01\0"),
    ("woff2", "font/woff2", 0, b"wOF2"),
    ("woff", "font/woff", 0, b"wOFF"),
    ("otf", "font/otf", 0, b"OTTO"),
    ("ttf", "font/ttf", 0, b"\0\x01\0\0"),
    ("ttf", "font/ttf", 0, b"true\0"),
    ("css", "text/css", 0, CHARSET.as_bytes()),
];
const CHARSET: &str = "@charset \"utf-8\";\n";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Resource {
    /// Its SHA-256, a dot and an ending.
    pub name: String,
    #[serde(serialize_with = "encode", deserialize_with = "decode")]
    pub content: Vec<u8>,
}

impl Resource {
    /// None unless it is a picture or a font.
    pub fn media(content: &[u8]) -> Option<Self> {
        Self::of(content.to_vec()).filter(|resource| !resource.is_sheet())
    }

    pub fn sheet(rules: &str) -> Self {
        let content = [CHARSET, &rules.replace(FROM_PAGE, FROM_BESIDE)].concat().into_bytes();
        Self { name: format!("{}.css", Sha256::of(&content)), content }
    }

    /// Whether its name is the one that its content gives.
    pub fn is_intact(&self) -> bool {
        name_of(&self.content).is_some_and(|name| name == self.name)
    }

    pub fn is_sheet(&self) -> bool {
        self.name.ends_with(".css")
    }

    pub fn media_type(&self) -> &'static str {
        let kind = KINDS.iter().find(|(ending, ..)| self.name.ends_with(ending));
        kind.map_or("application/octet-stream", |(_, media_type, ..)| media_type)
    }

    pub fn data_url(&self) -> String {
        data_url(self.media_type(), &self.content)
    }

    fn of(content: Vec<u8>) -> Option<Self> {
        Some(Self { name: name_of(&content)?, content })
    }
}

pub fn data_url(media_type: &str, content: &[u8]) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(content))
}

/// The hash that a name states.
pub fn digest_of(name: &str) -> Option<Sha256> {
    let (digest, ending) = name.split_once('.')?;
    digest.parse().ok().filter(|_| ending.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

/// `text` with each reference that starts with `from` replaced by what `to` gives for its name.
pub fn relocate(text: &str, from: &str, mut to: impl FnMut(&str) -> String) -> String {
    let mut pieces = text.split(from);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |out, piece| {
        let end = piece.find(|c: char| !c.is_ascii_alphanumeric() && c != '.');
        match piece.split_at(end.unwrap_or(piece.len())) {
            (name, rest) if digest_of(name).is_some() => out + &to(name) + rest,
            _ => out + from + piece,
        }
    })
}

fn name_of(content: &[u8]) -> Option<String> {
    let has = |at: usize, magic| content.get(at..).is_some_and(|rest| rest.starts_with(magic));
    let (ending, ..) = KINDS.iter().find(|(.., at, magic)| has(*at, magic))?;
    Some(format!("{}.{ending}", Sha256::of(content)))
}

fn encode<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

fn decode<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}
