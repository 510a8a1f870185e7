//! Which browsers there are, and where each looks for native hosts.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use waybill_browser::sandbox_of;

use super::machine::{Machine, Platform};
use super::place::Place;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Browser {
    pub name: String,
    pub user_data_dir: PathBuf,
    pub places: Vec<Place>,
}

// On Windows, Brave and Vivaldi read Chrome's key, and every channel reads its stable version's.
const CHROME_KEY: &str = r"Software\Google\Chrome";
const CHROMIUM_KEY: &str = r"Software\Chromium";
const EDGE_KEY: &str = r"Software\Microsoft\Edge";

/// A browser's name; its folder on Linux, macOS and Windows ("" where it has none); and its
/// commands on Linux, by which it is found before its first start.
type Row = (&'static str, [&'static str; 3], &'static [&'static str]);

#[rustfmt::skip]
const BROWSERS: &[Row] = &[
    ("Google Chrome", ["google-chrome", "Google/Chrome", "Google/Chrome"], &["google-chrome-stable", "google-chrome"]),
    ("Google Chrome Beta", ["google-chrome-beta", "Google/Chrome Beta", "Google/Chrome Beta"], &["google-chrome-beta"]),
    ("Google Chrome Dev", ["google-chrome-unstable", "Google/Chrome Dev", "Google/Chrome Dev"], &["google-chrome-unstable"]),
    ("Google Chrome Canary", ["google-chrome-canary", "Google/Chrome Canary", "Google/Chrome SxS"], &["google-chrome-canary"]),
    ("Chromium", ["chromium", "Chromium", "Chromium"], &["chromium", "chromium-browser"]),
    ("Microsoft Edge", ["microsoft-edge", "Microsoft Edge", "Microsoft/Edge"], &["microsoft-edge-stable", "microsoft-edge"]),
    ("Microsoft Edge Beta", ["microsoft-edge-beta", "Microsoft Edge Beta", "Microsoft/Edge Beta"], &["microsoft-edge-beta"]),
    ("Microsoft Edge Dev", ["microsoft-edge-dev", "Microsoft Edge Dev", "Microsoft/Edge Dev"], &["microsoft-edge-dev"]),
    ("Microsoft Edge Canary", ["", "Microsoft Edge Canary", "Microsoft/Edge SxS"], &[]),
    ("Brave Browser", ["BraveSoftware/Brave-Browser"; 3], &["brave-browser", "brave"]),
    ("Brave Browser Beta", ["BraveSoftware/Brave-Browser-Beta"; 3], &["brave-browser-beta"]),
    ("Brave Browser Nightly", ["BraveSoftware/Brave-Browser-Nightly"; 3], &["brave-browser-nightly"]),
    ("Vivaldi", ["vivaldi", "Vivaldi", "Vivaldi"], &["vivaldi-stable", "vivaldi"]),
    ("Vivaldi Snapshot", ["vivaldi-snapshot", "Vivaldi Snapshot", ""], &["vivaldi-snapshot"]),
];

/// Where sandboxed packages keep their data, under the user's home folder.
const SANDBOXES: &[(&str, &str, &str)] = &[
    ("Chromium", "Snap", "snap/chromium"),
    ("Brave Browser", "Snap", "snap/brave"),
    ("Vivaldi", "Snap", "snap/vivaldi"),
    ("Google Chrome", "Flatpak", ".var/app/com.google.Chrome"),
    ("Chromium", "Flatpak", ".var/app/org.chromium.Chromium"),
    ("Microsoft Edge", "Flatpak", ".var/app/com.microsoft.Edge"),
    ("Brave Browser", "Flatpak", ".var/app/com.brave.Browser"),
    ("Vivaldi", "Flatpak", ".var/app/com.vivaldi.Vivaldi"),
];

/// The browsers that have a data folder or a program on this machine.
pub fn found(machine: &Machine) -> Vec<Browser> {
    let usual = BROWSERS.iter().filter_map(|row| {
        let browser = locate(machine, row)?;
        let has_program = programs(machine, row).iter().any(|path| sandbox_of(path).is_none());
        (has_program || browser.user_data_dir.is_dir()).then_some(browser)
    });
    let moved =
        machine.folder("CHROME_USER_DATA_DIR").filter(|_| machine.platform == Platform::Linux);
    usual.chain(moved.map(|folder| in_folder(machine, &folder))).collect()
}

/// The browsers whose package keeps them from starting a host, each with the kind of package.
pub fn sandboxed(machine: &Machine) -> Vec<(&'static str, &'static str)> {
    let by_data = SANDBOXES.iter().filter(|(.., data)| machine.user.join(data).is_dir());
    let mut all: Vec<_> = by_data.map(|&(name, package, _)| (name, package)).collect();
    for row in BROWSERS {
        all.extend(
            programs(machine, row).iter().filter_map(|path| Some((row.0, sandbox_of(path)?))),
        );
    }
    all.sort_unstable();
    all.dedup();
    all
}

/// Whichever browser is started with `--user-data-dir=folder`.
pub fn in_folder(machine: &Machine, folder: &Path) -> Browser {
    let places = match machine.platform {
        Platform::Windows => [CHROME_KEY, CHROMIUM_KEY, EDGE_KEY].map(Place::registry).into(),
        Platform::Linux | Platform::MacOs => vec![Place::Folder(folder.to_owned())],
    };
    Browser { name: "Browser folder".to_owned(), user_data_dir: folder.to_owned(), places }
}

/// Touches no file.
fn locate(machine: &Machine, &(name, [linux, macos, windows], _): &Row) -> Option<Browser> {
    let under = |base: &Path, folder: &str| {
        (!folder.is_empty())
            .then(|| folder.split('/').fold(base.to_owned(), |path, part| path.join(part)))
    };
    let (user_data_dir, places) = match machine.platform {
        Platform::Linux => {
            let config = machine
                .folder("CHROME_CONFIG_HOME")
                .filter(|_| name.contains("Chrom"))
                .unwrap_or_else(|| machine.settings());
            let data = under(&config, linux)?;
            (data.clone(), vec![Place::Folder(data)])
        }
        Platform::MacOs => {
            let support = machine.settings();
            let data = under(&support, macos)?;
            // Brave reads Chrome's folder here. Its own is served too, in case that ever changes.
            let chrome = name.starts_with("Brave").then(|| support.join("Google/Chrome"));
            (data.clone(), chrome.into_iter().chain([data]).map(Place::Folder).collect())
        }
        Platform::Windows => {
            let local = machine.folder("LOCALAPPDATA");
            let local = local.unwrap_or_else(|| machine.user.join("AppData").join("Local"));
            let key = match name {
                "Chromium" => CHROMIUM_KEY,
                _ if name.contains("Edge") => EDGE_KEY,
                _ => CHROME_KEY,
            };
            (under(&local, windows)?.join("User Data"), vec![Place::registry(key)])
        }
    };
    Some(Browser { name: name.to_owned(), user_data_dir, places })
}

fn programs(machine: &Machine, &(name, [.., windows], commands): &Row) -> Vec<PathBuf> {
    let candidates: Vec<_> = match machine.platform {
        Platform::Linux => machine
            .variable("PATH")
            .into_iter()
            .flat_map(std::env::split_paths)
            .flat_map(|folder| commands.iter().map(move |command| folder.join(command)))
            .collect(),
        Platform::MacOs => [&machine.root, &machine.user]
            .map(|base| base.join(format!("Applications/{name}.app")))
            .into(),
        Platform::Windows => ["LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"]
            .into_iter()
            .filter_map(|base| Some(machine.folder(base)?.join(windows).join("Application")))
            .collect(),
    };
    candidates.into_iter().filter(|path| path.exists()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each browser found on a machine with these folders, as "name: places".
    fn survey(platform: Platform, variables: &[(&str, &str)], folders: &[&str]) -> Vec<String> {
        let root = tempfile::tempdir().unwrap();
        folders.iter().for_each(|path| std::fs::create_dir_all(root.path().join(path)).unwrap());
        let line = |browser: &Browser| {
            let places: Vec<_> = browser.places.iter().map(Place::to_string).collect();
            format!("{}: {}", browser.name, places.join(", "))
                .replace(root.path().to_str().unwrap(), "")
                .replace('\\', "/")
                .replace("/NativeMessagingHosts/org.waybill.host.json", "")
        };
        found(&Machine::inside(root.path(), platform, variables)).iter().map(line).collect()
    }

    #[test]
    fn an_empty_machine_has_no_browser() {
        for platform in [Platform::Linux, Platform::MacOs, Platform::Windows] {
            assert_eq!(
                survey(platform, &[], &["me/.config", "me/AppData/Local/User Data"]),
                [""; 0]
            );
        }
    }

    #[test]
    fn linux_follows_the_variables_that_each_browser_follows() {
        let folders = ["me/.config/chromium", "xdg/google-chrome", "xdg/vivaldi", "own/chromium"];
        assert_eq!(survey(Platform::Linux, &[], &folders), ["Chromium: /me/.config/chromium"]);
        let xdg = ("XDG_CONFIG_HOME", "xdg");
        assert_eq!(
            survey(Platform::Linux, &[xdg], &folders),
            ["Google Chrome: /xdg/google-chrome", "Vivaldi: /xdg/vivaldi"]
        );
        let all = [xdg, ("CHROME_CONFIG_HOME", "own"), ("CHROME_USER_DATA_DIR", "remote")];
        assert_eq!(
            survey(Platform::Linux, &all, &folders),
            ["Chromium: /own/chromium", "Vivaldi: /xdg/vivaldi", "Browser folder: /remote"]
        );
    }

    #[test]
    fn macos_has_folders_and_brave_borrows_chromes() {
        let folders = [
            "Applications/Google Chrome.app",
            "me/Applications/Chromium.app",
            "me/Library/Application Support/Microsoft Edge",
            "me/Library/Application Support/BraveSoftware/Brave-Browser",
            "me/Library/Application Support/Vivaldi",
        ];
        let found = survey(Platform::MacOs, &[("XDG_CONFIG_HOME", "xdg")], &folders);
        assert_eq!(
            found.join("\n").replace("/me/Library/Application Support/", "…"),
            "Google Chrome: …Google/Chrome\n\
             Chromium: …Chromium\n\
             Microsoft Edge: …Microsoft Edge\n\
             Brave Browser: …Google/Chrome, …BraveSoftware/Brave-Browser\n\
             Vivaldi: …Vivaldi"
        );
    }

    #[test]
    fn windows_has_three_registry_keys() {
        let folders = [
            "local/Google/Chrome SxS/User Data",
            "local/Chromium/User Data",
            "programs/Microsoft/Edge/Application",
            "local/BraveSoftware/Brave-Browser/User Data",
            "local/Vivaldi/Application",
        ];
        let variables = [("LOCALAPPDATA", "local"), ("PROGRAMFILES(X86)", "programs")];
        let key = |maker| format!(r"HKCU\Software\{maker}\NativeMessagingHosts\org.waybill.host");
        let [chrome, chromium, edge] = [r"Google\Chrome", "Chromium", r"Microsoft\Edge"].map(key);
        assert_eq!(
            survey(Platform::Windows, &variables, &folders),
            [
                format!("Google Chrome Canary: {chrome}"),
                format!("Chromium: {chromium}"),
                format!("Microsoft Edge: {edge}"),
                format!("Brave Browser: {chrome}"),
                format!("Vivaldi: {chrome}"),
            ]
            .map(|line| line.replace('\\', "/"))
        );
        let machine = Machine::inside(Path::new("/"), Platform::Windows, &[]);
        let places = in_folder(&machine, Path::new("/anywhere")).places;
        assert_eq!(
            places.iter().map(Place::to_string).collect::<Vec<_>>(),
            [chrome, chromium, edge]
        );
    }
}
