//! What is in a bundle, read without Waybill.

use std::fs::File;
use std::path::PathBuf;

use super::User;

impl User {
    /// Unpacks a bundle under `unzipped/`, and returns its bag's folder.
    pub fn unzip(&self, zip: &str) -> PathBuf {
        let mut archive = zip::ZipArchive::new(File::open(self.path(zip)).unwrap()).unwrap();
        archive.extract(self.path("unzipped")).unwrap();
        let first = String::from_utf8_lossy(archive.by_index(0).unwrap().name_raw()).into_owned();
        self.path("unzipped").join(first.split_once('/').unwrap().0)
    }

    /// The files of a bundle that match `pattern`, one after another. There must be one.
    #[track_caller]
    pub fn unzipped(&self, zip: &str, pattern: &str) -> Vec<u8> {
        let output = self.program("unzip").args(["-p", zip, pattern]).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "no {pattern} in {zip}: {said}");
        output.stdout
    }

    #[track_caller]
    pub fn unzipped_text(&self, zip: &str, pattern: &str) -> String {
        String::from_utf8_lossy(&self.unzipped(zip, pattern)).into_owned()
    }
}
