//! Gets ONNX Runtime's library: from Microsoft's wheel if there is a pip, else from its GitHub release.

use std::env::consts::DLL_SUFFIX;
use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde::Deserialize;
use waybill_shared::refusal::Refusal;
use waybill_system::{home, web};

use super::download::{Progress, Wanted, Watcher, download, endpoint, has_hash};
use crate::cache::library_name;
use crate::pins::{RUNTIME_VERSION, Wheel};
use crate::runtime::LIBRARY_VARIABLE;
use crate::{Cache, Provider, Runtime, pins, unavailable};

const OWN_COPY: &str =
    "Install ONNX Runtime 1.23 or later, and point ORT_DYLIB_PATH at its library.";
const PIPS: [&[&str]; 4] = [&["pip"], &["pip3"], &["python3", "-m", "pip"], &["py", "-m", "pip"]];

type Attempt<T = ()> = Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
struct Release {
    assets: Vec<Asset>,
}

#[derive(Deserialize)]
struct Asset {
    name: String,
    size: u64,
    digest: Option<String>,
    browser_download_url: String,
}

pub fn ensure(cache: &Cache, build: Provider, watcher: Watcher) -> Result<(), Refusal> {
    if home::variable(LIBRARY_VARIABLE).is_some() {
        return Runtime::get(cache).map(drop);
    }
    let folder = cache.runtime(build);
    let is_there = match build {
        Provider::Cpu => Runtime::get(cache).is_ok(),
        Provider::Cuda => folder.join(library_name()).is_file(),
    };
    if is_there {
        return Ok(());
    }
    let none =
        || unavailable(format!("Microsoft has no {build} build for this platform"), OWN_COPY);
    let builds = pins::builds().ok_or_else(none)?;
    let (package, wheel) = match build {
        Provider::Cpu => ("onnxruntime", builds.cpu),
        Provider::Cuda => ("onnxruntime-gpu", builds.cuda.ok_or_else(none)?),
    };
    let install = |unpack: &mut dyn FnMut(&Path) -> Attempt| -> Attempt {
        let scratch = tempfile::tempdir_in(cache.path())?;
        unpack(scratch.path())?;
        keep_libraries(scratch.path(), &folder)
    };
    watcher(Progress::Note(format!("Fetching {package} {RUNTIME_VERSION} with pip.")));
    let Err(by_pip) = install(&mut |scratch| from_wheel(package, wheel, scratch)) else {
        return Ok(());
    };
    watcher(Progress::Note(format!("That failed: {by_pip}. Trying its release on GitHub.")));
    install(&mut |scratch| from_release(builds.release, build, cache, scratch, watcher)).map_err(
        |why| {
            unavailable(
                format!("cannot fetch ONNX Runtime. pip: {by_pip}. GitHub: {why}"),
                OWN_COPY,
            )
        },
    )
}

/// The user's own pip knows their index, proxy and certificates.
fn from_wheel(package: &str, Wheel(platform, sha256): Wheel, scratch: &Path) -> Attempt {
    let pip =
        PIPS.iter().find(|pip| run(Command::new(pip[0]).args(&pip[1..]).arg("--version")).is_ok());
    let pip = pip.ok_or("pip is not installed")?;
    run(Command::new(pip[0])
        .args(&pip[1..])
        .args(["download", "--quiet", "--no-input", "--no-deps", "--only-binary=:all:"])
        .args(["--implementation=cp", "--python-version=3.12", "--platform", platform])
        .arg(format!("{package}=={RUNTIME_VERSION}"))
        .arg("--dest")
        .arg(scratch))?;
    let wheel = files_in(scratch).find(|file| has_hash(file, sha256));
    let wheel = wheel.ok_or_else(|| format!("the wheel does not have the SHA-256 {sha256}"))?;
    let mut wheel = zip::ZipArchive::new(File::open(wheel)?)?;
    for index in 0..wheel.len() {
        let mut entry = wheel.by_index(index)?;
        if let Some(name) = entry.enclosed_name().as_deref().and_then(kept_name) {
            std::io::copy(&mut entry, &mut File::create(scratch.join(name))?)?;
        }
    }
    Ok(())
}

/// The hash is not pinned here: it is the one that GitHub states for the file.
fn from_release(
    platform: &str,
    build: Provider,
    cache: &Cache,
    scratch: &Path,
    watcher: Watcher,
) -> Attempt {
    let api = endpoint("GITHUB_API_URL", "https://api.github.com");
    let url = format!("{api}/repos/microsoft/onnxruntime/releases/tags/v{RUNTIME_VERSION}");
    let client =
        web::client().http_status_as_error(true).timeout_global(Some(Duration::from_secs(60)));
    let listed = client.build().new_agent().get(url).call()?.body_mut().read_to_vec()?;
    let release: Release = serde_json::from_slice(&listed)?;

    let ending = if cfg!(windows) { "zip" } else { "tgz" };
    let flavours: &[_] = if build == Provider::Cuda { &["-gpu_cuda13", "-gpu"] } else { &[""] };
    let asset = flavours.iter().find_map(|flavour| {
        let name = format!("onnxruntime-{platform}{flavour}-{RUNTIME_VERSION}.{ending}");
        release.assets.iter().find(|asset| asset.name == name)
    });
    let Asset { name, size, digest, browser_download_url: url } =
        asset.ok_or("the release has no file for this platform")?;
    let sha256 = digest.as_ref().and_then(|digest| digest.strip_prefix("sha256:"));
    let sha256 = sha256.ok_or("the release states no SHA-256 for its file")?;
    let archive = cache.path().join(name);
    download(&Wanted { name, url, size: *size, sha256 }, &archive, watcher)?;
    // Windows' own tar reads ZIP files too.
    run(Command::new("tar").arg("-xf").arg(&archive).arg("-C").arg(scratch))?;
    Ok(fs::remove_file(archive)?)
}

/// Moves the libraries and licences out of `scratch`. `folder` appears whole or not at all.
fn keep_libraries(scratch: &Path, folder: &Path) -> Attempt {
    let (kept, files) = (scratch.join("kept"), files_in(scratch).collect::<Vec<_>>());
    fs::create_dir(&kept)?;
    for file in files {
        let is_symbols = file.iter().any(|part| part.to_string_lossy().ends_with(".dSYM"));
        if let Some(name) = kept_name(&file).filter(|_| !is_symbols) {
            fs::rename(file, kept.join(name))?;
        }
    }
    if !kept.join(library_name()).is_file() {
        return Err("the archive has no library".into());
    }
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::rename(kept, folder)?)
}

/// The name under which a file of an archive is kept, if it is.
fn kept_name(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_str()?;
    let is_library = name.ends_with(DLL_SUFFIX) || name.contains(".so.");
    match name.trim_start_matches("lib").split('.').next()? {
        "onnxruntime" if is_library => Some(library_name()),
        "onnxruntime_providers_shared" | "onnxruntime_providers_cuda" if is_library => {
            Some(name.to_owned())
        }
        "LICENSE" | "ThirdPartyNotices" => Some(name.to_owned()),
        _ => None,
    }
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

fn run(command: &mut Command) -> Attempt {
    let program = command.get_program().display().to_string();
    let output =
        command.stdin(Stdio::null()).output().map_err(|error| format!("{program}: {error}"))?;
    if output.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&output.stderr);
    Err(format!("{program} said \"{}\"", said.lines().last().unwrap_or_default()).into())
}
