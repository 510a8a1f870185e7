//! Drags one element onto another, whether the page follows the pointer or the browser's own drag.

use std::cell::RefCell;
use std::rc::Rc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen_futures::spawn_local;
use waybill_shared::act::{Acted, Edge, Point, Target, of_drag};
use waybill_shared::element::Handle;
use waybill_shared::tab::BrowserTab;
use waybill_shared::wire::Failure;

use super::aim::fresh;
use super::attempt::{Attempt, landed};
use super::input::{self, MOUSE};
use super::{Leave, not_actionable};
use crate::chrome::{Listener, debugger};
use crate::time::sleep;
use crate::worker::lease::Lease;
use crate::worker::probe::{self, messages};

const INTERCEPT: &str = "Input.setInterceptDrags";
const DRAG: &str = "Input.dispatchDragEvent";
/// In pixels. Pages take a shorter way for a shaky click.
const START: f64 = 12.0;
const STEPS: u8 = 8;
/// A list makes room only once what it moved last has come to rest, so the pointer stays for some steps.
const STAYS: u8 = 10;
/// How often the pointer follows an item that has made room on the wrong side.
const CORRECTIONS: u8 = 2;
/// In milliseconds.
const STEP_TIME: f64 = 25.0;

messages! {
    /// The browser would drag what is selected, in place of the element.
    Deselect {} -> ();
    /// About the list that `node` is an item of.
    Rank { node: u32, moved: Option<u32> } -> Ranked;
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Ranked {
    runs_across: bool,
    /// If what is moved is in that list: whether it comes later.
    is_after: Option<bool>,
    /// It changes with the page's words, and with where the two stand.
    layout: Option<u32>,
}

impl Ranked {
    fn is_amiss(&self, at: Option<Edge>) -> bool {
        at.zip(self.is_after).is_some_and(|(at, is_after)| is_after != (at == Edge::After))
    }
}

impl Attempt<'_> {
    pub async fn drag(
        &self,
        handle: &Handle,
        before: &Target,
        to: &Handle,
        at: Option<Edge>,
    ) -> Result<Acted, Failure> {
        let (scene, lease) = (self.scene, self.scene.lease);
        let aimed = async {
            scene.find(to).await?;
            let (goal, _) = scene.uncover(to).await?;
            let (source, from) = scene.point_at(handle, before).await?;
            Ok((source, from, fresh(to, goal)?, scene.in_view(to).await?))
        };
        let (source, from, goal, in_view) = lease.attend(aimed).await?;
        let leave = self.leave_to_drag(&source, &goal)?;
        let moved = (handle.route == to.route).then_some(handle.node);
        let rank = async || {
            let message = Rank { node: to.node, moved };
            probe::ask_once(lease.tab.id, &to.route.document, &message).await.unwrap_or_default()
        };
        let Ranked { runs_across, layout, .. } = rank().await;
        let dragged = async {
            let _ = probe::ask_once(lease.tab.id, &source.document, &Deselect {}).await;
            let mut hand = Hand::grip(lease, from).await?;
            let (goal, point) = match in_view {
                Some(seen) => seen,
                None => {
                    hand.go([from[0], from[1] + START]).await?;
                    let (goal, point) = scene.uncover(to).await?;
                    (fresh(to, goal)?, point)
                }
            };
            hand.carry(drop_point(&goal, point, runs_across, at)).await?;
            for _ in 0..CORRECTIONS {
                if at.is_none() || !rank().await.is_amiss(at) {
                    break;
                }
                let Ok(Some((goal, point))) = scene.in_view(to).await else { break };
                let mut now = drop_point(&goal, point, runs_across, at);
                // It stays in its lane.
                now[usize::from(runs_across)] = hand.at[usize::from(runs_across)];
                hand.carry(now).await?;
            }
            hand.open().await
        };
        let mut acted = landed(self.under(leave, &source, None, dragged).await?)?.0;
        if acted.page.is_some() && !acted.navigated {
            let now = rank().await;
            acted.is_misplaced = now.is_amiss(at);
            acted.is_unmoved = !acted.is_misplaced && now.layout.is_some() && now.layout == layout;
        }
        Ok(acted)
    }

    /// As [`Attempt::leave`], for both ends.
    pub fn leave_to_drag(&self, source: &Target, goal: &Target) -> Result<Leave, Failure> {
        let origin = self.scene.origin_of(source)?;
        if self.scene.origin_of(goal)? != origin || goal.origin != source.origin {
            let why = "its two ends are of different origins";
            return Err(not_actionable(why, "A drag stays within one origin.").into());
        }
        self.screen(source)?;
        self.screen(goal)?;
        let risk = of_drag(source, goal, self.gesture, &origin)?;
        Leave::take(&self.scene.lease.reach, risk, self.approved)
    }
}

/// `reached` is a point of the tab at which the mouse reaches `goal`.
fn drop_point(goal: &Target, reached: Point, runs_across: bool, at: Option<Edge>) -> Point {
    let Some((at, own)) = at.zip(goal.facts.point) else { return reached };
    let [left, top, right, bottom] = goal.facts.rect;
    let (axis, start, end) = if runs_across { (0, left, right) } else { (1, top, bottom) };
    let mut point = reached;
    point[axis] += start + (end - start) * if at == Edge::Before { 0.15 } else { 0.85 } - own[axis];
    point
}

fn towards([x, y]: Point, [to_x, to_y]: Point, distance: f64) -> Point {
    let part = (distance / (to_x - x).hypot(to_y - y).max(1.0)).min(1.0);
    [x + (to_x - x) * part, y + (to_y - y) * part]
}

/// The mouse, with its button down. Dropping it lets go where it began.
struct Hand<'a> {
    lease: &'a Lease,
    from: Point,
    at: Point,
    /// What the page carries, once it has begun a drag of the browser's.
    load: Rc<RefCell<Option<Value>>>,
    has_entered: bool,
    is_open: bool,
    _listener: Listener,
}

impl<'a> Hand<'a> {
    async fn grip(lease: &'a Lease, from: Point) -> Result<Self, Failure> {
        #[derive(Deserialize)]
        struct Begun {
            data: Value,
        }

        let (load, id) = (Rc::new(RefCell::new(None)), lease.tab.id);
        let noted = Rc::clone(&load);
        let _listener = debugger::on_event("Input.dragIntercepted", move |tab, Begun { data }| {
            if tab == id {
                noted.replace(Some(data));
            }
        });
        let hand =
            Self { lease, from, at: from, load, has_entered: false, is_open: false, _listener };
        // Or else the system takes the drag over, and follows the person's own mouse.
        input::send(lease, [(INTERCEPT, json!({ "enabled": true }))]).await?;
        input::send(lease, [mouse("mousePressed", from, 1)]).await?;
        Ok(hand)
    }

    async fn carry(&mut self, to: Point) -> Result<(), Failure> {
        let start = self.at;
        let length = (to[0] - start[0]).hypot(to[1] - start[1]);
        let way = (1..=STEPS).map(|step| (length * f64::from(step) / f64::from(STEPS)).max(START));
        for distance in [START / 2.0, START].into_iter().chain(way) {
            self.go(towards(start, to, distance)).await?;
        }
        for _ in 0..STAYS {
            self.go(to).await?;
        }
        Ok(())
    }

    async fn open(&mut self) -> Result<(), Failure> {
        let to = self.at;
        let dropped = self.load.take().map(|load| dragging("drop", to, &load));
        self.is_open = true;
        input::send(self.lease, dropped.into_iter().chain([mouse("mouseReleased", to, 0)])).await
    }

    async fn go(&mut self, to: Point) -> Result<(), Failure> {
        sleep(STEP_TIME).await;
        self.at = to;
        let event = match &*self.load.borrow() {
            None => mouse("mouseMoved", to, 1),
            Some(load) if std::mem::replace(&mut self.has_entered, true) => {
                dragging("dragOver", to, load)
            }
            Some(load) => dragging("dragEnter", to, load),
        };
        input::send(self.lease, [event]).await
    }
}

impl Drop for Hand<'_> {
    fn drop(&mut self) {
        let mut events = Vec::new();
        if !self.is_open {
            events.extend(self.load.take().map(|load| dragging("dragCancel", self.from, &load)));
            events
                .extend([mouse("mouseMoved", self.from, 1), mouse("mouseReleased", self.from, 0)]);
        }
        events.push((INTERCEPT, json!({ "enabled": false })));
        spawn_local(tell_all(self.lease.tab.id, events));
    }
}

async fn tell_all(tab: BrowserTab, events: Vec<(&str, Value)>) {
    for (method, event) in events {
        let _ = debugger::tell(tab, method, event).await;
    }
}

fn mouse(kind: &str, [x, y]: Point, buttons: u8) -> (&'static str, Value) {
    let count = u8::from(kind != "mouseMoved");
    (
        MOUSE,
        json!({ "type": kind, "x": x, "y": y, "button": "left", "buttons": buttons, "clickCount": count }),
    )
}

fn dragging(kind: &str, [x, y]: Point, load: &Value) -> (&'static str, Value) {
    (DRAG, json!({ "type": kind, "x": x, "y": y, "data": load }))
}
