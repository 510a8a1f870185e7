//! The folder of things that can be fetched again.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};

use waybill_shared::refusal::Refusal;
use waybill_system::home;

use super::pins::{FILES, RUNTIME_VERSION};
use super::refusal::{FETCH, unavailable};
use super::settings::{Provider, Source};

/// Where the runtime and the models are kept. Finding it creates nothing.
#[derive(Clone)]
pub struct Cache(PathBuf);

impl Cache {
    /// The cache in this folder.
    pub fn at(path: PathBuf) -> Self {
        Self(path)
    }

    pub fn find() -> Result<Self, Refusal> {
        let path = match home::variable("WAYBILL_CACHE") {
            Some(path) => std::path::absolute(path).ok(),
            None => dirs::cache_dir().map(|folder| folder.join("waybill")),
        };
        let homeless = || unavailable("this user has no cache folder", "Set WAYBILL_CACHE.");
        path.map(Self).ok_or_else(homeless)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub(super) fn folder(&self, source: &Source) -> PathBuf {
        match source {
            Source::Hub(pin) => self.0.join("models").join(pin.name()).join(pin.revision),
            Source::Folder(path) => path.clone(),
        }
    }

    /// The model's folder, if its files are there. Their hashes were checked when they were fetched.
    pub(super) fn installed(&self, source: &Source) -> Result<PathBuf, Refusal> {
        let folder = self.folder(source);
        for (index, name) in FILES.iter().enumerate() {
            let size = folder.join(name).metadata().ok().map(|file| file.len());
            match source {
                Source::Hub(pin) if size != Some(pin.files[index].0) => {
                    return Err(unavailable(format!("the model {source} is not installed"), FETCH));
                }
                Source::Folder(_) if size.is_none() => {
                    let hint = "Correct the folder under [models] in config.toml.";
                    return Err(unavailable(format!("{source} has no {name}"), hint));
                }
                _ => {}
            }
        }
        Ok(folder)
    }

    /// The folder of the build of ONNX Runtime that has `provider`.
    pub(super) fn runtime(&self, provider: Provider) -> PathBuf {
        self.0.join(format!("onnxruntime-{RUNTIME_VERSION}-{provider}"))
    }
}

/// What this platform calls ONNX Runtime's library.
pub(super) fn library_name() -> String {
    format!("{DLL_PREFIX}onnxruntime{DLL_SUFFIX}")
}
