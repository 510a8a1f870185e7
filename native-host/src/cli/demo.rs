//! `waybill demo`.

use std::io;
use std::process::Command;
use std::sync::mpsc::{self, Receiver};

use waybill_browser::scratch::Scratch;
use waybill_browser::{Process, relay};
use waybill_shared::wallet::Format;
use waybill_system::home;
use waybill_system::home::Home;

use super::Exit;
use super::terminal::{note, say};
use crate::built::EXTENSION;
use crate::demo::{Demo, broken};

/// Apply for a made-up fellowship with a proof in place of your records; all data is synthetic
#[derive(clap::Args)]
pub struct Args {
    /// Use your own browser and wallet, until you press Enter [default: throw-away ones]
    #[arg(long)]
    personal: bool,
    /// The format of the student's credential
    #[arg(long, default_value = "merkle", value_parser = super::issuer::format())]
    format: Format,
}

pub fn run(args: &Args) -> Exit {
    if args.personal {
        let told_to_end = told_to_end().map_err(broken)?;
        let demo = Demo::start(Home::find()?, args.format)?;
        say(format_args!("{}/", demo.origin));
        note(format_args!(
            "Open that in a browser that has Waybill, from `waybill install`. It is allowed, and your wallet has the synthetic {} and an SD-JWT of the same record.",
            demo.credentials[0]
        ));
        note("Press Enter to stop, which removes all three.");
        let _ = told_to_end.recv();
        return Ok(0);
    }
    let program = waybill_browser::find()?;
    let scratch = Scratch::create()
        .map_err(|error| home::failed("write in", &std::env::temp_dir(), &error))?;
    let home = Home::at(scratch.path.join("home"));
    let demo = Demo::start(home.clone(), args.format)?;
    let mut command = Command::new(&program);
    command.args(["--enable-features=WebMCP", "--no-proxy-server"]).arg("about:blank");
    command.env("WAYBILL_HOME", home.path()).env_remove(relay::VARIABLE);
    // A page on the command line often stays blank while the extension loads.
    let browser = Process::start(command, &scratch, EXTENSION)
        .and_then(|mut browser| browser.show(&format!("{}/", demo.origin)).map(|()| browser))
        .map_err(|error| Process::failure(&program, &scratch, &error))?;
    say(format_args!("{}/", demo.origin));
    note(
        "Press \"Play the agent\" or \"Ask the standard way\" in the browser, and close it when you are done.",
    );
    note(format_args!(
        "Your own agent can join with: WAYBILL_HOME={} waybill mcp --access act",
        home.path().display()
    ));
    browser.wait();
    Ok(0)
}

/// Hears of Enter, and from now on of the signals that end a program. Dying of one would leave the
/// site allowed, for whatever listens on its port next.
fn told_to_end() -> io::Result<Receiver<()>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let signalled = {
        let _inside = runtime.enter();
        signals()?
    };
    let (interrupted, told) = mpsc::channel();
    let entered = interrupted.clone();
    std::thread::spawn(move || {
        io::stdin().lines().next();
        entered.send(())
    });
    std::thread::spawn(move || {
        runtime.block_on(signalled);
        interrupted.send(())
    });
    Ok(told)
}

#[cfg(unix)]
fn signals() -> io::Result<impl Future<Output = Option<()>>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupted = signal(SignalKind::interrupt())?;
    let (mut closed, mut ended) = (signal(SignalKind::hangup())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            heard = interrupted.recv() => heard,
            heard = closed.recv() => heard,
            heard = ended.recv() => heard,
        }
    })
}

#[cfg(windows)]
fn signals() -> io::Result<impl Future<Output = Option<()>>> {
    use tokio::signal::windows::{ctrl_c, ctrl_close};
    let (mut interrupted, mut closed) = (ctrl_c()?, ctrl_close()?);
    Ok(async move {
        tokio::select! {
            heard = interrupted.recv() => heard,
            heard = closed.recv() => heard,
        }
    })
}
