//! What comes of a command.

use serde::{Deserialize, Serialize};

use crate::act::{Acted, Document, Position, SiteTool, Submission};
use crate::digest::Hashed;
use crate::element::Listing;
use crate::firewall::Decision;
use crate::net::Origin;
use crate::parts::Gathered;
use crate::record::Warning;
use crate::refusal::Refusal;
use crate::resource::Resource;
use crate::tab::{BrowserTab, PageInfo};
use crate::text::PageText;
use crate::veil::Veil;

#[derive(Debug, Serialize, Deserialize)]
pub enum Outcome {
    Tab(BrowserTab),
    Page(PageInfo),
    Captured(Box<Captured>),
    /// In place of `Captured`, for a tab that was led to a file.
    Document(Document),
    Response(Response),
    Closed,
    HandedOver,
    Obeyed,
    Screened(Decision),
    Listed(PageInfo, Box<Listing>),
    Scrolled(PageInfo, Position),
    SiteTools(PageInfo, Vec<SiteTool>),
    Acted(Box<Acted>),
}

impl Outcome {
    /// Covers what the browser itself reports. What the probe reads is covered as it comes in.
    pub fn cover(&mut self, veil: &Veil) {
        let (mut pages, mut texts) = (Vec::new(), Vec::new());
        match self {
            Self::Page(page) | Self::Listed(page, _) | Self::Scrolled(page, _) => pages.push(page),
            Self::Captured(captured) => pages.push(&mut captured.page),
            Self::Document(file) => texts.extend([&mut file.url, &mut file.disposition]),
            Self::SiteTools(page, tools) => {
                pages.push(page);
                texts.extend(
                    tools
                        .iter_mut()
                        .flat_map(|tool| [&mut tool.name, &mut tool.description, &mut tool.schema]),
                );
            }
            Self::Acted(acted) => {
                let Acted { page, new_tabs, dialog, value, invalid, rewritten, file, .. } =
                    &mut **acted;
                pages.extend(new_tabs.iter_mut().flat_map(|new| &mut new.page).chain(page));
                texts.extend(invalid.iter_mut().chain(value).chain(rewritten));
                texts.extend(
                    dialog.iter_mut().flat_map(|dialog| [&mut dialog.message, &mut dialog.url]),
                );
                texts.extend(
                    file.iter_mut().flat_map(|file| [&mut file.url, &mut file.disposition]),
                );
            }
            Self::Tab(_)
            | Self::Response(_)
            | Self::Closed
            | Self::HandedOver
            | Self::Obeyed
            | Self::Screened(_) => {}
        }
        texts.extend(pages.into_iter().flat_map(|page| [&mut page.url, &mut page.title]));
        for text in texts {
            veil.cover(text);
        }
    }
}

/// Why a command failed. The host knows more about all but the last, and words their refusals.
#[derive(Debug, Serialize, Deserialize)]
pub enum Failure {
    TabGone,
    NotAllowed(Origin),
    /// The load ended in the browser's error page, at this hop.
    Load {
        origin: Option<Origin>,
        error: String,
        http_status: Option<u16>,
    },
    /// The tab was led to a file, which the browser shows as a PDF or would download.
    File {
        url: String,
        media_type: String,
    },
    /// The page did not come in time.
    Silent(Refusal),
    /// The control leads to this origin, which is not allowed. Nothing was done.
    LeadsOut(Origin),
    /// The session may only read this origin.
    ReadOnly(Origin),
    /// The deed needs the person's approval. Nothing was sent.
    Submission(Box<Submission>),
    Refused(Refusal),
}

impl Failure {
    /// As [`Outcome::cover`].
    pub fn cover(&mut self, veil: &Veil) {
        let texts = match self {
            Self::Refused(refusal) | Self::Silent(refusal) => {
                refusal.untrusted.values_mut().collect()
            }
            Self::File { url, .. } => vec![url],
            Self::Submission(submission) => vec![&mut submission.url, &mut submission.control],
            Self::TabGone
            | Self::NotAllowed(_)
            | Self::Load { .. }
            | Self::LeadsOut(_)
            | Self::ReadOnly(_) => Vec::new(),
        };
        for text in texts {
            veil.cover(text);
        }
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

/// How the server answered a tab's latest navigation, if it did.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Response {
    pub status: Option<u16>,
    pub retry_after: Option<String>,
}

/// A page as the extension read and hashed it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Captured {
    pub page: PageInfo,
    /// The hash is of the visible text.
    pub text: Option<Hashed<PageText>>,
    pub html: Option<Hashed<String>>,
    #[serde(default)]
    pub resources: Vec<Resource>,
    /// A PNG in base64. The hash is of the PNG.
    pub screenshot: Option<Hashed<String>>,
    pub gathered: Gathered,
    pub warnings: Vec<Warning>,
}
