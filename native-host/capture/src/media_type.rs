//! What a media type says about a file.

use waybill_shared::refusal::{Code, Refusal};

pub const DOCX: &str = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
pub const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

pub fn is_text(media_type: &str) -> bool {
    media_type.starts_with("text/")
        || ["/json", "+json", "-ndjson", "/xml"].iter().any(|ending| media_type.ends_with(ending))
}

/// The media type without its parameters.
pub fn essence(media_type: &str) -> Result<String, Refusal> {
    let essence = media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    let is_token = |part: &str| {
        (1..=127).contains(&part.len())
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-._".contains(&byte))
    };
    let valid =
        essence.split_once('/').is_some_and(|(kind, subtype)| is_token(kind) && is_token(subtype));
    if valid {
        Ok(essence)
    } else {
        Err(Refusal::new(
            Code::InvalidInput,
            "media_type is not a media type",
            "Write it like image/png.",
        ))
    }
}

/// Whatever a browser would run gets an ending that opens it as plain text.
pub fn extension(media_type: &str) -> &'static str {
    match media_type {
        "image/png" => "png",
        "image/jpeg" => "jpg",
        "image/gif" => "gif",
        "image/webp" => "webp",
        "application/pdf" => "pdf",
        DOCX => "docx",
        XLSX => "xlsx",
        "application/json" => "json",
        "text/html" | "application/xhtml+xml" => "html.txt",
        "image/svg+xml" => "svg.txt",
        _ if is_text(media_type) => "txt",
        _ => "bin",
    }
}
