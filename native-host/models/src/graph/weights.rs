//! The header of a safetensors file: where each tensor lies.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

const MAX_HEADER: u64 = 16 << 20;

pub struct Weights {
    /// The file is in this folder itself, since the runtime follows no link out of a folder.
    pub folder: PathBuf,
    pub(super) file: String,
    header: HashMap<String, Value>,
    data: std::ops::Range<u64>,
}

/// A tensor of floats in the file.
pub(super) struct Stored {
    pub shape: Vec<u32>,
    /// They have 16 bits, and not 32.
    pub is_half: bool,
    pub offset: u64,
    pub length: u64,
}

#[derive(Deserialize)]
struct Entry {
    dtype: String,
    shape: Vec<u32>,
    data_offsets: (u64, u64),
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self, String> {
        let path = waybill_system::home::resolved(path);
        let read = || -> std::io::Result<_> {
            let (mut file, mut length) = (File::open(&path)?, [0; 8]);
            file.read_exact(&mut length)?;
            let (length, mut header) = (u64::from_le_bytes(length).min(MAX_HEADER), Vec::new());
            let size = file.metadata()?.len();
            file.take(length).read_to_end(&mut header)?;
            Ok((serde_json::from_slice(&header)?, 8 + length..size))
        };
        let (header, data) = read().map_err(|error| format!("it has no safetensors: {error}"))?;
        let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { folder: path.parent().unwrap_or(&path).to_owned(), file, header, data })
    }

    pub(super) fn find(&self, name: &str) -> Result<Stored, String> {
        let prefixes = ["", "bert.", "deberta."];
        let entry = prefixes.iter().find_map(|prefix| self.header.get(&format!("{prefix}{name}")));
        let entry = entry.and_then(|entry| Entry::deserialize(entry).ok());
        let Entry { dtype, shape, data_offsets: (start, end) } =
            entry.ok_or_else(|| format!("it has no tensor {name}"))?;
        let width = match dtype.as_str() {
            "F16" => 2,
            "F32" => 4,
            _ => return Err(format!("its weights are {dtype}, not F32 or F16")),
        };
        let length =
            shape.iter().fold(width, |bytes: u64, side| bytes.saturating_mul((*side).into()));
        if end.checked_sub(start) != Some(length)
            || self.data.start.saturating_add(end) > self.data.end
        {
            return Err(format!("its tensor {name} is cut short"));
        }
        Ok(Stored { shape, is_half: width == 2, offset: self.data.start + start, length })
    }
}
