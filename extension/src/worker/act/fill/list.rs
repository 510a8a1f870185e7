//! Lists that a page has built itself. They are opened, searched if need be, and their option is clicked.

use std::collections::HashSet;

use waybill_shared::act::{self, Acted, Clicking, Filling, Gesture, Kept, Key, Target};
use waybill_shared::element::{Choice, Element, Handle, Listing, Role};
use waybill_shared::refusal::Refusal;
use waybill_shared::wire::Failure;

use super::{Filled, is_cut_short, text};
use crate::time::{now, sleep};
use crate::worker::act::attempt::Attempt;
use crate::worker::act::input;
use crate::worker::probe::Walk;
use crate::worker::snapshot;

// In milliseconds.
/// How long the option may take to come, once the list has been opened or searched.
const PATIENCE: f64 = 1500.0;
const POLL: f64 = 100.0;

pub async fn choose(attempt: Attempt<'_>, handle: &Handle, target: &Target, label: &str) -> Filled {
    let (scene, click, once) = (attempt.scene, Gesture::click(), Clicking::default());
    let clicking = Attempt { gesture: &click, ..attempt };
    let mut list = List { attempt, label, others: HashSet::new() };
    let is_open = target.control.state.expanded == Some(true);
    let before = list.controls().await?;
    let is_other =
        |element: &&Element| !is_open || !matches!(element.role, Role::Option | Role::Clickable);
    list.others = before
        .elements
        .iter()
        .filter(is_other)
        .filter_map(|other| before.handle_of(other))
        .collect();
    if !is_open {
        let acted = clicking.click(handle, target, &once).await?.0;
        if is_cut_short(&acted) || acted.navigated {
            return Ok((acted, None));
        }
    }
    let (option, name) = match list.option().await? {
        Ok(option) => option,
        Err(refusal) => {
            list.close().await;
            return Err(refusal.into());
        }
    };
    let found = scene.lease.attend(scene.find(&option)).await?;
    clicking.screen(&found)?;
    let acted = Acted { changed: true, ..clicking.click(&option, &found, &once).await?.0 };
    if is_cut_short(&acted) {
        return Ok((acted, None));
    }
    let shown = scene.lease.attend(scene.inspect(handle)).await.ok().map(|now| {
        // What is written on a field is its label.
        let caption =
            |target: &Target| target.control.entry.is_none().then(|| target.control.text.clone());
        let words = |target: &Target| {
            target.control.state.value.clone().or(caption(target)).unwrap_or_default()
        };
        // It may show the choice in short, or beside itself.
        let kept = match words(&now) {
            held if held.to_lowercase().contains(&name.to_lowercase()) => Kept::Yes,
            held if held.is_empty() && now.facts.around.contains(&name) => {
                return (name, Kept::Yes);
            }
            held if held.is_empty()
                || held != words(target)
                || now.control.state.expanded == Some(true) =>
            {
                Kept::Unsure
            }
            _ => Kept::No,
        };
        (words(&now), kept)
    });
    Ok((acted, shown))
}

struct List<'a> {
    attempt: Attempt<'a>,
    label: &'a str,
    /// The controls that were there before it opened.
    others: HashSet<Handle>,
}

impl List<'_> {
    async fn controls(&self) -> Result<Listing, Failure> {
        let scene = self.attempt.scene;
        scene
            .lease
            .attend(snapshot::controls(
                &scene.lease.reach,
                &scene.top,
                &scene.frames,
                Walk::Controls,
                "",
            ))
            .await
    }

    /// The option with the label, and its own name. Or else why there is none.
    async fn option(&self) -> Result<Result<(Handle, String), Refusal>, Failure> {
        let (mut deadline, mut first_refusal) = (now() + PATIENCE, None);
        loop {
            let listing = self.controls().await?;
            let is_option = |element: &&Element| {
                matches!(
                    element.role,
                    Role::Option
                        | Role::Clickable
                        | Role::MenuItem
                        | Role::MenuItemRadio
                        | Role::MenuItemCheckbox
                        | Role::TreeItem
                )
            };
            let options = listing.elements.iter().filter(is_option).filter_map(|option| {
                let choice = Choice {
                    label: option.name.clone(),
                    selected: false,
                    disabled: option.state.disabled,
                };
                Some((
                    listing.handle_of(option).filter(|handle| !self.others.contains(handle))?,
                    choice,
                ))
            });
            let (handles, choices): (Vec<_>, Vec<_>) = options.unzip();
            let refusal = match act::choose(&choices, self.label) {
                Ok(at) => return Ok(Ok((handles[at].clone(), choices[at].label.clone()))),
                Err(refusal) => refusal,
            };
            if first_refusal.is_none() && self.search(&listing).await? {
                (deadline, first_refusal) = (now() + PATIENCE, Some(refusal));
            } else if now() > deadline {
                // A search without hits would leave no options to name.
                return Ok(Err(first_refusal.filter(|_| choices.len() < 2).unwrap_or(refusal)));
            }
            self.attempt.scene.lease.cancel.unless(sleep(POLL)).await?;
        }
    }

    /// Types the label into the field that opening the list has given the focus, if there is one.
    async fn search(&self, listing: &Listing) -> Result<bool, Failure> {
        let is_field = |element: &&Element| element.state.focused && !element.state.read_only;
        let Some(handle) =
            listing.elements.iter().find(is_field).and_then(|field| listing.handle_of(field))
        else {
            return Ok(false);
        };
        let scene = self.attempt.scene;
        let (field, filling) =
            (scene.lease.attend(scene.find(&handle)).await?, Filling::whole(self.label));
        if field.control.entry.is_none() || field.control.role.is_named_by_content() {
            return Ok(false);
        }
        let gesture = Gesture::Fill(filling.clone());
        text::enter(Attempt { gesture: &gesture, ..self.attempt }, &handle, &field, &filling)
            .await
            .map(|_| true)
    }

    /// Escape would close a dialog around it too, if no list were open.
    async fn close(&self) {
        let lease = self.attempt.scene.lease;
        let is_open = |listing: Listing| {
            listing.elements.iter().any(|element| {
                element.role == Role::Option
                    || (element.role == Role::Combobox && element.state.expanded == Some(true))
            })
        };
        if self.controls().await.is_ok_and(is_open) {
            let _ = lease.attend(input::press(lease, &Key::Escape.into())).await;
        }
    }
}
