//! A web site on a loopback port of its own, and so with an origin of its own.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, Mutex};

type Handler = Arc<dyn Fn(&str) -> Reply + Send + Sync>;

#[derive(Clone, Default)]
pub struct Site {
    pub origin: String,
    routes: Arc<Mutex<HashMap<String, Handler>>>,
    requests: Arc<Mutex<Vec<String>>>,
}

#[derive(Clone)]
pub struct Reply {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: Vec<u8>,
}

impl Site {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Self {
            origin: format!("http://{}", listener.local_addr().unwrap()),
            ..Self::default()
        };
        let serving = site.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let site = serving.clone();
                std::thread::spawn(move || site.answer(stream));
            }
        });
        site
    }

    /// Serves `html` at `path`, and returns its URL.
    pub fn page(&self, path: &str, html: &str) -> String {
        self.reply(path, Reply::html(html))
    }

    pub fn reply(&self, path: &str, reply: Reply) -> String {
        self.route(path, move |_| reply.clone())
    }

    /// Serves every file under `folder` at `prefix`, which ends with a slash.
    pub fn folder(&self, prefix: &str, folder: &Path) {
        let files = walkdir::WalkDir::new(folder).follow_links(true).into_iter().flatten();
        for path in files.filter(|file| file.file_type().is_file()).map(|file| file.into_path()) {
            let route = format!("{prefix}{}", path.strip_prefix(folder).unwrap().display());
            self.route(&route, move |_| Reply::file(&path));
        }
    }

    /// `handler` is given the request's head, then a blank line and any body. It may block.
    pub fn route(
        &self,
        path: &str,
        handler: impl Fn(&str) -> Reply + Send + Sync + 'static,
    ) -> String {
        self.routes.lock().unwrap().insert(path.to_owned(), Arc::new(handler));
        format!("{}{path}", self.origin)
    }

    /// The head of each request so far. A connection that sent nothing is an empty one.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }

    /// How many requests have started with these words.
    pub fn hits(&self, start: &str) -> usize {
        self.requests().iter().filter(|head| head.starts_with(start)).count()
    }

    /// Its origin under a host name, which to a browser is another site than 127.0.0.1.
    pub fn by_name(&self) -> String {
        self.origin.replace("127.0.0.1", "localhost")
    }

    fn answer(&self, mut stream: TcpStream) -> std::io::Result<()> {
        let mut reader = BufReader::new(&stream);
        let lines = (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let mut head = lines.collect::<Vec<_>>().join("\n");
        let length =
            |line: &str| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok();
        if let Some(length) = head.lines().find_map(length) {
            let mut body = vec![0; length];
            reader.read_exact(&mut body)?;
            head = format!("{head}\n\n{}", String::from_utf8_lossy(&body));
        }
        self.requests.lock().unwrap().push(head.clone());
        let path = head.split([' ', '?']).nth(1).unwrap_or_default();
        let handler = self.routes.lock().unwrap().get(path).cloned();
        let reply = handler.map_or_else(
            || Reply { status: 404, ..Reply::html("Not found") },
            |handler| handler(&head),
        );
        let headers: String =
            reply.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let head = format!(
            "HTTP/1.1 {} -\r\n{headers}Content-Length: {}\r\nConnection: close\r\n\r\n",
            reply.status,
            reply.body.len()
        );
        stream.write_all(&[head.as_bytes(), &reply.body].concat())
    }
}

impl Reply {
    pub fn new(media_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self {
            status: 200,
            headers: vec![("Content-Type", media_type.to_owned())],
            body: body.into(),
        }
    }

    pub fn html(html: &str) -> Self {
        Self::new("text/html; charset=utf-8", format!("<!doctype html>{html}"))
    }

    /// With the type that a plain web server gives it.
    pub fn file(path: &Path) -> Self {
        let media_type = match path.extension().and_then(|ending| ending.to_str()) {
            Some("html") => "text/html",
            Some("css") => "text/css",
            Some("js" | "mjs") => "text/javascript",
            Some("svg") => "image/svg+xml",
            Some("pdf") => "application/pdf",
            Some("csv") => "text/csv",
            _ => "application/octet-stream",
        };
        Self::new(media_type, std::fs::read(path).unwrap())
    }

    pub fn redirect(to: &str) -> Self {
        Self { status: 302, ..Self::html("") }.with("Location", to)
    }

    /// Keeps the request open for as long as the tests run.
    pub fn never() -> Self {
        loop {
            std::thread::park();
        }
    }

    pub fn with(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self
    }
}
