//! The service worker: carries out the host's commands, and brings it what pages and the person ask.

mod act;
mod alert;
mod cancel;
mod capture;
mod cite;
mod devtools;
mod dialog;
mod document;
mod doze;
mod expand;
mod guard;
mod host;
mod inbox;
mod lease;
mod load;
mod outbox;
mod page_tools;
mod parts;
mod popups;
mod probe;
mod screenshot;
mod settle;
mod snapshot;
mod supplies;
mod tab;
mod traffic;
mod wait;
mod watch;
mod writes;

use waybill_shared::firewall;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::settling::Need;
use waybill_shared::wire::{Command, Destination, Failure, Outcome, Purpose, Response};

use self::cancel::Cancel;
pub use self::cite::from_page as cite;
pub use self::host::connect;
pub use self::inbox::receive;
use self::lease::Lease;
use self::tab::Tab;
pub use self::writes::hear;
use crate::chrome;

pub async fn start() {
    tab::watch_all();
    devtools::listen();
    dialog::listen();
    popups::listen();
    page_tools::listen();
    lease::listen();
    alert::listen();
    writes::listen();
    futures::join!(async { guard::start(writes::recover().await).await }, host::start());
    connect();
    cite::offer().await;
}

/// Covers the secrets in a command's answer, which leaves the browser by no other way.
async fn run(command: Command, cancel: Cancel) -> Result<Outcome, Failure> {
    let veil = command.reach().map(|reach| reach.veil.clone()).unwrap_or_default();
    let mut done = carry_out(command, cancel).await;
    match &mut done {
        Ok(outcome) => outcome.cover(&veil),
        Err(failure) => failure.cover(&veil),
    }
    done
}

async fn carry_out(command: Command, cancel: Cancel) -> Result<Outcome, Failure> {
    match command {
        Command::NewTab => Ok(Outcome::Tab(Tab::create().await?)),
        Command::Navigate { reach, to, purpose } => {
            let lease = Lease::to_steer(reach, cancel).await?;
            dialog::decline(&lease.tab).await;
            if matches!(to, Destination::Url(_)) {
                lease.close_if_hung().await?;
            }
            let need = if purpose == Purpose::Open { Need::Controls } else { Need::Evidence };
            let load = settle::navigate(&lease.tab, &to, &lease.reach, need);
            let page =
                lease.attend(parts::recording(&lease, purpose == Purpose::Record, load)).await;
            if lease.cancel.check().is_err() {
                load::abandon(&lease.tab).await;
            }
            match page {
                // The host would take it for a tab that was closed earlier, and load the page in another.
                Err(Failure::TabGone) => {
                    let message = "the tab was closed while its page loaded";
                    let hint = "Open the URL again, if it is still wanted.";
                    Err(Refusal::new(Code::NotFound, message, hint).into())
                }
                Err(failure) if purpose != Purpose::Open => capture::expect(&lease, failure),
                page => Ok(page?.info),
            }
            .map(Outcome::Page)
        }
        Command::Describe { reach } => {
            let lease = Lease::to_read(reach, cancel).await?;
            let page = lease.attend(load::describe(&lease.tab, &lease.reach)).await?;
            Ok(Outcome::Page(page.info))
        }
        Command::Capture { reach, parts, options } => {
            let lease = match options.expand {
                true => Lease::to_steer(reach, cancel).await?,
                false => Lease::to_read(reach, cancel).await?,
            };
            lease.attend(capture::capture(&lease, &parts, &options)).await
        }
        Command::LastResponse { tab } => {
            let hop = Tab::get(tab).await?.state.borrow().hop.clone();
            Ok(Outcome::Response(Response { status: hop.status, retry_after: hop.retry_after }))
        }
        Command::Screen { request, situation } => {
            Ok(Outcome::Screened(firewall::screen(&request, &situation)))
        }
        Command::Snapshot { reach, at_a_glance, words } => {
            let lease = Lease::to_read(reach, cancel).await?;
            lease.attend(snapshot::take(&lease, at_a_glance, &words)).await
        }
        Command::Relist { reach, known } => {
            let lease = Lease::to_read(reach, cancel).await?;
            lease.attend(snapshot::retake(&lease, known)).await
        }
        Command::Wait { reach, words, gone, seconds } => {
            let lease = Lease::to_read(reach, cancel).await?;
            lease.attend(wait::wait(&lease, &words, gone, seconds)).await
        }
        Command::HandOver { tab } => {
            writes::end(tab).await;
            lease::give_up(&*Tab::get(tab).await?).await;
            chrome::windows::bring_forward(tab).await.map_err(|_| Failure::TabGone)?;
            Ok(Outcome::HandedOver)
        }
        Command::Scroll { reach, handle, direction } => {
            let lease = Lease::to_steer(reach, cancel).await?;
            lease.attend(act::scroll(&lease, handle.as_ref(), direction)).await
        }
        Command::SiteTools { reach } => {
            let lease = Lease::to_read(reach, cancel).await?;
            lease.attend(act::site_tools(&lease)).await
        }
        Command::Act { reach, deed, approved } => {
            let lease = Lease::to_steer(reach, cancel).await?;
            let acted = act::perform(&lease, &deed, approved).await;
            Ok(Outcome::Acted(Box::new(acted.inspect_err(|failure| lease.note(failure))?)))
        }
        Command::Writes { tab, order } => {
            writes::obey(tab, order).await;
            Ok(Outcome::Obeyed)
        }
        Command::Close { tab } => {
            chrome::tabs::remove(tab).await.map_err(|_| Failure::TabGone)?;
            Ok(Outcome::Closed)
        }
    }
}
