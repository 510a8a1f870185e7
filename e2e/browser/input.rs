//! The person's mouse and keyboard. These are trusted events, like any that the browser makes.

use serde_json::json;

use super::Tab;
use crate::support::*;

#[derive(Clone, Copy, Debug, serde::Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Tab {
    /// Clicks the first button, link, label or summary whose text starts so, once it is enabled.
    #[track_caller]
    pub fn click(&self, text: &str) -> &Self {
        self.click_in("body", text)
    }

    /// The same, within what a CSS selector matches.
    #[track_caller]
    pub fn click_in(&self, scope: &str, text: &str) -> &Self {
        // A click that comes as the layout shifts hits something else or nothing; a person tries again.
        eventually(&format!("a click lands on {text:?}"), || {
            self.bring_to_front();
            let point = self.aim(scope, text);
            self.eval(
                "globalThis.landed = false;
                globalThis.isInPlace = () => !aimed.dataset.guard || place() === stood.place;
                addEventListener('click', ({ target }) => { landed = aimed.contains(target) && isInPlace(); }, { once: true, capture: true })",
            );
            self.mouse("mousePressed", point);
            self.mouse("mouseReleased", point);
            // A click that closes the popup or leaves the page has landed too.
            let missed =
                self.try_eval("globalThis.landed === false").is_ok_and(|missed| missed == true);
            (!missed).then_some(())
        });
        self
    }

    /// Waits until such a control is enabled and uncovered, and returns its middle.
    #[track_caller]
    pub fn aim(&self, scope: &str, text: &str) -> Point {
        self.until(&format!(
            "(() => {{
                globalThis.aimed = [...document.querySelectorAll({scope} + ' :is(button, a, label, summary, input)')].find(
                    (one) => one.checkVisibility() && (one.ariaLabel ?? one.innerText).trim().startsWith({text}));
                aimed.scrollIntoView({{ block: 'nearest' }});
                const area = aimed.getClientRects()[0], control = aimed.control ?? aimed;
                globalThis.middle = {{ x: area.x + area.width / 2, y: area.y + area.height / 2 }};
                // The page takes no click on a guarded control that has moved, and notices that within 100 ms.
                globalThis.place = () => JSON.stringify([aimed.getBoundingClientRect(), screenX, screenY]);
                if (globalThis.stood?.place !== place()) globalThis.stood = {{ place: place(), since: Date.now() }};
                if (aimed.dataset.guard && Date.now() - stood.since < 200) return false;
                return aimed.contains(document.elementFromPoint(middle.x, middle.y))
                    && !control.disabled && control.ariaDisabled !== 'true';
            }})()",
            scope = json!(scope),
            text = json!(text),
        ));
        serde_json::from_value(self.eval("middle")).unwrap()
    }

    /// `kind` is `mousePressed`, `mouseReleased` or `mouseMoved`.
    pub fn mouse(&self, kind: &str, Point { x, y }: Point) {
        let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
        // The page may close before it has acknowledged the event.
        let _ = self.try_call("Input.dispatchMouseEvent", event);
    }

    /// Clicks the field with this label, and types over what it holds.
    #[track_caller]
    pub fn fill(&self, label: &str, text: &str) -> &Self {
        self.click(label).eval("document.activeElement.select()");
        self.call("Input.insertText", json!({ "text": text }));
        self
    }

    /// `Tab`, `Enter` or `Space`.
    pub fn press(&self, key: &str) -> &Self {
        let (name, code, text) = match key {
            "Tab" => ("Tab", 9, ""),
            "Enter" => ("Enter", 13, "\r"),
            "Space" => (" ", 32, " "),
            _ => panic!("no key {key}"),
        };
        for (kind, text) in [("keyDown", text), ("keyUp", "")] {
            let event = json!({ "type": kind, "key": name, "code": key, "windowsVirtualKeyCode": code, "text": text });
            let _ = self.try_call("Input.dispatchKeyEvent", event);
        }
        self
    }

    /// Presses Tab until the control whose text starts so has the focus.
    #[track_caller]
    pub fn tab_to(&self, text: &str) -> &Self {
        let is_there = format!(
            "((one) => one !== document.body && (one.ariaLabel ?? (one.labels?.[0] ?? one).innerText).trim().startsWith({}))
                (document.activeElement)",
            json!(text)
        );
        self.bring_to_front();
        // Tabbing past the last control would otherwise leave the page for the browser's toolbar.
        self.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        eventually(&format!("Tab reaches {text:?}"), || {
            self.until("!document.querySelector('[data-guard]:disabled')");
            (self.eval(&is_there) == true).then_some(()).or_else(|| {
                self.press("Tab");
                None
            })
        });
        self
    }
}
