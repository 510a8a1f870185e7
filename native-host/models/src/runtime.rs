//! ONNX Runtime, loaded when a model first needs it, and the choice between CUDA and the CPU.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use ort::environment::Environment;
use ort::logging::LogLevel;
use ort::session::Session;
use ort::session::builder::AutoDevicePolicy;
use waybill_shared::refusal::Refusal;
use waybill_system::home;
use waybill_system::sync::lock;

use super::cache::{Cache, library_name};
use super::cuda;
use super::refusal::{FETCH, damaged, unavailable};
use super::settings::{Device, Provider};

pub(super) const LIBRARY_VARIABLE: &str = "ORT_DYLIB_PATH";

#[derive(Clone)]
pub(super) struct Runtime {
    pub library: PathBuf,
    environment: Environment,
    /// Why a model that might have run on the GPU does not.
    pub fallback: Arc<OnceLock<String>>,
}

/// A process can load one library, and make one environment.
static LOADED: Mutex<Option<Runtime>> = Mutex::new(None);

impl Runtime {
    pub fn get(cache: &Cache) -> Result<Self, Refusal> {
        let mut loaded = lock(&LOADED);
        let runtime = loaded.take().map_or_else(|| Self::load(cache), Ok)?;
        Ok(loaded.insert(runtime).clone())
    }

    fn load(cache: &Cache) -> Result<Self, Refusal> {
        if let Some(path) = home::variable(LIBRARY_VARIABLE) {
            let hint = "Point it at the library of ONNX Runtime 1.23 or later, or unset it and run \
                `waybill models fetch`.";
            return Self::open(home::resolved(&path))
                .map_err(|why| unavailable(format!("{LIBRARY_VARIABLE}: {why}"), hint));
        }
        // The CUDA build runs on the CPU too.
        let fetched = [Provider::Cuda, Provider::Cpu].map(|build| cache.runtime(build));
        if let Some(folder) = fetched.iter().find(|folder| folder.is_dir()) {
            let hint = format!("Delete {}, and run `waybill models fetch`.", folder.display());
            return Self::open(folder.join(library_name())).map_err(|why| unavailable(why, &hint));
        }
        let installed = [library_name(), format!("{}.1", library_name())];
        let found = installed.into_iter().find_map(|name| Self::open(name.into()).ok());
        found.ok_or_else(|| unavailable("ONNX Runtime 1.23 or later is not installed", FETCH))
    }

    fn open(library: PathBuf) -> Result<Self, String> {
        let builder = ort::init_from(&library).map_err(|error| error.to_string())?;
        let environment =
            builder.with_telemetry(false).build().map_err(|error| error.to_string())?;
        // Its errors are returned as well as logged, and a missing GPU is no error under `auto`.
        environment.set_log_level(LogLevel::Fatal);
        Ok(Self { library, environment, fallback: Arc::default() })
    }

    /// Starts `graph`, whose weights are in `folder`. `trial` runs it once, because a GPU can fail
    /// that late.
    pub fn start(
        &self,
        graph: &[u8],
        folder: &Path,
        device: Device,
        trial: impl Fn(&mut Session) -> ort::Result<()>,
    ) -> Result<(Session, Provider), Refusal> {
        let start = |provider| {
            let mut session = self.session(graph, folder, provider)?;
            trial(&mut session).map(|()| (session, provider))
        };
        if device != Device::Cpu {
            static FROM_PIP: OnceLock<usize> = OnceLock::new();
            let provider = self.library.with_file_name(
                library_name().replace("onnxruntime", "onnxruntime_providers_cuda"),
            );
            let from_pip =
                provider.is_file().then(|| *FROM_PIP.get_or_init(|| cuda::preload(folder)));
            let why = match (start(Provider::Cuda), from_pip) {
                (Ok(started), _) => return Ok(started),
                (Err(error), Some(count)) => format!("CUDA cannot be used, with {count} of NVIDIA's libraries loaded from pip's packages: {}", error.to_string().trim()),
                (Err(_), None) => "CUDA cannot be used by this build of the runtime; `waybill models fetch --cuda` gets one that can".to_owned(),
            };
            if device == Device::Cuda {
                let hint = "Install NVIDIA's driver, and CUDA 13 and cuDNN 9, as by `pip install \"onnxruntime-gpu[cuda,cudnn]\"`. \
                    Or set device = \"auto\" under [models] in config.toml.";
                return Err(unavailable(why, hint));
            }
            self.fallback.get_or_init(|| why);
        }
        start(Provider::Cpu).map_err(|error| damaged(folder, error))
    }

    fn session(&self, graph: &[u8], folder: &Path, provider: Provider) -> ort::Result<Session> {
        let weights = "session.model_external_initializers_file_folder_path";
        let builder = Session::builder(&self.environment)?
            .with_config_entry(weights, folder.to_string_lossy())?
            // Threads spin between the operators of a run. After it, the browser needs the cores.
            .with_config_entry("session.force_spinning_stop", "1")?
            // Every run has another shape.
            .with_memory_pattern(false)?;
        let mut builder = match provider {
            Provider::Cpu => builder.with_auto_device(AutoDevicePolicy::PreferCPU)?,
            // TF32 would move the logits by more than the ranker's fit allows for.
            Provider::Cuda => builder.with_execution_providers([ort::ep::CUDA::default()
                .with_tf32(false)
                .build()
                .error_on_failure()])?,
        };
        builder.commit_from_memory(graph)
    }
}

/// Microsoft's builds for Linux and macOS report to Microsoft from the moment they start, unless
/// this variable is set. Safe Rust cannot set it in its own process, so the process starts anew.
pub fn keep_telemetry_off() {
    #[cfg(unix)]
    {
        use std::os::unix::process::CommandExt;
        const VARIABLE: &str = "ORT_DISABLE_TELEMETRY";
        if let (None, Ok(binary)) = (home::variable(VARIABLE), std::env::current_exe()) {
            let mut arguments = std::env::args_os();
            let mut again = std::process::Command::new(binary);
            again.arg0(arguments.next().unwrap_or_default()).args(arguments).env(VARIABLE, "1");
            // It returns only if the binary is gone. The runtime's own switch is then what is left.
            let _ = again.exec();
        }
    }
}
