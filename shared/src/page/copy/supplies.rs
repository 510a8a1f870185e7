//! What the browser had loaded for a page, and which of it may be kept.

use std::collections::{HashMap, HashSet};

use url::{Host, Url};

use super::archive;
use crate::net::{AddressClass, Origin};
use crate::page::facts::{Frame, Node};
use crate::veil::Veil;

/// Of one resource, and of all those of a page.
pub const MAX_FILE_BYTES: usize = 8 << 20;
pub const MAX_PAGE_BYTES: usize = 24 << 20;

/// By address, without its fragment.
#[derive(Default)]
pub struct Supplies {
    pub(super) files: HashMap<String, Vec<u8>>,
    /// All that the page had, whether or not it is among the files.
    pub(super) loaded: HashSet<String>,
    pub(super) withheld: HashSet<String>,
    /// The address of a picture, by the one that it has in MHTML.
    filed: HashMap<String, String>,
}

/// Something that a document has loaded.
#[derive(Clone)]
pub struct Wanted {
    /// The browser's id for that document.
    pub document: String,
    pub url: String,
    pub is_own: bool,
    /// The page may read it, and no login was sent for it. So it is with every font of another origin.
    pub is_anonymous: bool,
    /// A redirect took it to another origin, and the browser does not say which.
    pub is_diverted: bool,
    /// The walk has its content.
    pub is_known: bool,
    filed_as: Option<String>,
}

impl Wanted {
    /// What the walks have told of, and what the debugger has `listed`: each with the origin of its
    /// frame, and whether it is a font.
    pub fn all(page: &Frame, listed: &[(String, String, bool)]) -> Vec<Self> {
        let mut all = Vec::new();
        Self::add(page, listed, &mut all);
        let diverted: HashSet<_> =
            all.iter().filter(|one| one.is_diverted).map(|one| one.url.clone()).collect();
        let filed: HashMap<_, _> =
            all.iter().filter_map(|one| Some((one.url.clone(), one.filed_as.clone()?))).collect();
        let mut seen = HashSet::new();
        all.retain(|one| seen.insert(one.url.clone()));
        for one in &mut all {
            (one.is_diverted, one.filed_as) =
                (diverted.contains(&one.url), filed.get(&one.url).cloned());
        }
        all
    }

    pub fn origin(&self) -> Option<Origin> {
        self.url.trim_start_matches("blob:").parse().ok()
    }

    /// Whether anyone could ask its host for it. On a private network, being there is the login.
    pub fn is_on_the_internet(&self) -> bool {
        const PRIVATE: [&str; 8] =
            ["localhost", "local", "internal", "lan", "home", "corp", "arpa", "intranet"];
        self.origin().filter(Origin::is_https).is_some_and(|origin| match origin.host() {
            Host::Domain(name) => name
                .trim_end_matches('.')
                .rsplit_once('.')
                .is_some_and(|(_, last)| !PRIVATE.contains(&last)),
            Host::Ipv4(address) => AddressClass::of((*address).into()) == AddressClass::Public,
            Host::Ipv6(address) => AddressClass::of((*address).into()) == AddressClass::Public,
        })
    }

    fn add(frame: &Frame, listed: &[(String, String, bool)], all: &mut Vec<Self>) {
        let facts = &frame.facts;
        let wanted = |url: &str| {
            let url = Url::parse(url)
                .ok()
                .filter(|url| ["http", "https", "blob"].contains(&url.scheme()))?;
            Some(Self {
                document: facts.document.clone(),
                is_own: url.origin().ascii_serialization() == facts.origin,
                url: key(url),
                is_anonymous: false,
                is_diverted: false,
                is_known: false,
                filed_as: None,
            })
        };
        for sheet in &facts.look.sheets {
            all.extend(sheet.href.as_deref().and_then(wanted).map(|one| Self {
                is_anonymous: sheet.is_anonymous,
                is_diverted: one.is_own && sheet.rules.is_none(),
                is_known: sheet.rules.is_some() && !sheet.is_lossy,
                ..one
            }));
        }
        let sheets: HashSet<_> = facts.look.sheets.iter().flat_map(|sheet| &sheet.href).collect();
        let fonts =
            listed.iter().filter(|(origin, _, is_font)| *origin == facts.origin && *is_font);
        all.extend(
            fonts
                .filter_map(|(_, url, _)| wanted(url))
                .map(|one| Self { is_anonymous: !one.is_own, ..one }),
        );
        for load in facts.look.loads.iter().filter(|load| !sheets.contains(&load.url)) {
            all.extend(wanted(&load.url).map(|one| Self {
                is_anonymous: !one.is_own && !load.is_opaque && load.is_by_sheet,
                is_diverted: one.is_own && load.is_opaque,
                ..one
            }));
        }
        let pictures = facts.nodes.iter().filter_map(|node| match node {
            Node::Open(element) => {
                let drawn = element.drawn.as_ref()?;
                let picture =
                    wanted(drawn.picture.as_ref().filter(|url| !url.starts_with("data:"))?)?;
                Some(Self { filed_as: drawn.filed_as.clone(), ..picture })
            }
            Node::Text(..) | Node::Close => None,
        });
        let others = listed
            .iter()
            .filter(|(origin, ..)| *origin == facts.origin)
            .map(|(_, url, _)| url.as_str());
        all.extend(pictures.chain(others.filter_map(wanted)));
        frame.children.values().for_each(|child| Self::add(child, listed, all));
    }
}

impl Supplies {
    pub fn of(wanted: &[Wanted]) -> Self {
        let filed = wanted
            .iter()
            .filter_map(|one| Some((one.filed_as.clone()?, one.url.clone())))
            .collect();
        Self {
            loaded: wanted.iter().map(|one| one.url.clone()).collect(),
            filed,
            ..Self::default()
        }
    }

    pub fn withhold(&mut self, url: &str) {
        self.withheld.insert(url.to_owned());
    }

    pub fn lacks(&self, wanted: &Wanted) -> bool {
        !wanted.is_known
            && !self.files.contains_key(&wanted.url)
            && !self.withheld.contains(&wanted.url)
    }

    /// A file is kept as it came, or not at all.
    pub fn add(&mut self, url: &str, content: Vec<u8>, veil: &Veil) {
        let has_secret = !veil.is_empty() && veil.finds(&String::from_utf8_lossy(&content));
        if content.len() <= MAX_FILE_BYTES && !has_secret {
            self.files.entry(url.to_owned()).or_insert(content);
        }
    }

    /// Takes those parts of the browser's MHTML that `is_wanted`.
    pub fn add_archive(&mut self, mhtml: &str, veil: &Veil, is_wanted: impl Fn(&str) -> bool) {
        for (url, content) in archive::parts(mhtml) {
            match self.filed.get(url).cloned().or_else(|| Url::parse(url).ok().map(key)) {
                Some(url) if self.loaded.contains(&url) || is_wanted(&url) => {
                    self.add(&url, content, veil)
                }
                _ => {}
            }
        }
    }
}

pub(super) fn key(mut url: Url) -> String {
    url.set_fragment(None);
    url.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_of_a_private_network_is_not_on_the_internet() {
        for (url, expected) in [
            ("https://cdn.example.com/a.png", true),
            ("https://93.184.215.14/a.png", true),
            ("http://cdn.example.com/a.png", false),
            ("https://wiki/a.png", false),
            ("https://hr.corp./a.png", false),
            ("https://10.0.0.7/a.png", false),
            ("https://169.254.169.254/a.png", false),
            ("https://[fd00::1]/a.png", false),
        ] {
            let (document, url) = (String::new(), url.to_owned());
            let wanted = Wanted {
                document,
                url,
                is_own: false,
                is_anonymous: false,
                is_diverted: false,
                is_known: false,
                filed_as: None,
            };
            assert_eq!(wanted.is_on_the_internet(), expected, "{}", wanted.url);
        }
    }
}
