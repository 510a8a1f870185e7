//! Captures from official APIs, which hold no trace of the credential.

use waybill_shared::capture::NewCapture;
use waybill_shared::net::WebUrl;
use waybill_shared::record::{Obtained, Provenance, Warning};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::shorten;

use super::credential::Credential;
use super::http::{Client, Failure};
use super::record::{capture_of, public};

impl Credential {
    pub fn fetch(&self, client: &Client, url: &WebUrl) -> Result<NewCapture, Failure> {
        let mut reply = client.get(url, Some(self))?;
        let scrubbed = self.scrub(&reply.body);
        let was_repeated = scrubbed != reply.body;
        (reply.body, reply.content_type) = (scrubbed, self.scrub_text(&reply.content_type));
        let mut capture = if reply.is_authorized {
            let terms = self.terms().unwrap_or("not stated");
            let statement = format!(
                "Asked for with the signer's own credential for this API. Terms: {}",
                shorten(terms, 1000)
            );
            let obtained =
                Obtained { basis: "api_terms".to_owned(), statement, ..Obtained::default() };
            capture_of(url, reply, Provenance::API, obtained, client.patience)?
        } else {
            public(client, url, reply)?
        };
        if self.shows_in(&capture) {
            let message = "the reply repeats the credential in a form that cannot be taken out";
            let hint = "Nothing was stored. Ask for something else.";
            return Err(Refusal::new(Code::UnsupportedContent, message, hint).into());
        }
        capture.provenance.warnings.extend(was_repeated.then(|| {
            let message = "The reply repeated the credential. REDACTED stands in its place.";
            Warning::new("credential_removed", message)
        }));
        Ok(capture)
    }

    /// Entities, escapes, a character set or compression can hide it from [`Self::scrub`].
    fn shows_in(&self, capture: &NewCapture) -> bool {
        let NewCapture { provenance, page, .. } = capture;
        let unescaped =
            serde_json::from_str(&page.text).map(|json: serde_json::Value| json.to_string());
        [&page.text, &page.hidden, &provenance.title, &unescaped.unwrap_or_default()]
            .into_iter()
            .chain(&provenance.url)
            .any(|text| self.scrub_text(text) != *text)
    }
}
