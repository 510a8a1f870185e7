//! The local models: where they come from, and how they run. Each loads on first use.

mod cache;
mod cross_encoder;
mod cuda;
mod embedder;
mod encoder;
pub mod fetch;
mod graph;
mod pins;
pub mod ranker;
mod refusal;
pub mod report;
mod runtime;
mod settings;
pub mod support;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};

use waybill_shared::refusal::Refusal;
use waybill_system::sync::lock;

pub use self::cache::Cache;
pub use self::cross_encoder::{CrossEncoder, Verdict};
pub use self::embedder::{Embedder, Embedding};
pub use self::refusal::{FETCH, unavailable};
use self::runtime::Runtime;
pub use self::runtime::keep_telemetry_off;
use self::settings::{Device, Source};
pub use self::settings::{Provider, Settings};

/// The models that this process has loaded. Settings come with each call, since they can change.
#[derive(Default)]
pub struct Models {
    /// In place of the user's.
    cache: Option<Cache>,
    embedder: Slot<Embedder>,
    multilingual: Slot<Embedder>,
    cross_encoder: Slot<CrossEncoder>,
    english_reader: Slot<CrossEncoder>,
    multilingual_reader: Slot<CrossEncoder>,
    provider: Mutex<Option<(Device, Provider)>>,
}

/// A model, with where it was loaded from and for which device.
type Slot<M> = Mutex<Option<((PathBuf, Device), Arc<M>)>>;

/// With its name, if it is wanted and installed.
type Named<M> = Result<Option<(Arc<M>, String)>, Refusal>;

type Loader<M> = fn(&Path, &Runtime, Device) -> Result<(M, Provider), Refusal>;

impl Models {
    /// Those of the user's cache. Every session of this process uses the one copy.
    pub fn shared() -> &'static Self {
        static SHARED: LazyLock<Models> = LazyLock::new(Models::default);
        &SHARED
    }

    /// Models from `cache`.
    pub fn of(cache: Cache) -> Self {
        Self { cache: Some(cache), ..Self::default() }
    }

    /// The sentence embedder for English.
    pub fn embedder(&self, settings: &Settings) -> Result<Arc<Embedder>, Refusal> {
        self.load(&self.embedder, &settings.embedder, settings.device, Embedder::load)
    }

    /// The sentence embedder for other languages, if it is wanted and installed.
    pub fn multilingual(&self, settings: &Settings) -> Result<Option<Arc<Embedder>>, Refusal> {
        let source = settings.multilingual().filter(|source| self.has(source));
        let load = |source| self.load(&self.multilingual, &source, settings.device, Embedder::load);
        source.map(load).transpose()
    }

    /// The model of natural language inference.
    pub fn cross_encoder(&self, settings: &Settings) -> Result<Arc<CrossEncoder>, Refusal> {
        self.load(&self.cross_encoder, &settings.cross_encoder, settings.device, CrossEncoder::load)
    }

    /// The larger model that reads English passages against a statement.
    fn english_reader(&self, settings: &Settings) -> Named<CrossEncoder> {
        self.reader(&self.english_reader, settings.english_reader(), settings.device)
    }

    fn multilingual_reader(&self, settings: &Settings) -> Named<CrossEncoder> {
        self.reader(&self.multilingual_reader, settings.multilingual_reader(), settings.device)
    }

    fn reader(
        &self,
        slot: &Slot<CrossEncoder>,
        source: Option<Source>,
        device: Device,
    ) -> Named<CrossEncoder> {
        let load = |source| {
            Ok((self.load(slot, &source, device, CrossEncoder::load_any)?, source.to_string()))
        };
        source.filter(|source| self.has(source)).map(load).transpose()
    }

    /// Whether the files of the two models that ranking needs are there. Loads nothing.
    pub fn are_installed(&self, settings: &Settings) -> bool {
        self.has(&settings.embedder) && self.has(&settings.cross_encoder)
    }

    /// Whether the English embedder's files are there. Loads nothing.
    pub fn has_embedder(&self, settings: &Settings) -> bool {
        self.has(&settings.embedder)
    }

    /// Whether the cross-encoder's files are there. Loads nothing.
    pub fn has_cross_encoder(&self, settings: &Settings) -> bool {
        self.has(&settings.cross_encoder)
    }

    /// What runs the models, once one has been loaded under these settings. Never waits for a load.
    pub fn provider(&self, settings: &Settings) -> Option<Provider> {
        let (device, provider) = (*lock(&self.provider))?;
        (device == settings.device).then_some(provider)
    }

    fn cache(&self) -> Result<Cache, Refusal> {
        self.cache.clone().map_or_else(Cache::find, Ok)
    }

    fn has(&self, source: &Source) -> bool {
        self.cache().is_ok_and(|cache| cache.installed(source).is_ok())
    }

    fn load<M>(
        &self,
        slot: &Slot<M>,
        source: &Source,
        device: Device,
        load: Loader<M>,
    ) -> Result<Arc<M>, Refusal> {
        let cache = self.cache()?;
        let key = (cache.folder(source), device);
        let mut slot = lock(slot);
        if let Some((_, model)) = slot.as_ref().filter(|(loaded, _)| *loaded == key) {
            return Ok(model.clone());
        }
        let (model, provider) = load(&cache.installed(source)?, &Runtime::get(&cache)?, device)?;
        *lock(&self.provider) = Some((device, provider));
        Ok(slot.insert((key, Arc::new(model))).1.clone())
    }
}
