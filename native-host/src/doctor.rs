//! Tests each link between an agent and a page by using it.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::process::{Command, Stdio};

use serde::Serialize;
use serde_json::Value;
use waybill_browser::{extension, frames, relay, unavailable};
use waybill_engine::config::Config;
use waybill_engine::{Caller, Control};
use waybill_ledger::Ledger;
use waybill_models::report;
use waybill_shared::net::AllowList;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::{Access, Surface, Terms, Workspace};
use waybill_shared::wire::{Hello, ToBrowser, ToHost, VERSION};
use waybill_system::home::Home;
use waybill_system::keys::SigningKey;
use waybill_system::presence::Presence;
use waybill_verifier::signature::Namespace;

use crate::built::EXTENSION;
use crate::personal::{self, Client};
use crate::setup::{Registration, Setup, State};
use crate::upkeep;

const INSTALL: &str = "Run `waybill install`.";

#[derive(Serialize)]
pub struct Finding {
    pub check: String,
    pub ok: bool,
    pub message: String,
    /// The next step, if it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

/// Hands over each finding as it is made.
pub fn examine(home: &Home, only_isolated: bool, mut found: impl FnMut(Finding)) {
    let mut check = |name: &str, outcome: Result<String, Refusal>| {
        let (message, hint) = outcome
            .map_or_else(|refusal| (refusal.message, Some(refusal.hint)), |fine| (fine, None));
        found(Finding { check: name.to_owned(), ok: hint.is_none(), message, hint });
    };
    check("config", Config::load(home).map(|_| "config.toml is valid, or absent".to_owned()));
    check("ledger", ledger(home));
    check("key", key(home));
    check("isolated", isolated());
    check("models", models(home));
    if only_isolated {
        return;
    }
    check("extension", unpacked(home));
    check("host", handshake(&home.binary()));
    match Setup::new(home.clone()) {
        Ok(setup) => {
            registrations(&setup).into_iter().for_each(|outcome| check("registration", outcome))
        }
        Err(refusal) => check("registration", Err(refusal)),
    }
    let profiles = personal::running_profiles(home);
    if profiles.is_empty() {
        let hint = format!(
            "Start your browser. At chrome://extensions, load the unpacked extension in {}.",
            home.extension().display()
        );
        check("browser", Err(unavailable("no browser with Waybill's extension is running", &hint)));
    }
    profiles.into_iter().for_each(|profile| check("browser", relayed(home, profile)));
}

fn ledger(home: &Home) -> Result<String, Refusal> {
    let ledger = Ledger::open(home)?;
    upkeep::ensure_whole(&ledger)?;
    let rows = ledger
        .check_log()?
        .map_err(|fault| Refusal::new(Code::StorageFailed, fault.to_string(), fault.hint()))?;
    Ok(format!("{} is whole, and its audit log of {rows} rows is intact", home.ledger().display()))
}

fn key(home: &Home) -> Result<String, Refusal> {
    let key = SigningKey::load(home)?;
    key.sign(Namespace::Seal, b"").map(|_| format!("{} signs", key.signer().fingerprint()))
}

/// They are optional, so it is no fault to have none.
fn models(home: &Home) -> Result<String, Refusal> {
    let config = Config::load(home).unwrap_or_default();
    let report = report::examine(&config.models)?;
    let local = match (report.problem, report.provider) {
        (None, Some(provider)) => {
            let why = report.fallback.map(|why| format!(", since {why}")).unwrap_or_default();
            format!("they load and run, with the {provider} provider{why}")
        }
        (Some(problem), _) if !report.is_unfetched => return Err(problem),
        _ => "not installed; `waybill models fetch` gets them".to_owned(),
    };
    match config.ranker.remote {
        Some(remote) => {
            remote.key().map(|_| format!("{local}; page text goes to {}", remote.service))
        }
        None => Ok(local),
    }
}

/// The main job, on a page served for the purpose, in a home folder that is thrown away.
fn isolated() -> Result<String, Refusal> {
    let run = || -> io::Result<_> {
        let (folder, listener) =
            (tempfile::tempdir()?, TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?);
        let url = format!("http://{}/", listener.local_addr()?);
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                std::thread::spawn(move || {
                    BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
                    stream.write_all(
                        b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<p>All is well.",
                    )
                });
            }
        });
        let mut capture = Command::new(std::env::current_exe()?);
        capture
            .args(["capture", &url, "--strict-network", "--quote", "All is well.", "-o"])
            .arg(folder.path().join("test.zip"));
        capture
            .env("WAYBILL_HOME", folder.path())
            .env_remove("WAYBILL_SIGNING_KEY")
            .stdin(Stdio::null())
            .output()
    };
    let output = run().map_err(|error| {
        unavailable(format!("the test could not start: {error}"), "Check that TMPDIR is writable.")
    })?;
    if output.status.success() {
        return Ok("a throw-away browser captured a page, and its bundle verified".to_owned());
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let (message, hint) =
        said.trim().rsplit_once('\n').unwrap_or((&said, "Try `waybill capture`."));
    Err(unavailable(message.trim_start_matches("waybill: "), hint.trim()))
}

fn unpacked(home: &Home) -> Result<String, Refusal> {
    match EXTENSION.installed_stamp(home) {
        Some(stamp) if stamp == EXTENSION.stamp() => {
            Ok(format!("{stamp} is in {}", home.extension().display()))
        }
        Some(stamp) => Err(unavailable(
            format!("build {stamp} is installed, but this is {}", EXTENSION.stamp()),
            INSTALL,
        )),
        None => Err(unavailable("the extension is not installed", INSTALL)),
    }
}

/// Starts the host as a browser would. Greeted in no version, it answers with its own and ends.
fn handshake(binary: &Path) -> Result<String, Refusal> {
    let greet = || -> io::Result<ToBrowser> {
        let mut host = Command::new(binary);
        host.arg(format!("chrome-extension://{}/", extension::ID)).env_remove(relay::VARIABLE);
        let mut host =
            host.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let sent = host.stdin.take().map_or(Ok(()), |mut input| {
            frames::write(&mut input, &ToHost::Hello(Hello::default()))
        });
        let output = host.wait_with_output()?;
        sent.and_then(|()| frames::read(&mut output.stdout.as_slice()))
    };
    let problem = match greet() {
        Ok(ToBrowser::Mismatch { version }) if version == VERSION => {
            return Ok(format!("{} starts and answers", binary.display()));
        }
        Ok(ToBrowser::Mismatch { version }) => {
            format!("is Waybill {version}, but this is {VERSION}")
        }
        Ok(_) => "answers, but not as Waybill does".to_owned(),
        Err(error) => format!("does not answer: {error}"),
    };
    Err(unavailable(format!("{} {problem}", binary.display()), INSTALL))
}

fn registrations(setup: &Setup) -> Vec<Result<String, Refusal>> {
    let mut all = setup.registrations();
    // Whoever installed for one browser did not mean the others.
    if all.iter().any(|registration| !matches!(registration.state, State::Missing)) {
        all.retain(|one| one.was_installed || !matches!(one.state, State::Missing));
    }
    if all.is_empty() {
        let none = unavailable("no browser has the host registered", INSTALL);
        return setup.sandboxed_browsers().into_iter().chain([none]).map(Err).collect();
    }
    let judge = |registration: Registration| {
        let problem = match registration.state {
            State::Fine => {
                return Ok(format!(
                    "{} finds the host in {}",
                    registration.browser, registration.place
                ));
            }
            State::Missing => "does not have the host registered".to_owned(),
            State::MissingBinary(path) => {
                format!("would start {}, which is not there", path.display())
            }
            State::OtherBinary(path) => format!("would start another Waybill, {}", path.display()),
            State::Damaged(why) => format!("has a damaged registration: {why}"),
        };
        Err(unavailable(format!("{} {problem}", registration.browser), INSTALL))
    };
    all.into_iter().map(judge).collect()
}

/// Calls a tool as `waybill mcp` would. A host runs only while its extension is connected.
fn relayed(home: &Home, profile: String) -> Result<String, Refusal> {
    let workspace = Workspace::stored("doctor".to_owned());
    let caller = Caller::new(Terms {
        surface: Surface::Mcp,
        workspace,
        access: Access::Read,
        allow: AllowList::default(),
    });
    let _presence = Presence::hold(home, &caller.holder)?;
    let fine = format!(
        "profile {profile} is connected, and answers calls; its popup says whether WebMCP is on"
    );
    Client::new(home.clone(), caller, Some(profile))
        .call("waybill_status", &Value::Null, &Control::default())
        .map(|_| fine)
}
