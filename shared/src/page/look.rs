//! What only a copy of the page needs to know. `extension/static/look.js` writes this shape.

use serde::Deserialize;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Look {
    /// What the document's addresses are relative to.
    pub base: String,
    pub mode: Mode,
    /// Those that elements name by their place here, and those that they import.
    pub sheets: Vec<Sheet>,
    pub loads: Vec<Load>,
}

/// By which rules the document is laid out.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Mode {
    #[default]
    Standard,
    AlmostStandard,
    Quirks,
}

impl Mode {
    pub const ALL: [Self; 3] = [Self::Standard, Self::AlmostStandard, Self::Quirks];

    pub fn doctype(self) -> &'static str {
        match self {
            Self::Standard => "<!doctype html>",
            Self::AlmostStandard => {
                "<!doctype html public \"-//W3C//DTD XHTML 1.0 Transitional//EN\">"
            }
            Self::Quirks => "<!doctype quirks>",
        }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Sheet {
    pub href: Option<String>,
    /// As they stand now. None if the page may not read them.
    pub rules: Option<String>,
    /// The browser cannot write some of them out: a shorthand with a variable, partly overridden.
    pub is_lossy: bool,
    pub is_anonymous: bool,
}

/// A request for a picture, a font or a sheet that the document remembers.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Load {
    pub url: String,
    /// The page may not read the answer.
    pub is_opaque: bool,
    pub is_by_sheet: bool,
}

/// What an element shows that its markup does not say.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Drawn {
    /// The address of its picture.
    pub picture: Option<String>,
    /// If that is one of a `srcset`: its `src`, under which the browser's MHTML files it.
    pub filed_as: Option<String>,
    /// Its computed width and height.
    pub size: Option<(String, String)>,
    /// For a modal dialog or an open popover: the colour behind it.
    pub backdrop: Option<String>,
    /// Declarations for what it would lose in the copy, such as its values from a script's lossy sheet.
    pub restored: String,
}
