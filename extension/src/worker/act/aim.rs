//! Finds an element again, and the point at which a click reaches it.

use std::cell::Cell;

use futures::future::join_all;
use schemars::JsonSchema;
use serde::Serialize;
use waybill_shared::act::{Point, Target};
use waybill_shared::element::Handle;
use waybill_shared::net::Origin;
use waybill_shared::refusal::Refusal;
use waybill_shared::wire::Failure;

use super::{input, not_actionable, stale};
use crate::chrome::navigation::FrameInfo;
use crate::time::{now, sleep, within};
use crate::worker::lease::Lease;
use crate::worker::load;
use crate::worker::probe::{self, messages};

// In milliseconds.
/// How long an element may keep moving, or the mouse fail to reach it.
const STEADYING: f64 = 1500.0;
/// How often to look whether the mouse has revealed it.
const REVEALING: f64 = 30.0;
const FRAME_PATIENCE: f64 = 1000.0;
/// Scrolling inside a frame moves the documents around it a little later.
const SCROLLS: u8 = 3;

/// A tab whose page is allowed just now.
pub struct Scene<'a> {
    pub lease: &'a Lease,
    pub top: FrameInfo,
    pub frames: Vec<FrameInfo>,
    /// If a cancel has ended the wait for what the deed set off: for how long that may go on.
    pub unfinished: Cell<Option<f64>>,
    /// A file that the deed leads to is kept.
    pub catches_files: bool,
}

messages! {
    /// Without a node, it is about the focused element. `inner` is a point to be reached in the
    /// frame that `node` is. The reply is JSON, unless the element has gone.
    Inspect { node: Option<u32>, scroll: Scrolling, inner: Option<Point> } -> Option<String>;
}

impl Inspect {
    fn at(node: Option<u32>) -> Self {
        Self { node, scroll: Scrolling::Never, inner: None }
    }
}

/// When an inspection scrolls the element into view.
#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Scrolling {
    Never,
    IfNeedBe,
    Always,
}

impl<'a> Scene<'a> {
    pub async fn of(lease: &'a Lease) -> Result<Self, Failure> {
        let (top, frames, _) = load::allowed_frames(&lease.tab, &lease.reach).await?;
        Ok(Self { lease, top, frames, unfinished: Cell::new(None), catches_files: false })
    }

    /// The element, if it is still what it was.
    pub async fn find(&self, handle: &Handle) -> Result<Target, Failure> {
        fresh(handle, self.inspect(handle).await?)
    }

    /// The element, whatever has become of it.
    pub async fn inspect(&self, handle: &Handle) -> Result<Target, Failure> {
        self.look(&handle.route.document, Inspect::at(Some(handle.node))).await
    }

    /// The element that has the focus, or else the page.
    pub async fn focused(&self) -> Result<Target, Failure> {
        let inner = self.frames.iter().filter(|frame| frame.frame_id != 0);
        let inner = inner.map(|frame| self.look(&frame.document_id, Inspect::at(None)));
        let inner = join_all(inner.map(|looked| within(FRAME_PATIENCE, looked))).await;
        match self.look(&self.top.document_id, Inspect::at(None)).await {
            Ok(target) => Ok(target),
            Err(_) => (inner.into_iter().flatten().flatten().find(|target| target.facts.has_focus))
                .ok_or_else(|| {
                    not_actionable("the focus is in a frame that is out of reach", "Give a ref.")
                        .into()
                }),
        }
    }

    /// Whose access level counts. A sandboxed or written frame is of where it came from.
    pub fn origin_of(&self, target: &Target) -> Result<Origin, Failure> {
        let frame = |id: &str| self.frames.iter().find(|frame| frame.document_id == id);
        let lineage = std::iter::successors(frame(&target.document), |inner| {
            frame(inner.parent_document_id.as_ref()?)
        });
        let addresses = [&target.origin].into_iter().chain(lineage.map(|frame| &frame.url));
        addresses.into_iter().find_map(|address| address.parse().ok()).ok_or_else(gone)
    }

    /// Brings the element into view, and says where it is in the tab.
    pub async fn uncover(&self, handle: &Handle) -> Result<(Target, Point), Failure> {
        let mut scrolls = if handle.route.frames.is_empty() { 0 } else { SCROLLS };
        let (mut scroll, deadline) = (Scrolling::IfNeedBe, now() + STEADYING);
        loop {
            let (target, reached) = self.aim(handle, scroll).await?;
            match reached {
                Ok(point) if target.is_shown && !target.facts.awaits_mouse => {
                    return Ok((target, point));
                }
                Ok(point) if target.facts.awaits_mouse && now() < deadline => {
                    input::hover(self.lease, point).await?;
                    sleep(REVEALING).await;
                }
                Err(_) if scrolls > 0 => (scrolls, scroll) = (scrolls - 1, Scrolling::Always),
                Err(Some(cover)) => return Err(covered(&cover).into()),
                _ => return Err(not_actionable("it is not on view", "Take a new snapshot.").into()),
            }
        }
    }

    /// The element and where it is in the tab, if that needs no scrolling.
    pub async fn in_view(&self, handle: &Handle) -> Result<Option<(Target, Point)>, Failure> {
        let (target, reached) = self.aim(handle, Scrolling::Never).await?;
        Ok(Some(fresh(handle, target)?).zip(reached.ok()))
    }

    /// The element, and its point in the tab or else what covers it.
    async fn aim(
        &self,
        handle: &Handle,
        scroll: Scrolling,
    ) -> Result<(Target, Result<Point, Option<String>>), Failure> {
        let aiming = Inspect { scroll, ..Inspect::at(Some(handle.node)) };
        let target = self.look(&handle.route.document, aiming).await?;
        let mut reached = target.facts.point.ok_or_else(|| target.cover.clone());
        for (document, frame) in handle.route.frames.iter().rev() {
            let Ok(inner) = reached else { break };
            let through = Inspect { inner: Some(inner), ..Inspect::at(Some(*frame)) };
            let frame = self.look(document, through).await?;
            reached = frame.facts.point.ok_or(frame.cover);
        }
        Ok((target, reached))
    }

    /// Puts the mouse on the element, which was `before` a moment ago, and looks at it once more.
    pub async fn point_at(
        &self,
        handle: &Handle,
        before: &Target,
    ) -> Result<(Target, Point), Failure> {
        let (deadline, mut mouse) = (now() + STEADYING, in_reach(handle, before));
        if let Some(point) = mouse {
            input::hover(self.lease, point).await?;
        }
        loop {
            let (target, point) = self.uncover(handle).await?;
            // A tooltip may add to its name.
            let (old, new) = (&before.control, &target.control);
            let has_grown =
                new.role == old.role && new.name != old.name && new.name.contains(&old.name);
            let is_same = mouse.is_some()
                && has_grown
                && (&target.facts.link, target.facts.item)
                    == (&before.facts.link, before.facts.item);
            let target = if is_same { target } else { fresh(handle, target)? };
            if mouse.is_some()
                && ((mouse == Some(point) && target.facts.hovered) || now() > deadline)
            {
                return Ok((target, point));
            }
            input::hover(self.lease, point).await?;
            mouse = Some(point);
        }
    }

    async fn look(&self, document: &str, message: Inspect) -> Result<Target, Failure> {
        if self.frames.iter().all(|frame| frame.document_id != document) {
            return Err(gone());
        }
        let asked = async {
            // A document that has gone does not answer.
            let facts = probe::ask(self.lease.tab.id, document, &message).await;
            Ok(facts
                .ok()
                .flatten()
                .map(|facts| Target::read(&facts, document, &self.lease.reach.veil))
                .transpose()?)
        };
        load::answered(asked).await?.ok_or_else(gone)
    }
}

/// Where a click reaches an element of the top document, if that needs no scrolling.
pub fn in_reach(handle: &Handle, target: &Target) -> Option<Point> {
    target
        .facts
        .point
        .filter(|_| target.is_shown && !target.facts.awaits_mouse && handle.route.frames.is_empty())
}

pub fn fresh(handle: &Handle, target: Target) -> Result<Target, Failure> {
    if target.control.print != handle.print {
        Err(stale("the element's role, name or destination has changed since the snapshot"))
    } else if handle.item != 0 && target.facts.item != handle.item {
        Err(stale(
            "the element's row has other words than at the snapshot, and may be about something else",
        ))
    } else {
        Ok(target)
    }
}

pub fn gone() -> Failure {
    stale("the element is no longer in the page")
}

pub fn unfocused() -> Failure {
    not_actionable("it does not take the focus", "Click it instead.").into()
}

fn covered(cover: &str) -> Refusal {
    let hint = "`covered_by` says what. Close that first, or use a control of it.";
    not_actionable("another element covers it", hint).with_untrusted("covered_by", cover)
}
