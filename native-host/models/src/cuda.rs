//! NVIDIA's libraries where pip puts them, which is on no search path.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ort::ep::cuda::{CUDA_DYLIBS, CUDNN_DYLIBS};
use waybill_system::home;

const FIND: &str = "import importlib.util as u; print(*u.find_spec('nvidia').submodule_search_locations, sep='\\n')";

/// Loads those that it finds, so that the provider's own search by name finds them loaded. Returns how many.
/// `folder` is one in which no Python module lies.
pub fn preload(folder: &Path) -> usize {
    let environment = home::variable("VIRTUAL_ENV")
        .map(|root| root.join(if cfg!(windows) { "Scripts" } else { "bin" }).join("python"));
    let ask = |python: PathBuf| {
        Command::new(python)
            .args(["-c", FIND])
            .current_dir(folder)
            .stdin(Stdio::null())
            .output()
            .ok()
            .filter(|answer| answer.status.success())
    };
    let answer = environment.into_iter().chain(["python3".into(), "python".into()]).find_map(ask);
    let roots = answer
        .map(|answer| String::from_utf8_lossy(&answer.stdout).into_owned())
        .unwrap_or_default();
    libraries(roots.lines().map(Path::new))
        .into_iter()
        .filter(|library| ort::util::preload_dylib(library).is_ok())
        .count()
}

/// In the order in which they need each other. `roots` are the folders of the package `nvidia`.
fn libraries<'a>(roots: impl Iterator<Item = &'a Path>) -> Vec<PathBuf> {
    let packages = roots.flat_map(std::fs::read_dir).flatten().flatten();
    let folders: Vec<_> = packages
        .flat_map(|package| ["lib", "bin", "bin/x86_64"].map(|inner| package.path().join(inner)))
        .collect();
    CUDA_DYLIBS
        .iter()
        .chain(CUDNN_DYLIBS)
        .filter_map(|name| {
            folders.iter().map(|folder| folder.join(name)).find(|path| path.is_file())
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuda_is_found_before_cudnn_and_nothing_else_is() {
        let root = tempfile::tempdir().unwrap();
        let [cuda, cudnn, other] = [
            ("cu13/lib", CUDA_DYLIBS[0]),
            ("cudnn/lib", CUDNN_DYLIBS[0]),
            ("cu13/lib", "libother.so"),
        ]
        .map(|(folder, name)| root.path().join(folder).join(name));
        for file in [&cudnn, &other, &cuda] {
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, "").unwrap();
        }
        assert_eq!(libraries([Path::new("absent"), root.path()].into_iter()), [cuda, cudnn]);
    }
}
