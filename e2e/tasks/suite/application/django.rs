//! A Django project of `apps/django`, on a copy of its seeded database.

use super::process::Process;
use super::{Application, Records, copy_folder, installed};
use crate::support::*;

pub struct Project(Process);

impl Project {
    pub fn start(name: &str, user: &User) -> Self {
        let folder = user.path(name);
        copy_folder(&installed(&format!("built/{name}")), &folder);
        let mut python = user.program(installed("python/bin/python"));
        python.arg("-B").arg(repository("e2e/tasks/apps/django/run.py")).args([name, "serve"]);
        Self(Process::start(python.current_dir(folder)))
    }
}

impl Application for Project {
    fn origin(&self) -> &str {
        &self.0.origin
    }

    fn records(&mut self) -> Records {
        serde_json::from_str(&self.0.ask()).unwrap()
    }
}
