//! Lenses: sets of claim types, each with a rule that its quotes must meet.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use waybill_shared::record::Rule;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::home::Home;
use waybill_system::text_file::{self, line_at, text_of};
use waybill_verifier::lens::{MAX_SOURCES, describe, rule};

const BUILT_IN: [(&str, &str); 2] = [
    ("market_scan", include_str!("market_scan.toml")),
    ("product_planning", include_str!("product_planning.toml")),
];
// With these, a lens's types always fit into a tool's result.
const MAX_TYPES: usize = 30;
const MAX_FILE: usize = 6000;

#[derive(Serialize, Deserialize)]
pub struct Lens {
    pub name: String,
    pub(crate) types: BTreeMap<String, Type>,
}

/// One table of a lens's file.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Type {
    #[serde(default)]
    description: String,
    sources: Option<usize>,
    quotes_show: Option<String>,
    min_words: Option<usize>,
    #[serde(default)]
    statement_has_one_of: Vec<String>,
}

impl Lens {
    /// A built-in lens, or one in the person's `lenses` folder.
    pub fn named(home: &Home, name: &str) -> Result<Self, Refusal> {
        if let Some((name, text)) = BUILT_IN.iter().find(|(own, _)| *own == name) {
            return Self::parse(name, text, Path::new(name));
        }
        let own = files(home);
        let path = own.get(name).ok_or_else(|| {
            let names =
                BUILT_IN.iter().map(|(name, _)| *name).chain(own.keys().map(|name| &**name));
            let hint = format!("Use {}.", names.take(50).collect::<Vec<_>>().join(", "));
            Refusal::new(Code::NotFound, format!("there is no lens {name:?}"), hint)
        })?;
        Self::read(path)
    }

    /// The lens takes its file's name.
    pub fn read(path: &Path) -> Result<Self, Refusal> {
        let bytes = text_file::read(path).map_err(|error| match error.kind() {
            std::io::ErrorKind::FileTooLarge => past_limits(path),
            _ => invalid(path, &error.to_string()),
        })?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        if BUILT_IN.iter().any(|(own, _)| *own == name) {
            return Err(invalid(path, "it has the name of a built-in lens"));
        }
        Self::parse(&name, &text_of(&bytes), path)
    }

    /// Each type's name, with what it is for and what it needs.
    pub fn types(&self) -> impl Iterator<Item = (String, String)> {
        self.types.iter().map(|(name, kind)| {
            let about = format!("{} Needs {}.", kind.description, describe(&kind.rule()));
            (name.clone(), about.trim().to_owned())
        })
    }

    /// The built-in lens that has this type. So its name means one thing in a run without a lens.
    pub(crate) fn with_type(kind: &str) -> Option<Self> {
        let lenses = BUILT_IN.iter().map(|(name, text)| Self::parse(name, text, Path::new(name)));
        lenses.flatten().find(|lens| lens.types.contains_key(kind))
    }

    fn parse(name: &str, text: &str, path: &Path) -> Result<Self, Refusal> {
        let types: BTreeMap<String, Type> = toml::from_str(text).map_err(|error| {
            let line = line_at(text.as_bytes(), error.span().map_or(0, |span| span.start));
            invalid(path, &format!("line {line}: {}", error.message()))
        })?;
        if !(1..=MAX_TYPES).contains(&types.len()) || text.len() > MAX_FILE {
            return Err(past_limits(path));
        }
        if let Some(bad) = types.keys().map(|name| &**name).chain([name]).find(|n| !is_name(n)) {
            return Err(invalid(path, &format!("{bad:?} is not 1 to 64 letters, digits, _ or -")));
        }
        for (name, kind) in &types {
            let problem = if !(1..=MAX_SOURCES).contains(&kind.rule().sources) {
                format!("sources is from 1 to {MAX_SOURCES}")
            } else if !matches!(
                kind.quotes_show.as_deref(),
                None | Some(rule::FIGURE | rule::PRICE)
            ) {
                "quotes_show is \"figure\" or \"price\"".to_owned()
            } else if kind.statement_has_one_of.iter().any(|text| rule::words(text).count() == 0) {
                "statement_has_one_of has an entry without a word".to_owned()
            } else {
                continue;
            };
            return Err(invalid(path, &format!("in [{name}], {problem}")));
        }
        Ok(Self { name: name.to_owned(), types })
    }
}

impl Type {
    pub fn rule(&self) -> Rule {
        Rule {
            sources: self.sources.unwrap_or(1),
            quotes_show: self.quotes_show.clone(),
            min_words: self.min_words,
            statement_has_one_of: self.statement_has_one_of.clone(),
        }
    }
}

/// The person's own lenses, by name. An agent's word never becomes a path.
fn files(home: &Home) -> BTreeMap<String, PathBuf> {
    let entries = std::fs::read_dir(home.path().join("lenses")).into_iter().flatten().flatten();
    let named =
        |path: PathBuf| Some((path.file_name()?.to_str()?.strip_suffix(".toml")?.to_owned(), path));
    entries.filter_map(|entry| named(entry.path())).collect()
}

fn is_name(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

fn past_limits(path: &Path) -> Refusal {
    invalid(path, &format!("it must have 1 to {MAX_TYPES} types, in {MAX_FILE} bytes"))
}

fn invalid(path: &Path, problem: &str) -> Refusal {
    // An agent over HTTP is told this too, and learns no path.
    let file = path.file_name().unwrap_or_default().display();
    let message = format!("the lens {file} cannot be used: {problem}");
    Refusal::new(Code::InvalidConfig, message, "Correct the file; docs/lenses.md describes it.")
}
