//! Why a browser may show other words than were read.

use std::collections::BTreeSet;

use waybill_shared::record::Warning;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    Sheet,
    Script,
    Frame,
    Refresh,
    Policy,
    Target,
    Xml,
    Intricate,
    Rule,
    Layout,
    Encoding,
}

impl Doubt {
    fn cause(self) -> &'static str {
        match self {
            Self::Sheet => "a style sheet that was not fetched",
            Self::Script => "a script that was not run",
            Self::Frame => "a frame that was not loaded",
            Self::Refresh => "a refresh that was not followed",
            Self::Policy => "a security policy that may switch its styles off",
            Self::Target => "styles for the place that its address names",
            Self::Xml => "XHTML that was read as HTML",
            Self::Intricate => "styles or markup too intricate to follow",
            Self::Rule => "a style that only a browser can work out",
            Self::Layout => "a position, size or colour that may hide words",
            Self::Encoding => "an encoding that had to be guessed",
        }
    }
}

/// For a page with these doubts about all of its text, and these about parts.
pub fn warning(whole: &BTreeSet<Doubt>, parts: &BTreeSet<Doubt>) -> Warning {
    let causes = |doubts: &BTreeSet<Doubt>| {
        doubts.iter().map(|doubt| doubt.cause()).collect::<Vec<_>>().join("; ")
    };
    let doubt = match (whole.is_empty(), parts.is_empty()) {
        (true, true) => {
            "Its own styles were applied, and leave no doubt about its text.".to_owned()
        }
        (true, false) => format!(
            "Parts of its text are in doubt, and a claim on them is warned about. It has {}.",
            causes(parts)
        ),
        (false, _) => format!(
            "All of its text is in doubt, and every claim on it is warned about. It has {}. \
             Capture it with the browser to be sure.",
            causes(whole)
        ),
    };
    Warning::new("no_layout", format!("No browser laid this page out. {doubt}"))
}
