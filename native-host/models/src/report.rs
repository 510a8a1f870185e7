//! What is installed and what runs it, found out by loading it.

use std::path::PathBuf;

use serde::Serialize;
use waybill_shared::refusal::Refusal;

use super::{Device, Models, Provider, Runtime, Settings, Source};

#[derive(Serialize)]
pub struct Report {
    /// Whether instructions can be ranked.
    pub ready: bool,
    pub cache: PathBuf,
    pub runtime: Option<PathBuf>,
    pub device: Device,
    pub provider: Option<Provider>,
    /// Why `auto` runs on the CPU.
    pub fallback: Option<String>,
    pub models: Vec<Model>,
    /// Why it is not ready.
    pub problem: Option<Refusal>,
    /// Nothing is wrong: the models that the user may fetch were not fetched.
    #[serde(skip)]
    pub is_unfetched: bool,
}

#[derive(Serialize)]
pub struct Model {
    pub role: &'static str,
    pub name: String,
    pub installed: bool,
}

pub fn examine(settings: &Settings) -> Result<Report, Refusal> {
    let models = Models::default();
    let cache = models.cache()?;
    let needed = [("embedder", &settings.embedder), ("cross_encoder", &settings.cross_encoder)];
    let optional: Vec<_> = settings.optional().collect();
    let sources =
        needed.into_iter().chain(optional.iter().map(|(role, source, _)| (*role, source)));
    let loaded = models.embedder(settings).and_then(|_| models.cross_encoder(settings));
    let problem = loaded.and_then(|_| models.multilingual(settings)).err();
    let is_unfetched = settings.device != Device::Cuda
        && needed.iter().all(|(_, source)| matches!(source, Source::Hub(_)))
        && !models.are_installed(settings);
    let model = |(role, source): (_, &Source)| Model {
        role,
        name: source.to_string(),
        installed: models.has(source),
    };
    let runtime = Runtime::get(&cache).ok();
    Ok(Report {
        ready: problem.is_none(),
        fallback: runtime.as_ref().and_then(|runtime| runtime.fallback.get().cloned()),
        runtime: runtime.map(|runtime| runtime.library),
        cache: cache.path().to_owned(),
        device: settings.device,
        provider: models.provider(settings),
        models: sources.map(model).collect(),
        problem,
        is_unfetched,
    })
}
