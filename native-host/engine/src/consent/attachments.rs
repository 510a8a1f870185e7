//! Files that the person gives a session to upload. No tool names a path.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use base64::prelude::*;
use waybill_ledger::{Ledger, Tx};
use waybill_shared::act::Attachment;
use waybill_shared::id::SessionId;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::printable;
use waybill_system::home::Home;
use waybill_system::presence::Presence;

use super::sessions;

const MAX_FILES: usize = 10;
const MAX_NAME: usize = 128;
/// What forms most often check for. Any other file goes without a type, as from a browser.
const MEDIA_TYPES: &[(&str, &str)] = &[
    ("csv", "text/csv"),
    ("docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
    ("gif", "image/gif"),
    ("html", "text/html"),
    ("jpeg", "image/jpeg"),
    ("jpg", "image/jpeg"),
    ("json", "application/json"),
    ("md", "text/markdown"),
    ("mp3", "audio/mpeg"),
    ("mp4", "video/mp4"),
    ("pdf", "application/pdf"),
    ("png", "image/png"),
    ("svg", "image/svg+xml"),
    ("txt", "text/plain"),
    ("webp", "image/webp"),
    ("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    ("zip", "application/zip"),
];

/// The files of `--attach`, which stay in the ledger for as long as this does.
pub struct Attached(Option<(Ledger, SessionId)>);

impl Attached {
    /// They are read now, so nothing that is written to these paths later can be uploaded.
    pub fn from_files(
        home: &Home,
        session: &SessionId,
        paths: &[PathBuf],
    ) -> Result<Self, Refusal> {
        if paths.is_empty() {
            return Ok(Self(None));
        }
        let ledger = Ledger::open(home)?;
        ledger.write(|tx| {
            for other in tx.early_attachers()? {
                if !Presence::is_held(home, other.as_str()) {
                    tx.detach_all(&other)?;
                }
            }
            paths.iter().try_for_each(|path| add_file(tx, session, path))
        })?;
        Ok(Self(Some((ledger, session.clone()))))
    }
}

impl Drop for Attached {
    fn drop(&mut self) {
        if let Some((ledger, session)) = &self.0 {
            // What is left behind is swept up by the next.
            let _ = ledger.write(|tx| Ok(tx.detach_all(session)?));
        }
    }
}

/// A file chosen in the popup.
pub fn add(tx: &Tx, session: &SessionId, file: &Attachment) -> Result<(), Refusal> {
    let content = BASE64_STANDARD
        .decode(&file.base64)
        .map_err(|_| invalid("the file did not arrive whole", "Choose it again."))?;
    store(tx, &sessions::find(tx, session)?.id, &file.name, &file.media_type, &content)
}

pub fn get(tx: &Tx, session: &SessionId, name: &str) -> Result<Attachment, Refusal> {
    let (media_type, content) = tx.attachment(session, name)?.ok_or_else(|| {
        let hint = "waybill_status lists them. Only the person attaches one, in the popup or with --attach.";
        Refusal::new(Code::NotFound, format!("this session has no attachment {name:?}"), hint)
    })?;
    Ok(Attachment { name: name.to_owned(), media_type, base64: BASE64_STANDARD.encode(content) })
}

fn add_file(tx: &Tx, session: &SessionId, path: &Path) -> Result<(), Refusal> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if tx.attachment_names(session)?.iter().any(|other| *other == name) {
        return Err(invalid(&format!("two attachments are called {name:?}"), "Rename one."));
    }
    let mut content = Vec::new();
    File::open(path)
        .and_then(|file| file.take(Attachment::MAX_BYTES + 1).read_to_end(&mut content))
        .map_err(|error| {
            invalid(&format!("cannot read {}: {error}", path.display()), "Give --attach a file.")
        })?;
    let ending = path.extension().unwrap_or_default();
    let media_type = MEDIA_TYPES.iter().find(|(own, _)| ending.eq_ignore_ascii_case(own));
    store(tx, session, &name, media_type.map_or("", |(_, media_type)| media_type), &content)
}

fn store(
    tx: &Tx,
    session: &SessionId,
    name: &str,
    media_type: &str,
    content: &[u8],
) -> Result<(), Refusal> {
    Attachment::ensure_fits(name, content.len() as u64)?;
    if name.len() > MAX_NAME {
        return Err(invalid(&format!("a file's name may have {MAX_NAME} bytes"), "Rename it."));
    }
    if tx.attachment_names(session)?.len() >= MAX_FILES {
        return Err(invalid(&format!("a session takes {MAX_FILES} attachments"), "Leave one out."));
    }
    Ok(tx.attach(session, &printable(name), media_type, content)?)
}

fn invalid(message: &str, hint: &str) -> Refusal {
    Refusal::new(Code::InvalidInput, message, hint)
}
