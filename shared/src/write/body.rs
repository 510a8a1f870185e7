//! A request's body as named values, whatever its media type claims.

use serde_json::Value;
use url::form_urlencoded;

use crate::digest::Sha256;

/// A table that is sent whole need not be read whole to be told from others.
const MAX_MEMBERS: usize = 2000;

#[derive(Clone, Debug, Default)]
pub struct Body {
    /// Those of JSON are named by their paths. Plain text has one, without a name.
    pub members: Vec<(String, String)>,
    /// The names of the fields that hold files, and of those files.
    pub files: Vec<(String, String)>,
    /// Some of it could not be read.
    pub is_opaque: bool,
    pub json: Option<Value>,
    /// The same when the page sends it again. A multipart body has a new boundary each time.
    pub(super) digest: Option<Sha256>,
}

impl Body {
    /// `is_whole` unless the browser has left some of it out.
    pub fn read(bytes: &[u8], is_whole: bool) -> Self {
        let mut body = Self { is_opaque: !is_whole, ..Self::default() };
        if let Some(parts) = parts(bytes) {
            parts.iter().for_each(|part| body.add_part(part));
            body.digest = Some(Sha256::of_parts(&parts));
            return body;
        }
        body.digest = Some(Sha256::of(bytes));
        match (str::from_utf8(bytes), serde_json::from_slice(bytes)) {
            (_, Ok(json @ (Value::Object(_) | Value::Array(_)))) => {
                body.add_json("", &json);
                body.json = Some(json);
            }
            (Ok(""), _) => {}
            (Ok(text), _) if is_form(text) => {
                body.members = form_urlencoded::parse(bytes).into_owned().collect()
            }
            (Ok(text), _) if !text.contains('\0') => {
                body.members.push((String::new(), text.into()))
            }
            _ => body.is_opaque = true,
        }
        body
    }

    pub fn of_members(members: Vec<(String, String)>) -> Self {
        Self { members, ..Self::default() }
    }

    fn add_json(&mut self, path: &str, value: &Value) {
        let inner = |name: &str| format!("{path}{}{name}", if path.is_empty() { "" } else { "." });
        let is_nested = |item: &Value| item.is_object() || item.is_array();
        match value {
            _ if self.members.len() >= MAX_MEMBERS => self.is_opaque = true,
            Value::Object(members) if !members.is_empty() => {
                members.iter().for_each(|(name, member)| self.add_json(&inner(name), member))
            }
            Value::Array(items) if items.iter().any(is_nested) => {
                let items = items.iter().enumerate();
                items.for_each(|(at, item)| self.add_json(&inner(&at.to_string()), item))
            }
            Value::String(text) => self.members.push((path.to_owned(), text.clone())),
            other => self.members.push((path.to_owned(), other.to_string())),
        }
    }

    fn add_part(&mut self, part: &[u8]) {
        let end = memchr::memmem::find(part, b"\r\n\r\n").unwrap_or(part.len());
        let (head, content) = (String::from_utf8_lossy(&part[..end]), part.get(end + 4..));
        let quoted = |key: &str| Some(head.split_once(key)?.1.split('"').next()?.to_owned());
        let content = content.unwrap_or_default();
        match (quoted("; name=\""), quoted("; filename=\"")) {
            (Some(name), Some(file)) if !file.is_empty() => self.files.push((name, file)),
            (Some(name), _) => self.members.push((name, String::from_utf8_lossy(content).into())),
            (None, _) => self.is_opaque = true,
        }
    }
}

fn is_form(text: &str) -> bool {
    !text.contains(char::is_whitespace) && text.split('&').all(|pair| pair.contains('='))
}

/// Of a multipart body, whose first line is its boundary.
fn parts(bytes: &[u8]) -> Option<Vec<&[u8]>> {
    let first = memchr::memmem::find(bytes, b"\r\n").filter(|_| bytes.starts_with(b"--"))?;
    let boundary = [b"\r\n", &bytes[..first]].concat();
    let (mut parts, mut start) = (Vec::new(), first);
    for end in memchr::memmem::find_iter(bytes, &boundary) {
        parts.push(bytes.get(start..end)?);
        start = end + boundary.len();
    }
    (bytes[start..].trim_ascii() == b"--").then_some(parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn members(bytes: &[u8]) -> String {
        let all = Body::read(bytes, true).members.into_iter();
        all.map(|(name, value)| format!("{name}: {value}")).collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn json_forms_and_text_become_members() {
        let json = br#"{"page":{"title":"Tides","tags":["a","b"]},"rows":[{"id":7}],"note":null}"#;
        assert_eq!(
            members(json),
            r#"page.title: Tides; page.tags: ["a","b"]; rows.0.id: 7; note: null"#
        );
        assert_eq!(members(b"title=High+water&to=%C3%A9"), "title: High water; to: é");
        assert_eq!(members(b"x = 2, then 1"), ": x = 2, then 1");
        assert!(Body::read(b"\x1f\x8b\x08\x00", true).is_opaque);
    }

    #[test]
    fn a_multipart_body_is_the_same_under_any_boundary() {
        let of = |boundary: &str| {
            let head = format!("--{boundary}\r\nContent-Disposition: form-data; name=");
            let text = format!(
                "{head}\"title\"\r\n\r\nTides\r\n{head}\"doc\"; filename=\"a.txt\"\r\n\r\nabc\r\n--{boundary}--\r\n"
            );
            Body::read(text.as_bytes(), true)
        };
        let body = of("one");
        assert_eq!(body.members, [("title".into(), "Tides".into())]);
        assert_eq!(body.files, [("doc".into(), "a.txt".into())]);
        assert_eq!(body.digest, of("other").digest);
    }

    #[test]
    fn what_only_begins_like_a_multipart_body_is_text() {
        assert_eq!(members(b"--\r\n-- a note"), ": --\r\n-- a note");
    }
}
