//! Tells credentials by their issuers' prefixes, their structure, or the name that they stand under.

/// An issuer's prefixes, the least that follows one, and what it is.
const ISSUED: &[(&str, usize, &str)] = &[
    ("AKIA ASIA", 16, "AWS access key"),
    ("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", 30, "GitHub token"),
    ("glpat-", 20, "GitLab token"),
    ("xoxb- xoxp- xoxa- xoxs- xapp-", 20, "Slack token"),
    ("sk_live_ rk_live_ whsec_", 20, "Stripe key"),
    ("sk-", 32, "model API key"),
    ("AIza", 35, "Google API key"),
    ("ya29. GOCSPX-", 24, "Google OAuth secret"),
    ("npm_ pypi- hf_", 30, "package registry token"),
    ("SG.", 60, "SendGrid key"),
];
const PASSWORD_NAMES: [&str; 4] = ["password", "passwd", "passphrase", "passcode"];
const KEY_NAMES: [&str; 7] =
    ["secret", "token", "apikey", "accesskey", "secretkey", "privatekey", "sessionid"];

pub(super) struct Found<'a> {
    pub kind: &'static str,
    pub secret: &'a str,
    /// How many of its first bytes say only who issued it.
    public: usize,
}

impl Found<'_> {
    pub fn masked(&self) -> String {
        format!("{}••••••••", &self.secret[..self.public])
    }
}

/// Card numbers are looked for only in prose: in markup, one long id in ten passes their check.
pub(super) fn all(text: &str, is_prose: bool) -> Vec<Found<'_>> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.');
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(skipped) = text[at..].find(is_word) {
        let start = at + skipped;
        at = text[start..].find(|c| !is_word(c)).map_or(text.len(), |length| start + length);
        let (word, after) = (text[start..at].trim_end_matches('.'), &text[at..]);
        let one = issued(word)
            .or_else(|| private_key(word, &text[start..]))
            .or_else(|| in_url(after))
            .or_else(|| named(&text[..start], word, after))
            .or_else(|| card(&text[start..]).filter(|_| is_prose));
        found.extend(one);
    }
    found
}

fn issued(word: &str) -> Option<Found<'_>> {
    if word.len() < 20 {
        return None;
    }
    let mut pieces = word.split('.');
    if pieces.by_ref().take(2).filter(|piece| piece.starts_with("eyJ")).count() == 2
        && pieces.next().is_some_and(|signature| signature.len() >= 16)
    {
        return Some(Found { kind: "signed token (JWT)", secret: word, public: 3 });
    }
    ISSUED.iter().find_map(|&(prefixes, least, kind)| {
        let rest = prefixes.split(' ').find_map(|prefix| word.strip_prefix(prefix))?;
        let is_aws = kind.starts_with("AWS");
        let fits = if is_aws {
            rest.len() == least
                && rest.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit())
        } else {
            // A slug or a class name has words between its dashes.
            rest.len() >= least
                && rest.split(['-', '_', '.']).any(|run| run.len() >= 12)
                && is_mixed(rest)
        };
        fits.then_some(Found { kind, secret: word, public: word.len() - rest.len() })
    })
}

fn private_key<'a>(word: &str, from: &'a str) -> Option<Found<'a>> {
    let start = &from[..from.floor_char_boundary(120)];
    let label =
        start.strip_prefix("-----BEGIN ").filter(|_| word.len() == 10)?.split('-').next()?;
    label.contains("PRIVATE KEY").then_some(Found {
        kind: "private key",
        secret: start,
        public: 10,
    })
}

/// The password in `://user:password@host`.
fn in_url(after_scheme: &str) -> Option<Found<'_>> {
    let authority =
        after_scheme.strip_prefix("://")?.split(|c| c == '/' || ends_value(c)).next()?;
    let secret = authority.rsplit_once('@')?.0.split_once(':')?.1;
    (!is_placeholder(secret)).then_some(Found { kind: "password in a URL", secret, public: 0 })
}

/// The value in `password: …`, `"api_key": "…"`, `token=…`, `Bearer …`, or the next cell of a table.
fn named<'a>(before: &str, name: &str, after: &'a str) -> Option<Found<'a>> {
    let after = &after[..after.floor_char_boundary(400)];
    let is_bearer = name == "Bearer";
    let assigned = unquoted(after).trim_start_matches(' ').strip_prefix([':', '=', '\t']);
    let rest = if is_bearer { after } else { assigned.or_else(|| after.strip_prefix(" is "))? };
    let value = unquoted(rest.trim_start_matches([' ', '\t']));
    let secret = value.split(ends_value).next()?.trim_end_matches('.');
    let name = name.replace(['_', '-'], "").to_ascii_lowercase();
    // Alone, `key` names much else, so "API key" is read as one word.
    let earlier = || before.strip_suffix(' ')?.rsplit(|c: char| !c.is_ascii_alphabetic()).next();
    let name = if name == "key" { earlier()?.to_ascii_lowercase() + "key" } else { name };
    let is_named = |names: &[&str]| names.iter().any(|ending| name.ends_with(ending));
    let has_digit = secret.contains(|c: char| c.is_ascii_digit());
    let kind = if is_named(&PASSWORD_NAMES) && secret.len() >= 6 && has_digit {
        "password"
    } else if (is_bearer || is_named(&KEY_NAMES)) && secret.len() >= 16 {
        "key or token"
    } else {
        return None;
    };
    let is_likely = kind == "password" || is_mixed(secret);
    // An issued one is found when the scan reaches it.
    (is_likely && !is_placeholder(secret) && issued(secret).is_none()).then_some(Found {
        kind,
        secret,
        public: 0,
    })
}

/// 15 or 16 digits with a card network's first digit and Luhn's check, whole or in groups.
fn card(from: &str) -> Option<Found<'_>> {
    from.starts_with(['2', '3', '4', '5', '6']).then_some(())?;
    let shapes =
        ["4444", "465", "G", "F"].into_iter().flat_map(|shape| [(shape, ' '), (shape, '-')]);
    shapes.into_iter().find_map(|(shape, separator)| {
        let groups = shape.chars().filter_map(|length| length.to_digit(17).map(|n| n as usize));
        let secret = from.get(..groups.clone().sum::<usize>() + shape.len() - 1)?;
        let digits = secret.chars().filter(|c| *c != separator).map(|c| c.to_digit(10));
        let digits: Vec<_> = digits.collect::<Option<_>>()?;
        let doubled = |(place, digit): (usize, &u32)| match place % 2 {
            0 => *digit,
            _ => digit * 2 % 10 + digit * 2 / 10,
        };
        let sum: u32 = digits.iter().rev().enumerate().map(doubled).sum();
        let fits = secret.split(separator).map(str::len).eq(groups)
            && (digits.len() == 15) == (digits[0] == 3 && matches!(digits[1], 4 | 7))
            && (digits[0] != 2 || (2..=7).contains(&digits[1]))
            && !from[secret.len()..].starts_with(char::is_alphanumeric);
        (fits && sum.is_multiple_of(10)).then_some(Found { kind: "card number", secret, public: 0 })
    })
}

fn unquoted(text: &str) -> &str {
    ["\"", "'", "\\\"", "&quot;"].iter().find_map(|quote| text.strip_prefix(quote)).unwrap_or(text)
}

fn ends_value(c: char) -> bool {
    c.is_whitespace() || "\"'<>&,;\\()[]{}".contains(c)
}

/// Whether it reads as random, where a name in code has no digit or no change of case.
fn is_mixed(text: &str) -> bool {
    let count = |test: fn(&u8) -> bool| text.bytes().filter(test).count();
    let (digits, capitals) = (count(u8::is_ascii_digit), count(u8::is_ascii_uppercase));
    let small = count(u8::is_ascii_lowercase);
    (digits >= 2 && capitals + small >= 2) || (capitals * 4 > text.len() && small * 4 > text.len())
}

fn is_placeholder(value: &str) -> bool {
    let value = value.to_ascii_lowercase();
    value.is_empty()
        || value.starts_with(['$', '*', '•'])
        || value == "password"
        || ["redacted", "xxxx", "your_", "your-"].iter().any(|word| value.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    const RANDOM: &str = "q7Zk2LmP9xWv4RtB8nYc3HdJ6sFg1AeU5oKi0Mw";

    fn kinds(text: &str) -> Vec<&'static str> {
        all(&text.replace('§', RANDOM), true).iter().map(|found| found.kind).collect()
    }

    #[test]
    fn each_kind_is_found_once() {
        for (text, kind) in [
            ("id AKIAIOSFODNN7EXAMPLE.", "AWS access key"),
            ("GITHUB_TOKEN=ghp_§", "GitHub token"),
            ("Authorization: Bearer sk-proj-§", "model API key"),
            ("Authorization: Bearer §", "key or token"),
            ("\"client_secret\": \"§\"", "key or token"),
            ("{&quot;apiKey&quot;:&quot;§&quot;}", "key or token"),
            ("API key\t§", "key or token"),
            ("Your API key is §.", "key or token"),
            ("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.§", "signed token (JWT)"),
            ("-----BEGIN OPENSSH PRIVATE KEY-----\nb3Bl", "private key"),
            ("postgres://app:tr0ub4dor@db.internal/x", "password in a URL"),
            ("Password: hunter22", "password"),
            ("Visa 4111 1111 1111 1111, expiring", "card number"),
            ("5555555555554444", "card number"),
            ("3782-822463-10005", "card number"),
        ] {
            assert_eq!(kinds(text), [kind], "{text}");
        }
    }

    #[test]
    fn what_only_looks_like_one_is_not() {
        for text in [
            "Password: required. Forgot your password? The secret: patience.",
            "token=REDACTED&api_key=YOUR_API_KEY_GOES_HERE_12",
            "class=\"sk-fading-circle-with-2-dots-and-a-long-name-10\" data-key=\"§\"",
            "-----BEGIN PUBLIC KEY----- https://example.com:8080/a@b ASIAN_DEVELOPMENT_BANK",
            "4111 1111 1111 1112, 2019 2020 2021 2022 and 41111111111111110",
            "const token = getAccessTokenFromStorage(é)",
        ] {
            assert_eq!(kinds(text), [""; 0], "{text}");
        }
    }
}
