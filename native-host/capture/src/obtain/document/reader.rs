//! Parses a document in a process of its own. A hostile one can make a parser panic, overflow its
//! stack, fill memory or never end, and only a process can be stopped from outside.

use std::io::{self, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::to_vec;
use waybill_shared::refusal::{Code, Refusal};

use super::{delimited, draft, html, office, pdf};

/// The first argument of that process.
pub const ROLE: &str = "--read-document";
pub(super) const CSV: &str = "CSV";
pub(super) const DOCX: &str = "DOCX";
pub(super) const HTML: &str = "HTML";
pub(super) const PDF: &str = "PDF";
pub(super) const PDF_PAGES: &str = "pages of the PDF";
pub(super) const XLSX: &str = "XLSX";
pub(super) const XLSX_LIST: &str = "workbook";
pub(super) const DOCX_ANSWER: &str = "answer in DOCX";
pub(super) const HTML_ANSWER: &str = "answer in HTML";
pub(super) const MARKDOWN_ANSWER: &str = "answer";
const MAX_ANSWER: u64 = 256 << 20;

pub(super) fn read<Document: DeserializeOwned>(
    kind: &str,
    content_type: &str,
    bytes: &[u8],
    patience: Duration,
) -> Result<Document, Refusal> {
    let unreadable = |why: &str| {
        let hint = "Nothing was stored. Look for the same content in another form.";
        Refusal::new(Code::UnsupportedContent, format!("the {kind} could not be read: {why}"), hint)
    };
    let input = [content_type.replace('\n', " ").as_bytes(), b"\n", bytes].concat();
    let answer = ask(kind, &input, patience).map_err(|error| unreadable(&error.to_string()))?;
    let read: Result<Document, String> = serde_json::from_slice(&answer)
        .map_err(|_| unreadable("it is damaged, or takes too much memory"))?;
    read.map_err(|why| unreadable(&why))
}

fn ask(kind: &str, bytes: &[u8], patience: Duration) -> io::Result<Vec<u8>> {
    // After an upgrade, this process's own path may name another file or none.
    let program =
        if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = Command::new(program);
    command.args([ROLE, kind, &patience.as_secs().to_string()]);
    // It needs no credential that the environment may hold.
    command.env_clear().envs(std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let (mut input, output) =
        child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
    let (sender, answers) = mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let _ = input.write_all(bytes);
            drop(input);
            let mut answer = Vec::new();
            let _ = sender.send(output.take(MAX_ANSWER).read_to_end(&mut answer).map(|_| answer));
        });
        let answer = answers.recv_timeout(patience);
        let _ = (child.kill(), child.wait());
        answer.map_err(|_| io::Error::other("it takes too long"))?
    })
}

/// The other process: a line with the `Content-Type`, or with what to draw, and then a document on
/// standard input, and JSON on standard output.
pub fn serve(kind: &str, seconds: u64) -> io::Result<()> {
    // It ends by itself if its parent is killed.
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_secs(seconds.saturating_add(5)));
        std::process::exit(1);
    });
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, setrlimit};
        for (resource, limit) in [(Resource::Data, 2 << 30), (Resource::Core, 0)] {
            let _ = setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
        }
    }
    let (mut content_type, mut bytes) = (String::new(), Vec::new());
    io::stdin().read_line(&mut content_type)?;
    io::stdin().read_to_end(&mut bytes)?;
    let text = || String::from_utf8_lossy(&bytes);
    let reply = match kind {
        CSV => to_vec(&delimited::read(content_type.trim(), &bytes)),
        DOCX => to_vec(&office::docx::read(&bytes)),
        XLSX => to_vec(&office::xlsx::read(&bytes)),
        XLSX_LIST => to_vec(&office::xlsx::list::read(&bytes)),
        PDF => to_vec(&pdf::read(&bytes)),
        PDF_PAGES => {
            to_vec(&pdf::picture::draw(&serde_json::from_str::<Vec<_>>(&content_type)?, &bytes))
        }
        DOCX_ANSWER => to_vec(&office::docx::draft::read(&bytes)),
        HTML_ANSWER => to_vec(&Ok::<_, ()>(draft::html::read(&text()))),
        MARKDOWN_ANSWER => to_vec(&Ok::<_, ()>(draft::markdown::read(&text()))),
        _ => to_vec(&Ok::<_, ()>(html::read(content_type.trim(), &bytes))),
    };
    io::stdout().write_all(&reply?)?;
    io::stdout().flush()
}
