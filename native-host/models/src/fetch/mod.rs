//! Fetches the runtime and the models into the cache. What is there and whole is not fetched again.

mod download;
mod library;

use std::fs::{self, File};

use waybill_shared::refusal::Refusal;
use waybill_system::home;

pub use self::download::Progress;
use self::download::{Wanted, Watcher, download, endpoint};
use super::pins::FILES;
use super::{Cache, Device, Provider, Settings, Source};

pub fn fetch(settings: &Settings, cuda: bool, watcher: Watcher) -> Result<(), Refusal> {
    let cache = Cache::find()?;
    let lock = || {
        fs::create_dir_all(cache.path())?;
        let lock = File::create(cache.path().join("fetch.lock"))?;
        lock.lock().map(|()| lock)
    };
    // Two fetches would write the same partial files.
    let _lock = lock().map_err(|error| home::failed("write to", cache.path(), &error))?;

    let cuda = cuda || settings.device == Device::Cuda;
    library::ensure(&cache, if cuda { Provider::Cuda } else { Provider::Cpu }, watcher)?;
    model(&cache, &settings.embedder, watcher)?;
    model(&cache, &settings.cross_encoder, watcher)?;
    for (_, source, instead) in settings.optional() {
        if let Err(refusal) = model(&cache, &source, watcher) {
            watcher(Progress::Note(format!("{}. Without it, {instead}.", refusal.message)));
        }
    }
    Ok(())
}

fn model(cache: &Cache, source: &Source, watcher: Watcher) -> Result<(), Refusal> {
    let Source::Hub(pin) = source else { return cache.installed(source).map(drop) };
    let hub = endpoint("HF_ENDPOINT", "https://huggingface.co");
    for (file, (size, sha256)) in FILES.into_iter().zip(pin.files) {
        let url = format!("{hub}/{}/resolve/{}/{file}", pin.repository, pin.revision);
        let wanted = Wanted { name: &format!("{}/{file}", pin.name()), url: &url, size, sha256 };
        download(&wanted, &cache.folder(source).join(file), watcher)?;
    }
    Ok(())
}
