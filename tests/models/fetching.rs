//! `waybill models fetch`, against stand-ins for the Hub and for GitHub.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::json;
use waybill_shared::digest::Sha256;

use crate::support::*;

const MINILM: &str = "all-MiniLM-L6-v2";

/// A user who lacks one file, and a hub that could have it.
struct Scene {
    user: User,
    hub: Site,
    route: String,
    bytes: Vec<u8>,
    path: PathBuf,
}

impl Scene {
    fn new() -> Self {
        let user = User::new()
            .with_cached(|path| !(path.contains(MINILM) && path.ends_with("tokenizer.json")));
        user.configure("[models]\nmultilingual = false");
        let folder = model_folder(&user.path("cache"), MINILM);
        let revision = folder.file_name().unwrap().display();
        Self {
            hub: Site::start(),
            route: format!("/sentence-transformers/{MINILM}/resolve/{revision}/tokenizer.json"),
            bytes: fs::read(model_folder(&model_cache(), MINILM).join("tokenizer.json")).unwrap(),
            path: folder.join("tokenizer.json"),
            user,
        }
    }

    /// No pip is found, and nothing but the stand-in is known.
    fn command(&self) -> Command {
        let mut fetch = self.user.command(&["models", "fetch"]);
        fetch.env("HF_ENDPOINT", &self.hub.origin).env("GITHUB_API_URL", &self.hub.origin);
        fetch.env("PATH", self.user.path("bin"));
        fetch
    }

    fn fetch(&self) -> Ran {
        Ran::from(&mut self.command())
    }

    #[track_caller]
    fn assert_fetched(&self) {
        assert!(fs::read(&self.path).unwrap() == self.bytes);
    }
}

fn file(bytes: &[u8]) -> Reply {
    Reply::new("application/octet-stream", bytes)
}

/// Sends what was asked for, up to `most` bytes.
fn ranged(bytes: &[u8], head: &str, most: usize) -> Reply {
    let head = head.to_lowercase();
    let start = head.split("range: bytes=").nth(1).and_then(|rest| rest.split('-').next());
    let rest = &bytes[start.map_or(0, |start| start.parse().unwrap())..];
    Reply { status: if start.is_some() { 206 } else { 200 }, ..file(&rest[..rest.len().min(most)]) }
}

#[test]
fn only_what_is_missing_is_fetched_and_a_broken_download_goes_on() {
    let scene = Scene::new();
    let bytes = scene.bytes.clone();
    let stored = scene.hub.route("/stored", move |head| ranged(&bytes, head, 200_000));
    scene.hub.reply(&scene.route, Reply::redirect(&stored));
    scene.fetch().exits(0).says("tokenizer.json: 100%").says("cpu");
    scene.assert_fetched();
    let requests = scene.hub.requests();
    assert!(requests.len() == 6 && requests[5].contains("bytes=400000-"), "{requests:?}");

    scene.fetch().exits(0);
    assert_eq!(scene.hub.requests().len(), 6);
}

#[test]
fn a_spoilt_part_and_a_spoilt_file_are_fetched_anew() {
    let scene = Scene::new();
    let bytes = scene.bytes.clone();
    scene.hub.route(&scene.route, move |head| ranged(&bytes, head, usize::MAX));
    fs::write(scene.path.with_added_extension("part"), "spoilt").unwrap();
    fs::write(&scene.path, vec![0; scene.bytes.len()]).unwrap();
    scene.fetch().exits(0);
    scene.assert_fetched();
}

#[test]
fn other_bytes_than_the_pinned_ones_are_discarded() {
    let scene = Scene::new();
    scene.fetch().exits(1).says("404").says("HF_ENDPOINT");
    scene.hub.reply(&scene.route, file(&vec![b' '; scene.bytes.len() + 5]));
    scene.fetch().exits(1).says("does not have the SHA-256");
    assert!(!scene.path.exists() && !scene.path.with_added_extension("part").exists());
}

#[test]
fn a_busy_hub_is_asked_again_even_if_it_knows_no_ranges() {
    let scene = Scene::new();
    let (bytes, asked) = (scene.bytes.clone(), AtomicU32::new(0));
    scene.hub.route(&scene.route, move |_| match asked.fetch_add(1, Ordering::Relaxed) {
        0 => Reply { status: 503, ..file(b"") },
        _ => file(&bytes),
    });
    fs::write(scene.path.with_added_extension("part"), &scene.bytes[..1000]).unwrap();
    scene.fetch().exits(0);
    scene.assert_fetched();
}

#[test]
fn the_proxy_of_the_environment_is_used() {
    let (scene, proxy) = (Scene::new(), Site::start());
    let mut fetch = scene.command();
    Ran::from(fetch.env("HTTPS_PROXY", &proxy.origin).env("HF_ENDPOINT", "https://hub.invalid"))
        .exits(1);
    assert!(proxy.requests()[0].starts_with("CONNECT hub.invalid:443"));
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn a_wrong_wheel_is_refused_and_the_runtime_comes_from_the_release() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let scene = Scene::new();
    let (user, top) = (&scene.user, "onnxruntime-linux-x64-1.32.0");
    scene.hub.reply(&scene.route, file(&scene.bytes));
    let runtime = user.path("cache/onnxruntime-1.32.0-cpu");
    let lib = user.path(top).join("lib");
    fs::create_dir_all(&lib).unwrap();
    fs::copy(runtime.join("libonnxruntime.so"), lib.join("libonnxruntime.so.1.32.0")).unwrap();
    symlink("libonnxruntime.so.1.32.0", lib.join("libonnxruntime.so")).unwrap();
    // An emptied folder also keeps a copy that the system may have from standing in.
    fs::remove_file(runtime.join("libonnxruntime.so")).unwrap();
    Ran::from(user.program("tar").args(["-I", "gzip -1", "-cf", "release.tgz", top])).exits(0);
    let archive = fs::read(user.path("release.tgz")).unwrap();

    fs::create_dir(user.path("bin")).unwrap();
    for tool in ["tar", "gzip"] {
        symlink(which::which(tool).unwrap(), user.path("bin").join(tool)).unwrap();
    }
    let pip = "#!/bin/sh\nfor last; do :; done\n[ \"$1\" != download ] || echo x > \"$last/x.whl\"";
    fs::write(user.path("bin/pip"), pip).unwrap();
    fs::set_permissions(user.path("bin/pip"), fs::Permissions::from_mode(0o755)).unwrap();
    scene.fetch().exits(1).says("the wheel does not have the SHA-256").says("ORT_DYLIB_PATH");

    let asset = json!({
        "name": format!("{top}.tgz"),
        "size": archive.len(),
        "digest": format!("sha256:{}", Sha256::of(&archive)),
        "browser_download_url": scene.hub.reply("/release.tgz", file(&archive)),
    });
    let release = Reply::new("application/json", json!({ "assets": [asset] }).to_string());
    scene.hub.reply("/repos/microsoft/onnxruntime/releases/tags/v1.32.0", release);
    scene.fetch().exits(0).says(&runtime.join("libonnxruntime.so").display().to_string());
}
