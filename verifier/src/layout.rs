//! The names of a bag's files.

pub const DECLARATION: &str = "bagit.txt";
pub const INFO: &str = "bag-info.txt";
pub const MANIFEST: &str = "manifest-sha256.txt";
pub const TAG_MANIFEST: &str = "tagmanifest-sha256.txt";
pub const SIGNATURE: &str = "tagmanifest-sha256.txt.sig";
pub const REPORT: &str = "report.html";
pub const VIEWS: &str = "views/";
pub const PAYLOAD: &str = "data/";
pub const SEAL: &str = "data/seal.json";
pub const SEAL_SIGNATURE: &str = "data/seal.json.sig";
pub const INDEX: &str = "data/index.json";
pub const CLAIMS: &str = "data/claims.jsonl";
pub const CAPTURES: &str = "data/captures/";

// In a capture's folder.
pub const RECORD: &str = "capture.json";
pub const CONTENTS: &str = "contents.json";
pub const SENTENCES: &str = "sentences.json";
pub(crate) const TEXT: &str = "text.txt";
pub(crate) const PAGE: &str = "page.html";

pub(crate) const CHECKPOINT: &str = "time/checkpoint.json";
pub(crate) const CHECKPOINT_SIGNATURE: &str = "time/checkpoint.json.sig";
pub(crate) const INCLUSION: &str = "time/inclusion.json";
pub(crate) const TIMESTAMP: &str = "time/seal.tsr";

/// The field of `bag-info.txt` that gives the format.
pub(crate) const FORMAT_FIELD: &str = "Waybill-Format";

/// Where a web archive has its bundle.
pub const IN_WACZ: &str = "waybill/";

/// Where the capture of this name has its files.
pub fn capture_folder(name: &str) -> String {
    format!("{CAPTURES}{name}/")
}
