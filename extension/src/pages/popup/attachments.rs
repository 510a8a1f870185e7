//! The files that the person gives a session to upload.

use base64::prelude::*;
use js_sys::Uint8Array;
use maud::{Markup, html};
use wasm_bindgen_futures::JsFuture;
use waybill_shared::act::Attachment;
use waybill_shared::id::SessionId;
use waybill_shared::person::{Action, SessionView};
use waybill_shared::refusal::{Code, Refusal};

use super::{Controls, Intent};
use crate::pages::act;
use crate::pages::screen::dom;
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
            input type="file" id=(field(&agent.id)) aria-label="Attach a file"
                data-do=(controls.on(Intent::Attach(agent.id.clone())));
            p.soft { "It can give them to any site where it may act, until the session ends." }
        }
    }
}

pub async fn attach(session: SessionId) -> Result<(), Refusal> {
    let Some(file) = dom::chosen_file(&field(&session)) else { return Ok(()) };
    Attachment::ensure_fits(&file.name(), file.size() as u64)?;
    let content = JsFuture::from(file.array_buffer()).await.map_err(|_| {
        Refusal::new(Code::InvalidInput, "that file cannot be read", "Choose it again.")
    })?;
    let base64 = BASE64_STANDARD.encode(Uint8Array::new(&content).to_vec());
    let file = Attachment { name: file.name(), media_type: file.type_(), base64 };
    act(Action::Attach { session, file }).await
}

fn field(session: &SessionId) -> String {
    format!("attach-{session}")
}
