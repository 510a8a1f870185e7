//! Finds a Chromium-based browser that can start a native host.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use waybill_shared::refusal::Refusal;
use waybill_system::home;

use super::refusal::unavailable;

const COMMANDS: &[&str] = &[
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "microsoft-edge-stable",
    "brave-browser",
    "brave",
    "vivaldi",
];
const REMEDY: &str = "Install Chromium, Chrome, Edge or Brave from a .deb, an .rpm or the maker's installer, \
    or set WAYBILL_BROWSER to the program.";

pub fn find() -> Result<PathBuf, Refusal> {
    let candidates = match home::variable("WAYBILL_BROWSER") {
        Some(given) => {
            let missing = |_| {
                unavailable(
                    format!("WAYBILL_BROWSER names {}, which is not a program", given.display()),
                    REMEDY,
                )
            };
            vec![which::which(&given).map_err(missing)?]
        }
        None => COMMANDS
            .iter()
            .map(PathBuf::from)
            .chain(usual_places())
            .filter_map(|path| which::which(path).ok())
            .collect(),
    };
    choose(&candidates)
}

fn choose(candidates: &[PathBuf]) -> Result<PathBuf, Refusal> {
    if let Some(usable) = candidates.iter().find(|path| sandbox_of(path).is_none()) {
        return Ok(usable.clone());
    }
    let message =
        match candidates.first().and_then(|path| Some((path.display(), sandbox_of(path)?))) {
            Some((path, sandbox)) => format!(
                "{path} is a {sandbox} package, whose sandbox keeps it from starting Waybill's host"
            ),
            None => "no Chromium-based browser was found".to_owned(),
        };
    Err(unavailable(message, REMEDY))
}

fn usual_places() -> Vec<PathBuf> {
    let (roots, programs): (Vec<PathBuf>, &[&str]) = if cfg!(target_os = "macos") {
        let own = std::env::home_dir().map(|home| home.join("Applications"));
        (
            own.into_iter().chain(["/Applications".into()]).collect(),
            &[
                "Google Chrome.app/Contents/MacOS/Google Chrome",
                "Chromium.app/Contents/MacOS/Chromium",
                "Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
                "Brave Browser.app/Contents/MacOS/Brave Browser",
                "Vivaldi.app/Contents/MacOS/Vivaldi",
            ],
        )
    } else if cfg!(windows) {
        (
            ["LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)"]
                .into_iter()
                .filter_map(home::variable)
                .collect(),
            &[
                r"Google\Chrome\Application\chrome.exe",
                r"Chromium\Application\chrome.exe",
                r"Microsoft\Edge\Application\msedge.exe",
                r"BraveSoftware\Brave-Browser\Application\brave.exe",
                r"Vivaldi\Application\vivaldi.exe",
            ],
        )
    } else {
        (
            vec!["/".into()],
            &[
                "usr/bin/chromium",
                "opt/google/chrome/chrome",
                "opt/microsoft/msedge/msedge",
                "opt/brave.com/brave/brave",
                "snap/bin/chromium",
                "var/lib/flatpak/exports/bin/org.chromium.Chromium",
                "var/lib/flatpak/exports/bin/com.google.Chrome",
            ],
        )
    };
    programs.iter().flat_map(|program| roots.iter().map(move |root| root.join(program))).collect()
}

/// "Snap" or "Flatpak", by where the program is, or by what its launcher script starts.
pub fn sandbox_of(path: &Path) -> Option<&'static str> {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(16_384).read_to_end(&mut start));
    let script = if start.starts_with(b"#!") { String::from_utf8_lossy(&start) } else { "".into() };
    let commands: String =
        script.lines().filter(|line| !line.trim_start().starts_with('#')).collect();
    let clues = format!(
        "{}\n{}\n{commands}",
        path.display(),
        fs::canonicalize(path).unwrap_or_default().display()
    );
    let has = |signs: &[&str]| signs.iter().any(|sign| clues.contains(sign));
    if has(&["/snap/", "/bin/snap\n", "snap run "]) {
        Some("Snap")
    } else {
        has(&["/flatpak/", "flatpak run "]).then_some("Flatpak")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sandboxed_browser_is_passed_over_or_explained() {
        let folder = tempfile::tempdir().unwrap();
        let script = |name: &str, line: &str| {
            fs::write(folder.path().join(name), format!("#!/bin/sh\n{line}\n")).unwrap();
            folder.path().join(name)
        };
        let snap = script("ubuntu", "exec /snap/bin/chromium \"$@\"");
        let flatpak =
            script("fedora", "exec /usr/bin/flatpak run --branch=stable org.chromium.Chromium");
        let plain = script("debian", "# not /snap/bin/chromium\nexec /usr/lib/chromium/chromium");
        assert_eq!(choose(&[snap.clone(), flatpak.clone(), plain.clone()]).unwrap(), plain);
        assert!(choose(&[snap]).unwrap_err().message.contains("is a Snap package"));
        assert!(choose(&[flatpak]).unwrap_err().message.contains("is a Flatpak package"));
        assert!(choose(&[]).unwrap_err().hint.contains("WAYBILL_BROWSER"));
    }
}
