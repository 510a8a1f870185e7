//! The service worker: carries out the host's commands.

mod capture;
mod devtools;
mod host;
mod load;
mod probe;
mod tab;

use waybill_shared::wire::{Command, Failure, Outcome};

use self::tab::Tab;
use crate::chrome;

pub fn start() {
    tab::watch_all();
    devtools::listen();
    if let Err(error) = host::connect() {
        chrome::log_error(&error.0);
    }
}

async fn run(command: Command) -> Result<Outcome, Failure> {
    match command {
        Command::NewTab => Ok(Outcome::Tab(Tab::create().await?.id)),
        Command::Navigate { tab, to, allow } => load::navigate(&*Tab::get(tab).await?, &to, &allow)
            .await
            .map(|page| Outcome::Page(page.info)),
        Command::Describe { tab, allow } => load::describe(&*Tab::get(tab).await?, &allow)
            .await
            .map(|page| Outcome::Page(page.info)),
        Command::Capture { tab, parts, allow } => {
            let captured = capture::capture(&*Tab::get(tab).await?, &parts, &allow).await?;
            Ok(Outcome::Captured(Box::new(captured)))
        }
        Command::Close { tab } => {
            chrome::tabs::remove(tab).await.map_err(|_| Failure::TabGone)?;
            Ok(Outcome::Closed)
        }
    }
}
