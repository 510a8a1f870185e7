//! Keeps a control that gives authority from catching a click that was meant for something else.
//!
//! Such a control has a `data-guard` attribute that names what it would agree to. It is enabled only
//! once it has stood in one place, with that one meaning, for long enough to be seen.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, Event, HtmlElement, KeyboardEvent};

use super::dom;
use crate::time::{now, sleep};

pub const ATTRIBUTE: &str = "data-guard";
/// In milliseconds: longer than a double click, shorter than reading a request.
const ARMING: f64 = 600.0;
/// A press is reported this soon after the focus that it brought, and can be dated earlier.
const SAME_PRESS: f64 = 30.0;
/// No event tells that an element or a window has moved.
const POLL: f64 = 100.0;

#[derive(Default)]
pub struct Guard {
    watched: RefCell<Vec<Watched>>,
    /// When the latest press of a pointer or a key began.
    pressed_at: Cell<f64>,
    /// The control that had the focus when it was disabled, to give it back.
    interrupted: RefCell<Option<Element>>,
}

struct Watched {
    control: Element,
    look: Look,
    since: f64,
    armed_at: Option<f64>,
}

#[derive(PartialEq)]
struct Look {
    meaning: Option<String>,
    /// On the screen, but for scrolling, which is the person's own doing.
    place: [f64; 4],
}

impl Guard {
    pub fn start() -> Rc<Self> {
        let guard = Rc::new(Self::default());
        let shown = Rc::clone(&guard);
        dom::listen("visibilitychange", move |_| shown.disarm());
        let focused = Rc::clone(&guard);
        dom::listen("focus", move |event| {
            spawn_local(Rc::clone(&focused).on_focus(event.time_stamp()))
        });
        for kind in ["pointerdown", "keydown"] {
            let guard = Rc::clone(&guard);
            dom::listen(kind, move |event| {
                let is_held = event.dyn_ref().is_some_and(KeyboardEvent::repeat);
                if event.is_trusted() && !is_held {
                    guard.pressed_at.set(event.time_stamp());
                }
            });
        }
        let polled = Rc::clone(&guard);
        spawn_local(async move {
            loop {
                sleep(POLL).await;
                polled.inspect();
            }
        });
        guard
    }

    /// Runs something that changes the document.
    pub fn across(&self, change: impl FnOnce()) {
        let before = scroll();
        change();
        // A document that got shorter scrolls by itself.
        if scroll() == before { self.inspect() } else { self.disarm() }
    }

    /// Whether the person can have meant `event` for `control`.
    pub fn admits(&self, control: &Element, event: &Event) -> bool {
        if !control.has_attribute(ATTRIBUTE) {
            return true;
        }
        self.inspect();
        let watched = self.watched.borrow();
        let armed_at =
            watched.iter().find(|one| one.control == *control).and_then(|one| one.armed_at);
        event.is_trusted() && armed_at.is_some_and(|armed_at| armed_at <= self.pressed_at.get())
    }

    /// A window that comes forward by itself may land under the pointer. One that is clicked does not.
    async fn on_focus(self: Rc<Self>, focused_at: f64) {
        sleep(SAME_PRESS).await;
        if self.pressed_at.get() < focused_at - 4.0 * SAME_PRESS {
            self.disarm();
        }
    }

    fn disarm(&self) {
        self.watched.take();
        self.inspect();
    }

    fn inspect(&self) {
        let (mut known, now) = (self.watched.take(), now());
        let watched = dom::all("[data-guard]").into_iter().map(|control| {
            let look = Look::of(&control);
            let same = known.iter().position(|one| one.control == control && one.look == look);
            let mut one = match same {
                Some(index) => known.swap_remove(index),
                None => Watched { control, look, since: now, armed_at: None },
            };
            if now - one.since >= ARMING {
                one.armed_at.get_or_insert(now);
            }
            self.enable(&one.control, one.armed_at.is_some());
            one
        });
        self.watched.replace(watched.collect());
    }

    fn enable(&self, control: &Element, enabled: bool) {
        if control.has_attribute("disabled") != enabled {
            return;
        }
        let focused = dom::document().active_element();
        let _ = control.toggle_attribute_with_force("disabled", !enabled);
        if !enabled && focused.as_ref() == Some(control) {
            self.interrupted.replace(focused);
        } else if enabled
            && self.interrupted.borrow_mut().take_if(|was| was == control).is_some()
            && focused == Some(dom::body().into())
        {
            let _ = control.unchecked_ref::<HtmlElement>().focus();
        }
    }
}

impl Look {
    fn of(control: &Element) -> Self {
        let (window, area, [left, top]) =
            (dom::window(), control.get_bounding_client_rect(), scroll());
        // A request's answers stick to the window's edge, and so move through their card as it scrolls.
        let card = control
            .closest(".request:has(.answers)")
            .ok()
            .flatten()
            .filter(|_| control.matches(".answers *") == Ok(true));
        let anchor = card.map_or(area.y(), |card| card.get_bounding_client_rect().bottom());
        let [x, y] = [window.screen_x(), window.screen_y()]
            .map(|edge| edge.ok().and_then(|edge| edge.as_f64()).unwrap_or_default());
        let place = [x + left + area.x(), y + top + anchor, area.width(), area.height()];
        Self { meaning: control.get_attribute(ATTRIBUTE), place: place.map(f64::round) }
    }
}

fn scroll() -> [f64; 2] {
    let window = dom::window();
    [window.scroll_x(), window.scroll_y()].map(Result::unwrap_or_default)
}
