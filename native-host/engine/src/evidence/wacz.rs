//! A run as a web archive (WACZ 1.1.1) that ReplayWeb.page opens, with its signed bundle inside.

use std::collections::HashSet;
use std::fs::File as DiskFile;
use std::io::{self, BufWriter, Read, Seek, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};
use waybill_capture::obtain::document::RAW_HTML;
use waybill_ledger::{CaptureRow, Ledger};
use waybill_shared::capture::File;
use waybill_shared::digest::Sha256;
use waybill_shared::id::RunId;
use waybill_shared::record::{PAGE_ARTIFACT, Provenance, SCREENSHOT_ARTIFACT};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::resource::{FOLDER, FROM_PAGE, relocate};
use waybill_system::home::Draft;
use waybill_system::{clock, random};
use waybill_verifier::bundle::hash;
use waybill_verifier::layout::IN_WACZ;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::bundle::{Fault, Written};
use super::texts::stored_text;
use super::{damaged, read_run};

/// Where the archive has the pages' resources. No host can have this name.
const HOST: &str = "https://waybill.invalid/";
const WARC: &str = "data.warc.gz";
/// Of each page's text, for the replayer's search.
const MAX_TEXT: usize = 200_000;

/// `bundle` is the run's full one.
pub fn write(
    ledger: &Ledger,
    run: &RunId,
    bundle: &DiskFile,
    draft: Draft,
) -> Result<Written, Refusal> {
    pack(ledger, run, bundle, &draft).map_err(|fault| fault.into_refusal(draft.path()))?;
    Written::finish(draft)
}

/// Before the run is sealed for nothing.
pub fn ensure_has_pages(ledger: &Ledger, run: &RunId) -> Result<(), Refusal> {
    if read_run(ledger, run, |tx| Ok(tx.captures(run)?))?
        .iter()
        .any(|capture| address(&capture.provenance).is_some())
    {
        return Ok(());
    }
    let message =
        format!("{run} has no page that Waybill itself loaded, so there is nothing to replay");
    Err(Refusal::new(Code::InvalidInput, message, "Export it as a bundle."))
}

fn pack(ledger: &Ledger, run: &RunId, bundle: &DiskFile, draft: &Draft) -> Result<(), Fault> {
    let scratch = Draft::new(draft.path())?;
    let mut warc = Warc { out: scratch.file.as_file(), index: Vec::new() };
    let software = format!("Waybill {}", env!("CARGO_PKG_VERSION"));
    let about =
        "description: Each page is a copy of what the browser showed, not the server's reply.";
    let info = format!("software: {software}\r\nformat: WARC File Format 1.1\r\n{about}\r\n");
    warc.record("warcinfo", None, &clock::rfc3339(), "application/warc-fields", info.as_bytes())?;
    let (mut pages, mut stored) = (
        vec![
            json!({ "format": "json-pages-1.0", "id": "pages", "title": "All Pages", "hasText": true }),
        ],
        HashSet::new(),
    );
    for CaptureRow { id, provenance, .. } in read_run(ledger, run, |tx| Ok(tx.captures(run)?))? {
        let Some(url) = address(&provenance) else { continue };
        let (files, names, text) = read_run(ledger, run, |tx| {
            Ok((tx.files(&id)?, tx.resource_names(&id)?, stored_text(tx, &id)?))
        })?;
        let time = &provenance.captured_at;
        let named =
            |wanted: fn(&str) -> bool| files.iter().find(|file| wanted(&file.artifact.name));
        let screenshot = named(|name| name == SCREENSHOT_ARTIFACT);
        let text = text.unwrap_or_default();
        let (media_type, content) =
            match named(|name| name == PAGE_ARTIFACT || name.starts_with("response."))
                .or(screenshot)
            {
                Some(File { artifact, content }) if artifact.name == PAGE_ARTIFACT => {
                    let page = relocate(&String::from_utf8_lossy(content), FROM_PAGE, |name| {
                        format!("{HOST}{FOLDER}{name}")
                    });
                    ("text/html", page.into_bytes())
                }
                // What was fetched has its scripts, and none of its resources.
                Some(File { artifact, content }) if artifact.name != RAW_HTML => {
                    (artifact.media_type.as_str(), content.clone())
                }
                _ => ("text/plain; charset=utf-8", text.clone().into_bytes()),
            };
        warc.record("resource", Some(url), time, media_type, &content)?;
        if let Some(screenshot) = screenshot {
            warc.record(
                "resource",
                Some(&format!("urn:view:{url}")),
                time,
                "image/png",
                &screenshot.content,
            )?;
        }
        for name in names.into_iter().filter(|name| stored.insert(name.clone())) {
            let resource =
                read_run(ledger, run, |tx| tx.resource(&name)?.ok_or_else(|| damaged(&id)))?;
            warc.record(
                "resource",
                Some(&format!("{HOST}{FOLDER}{name}")),
                time,
                resource.media_type(),
                &resource.content,
            )?;
        }
        let text = &text[..text.floor_char_boundary(MAX_TEXT)];
        pages.push(
            json!({ "id": id, "url": url, "ts": time, "title": provenance.title, "text": text }),
        );
    }
    warc.index.sort();

    let mut package =
        Package { zip: ZipWriter::new(BufWriter::new(draft.file.as_file())), listed: Vec::new() };
    package.add(&format!("archive/{WARC}"), scratch.file.as_file())?;
    package.add("indexes/index.cdx", io::Cursor::new(warc.index.concat()))?;
    package.add(
        "pages/pages.jsonl",
        io::Cursor::new(pages.iter().map(|page| format!("{page}\n")).collect::<String>()),
    )?;
    package.add(&format!("{IN_WACZ}waybill-{run}.zip"), bundle)?;
    let description = format!(
        "Saved copies of pages. This archive is not signed. The bundle in its folder {IN_WACZ} is."
    );
    let manifest = json!({
        "profile": "data-package", "wacz_version": "1.1.1", "title": format!("Waybill {run}"), "description": description,
        "created": clock::rfc3339(), "software": software, "resources": package.listed,
    });
    let manifest = format!("{manifest:#}");
    let digest =
        json!({ "path": "datapackage.json", "hash": format!("sha256:{}", Sha256::of(&manifest)) });
    package.add("datapackage.json", io::Cursor::new(manifest))?;
    package.add("datapackage-digest.json", io::Cursor::new(digest.to_string()))?;
    Ok(package.zip.finish().map_err(io::Error::from)?.flush()?)
}

/// What an agent supplied is not from its address, and what was derived has none of its own.
fn address(source: &Provenance) -> Option<&str> {
    let url = source
        .url
        .as_deref()
        .filter(|_| source.source != Provenance::AGENT && source.derived.is_none())?;
    url.split('#')
        .next()
        .filter(|url| url.starts_with("http") && !url.contains(char::is_whitespace))
}

struct Warc<'a> {
    out: &'a DiskFile,
    /// A line of CDXJ for each record.
    index: Vec<String>,
}

impl Warc<'_> {
    /// Each is a gzip member of its own, so that a replayer can read one alone.
    fn record(
        &mut self,
        kind: &str,
        url: Option<&str>,
        time: &str,
        media_type: &str,
        content: &[u8],
    ) -> io::Result<()> {
        let (digest, offset) =
            (format!("sha256:{}", Sha256::of(content)), self.out.stream_position()?);
        let id = Sha256::of(random::token()).to_string();
        let id = [
            &id[..8],
            &id[8..12],
            &format!("4{}", &id[13..16]),
            &format!("8{}", &id[17..20]),
            &id[20..32],
        ]
        .join("-");
        let target = url.map(|url| format!("WARC-Target-URI: {url}\r\n")).unwrap_or_default();
        let media_type = media_type.replace(char::is_control, "");
        let mut member = GzEncoder::new(self.out, Compression::fast());
        write!(
            member,
            "WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <urn:uuid:{id}>\r\nWARC-Date: {time}\r\n{target}\
            WARC-Block-Digest: {digest}\r\nWARC-Payload-Digest: {digest}\r\nContent-Type: {media_type}\r\nContent-Length: {}\r\n\r\n",
            content.len()
        )?;
        member.write_all(content)?;
        member.write_all(b"\r\n\r\n")?;
        let length = member.finish()?.stream_position()? - offset;
        self.index.extend(url.map(|url| {
            let (mime, digits) = (
                media_type.split(';').next(),
                String::from_iter(time.chars().filter(char::is_ascii_digit).take(14)),
            );
            let entry = json!({
                "url": url, "mime": mime, "status": "200", "digest": digest,
                "length": length.to_string(), "offset": offset.to_string(), "filename": WARC,
            });
            format!("{} {digits} {entry}\n", sort_key(url))
        }));
        Ok(())
    }
}

/// The address in SURT form, like `com,example)/a?b=1`.
fn sort_key(url: &str) -> String {
    let url = url.to_lowercase();
    let Some((host, path)) =
        url.strip_prefix("http").and_then(|rest| rest.split_once("://")?.1.split_once('/'))
    else {
        return url;
    };
    let (name, port) = host
        .rsplit_once(':')
        .filter(|_| !host.ends_with(']'))
        .map_or((host, String::new()), |(name, port)| (name, format!(":{port}")));
    let (path, query) = path.split_once('?').map_or((path, String::new()), |(path, query)| {
        let mut pairs: Vec<_> = query.split('&').collect();
        pairs.sort_unstable();
        (path, format!("?{}", pairs.join("&")))
    });
    format!(
        "{}{port})/{path}{query}",
        name.strip_prefix("www.").unwrap_or(name).rsplit('.').collect::<Vec<_>>().join(",")
    )
}

struct Package<'a> {
    zip: ZipWriter<BufWriter<&'a DiskFile>>,
    listed: Vec<Value>,
}

impl Package<'_> {
    /// Nothing is compressed again: a replayer reads the archive by ranges.
    fn add(&mut self, path: &str, mut content: impl Read + Seek) -> io::Result<()> {
        content.rewind()?;
        let (digest, bytes) = hash(&mut content)?;
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        self.zip.start_file(path, options.large_file(bytes >= u32::MAX.into()))?;
        content.rewind()?;
        io::copy(&mut content, &mut self.zip)?;
        let name = path.rsplit('/').next().map(str::to_lowercase);
        self.listed.push(json!({ "name": name, "path": path, "hash": format!("sha256:{digest}"), "bytes": bytes }));
        Ok(())
    }
}
