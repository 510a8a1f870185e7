//! Takes credentials out of URLs before they are stored or shown.

use std::borrow::Cow;

use url::form_urlencoded;

const REDACTED: &str = "REDACTED";

/// `url`, absolute or relative, without its user name, password and credential-like values.
/// Everything else keeps its spelling.
pub fn redact(url: &str) -> Cow<'_, str> {
    if url.contains(['=', '@']) { redact_nested(url, 3).into() } else { url.into() }
}

/// Whether a parameter, field or `<meta>` of this name is likely to hold a credential.
pub fn is_credential_name(name: &str) -> bool {
    const WORDS: &[&str] = &[
        "assertion",
        "auth",
        "authorization",
        "bearer",
        "csrf",
        "hmac",
        "jwt",
        "key",
        "nonce",
        "otp",
        "pass",
        "pin",
        "pwd",
        "session",
        "sid",
        "sig",
        "ticket",
        "xsrf",
    ];
    const ENDINGS: &[&str] = &[
        "accesskey",
        "apikey",
        "authkey",
        "credential",
        "credentials",
        "passcode",
        "passwd",
        "password",
        "samlrequest",
        "samlresponse",
        "secret",
        "sessid",
        "sessionid",
        "signature",
        "token",
    ];
    let mut words = String::new();
    let mut after_lower = false;
    for c in name.chars() {
        if !c.is_ascii_alphabetic() || (after_lower && c.is_ascii_uppercase()) {
            words.push(' ');
        }
        words.extend(c.is_ascii_alphabetic().then(|| c.to_ascii_lowercase()));
        after_lower = c.is_ascii_lowercase();
    }
    let joined = words.replace(' ', "");
    let ends_like_one = |word: &str| ENDINGS.iter().any(|ending| word.ends_with(ending));
    ends_like_one(&joined)
        || words.split(' ').any(|word| WORDS.contains(&word) || ends_like_one(word))
}

/// `depth` bounds the descent into URLs that are themselves parameter values.
fn redact_nested(url: &str, depth: u8) -> String {
    let (base, mut rest) = url.split_at(url.find(['?', '#', ';']).unwrap_or(url.len()));
    let mut out = without_user(base);
    while !rest.is_empty() {
        let end = rest[1..].find(['?', '#', ';', '&']).map_or(rest.len(), |at| at + 1);
        out.push_str(&rest[..1]);
        out.push_str(&redact_parameter(&rest[1..end], depth));
        rest = &rest[end..];
    }
    out
}

fn without_user(base: &str) -> String {
    let Some((scheme, rest)) = base.split_once("//") else { return base.to_owned() };
    let authority = rest.split('/').next().unwrap_or_default();
    let host_start = authority.rfind('@').map_or(0, |at| at + 1);
    format!("{scheme}//{}", &rest[host_start..])
}

fn redact_parameter(parameter: &str, depth: u8) -> Cow<'_, str> {
    let decoded = form_urlencoded::parse(parameter.as_bytes()).next();
    let (Some((spelled, _)), Some((name, value))) = (parameter.split_once('='), decoded) else {
        return parameter.into();
    };
    // `code` is both OAuth's secret and a country or product code, which is shorter.
    let is_secret = (is_credential_name(&name) && !value.is_empty())
        || (name.eq_ignore_ascii_case("code") && value.len() >= 6)
        || (value.starts_with("eyJ") && value.matches('.').count() >= 2);
    if is_secret {
        return format!("{spelled}={REDACTED}").into();
    }
    match depth.checked_sub(1).map(|depth| redact_nested(&value, depth)) {
        Some(inner) if inner != value => {
            let encoded: String = form_urlencoded::byte_serialize(inner.as_bytes()).collect();
            format!("{spelled}={encoded}").into()
        }
        _ => parameter.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_go() {
        for (url, redacted) in [
            ("https://a/?q=x&access_token=s3", "https://a/?q=x&access_token=REDACTED"),
            (
                "https://a/?apiKey=s3&X-Amz-Signature=s3",
                "https://a/?apiKey=REDACTED&X-Amz-Signature=REDACTED",
            ),
            ("https://a/?to%6Ben=s3", "https://a/?to%6Ben=REDACTED"),
            ("https://a/cb#id_token=s3&x=1", "https://a/cb#id_token=REDACTED&x=1"),
            ("https://a/p;jsessionid=s3?x=1", "https://a/p;jsessionid=REDACTED?x=1"),
            ("https://me:s3@a/b@c", "https://a/b@c"),
            ("/cb?code=4aXq9s3z", "/cb?code=REDACTED"),
            ("/?t=eyJhbGc.eyJzdWI.c2ln", "/?t=REDACTED"),
            ("/?next=%2Fb%3Fpassword%3Ds3", "/?next=%2Fb%3Fpassword%3DREDACTED"),
        ] {
            assert_eq!(redact(url), redacted);
        }
    }

    #[test]
    fn everything_else_stays_as_spelled() {
        let url = "https://a/?author=x&keyword=a+b%20c&monkey=1&code=US&design=é&flag&page=2#top";
        assert_eq!(redact(url), url);
    }
}
