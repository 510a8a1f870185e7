//! What a session may do on each origin.

use serde::{Deserialize, Serialize};

use super::{AllowList, Origin, Pattern};
use crate::spelling::shown_as_serialized;

/// What a session may do on a page. Each level includes those before it.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    #[default]
    Read,
    Act,
    Submit,
}

shown_as_serialized!(Access);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Levels {
    pub entries: Vec<(Pattern, Access)>,
    /// Beyond this, no entry counts.
    pub limit: AllowList,
}

impl Levels {
    /// That of the narrowest entry for it. Of two as narrow, the lower.
    pub fn of(&self, origin: &Origin) -> Access {
        let fits = |pattern: &Pattern| *pattern == Pattern::Public || pattern.names(origin);
        let entries =
            self.entries.iter().filter(|(pattern, _)| fits(pattern) && self.limit.admits(origin));
        let narrowest = entries
            .min_by_key(|(pattern, access)| (std::cmp::Reverse(pattern.narrowness()), *access));
        narrowest.map_or(Access::Read, |(_, access)| *access)
    }

    pub fn acts(&self, origin: &Origin) -> bool {
        self.of(origin) >= Access::Act
    }

    pub fn acts_anywhere(&self) -> bool {
        self.entries.iter().any(|(_, access)| *access >= Access::Act)
    }

    /// Whether an entry names it, and lets agents act there.
    pub fn singles_out(&self, origin: &Origin) -> bool {
        self.acts(origin) && self.entries.iter().any(|(pattern, _)| pattern.names(origin))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_narrowest_entry_wins() {
        let entries = [
            ("*.example", Access::Act),
            ("*.bank.example", Access::Read),
            ("forms.bank.example", Access::Act),
            ("https://forms.bank.example:8443", Access::Read),
            ("https://wiki.example", Access::Submit),
        ];
        let entries = entries.map(|(pattern, access)| (pattern.parse().unwrap(), access)).into();
        let levels = Levels { entries, limit: AllowList(vec![Pattern::Public]) };
        for (origin, access) in [
            ("https://a.example", Access::Act),
            ("https://bank.example", Access::Read),
            ("https://forms.bank.example", Access::Act),
            ("https://forms.bank.example:8443", Access::Read),
            ("https://wiki.example", Access::Submit),
            ("https://elsewhere.test", Access::Read),
        ] {
            assert_eq!(levels.of(&origin.parse().unwrap()), access, "{origin}");
        }
    }
}
