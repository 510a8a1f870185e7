//! Content that an agent supplies, in place of a page that Waybill read.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use waybill_shared::catalogue::input::Register;
use waybill_shared::net::redact;
use waybill_shared::page::PageText;
use waybill_shared::record::{Provenance, Warning};
use waybill_shared::refusal::{Code, Refusal, shorten};

use crate::clock;
use crate::ledger::{File, NewCapture};

const MAX_BYTES: usize = 10 << 20;

pub fn capture_of(input: Register) -> Result<NewCapture, Refusal> {
    let (bytes, usual_type) = match (input.text, input.base64) {
        (Some(text), None) => (text.into_bytes(), "text/plain"),
        (None, Some(encoded)) => (decode(&encoded)?, "application/octet-stream"),
        _ => return Err(invalid("give either text or base64", "Send exactly one of the two.")),
    };
    if bytes.len() > MAX_BYTES {
        let message = format!("the content has {} bytes; the limit is 10 MB", bytes.len());
        return Err(Refusal::new(
            Code::TooLarge,
            message,
            "Register only the part that you will quote.",
        ));
    }
    if bytes.is_empty() {
        return Err(invalid("the content is empty", "Send the text or file to register."));
    }
    let media_type = essence(input.media_type.as_deref().unwrap_or(usual_type))?;
    let text =
        (usual_type == "text/plain" || is_text(&media_type)).then(|| std::str::from_utf8(&bytes));
    let text = text
        .transpose()
        .map_err(|_| invalid("the text is not UTF-8", "Decode it, and send it as text."))?;
    let page = text.map(|text| PageText::supplied(text.trim_start_matches('\u{feff}')));

    let mut files: Vec<_> = page.iter().map(File::text).collect();
    if media_type != "text/plain" || files.first().is_none_or(|text| text.content != bytes) {
        files.push(File::new(&format!("original.{}", extension(&media_type)), &media_type, bytes));
    }
    let provenance = Provenance {
        source: Provenance::AGENT.to_owned(),
        captured_at: clock::rfc3339(),
        url: input.source_url.map(|url| shorten(&redact(url.as_str()), 4000)),
        http_status: None,
        title: String::new(),
        warnings: vec![Warning::new(
            "agent_supplied",
            "The agent supplied this content. Waybill did not see it on a page.",
        )],
        ..Provenance::default()
    };
    Ok(NewCapture { provenance, page: page.unwrap_or_default(), files })
}

pub fn is_text(media_type: &str) -> bool {
    media_type.starts_with("text/")
        || ["/json", "+json", "-ndjson", "/xml"].iter().any(|ending| media_type.ends_with(ending))
}

/// Takes line breaks, the URL-safe alphabet and missing padding.
fn decode(encoded: &str) -> Result<Vec<u8>, Refusal> {
    let config =
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let plain = encoded.replace(char::is_whitespace, "").replace('-', "+").replace('_', "/");
    let decoded = GeneralPurpose::new(&STANDARD, config).decode(plain);
    decoded.map_err(|error| {
        invalid(
            &format!("base64: {error}"),
            "Send the file's bytes in base64, with no data: prefix.",
        )
    })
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
        Err(invalid("media_type is not a media type", "Write it like image/png."))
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
        "application/json" => "json",
        "text/html" | "application/xhtml+xml" => "html.txt",
        "image/svg+xml" => "svg.txt",
        _ if is_text(media_type) => "txt",
        _ => "bin",
    }
}

fn invalid(message: &str, hint: &str) -> Refusal {
    Refusal::new(Code::InvalidInput, message, hint)
}
