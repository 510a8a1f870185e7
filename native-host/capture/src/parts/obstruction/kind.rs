//! What can stand in the way of content.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    BotCheck,
    AgeGate,
    RegionGate,
    Paywall,
    LoginWall,
    ErrorPage,
}

impl Kind {
    /// As records and results spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::BotCheck => "bot_check",
            Self::AgeGate => "age_gate",
            Self::RegionGate => "region_gate",
            Self::Paywall => "paywall",
            Self::LoginWall => "login_wall",
            Self::ErrorPage => "error_page",
        }
    }

    /// How much other prose, and other text of any kind, such a page has at most. A paywall
    /// follows a teaser, and stands among all of a site's menus.
    pub(super) fn room(self) -> (usize, usize) {
        match self {
            Self::Paywall => (1200, 8000),
            Self::AgeGate | Self::RegionGate => (450, 1500),
            Self::BotCheck | Self::LoginWall | Self::ErrorPage => (280, 1500),
        }
    }
}
