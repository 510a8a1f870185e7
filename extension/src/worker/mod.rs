//! The service worker: carries out the host's commands, and brings it what pages and the person ask.

mod alert;
mod capture;
mod devtools;
mod guard;
mod host;
mod inbox;
mod lease;
mod load;
mod page_tools;
mod probe;
mod tab;

use waybill_shared::firewall;
use waybill_shared::wire::{Command, Failure, Outcome};

pub use self::host::connect;
pub use self::inbox::receive;
use self::lease::Lease;
use self::tab::Tab;
use crate::chrome;

pub async fn start() {
    tab::watch_all();
    devtools::listen();
    page_tools::listen();
    lease::listen();
    alert::listen();
    futures::join!(guard::start(), host::start());
    connect();
}

async fn run(command: Command) -> Result<Outcome, Failure> {
    match command {
        Command::NewTab => Ok(Outcome::Tab(Tab::create().await?)),
        Command::Navigate { reach, to } => {
            let lease = Lease::to_steer(reach).await?;
            Ok(Outcome::Page(load::navigate(&lease.tab, &to, &lease.reach).await?.info))
        }
        Command::Describe { reach } => {
            let lease = Lease::to_read(reach).await?;
            Ok(Outcome::Page(load::describe(&lease.tab, &lease.reach).await?.info))
        }
        Command::Capture { reach, parts } => {
            let lease = Lease::to_read(reach).await?;
            let captured = capture::capture(&lease.tab, &parts, &lease.reach).await?;
            Ok(Outcome::Captured(Box::new(captured)))
        }
        Command::Screen { request, situation } => {
            Ok(Outcome::Screened(firewall::screen(&request, &situation)))
        }
        Command::Close { tab } => {
            chrome::tabs::remove(tab).await.map_err(|_| Failure::TabGone)?;
            Ok(Outcome::Closed)
        }
    }
}
