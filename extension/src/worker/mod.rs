//! The service worker: carries out the host's commands, and brings it what pages and the person ask.

mod act;
mod alert;
mod capture;
mod devtools;
mod dialog;
mod guard;
mod host;
mod inbox;
mod lease;
mod load;
mod page_tools;
mod parts;
mod popups;
mod probe;
mod screenshot;
mod snapshot;
mod tab;
mod watch;

use waybill_shared::firewall;
use waybill_shared::wire::{Command, Destination, Failure, Outcome, Response};

pub use self::host::connect;
pub use self::inbox::receive;
use self::lease::Lease;
use self::tab::Tab;
use crate::chrome;

pub async fn start() {
    tab::watch_all();
    devtools::listen();
    dialog::listen();
    popups::listen();
    page_tools::listen();
    lease::listen();
    alert::listen();
    futures::join!(guard::start(), host::start());
    connect();
}

async fn run(command: Command) -> Result<Outcome, Failure> {
    match command {
        Command::NewTab => Ok(Outcome::Tab(Tab::create().await?)),
        Command::Navigate { reach, to, record } => {
            let lease = Lease::to_steer(reach).await?;
            dialog::decline(&lease.tab).await;
            if matches!(to, Destination::Url(_)) {
                lease.close_if_hung().await?;
            }
            let load = load::navigate(&lease.tab, &to, &lease.reach);
            let page = lease.unless_dialog(parts::recording(&lease.tab, record, load)).await?;
            Ok(Outcome::Page(page.info))
        }
        Command::Describe { reach } => {
            let lease = Lease::to_read(reach).await?;
            let page = lease.unless_dialog(load::describe(&lease.tab, &lease.reach)).await?;
            Ok(Outcome::Page(page.info))
        }
        Command::Capture { reach, parts, options } => {
            let lease = Lease::to_read(reach).await?;
            let captured = lease.unless_dialog(capture::capture(&lease, &parts, &options)).await?;
            Ok(Outcome::Captured(Box::new(captured)))
        }
        Command::LastResponse { tab } => {
            let hop = Tab::get(tab).await?.state.borrow().hop.clone();
            Ok(Outcome::Response(Response { status: hop.status, retry_after: hop.retry_after }))
        }
        Command::Screen { request, situation } => {
            Ok(Outcome::Screened(firewall::screen(&request, &situation)))
        }
        Command::Snapshot { reach, at_a_glance } => {
            let lease = Lease::to_read(reach).await?;
            lease.unless_dialog(snapshot::take(&lease, at_a_glance)).await
        }
        Command::Scroll { reach, handle, direction } => {
            let lease = Lease::to_steer(reach).await?;
            lease.unless_dialog(act::scroll(&lease, handle.as_ref(), direction)).await
        }
        Command::SiteTools { reach } => {
            let lease = Lease::to_read(reach).await?;
            lease.unless_dialog(act::site_tools(&lease)).await
        }
        Command::Act { reach, deed, approved } => {
            let lease = Lease::to_steer(reach).await?;
            let acted = act::perform(&lease, &deed, approved).await;
            Ok(Outcome::Acted(Box::new(acted.inspect_err(|failure| lease.note(failure))?)))
        }
        Command::Close { tab } => {
            chrome::tabs::remove(tab).await.map_err(|_| Failure::TabGone)?;
            Ok(Outcome::Closed)
        }
    }
}
