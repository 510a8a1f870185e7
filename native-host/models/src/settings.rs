//! The `[models]` section of `config.toml`.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::pins::{self, Pin};

/// Which models to use, and on what.
#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub device: Device,
    #[serde(deserialize_with = "embedder")]
    pub(super) embedder: Source,
    #[serde(deserialize_with = "cross_encoder")]
    pub(super) cross_encoder: Source,
    multilingual: bool,
    readers: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Device {
    Auto,
    Cpu,
    Cuda,
}

/// What runs a model.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    /// The processor.
    Cpu,
    /// An NVIDIA GPU.
    Cuda,
}

#[derive(Clone)]
pub(super) enum Source {
    Hub(&'static Pin),
    Folder(PathBuf),
}

impl Settings {
    pub fn embedder_name(&self) -> String {
        self.embedder.to_string()
    }

    pub(super) fn multilingual(&self) -> Option<Source> {
        self.multilingual.then_some(Source::Hub(&pins::MULTILINGUAL))
    }

    pub(super) fn english_reader(&self) -> Option<Source> {
        self.readers.then_some(Source::Hub(&pins::ENGLISH_READER))
    }

    pub(super) fn multilingual_reader(&self) -> Option<Source> {
        (self.readers && self.multilingual).then_some(Source::Hub(&pins::MULTILINGUAL_READER))
    }

    /// The wanted models that Waybill can do without: each one's role, and what happens then.
    pub(super) fn optional(&self) -> impl Iterator<Item = (&'static str, Source, &'static str)> {
        let all = [
            (
                "multilingual",
                self.multilingual(),
                "pages in other languages are ranked by the English models",
            ),
            ("reader", self.english_reader(), "the cross-encoder judges support"),
            (
                "other_reader",
                self.multilingual_reader(),
                "support in other languages is judged by words alone",
            ),
        ];
        all.into_iter().filter_map(|(role, source, instead)| Some((role, source?, instead)))
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            device: Device::Auto,
            embedder: Source::Hub(&pins::MINILM),
            cross_encoder: Source::Hub(&pins::NLI_XSMALL),
            multilingual: true,
            readers: true,
        }
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hub(pin) => f.write_str(pin.repository),
            Self::Folder(path) => path.display().fmt(f),
        }
    }
}

fn embedder<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Source, D::Error> {
    source(deserializer, &[&pins::MINILM])
}

fn cross_encoder<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Source, D::Error> {
    source(deserializer, &[&pins::NLI_XSMALL, &pins::NLI_SMALL])
}

fn source<'de, D: Deserializer<'de>>(
    deserializer: D,
    known: &[&'static Pin],
) -> Result<Source, D::Error> {
    let text = String::deserialize(deserializer)?;
    if let Some(pin) = known.iter().find(|pin| [pin.repository, pin.name()].contains(&&*text)) {
        return Ok(Source::Hub(pin));
    }
    let path = PathBuf::from(text);
    if path.is_absolute() {
        return Ok(Source::Folder(path));
    }
    let names: Vec<_> = known.iter().map(|pin| format!("`{}`", pin.name())).collect();
    Err(de::Error::custom(format!("expected {} or a folder's absolute path", names.join(", "))))
}
