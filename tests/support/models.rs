//! The models that `scripts/test` has fetched. A user has none until a test lends them.

use std::path::{Path, PathBuf};

use super::{User, repository};

/// The folder that every test shares, and none writes to.
#[track_caller]
pub fn model_cache() -> PathBuf {
    let cache = repository(".tools/cache");
    assert!(cache.join("models").is_dir(), "{} has no models; run scripts/test", cache.display());
    cache
}

impl User {
    /// Gives the user the runtime and every model.
    pub fn with_models(self) -> Self {
        self.with_cached(|_| true)
    }

    /// Gives the user the files of the shared cache whose paths are `wanted`, as links.
    pub fn with_cached(self, wanted: impl Fn(&str) -> bool) -> Self {
        let shared = model_cache();
        for entry in walkdir::WalkDir::new(&shared).min_depth(2).into_iter().flatten() {
            let path = entry.path().strip_prefix(&shared).unwrap();
            if entry.file_type().is_file() && wanted(&path.to_string_lossy()) {
                link(entry.path(), &self.path("cache").join(path));
            }
        }
        self
    }
}

/// The one revision of a model in a cache.
pub fn model_folder(cache: &Path, name: &str) -> PathBuf {
    std::fs::read_dir(cache.join("models").join(name)).unwrap().next().unwrap().unwrap().path()
}

fn link(original: &Path, path: &Path) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(original, path).unwrap();
    #[cfg(not(unix))]
    std::fs::copy(original, path).unwrap();
}
