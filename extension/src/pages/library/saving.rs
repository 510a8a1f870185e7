//! Saving a run, and deleting it.

use maud::{Markup, html};
use waybill_shared::person::{Copies, RunDetail, RunSummary, Saved};
use waybill_shared::record::Extent;

use super::intent::{Change, KEEP_BUTTON, Question};
use super::{Controls, Intent, Library, runs};
use crate::pages::view::text::{moment, sentence};
use crate::pages::view::{bundle, notice, secrets};

pub fn card(library: &Library, detail: &RunDetail, controls: &Controls) -> Markup {
    let (run, extent) = (&detail.summary, library.visit.extent());
    let whole_pages = extent == Extent::Full;
    let save = |as_archive| {
        controls.on(Intent::Change(Change::Save { run: run.run.clone(), extent, as_archive }))
    };
    let is_empty = !whole_pages && !detail.has_something_to_say();
    html! {
        div #saving .card {
            div.row.wrap {
                button.primary aria-disabled=(library.is_busy || is_empty) data-do=(save(false)) { "Save" }
                label.check.grow {
                    input type="checkbox" checked[whole_pages] data-do=(controls.on(Intent::ToggleWholePages));
                    "Include whole pages"
                }
                @if whole_pages { button #archive aria-disabled=(library.is_busy) data-do=(save(true)) { "Save as a web archive" } }
                button.quiet.danger id=(Question::Delete.asker()) data-do=(controls.on(Intent::Ask(Some(Question::Delete)))) { "Delete" }
            }
            @if !whole_pages && detail.claims.iter().any(|claim| claim.withdrawn_at.is_some()) {
                label.check {
                    input type="checkbox" checked[extent == Extent::Standing] data-do=(controls.on(Intent::ToggleWithdrawn));
                    "Leave out what the withdrawn claims say, and give only their number. The recipient needs a current verifier."
                }
            }
            @if is_empty { p.warning { "Nothing is cited, so the bundle would be empty. Cite something from a capture's text, or include whole pages." } }
            @else if run.root.is_none() { p.soft { "Saving seals the run, so nothing more can be added." } }
            @if whole_pages && run.personal {
                p.warning { "These pages were captured with your logins. Look through them before you pass the file on." }
            }
            div role="status" { @if let Some(done) = &library.visit.saved { (saved(done, !matches!(library.visit.preview(), Some(Ok(_))))) } }
            @if !is_empty {
                h3.label { "What leaves" }
                @match library.visit.preview() {
                    Some(Ok(preview)) => (bundle::contents(preview, !whole_pages)),
                    Some(Err(refusal)) => div.warning role="alert" { (notice::refusal(refusal)) },
                    None => p.soft { "Reading the run…" },
                }
            }
        }
    }
}

pub fn confirmation(
    run: &RunSummary,
    Copies { runs, files }: &Copies,
    controls: &Controls,
) -> Markup {
    let delete = Intent::Change(Change::Delete(run.run.clone()));
    html! {
        div #confirmation .card.bad role="group" aria-labelledby="question" {
            h3 #question { "Delete this run for good?" }
            p { "Its captures and claims cannot be brought back. The log keeps its lines, and any file of it that was saved or sent stays." }
            @if !runs.is_empty() {
                p.warning { "Copies of its captures stay in these runs:" }
                ul { @for other in runs { li { a.line href={ "#" (other.run) } { bdi { (runs::title(other)) } " · " (moment(&other.created_at)) } } } }
            }
            @if !files.is_empty() {
                p.warning { "These files stay until you delete them:" }
                @for path in files { pre { (path) } }
            }
            div.row.wrap {
                button id=(KEEP_BUTTON) data-do=(controls.on(Intent::Ask(None))) { "Keep it" }
                button.danger data-guard=(run.run) data-do=(controls.on(delete)) { "Delete for good" }
            }
        }
    }
}

fn saved(Saved { path, bytes, secrets, timestamp }: &Saved, shows_secrets: bool) -> Markup {
    html! {
        p {
            strong { "Saved" } " (" (bytes.div_ceil(1000)) " kB). "
            @if path.ends_with(".wacz") { "It opens in ReplayWeb.page, and has the signed bundle inside." }
            @else { "Anyone can check it with " a href="#sharing" { "your public key and the verifier" } "." }
        }
        pre #saved { (path) }
        @match timestamp {
            Some(Ok(stamp)) => {
                p { "Timestamped " (moment(&stamp.time)) "." }
                @if let Some(doubt) = &stamp.doubt { p.warning { (doubt) } }
            },
            Some(Err(refusal)) => p.warning { strong { (sentence(&refusal.message)) } " Saving again asks once more." },
            None => {},
        }
        @if shows_secrets { (secrets::findings(secrets)) }
    }
}
