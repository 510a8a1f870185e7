//! The loop that every page runs: its state is drawn as markup, and a control sends back an intent.

pub mod dom;
mod guard;
mod morph;

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use maud::Markup;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, Event};

use self::guard::Guard;
use crate::time::sleep;

pub trait Page: Sized + 'static {
    /// What a control is for.
    type Intent: Clone;

    fn view(&self, controls: &Controls<Self::Intent>) -> Markup;

    async fn handle(screen: Screen<Self>, intent: Self::Intent);
}

/// The intents of the controls on screen. They stay typed values, and the markup holds only numbers.
pub struct Controls<I>(RefCell<Vec<I>>);

impl<I> Controls<I> {
    /// The `data-do` attribute of a button, a field or a form.
    pub fn on(&self, intent: I) -> usize {
        let mut intents = self.0.borrow_mut();
        intents.push(intent);
        intents.len() - 1
    }
}

/// A page that is shown in this document.
pub struct Screen<P: Page>(Rc<Shown<P>>);

struct Shown<P: Page> {
    page: RefCell<P>,
    controls: Controls<P::Intent>,
    guard: Rc<Guard>,
}

impl<P: Page> Screen<P> {
    pub fn show(page: P) -> Self {
        let controls = Controls(RefCell::default());
        let screen = Self(Rc::new(Shown { page: page.into(), controls, guard: Guard::start() }));
        for (kind, selector) in
            [("click", "button"), ("input", "input, select"), ("submit", "form")]
        {
            let screen = screen.clone();
            dom::listen(kind, move |event| {
                if let Some(intent) = screen.intent_of(&event, selector) {
                    spawn_local(P::handle(screen.clone(), intent));
                }
            });
        }
        screen.update(|_| ());
        screen
    }

    pub fn page(&self) -> Ref<'_, P> {
        self.0.page.borrow()
    }

    /// Changes the state, and draws it.
    pub fn update<T>(&self, change: impl FnOnce(&mut P) -> T) -> T {
        let value = change(&mut self.0.page.borrow_mut());
        self.draw();
        value
    }

    /// Draws once a second, so that the times shown stay true.
    pub fn each_second(&self, change: fn(&mut P)) {
        let screen = self.clone();
        spawn_local(async move {
            loop {
                sleep(1000.0).await;
                screen.update(change);
            }
        });
    }

    fn draw(&self) {
        self.0.controls.0.borrow_mut().clear();
        let markup = self.page().view(&self.0.controls);
        self.0.guard.across(|| morph::apply(&dom::body(), &markup.into_string()));
    }

    fn intent_of(&self, event: &Event, selector: &str) -> Option<P::Intent> {
        let control = event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()??;
        let number: usize = control.get_attribute("data-do")?.parse().ok()?;
        event.prevent_default();
        if !self.0.guard.admits(&control, event) {
            // A checkbox has already flipped.
            self.draw();
            return None;
        }
        self.0.controls.0.borrow().get(number).cloned()
    }
}

impl<P: Page> Clone for Screen<P> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}
