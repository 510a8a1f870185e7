//! An extension that follows a script, at the other end of a real link.
//!
//! Every page has a field, Note, and three buttons: Next, Send, which is a submission, and Slow,
//! which waits until it is cancelled. Every page shows the last thing that any was told.

use std::io;
use std::sync::{Arc, Mutex};

use serde_json::json;
use waybill_browser::{Link, frames};
use waybill_shared::act::{Acted, Deed, Filling, Gesture};
use waybill_shared::digest::{Hashed, Sha256};
use waybill_shared::firewall;
use waybill_shared::refusal::Refusal;
use waybill_shared::tab::{BrowserTab, PageInfo};
use waybill_shared::text::PageText;
use waybill_shared::wire::{
    Captured, Command, Destination, Failure, Hello, Outcome, ToBrowser, ToHost,
};

pub const OWN_WORDS: &str = "The shop opens at nine.";
const CONTROLS: [&str; 4] = ["Note", "Next", "Send", "Slow"];

#[derive(Default)]
pub struct Web {
    url: String,
    pub shown: String,
    /// What was done to pages, like `open URL` and `Next`.
    pub deeds: Vec<String>,
    /// Commands that are never answered, so that only a cancellation ends them.
    pub waiting: usize,
}

pub fn link(web: &Arc<Mutex<Web>>) -> Arc<Link> {
    let ((mut commands, to_browser), (from_browser, mut answers)) =
        (io::pipe().unwrap(), io::pipe().unwrap());
    let hello = Hello { profile: "profile".into(), run: "run".into(), ..Hello::default() };
    frames::write(&mut answers, &ToHost::Hello(hello)).unwrap();
    let web = Arc::clone(web);
    std::thread::spawn(move || {
        let mut waiting = Vec::new();
        while let Ok(message) = frames::read(&mut commands) {
            let (id, outcome) = match message {
                ToBrowser::Command { id, command } => (id, web.lock().unwrap().carry_out(command)),
                ToBrowser::Cancel { id } if waiting.contains(&id) => {
                    (id, Some(Err(Refusal::cancelled().into())))
                }
                _ => continue,
            };
            match outcome {
                Some(outcome) => {
                    frames::write(&mut answers, &ToHost::Done { id, outcome }).unwrap()
                }
                None => waiting.push(id),
            }
        }
    });
    Link::open(from_browser, to_browser).unwrap().0
}

impl Web {
    fn carry_out(&mut self, command: Command) -> Option<Result<Outcome, Failure>> {
        Some(Ok(match command {
            Command::NewTab => Outcome::Tab(BrowserTab(1)),
            Command::Navigate { to: Destination::Url(url), .. } => {
                self.url = url.as_str().to_owned();
                self.deeds.push(format!("open {}", self.url));
                Outcome::Page(self.page())
            }
            Command::Close { .. } => Outcome::Closed,
            Command::Writes { .. } => return None,
            Command::Capture { .. } => Outcome::Captured(Box::new(self.captured())),
            Command::Snapshot { .. } | Command::Relist { .. } => {
                let element = |(node, name)| {
                    let role = if node == 0 { "textbox" } else { "button" };
                    json!({ "role": role, "name": name, "in_view": true, "section": 0, "node": node, "print": node })
                };
                let listing = json!({
                    "elements": CONTROLS.iter().enumerate().map(element).collect::<Vec<_>>(),
                    "sections": [], "routes": [{ "frames": [], "document": "d" }], "truncated": false, "partial": false,
                });
                Outcome::Listed(self.page(), serde_json::from_value(listing).unwrap())
            }
            Command::Screen { request, situation } => {
                Outcome::Screened(firewall::screen(&request, &situation))
            }
            Command::Act { reach, .. } if !reach.powers.levels.acts(&self.url.parse().unwrap()) => {
                return Some(Err(Failure::ReadOnly(self.url.parse().unwrap())));
            }
            Command::Act { deed, approved, .. } => return self.act(*deed, approved),
            other => panic!("{other:?}"),
        }))
    }

    fn act(&mut self, deed: Deed, approved: Option<Sha256>) -> Option<Result<Outcome, Failure>> {
        let seal = Sha256::of(&self.shown);
        match deed {
            Deed::Call { name, input } if name == "slow" => {
                (self.shown, self.waiting) = (input, self.waiting + 1);
                return None;
            }
            Deed::Gesture(_, Gesture::Fill(Filling { text, .. }))
            | Deed::Answer { text: Some(text), .. }
            | Deed::Call { input: text, .. } => self.shown = text,
            Deed::Gesture(Some(handle), _) => match CONTROLS[handle.node as usize] {
                "Slow" => {
                    self.waiting += 1;
                    return None;
                }
                "Send" if approved != Some(seal) => {
                    let submission = json!({
                        "origin": self.url, "url": self.url, "gesture": "click", "control": "Send",
                        "context": [], "fields": [], "unlisted": 0, "seal": seal,
                    });
                    return Some(Err(Failure::Submission(
                        serde_json::from_value(submission).unwrap(),
                    )));
                }
                name => self.deeds.push(name.to_owned()),
            },
            other => panic!("{other:?}"),
        }
        Some(Ok(Outcome::Acted(Box::new(Acted {
            page: Some(self.page()),
            changed: true,
            ..Acted::default()
        }))))
    }

    fn page(&self) -> PageInfo {
        PageInfo {
            url: self.url.clone(),
            title: "Shop".into(),
            http_status: Some(200),
            unsettled: false,
        }
    }

    fn captured(&self) -> Captured {
        let content =
            PageText { text: format!("{OWN_WORDS}\n{}", self.shown), ..PageText::default() };
        let text = Some(Hashed { sha256: Sha256::of(&content.text), content });
        Captured {
            page: self.page(),
            text,
            html: None,
            resources: Vec::new(),
            screenshot: None,
            gathered: Default::default(),
            warnings: Vec::new(),
        }
    }
}
