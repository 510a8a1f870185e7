//! Packs files into a bag inside a ZIP, keeping its manifests.

use std::io::{self, Seek, Write};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use waybill_shared::digest::Sha256;
use waybill_shared::record::Seal;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use super::fuse::Fuse;
use super::layout::{DECLARATION, FORMAT_FIELD, INFO, MANIFEST, PAYLOAD, SIGNATURE, TAG_MANIFEST};

pub struct Packer<'a, W: Write + Seek> {
    zip: ZipWriter<Fuse<W>>,
    seal: &'a Seal,
    /// Every entry bears the seal's time, so one run and key always give the same bytes.
    options: SimpleFileOptions,
    manifest: String,
    tag_manifest: String,
    payload_bytes: usize,
}

impl<'a, W: Write + Seek> Packer<'a, W> {
    pub fn new(out: W, seal: &'a Seal) -> Self {
        let time =
            TimeZone::UTC.to_datetime(seal.sealed_at.parse().unwrap_or(Timestamp::UNIX_EPOCH));
        let [month, day, hour, minute, second] =
            [time.month(), time.day(), time.hour(), time.minute(), time.second()]
                .map(i8::unsigned_abs);
        let time = DateTime::from_date_and_time(
            time.year().unsigned_abs(),
            month,
            day,
            hour,
            minute,
            second,
        );
        let options = SimpleFileOptions::default()
            .last_modified_time(time.unwrap_or_default())
            .unix_permissions(0o644);
        Self {
            zip: ZipWriter::new(Fuse::new(out)),
            seal,
            options,
            manifest: String::new(),
            tag_manifest: String::new(),
            payload_bytes: 0,
        }
    }

    /// Adds a file, and lists it in the manifest that its place calls for.
    pub fn add(&mut self, name: &str, content: impl AsRef<[u8]>) -> io::Result<()> {
        let content = content.as_ref();
        let line = format!("{}  {name}\n", Sha256::of(content));
        if name.starts_with(PAYLOAD) {
            self.manifest.push_str(&line);
            self.payload_bytes += content.len();
        } else {
            self.tag_manifest.push_str(&line);
        }
        self.put(name, content)
    }

    /// Writes the bag's own files, and returns the text to sign.
    pub fn close(&mut self, format: u32) -> io::Result<String> {
        let manifest = std::mem::take(&mut self.manifest);
        let info = format!(
            "{FORMAT_FIELD}: {}\nExternal-Identifier: {}\nPayload-Oxum: {}.{}\n",
            format,
            self.seal.run,
            self.payload_bytes,
            manifest.lines().count(),
        );
        self.add(DECLARATION, "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n")?;
        self.add(INFO, info)?;
        self.add(MANIFEST, manifest)?;
        let tag_manifest = std::mem::take(&mut self.tag_manifest);
        self.put(TAG_MANIFEST, tag_manifest.as_bytes())?;
        Ok(tag_manifest)
    }

    pub fn finish(mut self, signature: &str) -> io::Result<()> {
        self.put(SIGNATURE, signature.as_bytes())?;
        self.zip.finish()?.flush()
    }

    fn put(&mut self, name: &str, content: &[u8]) -> io::Result<()> {
        let packed = [".png", ".jpg", ".gif", ".webp", ".avif", ".woff", ".woff2", ".pdf", ".bin"]
            .iter()
            .any(|ending| name.ends_with(ending));
        let method = if packed { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        self.zip.start_file(
            format!("waybill-{}/{name}", self.seal.run),
            self.options.compression_method(method),
        )?;
        self.zip.write_all(content)
    }
}
