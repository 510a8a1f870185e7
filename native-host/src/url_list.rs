//! URL lists as people have them: one a line, or a column of a spreadsheet's export.

use std::collections::HashSet;

use waybill_shared::net::{BadUrl, Pattern, WebUrl, redact};
use waybill_shared::text::shorten;

const HEADINGS: &[&str] =
    &["url", "urls", "uri", "link", "links", "href", "address", "website", "page"];

#[derive(Default)]
pub struct List {
    /// In order, each once.
    pub urls: Vec<WebUrl>,
    pub repeated: usize,
    /// The lines that gave no URL, and why. A title or a header above the first URL is not among them.
    pub skipped: Vec<(usize, String)>,
}

/// A line's number, and its cells.
type Row = (usize, Vec<String>);

/// `is_csv` settles whether a comma after a URL ends it. `column` is a heading, or a number from 1.
pub fn read(text: &str, is_csv: bool, column: Option<&str>) -> Result<List, String> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let tables = b"\t;,|".iter().map(|delimiter| (*delimiter, cells(&text, *delimiter)));
    let is_told = is_csv || column.is_some();
    let tables = tables.filter(|(delimiter, rows)| is_table(rows, is_told || *delimiter == b'\t'));
    // The right delimiter leaves the most clean URLs, and then the most even rows.
    let best = tables.rev().map(|(_, rows)| rows).max_by_key(|rows| {
        let data = || rows.iter().filter(|row| has_url(row));
        let width = data().next().map(|(_, cells)| cells.len());
        (data().count(), rows.iter().filter(|(_, cells)| Some(cells.len()) == width).count())
    });
    let lines =
        || (1..).zip(text.lines()).map(|(number, line)| (number, vec![line.trim().to_owned()]));
    let mut rows = best.unwrap_or_else(|| lines().collect());
    rows.retain(is_filled);
    let (above, data) = rows.split_at(rows.iter().position(has_url).unwrap_or(0));
    let column = choose_column(above.last(), data, column)?;

    let (mut list, mut seen) = (List::default(), HashSet::new());
    let is_mistake = |row: &&Row| {
        row.1.get(column).is_some_and(|cell| cell.contains("://") && !cell.contains(' '))
    };
    for (line, cells) in above.iter().filter(is_mistake).chain(data) {
        let starts_url = |line: &str| line.trim_start_matches('"').starts_with("http");
        if cells.iter().any(|cell| cell.lines().skip(1).any(starts_url)) {
            let why = "a quoted cell runs on over lines with URLs; is its closing quote missing?";
            list.skipped.push((*line, why.to_owned()));
        }
        let cell = cells.get(column).map_or("", String::as_str);
        match url(cell) {
            Ok(url) if seen.insert(url.as_str().to_owned()) => list.urls.push(url),
            Ok(_) => list.repeated += 1,
            Err(why) => {
                list.skipped.push((*line, format!("{:?}: {why}", shorten(&redact(cell), 100))))
            }
        }
    }
    Ok(list)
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

/// Stricter than [`typed_url`], since a list has words, prices and e-mail addresses too.
fn url(cell: &str) -> Result<WebUrl, String> {
    let is_wrapping = |c: char| c.is_whitespace() || "\"<>“”\u{feff}\u{200b}".contains(c);
    let cell = cell.trim_matches(is_wrapping);
    let cell = cell.strip_prefix('\'').map_or(cell, |rest| rest.strip_suffix('\'').unwrap_or(rest));
    let host = cell.split(['/', ':', '?', '#']).next().unwrap_or_default();
    let ends_like_host = host
        .rsplit_once('.')
        .is_some_and(|(_, last)| last.chars().count() > 1 && last.chars().all(char::is_alphabetic));
    let is_host =
        ends_like_host || host == "localhost" || host.parse::<std::net::Ipv4Addr>().is_ok();
    if cell.contains(char::is_whitespace) {
        Err("a URL has no spaces; write them as %20".to_owned())
    } else if cell.contains("://") || (is_host && !host.contains('@')) {
        typed_url(cell).map_err(|error| error.to_string())
    } else {
        Err("not a URL".to_owned())
    }
}

fn cells(text: &str, delimiter: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(delimiter);
    let row = |record: csv::StringRecord| {
        // A record's position is that of any blank lines before it.
        let (line, byte) =
            record.position().map_or((0, 0), |at| (at.line() as usize, at.byte() as usize));
        let blank = text.bytes().skip(byte).take_while(|byte| *byte == b'\n').count();
        (line + blank, record.iter().map(str::to_owned).collect())
    };
    reader
        .from_reader(text.as_bytes())
        .into_records()
        .flatten()
        .map(row)
        .filter(is_filled)
        .collect()
}

/// URLs have commas and semicolons of their own, so it takes some sign that these part cells.
fn is_table(rows: &[Row], is_told: bool) -> bool {
    let Some(first) = rows.iter().position(has_url) else { return false };
    let header = rows[..first]
        .last()
        .filter(|row| heading(row).is_some() || row.1.len() == rows[first].1.len());
    let data: Vec<_> = rows.iter().filter(|row| has_url(row)).map(|(_, cells)| cells).collect();
    let is_parted = |cells: &Vec<String>| {
        url(&cells[0]).is_err() || cells.iter().any(|cell| cell.contains(char::is_whitespace))
    };
    let wide = data.iter().filter(|cells| cells.len() > 1).count();
    match header {
        Some((_, headings)) if headings.len() > 1 => true,
        Some(row) if heading(row).is_some() => false,
        _ => 2 * wide > data.len() && (is_told || data.into_iter().any(is_parted)),
    }
}

fn choose_column(
    header: Option<&Row>,
    data: &[Row],
    wanted: Option<&str>,
) -> Result<usize, String> {
    let headings = header.map_or(&[][..], |(_, cells)| cells);
    if let Some(wanted) = wanted {
        let named = headings.iter().position(|it| it.to_lowercase() == wanted.to_lowercase());
        let numbered = wanted.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        return named.or(numbered).ok_or_else(|| format!("it has no column {wanted:?}"));
    }
    let width = data.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0);
    let columns = |is_url: &dyn Fn(&str) -> bool| -> Vec<usize> {
        let count = |column| {
            data.iter()
                .filter_map(|row| row.1.get(column))
                .filter(|it: &&String| is_url(it))
                .count()
        };
        let counts: Vec<_> = (0..width).map(count).collect();
        let most = counts.iter().copied().max().unwrap_or(0);
        (0..width).filter(|column| 2 * counts[*column] > most).collect()
    };
    let any = columns(&|cell| url(cell).is_ok());
    let full = columns(&|cell| cell.contains("://") && url(cell).is_ok());
    let named = header.and_then(heading).filter(|column| any.contains(column));
    match (named, &if full.is_empty() { any } else { full }[..]) {
        (Some(column), _) | (_, &[column]) => Ok(column),
        (_, []) => Ok(0),
        (_, [one, other, ..]) => Err(format!(
            "columns {} and {} both hold URLs; choose with --column",
            one + 1,
            other + 1
        )),
    }
}

/// The column whose heading most plainly says that it holds URLs.
fn heading((_, cells): &Row) -> Option<usize> {
    HEADINGS.iter().find_map(|name| cells.iter().position(|cell| cell.eq_ignore_ascii_case(name)))
}

fn has_url((_, cells): &Row) -> bool {
    cells.iter().any(|cell| url(cell).is_ok())
}

/// Not blank, and not a comment.
fn is_filled((_, cells): &Row) -> bool {
    cells.iter().any(|cell| !cell.is_empty())
        && !(cells[0].starts_with("# ") || cells[0].starts_with("#http"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn urls(text: &str, is_csv: bool) -> Vec<String> {
        read(text, is_csv, None).unwrap().urls.iter().map(ToString::to_string).collect()
    }

    #[test]
    fn every_usual_layout_gives_the_same_urls() {
        let (a, b) = ("https://a.example/x,1;2", "https://b.example/");
        for text in [
            format!("{a}\n{b}"),
            format!("URL\r\n\r\n  {a} \r\n# later\r\n\"{b}\"\r\n{a}\r\n"),
            format!("Reading list\r<{a}>\rb.example\r"),
            format!("url,title\n\"{a}\",\"One,\ntwo\"\n,\n{b},1.5\n"),
            format!(
                "sep=;\nSources for March;;\n\nName;Preis;Adresse\nNode.js;1,50;\"{a}\"\nVue.js;2,00;{b}\n"
            ),
            format!("{a}\tOne\n{b}\tTwo\n"),
            format!("#,referrer,Link\n1,https://c.example,\"{a}\"\n2,https://c.example,{b}\n"),
            format!("me@c.example,\"{a}\"\nyou@c.example,{b}\n"),
        ] {
            for is_csv in [false, true] {
                assert_eq!(urls(&text, is_csv), [a, b], "{text}");
            }
        }
    }

    #[test]
    fn only_a_csv_file_ends_a_bare_url_at_a_comma() {
        assert_eq!(urls("https://a.example/@1,2", false), ["https://a.example/@1,2"]);
        assert_eq!(urls("https://a.example/,Title", true), ["https://a.example/"]);
    }

    #[test]
    fn what_is_left_out_or_unclear_is_said() {
        let list =
            read("url,n\nftp://a.example,1\nhttps://a.example,2\n\n\nn/a,3\n", true, None).unwrap();
        assert_eq!(list.skipped.iter().map(|(line, _)| *line).collect::<Vec<_>>(), [2, 6]);
        let two = "old,new\nhttps://a.example,https://b.example\n";
        assert!(read(two, true, None).is_err_and(|why| why.contains("--column")));
        for column in ["NEW", "2"] {
            assert_eq!(
                read(two, true, Some(column)).unwrap().urls[0].as_str(),
                "https://b.example/"
            );
        }
    }
}
