//! A page for each record of `apps/widgets/records.json`, which posts that record back.

use std::fs::read_to_string;
use std::sync::{Arc, Mutex};

use super::{Application, Records, installed};
use crate::support::*;

pub struct Widgets {
    site: Site,
    records: Arc<Mutex<Records>>,
}

impl Widgets {
    pub fn start() -> Self {
        let seed = read_to_string(repository("e2e/tasks/apps/widgets/records.json")).unwrap();
        let (site, seed): (_, Records) = (Site::start(), serde_json::from_str(&seed).unwrap());
        let (built, todomvc) =
            (installed("built/widgets"), installed("node_modules/todomvc/examples/react"));
        site.folder("/", &built);
        site.folder("/", &todomvc);
        site.folder("/tinymce/", &installed("node_modules/tinymce"));
        for (name, record) in &seed {
            let start = match name.as_str() {
                "todos" => read_to_string(todomvc.join("index.html")).unwrap(),
                _ if built.join(format!("{name}.css")).exists() => {
                    format!("<link rel=stylesheet href=/{name}.css><body>")
                }
                _ => "<body>".to_owned(),
            };
            let json = record.to_string().replace('<', "\\u003c");
            let record = format!("<script type=application/json id=record data-name={name}>{json}");
            let html = format!("{start}{record}</script><script src=/{name}.js></script>");
            site.page(&format!("/{name}"), &html);
        }
        let records = Arc::new(Mutex::new(seed));
        let stored = records.clone();
        site.route("/records", move |request| {
            let posted = serde_json::from_str::<Records>(request.split_once("\n\n").unwrap().1);
            stored.lock().unwrap().extend(posted.unwrap());
            Reply::new("text/plain", "Saved")
        });
        Self { site, records }
    }
}

impl Application for Widgets {
    fn origin(&self) -> &str {
        &self.site.origin
    }

    fn records(&mut self) -> Records {
        self.records.lock().unwrap().clone()
    }
}
