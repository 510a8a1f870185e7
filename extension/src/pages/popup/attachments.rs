//! The files that the person gives a session to upload.

use maud::{Markup, html};
use waybill_shared::person::{Action, SessionView};

use super::Controls;
use super::intent::{Intent, file_field};
use crate::pages::view::text::foreign;

pub fn section(agent: &SessionView, controls: &Controls) -> Markup {
    let detach = |name: &String| Action::Detach { session: agent.id.clone(), name: name.clone() };
    html! {
        details.part id={ "files-" (agent.id) } {
            summary { span.grow { "Files it may upload" } span.soft { (agent.attachments.len()) } }
            @for name in &agent.attachments {
                div.row {
                    span.grow { (foreign(name)) }
                    button.quiet data-do=(controls.on(Intent::Act(detach(name)))) { "Take back" }
                }
            }
            input type="file" id=(file_field(&agent.id)) aria-label="Attach a file"
                data-do=(controls.on(Intent::Attach(agent.id.clone())));
            p.soft { "It can give them to any site where it may act, until the session ends." }
        }
    }
}
