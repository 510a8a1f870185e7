//! Measures how much of real material can be quoted: `cargo bench --bench reading -- FOLDER…`.
//!
//! A folder is served whole, with its styles and scripts. Each wrong verdict goes to standard error.

#![allow(clippy::unwrap_used)]

mod shown;
#[path = "../../tests/support/mod.rs"]
mod support;
#[path = "../isolated/viewer.rs"]
mod viewer;

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use scraper::{ElementRef, Html, Selector};
use serde_json::{Value, json};
use shown::Shown;
use support::*;

/// Spread evenly over a folder's pages, and over the sentences of a page or a PDF.
const PAGES: usize = 12;
const SENTENCES: usize = 200;

#[derive(Clone, Copy, Default)]
struct Tally {
    tried: usize,
    accepted: usize,
    clean: usize,
}

fn main() -> ExitCode {
    // Cargo starts a benchmark in its package's folder, not where the command was typed.
    let here = PathBuf::from(std::env::var_os("PWD").unwrap_or_default());
    let arguments = std::env::args().skip(1).filter(|word| word != "--bench");
    let folders: Vec<_> = arguments.map(|folder| here.join(folder)).collect();
    if folders.is_empty() || !folders.iter().all(|folder| folder.is_dir()) {
        eprintln!("usage: cargo bench --bench reading -- FOLDER…");
        return ExitCode::from(2);
    }
    println!("| Material | Sentences | Accepted | Of those, warned |\n|---|--:|--:|--:|");
    let (mut pages, mut pdfs) = ([Tally::default(); 5], [Tally::default()]);
    for folder in &folders {
        let site = Site::start();
        site.folder("/", folder);
        let mut own = [Tally::default(); 5];
        for page in spread(&files(folder, "html"), PAGES) {
            add(&mut own, measure_page(&site, folder, page));
        }
        if own[0].tried > 0 {
            println!("| {} | {} |", folder.display(), own[0]);
        }
        add(&mut pages, own);
        for pdf in files(folder, "pdf") {
            let own = measure_pdf(&site, folder, &pdf);
            println!("| {pdf} | {own} |");
            add(&mut pdfs, [own]);
        }
    }
    let names = [
        "Pages, in the browser",
        "By fetch, as they are",
        "The same, hidden sentences",
        "By fetch, styles inlined and scripts removed",
        "The same, hidden sentences",
        "PDFs",
    ];
    for (name, tally) in names.iter().zip(pages.iter().chain(&pdfs)) {
        println!("| {name} | {tally} |");
    }
    ExitCode::SUCCESS
}

fn measure_page(site: &Site, folder: &Path, page: &str) -> [Tally; 5] {
    let html = String::from_utf8_lossy(&std::fs::read(folder.join(page)).unwrap()).into_owned();
    let inlined = self_contained(&html, folder.join(page).parent().unwrap());
    // Beside the page, so that its links lead where they did.
    let plain = site
        .reply(&format!("/{page}.plain"), Reply::new("text/html; charset=utf-8", inlined.clone()));
    let (shown, shown_plain) = (shown(folder, page, &html), shown(folder, page, &inlined));
    let url = site.reply(&format!("/{page}"), Reply::new("text/html; charset=utf-8", html));
    let user = User::new();
    let mut agent = user.isolated_agent(&[&site.origin]);
    let [browsed, fetched, fetched_plain] = [(&url, "browser"), (&url, "fetch"), (&plain, "fetch")]
        .map(|(url, via)| {
            agent.call("capture", json!({ "url": url, "via": via, "parts": ["text"] }))
        });
    let mut tally =
        |capture, sentences, is_wrong| cite(&mut agent, capture, page, sentences, is_wrong);
    [
        tally(&browsed, &shown.sentences, |is_clean| !is_clean),
        tally(&fetched, &shown.sentences, |_| false),
        tally(&fetched, &shown.hidden, |is_clean| is_clean),
        tally(&fetched_plain, &shown_plain.sentences, |is_clean| !is_clean),
        tally(&fetched_plain, &shown_plain.hidden, |is_clean| is_clean),
    ]
}

/// poppler's plain text runs a heading into the next sentence, and its layout splits a kerned word.
/// So a sentence counts if both have it.
fn measure_pdf(site: &Site, folder: &Path, pdf: &str) -> Tally {
    let read = |flags: &[&str]| {
        Ran::from(Command::new("pdftotext").args(flags).arg(folder.join(pdf)).arg("-")).exits(0).out
    };
    let (plain, mut seen) = (one_line(&read(&[])), HashSet::new());
    let blocks = blocks(&read(&["-bbox-layout"]));
    let mut sentences: Vec<_> = blocks.iter().flat_map(|block| sentences_of(block)).collect();
    sentences.retain(|sentence| plain.contains(sentence) && seen.insert(sentence.clone()));
    let user = User::new();
    let mut agent = user.isolated_agent(&[&site.origin]);
    let capture = agent.call("capture", json!({ "url": format!("{}/{pdf}", site.origin) }));
    cite(&mut agent, &capture, pdf, &sentences, |is_clean| !is_clean)
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn blocks(layout: &str) -> Vec<String> {
    let [blocks, lines] = ["block", "line"].map(|tag| Selector::parse(tag).unwrap());
    let words = |line: ElementRef| {
        let text = one_line(&line.text().collect::<String>());
        // As in its plain text, a hyphen at the end of a line is dropped.
        text.strip_suffix('-').map_or(format!("{text} "), str::to_owned)
    };
    let paragraph = |block: ElementRef| block.select(&lines).map(words).collect();
    Html::parse_document(layout).select(&blocks).map(paragraph).collect()
}

/// Those of 6 to 60 words that start with a capital, end with a stop, and are mostly plain words.
fn sentences_of(paragraph: &str) -> Vec<String> {
    let words: Vec<_> = paragraph.split_whitespace().collect();
    let is_plain = |word: &&&str| {
        word.trim_end_matches([',', '.', ';', ':'])
            .chars()
            .all(|c| c.is_alphabetic() || "’'-".contains(c))
    };
    let is_sentence = |words: &&[&str]| {
        (6..=60).contains(&words.len())
            && words[0].starts_with(char::is_uppercase)
            && words[words.len() - 1].ends_with(['.', '?', '!'])
            && 10 * words.iter().filter(is_plain).count() >= 7 * words.len()
    };
    let all = words.split_inclusive(|word| word.ends_with(['.', '?', '!']));
    all.filter(is_sentence).map(|words| words.join(" ")).collect()
}

/// `is_wrong` is told whether the verdict was clean.
fn cite(
    agent: &mut Agent,
    capture: &Value,
    name: &str,
    sentences: &[String],
    is_wrong: fn(bool) -> bool,
) -> Tally {
    let mut tally = Tally::default();
    for sentence in spread(sentences, SENTENCES) {
        let verdict = agent.cite(capture, sentence);
        let is_clean = verdict.as_ref().is_ok_and(|claim| claim["warnings"] == json!([]));
        add(
            std::array::from_mut(&mut tally),
            [Tally { tried: 1, accepted: verdict.is_ok().into(), clean: is_clean.into() }],
        );
        let source = string(&capture["source"]);
        match verdict {
            _ if !is_wrong(is_clean) => {}
            Ok(claim) => eprintln!(
                "  {name} {source} {:?}: {}",
                codes(&claim["warnings"]),
                claim["untrusted"]["passages"]
            ),
            Err(refusal) => eprintln!(
                "  {name} {source} {}: {sentence:?} {}",
                refusal["code"], refusal["untrusted"]
            ),
        }
    }
    tally
}

fn shown(folder: &Path, page: &str, html: &str) -> Shown {
    let (site, root) = (Site::start(), "http://pages.invalid/");
    site.folder(root, folder);
    let html = format!("{html}<script>{}</script>", Shown::SCRIPT);
    site.reply(&format!("{root}{page}"), Reply::new("text/html; charset=utf-8", html));
    let mut shown = Shown::at(&format!("{root}{page}"), &site);
    let whole = one_line(&shown.text);
    shown.hidden.retain(|sentence| !whole.contains(sentence));
    shown
}

/// The page with its linked sheets in it, and no script: its styles leave no doubt.
fn self_contained(html: &str, folder: &Path) -> String {
    let page = Html::parse_document(html);
    let mut html = page.html();
    for element in page.select(&Selector::parse("script, link[rel=stylesheet]").unwrap()) {
        let sheet = element.attr("href").map(|href| sheet(folder, href)).unwrap_or_default();
        let media = element.attr("media").unwrap_or("all");
        html = html.replace(&element.html(), &format!("<style media=\"{media}\">{sheet}</style>"));
    }
    html
}

fn sheet(folder: &Path, href: &str) -> String {
    let path = folder.join(href.split('?').next().unwrap_or_default());
    let line = |line: &str| match line
        .strip_prefix("@import")
        .and_then(|rest| rest.split(['"', '\'']).nth(1))
    {
        Some(imported) => sheet(path.parent().unwrap(), imported),
        None => format!("{line}\n"),
    };
    std::fs::read_to_string(&path).unwrap_or_default().lines().map(line).collect()
}

/// Their paths from `folder`, in order.
fn files(folder: &Path, ending: &str) -> Vec<String> {
    let all = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let paths = all
        .map(|file| file.into_path())
        .filter(|path| path.extension().is_some_and(|own| own == ending));
    paths.map(|path| path.strip_prefix(folder).unwrap().display().to_string()).collect()
}

fn spread<T>(all: &[T], most: usize) -> impl Iterator<Item = &T> {
    let count = most.min(all.len());
    (0..count).map(move |turn| &all[(2 * turn + 1) * all.len() / (2 * count)])
}

fn add<const N: usize>(totals: &mut [Tally; N], more: [Tally; N]) {
    for (total, more) in totals.iter_mut().zip(more) {
        total.tried += more.tried;
        total.accepted += more.accepted;
        total.clean += more.clean;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |count: usize, of: usize| {
            format!("{count} ({:.1}%)", 100.0 * count as f64 / of.max(1) as f64)
        };
        let Self { tried, accepted, clean } = *self;
        write!(f, "{tried} | {} | {}", part(accepted, tried), part(accepted - clean, accepted))
    }
}
