//! Content that an agent supplies, in place of a page that Waybill read.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use waybill_capture::media_type::{essence, extension, is_text};
use waybill_capture::obtain::stored;
use waybill_shared::capture::{File, NewCapture};
use waybill_shared::catalogue::capture::Register;
use waybill_shared::record::{Provenance, Warning};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::PageText;
use waybill_system::clock;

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
        url: input.source_url.map(|url| stored(&url)),
        http_status: None,
        title: String::new(),
        warnings: vec![Warning::new(
            "agent_supplied",
            "The agent supplied this content. Waybill did not see it on a page.",
        )],
        ..Provenance::default()
    };
    Ok(NewCapture { provenance, page: page.unwrap_or_default(), files, resources: Vec::new() })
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

fn invalid(message: &str, hint: &str) -> Refusal {
    Refusal::new(Code::InvalidInput, message, hint)
}
