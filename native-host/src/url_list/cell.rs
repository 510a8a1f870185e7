//! The URLs in one line or cell.

use linkify::{LinkFinder, LinkKind};
use pulldown_cmark::{Event, Parser, Tag, TextMergeStream};
use waybill_shared::net::{BadUrl, Pattern, WebUrl};

/// Endings of names that are reserved, or usual inside a network.
const LOCAL: &[&str] = &[
    "corp",
    "example",
    "home",
    "internal",
    "intranet",
    "invalid",
    "lan",
    "local",
    "localhost",
    "test",
];
/// Top-level domains that files' names end in too.
const FILES: &[&str] = &["md", "mov", "py", "sh", "zip"];

pub struct Found {
    pub urls: Vec<WebUrl>,
    /// Why the cell might have meant something else.
    pub doubt: Option<&'static str>,
}

/// A URL as people type it. Without a scheme it is https, or http for this machine.
pub fn typed_url(text: &str) -> Result<WebUrl, BadUrl> {
    match (text.parse::<WebUrl>(), text.parse::<Pattern>()) {
        (Err(_), Ok(Pattern::Host { host, .. })) if !text.starts_with(['.', '/']) => {
            let is_local = ["localhost", "127.0.0.1", "[::1]"].contains(&host.to_string().as_str());
            format!("{}://{}", if is_local { "http" } else { "https" }, text.trim()).parse()
        }
        (parsed, _) => parsed,
    }
}

/// The error says why there is none.
pub fn find(cell: &str) -> Result<Found, String> {
    let text = bare(cell);
    let (first, rest) = text
        .split_once(char::is_whitespace)
        .map_or((text, ""), |(first, rest)| (first, rest.trim()));
    let starts_with_url = first
        .split_once("://")
        .is_some_and(|(scheme, _)| scheme.chars().all(char::is_alphanumeric));
    let is_comment = rest.starts_with(['#', '(', '[', '|', '–', '—'])
        || ["- ", "// ", "-- "].iter().any(|mark| rest.starts_with(mark));
    let sure = |urls| Ok(Found { urls, doubt: None });
    let parse = |text: &str| {
        typed_url(text.trim_end_matches([',', ';'])).map_err(|error| error.to_string())
    };
    if !text.contains("://") {
        return if rest.is_empty() || is_comment {
            check_host(first).and_then(|()| sure(vec![parse(first)?]))
        } else {
            Err("not a URL".to_owned())
        };
    }
    // One by itself is taken whole, since a finder would stop at a bracket or a full stop of its own.
    let closes_more =
        first.contains('>') || first.matches(')').count() > first.matches('(').count();
    if starts_with_url && !closes_more && !rest.contains("://") {
        let urls = several(first).into_iter().map(parse).collect::<Result<_, _>>()?;
        return match rest {
            _ if rest.is_empty() || is_comment || first.ends_with([',', ';']) => sure(urls),
            _ if continues_path(first, rest) => Ok(Found {
                urls: vec![parse(text)?],
                doubt: Some("its spaces were taken as part of the URL"),
            }),
            _ => Ok(Found {
                urls,
                doubt: Some(
                    "the URL was taken to end at the first space; if it goes on, write that as %20",
                ),
            }),
        };
    }
    let links = if is_markdown(text) { markdown_links(text) } else { links(text) };
    let links = Vec::from_iter(links.iter().map(|link| parse(link)));
    let mut urls: Vec<_> = links.iter().flatten().cloned().collect();
    urls.dedup();
    let failure = links.into_iter().find_map(Result::err);
    if urls.is_empty() {
        return Err(failure.unwrap_or_else(|| "not a URL".to_owned()));
    }
    Ok(Found {
        urls,
        doubt: failure.map(|_| "one of its links is not an http or https URL, and was left out"),
    })
}

pub fn is_markdown(text: &str) -> bool {
    text.contains("](")
}

fn links(text: &str) -> Vec<String> {
    let mut finder = LinkFinder::new();
    let found = finder.kinds(&[LinkKind::Url]).links(text);
    found.flat_map(|link| several(link.as_str())).map(str::to_owned).collect()
}

/// A picture, such as a badge, is not a page.
fn markdown_links(line: &str) -> Vec<String> {
    let of = |event| match event {
        Event::Start(Tag::Link { dest_url, .. }) if dest_url.contains("://") => {
            vec![dest_url.to_string()]
        }
        Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
            links(&text)
        }
        _ => Vec::new(),
    };
    TextMergeStream::new(Parser::new(line)).flat_map(of).collect()
}

/// Whether it is a URL and nothing more.
pub fn is_clean(cell: &str) -> bool {
    !bare(cell).contains(char::is_whitespace) && find(cell).is_ok()
}

/// Without a list's bullet or number, and the marks around it.
fn bare(cell: &str) -> &str {
    let is_wrapping = |c: char| c.is_whitespace() || "\"<>“”`\u{feff}\u{200b}".contains(c);
    let is_bullet = |word: &str| {
        word.chars().all(|c| "-*+•◦▪‣·–—".contains(c))
            || word.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let cell = cell.trim();
    let cell = cell
        .split_once(char::is_whitespace)
        .filter(|(word, _)| is_bullet(word))
        .map_or(cell, |(_, rest)| rest);
    let cell = cell.trim_end_matches([',', ';']).trim_matches(is_wrapping);
    cell.strip_prefix('\'').map_or(cell, |rest| rest.strip_suffix('\'').unwrap_or(rest))
}

/// URLs with only a comma or a semicolon between them.
fn several(text: &str) -> Vec<&str> {
    let starts = text
        .match_indices([',', ';'])
        .map(|(at, _)| at + 1)
        .filter(|at| ["http://", "https://"].iter().any(|scheme| text[*at..].starts_with(scheme)));
    let cuts: Vec<_> = [0].into_iter().chain(starts).chain([text.len()]).collect();
    cuts.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect()
}

/// Like "report 2025.pdf" after "https://example.com/files/annual".
fn continues_path(first: &str, rest: &str) -> bool {
    let is_file = |text: &str| {
        text.rsplit_once('.').is_some_and(|(_, ending)| {
            (2..=4).contains(&ending.len())
                && ending.starts_with(|c: char| c.is_ascii_alphabetic())
                && ending.chars().all(char::is_alphanumeric)
        })
    };
    first.matches('/').count() > 2
        && !first.ends_with('/')
        && !is_file(first)
        && (is_file(rest) || rest.contains(['/', '=']))
}

/// A list has words, prices, files and e-mail addresses too.
fn check_host(text: &str) -> Result<(), String> {
    let host = text.split(['/', ':', '?', '#']).next().unwrap_or_default().to_lowercase();
    let ending = host.rsplit_once('.').map_or("", |(_, ending)| ending);
    let is_alone = host.len() == text.len() && !host.starts_with("www.");
    let is_known = LOCAL.contains(&ending)
        || psl::suffix(ending.as_bytes()).is_some_and(|suffix| suffix.is_known());
    if host == "localhost" || host.parse::<std::net::Ipv4Addr>().is_ok() {
        Ok(())
    } else if ending.chars().count() < 2
        || !ending.chars().all(char::is_alphabetic)
        || host.contains('@')
    {
        Err("not a URL".to_owned())
    } else if is_alone && (!is_known || FILES.contains(&ending)) {
        Err("it looks like a file's name; if it is a site, put https:// before it".to_owned())
    } else {
        Ok(())
    }
}
