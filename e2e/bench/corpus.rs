//! The pages, served on loopback, and what plain Chromium says that they show.

use std::cell::OnceCell;
use std::path::Path;
use std::{fs, io};

use crate::shown::Shown;
use crate::support::*;

/// Under this the pages request nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

pub struct Corpus {
    pub site: Site,
    pub pages: Vec<Page>,
}

pub struct Page {
    pub name: String,
    pub url: String,
    pub html: Vec<u8>,
    shown: OnceCell<Shown>,
}

impl Corpus {
    pub fn serve(folder: &Path) -> io::Result<Self> {
        let (site, mut pages) = (Site::start(), Vec::new());
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.extension().is_some_and(|ending| ending == "html") {
                let (name, html) =
                    (path.file_stem().unwrap().display().to_string(), fs::read(&path)?);
                let url = site.reply(&format!("/{}", pages.len()), reply(html.clone(), POLICY));
                pages.push(Page { name, url, html, shown: OnceCell::new() });
            }
        }
        if pages.is_empty() {
            return Err(io::Error::other("it has no .html file"));
        }
        pages.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(Self { site, pages })
    }

    /// Serves a page with `html` added to its end, and returns that URL.
    pub fn serve_with(&self, page: &Page, html: &str) -> String {
        self.site.reply("/extended", reply([&page.html, html.as_bytes()].concat(), POLICY))
    }
}

impl Page {
    pub fn shown(&self) -> &Shown {
        self.shown.get_or_init(|| {
            let script = format!("<script nonce=bench>{}</script>", Shown::SCRIPT);
            let html = [&self.html, script.as_bytes()].concat();
            let (site, url) = (Site::start(), "http://pages.invalid/");
            site.reply(url, reply(html, &format!("{POLICY}; script-src 'nonce-bench'")));
            Shown::at(url, &site)
        })
    }
}

fn reply(html: Vec<u8>, policy: &str) -> Reply {
    Reply::new("text/html; charset=utf-8", html).with("Content-Security-Policy", policy)
}
