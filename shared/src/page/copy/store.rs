//! Turns the addresses and style sheets of a page into its copy's own, within a budget.

use std::collections::{HashMap, HashSet};

use base64::prelude::*;
use url::Url;

use super::css::{self, Use};
use super::supplies::{MAX_PAGE_BYTES, Supplies, key};
use crate::page::look::{Look, Sheet};
use crate::resource::{self, FROM_PAGE, Resource};

const MAX_RESOURCES: usize = 1000;
/// A longer sheet is a file. So is one of more than `TINY` bytes from its second use on.
const MAX_INLINE_SHEET: usize = 16_000;
const TINY: usize = 300;
/// A picture that the page has in its markup becomes a file from this many characters.
const MAX_INLINE_PICTURE: usize = 4000;
const MAX_IMPORT_DEPTH: usize = 8;
/// Of the sheets of a copy without resources.
const MAX_BARE_BYTES: usize = 2_000_000;

pub(super) struct Store<'a> {
    supplies: Option<&'a Supplies>,
    pub resources: Vec<Resource>,
    pub missing: HashSet<String>,
    pub withheld: HashSet<String>,
    /// What stands in the copy for an address, by whether it is embedded.
    written: HashMap<(String, bool), Option<String>>,
    /// And for a sheet that has been used.
    sheets: HashMap<*const Sheet, String>,
    importing: usize,
    bytes_left: usize,
}

impl<'a> Store<'a> {
    pub fn new(supplies: Option<&'a Supplies>) -> Self {
        Self {
            supplies,
            resources: Vec::new(),
            missing: HashSet::new(),
            withheld: HashSet::new(),
            written: HashMap::new(),
            sheets: HashMap::new(),
            importing: 0,
            bytes_left: if supplies.is_some() { MAX_PAGE_BYTES } else { MAX_BARE_BYTES },
        }
    }

    pub fn has_files(&self) -> bool {
        self.supplies.is_some()
    }

    /// The content of a `<style>`. In SVG a parser would decode `&`, so that too takes a file.
    pub fn sheet(&mut self, look: &Look, sheet: &Sheet) -> String {
        let earlier = self.sheets.remove(&std::ptr::from_ref(sheet));
        let longest = if earlier.is_some() { TINY } else { MAX_INLINE_SHEET };
        let mut rules = earlier.or_else(|| self.rules(look, sheet)).unwrap_or_default();
        if !self.has_files() {
            rules = rules.replace('<', "\\3c ");
        } else if rules.len() > longest || rules.contains(['<', '&']) {
            let file = self.keep(Resource::sheet(&rules), sheet.href.as_deref().unwrap_or("style"));
            rules = file.map(|file| format!("@import \"{file}\";")).unwrap_or_default();
        }
        self.sheets.insert(sheet, rules.clone());
        if self.spend(rules.len(), "style") { rules } else { String::new() }
    }

    /// Any CSS that stands in the document itself.
    pub fn css(&mut self, look: &Look, css: &str) -> String {
        self.rewrite(look, &look.base, css)
    }

    pub fn picture(&mut self, look: &Look, url: &str) -> Option<String> {
        self.address(look, &look.base, url, Use::File).filter(|address| !address.starts_with('#'))
    }

    fn rules(&mut self, look: &Look, sheet: &Sheet) -> Option<String> {
        let Some(href) = &sheet.href else { return Some(self.css(look, sheet.rules.as_ref()?)) };
        let url = Url::parse(href).map_or_else(|_| href.clone(), key);
        let known = sheet.rules.as_deref().filter(|_| !self.is_withheld(&url));
        let source = self.supplies.and_then(|all| all.files.get(&url)).filter(|_| sheet.is_lossy);
        let rules = match known {
            Some(rules) => source.map_or(rules.into(), |source| String::from_utf8_lossy(source)),
            None => String::from_utf8_lossy(self.file(&url)?),
        };
        Some(self.rewrite(look, href, rules.trim_start_matches('\u{feff}')))
    }

    fn rewrite(&mut self, look: &Look, base: &str, css: &str) -> String {
        css::rewrite(css, &mut |url, used| self.address(look, base, url, used))
    }

    fn address(&mut self, look: &Look, base: &str, address: &str, used: Use) -> Option<String> {
        if used != Use::Import && address.starts_with('#') {
            return Some(address.to_owned());
        }
        if used != Use::Import && address.starts_with("data:") {
            let encoded = address
                .split_once(";base64,")
                .filter(|_| used == Use::File && address.len() > MAX_INLINE_PICTURE);
            let file = encoded
                .and_then(|(_, encoded)| Resource::media(&BASE64_STANDARD.decode(encoded).ok()?));
            return file
                .and_then(|file| self.keep(file, "data"))
                .or_else(|| Some(address.to_owned()));
        }
        let url = Url::options().base_url(Url::parse(base).ok().as_ref()).parse(address).ok()?;
        let fragment = url.fragment().map(|fragment| format!("#{fragment}")).unwrap_or_default();
        let place = (key(url), used == Use::Embedded);
        // Noted beforehand, so that a sheet which imports itself ends.
        if !self.written.contains_key(&place) {
            self.written.insert(place.clone(), None);
            let made = if used == Use::Import {
                self.import(look, &place.0)
            } else {
                self.media(&place.0, used)
            };
            self.written.insert(place.clone(), made);
        }
        let written = self.written[&place]
            .clone()
            .filter(|written| written.ends_with(".css") == (used == Use::Import))?;
        match written.starts_with("data:") {
            true => self.spend(written.len(), &place.0).then(|| written + &fragment),
            false => Some(written),
        }
    }

    fn import(&mut self, look: &Look, url: &str) -> Option<String> {
        if self.importing >= MAX_IMPORT_DEPTH || !self.has_files() {
            return None;
        }
        let unread = Sheet { href: Some(url.to_owned()), ..Sheet::default() };
        let sheet = look.sheets.iter().find(|sheet| sheet.href == unread.href).unwrap_or(&unread);
        self.importing += 1;
        let rules = self.rules(look, sheet);
        self.importing -= 1;
        self.keep(Resource::sheet(&rules?), url)
    }

    fn media(&mut self, url: &str, used: Use) -> Option<String> {
        let content = self.file(url)?;
        match Resource::media(content) {
            Some(file) if used == Use::Embedded => Some(file.data_url()),
            Some(file) => self.keep(file, url),
            None => memchr::memmem::find(content, b"<svg")
                .map(|_| resource::data_url("image/svg+xml", content)),
        }
    }

    /// Notes why, if the page had it and the copy will not.
    fn file(&mut self, url: &str) -> Option<&'a [u8]> {
        let supplies = self.supplies?;
        if self.is_withheld(url) {
            self.withheld.insert(url.to_owned());
            return None;
        }
        let content = supplies.files.get(url);
        if content.is_none() && supplies.loaded.contains(url) {
            self.missing.insert(url.to_owned());
        }
        content.map(Vec::as_slice)
    }

    fn is_withheld(&self, url: &str) -> bool {
        self.supplies.is_some_and(|supplies| supplies.withheld.contains(url))
    }

    fn keep(&mut self, resource: Resource, url: &str) -> Option<String> {
        let address = format!("{FROM_PAGE}{}", resource.name);
        if self.resources.iter().all(|kept| kept.name != resource.name) {
            let cost = if self.resources.len() < MAX_RESOURCES {
                resource.content.len()
            } else {
                usize::MAX
            };
            (self.has_files() && self.spend(cost, url)).then(|| self.resources.push(resource))?;
        }
        Some(address)
    }

    fn spend(&mut self, bytes: usize, url: &str) -> bool {
        let left = self.bytes_left.checked_sub(bytes);
        self.missing.extend(left.is_none().then(|| url.to_owned()));
        self.bytes_left = left.unwrap_or(self.bytes_left);
        left.is_some()
    }
}
