//! The owner-only socket of a personal browser's host. It carries calls to tools and nothing else.
//!
//! A connection carries one line of JSON to the host, and [`Reply`]s back. Anything further from the
//! client, or its leaving, cancels the call. A file in `hosts/` says where the socket is.

use std::fs;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;

use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{GenericFilePath, Listener, ListenerOptions, Stream};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use waybill_engine::Event;
use waybill_engine::queue::lease::Lease;
use waybill_shared::digest::Sha256;
use waybill_shared::id::SessionId;
use waybill_shared::net::AllowList;
use waybill_shared::refusal::Refusal;
use waybill_shared::session::Access;
use waybill_shared::wire::VERSION;
use waybill_system::home::{Draft, Home};
use waybill_system::{home, random};

const FOLDER: &str = "hosts";
const MAX_LINE: u64 = 64 << 20;
/// What every system takes as the path of a socket.
const MAX_PATH: usize = 100;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Envelope {
    pub version: String,
    pub session: SessionId,
    pub workspace: String,
    pub access: Access,
    pub allow: AllowList,
    /// A tool and its input. Without one, the session only makes itself known.
    pub call: Option<(String, Value)>,
    /// In place of a call: the job to make one for.
    #[serde(default)]
    pub lease: Option<Lease>,
    /// A client that was started before an upgrade may know no [`Reply::Event`].
    #[serde(default)]
    pub hears_events: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    Ok(Value),
    Err(Refusal),
    /// More is to come.
    Event(Event),
}

/// A running host, or one that was killed. Every version can read every other's.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Notice {
    pub profile: String,
    pub name: String,
    pub version: String,
    socket: PathBuf,
}

impl Notice {
    pub fn all(home: &Home) -> Vec<Self> {
        let files =
            fs::read_dir(folder(home)).into_iter().flatten().flatten().map(|entry| entry.path());
        let files = files.filter(|path| path.extension().is_some_and(|ending| ending == "json"));
        let mut all: Vec<Self> =
            files.filter_map(|path| serde_json::from_slice(&fs::read(path).ok()?).ok()).collect();
        all.sort_by(|one, other| one.name.cmp(&other.name));
        all
    }

    /// Opens a socket for this profile. [`Notice::post`] then makes it known.
    pub fn listen(home: &Home, profile: &str, name: String) -> io::Result<(Self, Listener)> {
        home::private_folder(&folder(home))?;
        Self::all(home).iter().filter(|old| old.profile == profile).for_each(Self::remove_socket);
        let file = format!("{}.sock", &random::token()[..16]);
        let mut socket = folder(home).join(&file);
        if cfg!(windows) {
            socket = format!(r"\\.\pipe\waybill-{}", random::token()).into();
        } else if socket.as_os_str().len() > MAX_PATH {
            let short = tempfile::Builder::new().prefix("waybill-").tempdir_in("/tmp")?.keep();
            home::private_folder(&short)?;
            socket = short.join(file);
        }
        let listener = owner_only(ListenerOptions::new())?
            .name(socket.as_path().to_fs_name::<GenericFilePath>()?)
            .create_sync()?;
        #[cfg(unix)]
        fs::set_permissions(&socket, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        Ok((
            Self { profile: profile.to_owned(), name, version: VERSION.to_owned(), socket },
            listener,
        ))
    }

    pub fn post(&self, home: &Home) -> io::Result<()> {
        Draft::with_bytes(&self.path(home), &serde_json::to_vec(self)?)?.replace()
    }

    /// A successor may have posted its own already.
    pub fn withdraw(&self, home: &Home) {
        if Self::all(home).contains(self) {
            let _ = fs::remove_file(self.path(home));
        }
        self.remove_socket();
    }

    pub fn connect(&self) -> io::Result<Stream> {
        let stream = Stream::connect(self.socket.as_path().to_fs_name::<GenericFilePath>()?)?;
        check_peer(&stream).map(|()| stream)
    }

    fn path(&self, home: &Home) -> PathBuf {
        folder(home).join(format!("{}.json", &Sha256::of(&self.profile).to_string()[..16]))
    }

    fn remove_socket(&self) {
        let _ = fs::remove_file(&self.socket);
        if let Some(short) = self.socket.parent().filter(|folder| !folder.ends_with(FOLDER)) {
            let _ = fs::remove_dir(short);
        }
    }
}

/// Both ends check that the other runs as the same user. On Windows the pipe's own list does.
pub(super) fn check_peer(stream: &Stream) -> io::Result<()> {
    let peer = stream.peer_creds()?;
    #[cfg(unix)]
    let is_own = peer.euid() == Some(rustix::process::geteuid().as_raw());
    #[cfg(not(unix))]
    let is_own = peer.pid().is_some();
    if is_own { Ok(()) } else { Err(io::ErrorKind::PermissionDenied.into()) }
}

pub(super) fn send(mut stream: &Stream, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    stream.write_all(&line)
}

pub(super) fn receive<T: DeserializeOwned>(lines: &mut BufReader<&Stream>) -> io::Result<T> {
    let mut line = Vec::new();
    lines.take(MAX_LINE).read_until(b'\n', &mut line)?;
    Ok(serde_json::from_slice(&line)?)
}

fn folder(home: &Home) -> PathBuf {
    home.path().join(FOLDER)
}

#[cfg(windows)]
fn owner_only(options: ListenerOptions) -> io::Result<ListenerOptions> {
    use interprocess::os::windows::local_socket::ListenerOptionsExt;
    use interprocess::os::windows::security_descriptor::SecurityDescriptor;
    let list = SecurityDescriptor::deserialize(widestring::u16cstr!("D:P(A;;GA;;;OW)"))?;
    Ok(options.security_descriptor(list))
}

/// The socket's folder is closed to others.
#[cfg(not(windows))]
fn owner_only(options: ListenerOptions) -> io::Result<ListenerOptions> {
    Ok(options)
}
